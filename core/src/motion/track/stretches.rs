//! A list of stretches that stays within a fixed size.

use std::time::Duration;

use crate::Stretch;

/// Past this many, the closest two are merged.
const MOST: usize = 256;

#[derive(Clone)]
pub(super) struct Stretches(pub Vec<Stretch>);

impl Stretches {
    pub fn new() -> Self {
        Self(Vec::with_capacity(MOST + 1))
    }

    pub fn push(&mut self, start: Duration, end: Duration) {
        let list = &mut self.0;
        list.push(Stretch { start, end, parts: 1, covered: end.saturating_sub(start) });
        // By the span they would cover, so that merging spreads evenly rather than growing one giant.
        let span = |later: &usize| list[*later].end.abs_diff(list[later - 1].start);
        if list.len() > MOST
            && let Some(at) = (1..list.len()).min_by_key(span)
        {
            let (later, earlier) = (list.remove(at), &mut list[at - 1]);
            earlier.end = earlier.end.max(later.end);
            earlier.parts = earlier.parts.saturating_add(later.parts);
            earlier.covered = earlier.covered.saturating_add(later.covered);
        }
    }
}
