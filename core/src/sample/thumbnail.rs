//! Pictures handed back to the app.

use super::resample::{Canvas, Plan, Resampler};
use super::taps::Filter;
use crate::error::guard;
use crate::frame::View;
use crate::system::memory::Ledger;
use crate::{Error, Frame, Result};

/// Below this many pixels, reading a whole frame costs little.
const QUICK_FROM: usize = 1_000_000;

/// An upright 8-bit picture.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Red, green and blue of each pixel, row by row, without padding.
    pub rgb: Vec<u8>,
}

impl Image {
    /// `level(channel, pixel index)` gives each byte.
    pub(crate) fn from_fn(width: usize, height: usize, level: impl Fn(usize, usize) -> u8) -> Self {
        let rgb =
            (0..width * height).flat_map(|index| [0, 1, 2].map(|channel| level(channel, index))).collect();
        Self { width: width as u32, height: height as u32, rgb }
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}×{})", self.width, self.height)
    }
}

/// A small picture of the frame for people, in red, green and blue planes.
#[derive(Default)]
pub(crate) struct Thumbnail {
    pub width: usize,
    pub height: usize,
    pub planes: Vec<u8>,
}

impl Thumbnail {
    pub fn new((width, height): (u32, u32), ledger: &mut Ledger) -> Result<Self> {
        Ok(Self { width: 0, height: 0, planes: ledger.buffer(3 * width as usize * height as usize)? })
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.width, self.height) = (other.width, other.height);
        self.planes.copy_from_slice(&other.planes);
    }

    pub fn to_image(&self) -> Image {
        let area = self.width * self.height;
        Image::from_fn(self.width, self.height, |channel, index| self.planes[channel * area + index])
    }
}

/// Shrinks frames into a box for people to look at. It keeps their shape and never enlarges them.
pub(crate) struct Thumbnailer {
    pub size: (u32, u32),
    resampler: Resampler,
}

impl Thumbnailer {
    pub fn new(size: (u32, u32), ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            size,
            resampler: Resampler::new(size.0 as usize, size.1 as usize, Filter::Antialias, ledger)?,
        })
    }

    /// For the capture thread. A large frame that shrinks much is averaged over two or three rows for each of the
    /// thumbnail's, since reading all of it would cost more than the rest of sampling.
    pub fn draw_quickly(&mut self, frame: &Frame, thumbnail: &mut Thumbnail) {
        let mut view = frame.view();
        let (area, (width, height)) = (view.x.len * view.y.len, self.fitted(view));
        let (rows, wanted) = if view.transposed { (&mut view.x, width) } else { (&mut view.y, height) };
        let step = rows.len / (2 * wanted);
        if area < QUICK_FROM || step == 0 {
            return self.draw(frame, thumbnail);
        }
        let mut sparse = frame.high_bytes();
        sparse.planes.iter_mut().for_each(|plane| plane.row_stride *= step);
        let start = rows.start.div_ceil(step);
        (rows.start, rows.len) = (start, (rows.start + rows.len).div_ceil(step) - start);
        self.paint(&sparse, Plan::stretch(view, width, height, Filter::Mean), thumbnail);
    }

    fn draw(&mut self, frame: &Frame, thumbnail: &mut Thumbnail) {
        let (width, height) = self.fitted(frame.view());
        self.paint(frame, Plan::stretch(frame.view(), width, height, Filter::Antialias), thumbnail);
    }

    fn fitted(&self, view: View) -> (usize, usize) {
        view.fitted((self.size.0 as usize).min(view.x.len), (self.size.1 as usize).min(view.y.len))
    }

    fn paint(&mut self, frame: &Frame, plan: Plan, thumbnail: &mut Thumbnail) {
        (thumbnail.width, thumbnail.height) = (plan.x.count, plan.y.count);
        self.resampler.draw(frame, plan, Canvas::rgb(&mut thumbnail.planes, plan.x.count, plan.y.count));
    }
}

impl Frame<'_> {
    /// The upright picture at full size. This allocates: it is for saving a frame, not for every frame.
    pub fn to_image(&self) -> Result<Image> {
        self.to_thumbnail(Self::MAX_SIDE, Self::MAX_SIDE)
    }

    /// Like [`to_image`](Self::to_image), shrunk to fit in `width`×`height` with its shape kept.
    pub fn to_thumbnail(&self, width: u32, height: u32) -> Result<Image> {
        if width == 0 || height == 0 {
            return Err(Error::argument(
                &[],
                format!("a thumbnail cannot be {width}×{height}; use at least 1×1"),
            ));
        }
        guard(|| {
            let (across, down) = self.upright_size();
            let (size, ledger) = ((width.min(across), height.min(down)), &mut Ledger::default());
            let mut thumbnail = Thumbnail::new(size, ledger)?;
            Thumbnailer::new(size, ledger)?.draw(self, &mut thumbnail);
            Ok(thumbnail.to_image())
        })
    }
}
