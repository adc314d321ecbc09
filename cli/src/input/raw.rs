//! Raw frames, back to back.

use std::io::Read;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::picture::{Layout, Picture};
use super::source::Source;

#[derive(Clone, Copy)]
pub struct RawFrames {
    pub layout: Layout,
    pub fps: f64,
}

pub struct Raw {
    frames: RawFrames,
    bytes: Box<dyn Read + Send>,
    frame_len: usize,
    file_len: Option<u64>,
    count: u64,
}

impl Raw {
    pub fn new(frames: RawFrames, bytes: Box<dyn Read + Send>, file_len: Option<u64>) -> Result<Self> {
        Ok(Self { frames, bytes, frame_len: frames.layout.len()?, file_len, count: 0 })
    }

    fn time_of(&self, frame: u64) -> Duration {
        Duration::from_secs_f64(frame as f64 / self.frames.fps)
    }
}

impl Source for Raw {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        let (count, needed) = (self.count, self.frame_len);
        let found =
            picture.fill(&mut self.bytes, needed).with_context(|| format!("cannot read frame {count}"))?;
        if found == 0 {
            ensure!(count > 0, "it is empty (0 bytes), but one frame takes {needed}");
            return Ok(false);
        }
        picture.layout = self.frames.layout;
        // A dump of a padded buffer may stop after the last pixel.
        ensure!(
            picture.layout.frame(&picture.bytes).is_ok(),
            "the last frame, {count}, is short: it has {found} of {needed} bytes; \
             the input is truncated, or --raw, --size or --stride is wrong"
        );
        picture.time = Some(self.time_of(count));
        self.count += 1;
        Ok(true)
    }

    fn expected(&self) -> Option<Duration> {
        self.file_len.map(|len| self.time_of(len / self.frame_len as u64))
    }

    fn end(&self) -> Option<Duration> {
        Some(self.time_of(self.count))
    }
}
