//! The limits that the user sets, and the words for each that is missed.

use std::time::Duration;

use anyhow::Result;
use framescore::{Interval, IntervalKind, Scorer, Summary, Thresholds};

use super::evidence::Evidence;
use crate::args::values;
use crate::console;
use crate::output::{Place, clock};
use crate::scoring::require_quality;

/// A failure names at most this many stretches.
const NAMED: usize = 5;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Gate (a recording that fails it makes the exit status 3)")]
pub struct Gate {
    /// The lowest mean quality that passes
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    min_quality: Option<f32>,
    /// The longest stretch of black or blank frames that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_blank: Option<Duration>,
    /// The longest still stretch that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_still: Option<Duration>,
    /// The longest poor stretch that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_poor: Option<Duration>,
}

impl Gate {
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }

    /// A limit shorter than the usual shortest interval must still find its stretches.
    pub fn thresholds(&self, poor_below: Option<f32>) -> Thresholds {
        let mut thresholds = Thresholds::default();
        thresholds.poor_quality = poor_below.or(self.min_quality).unwrap_or(thresholds.poor_quality);
        thresholds.min_duration =
            self.max_blank.into_iter().chain(self.max_poor).fold(thresholds.min_duration, Duration::min);
        thresholds.min_still = self.max_still.into_iter().fold(thresholds.min_still, Duration::min);
        thresholds
    }

    /// Refuses a limit that the model cannot check, and warns of one that it can check only in part.
    pub fn suit(&self, scorer: &Scorer) -> Result<()> {
        if self.max_blank.is_some() && scorer.info().settings.is_some() {
            console::warn("an own model cannot tell blank frames, so --max-blank checks only for black ones");
        }
        if self.min_quality.is_some() || self.max_poor.is_some() { require_quality(scorer) } else { Ok(()) }
    }

    /// For one recording.
    pub fn evidence(&self) -> Evidence {
        Evidence::new(self.max_blank.unwrap_or(Duration::MAX))
    }

    /// A sentence for each limit that is missed.
    pub fn failures(&self, summary: &Summary, evidence: Evidence) -> Vec<String> {
        let mut failures = Vec::from_iter(self.low_quality(summary, &evidence));
        let (empties, count) = evidence.empties.finish();
        let empties = listed(empties.iter().map(|empty| span(empty.name(), empty.start, empty.end)), count);
        let long = |kind, limit: Option<Duration>| {
            intervals(summary, |interval| {
                interval.kind == kind && limit.is_some_and(|it| interval.longest > it)
            })
        };
        for (flag, limit, stretches) in [
            ("--max-blank", self.max_blank, empties),
            ("--max-still", self.max_still, long(IntervalKind::Still, self.max_still)),
            ("--max-poor", self.max_poor, long(IntervalKind::Poor, self.max_poor)),
        ] {
            if let Some((limit, stretches)) = limit.zip(stretches) {
                failures.push(format!("{stretches}, longer than {flag} {}", limit.as_secs_f64()));
            }
        }
        failures
    }

    fn low_quality(&self, summary: &Summary, evidence: &Evidence) -> Option<String> {
        let (least, quality) =
            self.min_quality.zip(summary.quality).filter(|(least, it)| it.mean < *least)?;
        let mut failure = format!("the mean quality is {:.3}, below --min-quality {least}", quality.mean);
        if let Some((lowest, Place { frame, time: Some(time), .. })) = &evidence.lowest {
            failure += &format!("; it is lowest, {lowest:.3}, at {} (frame {frame})", clock(*time));
        }
        failure.extend(intervals(summary, |it| it.kind != IntervalKind::Still).map(|low| format!("; {low}")));
        Some(failure)
    }
}

fn span(what: &str, start: Duration, end: Duration) -> String {
    format!(
        "{what} for {:.2} s from {} to {}",
        end.saturating_sub(start).as_secs_f64(),
        clock(start),
        clock(end)
    )
}

/// The first few of `count`.
fn listed(stretches: impl Iterator<Item = String>, count: usize) -> Option<String> {
    let mut named: Vec<_> = stretches.take(NAMED).collect();
    named.extend((count > NAMED).then(|| format!("and {} more", count - NAMED)));
    (count > 0).then(|| named.join(", "))
}

fn intervals(summary: &Summary, chosen: impl Fn(&Interval) -> bool) -> Option<String> {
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
