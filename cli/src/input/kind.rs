//! What a file is. Its first bytes decide, since extensions are often wrong.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use image::ImageFormat;

use super::video::{Track, transport, y4m};

/// Video that has no signature to tell it by, or whose signature may have been cut off.
const VIDEO_EXTENSIONS: &[&str] = &[
    "264", "265", "3g2", "3gp", "asf", "avi", "dv", "flv", "h264", "h265", "hevc", "ivf", "m2ts", "m2v",
    "m4v", "mjpeg", "mjpg", "mkv", "mov", "mp4", "mpeg", "mpg", "mts", "mxf", "nut", "obu", "ogv", "ts",
    "vob", "webm", "wmv", "y4m",
];
const HEIF_EXTENSIONS: &[&str] = &["avif", "heic", "heif", "hif"];
/// What follows `ftyp` in a HEIC or AVIF still, and in an animation. Any other brand is a video's.
const HEIF_BRANDS: &[&[u8]] = &[b"avif", b"heic", b"heim", b"heis", b"heix", b"mif1", b"mif2"];
const ANIMATION_BRANDS: &[&[u8]] = &[b"avis", b"hevc", b"hevx", b"msf1"];
const MATROSKA: &[u8] = b"\x1A\x45\xDF\xA3";
const BIG_TIFF: [&[u8]; 2] = [b"II+\0\x08\0", b"MM\0+\0\x08"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Image(ImageFormat),
    /// HEIC or AVIF.
    Heif,
    /// An image in a format that is not read, with its usual extension.
    OtherImage(&'static str),
    Video(Track),
}

pub fn head(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    reader.take(1024).read_to_end(&mut head)?;
    Ok(head)
}

impl Kind {
    pub fn of(head: &[u8], path: &Path) -> Option<Self> {
        let extension = extension(path);
        // Motion JPEG begins like any JPEG.
        if matches!(extension.as_str(), "mjpeg" | "mjpg") {
            return Some(Self::Video(Track::First));
        }
        match head.get(4..12).and_then(|kind| kind.strip_prefix(b"ftyp")) {
            Some(brand) if HEIF_BRANDS.contains(&brand) => return Some(Self::Heif),
            Some(brand) if ANIMATION_BRANDS.contains(&brand) => return Some(Self::Video(Track::Animation)),
            _ => {}
        }
        if BIG_TIFF.iter().any(|signature| head.starts_with(signature)) {
            return Some(Self::Image(ImageFormat::Tiff));
        }
        match (image::guess_format(head), infer::get(head)) {
            // "BM" also begins text; a bitmap's fourth header word is small.
            (Ok(ImageFormat::Bmp), _) if head.get(16..18) != Some(&[0, 0]) => None,
            (Ok(format), _) if format.reading_enabled() => Some(Self::Image(format)),
            (_, Some(found)) if found.matcher_type() == infer::MatcherType::Image => {
                Some(Self::OtherImage(found.extension()))
            }
            (_, Some(found)) if found.matcher_type() == infer::MatcherType::Video => {
                Some(Self::Video(Track::First))
            }
            _ if is_piped_video(head) || VIDEO_EXTENSIONS.contains(&extension.as_str()) => {
                Some(Self::Video(Track::First))
            }
            _ => None,
        }
    }
}

/// The containers that tools write to a pipe, where there is no extension to go by.
fn is_piped_video(head: &[u8]) -> bool {
    let is_theora = head.starts_with(b"OggS") && head.windows(7).any(|name| name == b"\x80theora");
    let signatures: [&[u8]; 5] = [MATROSKA, y4m::SIGNATURE, b"nut/multimedia", b"DKIF", b"\0\0\0\x01"];
    transport::begins(head) || is_theora || signatures.iter().any(|signature| head.starts_with(signature))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether a file in a folder is meant as media. One that only has the name is broken, not foreign, so it
/// counts, and is reported rather than passed over.
pub fn is_media(path: &Path) -> bool {
    let head = File::open(path).and_then(head).unwrap_or_default();
    // TypeScript shares its extension with MPEG transport streams.
    if extension(path) == "ts" && !head.is_empty() && head.iter().all(|byte| *byte >= b'\t') {
        return false;
    }
    Kind::of(&head, path).is_some()
        || HEIF_EXTENSIONS.contains(&extension(path).as_str())
        || ImageFormat::from_path(path).is_ok_and(|format| format.reading_enabled())
}
