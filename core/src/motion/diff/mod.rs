//! How each frame differs from the one before. It allocates nothing and reads an eighth of the frame's rows, or,
//! unless motion was asked for, the picture that was sampled for the model.

mod counts;
mod difference;
mod grid;
mod mean;
mod places;
mod runs;
mod shift;
mod signature;

use std::time::Duration;

use counts::Levels;
use difference::Difference;
pub(super) use grid::Grid;
pub(crate) use mean::mean_difference;
use places::Places;
pub(super) use places::Stir;
use shift::Lulls;
pub(super) use shift::Shift;
use signature::{Layout, MOST_COLUMNS, MOST_SAMPLES};

use crate::system::memory::Ledger;
use crate::{Frame, Region, Result};

/// What was seen of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameDiff {
    pub(super) grid: Grid,
    /// `None` if there is no frame before it of the same size and turn.
    pub(super) change: Option<Change>,
    /// Whatever moved on since the frame before was not meant to be shown.
    pub follows_a_pause: bool,
}

/// How a frame differs from the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    /// The mean square of what exceeds the noise, in units of the noise's square.
    pub energy: f32,
    /// The share of the picture that changed.
    pub area: f32,
    /// Whether more changed than a letter or two.
    pub exceeds_a_glyph: bool,
    /// Whether an encoder that refreshes a repeated frame is unlikely to have done this.
    pub bold: bool,
    /// By how much of the lit picture the brighter samples outnumber the darker, or the other way round.
    pub relit: f32,
    pub stir: Stir,
    pub shift: Option<Shift>,
}

impl Change {
    /// How far the [`Grid`] may have moved merely because lines of text crossed the sampled rows together.
    pub fn aliasing(&self) -> f32 {
        if self.area < 0.55 { 2.3 * self.energy.sqrt() } else { 0.0 }
    }
}

pub(crate) struct Differ {
    levels: Levels,
    ignored: Vec<Region>,
    now: Vec<u8>,
    before: Vec<u8>,
    layout: Option<Layout>,
    places: Places,
    lulls: Lulls,
}

impl Differ {
    pub fn new(sensitivity: f32, ignored: &[Region], ledger: &mut Ledger) -> Result<Self> {
        Self::with_room(MOST_SAMPLES, sensitivity, ignored, ledger)
    }

    /// One for [`diff_shrunk`](Self::diff_shrunk), if a plane of this size suits that.
    pub fn for_planes(
        (width, height): (usize, usize),
        ignored: &[Region],
        ledger: &mut Ledger,
    ) -> Result<Option<Self>> {
        let suits =
            width.min(height) >= 64 && width.max(height) <= MOST_COLUMNS && width * height <= MOST_SAMPLES;
        // Single pixels carry more of an encoder's errors than runs of eight.
        suits.then(|| Self::with_room(width * height, 0.25, ignored, ledger)).transpose()
    }

    fn with_room(samples: usize, sensitivity: f32, ignored: &[Region], ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            levels: Levels::new(sensitivity),
            ignored: ignored.to_vec(),
            now: ledger.buffer(samples)?,
            before: ledger.buffer(samples)?,
            layout: None,
            places: Places::new(samples, ledger)?,
            lulls: Lulls::default(),
        })
    }

    /// Looks at the frame that is shown from `time` on.
    pub fn diff(&mut self, frame: &Frame, time: Duration) -> FrameDiff {
        let layout = Layout::of(frame);
        layout.read(frame, &mut self.now[..layout.len()]);
        self.compare(layout, time)
    }

    /// Looks at a `plane` of that `shape`, which a model's sampler made from a picture of `size`.
    pub fn diff_shrunk(
        &mut self,
        plane: &[u8],
        shape: (usize, usize),
        size: (u32, u32),
        time: Duration,
    ) -> FrameDiff {
        self.now.copy_from_slice(plane);
        // No freeze is told from these, so there is no lull to measure a shift after.
        self.lulls = Lulls::after(time);
        self.compare(Layout::shrunk(shape, size), time)
    }

    /// The next frame is compared with nothing.
    pub fn forget(&mut self) {
        self.layout = None;
    }

    fn compare(&mut self, layout: Layout, time: Duration) -> FrameDiff {
        for &region in &self.ignored {
            let (columns, rows) = layout.covering(region);
            rows.for_each(|y| self.now[y * layout.columns..][columns.clone()].fill(0));
        }
        let change = (self.layout.replace(layout) == Some(layout)).then(|| self.change(&layout, time));
        if change.is_none() {
            self.places.forget();
        }
        let grid = Grid::new(&self.now[..layout.len()], &layout);
        std::mem::swap(&mut self.now, &mut self.before);
        FrameDiff { grid, change, follows_a_pause: false }
    }

    fn change(&mut self, layout: &Layout, time: Duration) -> Change {
        let (now, before) = (&self.now[..layout.len()], &self.before[..layout.len()]);
        let difference = Difference::between(now, before, self.levels);
        let (len, bold) = (now.len() as f32, difference.is_bold());
        let is_wide = difference.plain as f32 > 0.004 * len;
        let shift = (is_wide && self.lulls.is_near(time, difference.energy))
            .then(|| shift::find(now, before, layout, self.levels.noise));
        Change {
            energy: difference.energy as f32 / len / f32::from(self.levels.noise).powi(2),
            area: difference.changed as f32 / len,
            exceeds_a_glyph: (if bold { difference.plain } else { difference.changed }) > 14,
            bold,
            relit: difference::relit(now, before),
            stir: self.places.stir([now, before], &difference, layout, self.levels, time),
            shift,
        }
    }
}
