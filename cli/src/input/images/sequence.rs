//! JPEGs or PNGs back to back, as cameras and ffmpeg write them to a pipe. They begin like one still.

use std::io::{self, Cursor, Read};

use image::{ImageFormat, ImageReader};

use super::jpeg;

const PNG_END: &[u8] = b"IEND\xAE\x42\x60\x82";
/// How a photo says that the pictures after it are its own, such as a gain map or a depth map.
const OWNS_THE_REST: [&[u8]; 2] = [b"MPF\0", b"Container:Directory"];

/// Reads `file` whole, unless a second frame turns out to follow the first: a camera's pipe has no end.
pub fn begins(mut bytes: impl Read, format: ImageFormat, file: &mut Vec<u8>) -> io::Result<bool> {
    while (&mut bytes).take((file.len() as u64).max(1 << 16)).read_to_end(file)? > 0 {
        if has_second_frame(file, format) == Some(true) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn has_second_frame(file: &[u8], format: ImageFormat) -> Option<bool> {
    let find = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).position(|window| window == part);
    let (first, rest) = file.split_at(match format {
        ImageFormat::Jpeg => jpeg::end(file)?,
        ImageFormat::Png => find(file, PNG_END)? + PNG_END.len(),
        _ => return None,
    });
    let size = |picture| ImageReader::with_format(Cursor::new(picture), format).into_dimensions().ok();
    Some(size(rest)? == size(first)? && OWNS_THE_REST.iter().all(|mark| find(first, mark).is_none()))
}
