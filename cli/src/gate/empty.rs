//! Stretches with nothing to see. The library ends an interval where black turns to white, and reports none
//! for a brief colour, but to a gate they are all one stretch.

use std::time::Duration;

use framescore::IntervalKind;

/// As in the library's intervals, a stretch that has lasted a while survives a few odd frames.
const ESTABLISHED: Duration = Duration::from_millis(400);
const BRIDGED: Duration = Duration::from_millis(200);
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
    open: Option<Empty>,
    long: Vec<Empty>,
    count: usize,
}

impl Empties {
    pub fn longer_than(limit: Duration) -> Self {
        Self { limit, open: None, long: Vec::new(), count: 0 }
    }

    /// A black or blank frame showed for this time.
    pub fn add(&mut self, kind: IntervalKind, start: Duration, end: Duration) {
        if self.open.is_some_and(|open| start >= open.reach()) {
            self.close();
        }
        let open = self.open.get_or_insert(Empty { start, end, black: false, blank: false });
        open.end = end.max(start);
        open.black |= kind == IntervalKind::Black;
        open.blank |= kind == IntervalKind::Blank;
    }

    fn close(&mut self) {
        if let Some(long) = self.open.take().filter(|empty| empty.end - empty.start > self.limit) {
            self.long.extend((self.count < KEPT).then_some(long));
            self.count += 1;
        }
    }

    /// The first of those over the limit, and how many there are in all.
    pub fn finish(mut self) -> (Vec<Empty>, usize) {
        self.close();
        (self.long, self.count)
    }
}
