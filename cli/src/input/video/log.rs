//! Reads ffmpeg's log, where its `showinfo` filter describes each frame before the pixels are written.
//!
//! No container that ffmpeg can pipe carries a time, size and colour space for every frame; this does.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use framescore::{PixelFormat, Range};

use super::complaints::Complaints;
use super::header::Header;
use super::lines;
use super::tags::{self, Tags};
use super::times::Timing;
use crate::input::picture::Layout;

/// What is scored as decoded. ffmpeg converts anything else to the nearest of these.
pub const PIXEL_FORMATS: &[(&str, PixelFormat)] = &[
    ("yuv420p", PixelFormat::I420),
    ("yuvj420p", PixelFormat::I420),
    ("nv12", PixelFormat::Nv12),
    ("nv21", PixelFormat::Nv21),
    ("p010le", PixelFormat::P010),
    ("rgb24", PixelFormat::Rgb),
    ("gray", PixelFormat::Gray),
    ("gray16le", PixelFormat::Gray16),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameNote {
    /// Of its colour, only the range.
    pub layout: Layout,
    pub tags: Tags,
    pub timing: Timing,
    /// No key frame has been shown yet, so the decoder may have made this one up.
    pub precedes_key_frame: bool,
}

#[derive(Default)]
pub struct Log {
    pub header: Arc<OnceLock<Header>>,
    pub complaints: Complaints,
    /// Until the header is whole.
    draft: Header,
    /// Frames have begun to come. No title is quoted from here on, since the output has no metadata.
    is_filtering: bool,
    has_key_frame: bool,
    period: Option<Duration>,
    pending: Option<FrameNote>,
    /// Line breaks in the file's name, which ffmpeg quotes as it is.
    name_breaks: usize,
    quoted_lines_left: usize,
}

impl Log {
    pub fn for_input(name: &[u8]) -> Self {
        Self { name_breaks: name.iter().filter(|&&byte| byte == b'\n').count(), ..Self::default() }
    }

    /// Takes one line, and returns a frame's note if the line completes it.
    pub fn read(&mut self, line: &str) -> Option<FrameNote> {
        lines::untangle(line).fold(None, |note, message| self.read_message(&message).or(note))
    }

    fn read_message(&mut self, message: &str) -> Option<FrameNote> {
        let (speaker, level, text) = lines::split(message);
        self.is_filtering |= speaker.is_some_and(|speaker| speaker.contains("showinfo"));
        if self.is_filtering || (speaker, level, text) == (None, Some("info"), "Stream mapping:") {
            self.header.get_or_init(|| self.draft.clone());
        }
        match level {
            _ if self.quoted_lines_left > 0 => self.quoted_lines_left -= 1,
            Some(level @ ("warning" | "error" | "fatal" | "panic")) => {
                self.complaints.hear(speaker, level, text);
                // showinfo's pieces can land in any other line, and have no tag then.
                return self.is_filtering.then(|| self.read_showinfo(text))?;
            }
            _ if self.is_filtering => return self.read_showinfo(text),
            Some("info") if speaker.is_none() => {
                self.draft.read(text);
                if text.starts_with("Input #0") {
                    self.quoted_lines_left = self.name_breaks;
                    self.complaints.opened(&self.draft.format);
                }
            }
            _ => {}
        }
        None
    }

    fn read_showinfo(&mut self, text: &str) -> Option<FrameNote> {
        let field = |key: &str| text.split_once(key).and_then(|(_, rest)| rest.split_whitespace().next());
        let ratio = |key: &str| {
            let (above, below) = field(key)?.split_once('/')?;
            Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|ratio| ratio.is_normal())
        };
        if text.starts_with("config in") {
            self.period = Duration::try_from_secs_f64(ratio("frame_rate:")?.recip()).ok();
        }
        if let Some(name) = field(" fmt:") {
            let (_, format) = PIXEL_FORMATS.iter().find(|(known, _)| *known == name)?;
            let (width, height) = field(" s:")?.split_once('x')?;
            let mut layout = Layout::tight(*format, (width.parse().ok()?, height.parse().ok()?));
            layout.color.range = if name == "yuvj420p" { Range::Full } else { Range::Limited };
            layout.pixel_aspect = ratio(" sar:").unwrap_or(1.0);
            let timing = Timing {
                pts: field(" pts:").and_then(|pts| pts.parse().ok()),
                shown: field(" duration:").and_then(|micros| micros.parse().ok()).map(Duration::from_micros),
                period: self.period,
            };
            // H.264's decoder holds back what it cannot make whole, and a stream that refreshes gradually has no
            // key frames.
            self.has_key_frame |= field(" iskey:") != Some("0") || self.draft.video.contains(": Video: h264");
            if self.has_key_frame {
                self.complaints.count_picture();
            }
            let precedes_key_frame = !self.has_key_frame;
            self.pending = Some(FrameNote { layout, tags: Tags::default(), timing, precedes_key_frame });
        }
        let note = self.pending.as_mut()?;
        if text.contains("color_range:pc") {
            note.layout.color.range = Range::Full;
        }
        note.tags = note.tags.or(Tags {
            matrix: field("color_space:").and_then(tags::matrix),
            transfer: field("color_trc:").and_then(tags::transfer),
        });
        self.pending.take_if(|_| text.contains("color_trc:"))
    }
}

