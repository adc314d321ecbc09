//! The pages of one image file, as a viewer would show them.

use std::io::Cursor;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use framescore::PixelFormat;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use moxcms::{ColorProfile, DataColorSpace};

use super::profile::{self, ColorTags, Colors};
use super::{hdr, heif, heif_items, jpeg, tiff};
use crate::input::picture::{Layout, Picture};
use crate::input::source::Source;
use crate::process;

pub struct Still {
    file: Vec<u8>,
    pages: Vec<Page>,
    next: usize,
    stored_colors: bool,
}

enum Page {
    Only(ImageFormat),
    Tiff(u64),
    Heif(heif_items::Page),
}

impl Still {
    /// With `stored_colors`, what the file says of its colours is not applied.
    pub fn new(file: Vec<u8>, format: ImageFormat, stored_colors: bool) -> Self {
        let pages = if format == ImageFormat::Tiff { tiff::pages(&file) } else { Vec::new() };
        let pages = if pages.is_empty() {
            vec![Page::Only(format)]
        } else {
            pages.into_iter().map(Page::Tiff).collect()
        };
        Self { file, pages, next: 0, stored_colors }
    }

    pub fn from_heif(file: Vec<u8>, stored_colors: bool) -> Self {
        let pages = heif_items::pages(&file).unwrap_or_else(|| vec![heif_items::Page::default()]);
        Self { file, pages: pages.into_iter().map(Page::Heif).collect(), next: 0, stored_colors }
    }

    fn read_page(&mut self, index: usize, picture: &mut Picture) -> Result<()> {
        let mut png;
        let (file, format, heif_tags) = match &self.pages[index] {
            Page::Only(format) => (&mut self.file, *format, None),
            Page::Tiff(page) => {
                tiff::turn_to(&mut self.file, *page);
                (&mut self.file, ImageFormat::Tiff, None)
            }
            Page::Heif(page) => {
                png = heif::to_png(&self.file, page)?;
                (&mut png, ImageFormat::Png, Some(page.tags.clone()))
            }
        };
        let mut header = decoder(file, format)?;
        ensure!(
            !matches!(self.pages[index], Page::Only(ImageFormat::Tiff)),
            "only a small preview of it can be read, as of a camera's RAW file; export it as JPEG, PNG or TIFF"
        );
        // HEIF's decoders have turned it already, and may have left the EXIF tag as it was.
        let orientation =
            header.orientation().ok().filter(|_| heif_tags.is_none()).unwrap_or(Orientation::NoTransforms);
        let icc = if format == ImageFormat::Tiff {
            tiff::icc_profile(file)
        } else {
            header.icc_profile().ok().flatten()
        };
        let own_tags = ColorTags { icc: icc.map(Into::into), codes: png_codes(file) };
        let colors = if self.stored_colors {
            Colors::Srgb
        } else {
            heif_tags.unwrap_or_default().or(own_tags).colors()
        };
        let size = header.dimensions();
        process::ensure_room(size, appetite(format, header.color_type(), orientation))?;
        drop(header);
        if format == ImageFormat::Jpeg {
            jpeg::close(file)?;
        }
        let decode = || DynamicImage::from_decoder(decoder(file, format)?).map_err(undecodable);
        let mut image = match &colors {
            Colors::Profiled(press) if press.color_space == DataColorSpace::Cmyk => {
                printed(file, format, size, press).map_or_else(decode, Ok)?
            }
            _ => decode()?,
        };
        image.apply_orientation(orientation);
        match colors {
            Colors::Hdr(primaries, transfer) => return hdr::store(image, primaries, transfer, picture),
            Colors::Profiled(profile) => _ = profile::to_srgb(&mut image, &profile),
            Colors::Srgb => {}
        }
        store(image, picture);
        Ok(())
    }
}

impl Source for Still {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        let (index, count) = (self.next, self.pages.len());
        if index == count {
            return Ok(false);
        }
        (self.next, picture.bytes, picture.time) = (index + 1, Vec::new(), None);
        let read = self.read_page(index, picture).map(|()| true);
        if count == 1 { read } else { read.with_context(|| format!("page {} of {count}", index + 1)) }
    }

    fn end(&self) -> Option<Duration> {
        None
    }
}

fn decoder(file: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    // The size is checked here, with a better message, before anything of that size is allocated.
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(undecodable)?;
    Layout::tight(PixelFormat::Rgb, decoder.dimensions()).len()?;
    Ok(decoder)
}

/// The most bytes for each pixel that are held at once, from decoding to [`store`].
fn appetite(format: ImageFormat, color: ColorType, orientation: Orientation) -> u64 {
    let decoded = u64::from(color.bytes_per_pixel());
    let as_it_is = matches!(color, ColorType::L8 | ColorType::Rgb8 | ColorType::Rgba8);
    match format {
        ImageFormat::Png | ImageFormat::Bmp if as_it_is && orientation == Orientation::NoTransforms => {
            decoded
        }
        ImageFormat::Png | ImageFormat::Bmp => decoded + decoded.max(4),
        // Their decoders keep coefficients or a whole copy.
        _ => 3 * decoded + 2,
    }
}

/// A PNG's `cICP` chunk, which the `image` crate does not pass on.
fn png_codes(file: &[u8]) -> Option<[u8; 2]> {
    let codes =
        png::Decoder::new(Cursor::new(file)).read_info().ok()?.info().coding_independent_code_points?;
    Some([codes.color_primaries, codes.transfer_function])
}

/// The `image` crate mixes inks by a rule of thumb and does not give them out, so they are decoded here.
fn printed(file: &[u8], format: ImageFormat, size: (u32, u32), press: &ColorProfile) -> Option<DynamicImage> {
    let inks = if format == ImageFormat::Jpeg { jpeg::inks(file) } else { tiff::inks(file) };
    profile::print(&inks?, size, press).map(DynamicImage::from)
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
