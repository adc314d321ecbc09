//! A frame that owns its bytes, so that it can cross threads or be kept.

use std::io::{self, Read};
use std::time::Duration;

use anyhow::{Context, Result};
use framescore::{ColorSpace, Frame, PixelFormat, Rect, Region, Rotation};
use image::RgbImage;
use image::imageops::{self, FilterType};

use crate::process;

/// How to read a picture's bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub format: PixelFormat,
    pub size: (u32, u32),
    pub stride: Option<usize>,
    pub color: ColorSpace,
    /// How much wider than tall a player shows each pixel.
    pub pixel_aspect: f64,
}

impl Default for Layout {
    fn default() -> Self {
        Self::tight(PixelFormat::Rgb, (0, 0))
    }
}

impl Layout {
    pub fn tight(format: PixelFormat, size: (u32, u32)) -> Self {
        Self { format, size, stride: None, color: ColorSpace::default(), pixel_aspect: 1.0 }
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
    pub subject: Option<Region>,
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
        let Geometry { crop, rotation, mirror, subject } = self.geometry;
        let frame = self.layout.frame(&self.bytes)?.with_rotation(rotation).with_mirror(mirror);
        let frame = self.time.map_or(frame, |time| frame.with_timestamp(time));
        let frame = subject.map_or(Ok(frame), |subject| frame.with_subject(subject))?;
        crop.map_or(Ok(frame), |crop| frame.with_crop(crop))
    }

    pub fn upright_size(&self) -> Option<(u32, u32)> {
        self.frame().ok().map(|frame| frame.upright_size())
    }

    /// The picture as a player shows it, shrunk to at most `side` pixels each way. Pixels that are not square
    /// are stretched rather than squeezed, so that none is lost.
    pub fn shown(&self, side: u32) -> Result<RgbImage> {
        let frame = self.frame()?;
        let turned = matches!(self.geometry.rotation, Rotation::Clockwise90 | Rotation::Clockwise270);
        let aspect = if turned { self.layout.pixel_aspect.recip() } else { self.layout.pixel_aspect };
        let (across, down) = frame.upright_size();
        let wanted = [f64::from(across) * aspect.max(1.0), f64::from(down) / aspect.min(1.0)];
        let scale = (f64::from(side) / wanted[0].max(wanted[1])).min(1.0);
        let [width, height] = wanted.map(|length| ((length * scale).round() as u32).max(1));
        // The planes, the pixels and their file; resampling works in four floats for each pixel.
        process::ensure_room((width, height), if aspect == 1.0 { 9 } else { 25 })?;
        let stored = frame.to_thumbnail(side, side)?;
        let stored = RgbImage::from_raw(stored.width, stored.height, stored.rgb).context("no pixels")?;
        Ok(if aspect == 1.0 {
            stored
        } else {
            imageops::resize(&stored, width, height, FilterType::CatmullRom)
        })
    }

    /// Replaces the bytes with up to `len` from `reader`. Only pages that are filled become resident, so
    /// a size that the input does not live up to costs nothing.
    pub fn fill(&mut self, reader: impl Read, len: usize) -> io::Result<usize> {
        self.bytes.clear();
        self.bytes.try_reserve_exact(len)?;
        reader.take(len as u64).read_to_end(&mut self.bytes)
    }
}
