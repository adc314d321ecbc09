//! Whether a change is something happening. It is, unless it keeps to one small spot and to a rhythm, as a caret, a
//! clock and a spinner do.

use std::time::Duration;

use super::difference::{Difference, peak};
use super::grid::Grid;
use super::signature::Layout;

/// The most spots that change at once, and that are remembered.
const MOST: usize = 6;
/// The longest side of a spot, as a share of the picture's.
const LARGEST: f32 = 0.15;
/// Changes this many pixels apart are one, and the next digit of a clock may cross rows this much higher or lower.
const NEAR: usize = 16;
/// Changes that follow this closely are one burst, and a burst that lasts this long is a spinner's.
const BURST: f32 = 0.17;
const SPINNING: f32 = 0.7;
/// A caret's longest phase, and by how much a rhythm may waver, in seconds.
const SLOWEST_BLINK: f32 = 1.3;
const WAVER: f32 = 0.07;
/// The beats in a row after which a clock may skip some, and reach its next digit.
const PROVEN: u8 = 3;
/// Levels by which the mean of a part of a still picture may waver, as it does when an encoder refreshes it.
const STILL_LEVELS: u8 = 3;

/// In samples, with both ends inside.
#[derive(Clone, Copy)]
struct Bounds {
    x: (usize, usize),
    y: (usize, usize),
    /// The sum of the differences in it.
    weight: u32,
}

impl Bounds {
    fn touches(self, other: Self, (across, down): (usize, usize)) -> bool {
        let meet = |a: (usize, usize), b: (usize, usize), gap| a.0 <= b.1 + gap && b.0 <= a.1 + gap;
        meet(self.x, other.x, across) && meet(self.y, other.y, down)
    }

    fn with(self, other: Self) -> Self {
        let join = |a: (usize, usize), b: (usize, usize)| (a.0.min(b.0), a.1.max(b.1));
        Self { x: join(self.x, other.x), y: join(self.y, other.y), weight: self.weight + other.weight }
    }

    fn is_small(self, &Layout { columns, rows, step, .. }: &Layout) -> bool {
        let longer = ((self.x.1 - self.x.0) * step.0).max((self.y.1 - self.y.0) * step.1);
        longer as f32 <= LARGEST * (columns * step.0).max(rows * step.1) as f32
    }
}

#[derive(Clone, Copy)]
struct Spot {
    bounds: Bounds,
    /// When its last burst began, and when it last changed.
    began: Duration,
    last: Duration,
    /// The seconds between its last three bursts. A caret may stay lit for longer than dark.
    periods: [f32; 2],
    /// The bursts in a row that kept the rhythm.
    beats: u8,
    /// Whether the burst before the last took several frames.
    fades: bool,
    /// When it last changed out of rhythm, and whether all its changes have been alike. Once such a spot finds its
    /// rhythm, its first changes were no activity either.
    acted: Option<Duration>,
    is_regular: bool,
}

impl Spot {
    /// Returns whether this change is only more of the same.
    fn repeats(&mut self, change: Bounds, reach: usize, time: Duration) -> bool {
        let (own, period) = (self.bounds, time.abs_diff(self.began).as_secs_f32());
        let all = own.with(change);
        let is_inside = all.x == own.x && all.y.0 + reach >= own.y.0 && all.y.1 <= own.y.1 + reach;
        if time.abs_diff(std::mem::replace(&mut self.last, time)).as_secs_f32() <= BURST {
            (self.bounds, self.is_regular) = (Bounds { weight: 0, ..all }, false);
            return is_inside && ((self.beats > 0 && self.fades) || period > SPINNING);
        }
        let is_proven = self.beats >= PROVEN && self.periods.iter().all(|&period| period > 1.0 - WAVER);
        let seconds = if is_proven { period.round().max(1.0) } else { 1.0 };
        let ticks = (period - seconds).abs() < WAVER;
        // A narrow letter can fall on the beat, and within the caret's own samples. A caret that fades has no one weight.
        self.fades = own.weight == 0;
        let weighs_the_same = self.fades || 4 * own.weight.abs_diff(change.weight) <= own.weight;
        let blinks = weighs_the_same
            && period < SLOWEST_BLINK
            && self.periods.iter().any(|old| (period - old).abs() < WAVER);
        let repeats = (is_inside && (ticks || blinks)) || (ticks && is_proven && all.x.1 <= own.x.1 + 1);
        let is_digit = ticks && own.weight.max(change.weight) <= 4 * own.weight.min(change.weight);
        self.is_regular &= is_inside && period < SLOWEST_BLINK && (weighs_the_same || is_digit);
        // A caret that has moved on is no longer where the letters are.
        self.bounds = if is_inside || ticks { Bounds { weight: change.weight, ..all } } else { change };
        (self.began, self.periods) = (time, [period, self.periods[0]]);
        self.beats = if repeats { self.beats.saturating_add(1) } else { 0 };
        repeats
    }
}

