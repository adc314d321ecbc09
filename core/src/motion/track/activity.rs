//! Whether something is happening, which a caret, a spinner or a clock is not.

use std::ops::Range;
use std::time::Duration;

use crate::motion::glance::{Glance, Stir};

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
    Ticks(Duration),
    /// Something small keeps changing in one place.
    Spins(Duration),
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
    proven: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Activity {
    /// Two, so that a clock's new minute does not cut a word short.
    trails: [Option<Trail>; 2],
    /// The last three changes, oldest first.
    stirred: [Option<Duration>; 3],
}

impl Activity {
    pub fn push(&mut self, time: Duration, glance: &Glance) -> Pulse {
        let busy = match glance.change.map_or(Stir::Broad, |change| change.stir) {
            Stir::None => return Pulse::Quiet,
            Stir::Again => None,
            Stir::New(x, y) => self.follow(time, (x, y)),
            Stir::Broad => Some(time..time),
        };
        let spins = self.stirred[0].is_some_and(|stirred| time.saturating_sub(stirred) < SPINNING);
        self.stirred = [self.stirred[1], self.stirred[2], Some(time)];
        busy.map_or(if spins { Pulse::Spins(time) } else { Pulse::Ticks(time) }, Pulse::Busy)
    }

    fn follow(&mut self, time: Duration, place: (u16, u16)) -> Option<Range<Duration>> {
        let from = |other: (u16, u16)| place.0.abs_diff(other.0).max(place.1.abs_diff(other.1));
        let near = |trail: &Trail| time.saturating_sub(trail.last) <= PATIENCE && from(trail.head) <= NEAR;
        let quick = |trail: &Trail| time.saturating_sub(trail.last) <= AT_ONCE;
        let find = |test: &dyn Fn(&Trail) -> bool| {
            self.trails.iter().position(|trail| trail.as_ref().is_some_and(test))
        };
        let Some(trail) = find(&near).or_else(|| find(&quick)).and_then(|at| self.trails[at].as_mut()) else {
            let oldest = self.trails.iter_mut().min_by_key(|trail| trail.map(|trail| trail.last))?;
            *oldest = Some(Trail {
                since: time,
                last: time,
                origin: place,
                head: place,
                bounds: [place; 2],
                places: 1,
                proven: false,
            });
            return None;
        };
        // A clock's digits find new places too, but only among their old ones.
        let [least, most] = trail.bounds;
        trail.bounds =
            [(least.0.min(place.0), least.1.min(place.1)), (most.0.max(place.0), most.1.max(place.1))];
        if trail.bounds == [least, most] && !quick(trail) {
            return None;
        }
        (trail.last, trail.head, trail.places) = (time, place, trail.places.saturating_add(1));
        trail.proven |= trail.places >= PLACES && from(trail.origin) >= TRAVEL;
        trail.proven.then(|| std::mem::replace(&mut trail.since, time)..time)
    }
}
