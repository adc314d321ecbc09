//! One image, as a viewer would show it.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use framescore::PixelFormat;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{Layout, Picture, Source};
use crate::console;

pub struct Still {
    file: Option<Vec<u8>>,
    format: ImageFormat,
    path: PathBuf,
}

impl Still {
    pub fn new(file: Vec<u8>, format: ImageFormat, path: &Path) -> Self {
        Self { file: Some(file), format, path: path.to_owned() }
    }
}

impl Source for Still {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        let Some(file) = self.file.take() else { return Ok(false) };
        picture.bytes = Vec::new();
        let mut reader = ImageReader::with_format(Cursor::new(&file), self.format);
        // The size is checked below, with a better message, before anything of that size is allocated.
        reader.no_limits();
        let mut decoder = reader.into_decoder().map_err(undecodable)?;
        Layout::tight(PixelFormat::Rgb, decoder.dimensions()).len()?;
        ensure!(
            self.format != ImageFormat::Jpeg || jpeg_is_whole(&file),
            "the JPEG is truncated after {} bytes; save or copy it again",
            file.len()
        );
        if self.format == ImageFormat::Tiff && tiff_has_more_pages(&file) {
            let name = console::name(&self.path);
            log::warn!("{name}: only the first page of a TIFF is scored; save the pages as separate files");
        }
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
        image.apply_orientation(orientation);
        store(image, picture);
        picture.time = None;
        Ok(true)
    }

    fn end(&self) -> Option<Duration> {
        None
    }
}

pub fn undecodable(cause: ImageError) -> anyhow::Error {
    match cause {
        ImageError::Unsupported(cause) => anyhow!("{cause}; convert it to an ordinary PNG or JPEG"),
        cause => {
            anyhow!("the image is damaged or truncated ({}); save or copy it again", cause.to_string().trim())
        }
    }
}

/// Grey keeps its depth, for own models. What is transparent shows white, not the colour hidden under it.
pub fn store(image: DynamicImage, picture: &mut Picture) {
    let size = (image.width(), image.height());
    let (format, bytes) = match image.color() {
        ColorType::L8 => (PixelFormat::Gray, image.into_bytes()),
        ColorType::L16 => {
            (PixelFormat::Gray16, image.into_luma16().iter().flat_map(|level| level.to_le_bytes()).collect())
        }
        color if color.has_alpha() => {
            let mut bytes = image.into_rgba8().into_raw();
            for [rgb @ .., alpha] in bytes.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] < 255) {
                *rgb =
                    rgb.map(|level| 255 - ((u16::from(255 - level) * u16::from(*alpha) + 127) / 255) as u8);
            }
            (PixelFormat::Rgba, bytes)
        }
        _ => (PixelFormat::Rgb, image.into_rgb8().into_raw()),
    };
    (picture.layout, picture.bytes) = (Layout::tight(format, size), bytes);
}

/// The decoder fills a cut-off JPEG with grey and says nothing, which would be scored as a picture.
fn jpeg_is_whole(file: &[u8]) -> bool {
    // Segments are stepped over because the thumbnail inside one has an end marker of its own.
    let mut rest = file.get(2..).unwrap_or_default();
    while let [0xFF, 0xC0..=0xD9 | 0xDB..=0xFE, high, low, ..] = *rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == [0xFF, 0xD9])
}

fn tiff_has_more_pages(file: &[u8]) -> bool {
    tiff::decoder::Decoder::new(Cursor::new(file)).is_ok_and(|tiff| tiff.more_images())
}
