//! The one tracker of stretches: when each starts, ends and merges, in fixed memory.

use std::ops::Range;
use std::time::Duration;

use super::IntervalKind::{self, Black, Blank, Freeze, Idle, Poor, Still};
use super::{Event, Interval, Moment, TimelineOptions};
use crate::{MotionEvent, MotionKind};

/// Past this many in one of a summary's lists, neighbours are merged.
pub(super) const MOST_LISTED: usize = 256;
/// This many of each kind's longest stretches are kept as they were, however brief, for limits to be checked on.
pub(super) const MOST_KEPT: usize = 16;
/// A stretch that was announced or has lasted this long survives a break shorter than the second time, so that one
/// odd frame does not split it.
const ESTABLISHED: Duration = Duration::from_millis(400);
const BRIDGED: Duration = Duration::from_millis(200);
/// Idle time starts this long after an action, so that cutting it out leaves the frames that show the action.
const SHOWN: Duration = Duration::from_millis(80);

#[derive(Clone, Copy)]
struct Open {
    /// The track's, but for an empty stretch that has been only black or only blank.
    kind: IntervalKind,
    since: Duration,
    /// Its start if all the activity that has put that off is excused.
    earliest: Duration,
    /// Until when it is known to have held.
    known: Duration,
    /// When the condition last stopped holding, if it has not come back.
    broken: Option<Duration>,
    announced: bool,
}

#[derive(Clone)]
struct Track {
    /// From this length a stretch is announced and listed. `None` for a kind that is only checked.
    shortest: Option<Duration>,
    open: Option<Open>,
    /// Longest first.
    longest: Vec<Interval>,
}

#[derive(Clone)]
pub(super) struct Stretches {
    /// One for each kind.
    tracks: Vec<Track>,
    /// Intervals, freezes and idle time, each in order of their start.
    lists: [Vec<Interval>; 3],
    /// When something was last happening.
    acted: Duration,
    /// Something may have happened since, so time passing is no sign of a still or idle stretch.
    pub doubts_rest: bool,
    /// All that the timeline has to tell, in order, until it is taken.
    pub events: Vec<Event>,
}

fn list_of(kind: IntervalKind) -> usize {
    match kind {
        Freeze => 1,
        Idle => 2,
        _ => 0,
    }
}

impl Stretches {
    pub fn new(&TimelineOptions { thresholds, motion, .. }: &TimelineOptions) -> Self {
        let shortest = |kind| match kind {
            Black | Blank | Poor => Some(thresholds.min_duration),
            Still => Some(thresholds.min_still),
            Freeze => motion.map(|motion| motion.min_freeze),
            Idle => motion.map(|motion| motion.min_idle),
            _ => None,
        };
        let track = |&kind| Track {
            shortest: shortest(kind),
            open: None,
            longest: Vec::with_capacity(MOST_KEPT + 1),
        };
        Self {
            tracks: IntervalKind::ALL.iter().map(track).collect(),
            lists: [(); 3].map(|()| Vec::with_capacity(MOST_LISTED + 1)),
            acted: Duration::ZERO,
            doubts_rest: false,
            events: Vec::with_capacity(16),
        }
    }

    pub fn holds(&self, kind: IntervalKind) -> bool {
        self.tracks[kind as usize].open.is_some_and(|open| open.broken.is_none())
    }

    /// The start of the open stretch, if it has lasted long enough to count.
    pub fn announced(&self, kind: IntervalKind) -> Option<Duration> {
        self.tracks[kind as usize].open.filter(|open| open.announced).map(|open| open.since)
    }

    /// Says whether the condition holds from `now` on.
    pub fn set(&mut self, kind: IntervalKind, holds: bool, now: Duration) {
        self.set_as(kind, holds.then_some(kind), now);
    }

    /// Like [`set`](Self::set), for a `track` whose condition can hold in several ways.
    pub fn set_as(&mut self, track: IntervalKind, kind: Option<IntervalKind>, now: Duration) {
        match (&mut self.tracks[track as usize].open, kind) {
            (Some(open), Some(kind)) => {
                (open.kind, open.broken) = (if open.kind == kind { kind } else { track }, None)
            }
            (none, Some(kind)) => {
                let since = match kind {
                    Still | Freeze => now.max(self.acted),
                    Idle if !self.acted.is_zero() => now.max(self.acted.saturating_add(SHOWN)),
                    _ => now,
                };
                *none =
                    Some(Open { kind, since, earliest: since, known: since, broken: None, announced: false })
            }
            (Some(open), None) if open.announced || now.saturating_sub(open.since) >= ESTABLISHED => {
                open.broken.get_or_insert(now);
            }
            (_, None) => self.end(track, now),
        }
    }

    /// Nothing is known from `now` on. If it holds again soon enough, it was never broken.
    pub fn suspend(&mut self, kind: IntervalKind, now: Duration) {
        self.tracks[kind as usize].open.iter_mut().for_each(|open| _ = open.broken.get_or_insert(now));
    }

