//! From paths to pictures.

mod animation;
mod feed;
mod ffmpeg_log;
mod folder;
mod kind;
mod picture;
mod raw;
mod still;
mod video;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
pub use feed::Feed;
use framescore::{Matrix, Range, Transfer};
use kind::Kind;
pub use picture::{Geometry, Layout, Picture};
pub use raw::RawFrames;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// What the user said about how to read the inputs.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub raw: Option<RawFrames>,
    pub color: ColorOverride,
    pub geometry: Geometry,
}

#[derive(Clone, Copy, Default)]
pub struct ColorOverride {
    pub matrix: Option<Matrix>,
    pub range: Option<Range>,
    pub transfer: Option<Transfer>,
}

/// The pictures of one input.
trait Source {
    /// Overwrites the bytes, layout and time of `picture`. False after the last one.
    fn read(&mut self, picture: &mut Picture) -> Result<bool>;

    /// How long the input is expected to last, for the progress bar.
    fn expected(&self) -> Option<Duration> {
        None
    }

    /// When the last picture read stops showing.
    fn end(&self) -> Option<Duration>;
}

impl Reading {
    fn open(&self, path: &Path) -> Result<Box<dyn Source>> {
        let (mut bytes, len): (Box<dyn Read + Send>, _) = if path == STDIN {
            (Box::new(io::stdin()), None)
        } else {
            let file = File::open(path).context("cannot open it")?;
            let metadata = file.metadata()?;
            (Box::new(file), metadata.is_file().then_some(metadata.len()))
        };
        if let Some(raw) = self.raw {
            return Ok(Box::new(raw::Raw::new(raw, bytes, len)?));
        }
        let head = kind::head(&mut bytes).context("cannot read it")?;
        ensure!(!head.is_empty(), "it is empty (0 bytes); save or copy it again");
        let kind = Kind::of(&head, path);
        let mut bytes = Box::new(Cursor::new(head).chain(bytes));
        match kind {
            Some(Kind::Image(format)) => {
                let mut file = Vec::new();
                bytes.read_to_end(&mut file).context("cannot read it")?;
                match animation::Animation::open(&file, format) {
                    Some(animation) => Ok(Box::new(animation)),
                    None => Ok(Box::new(still::Still::new(file, format, path))),
                }
            }
            Some(Kind::Video) if len.is_some() => Ok(Box::new(video::Video::from_file(path)?)),
            Some(Kind::Video) => Ok(Box::new(video::Video::from_pipe(bytes)?)),
            Some(Kind::OtherImage(name)) => bail!("{name} images are not read; convert it to PNG or JPEG"),
            None => bail!(
                "it is not an image (PNG, JPEG, WebP, BMP, TIFF, GIF) or a video; \
                 for raw frames give --raw FORMAT --size WxH"
            ),
        }
    }

    fn read(&self, source: &mut dyn Source, picture: &mut Picture) -> Result<bool> {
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
            .with_context(|| crate::console::name(path))
    }
}
