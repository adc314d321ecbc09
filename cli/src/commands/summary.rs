//! `summary`: each recording as one line of JSON, and a gate for build pipelines.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use framescore::{Interval, IntervalKind, Summary, Thresholds};
use serde::Serialize;

use super::{require_quality, score_input};
use crate::args::{InputArgs, ModelArgs, open_scorer, values};
use crate::input::Feed;
use crate::output::{Place, clock, print_json};
use crate::{Verdict, console};

/// A failure names at most this many stretches; the JSON has them all.
const NAMED: usize = 5;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Videos, images and folders; each file is summed up on its own
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// A stretch is poor below this quality [default: --min-quality, else 0.4]
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    poor_below: Option<f32>,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Gate (a recording that fails it makes the exit status 3)")]
struct Gate {
    /// The lowest mean quality that passes
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    min_quality: Option<f32>,
    /// The longest black or blank stretch that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_blank: Option<Duration>,
    /// The longest still stretch that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_still: Option<Duration>,
    /// The longest poor stretch that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_poor: Option<Duration>,
}

#[derive(Serialize)]
struct Line<'a> {
    source: Cow<'a, str>,
    #[serde(flatten)]
    summary: &'a Summary,
    passed: bool,
    failures: &'a [String],
}

impl Gate {
    /// A limit shorter than the usual shortest interval must still find its stretches.
    fn thresholds(&self, poor_below: Option<f32>) -> Thresholds {
        let mut thresholds = Thresholds::default();
        thresholds.poor_quality = poor_below.or(self.min_quality).unwrap_or(thresholds.poor_quality);
        thresholds.min_duration =
            self.max_blank.into_iter().chain(self.max_poor).fold(thresholds.min_duration, Duration::min);
        thresholds.min_still = self.max_still.into_iter().fold(thresholds.min_still, Duration::min);
        thresholds
    }

    fn failures(&self, summary: &Summary, lowest: Option<&Place>) -> Vec<String> {
        let mut failures = Vec::new();
        if let Some((least, quality)) = self.min_quality.zip(summary.quality)
            && quality.mean < least
        {
            let mut failure = format!("the mean quality is {:.3}, below --min-quality {least}", quality.mean);
            if let Some(Place { frame, time: Some(time), .. }) = lowest {
                failure +=
                    &format!("; it is lowest, {:.3}, at {} (frame {frame})", quality.min, clock(*time));
            }
            let low = stretches(summary, |interval| interval.kind != IntervalKind::Still);
            failures.push(low.into_iter().fold(failure, |failure, low| format!("{failure}; {low}")));
        }
        for (flag, limit, kinds) in [
            ("--max-blank", self.max_blank, &[IntervalKind::Black, IntervalKind::Blank][..]),
            ("--max-still", self.max_still, &[IntervalKind::Still]),
            ("--max-poor", self.max_poor, &[IntervalKind::Poor]),
        ] {
            let Some(limit) = limit else { continue };
            let long =
                stretches(summary, |interval| kinds.contains(&interval.kind) && interval.longest > limit);
            failures.extend(long.map(|long| format!("{long}, longer than {flag} {}", limit.as_secs_f64())));
        }
        failures
    }
}

fn stretches(summary: &Summary, chosen: impl Fn(&Interval) -> bool) -> Option<String> {
    let all: Vec<_> = summary.intervals.iter().filter(|interval| chosen(interval)).collect();
    let describe = |interval: &&Interval| {
        let (kind, seconds) = (interval.kind.name(), interval.longest.as_secs_f64());
        let within = if interval.parts > 1 { "at a time between" } else { "from" };
        format!("{kind} for {seconds:.2} s {within} {} to {}", clock(interval.start), clock(interval.end))
    };
    let mut named: Vec<_> = all.iter().take(NAMED).map(describe).collect();
    named.extend((all.len() > NAMED).then(|| format!("and {} more", all.len() - NAMED)));
    (!named.is_empty()).then(|| named.join(", "))
}

pub fn run(args: &Args) -> Result<Verdict> {
    let reading = args.frames.reading()?;
    let mut scorer = open_scorer(&args.model.options()?.thresholds(args.gate.thresholds(args.poor_below)))?;
    if args.gate.min_quality.is_some() || args.gate.max_poor.is_some() {
        require_quality(&scorer)?;
    }
    let (mut feed, mut verdict, mut printed) = (Feed::start(&args.inputs, reading), Verdict::Done, Ok(()));
    while let Some(source) = feed.next_input() {
        scorer.restart();
        let mut lowest: Option<(Option<f32>, Place)> = None;
        score_input(&mut feed, &source, &mut scorer, |_, place, score, _| {
            if lowest.as_ref().is_none_or(|(quality, _)| score.quality < *quality) {
                lowest = Some((score.quality, place));
            }
            Ok(())
        })?;
        let summary = scorer.summary();
        let failures = args.gate.failures(&summary, lowest.as_ref().map(|(_, place)| place));
        for failure in &failures {
            verdict = Verdict::GateFailed;
            console::say(format_args!("gate: {}: {failure}", console::name(&source)));
        }
        let (source, passed) = (source.to_string_lossy(), failures.is_empty());
        // A closed pipe must not let the later recordings through unjudged.
        printed = printed
            .and_then(|()| print_json(&Line { source, summary: &summary, passed, failures: &failures }));
    }
    if verdict == Verdict::GateFailed { Ok(verdict) } else { printed.map(|()| verdict) }
}
