//! Saying where in a recording something happened.

use std::time::Duration;

use framescore::{Interval, Stretch, Summary};

use crate::output::clock;

/// A failure names at most this many stretches.
const NAMED: usize = 5;

pub fn span(what: &str, start: Duration, end: Duration) -> String {
    let seconds = end.saturating_sub(start).as_secs_f64();
    format!("{what} for {seconds:.2} s from {} to {}", clock(start), clock(end))
}

/// The first few of `count`.
pub fn listed(stretches: impl Iterator<Item = String>, count: usize) -> Option<String> {
    let mut named: Vec<_> = stretches.take(NAMED).collect();
    named.extend((count > NAMED).then(|| format!("and {} more", count - NAMED)));
    (count > 0).then(|| named.join(", "))
}

pub fn intervals(summary: &Summary, chosen: impl Fn(&Interval) -> bool) -> Option<String> {
    let all = || summary.intervals.iter().filter(|interval| chosen(interval));
    let describe = |&Interval { kind, start, end, parts, longest, .. }: &Interval| match parts {
        1 => span(kind.name(), start, end),
        _ => {
            let (kind, seconds) = (kind.name(), longest.as_secs_f64());
            format!("{kind} for {seconds:.2} s at a time between {} and {}", clock(start), clock(end))
        }
    };
    listed(all().map(describe), all().count())
}

pub fn freezes(freezes: &[Stretch]) -> Option<String> {
    let describe = |&Stretch { start, end, parts, .. }: &Stretch| match parts {
        1 => span("frozen", start, end),
        _ => format!("frozen {parts} times between {} and {}", clock(start), clock(end)),
    };
    listed(freezes.iter().map(describe), freezes.len())
}