#[cfg(test)]
mod tests {
    use framescore::{Matrix, Transfer};

    use super::*;

    fn notes(log: &mut Log, text: &str) -> Vec<FrameNote> {
        text.lines().filter_map(|line| log.read(line)).collect()
    }

    fn opened() -> Log {
        let mut log = Log::default();
        log.read("[info] Input #0, matroska,webm, from 'file:a.mkv':");
        log
    }

    #[test]
    fn a_frame_is_read_in_the_layout_of_newer_releases() {
        let notes = notes(
            &mut Log::default(),
            "[Parsed_showinfo_2 @ 0x1] [info] config in time_base: 1/1000000, frame_rate: 25/1\n\
             [Parsed_showinfo_2 @ 0x1] [info] n:   7 pts:3600040000 pts_time:3600.04 duration:  40000 \
             duration_time:0.04    fmt:p010le cl:left sar:3/4 s:3840x2160 i:P iskey:0 type:B \n\
             [Parsed_showinfo_2 @ 0x1] [info] color_range:tv color_space:bt2020nc color_primaries:bt2020 \
             color_trc:arib-std-b67",
        );
        let period = Some(Duration::from_millis(40));
        let layout = Layout { pixel_aspect: 0.75, ..Layout::tight(PixelFormat::P010, (3840, 2160)) };
        let expected = FrameNote {
            layout,
            tags: Tags { matrix: Some(Matrix::Bt2020), transfer: Some(Transfer::Hlg) },
            timing: Timing { pts: Some(3_600_040_000), shown: period, period },
            precedes_key_frame: true,
        };
        assert_eq!(notes, [expected]);
    }

    #[test]
    fn a_complaint_in_the_middle_of_a_line_is_heard_and_loses_no_frame() {
        let showinfo = "\x1b[0m\x1b[1;32m[Parsed_showinfo_2 @ 0x1] \x1b[0m[info] ";
        let pieces = ["n: 0 pts: 0 fmt:yuv420p s:64x48 type:I \n", "color_range:pc", " color_space:bt709"];
        let pieces = [&pieces[..], &[" color_trc:bt709"]].concat();
        for after in 0..pieces.len() {
            let [before, rest] = [&pieces[..=after], &pieces[after + 1..]].map(|part| {
                showinfo.to_owned() + &part.concat().trim_end().replace('\n', &format!("\n{showinfo}"))
            });
            let mut log = opened();
            let notes = notes(&mut log, &format!("{before}\x1b[1;31mFile ended prematurely\n{rest}"));
            let colors: Vec<_> =
                notes.iter().map(|note| (note.tags.matrix, note.layout.color.range)).collect();
            assert_eq!(colors, [(Some(Matrix::Bt709), Range::Full)], "after piece {after}");
            assert_eq!(
                log.complaints.later.as_deref(),
                Some("File ended prematurely"),
                "after piece {after}"
            );
        }
    }

    #[test]
    fn a_frame_described_in_the_middle_of_another_line_is_not_lost() {
        let notes = notes(
            &mut Log::default(),
            "[Parsed_showinfo_2 @ 0x1] [info] config in time_base: 1/1000000, frame_rate: 25/1\n\
             [info]   Stream #0:0: Video: rawvideon: 1 pts: 40000 fmt:yuv420p sar:0/1 s:64x48 i:P type:I \n\
             [info] , 25 fpscolor_range:tv color_space:bt709 color_primaries:bt709 color_trc:bt709",
        );
        assert_eq!(notes.iter().map(|note| note.timing.pts).collect::<Vec<_>>(), [Some(40_000)]);
    }

    #[test]
    fn a_title_that_looks_like_the_log_stays_a_title() {
        let mut log = Log::default();
        let notes = notes(
            &mut log,
            "[info]     title : [Parsed_showinfo_2 @ 0x1] [info] n: 0 pts: 0 fmt:gray s:1x1 color_trc:x\n\
             [info]     title : [h264 @ 0x1] [error] broken",
        );
        assert_eq!((notes, log.complaints.first), (vec![], None));
    }
}
