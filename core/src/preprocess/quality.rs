//! The default model's view: a thumbnail and patches. `training/` has an exact twin; change both or neither.

use super::kernels::DETAIL_SIDE as SIDE;
use super::patches::{PATCH_SIDE, PATCHES, Patcher};
use super::resample::{Canvas, Plan, Resampler};
use super::taps::Filter;
use super::{Image, Pixels, Sampling, bars};
use crate::memory::Ledger;
use crate::{Frame, Result};

/// From this many pixels on, the thumbnail takes one in place of 2×2: the cost is that of the rows fetched
/// from memory. The model is trained to ignore the colour noise that this lets through.
const SPARSE_FROM: usize = 6_000_000;

pub(crate) struct QualitySampling {
    patcher: Patcher,
    resampler: Resampler,
}

impl QualitySampling {
    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            patcher: Patcher::new(ledger)?,
            resampler: Resampler::new(SIDE, SIDE, Filter::Pair, ledger)?,
        })
    }
}

impl Sampling for QualitySampling {
    fn pixels(&self, ledger: &mut Ledger) -> Result<Pixels> {
        Pixels::new(SIDE, SIDE, 3, PATCHES * PATCH_SIDE * PATCH_SIDE, ledger)
    }

    fn sample(&mut self, frame: &Frame, pixels: &mut Pixels) {
        let (thumbnail, patches) = pixels.bytes_mut().split_at_mut(3 * SIDE * SIDE);
        let mut view = frame.view();
        let filter = if view.x.len * view.y.len >= SPARSE_FROM { Filter::Nearest } else { Filter::Pair };
        let mut draw = |view, thumbnail: &mut [u8]| {
            let plan = Plan::stretch(view, SIDE, SIDE, filter);
            self.resampler.draw(frame, plan, Canvas::rgb(thumbnail, SIDE, SIDE));
        };
        draw(view, thumbnail);
        if let Some(inside) = bars::inside(view, thumbnail) {
            view = inside;
            draw(view, thumbnail);
        }
        self.patcher.gather(frame, view, &thumbnail[SIDE * SIDE..], &mut self.resampler, patches);
    }

    /// The thumbnail, with the patches to its right.
    fn picture(&self, pixels: &Pixels) -> Image {
        const SHEET: usize = 4 * PATCH_SIDE;
        let (width, patches) = (pixels.width + SHEET, &pixels.bytes()[3 * pixels.area()..]);
        Image::from_fn(width, SHEET, |channel, index| {
            let (x, y) = (index % width, index / width);
            match x.checked_sub(pixels.width) {
                Some(x) => {
                    let patch = y / PATCH_SIDE * 4 + x / PATCH_SIDE;
                    patches[(patch * PATCH_SIDE + y % PATCH_SIDE) * PATCH_SIDE + x % PATCH_SIDE]
                }
                None if y < pixels.height => pixels.level(channel, y * pixels.width + x),
                None => 0,
            }
        })
    }
}
