//! One image, as a viewer would show it.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};
use framescore::PixelFormat;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{heif, jpeg};
use crate::input::picture::{Layout, Picture};
use crate::input::source::Source;
use crate::{console, process};

pub struct Still {
    file: Option<Vec<u8>>,
    format: ImageFormat,
    path: PathBuf,
    /// A decoder has turned it already, and may have left the EXIF tag as it was.
    upright: bool,
}

impl Still {
    pub fn new(file: Vec<u8>, format: ImageFormat, path: &Path) -> Self {
        Self { file: Some(file), format, path: path.to_owned(), upright: false }
    }

    pub fn from_heif(file: &[u8], path: &Path) -> Result<Self> {
        Ok(Self { upright: true, ..Self::new(heif::to_png(file, path)?, ImageFormat::Png, path) })
    }

    fn decoder<'a>(&self, file: &'a [u8]) -> Result<impl ImageDecoder + use<'a>> {
        let mut reader = ImageReader::with_format(Cursor::new(file), self.format);
        // The size is checked here, with a better message, before anything of that size is allocated.
        reader.no_limits();
        let decoder = reader.into_decoder().map_err(undecodable)?;
        Layout::tight(PixelFormat::Rgb, decoder.dimensions()).len()?;
        Ok(decoder)
    }

    /// The most bytes for each pixel that are held at once, from decoding to [`store`].
    fn appetite(&self, color: ColorType, orientation: Orientation) -> u64 {
        let decoded = u64::from(color.bytes_per_pixel());
        let as_it_is = matches!(color, ColorType::L8 | ColorType::Rgb8 | ColorType::Rgba8);
        match self.format {
            ImageFormat::Png | ImageFormat::Bmp if as_it_is && orientation == Orientation::NoTransforms => {
                decoded
            }
            ImageFormat::Png | ImageFormat::Bmp => decoded + decoded.max(4),
            // Their decoders keep coefficients or a whole copy.
            _ => 3 * decoded + 2,
        }
    }
}

impl Source for Still {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        let Some(mut file) = self.file.take() else { return Ok(false) };
        picture.bytes = Vec::new();
        let mut header = self.decoder(&file)?;
        let orientation =
            header.orientation().ok().filter(|_| !self.upright).unwrap_or(Orientation::NoTransforms);
        process::ensure_room(header.dimensions(), self.appetite(header.color_type(), orientation))?;
        drop(header);
        match self.format {
            ImageFormat::Jpeg => jpeg::close(&mut file)?,
            ImageFormat::Tiff if tiff_has_more_pages(&file) => console::warn(format_args!(
                "{}: only the first page of a TIFF is scored; save the pages as separate files",
                console::name(&self.path)
            )),
            _ => {}
        }
        let decoder = self.decoder(&file)?;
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

fn tiff_has_more_pages(file: &[u8]) -> bool {
    tiff::decoder::Decoder::new(Cursor::new(file)).is_ok_and(|tiff| tiff.more_images())
}
