//! What the `image` crate leaves out of a JPEG: its inks, and whether it only lacks its end marker or was cut off.
//! The decoder fills what is missing with grey and says nothing, which would be scored as a picture.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Result, ensure};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

const START: u8 = 0xD8;
const END: u8 = 0xD9;
const SCAN: u8 = 0xDA;

/// Leaves `file` with an end marker after its picture, or fails if part of the picture is missing.
pub fn close(file: &mut Vec<u8>) -> Result<()> {
    let (len, (walked, complete)) = (file.len(), last_scan(file));
    // The picture of a maker's trailer, such as a gain map, has an end marker of its own.
    let marker = |pair: &[u8]| matches!(pair, [0xFF, START | END]).then(|| pair[1]);
    if file[walked..].windows(2).find_map(marker) == Some(END) {
        return Ok(());
    }
    file.truncate(next_marker(file, walked).unwrap_or(len));
    while file.pop_if(|fill| *fill == 0xFF).is_some() {}
    // Zeros would decode, but they are what an interrupted copy is filled with.
    file.truncate(file.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 2));
    // If what follows the data changes the picture, the picture needed more than there is.
    let is_whole =
        || fingerprint(file, &[]).is_some_and(|bare| fingerprint(file, &[0xA5; 256]) == Some(bare));
    ensure!(complete && is_whole(), "the JPEG is truncated after {len} bytes; save or copy it again");
    file.extend([0xFF, END]);
    Ok(())
}

/// Where the first picture ends, if its end marker is there.
pub fn end(file: &[u8]) -> Option<usize> {
    next_marker(file, last_scan(file).0).filter(|&at| file[at + 1] == END).map(|at| at + 2)
}

/// Its cyan, magenta, yellow and black, if that is what it holds. They are stored inverted, as Photoshop began.
pub fn inks(file: &[u8]) -> Option<Vec<u8>> {
    let options = any_size().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::CMYK);
    let mut jpeg = JpegDecoder::new_with_options(ZCursor::new(file), options);
    jpeg.decode_headers().ok()?;
    let (ColorSpace::CMYK | ColorSpace::YCCK) = jpeg.input_colorspace()? else { return None };
    Some(jpeg.decode().ok()?.into_iter().map(|ink| !ink).collect())
}

fn any_size() -> DecoderOptions {
    DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX)
}

/// A hash of the pixels that `data` and then `filler` decode to, if they do so without a fault.
fn fingerprint(data: &[u8], filler: &[u8]) -> Option<u64> {
    let options = any_size().set_strict_mode(true);
    let file = [data, filler, &[0xFF, END]].concat();
    let pixels = JpegDecoder::new_with_options(ZCursor::new(&file[..]), options).decode().ok()?;
    Some(BuildHasherDefault::<DefaultHasher>::default().hash_one(pixels))
}

/// Stuffed bytes, restarts and fill are part of a scan's data.
fn next_marker(file: &[u8], from: usize) -> Option<usize> {
    let is_marker = |pair: &[u8]| pair[0] == 0xFF && !matches!(pair[1], 0 | 0xD0..=0xD7 | 0xFF);
    Some(from + file.get(from..)?.windows(2).position(is_marker)?)
}

/// Where the data of the last scan begins, and whether the scans up to it cover the whole picture at full
/// precision. Segments are stepped over, because the thumbnail inside one has markers of its own.
fn last_scan(file: &[u8]) -> (usize, bool) {
    // For each component, a bit for each coefficient that is still to come.
    let (mut missing, mut progressive, mut at) = (BTreeMap::new(), false, 2);
    while let Some(marker) = next_marker(file, at) {
        let (kind, body) = match file[marker + 1..] {
            [START | END, ..] => break,
            [kind, high, low, ..] => {
                (kind, file.get(marker + 4..marker + 2 + usize::from(u16::from_be_bytes([high, low]))))
            }
            _ => break,
        };
        let Some(body) = body else { return (file.len(), false) };
        at = marker + 4 + body.len();
        match (kind, body) {
            (0xC0..=0xC3 | 0xC9..=0xCB, [_, _, _, _, _, _, components @ ..]) => {
                missing = components.iter().step_by(3).map(|&id| (id, u64::MAX)).collect();
                progressive = kind & 3 == 2;
            }
            (SCAN, [_, components @ .., first, last, precision]) => {
                let band = match (progressive, precision & 15) {
                    (false, _) => u64::MAX,
                    (true, 0) => (*first..=*last.min(&63)).fold(0, |band, bit| band | 1 << bit),
                    (true, _) => 0,
                };
                for id in components.iter().step_by(2) {
                    missing.entry(*id).and_modify(|missing| *missing &= !band);
                }
                if missing.values().all(|&missing| missing == 0) {
                    return (at, true);
                }
            }
            _ => {}
        }
    }
    (at.min(file.len()), false)
}
