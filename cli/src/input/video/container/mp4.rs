//! MP4 and its relatives.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::time::Duration;

/// Whether the pictures come before the index that is needed to read them.
pub fn index_is_last(head: &[u8]) -> bool {
    let boxes = boxes(&mut Cursor::new(head), 0..u64::MAX);
    !boxes.iter().take_while(|(name, _)| name != b"mdat").any(|(name, _)| name == b"moov")
        && boxes.first().is_some_and(|(name, _)| [b"ftyp", b"wide", b"free", b"mdat"].contains(&name))
}

/// When the first video track ends. ffmpeg logs only the length of the longest track.
pub fn video_end(mut file: impl Read + Seek) -> Option<Duration> {
    let file = &mut file;
    let movie = child(file, 0..u64::MAX, b"moov")?;
    boxes(file, movie.clone()).into_iter().filter(|(name, _)| name == b"trak").find_map(|(_, track)| {
        let media = child(file, track.clone(), b"mdia")?;
        let handler = child(file, media.clone(), b"hdlr")?;
        // In each header, the offsets of a field in version 0 and in version 1.
        let (scale, ticks) = match &bytes(file, handler.start + 8)? {
            // With its edits, which may hide a lead-in or delay the start.
            b"vide" => {
                (field(file, movie.clone(), b"mvhd", [12, 20])?.0, field(file, track, b"tkhd", [20, 28])?.1)
            }
            // An animation's edits repeat it.
            b"pict" => {
                (field(file, media.clone(), b"mdhd", [12, 20])?.0, field(file, media, b"mdhd", [16, 24])?.1)
            }
            _ => return None,
        };
        // A file in fragments has no length here, and all ones mean that it is unknown.
        let is_known = ticks != 0 && ticks != u64::from(u32::MAX) && ticks != u64::MAX;
        Some(Duration::try_from_secs_f64(ticks as f64 / f64::from(scale)).ok().filter(|_| is_known))
    })?
}

/// A header's field as a count of 32 bits, and as a time, which has 64 in version 1.
fn field(
    file: &mut (impl Read + Seek),
    parent: Range<u64>,
    name: &[u8; 4],
    at: [u64; 2],
) -> Option<(u32, u64)> {
    let start = child(file, parent, name)?.start;
    let is_wide = bytes(file, start)? == [1];
    let at = start + at[usize::from(is_wide)];
    let narrow = u32::from_be_bytes(bytes(file, at)?);
    Some((narrow, if is_wide { u64::from_be_bytes(bytes(file, at)?) } else { narrow.into() }))
}

fn child(file: &mut (impl Read + Seek), parent: Range<u64>, wanted: &[u8; 4]) -> Option<Range<u64>> {
    boxes(file, parent).into_iter().find(|(name, _)| name == wanted).map(|(_, content)| content)
}

/// The name and content of the first boxes within a range. Those that matter here are never far in.
fn boxes(file: &mut (impl Read + Seek), mut within: Range<u64>) -> Vec<([u8; 4], Range<u64>)> {
    let next = || {
        let at = within.clone().next()?;
        let (len, name) = (u32::from_be_bytes(bytes(file, at)?), bytes(file, at + 4)?);
        let (header, len) =
            if len == 1 { (16, u64::from_be_bytes(bytes(file, at + 8)?)) } else { (8, len.into()) };
        within.start = if len < header { within.end } else { at.saturating_add(len) };
        Some((name, at + header..within.start))
    };
    std::iter::from_fn(next).take(256).collect()
}

fn bytes<const N: usize>(file: &mut (impl Read + Seek), at: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(&mut bytes)).ok().map(|()| bytes)
}
