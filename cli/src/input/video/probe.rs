//! What only a second ffmpeg can tell, which looks at the container and its first packet of video.

use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result};

use super::header::Header;
use super::origin::Origin;
use super::tags::Tags;
use super::{ffmpeg, lines};

#[derive(Clone, Copy, Default)]
pub struct Probe {
    /// The container's. Decoders such as ProRes's write "unknown" over them.
    pub tags: Tags,
    /// It was joined between key frames, so no player can show what comes before the next.
    pub starts_without_key_frame: bool,
}

impl Probe {
    pub fn of(origin: &Origin, format: &str) -> Result<Self> {
        // Where the container marks key frames, a parser would take the mark off one that is damaged.
        let marks_key_frames = ["avi", "flv", "matroska", "mov", "nut"].contains(&format);
        let input = [
            "-dump",
            "-nofind_stream_info",
            "-fflags",
            if marks_key_frames { "+noparse" } else { "-noparse" },
        ];
        let output = ["-map", "0:V:0", "-frames:v", "1", "-f", "null", "-"];
        let mut ffmpeg = ffmpeg::start(&input, origin, &output)?;
        if let (Some(mut stdin), Origin::Pipe(passed)) = (ffmpeg.stdin.take(), origin) {
            let head = passed.head();
            std::thread::spawn(move || stdin.write_all(&head));
        }
        let log = BufReader::new(ffmpeg.stderr.take().context("ffmpeg has no log")?);
        let (mut header, mut is_video) = (Header::default(), false);
        // Each packet is "stream #0:", and then "keyframe=1". Another thread's words may come before either.
        let is_key = log.split(b'\n').map_while(Result::ok).find_map(|line| {
            let line = lines::plain(&String::from_utf8_lossy(&line));
            header.read(lines::split(&line).2);
            if let Some((_, stream)) = line.rsplit_once("stream #") {
                is_video = stream.trim_end().strip_suffix(':') == Some(header.video_index());
            }
            line.rsplit_once(" keyframe=").filter(|_| is_video).map(|(_, flag)| flag.starts_with('1'))
        });
        _ = ffmpeg.kill();
        ffmpeg.wait()?;
        Ok(Self { tags: Tags::of_stream(&header.video), starts_without_key_frame: is_key == Some(false) })
    }
}
