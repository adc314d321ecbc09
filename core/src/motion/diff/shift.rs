//! How far the picture scrolled. Text differs as much after one line as after ten, so only this tells a
//! scroll that jumped on from one that merely went on.

use std::time::Duration;

use super::difference::peak;
use super::signature::{Layout, MOST_COLUMNS};

/// The furthest that is searched each way, in samples.
const REACH: usize = 48;
/// About how many samples are compared at each distance.
const COMPARED: usize = 10_000;
/// There are more far places than near ones to match by chance, so each doubling must fit this much better.
const DOUBT: f32 = 0.025;

/// The slide along one axis that best explains a change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shift {
    /// In samples.
    pub distance: u8,
    /// The correlation there, up to 1. It is as low as 0.2 for small text that lands between sampled rows.
    pub fit: f32,
}

/// Keeps the search, which costs more than all the rest of a diff, for the few changes after a lull.
#[derive(Default)]
pub(super) struct Lulls {
    /// The last wide change's time and energy, and the gap before it.
    time: Duration,
    energy: u32,
    gap: Duration,
    due: u8,
}

impl Lulls {
    const SHORTEST: Duration = Duration::from_millis(140);
    const SEARCHES: u8 = 4;

    pub fn after(time: Duration) -> Self {
        Self { time, ..Self::default() }
    }

    /// Hears of a wide change, and says whether it is among the first after a lull.
    pub fn is_near(&mut self, time: Duration, energy: u32) -> bool {
        let gap = time.abs_diff(self.time);
        // A far stronger change makes the last one a mere refresh.
        if gap >= Self::SHORTEST.max(self.gap.saturating_mul(2)) || (self.due > 0 && energy / 3 > self.energy)
        {
            self.due = Self::SEARCHES;
        }
        let is_near = self.due > 0;
        if energy > self.energy / 5 || gap >= Self::SHORTEST {
            *self = Self { time, energy, gap, due: self.due.saturating_sub(1) };
        }
        is_near
    }
}

/// Looks for the detail of what changed in the picture before, so that a toolbar that stayed has no say.
pub(super) fn find(now: &[u8], before: &[u8], layout: &Layout, noise: u8) -> Shift {
    let Layout { columns, rows, .. } = *layout;
    if columns < 12 || rows < 12 {
        return Shift::default();
    }
    let (mut own, mut down, mut across) = (0, [0; 2 * REACH + 1], [0; 2 * REACH + 1]);
    let (mut edges, mut detail) = ([0_i16; MOST_COLUMNS], [0_i16; MOST_COLUMNS]);
    let (edges, detail) = (&mut edges[..columns], &mut detail[..columns]);
    let row = |y: usize| y * columns..(y + 1) * columns;
    let moved = |y: &usize| peak(&now[row(*y)], &before[row(*y)]) > 4 * noise;
    let step = ((1..rows - 1).filter(moved).count() * columns / COMPARED) | 1;
    for y in (1..rows - 1).filter(moved).step_by(step) {
        // Blurred down the picture, because a scroll seldom lands one sampled row on another. Sharpened
        // along it, because words tell lines apart and their mean darkness does not.
        edges.fill(0);
        for (y, weight) in [(y - 1, 1), (y, 2), (y + 1, 1)] {
            let (now, before) = (&now[row(y)], &before[row(y)]);
            // The margin keeps the sum of `detail` at zero, so that brightness alone correlates with nothing.
            for (x, edge) in (2..).zip(&mut edges[4..columns - 4]) {
                let bend = 2 * i16::from(now[x + 2]) - i16::from(now[x]) - i16::from(now[x + 4]);
                *edge += weight * bend * i16::from(now[x + 2].abs_diff(before[x + 2]) > noise);
            }
        }
        // Sharpening this twice comes to the same as sharpening both pictures once.
        for (detail, five) in detail[2..].iter_mut().zip(edges.windows(5)) {
            *detail = (2 * five[2] - five[0] - five[4]) / 2;
        }
        let mean = before[row(y)].iter().map(|&sample| i64::from(sample)).sum::<i64>() / columns as i64;
        own += dot(detail, &now[row(y)]);
        for at in 0..=2 * REACH {
            if let Some(other) = (y + at).checked_sub(REACH).filter(|&other| other < rows) {
                down[at] += dot(detail, &before[row(other)]);
            }
            if at.abs_diff(REACH) < columns / 3 {
                let (from, to) = (REACH.saturating_sub(at), at.saturating_sub(REACH));
                let cut_off =
                    detail[..from].iter().chain(&detail[columns - to..]).map(|&detail| i64::from(detail));
                across[at] += dot(&detail[from..], &before[row(y)][to..]) + mean * cut_off.sum::<i64>();
            }
        }
    }
    let shifts = down.iter().enumerate().chain(across.iter().enumerate()).map(|(at, &found)| Shift {
        distance: at.abs_diff(REACH) as u8,
        fit: (found as f32 / own.max(1) as f32).min(1.0),
    });
    let merit = |shift: &Shift| shift.fit - DOUBT * f32::from(shift.distance.max(1)).log2();
    shifts.max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or_default()
}

fn dot(detail: &[i16], samples: &[u8]) -> i64 {
    // At most 2,048 products of 4,080 and 255, which just fits.
    let products = detail.iter().zip(samples).map(|(&detail, &sample)| i32::from(detail) * i32::from(sample));
    products.sum::<i32>().into()
}