/// What a change amounts to for someone who asks whether anything is happening.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stir {
    pub is_activity: bool,
    /// Something changed plainly, and only in small spots.
    pub is_small: bool,
    /// For how long nothing has happened after all, if what seemed to has just turned out to be a caret or a clock.
    pub excused: Option<Duration>,
}

#[derive(Default)]
pub(super) struct Spots {
    spots: [Option<Spot>; MOST],
    /// The picture at the last broad change, against which a change too slow for one frame shows.
    rested: Grid<16>,
    /// The last activity that no spot answers for.
    acted: Duration,
}

impl Spots {
    pub fn starting(grid: &Grid<16>, time: Duration) -> Self {
        Self { rested: *grid, acted: time, ..Self::default() }
    }

    pub fn stir(
        &mut self,
        samples: [&[u8]; 2],
        (difference, grid): (&Difference, &Grid<16>),
        layout: &Layout,
        time: Duration,
    ) -> Stir {
        let reach = (NEAR.div_ceil(layout.step.0), NEAR.div_ceil(layout.step.1));
        let changes = changes(samples, difference, layout, reach);
        let (mut is_activity, acted) = (false, self.last_activity());
        // The strokes of a large digit are one change.
        let mut of_spots = [None::<Bounds>; MOST];
        for &change in changes.iter().flatten().flatten() {
            let holds =
                |spot: Spot| spot.bounds.touches(change, reach) && spot.bounds.with(change).is_small(layout);
            match self.spots.iter().position(|spot| spot.is_some_and(holds)) {
                Some(at) => of_spots[at] = Some(of_spots[at].map_or(change, |other| other.with(change))),
                None => {
                    of_spots[self.add(change, time)] = None;
                    is_activity = true;
                }
            }
        }
        for (spot, change) in
            self.spots.iter_mut().zip(of_spots).filter_map(|(spot, change)| spot.as_mut().zip(change))
        {
            let repeats = spot.repeats(change, reach.1, time);
            spot.acted = if repeats { spot.acted.filter(|_| !spot.is_regular) } else { Some(time) };
            is_activity |= !repeats;
        }
        let is_live = |spot: &&Spot| time.abs_diff(spot.last).as_secs_f32() < SLOWEST_BLINK;
        for Spot { bounds: Bounds { x, y, .. }, .. } in self.spots.iter().flatten().filter(is_live) {
            self.rested.follow(grid, [*x, *y], layout);
        }
        if changes.is_none() || self.rested.largest_difference(grid) > STILL_LEVELS {
            (is_activity, self.acted, self.rested) = (true, time, *grid);
        }
        Stir {
            is_activity,
            is_small: changes.is_some_and(|changes| changes[0].is_some()),
            excused: (self.last_activity() < acted).then(|| time.saturating_sub(self.last_activity())),
        }
    }

    fn last_activity(&self) -> Duration {
        self.spots.iter().flatten().filter_map(|spot| spot.acted).fold(self.acted, Duration::max)
    }

    /// Puts a new spot in the place of the oldest, and returns that place.
    fn add(&mut self, bounds: Bounds, time: Duration) -> usize {
        let oldest = (0..MOST).min_by_key(|&at| self.spots[at].map(|spot| spot.last)).unwrap_or(0);
        let (began, last, acted) = (time, time, Some(time));
        let new =
            Spot { bounds, began, last, periods: [0.0; 2], beats: 0, fades: false, acted, is_regular: true };
        self.acted =
            self.spots[oldest].replace(new).and_then(|old| old.acted).unwrap_or_default().max(self.acted);
        oldest
    }
}

/// Where the picture changed by more than an encoder's errors, or `None` if that is more than a few small spots.
fn changes(
    [now, before]: [&[u8]; 2],
    difference: &Difference,
    layout: &Layout,
    reach: (usize, usize),
) -> Option<[Option<Bounds>; MOST]> {
    if difference.strong as usize > now.len() / 32 {
        return None;
    }
    let (mut found, level) = ([None::<Bounds>; MOST], difference.beyond_errors);
    let (from, to) = if difference.peak > level { difference.bounds } else { (0, 0) };
    let chunks = now[from..to].chunks(64).zip(before[from..to].chunks(64)).enumerate();
    let samples = chunks
        .filter(|(_, (now, before))| peak(now, before) > level)
        .flat_map(|(chunk, (now, _))| from + 64 * chunk..from + 64 * chunk + now.len());
    for at in samples.filter(|&at| now[at].abs_diff(before[at]) > level) {
        let (x, y) = (at % layout.columns, at / layout.columns);
        let sample = Bounds { x: (x, x), y: (y, y), weight: now[at].abs_diff(before[at]).into() };
        let place =
            found.iter_mut().find(|place| place.is_none_or(|bounds| bounds.touches(sample, reach)))?;
        *place = Some(
            Some(place.map_or(sample, |bounds| bounds.with(sample))).filter(|all| all.is_small(layout))?,
        );
    }
    Some(found)
}
