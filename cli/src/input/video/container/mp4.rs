//! MP4 and its relatives.

use std::io::{Read, Seek};
use std::time::Duration;

use crate::input::boxes::Bytes;

/// Whether the first bytes are an MP4's, and do not reach the index that is needed to read its pictures.
pub fn index_is_last(head: &[u8]) -> bool {
    let mut kinds = Bytes::new(head).boxes().map(|(kind, _)| kind).peekable();
    matches!(kinds.peek(), Some(&(b"ftyp" | b"wide" | b"free" | b"mdat")))
        && !kinds.take_while(|&kind| kind != b"mdat").any(|kind| kind == b"moov")
}

/// When the first video track ends. ffmpeg logs only the length of the longest track.
pub fn video_end(file: impl Read + Seek) -> Option<Duration> {
    let index = index(file)?;
    let movie = Bytes::new(&index);
    let (scale, ticks) = movie.boxes().filter(|&(kind, _)| kind == b"trak").find_map(|(_, track)| {
        let media = track.find(b"mdia")?;
        match media.find(b"hdlr")?.rest.get(8..12)? {
            // With its edits, which may hide a lead-in or delay the start.
            b"vide" => Some((fields(movie.find(b"mvhd")?, 0)?.0, fields(track.find(b"tkhd")?, 4)?.1)),
            // An animation's edits repeat it.
            b"pict" => fields(media.find(b"mdhd")?, 0),
            _ => None,
        }
    })?;
    Duration::try_from_secs_f64(ticks? as f64 / f64::from(scale)).ok()
}

/// After its two dates a header has a number, which is the time scale if it has one, then a `gap`, then a duration.
fn fields(header: Bytes, gap: usize) -> Option<(u32, Option<u64>)> {
    let (version, mut fields) = header.full()?;
    let width = if version == 0 { 4 } else { 8 };
    fields.take(2 * width)?;
    let number = fields.number(4)?;
    fields.take(gap)?;
    // A file in fragments has no duration here, and all ones mean that it is unknown.
    let is_known = |&ticks: &u64| ticks != 0 && ticks != u64::MAX >> (64 - 8 * width);
    Some((number, fields.wide_number(width).filter(is_known)))
}

/// The contents of the `moov` box, which may come after gigabytes of pictures.
fn index(mut file: impl Read + Seek) -> Option<Vec<u8>> {
    loop {
        let mut bytes = Vec::new();
        (&mut file).take(16).read_to_end(&mut bytes).ok()?;
        let mut start = Bytes::new(&bytes);
        let (kind, len) = start.header()?;
        file.seek_relative(-(start.rest.len() as i64)).ok()?;
        if kind == b"moov" {
            bytes.clear();
            return file.take(len).read_to_end(&mut bytes).ok().map(|_| bytes);
        }
        file.seek_relative(len.try_into().ok()?).ok()?;
    }
}
