//! The default model's view: a thumbnail, a patch for each tile, and how much of each tile counts.
//!
//! `training/README.md` defines it step by step, and `training/` has an exact twin; change both or neither.

mod ignored;
mod luma;
mod overview;
mod patches;
mod places;
mod scale;
mod viewing;

use super::kernels::DETAIL_SIDE as SIDE;
use super::pixels::Placement;
use super::resample::{Canvas, Plan, Resampler};
use super::taps::Filter;
use super::{Image, Pixels, Sampling, bars};
use crate::system::memory::Ledger;
use crate::{Frame, Region, Result};
use ignored::Ignored;
pub(crate) use overview::Overview;
use patches::Patcher;
use viewing::{Axis, Scale};

/// Tiles along a side.
pub(crate) const GRID: usize = 7;
const TILES: usize = GRID * GRID;
/// The side of a patch.
const PATCH: usize = 32;
/// The bytes of the thumbnail, the patches and the coverage, which lie in this order in [`Pixels`].
pub(crate) const QUALITY_INPUTS: [usize; 3] = [3 * SIDE * SIDE, TILES * PATCH * PATCH, TILES];
/// From this many pixels on, the thumbnail takes one in place of 2×2: the cost is that of the rows fetched
/// from memory. The model is trained to ignore the colour noise that this lets through.
const SPARSE_FROM: usize = 6_000_000;
/// What the model sees in place of an ignored part.
const IGNORED_LEVEL: u8 = 128;

pub(crate) struct QualitySampling {
    display: Option<(u32, u32)>,
    ignored: Ignored,
    patcher: Patcher,
    resampler: Resampler,
    /// Of the frame last sampled: its axes, and whether they are transposed in its buffer.
    axes: Option<([Axis; 2], bool)>,
}

impl QualitySampling {
    pub fn new(display: Option<(u32, u32)>, ignored: &[Region], ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            display,
            ignored: Ignored::new(ignored)?,
            patcher: Patcher::new(ledger)?,
            resampler: Resampler::new(SIDE, SIDE, Filter::Pair, ledger)?,
            axes: None,
        })
    }
}

impl Sampling for QualitySampling {
    fn pixels(&self, ledger: &mut Ledger) -> Result<Pixels> {
        Pixels::new(SIDE, SIDE, 3, QUALITY_INPUTS[1..].iter().sum(), ledger)
    }

    fn sample(&mut self, frame: &Frame, pixels: &mut Pixels) {
        let (thumbnail, rest) = pixels.bytes_mut().split_at_mut(QUALITY_INPUTS[0]);
        let (patches, coverage) = rest.split_at_mut(QUALITY_INPUTS[1]);
        let (whole, mut view) = (frame.whole_view(), frame.view());
        let filter = if view.x.len * view.y.len >= SPARSE_FROM { Filter::Nearest } else { Filter::Pair };
        let mut draw = |view, thumbnail: &mut [u8]| {
            let plan = Plan::stretch(view, SIDE, SIDE, filter);
            self.resampler.draw(&frame.high_bytes(), plan, Canvas::rgb(thumbnail, SIDE, SIDE));
            self.ignored.in_thumbnail(whole, view, filter)
        };
        let mut hidden = draw(view, thumbnail);
        // Black for now, so that an ignored clock in a bar does not hide the bar.
        hidden.fill(thumbnail, SIDE, 0);
        if let Some(inside) = bars::inside(view, thumbnail) {
            view = inside;
            hidden = draw(view, thumbnail);
        }
        hidden.fill(thumbnail, SIDE, IGNORED_LEVEL);

        let scale = Scale::of(whole, self.display);
        let axes = [Axis::new(view.x, scale), Axis::new(view.y, scale)];
        let places = places::choose(&thumbnail[SIDE * SIDE..], &self.ignored.cells(whole, axes), coverage);
        self.patcher.gather(frame, axes, view.transposed, &places, patches);
        pixels.placement = Some(Placement { region: view.region_in(whole), hidden });
        self.axes = Some((axes, view.transposed));
    }

    fn overview(&mut self, frame: &Frame, overview: &mut Overview) {
        let Some((axes, transposed)) = self.axes else { return };
        let runs = if transposed { [1, 0] } else { [0, 1] }.map(|axis| axes[axis].run);
        overview.draw(&mut self.patcher.reader, frame, runs, transposed);
    }

    /// The thumbnail, with the patches to its right.
    fn picture(&self, pixels: &Pixels) -> Image {
        const WIDTH: usize = SIDE + GRID * PATCH;
        let patches = &pixels.bytes()[QUALITY_INPUTS[0]..];
        Image::from_fn(WIDTH, SIDE, |channel, index| {
            let (x, y) = (index % WIDTH, index / WIDTH);
            match x.checked_sub(SIDE) {
                Some(x) => patches[((y / PATCH * GRID + x / PATCH) * PATCH + y % PATCH) * PATCH + x % PATCH],
                None => pixels.level(channel, y * SIDE + x),
            }
        })
    }
}
