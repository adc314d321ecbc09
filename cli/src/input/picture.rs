//! A frame that owns its bytes, so that it can cross threads or be kept.

use std::io::{self, Read};
use std::time::Duration;

use framescore::{ColorSpace, Frame, PixelFormat, Rect, Rotation};

/// How to read a picture's bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub format: PixelFormat,
    pub size: (u32, u32),
    pub stride: Option<usize>,
    pub color: ColorSpace,
}

impl Default for Layout {
    fn default() -> Self {
        Self::tight(PixelFormat::Rgb, (0, 0))
    }
}

impl Layout {
    pub fn tight(format: PixelFormat, size: (u32, u32)) -> Self {
        Self { format, size, stride: None, color: ColorSpace::default() }
    }

    /// The bytes in one frame. It fails if no frame can have this layout.
    pub fn len(&self) -> framescore::Result<usize> {
        Frame::contiguous_len(self.format, self.size.0, self.size.1, self.stride)
    }

    pub fn frame<'a>(&self, bytes: &'a [u8]) -> framescore::Result<Frame<'a>> {
        Ok(Frame::contiguous(self.format, self.size.0, self.size.1, self.stride, bytes)?
            .with_color(self.color))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Geometry {
    pub crop: Option<Rect>,
    pub rotation: Rotation,
    pub mirror: bool,
}

#[derive(Default)]
pub struct Picture {
    pub bytes: Vec<u8>,
    pub layout: Layout,
    pub geometry: Geometry,
    /// Its place in its input, from 0.
    pub index: u64,
    /// From its input's first frame; `None` for a still.
    pub time: Option<Duration>,
}

impl Picture {
    pub fn frame(&self) -> framescore::Result<Frame<'_>> {
        let Geometry { crop, rotation, mirror } = self.geometry;
        let frame = self.layout.frame(&self.bytes)?.with_rotation(rotation).with_mirror(mirror);
        let frame = self.time.map_or(frame, |time| frame.with_timestamp(time));
        crop.map_or(Ok(frame), |crop| frame.with_crop(crop))
    }

    /// Replaces the bytes with up to `len` from `reader`. Only pages that are filled become resident, so
    /// a size that the input does not live up to costs nothing.
    pub fn fill(&mut self, reader: impl Read, len: usize) -> io::Result<usize> {
        self.bytes.clear();
        self.bytes.try_reserve_exact(len)?;
        reader.take(len as u64).read_to_end(&mut self.bytes)
    }
}