    /// Something was happening throughout this time, so it is neither still nor idle.
    pub fn act(&mut self, Range { start, end }: Range<Duration>) {
        self.acted = self.acted.max(end);
        for kind in [Still, Idle] {
            let Some(Open { broken, earliest, announced, .. }) = self.tracks[kind as usize].open else {
                continue;
            };
            self.end(kind, start);
            self.set(kind, broken.is_none(), end);
            self.tracks[kind as usize]
                .open
                .iter_mut()
                .filter(|_| !announced)
                .for_each(|open| open.earliest = earliest);
        }
    }

    /// What seemed to happen after this time did not.
    pub fn excuse(&mut self, acted: Duration) {
        self.acted = self.acted.min(acted);
        for (kind, margin) in [(Still, Duration::ZERO), (Idle, SHOWN)] {
            if let Some(open) = self.tracks[kind as usize].open.as_mut().filter(|open| !open.announced) {
                let since = if acted > open.earliest { acted.saturating_add(margin) } else { open.earliest };
                open.since = open.since.min(since);
            }
        }
    }

    /// Raises the event that is due by `now`, and returns when the next one will be. Unless the condition is `known`
    /// to have held, time passing is no sign that it did.
    pub fn advance(&mut self, kind: IntervalKind, now: Duration, known: bool) -> Option<Duration> {
        let known = known && !(self.doubts_rest && matches!(kind, Still | Idle));
        let Track { shortest, open, .. } = &mut self.tracks[kind as usize];
        let open = open.as_mut()?;
        if known {
            open.known = open.known.max(now);
        }
        let due = match open.broken {
            Some(at) => at.saturating_add(BRIDGED),
            None => open.since.saturating_add(shortest.filter(|_| known && !open.announced)?),
        };
        if due > now {
            return Some(due);
        }
        if open.broken.is_some() {
            self.end(kind, now);
            return None;
        }
        open.announced = true;
        self.events.push(match kind {
            Idle => Event::Motion(MotionEvent::new(MotionKind::IdleStarted, open.since, due)),
            Freeze => Event::Motion(MotionEvent::new(MotionKind::FreezeStarted, open.since, due)),
            _ => Event::Moment(Moment::IntervalStarted { kind, start: open.since }),
        });
        None
    }

    /// Ends the stretch of this kind at once, if there is one.
    pub fn end(&mut self, kind: IntervalKind, now: Duration) {
        let track = &mut self.tracks[kind as usize];
        let Some(open) = track.open.take() else { return };
        let (start, end) = (open.since, open.broken.unwrap_or(now));
        if !open.announced {
            return track.keep(Interval::new(open.kind, start..end.min(open.known)));
        }
        // Real time announced it, and the timestamps or hindsight cut it short.
        let announced = start.saturating_add(track.shortest.unwrap_or_default());
        if end < announced {
            track.keep(Interval::new(kind, start..end));
            return self.tell(Interval::new(kind, start..if kind == Idle { start } else { announced }));
        }
        self.add(Interval::new(kind, start..end));
    }

    fn add(&mut self, interval: Interval) {
        self.tracks[interval.kind as usize].keep(interval);
        self.tell(interval);
        let list = &mut self.lists[list_of(interval.kind)];
        list.insert(list.partition_point(|other| other.start <= interval.start), interval);
        if list.len() > MOST_LISTED {
            merge_closest(list);
        }
    }

    fn tell(&mut self, interval: Interval) {
        let motion = |kind| Event::Motion(MotionEvent::new(kind, interval.start, interval.end));
        self.events.push(match interval.kind {
            Freeze => motion(MotionKind::Freeze),
            Idle => motion(MotionKind::IdleEnded),
            _ => Event::Moment(Moment::IntervalEnded(interval)),
        });
    }

    pub fn longest(&self, kind: IntervalKind) -> Vec<Interval> {
        self.tracks[kind as usize].longest.clone()
    }

    /// The intervals, the freezes and the idle time.
    pub fn into_lists(self) -> [Vec<Interval>; 3] {
        self.lists
    }
}

impl Track {
    fn keep(&mut self, interval: Interval) {
        self.longest
            .insert(self.longest.partition_point(|other| other.longest >= interval.longest), interval);
        self.longest.truncate(MOST_KEPT);
    }
}

/// Merges two neighbours of one kind: those that span the least, so that merging spreads evenly rather than growing
/// one giant.
fn merge_closest(list: &mut Vec<Interval>) {
    let mut previous = [None; IntervalKind::ALL.len()];
    let pairs = list.iter().enumerate().filter_map(|(later, interval)| {
        let earlier: usize = previous[interval.kind as usize].replace(later)?;
        Some((interval.end.saturating_sub(list[earlier].start), earlier, later))
    });
    if let Some((_, earlier, later)) = pairs.min() {
        let later = list.remove(later);
        list[earlier].merge(&later);
    }
}
