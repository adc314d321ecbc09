//! Where small changes have been lately. A caret, a spinner and a clock come back to the same places,
//! while typing and a pointer keep reaching new ones.

use std::time::Duration;

use super::counts::Levels;
use super::difference::{Difference, peak};
use super::signature::Layout;
use crate::Result;
use crate::system::memory::Ledger;

/// A place is known for one to two of these, so that a clock's tens of seconds stay known.
const AGE: Duration = Duration::from_secs(12);
/// How often the picture is checked for a change too slow to show from one frame to the next.
const DRIFT_EVERY: Duration = Duration::from_millis(200);
/// The shares of the picture that a small change, a new one among them, and all known places may cover.
const SMALL: f32 = 0.02;
const SMALL_AND_NEW: f32 = 0.008;
const KNOWN: f32 = 0.03;
/// The share that must have drifted.
const DRIFTED: f32 = 0.003;

/// What a change amounts to for someone who asks whether anything is happening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stir {
    /// Nothing that an encoder might not have done.
    #[default]
    None,
    /// Something small, in a known place.
    Again,
    /// Something small in a new place, given in pixels along and down the buffer.
    New(u16, u16),
    /// More than something small.
    Broad,
}

pub(super) struct Places {
    /// For each sample, the ages that it has left.
    known: Vec<u8>,
    count: usize,
    aged: Duration,
    /// The signature at the last broad change.
    anchor: Vec<u8>,
    /// When that was last compared, or `None` if it has yet to be taken.
    checked: Option<Duration>,
}

impl Places {
    pub fn new(samples: usize, ledger: &mut Ledger) -> Result<Self> {
        let (known, anchor) = (ledger.buffer(samples)?, ledger.buffer(samples)?);
        Ok(Self { known, count: 0, aged: Duration::ZERO, anchor, checked: None })
    }

    pub fn forget(&mut self) {
        if std::mem::take(&mut self.count) > 0 {
            self.known.fill(0);
        }
        self.checked = None;
    }

    pub fn stir(
        &mut self,
        [now, before]: [&[u8]; 2],
        difference: &Difference,
        layout: &Layout,
        levels: Levels,
        time: Duration,
    ) -> Stir {
        let share = |share: f32| (share * now.len() as f32) as usize;
        let mut stir = Stir::Broad;
        if !(difference.is_bold() && difference.strong as usize > share(SMALL)) {
            self.age(time);
            let level = difference.beyond_errors(levels);
            stir = if difference.peak > level {
                self.visit([now, before], difference.bounds, level, layout)
            } else {
                Stir::None
            };
            if self.count > share(KNOWN).max(100) || self.has_drifted([now, before], levels, time) {
                stir = Stir::Broad;
            }
        }
        if stir == Stir::Broad {
            self.forget();
        }
        stir
    }

    fn age(&mut self, time: Duration) {
        if self.count == 0 {
            self.aged = time;
        } else if time.abs_diff(self.aged) >= AGE {
            self.aged = time;
            self.known.iter_mut().for_each(|ages| *ages = ages.saturating_sub(1));
            self.count = self.known.iter().filter(|&&ages| ages > 0).count();
        }
    }

    fn visit(
        &mut self,
        [now, before]: [&[u8]; 2],
        (from, to): (usize, usize),
        level: u8,
        layout: &Layout,
    ) -> Stir {
        let (columns, rows) = (layout.columns, layout.rows);
        let changed = || {
            let pairs = now[from..to].chunks(64).zip(before[from..to].chunks(64)).enumerate();
            let chunks = pairs.filter(move |(_, (now, before))| peak(now, before) > level);
            chunks
                .flat_map(move |(chunk, (now, _))| from + 64 * chunk..from + 64 * chunk + now.len())
                .filter(move |&at| now[at].abs_diff(before[at]) > level)
        };
        let (new, first) = changed()
            .filter(|&at| self.known[at] == 0)
            .fold((0_usize, None), |(count, first), at| (count + 1, first.or(Some(at))));
        if new as f32 > (SMALL_AND_NEW * now.len() as f32).max(16.0) {
            return Stir::Broad;
        }
        // The next digit in the same place may cross other rows; the next letter lies further along.
        let reach = (16 / layout.step.1).clamp(1, 3);
        for at in changed() {
            let (x, y) = (at % columns, at / columns);
            for y in y.saturating_sub(reach)..(y + reach + 1).min(rows) {
                self.count += usize::from(std::mem::replace(&mut self.known[y * columns + x], 2) == 0);
            }
        }
        first.map_or(Stir::Again, |at| {
            Stir::New((at % columns * layout.step.0) as u16, (at / columns * layout.step.1) as u16)
        })
    }

    fn has_drifted(&mut self, [now, before]: [&[u8]; 2], levels: Levels, time: Duration) -> bool {
        let anchor = &mut self.anchor[..now.len()];
        let checked = *self.checked.get_or_insert_with(|| {
            anchor.copy_from_slice(before);
            time
        });
        if time.abs_diff(checked) < DRIFT_EVERY {
            return false;
        }
        self.checked = Some(time);
        for ((anchor, &now), &ages) in anchor.iter_mut().zip(now).zip(&self.known) {
            *anchor = if ages > 0 { now } else { *anchor };
        }
        let drift = Difference::between(now, anchor, levels);
        drift.is_bold() && drift.strong as f32 > (DRIFTED * now.len() as f32).max(8.0)
    }
}
