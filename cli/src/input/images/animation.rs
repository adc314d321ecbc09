//! An animated GIF, PNG or WebP, which is a video that needs no ffmpeg.

use std::io::Cursor;
use std::time::Duration;

use anyhow::Result;
use framescore::PixelFormat;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frame, Frames, ImageDecoder, ImageFormat, ImageResult};

use super::still;
use crate::input::picture::{Layout, Picture};
use crate::input::source::Source;
use crate::process;

/// Browsers and ffmpeg show a frame for a tenth of a second if it asks for this or less.
const NO_DELAY: Duration = Duration::from_millis(10);

/// The decoder's canvas and frame, the two that are read ahead and the one being scored, all RGBA.
const BYTES_A_PIXEL: u64 = 20;

pub struct Animation {
    frames: Box<dyn Iterator<Item = ImageResult<Frame>>>,
    end: Duration,
}

impl Animation {
    /// `None` unless a second frame follows the first. Such a file is a still, or is reported as one.
    pub fn open(file: &[u8], format: ImageFormat) -> Result<Option<Self>> {
        let Some((size, mut frames)) = frames(file, format) else { return Ok(None) };
        Layout::tight(PixelFormat::Rgba, size).len()?;
        process::ensure_room(size, BYTES_A_PIXEL)?;
        let Some(Ok(first)) = frames.next() else { return Ok(None) };
        Ok(frames.next().map(|second| Self {
            frames: Box::new([Ok(first), second].into_iter().chain(frames)),
            end: Duration::ZERO,
        }))
    }
}

/// The size and the frames, not yet decoded, of a file that may have several.
fn frames(file: &[u8], format: ImageFormat) -> Option<((u32, u32), Frames<'static>)> {
    let owned = || Cursor::new(file.to_vec());
    match format {
        ImageFormat::Gif => GifDecoder::new(owned()).ok().map(|gif| (gif.dimensions(), gif.into_frames())),
        ImageFormat::WebP if WebPDecoder::new(Cursor::new(file)).ok()?.has_animation() => {
            WebPDecoder::new(owned()).ok().map(|webp| (webp.dimensions(), webp.into_frames()))
        }
        ImageFormat::Png if PngDecoder::new(Cursor::new(file)).ok()?.is_apng().ok()? => {
            let png = PngDecoder::new(owned()).ok()?;
            Some((png.dimensions(), png.apng().ok()?.into_frames()))
        }
        _ => None,
    }
}

impl Source for Animation {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        let Some(frame) = self.frames.next().transpose().map_err(still::undecodable)? else {
            return Ok(false);
        };
        let delay = Duration::from(frame.delay());
        picture.time = Some(self.end);
        self.end += if delay <= NO_DELAY { Duration::from_millis(100) } else { delay };
        still::store(frame.into_buffer().into(), picture);
        Ok(true)
    }

    fn end(&self) -> Option<Duration> {
        Some(self.end)
    }
}
