//! MP4 and its relatives.

use std::io::{self, Read};
use std::time::Duration;

use super::{Skim, Survey};
use crate::input::boxes::Bytes;

/// An index of days of video is shorter.
const LONGEST_INDEX: u64 = 1 << 28;

pub fn begins(head: &[u8]) -> bool {
    matches!(head.get(4..8), Some(b"ftyp" | b"wide" | b"free" | b"mdat" | b"moov"))
}

/// Whether the first bytes reach the index that is needed to read the pictures.
pub fn index_is_first(head: &[u8]) -> bool {
    Bytes::new(head).boxes().take_while(|&(kind, _)| kind != b"mdat").any(|(kind, _)| kind == b"moov")
}

/// ffmpeg logs only the length of the longest track, before version 8 it has no duration for a fragment's last
/// frame, and from 7 on it says nothing of a file that stops between two frames.
pub fn survey(file: &mut impl Skim) -> io::Result<Survey> {
    let (mut survey, mut video) = (Survey::default(), None);
    loop {
        let mut header = read(file, 8)?;
        if header.starts_with(&[0, 0, 0, 1]) {
            header.extend(read(file, 8)?);
        }
        match Bytes::new(&header).header() {
            None => return Ok(survey),
            Some((b"moov", len)) => {
                video = Track::first_video(Bytes::new(&read(file, len)?));
                survey.video_end = video.and_then(|video| video.end);
            }
            Some((b"moof", len)) => {
                let fragment = read(file, len)?;
                survey.hold = video.and_then(|video| video.hold(Bytes::new(&fragment))).or(survey.hold);
                // Until its pictures have followed.
                survey.is_cut_short = true;
            }
            Some((b"mdat", len)) => survey.is_cut_short = file.skim(len)? < len && len != u64::MAX,
            Some((_, len)) => _ = file.skim(len)?,
        }
    }
}

fn read(file: &mut impl Read, len: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(len.min(LONGEST_INDEX)).read_to_end(&mut bytes).map(|_| bytes)
}

#[derive(Clone, Copy)]
struct Track {
    id: u32,
    /// Ticks a second.
    scale: u32,
    end: Option<Duration>,
}

impl Track {
    fn first_video(movie: Bytes) -> Option<Self> {
        movie.boxes().filter(|&(kind, _)| kind == b"trak").find_map(|(_, track)| {
            let media = track.find(b"mdia")?;
            let ((id, edited), (scale, stored)) =
                (fields(track.find(b"tkhd")?, 4)?, fields(media.find(b"mdhd")?, 0)?);
            let end = match media.find(b"hdlr")?.rest.get(8..12)? {
                // Its edits may hide a lead-in or delay the start.
                b"vide" => time(edited, fields(movie.find(b"mvhd")?, 0)?.0),
                // An animation's edits repeat it.
                b"pict" => time(stored, scale),
                _ => return None,
            };
            Some(Self { id, scale, end })
        })
    }

    /// The duration of its last frame in a fragment. A bit of the flags says whether each field is there.
    fn hold(self, fragment: Bytes) -> Option<Duration> {
        let last = fragment.boxes().filter(|&(kind, _)| kind == b"traf").filter_map(|(_, part)| {
            let mut header = part.find(b"tfhd")?;
            let flags = header.number(4)?;
            header.number(4).filter(|&id| id == self.id)?;
            let (_, mut run) = part.boxes().filter(|&(kind, _)| kind == b"trun").last()?;
            let (run_flags, count) = (run.number(4)?, run.number(4)?);
            if run_flags & 0x100 != 0 {
                let width = |bits: u32| 4 * (run_flags & bits).count_ones() as usize;
                run.take(width(0x5))?;
                run.take(width(0xF00).checked_mul(count.checked_sub(1)? as usize)?)?;
                return run.wide_number(4);
            }
            header.take(8 * (flags & 0x1) as usize + 2 * (flags & 0x2) as usize)?;
            header.wide_number(4).filter(|_| flags & 0x8 != 0)
        });
        time(last.last()?, self.scale)
    }
}

/// After its two dates a header has a number, then a `gap`, then a duration. That is 0 if it is unknown.
fn fields(header: Bytes, gap: usize) -> Option<(u32, u64)> {
    let (version, mut fields) = header.full()?;
    let width = if version == 0 { 4 } else { 8 };
    fields.take(2 * width)?;
    let number = fields.number(4)?;
    fields.take(gap)?;
    let ticks = fields.wide_number(width)?;
    Some((number, if ticks == u64::MAX >> (64 - 8 * width) { 0 } else { ticks }))
}

fn time(ticks: u64, scale: u32) -> Option<Duration> {
    Duration::try_from_secs_f64(ticks as f64 / f64::from(scale)).ok().filter(|time| !time.is_zero())
}
