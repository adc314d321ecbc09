//! A validated, borrowed view of the caller's pixels.

mod color;
mod format;
mod geometry;

use std::fmt;
use std::time::Duration;

pub(crate) use color::Affine;
pub use color::{ColorSpace, Matrix, Range, Transfer};
pub use format::PixelFormat;
pub(crate) use format::{Anatomy, Depth, Family};
pub use geometry::{Rect, Region, Rotation};
pub(crate) use geometry::{Run, View};

use crate::error::grouped;
use crate::{Error, Result};

/// One borrowed plane. Its last row may stop after the last pixel, short of the stride.
#[derive(Clone, Copy, Default)]
pub struct Plane<'a> {
    pub(crate) data: &'a [u8],
    pub(crate) row_stride: usize,
    /// Zero until validation fills in the format's own pixel size.
    pub(crate) pixel_stride: usize,
}

impl<'a> Plane<'a> {
    /// A plane whose rows begin `row_stride` bytes apart.
    pub fn new(data: &'a [u8], row_stride: usize) -> Self {
        Self { data, row_stride, pixel_stride: 0 }
    }

    /// Pixels begin `bytes` apart within a row. Zero means side by side, which is the default.
    #[must_use]
    pub fn with_pixel_stride(self, bytes: usize) -> Self {
        Self { pixel_stride: bytes, ..self }
    }

    fn validate(self, index: usize, pixel_bytes: usize, frame: (u32, u32)) -> Result<Self> {
        let (width, height) = frame;
        let subsampling = if index == 0 { 1 } else { 2 };
        let (columns, rows) = (width.div_ceil(subsampling), height.div_ceil(subsampling));
        let (stride, step) = (self.row_stride, self.pixel_stride);
        let step = if step == 0 { pixel_bytes } else { step };
        // In 128 bits no stride can overflow.
        let row = u128::from(columns - 1) * step as u128 + pixel_bytes as u128;
        let needed = u128::from(rows - 1) * stride as u128 + row;
        let fault = if step < pixel_bytes {
            format!("has pixel stride {step} but its pixels take {pixel_bytes} bytes; give strides in bytes")
        } else if (stride as u128) < row {
            format!(
                "has row stride {stride} but a row of a frame {width} wide takes {} bytes; give strides in bytes",
                grouped(row)
            )
        } else if (self.data.len() as u128) < needed {
            format!(
                "has {} bytes but {width}×{height} with stride {stride} needs {}; \
                 check the format, size and strides",
                grouped(self.data.len()),
                grouped(needed)
            )
        } else {
            // A stride that is never stepped over may be any number; keep such numbers out of arithmetic.
            let pixel_stride = if columns == 1 { pixel_bytes } else { step };
            return Ok(Self { pixel_stride, row_stride: if rows == 1 { 0 } else { stride }, ..self });
        };
        Err(Error::InvalidFrame(format!("plane {index} {fault}")))
    }
}

impl fmt::Debug for Plane<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plane({} bytes, row stride {})", self.data.len(), self.row_stride)
    }
}

/// A frame over the caller's buffers. One that exists has been validated, and making one copies nothing.
///
/// Geometry applies in this order, whichever order it is set in: crop, rotation, mirror, region.
///
/// An 8-bit frame gives the model the same bytes in all eight orientations. An own model gets 16-bit and
/// float grey at full precision, and floats outside 0 to 1 as they are.
///
/// 8-bit frames are read with AVX2 or NEON, and so is P010 for the default model. Other deep samples, and
/// pixel strides over four bytes, take a slower path. Other processors, such as 32-bit Arm, use portable
/// code.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub(crate) planes: [Plane<'a>; 3],
    pub(crate) anatomy: Anatomy,
    pub(crate) color: ColorSpace,
    pub(crate) timestamp: Option<Duration>,
    pub(crate) subject: Option<Region>,
    size: (u32, u32),
    crop: Rect,
    rotation: Rotation,
    mirror: bool,
    region: Option<Region>,
}

impl<'a> Frame<'a> {
    /// The most pixels that a frame may have on a side. In all it may have as many as 16,384×16,384.
    pub const MAX_SIDE: u32 = 65_535;
    /// The longest side that memory is taken for at open. A longer one, such as a scrolling screenshot's or a
    /// panorama's, enlarges the sampler's tables when it comes, so that no other app pays for it.
    pub(crate) const RESERVED_SIDE: u32 = 16_384;

