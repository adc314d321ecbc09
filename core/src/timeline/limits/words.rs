//! Saying where in a recording something happened.

use crate::time::clock;
use crate::timeline::stretches::MOST_KEPT;
use crate::{Interval, IntervalKind};

/// A sentence names at most this many stretches.
const NAMED: usize = 5;

/// Stretches, each with what to call it.
#[derive(Default)]
pub(super) struct Places(Vec<(Interval, String)>);

impl Places {
    /// The longest of them, in order of time.
    pub fn new(all: impl Iterator<Item = (Interval, String)>) -> Self {
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|(interval, _)| std::cmp::Reverse(interval.longest));
        all.truncate(MOST_KEPT);
        all.sort_by_key(|(interval, _)| interval.start);
        Self(all)
    }

    /// Called by their kind.
    pub fn of<'a>(all: impl IntoIterator<Item = &'a Interval>) -> Self {
        let name = |kind| match kind {
            IntervalKind::Empty => "black or blank",
            IntervalKind::Freeze => "frozen",
            other => other.name(),
        };
        Self::new(all.into_iter().map(|&interval| (interval, name(interval.kind).into())))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn intervals(&self) -> Vec<Interval> {
        self.0.iter().map(|&(interval, _)| interval).collect()
    }

    /// As an afterword to a sentence, or nothing.
    pub fn appended(&self) -> String {
        if self.is_empty() { String::new() } else { format!("; {self}") }
    }
}

impl std::fmt::Display for Places {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let describe = |(Interval { start, end, parts, .. }, what): &(Interval, String)| match parts {
            1 => format!(
                "{what} for {:.2} s from {} to {}",
                (*end - *start).as_secs_f64(),
                clock(*start),
                clock(*end)
            ),
            _ => format!("{what} at times between {} and {}", clock(*start), clock(*end)),
        };
        let mut named: Vec<_> = self.0.iter().take(NAMED).map(describe).collect();
        let at_least = if self.0.len() == MOST_KEPT { "at least " } else { "" };
        named.extend((self.0.len() > NAMED).then(|| format!("and {at_least}{} more", self.0.len() - NAMED)));
        f.write_str(&named.join(", "))
    }
}
