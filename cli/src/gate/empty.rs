//! Stretches with nothing to see. The library ends an interval where black turns to white, and reports none
//! for a brief colour, but to `--max-blank` they are all one stretch.

use std::time::Duration;

use framescore::{Interval, IntervalKind};

/// As in the library's intervals, a stretch that has lasted a while survives a few odd frames.
const ESTABLISHED: Duration = Duration::from_millis(400);
const BRIDGED: Duration = Duration::from_millis(200);
/// An interval is reported late, so the last few stretches may still be joined by one.
const OPEN: usize = 8;
/// Stretches beyond these are only counted.
const KEPT: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Empty {
    pub start: Duration,
    pub end: Duration,
    black: bool,
    blank: bool,
}

impl Empty {
    pub fn name(&self) -> &'static str {
        match (self.black, self.blank) {
            (true, false) => "black",
            (false, true) => "blank",
            _ => "black or blank",
        }
    }

    fn reach(&self) -> Duration {
        self.end + if self.end - self.start >= ESTABLISHED { BRIDGED } else { Duration::from_millis(1) }
    }
}

pub struct Empties {
    limit: Duration,
    /// In order of their start.
    open: Vec<Empty>,
    long: Vec<Empty>,
    more: usize,
}

impl Empties {
    pub fn longer_than(limit: Duration) -> Self {
        Self { limit, open: Vec::new(), long: Vec::new(), more: 0 }
    }

    /// A frame of one flat colour showed for this time.
    pub fn add_frame(&mut self, start: Duration, end: Duration) {
        self.add(Empty { start, end: end.max(start), black: false, blank: false });
    }

    pub fn add_interval(&mut self, &Interval { kind, start, end, .. }: &Interval) {
        let (black, blank) = (kind == IntervalKind::Black, kind == IntervalKind::Blank);
        if black || blank {
            self.add(Empty { start, end, black, blank });
        }
    }

    fn add(&mut self, new: Empty) {
        self.open.insert(self.open.partition_point(|old| old.start <= new.start), new);
        self.open.dedup_by(|later, earlier| {
            let joins = later.start < earlier.reach();
            if joins {
                earlier.end = earlier.end.max(later.end);
                (earlier.black, earlier.blank) = (earlier.black || later.black, earlier.blank || later.blank);
            }
            joins
        });
        self.close_all_but(OPEN);
    }

    fn close_all_but(&mut self, open: usize) {
        for empty in self.open.drain(..self.open.len().saturating_sub(open)) {
            match empty.end - empty.start > self.limit {
                true if self.long.len() < KEPT => self.long.push(empty),
                true => self.more += 1,
                false => {}
            }
        }
    }

    /// The first of those over the limit, and how many there are in all.
    pub fn finish(mut self) -> (Vec<Empty>, usize) {
        self.close_all_but(0);
        let count = self.long.len() + self.more;
        (self.long, count)
    }
}
