//! ffmpeg's description of its input, which it logs before it decodes.

use std::time::Duration;

use super::times::Claim;

#[derive(Clone, Debug, Default)]
pub struct Header {
    /// The first of the demuxer's names.
    pub format: String,
    /// The line of the first video stream, from its index on: "0[0x1](und): Video: h264 (High), …".
    pub video: String,
    /// The container's.
    duration: Option<Duration>,
    start: Duration,
    /// Matroska's tag for the video's own duration.
    video_duration: Option<Duration>,
    /// Those that take time, unlike a cover or a font.
    timed_streams: usize,
    is_in_video: bool,
}

impl Header {
    /// Takes the text of one line. Titles are indented further than anything that is looked for, or follow a colon.
    pub fn read(&mut self, text: &str) {
        if let Some(formats) = text.strip_prefix("Input #0, ") {
            self.format = formats.split(',').next().unwrap_or_default().into();
        } else if let Some(times) = text.strip_prefix("  Duration: ") {
            let mut fields = times.split(',');
            self.duration = fields.next().and_then(clock);
            self.start = fields.find_map(|field| clock(field.strip_prefix(" start: ")?)).unwrap_or_default();
        } else if let Some(stream) = text.strip_prefix("  Stream #0:") {
            let is_timed = !stream.contains("(attached pic)") && !stream.contains(": Attachment: ");
            self.timed_streams += usize::from(is_timed);
            self.is_in_video = is_timed && self.video.is_empty() && stream.contains(": Video: ");
            if self.is_in_video {
                self.video = stream.into();
            }
        } else if let Some((key, value)) = text.split_once(": ")
            && self.is_in_video
            && key.trim() == "DURATION"
        {
            self.video_duration = clock(value);
        }
    }

    pub fn video_index(&self) -> &str {
        self.video.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default()
    }

    /// How long the video is said to be. The container's duration is that only if it holds nothing else; and an
    /// MPEG stream states none, so ffmpeg's is a guess.
    pub fn claim(&self, mp4_video_end: Option<Duration>) -> Option<Claim> {
        let container = self.duration.filter(|_| !self.format.starts_with("mpeg"));
        // A tag can outlive a cut.
        let tagged = self.video_duration.zip(container).map(|(tag, all)| tag.min(all));
        let duration = mp4_video_end.or(tagged).or(container.filter(|_| self.timed_streams == 1))?;
        Some(Claim { duration, start: self.start })
    }

    /// Roughly how long it is, for a progress bar.
    pub fn length(&self) -> Option<Duration> {
        self.duration
    }
}

/// From "00:01:02.50" or "62.5".
fn clock(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?;
    Duration::try_from_secs_f64(seconds).ok()
}
