//! The limits that the user sets, and the words for each that is missed.

use std::time::Duration;

use anyhow::Result;
use framescore::{IntervalKind, Options, Scorer, Summary, Thresholds};

use super::empty::Empties;
use super::evidence::Evidence;
use super::slow::Slows;
use super::words::{freezes, intervals, listed, span};
use crate::args::{ScopeArgs, values};
use crate::console;
use crate::input::Reading;
use crate::output::{Place, clock};
use crate::scoring::{opening, require_quality};

/// Timestamps are rounded, so a smooth 30 can measure as 29.99; and NTSC's 29.97 is meant by it too.
const FPS_SLACK: f64 = 0.995;

/// Matroska rounds times to the millisecond, which must not fail a stretch that is just at its limit.
fn with_slack(limit: Duration) -> Duration {
    limit.saturating_add(Duration::from_millis(1))
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Gate (a recording that fails it makes the exit status 3)")]
pub struct Gate {
    /// The lowest mean quality that passes
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    min_quality: Option<f32>,
    /// The longest stretch of black or blank frames that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_blank: Option<Duration>,
    /// The longest still stretch that passes; without --max-blank, a black or blank one counts too
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_still: Option<Duration>,
    /// The longest poor stretch that passes; without --max-blank, a black or blank one counts too
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_poor: Option<Duration>,
    /// The fewest different pictures a second, while the picture moves, that pass
    #[arg(long, value_name = "N", value_parser = values::rate)]
    min_fps: Option<f64>,
    /// The most time that may be frozen, in all
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_frozen: Option<Duration>,
    /// The lowest height that passes, at any time
    #[arg(long, value_name = "PIXELS")]
    min_height: Option<u32>,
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

    /// Quality is known only of frames that are scored, so a limit on it has all of them scored.
    pub fn reading(&self, reading: Reading) -> Reading {
        if reading.score_fps.is_some() && self.is_on_quality() {
            console::say(
                "Scoring every frame despite --score-fps, since --min-quality and --max-poor judge them all",
            );
            return Reading { score_fps: None, ..reading };
        }
        reading
    }

    fn is_on_quality(&self) -> bool {
        self.min_quality.is_some() || self.max_poor.is_some()
    }

    /// A black or blank stretch is as still and as poor as can be, so without a limit of its own it has theirs.
    fn empty_limit(&self) -> Option<(Duration, &'static str)> {
        let others = [self.max_still.zip(Some("--max-still")), self.max_poor.zip(Some("--max-poor"))];
        self.max_blank.zip(Some("--max-blank")).or(others.into_iter().flatten().min())
    }

    /// For one recording. It refuses a limit that the model cannot check.
    pub fn evidence(&self, scorer: &Scorer, scope: &ScopeArgs) -> Result<Evidence> {
        if self.is_on_quality() {
            require_quality(scorer)?;
        }
        let (limit, flag) = self.empty_limit().unzip();
        let finds_blanks = self.max_blank.is_some() && scorer.info().settings.is_some();
        let finder = || opening(|| Scorer::open(&scope.view.apply(Options::default().best_frames(0))));
        Ok(Evidence {
            lowest: None,
            empties: Empties::longer_than(limit.map_or(Duration::MAX, with_slack)),
            slows: Slows::below(self.min_fps.unwrap_or(0.0) * FPS_SLACK),
            still_size: None,
            timed_limit: flag
                .or(self.min_fps.and(Some("--min-fps")))
                .or(self.max_frozen.and(Some("--max-frozen"))),
            blank_finder: finds_blanks.then(finder).transpose()?,
            empty_since: None,
        })
    }

    /// A sentence for each limit that is missed.
    pub fn failures(&self, summary: &Summary, evidence: Evidence) -> Vec<String> {
        let mut failures = Vec::from_iter(self.low_quality(summary, &evidence));
        let (empties, count) = evidence.empties.finish();
        let empties = listed(empties.iter().map(|empty| span(empty.name(), empty.start, empty.end)), count);
        let long = |kind, limit: Option<Duration>| {
            intervals(summary, |interval| {
                interval.kind == kind && limit.is_some_and(|it| interval.longest > with_slack(it))
            })
        };
        for (limit, stretches) in [
            (self.empty_limit(), empties),
            (self.max_still.zip(Some("--max-still")), long(IntervalKind::Still, self.max_still)),
            (self.max_poor.zip(Some("--max-poor")), long(IntervalKind::Poor, self.max_poor)),
        ] {
            if let Some(((limit, flag), stretches)) = limit.zip(stretches) {
                failures.push(format!("{stretches}, longer than {flag} {}", limit.as_secs_f64()));
            }
        }
        failures.extend(self.low_rate(summary, evidence.slows));
        failures.extend(self.frozen(summary));
        failures.extend(self.low_height(summary, evidence.still_size));
        failures
    }

    fn low_rate(&self, summary: &Summary, slows: Slows) -> Option<String> {
        let least = self.min_fps?;
        let fps = summary.motion.as_ref()?.fps.filter(|&fps| fps < least * FPS_SLACK)?;
        let (slows, count) = slows.finish();
        let slows =
            slows.iter().map(|slow| span(&format!("{:.1} a second", slow.fps()), slow.start, slow.end));
        let mut failure = format!("it moves at {fps:.1} pictures a second, below --min-fps {least}");
        failure.extend(listed(slows, count).map(|slows| format!("; {slows}")));
        Some(failure)
    }

    fn frozen(&self, summary: &Summary) -> Option<String> {
        let most = self.max_frozen?;
        let motion = summary.motion.as_ref().filter(|motion| motion.frozen > with_slack(most))?;
        let (all, most) = (motion.frozen.as_secs_f64(), most.as_secs_f64());
        let freezes = freezes(&motion.freezes).unwrap_or_default();
        Some(format!("its freezes add up to {all:.2} s, more than --max-frozen {most}; {freezes}"))
    }

    fn low_height(&self, summary: &Summary, still_size: Option<(u32, u32)>) -> Option<String> {
        let least = self.min_height?;
        let ends = summary.sizes.iter().skip(1).map(|next| next.start).chain([summary.duration]);
        let low = summary.sizes.iter().zip(ends).filter(|(size, _)| size.height < least);
        let low: Vec<_> = low
            .map(|(size, end)| {
                span(&format!("{}×{}", size.width, size.height), size.start, end.max(size.start))
            })
            .chain(
                still_size.filter(|size| size.1 < least).map(|(width, height)| format!("{width}×{height}")),
            )
            .collect();
        listed(low.iter().cloned(), low.len()).map(|low| format!("{low}, lower than --min-height {least}"))
    }

    fn low_quality(&self, summary: &Summary, evidence: &Evidence) -> Option<String> {
        let (least, quality) = self.min_quality.zip(summary.quality)?;
        // Each page of a still is read by itself, so good ones cannot make up for a bad one.
        if let Some((lowest, Place { frame, time: None, .. })) =
            evidence.lowest.as_ref().filter(|_| summary.frames > 1)
        {
            let page = frame + 1;
            return (*lowest < least)
                .then(|| format!("page {page} has a quality of {lowest:.3}, below --min-quality {least}"));
        }
        if quality.mean >= least {
            return None;
        }
        let mut failure = format!("the mean quality is {:.3}, below --min-quality {least}", quality.mean);
        if let Some((lowest, Place { frame, time: Some(time), .. })) = &evidence.lowest {
            failure += &format!("; it is lowest, {lowest:.3}, at {} (frame {frame})", clock(*time));
        }
        failure.extend(intervals(summary, |it| it.kind != IntervalKind::Still).map(|low| format!("; {low}")));
        Some(failure)
    }
}
