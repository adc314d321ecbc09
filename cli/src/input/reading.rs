//! Opens an input as the kind of file that it is, and as the user said to read it.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use framescore::{Matrix, Range, Transfer};
use image::ImageFormat;

use super::images::{Animation, Still, sequence};
use super::kind::{self, Kind};
use super::picture::{Geometry, Picture};
use super::raw::{Raw, RawFrames};
use super::source::Source;
use super::video::{Track, Video};
use crate::console::{self, STDIN};

/// What the user said about how to read the inputs.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub raw: Option<RawFrames>,
    pub color: ColorOverride,
    /// A still's colour profile is not applied, nor its HDR tone-mapped.
    pub stored_colors: bool,
    pub geometry: Geometry,
    /// Frames to score in a second, if not all.
    pub score_fps: Option<f64>,
}

#[derive(Clone, Copy, Default)]
pub struct ColorOverride {
    pub matrix: Option<Matrix>,
    pub range: Option<Range>,
    pub transfer: Option<Transfer>,
}

impl Reading {
    pub(super) fn open(&self, path: &Path) -> Result<Box<dyn Source>> {
        let (mut bytes, len): (Box<dyn Read + Send>, _) = if path == STDIN {
            (Box::new(io::stdin()), None)
        } else {
            let file = File::open(path).context("cannot open it")?;
            let metadata = file.metadata()?;
            (Box::new(file), metadata.is_file().then_some(metadata.len()))
        };
        if let Some(raw) = self.raw {
            return Ok(Box::new(Raw::new(raw, bytes, len)?));
        }
        let head = kind::head(&mut bytes).context("cannot read it")?;
        ensure!(!head.is_empty(), "it is empty (0 bytes); save or copy it again");
        let kind = Kind::of(&head, path);
        let mut bytes = Box::new(Cursor::new(head.clone()).chain(bytes));
        let mut file = Vec::new();
        match kind {
            Some(Kind::Image(format)) => {
                // Of a file that is named as an image, a viewer shows the first picture alone.
                if ImageFormat::from_path(path).is_err()
                    && sequence::begins(&mut bytes, format, &mut file).context("cannot read it")?
                {
                    let bytes = Box::new(Cursor::new(file).chain(bytes));
                    return Ok(Box::new(Video::from_pipe(bytes, head, Track::First)?));
                }
                bytes.read_to_end(&mut file).context("cannot read it")?;
                match Animation::open(&file, format)? {
                    Some(animation) => Ok(Box::new(animation)),
                    None => Ok(Box::new(Still::new(file, format, self.stored_colors))),
                }
            }
            Some(Kind::Heif) => {
                bytes.read_to_end(&mut file).context("cannot read it")?;
                Ok(Box::new(Still::from_heif(file, self.stored_colors)))
            }
            Some(Kind::Video(track)) if len.is_some() => Ok(Box::new(Video::from_file(path, head, track)?)),
            Some(Kind::Video(track)) => Ok(Box::new(Video::from_pipe(bytes, head, track)?)),
            Some(Kind::OtherImage(name)) => bail!("{name} images are not read; convert it to PNG or JPEG"),
            None => bail!(
                "it is not an image (PNG, JPEG, WebP, BMP, TIFF, GIF, HEIC, AVIF) or a video; \
                 for raw frames give --raw FORMAT --size WxH"
            ),
        }
    }

    pub(super) fn read(&self, source: &mut dyn Source, picture: &mut Picture) -> Result<bool> {
        if !source.read(picture)? {
            return Ok(false);
        }
        let color = &mut picture.layout.color;
        color.matrix = self.color.matrix.unwrap_or(color.matrix);
        color.range = self.color.range.unwrap_or(color.range);
        color.transfer = self.color.transfer.unwrap_or(color.transfer);
        picture.geometry = self.geometry;
        picture.frame()?;
        Ok(true)
    }

    /// The first picture of one input.
    pub fn first(&self, path: &Path) -> Result<Picture> {
        let mut picture = Picture::default();
        let read = self.open(path).and_then(|mut source| self.read(&mut *source, &mut picture));
        read.and_then(|found| found.then_some(picture).context("it holds no picture"))
            .with_context(|| console::name(path))
    }
}
