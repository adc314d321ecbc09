//! How each frame differs from the one before. It allocates nothing and reads an eighth of the frame's rows, or,
//! unless motion was asked for, the picture that was sampled for the model.

mod counts;
mod difference;
mod grid;
mod mean;
mod probe;
mod runs;
mod shift;
mod signature;
mod spots;

use std::time::Duration;

use counts::Levels;
use difference::Difference;
pub(super) use grid::Grid;
pub(crate) use mean::mean_difference;
use probe::{Probe, Relit};
use shift::Lulls;
pub(super) use shift::Shift;
use signature::{Layout, MOST_COLUMNS, MOST_SAMPLES};
use spots::{Spots, Stir};

use crate::system::memory::Ledger;
use crate::{Frame, Region, Result};

/// The share of the picture that must grow brighter or darker together, for the light to have changed.
pub(super) const RELIT: f32 = 0.55;

/// After a key frame, an encoder goes on touching up a few samples at a time for this long.
const MENDING: Duration = Duration::from_millis(1100);

/// What was seen of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameDiff {
    pub(super) grid: Grid,
    /// `None` if there is no frame before it of the same size and turn.
    pub(super) change: Option<Change>,
    /// Whatever moved on since the frame before was not meant to be shown.
    pub follows_a_pause: bool,
}

impl FrameDiff {
    /// The one measure behind still and idle time. Of a frame that has none to be compared with, anything may have changed.
    pub fn is_activity(&self) -> bool {
        self.change.is_none_or(|change| change.stir.is_activity)
    }

    /// For how long nothing has happened after all, if the latest activity has just turned out to be a caret's or a clock's.
    pub fn excused(&self) -> Option<Duration> {
        self.change?.stir.excused
    }

    /// Whether the light has changed since the frame before, on all of the picture or in bands.
    pub fn is_relit(&self) -> bool {
        self.change.is_some_and(|change| change.relit.bands > RELIT)
    }
}

/// How a frame differs from the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Change {
    /// The mean square of what exceeds rounding, in levels at the default sensitivity.
    pub energy: f32,
    /// The share of the picture that changed.
    pub area: f32,
    /// Whether an encoder that refreshes a repeated frame is unlikely to have done this.
    pub bold: bool,
    /// Whether it undid most of the step before, as a frame that is shown out of order does.
    pub goes_back: bool,
    pub relit: Relit,
    pub stir: Stir,
    pub shift: Option<Shift>,
}

impl Change {
    /// How far the [`Grid`] may have moved merely because lines of text crossed the sampled rows together.
    pub fn aliasing(&self) -> f32 {
        if self.area < 0.55 { 0.75 * self.energy.sqrt() } else { 0.0 }
    }
}

pub(crate) struct Differ {
    levels: Levels,
    ignored: Vec<Region>,
    now: Vec<u8>,
    before: Vec<u8>,
    layout: Option<Layout>,
    probe: Probe,
    spots: Spots,
    lulls: Lulls,
    /// When an encoder last refreshed the picture.
    refreshed: Option<Duration>,
}

impl Differ {
    pub fn new(sensitivity: f32, ignored: &[Region], ledger: &mut Ledger) -> Result<Self> {
        Self::with_room(MOST_SAMPLES, sensitivity, ignored, ledger)
    }

    /// One for [`diff_shrunk`](Self::diff_shrunk).
    pub fn for_planes(
        (width, height): (usize, usize),
        ignored: &[Region],
        ledger: &mut Ledger,
    ) -> Result<Self> {
        // Single pixels carry more of an encoder's errors than runs of eight.
        Self::with_room(width * height, 0.25, ignored, ledger)
    }

    /// Whether a plane is fine enough to show typing, and small enough to compare.
    pub fn suits((width, height): (usize, usize)) -> bool {
        width.min(height) >= 64 && width.max(height) <= MOST_COLUMNS && width * height <= MOST_SAMPLES
    }

    fn with_room(samples: usize, sensitivity: f32, ignored: &[Region], ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            levels: Levels::new(sensitivity),
            ignored: ignored.to_vec(),
            now: ledger.buffer(samples)?,
            before: ledger.buffer(samples)?,
            layout: None,
            probe: Probe::default(),
            spots: Spots::default(),
            lulls: Lulls::default(),
            refreshed: None,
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
        (self.layout, self.refreshed) = (None, None);
    }

    fn compare(&mut self, layout: Layout, time: Duration) -> FrameDiff {
        for &region in &self.ignored {
            let (columns, rows) = layout.covering(region);
            rows.for_each(|y| self.now[y * layout.columns..][columns.clone()].fill(0));
        }
        let samples = &self.now[..layout.len()];
        let grid = Grid::new(samples, &layout);
        self.probe.push(samples, &layout);
        let change = (self.layout.replace(layout) == Some(layout)).then(|| self.change(&grid, &layout, time));
        if change.is_none() {
            self.spots = Spots::starting(&grid, time);
        }
        std::mem::swap(&mut self.now, &mut self.before);
        FrameDiff { grid: grid.halved(), change, follows_a_pause: false }
    }

    fn change(&mut self, grid: &Grid<16>, layout: &Layout, time: Duration) -> Change {
        let (now, before) = (&self.now[..layout.len()], &self.before[..layout.len()]);
        let mut difference = Difference::between(now, before, self.levels);
        self.refreshed = if difference.is_refresh { Some(time) } else { self.refreshed };
        if self.refreshed.is_some_and(|refreshed| time.abs_diff(refreshed) < MENDING) {
            difference.beyond_errors = difference.beyond_errors.max(self.levels.plain);
        }
        let len = now.len() as f32;
        let is_wide = difference.plain as f32 > 0.004 * len;
        let shift = (is_wide && self.lulls.is_near(time, difference.energy))
            .then(|| shift::find(now, before, layout, self.levels.noise));
        Change {
            energy: difference.energy as f32 / len * (3.0 / f32::from(self.levels.noise)).powi(2),
            area: difference.changed as f32 / len,
            bold: difference.is_bold(),
            goes_back: self.probe.goes_back(),
            relit: self.probe.relit(),
            stir: self.spots.stir([now, before], (&difference, grid), layout, time),
            shift,
        }
    }
}