    /// A frame over separate planes, in the order that [`PixelFormat`] gives.
    pub fn new(format: PixelFormat, width: u32, height: u32, planes: &[Plane<'a>]) -> Result<Self> {
        validate_size(width, height)?;
        let anatomy = format.anatomy(planes.len());
        if planes.len() != anatomy.pixel_bytes.len() {
            return Err(Error::InvalidFrame(format!(
                "{format:?} has {} plane(s) but {} were given; check the format",
                anatomy.pixel_bytes.len(),
                planes.len()
            )));
        }
        let mut valid = [Plane::default(); 3];
        for (index, (plane, &bytes)) in planes.iter().zip(anatomy.pixel_bytes).enumerate() {
            valid[index] = plane.validate(index, bytes, (width, height))?;
        }
        Ok(Self {
            planes: valid,
            anatomy,
            color: ColorSpace::default(),
            timestamp: None,
            subject: None,
            size: (width, height),
            crop: Rect { x: 0, y: 0, width, height },
            rotation: Rotation::None,
            mirror: false,
            region: None,
        })
    }

    /// A frame whose planes lie back to back in one buffer, without padding.
    pub fn packed(format: PixelFormat, width: u32, height: u32, data: &'a [u8]) -> Result<Self> {
        Self::contiguous(format, width, height, None, data)
    }

    /// A frame whose planes lie back to back in one buffer. `stride` is the first plane's, or tight if
    /// `None`. Chroma rows follow from it: the same for NV12, NV21 and P010, half for I420.
    pub fn contiguous(
        format: PixelFormat,
        width: u32,
        height: u32,
        stride: Option<usize>,
        data: &'a [u8],
    ) -> Result<Self> {
        validate_size(width, height)?;
        let (mut planes, mut count, mut rest) = ([Plane::default(); 3], 0, data);
        for (stride, rows) in format.contiguous_planes(width as usize, height as usize, stride) {
            let (plane, after) = rest.split_at(stride.saturating_mul(rows).min(rest.len()));
            planes[count] = Plane::new(plane, stride);
            (count, rest) = (count + 1, after);
        }
        Self::new(format, width, height, &planes[..count])
    }

    /// The bytes that one [`contiguous`](Self::contiguous) frame takes in a file or pipe.
    pub fn contiguous_len(
        format: PixelFormat,
        width: u32,
        height: u32,
        stride: Option<usize>,
    ) -> Result<usize> {
        validate_size(width, height)?;
        let row = width as usize * format.anatomy(0).pixel_bytes[0];
        let total = format
            .contiguous_planes(width as usize, height as usize, stride)
            .try_fold(0_usize, |sum, (stride, rows)| sum.checked_add(stride.checked_mul(rows)?));
        let stride = stride.unwrap_or(row);
        total.filter(|_| stride >= row).ok_or_else(|| {
            Error::InvalidFrame(format!(
                "stride {stride} does not suit {format:?} rows of {width} pixels, which take {} bytes; \
                 give the stride in bytes",
                grouped(row)
            ))
        })
    }

    /// Scores only this part of the buffer.
    pub fn with_crop(self, crop: Rect) -> Result<Self> {
        let (Rect { x, y, width, height }, (columns, rows)) = (crop, self.size);
        let fits = |start: u32, len: u32, limit: u32| len > 0 && start < limit && len <= limit - start;
        if fits(x, width, columns) && fits(y, height, rows) {
            return Ok(Self { crop, ..self });
        }
        Err(Error::InvalidFrame(format!(
            "the crop {x},{y},{width},{height} is empty or outside the {columns}×{rows} frame; \
             give x, y, width and height in pixels, before rotation"
        )))
    }

    /// Scores only this part of the upright picture.
    pub fn with_region(self, region: Region) -> Result<Self> {
        Ok(Self { region: Some(region.validate()?), ..self })
    }

    /// Says what a [`Shutter`](crate::Shutter) with a preset needs sharp, steady and well lit, such as a guide frame
    /// or a detected face, in fractions of the cropped, upright picture. The score is still that of the whole.
    /// What lies outside the picture is cut off, since a face's box often does.
    ///
    /// Give [`Region::EMPTY`] when the app's detector has found nothing. The shutter then waits with
    /// [`Hint::NoSubject`](crate::Hint::NoSubject), and takes the next subject for a new scene.
    pub fn with_subject(self, subject: Region) -> Result<Self> {
        if subject == Region::EMPTY {
            return Ok(Self { subject: Some(subject), ..self });
        }
        let Region { x, y, width, height } = subject;
        // One that is far larger than the picture is in pixels.
        let inside = subject.clipped().filter(|_| width.max(height) <= 2.0).ok_or_else(|| {
            Error::InvalidFrame(format!(
                "the `subject` {x},{y},{width},{height} is empty, or no part of the picture; \
                 give x, y, width and height as fractions from 0 to 1"
            ))
        })?;
        Ok(Self { subject: Some(inside), ..self })
    }

    /// Turns the cropped buffer clockwise.
    #[must_use]
    pub fn with_rotation(self, rotation: Rotation) -> Self {
        Self { rotation, ..self }
    }

    /// Mirrors the rotated picture left to right.
    #[must_use]
    pub fn with_mirror(self, mirror: bool) -> Self {
        Self { mirror, ..self }
    }

    /// Says what the YUV samples mean.
    #[must_use]
    pub fn with_color(self, color: ColorSpace) -> Self {
        Self { color, ..self }
    }

    /// Says that a [`P010`](PixelFormat::P010) frame has its ten bits in the low end of each sample, as software
    /// decoders give them in three planes (`yuv420p10le`, `I420_10LE`). Other formats ignore this.
    #[must_use]
    pub fn with_low_bits(mut self) -> Self {
        if self.anatomy.depth == Depth::TenHigh {
            self.anatomy.depth = Depth::TenLow;
        }
        self
    }

    /// When the frame was captured, from any origin. Without it a [`Stream`](crate::Stream) uses the time
    /// since it opened, and a [`Scorer`](crate::Scorer) takes the frame for a still.
    #[must_use]
    pub fn with_timestamp(self, timestamp: Duration) -> Self {
        Self { timestamp: Some(timestamp), ..self }
    }

    /// Width and height of the picture that is scored, after all geometry.
    pub fn upright_size(&self) -> (u32, u32) {
        let view = self.view();
        (view.x.len as u32, view.y.len as u32)
    }

    /// Width and height of the cropped, upright picture, whatever the region.
    pub(crate) fn picture_size(&self) -> (u32, u32) {
        Self { region: None, ..*self }.upright_size()
    }

    pub(crate) fn view(&self) -> View {
        View::new(self.crop, self.rotation, self.mirror, self.region)
    }

    /// The cropped, upright picture, whatever the region.
    pub(crate) fn whole_view(&self) -> View {
        View::new(self.crop, self.rotation, self.mirror, None)
    }

    /// A P010 frame without the two lowest bits of each sample, which the 8-bit kernels can read. Any other as it is.
    pub(crate) fn high_bytes(mut self) -> Self {
        if self.anatomy.depth == Depth::TenHigh {
            let planes = self.anatomy.pixel_bytes.len();
            self.planes[..planes].iter_mut().for_each(|plane| plane.data = &plane.data[1..]);
            self.anatomy.depth = Depth::Eight;
            self.anatomy.pixel_bytes = if planes == 3 { &[1, 1, 1] } else { &[1, 3] };
        }
        self
    }

    pub(crate) fn is_hdr(&self) -> bool {
        self.anatomy.family == Family::Yuv && self.color.transfer != Transfer::Sdr
    }
}

pub(crate) fn validate_size(width: u32, height: u32) -> Result<()> {
    let sides_fit = [width, height].iter().all(|side| (1..=Frame::MAX_SIDE).contains(side));
    if sides_fit && width * height <= Frame::RESERVED_SIDE.pow(2) {
        return Ok(());
    }
    Err(Error::InvalidFrame(format!(
        "the frame is {width}×{height} but each side must be from 1 to {} pixels, and the area at most that \
         of {square}×{square}; check the size, or scale the frame down",
        grouped(Frame::MAX_SIDE),
        square = grouped(Frame::RESERVED_SIDE)
    )))
}
