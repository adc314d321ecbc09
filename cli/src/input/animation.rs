//! An animated GIF, PNG or WebP, which is a video that needs no ffmpeg.

use std::io::Cursor;
use std::time::Duration;

use anyhow::Result;
use framescore::PixelFormat;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frame, Frames, ImageDecoder, ImageFormat, ImageResult};

use super::{Layout, Picture, Source, still};

/// Browsers and ffmpeg show a frame for a tenth of a second if it asks for this or less.
const NO_DELAY: Duration = Duration::from_millis(10);

pub struct Animation {
    frames: Box<dyn Iterator<Item = ImageResult<Frame>>>,
    end: Duration,
}

impl Animation {
    /// `None` unless a second frame follows the first. Such a file is a still, or is reported as one.
    pub fn open(file: &[u8], format: ImageFormat) -> Option<Self> {
        let fits = |size| Layout::tight(PixelFormat::Rgba, size).len().is_ok();
        let owned = || Cursor::new(file.to_vec());
        let mut frames: Frames<'static> = match format {
            ImageFormat::Gif => {
                GifDecoder::new(owned()).ok().filter(|gif| fits(gif.dimensions()))?.into_frames()
            }
            ImageFormat::WebP => WebPDecoder::new(owned())
                .ok()
                .filter(|webp| webp.has_animation() && fits(webp.dimensions()))?
                .into_frames(),
            ImageFormat::Png => PngDecoder::new(owned())
                .ok()
                .filter(|png| png.is_apng().unwrap_or(false) && fits(png.dimensions()))?
                .apng()
                .ok()?
                .into_frames(),
            _ => return None,
        };
        let first_two = [Ok(frames.next()?.ok()?), frames.next()?];
        Some(Self { frames: Box::new(first_two.into_iter().chain(frames)), end: Duration::ZERO })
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
