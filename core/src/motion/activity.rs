//! Whether something is happening, which a caret, a spinner or a clock is not.

use std::ops::Range;
use std::time::Duration;

use crate::motion::diff::{FrameDiff, Stir};

/// The longest wait between two letters of a word that is being typed.
const PATIENCE: Duration = Duration::from_millis(3200);
/// Within this time a pointer may have gone any distance. After it, the next letter is this many pixels near.
const AT_ONCE: Duration = Duration::from_millis(120);
const NEAR: u16 = 96;
/// New places and pixels that a trail needs. A clock's last two digits make neither.
const PLACES: u8 = 3;
const TRAVEL: u16 = 24;
/// Four small changes within this time are a spinner's, not a caret's and a clock's.
const SPINNING: Duration = Duration::from_millis(450);

/// What a frame shows of life.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pulse {
    Quiet,
    /// Something small changes now and then.
    Ticks,
    /// Something small keeps changing in one place.
    Spins,
    /// Something turns out to have been happening throughout this time.
    Busy(Range<Duration>),
}

/// Small changes in one new place after another.
#[derive(Clone, Copy)]
struct Trail {
    /// The time from which it has not yet been reported.
    since: Duration,
    last: Duration,
    origin: (u16, u16),
    head: (u16, u16),
    /// The least and the most that it has reached on each axis.
    bounds: [(u16, u16); 2],
    places: u8,
    /// When it reached its second place.
    left: Duration,
    /// It has gone further at once than a letter does.
    has_leapt: bool,
    proven: bool,
}

impl Trail {
    fn starting(time: Duration, place: (u16, u16)) -> Self {
        let (since, last, left, origin, head) = (time, time, time, place, place);
        Self {
            since,
            last,
            origin,
            head,
            bounds: [place; 2],
            places: 1,
            left,
            has_leapt: false,
            proven: false,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Activity {
    /// Two, so that a clock's new minute does not cut a word short.
    trails: [Option<Trail>; 2],
    /// The last three changes, oldest first.
    stirred: [Option<Duration>; 3],
}

impl Activity {
    pub fn push(&mut self, time: Duration, diff: &FrameDiff) -> Pulse {
        let spins = self.stirred[0].is_some_and(|stirred| time.saturating_sub(stirred) < SPINNING);
        let busy = match diff.change.map_or(Stir::Broad, |change| change.stir) {
            Stir::None => return Pulse::Quiet,
            Stir::Again => None,
            Stir::New(x, y) => self.follow(time, (x, y), spins),
            Stir::Broad => Some(time..time),
        };
        self.stirred = [self.stirred[1], self.stirred[2], Some(time)];
        busy.map_or(if spins { Pulse::Spins } else { Pulse::Ticks }, Pulse::Busy)
    }

    fn follow(&mut self, time: Duration, place: (u16, u16), spins: bool) -> Option<Range<Duration>> {
        let from = |other: (u16, u16)| place.0.abs_diff(other.0).max(place.1.abs_diff(other.1));
        let near = |trail: &Trail| time.saturating_sub(trail.last) <= PATIENCE && from(trail.head) <= NEAR;
        let quick = |trail: &Trail| time.saturating_sub(trail.last) <= AT_ONCE;
        let find = |test: &dyn Fn(&Trail) -> bool| {
            self.trails.iter().position(|trail| trail.as_ref().is_some_and(test))
        };
        let Some(trail) = find(&near).or_else(|| find(&quick)).and_then(|at| self.trails[at].as_mut()) else {
            let oldest = self.trails.iter_mut().min_by_key(|trail| trail.map(|trail| trail.last))?;
            *oldest = Some(Trail::starting(time, place));
            return None;
        };
        // A leap that went no further was no pointer's, but a caret's blink that fell just after a clock's tick.
        if trail.has_leapt && !trail.proven && !quick(trail) {
            *trail = Trail::starting(trail.last, trail.head);
        }
        // A clock's digits find new places too, but only among their old ones.
        let [least, most] = trail.bounds;
        trail.bounds =
            [(least.0.min(place.0), least.1.min(place.1)), (most.0.max(place.0), most.1.max(place.1))];
        if trail.bounds == [least, most] && !quick(trail) {
            return None;
        }
        // So does a spinner, long after its first turn, when an encoder sharpens its rim.
        let is_rim = spins && time.saturating_sub(trail.last) > SPINNING && from(trail.origin) < NEAR;
        trail.has_leapt |= from(trail.head) > NEAR;
        trail.left = if trail.places == 1 { time } else { trail.left };
        (trail.last, trail.head, trail.places) = (time, place, trail.places.saturating_add(1));
        if !trail.proven && trail.places >= PLACES && from(trail.origin) >= TRAVEL {
            // A first place that lay alone for long was the caret's, from before the typing.
            let was_alone =
                trail.left.saturating_sub(trail.since) > time.saturating_sub(trail.left).saturating_mul(2);
            (trail.proven, trail.since) = (true, if was_alone { trail.left } else { trail.since });
        }
        (trail.proven && !is_rim).then(|| std::mem::replace(&mut trail.since, time)..time)
    }
}
