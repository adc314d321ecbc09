//! The flags that set limits on a recording. The library checks them.

use std::time::Duration;

use anyhow::{Result, bail};
use framescore::{Limits, Scorer, Summary, Thresholds};

use crate::args::{ScopeArgs, values};
use crate::console;
use crate::outcome::{WrongCall, flag};
use crate::output::Place;
use crate::scoring::require_quality;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Gate a build (a file that misses a limit makes the exit status 3)")]
pub struct Gate {
    /// The lowest mean quality that passes
    ///
    /// With the default model, quality is from 0 to 1: about 0.7 for an ordinary photo, and 0.5 for one with
    /// a fault that anyone sees. Only this limit and --min-height can judge a still.
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    min_quality: Option<f32>,
    /// The longest stretch of black or blank frames that passes
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_blank: Option<Duration>,
    /// The longest stretch without change that passes
    ///
    /// Without --max-blank, a black or blank stretch counts as still too.
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_still: Option<Duration>,
    /// The longest stretch below --poor-below that passes
    ///
    /// Without --max-blank, a black or blank stretch counts as poor too.
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_poor: Option<Duration>,
    /// The fewest different pictures a second that pass
    ///
    /// The rate is measured while the picture moves, and repeated frames do not count. A camera that never
    /// moves fails, while a screen that never moves passes.
    #[arg(long, value_name = "N", value_parser = values::rate)]
    min_fps: Option<f64>,
    /// The most time that may be frozen, over all freezes together
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    max_frozen: Option<Duration>,
    /// The lowest picture height that passes, at any time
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
    pub fn scope(&self, scope: &ScopeArgs) -> ScopeArgs {
        if scope.score_fps.is_some() && self.is_on_quality() {
            console::say(
                "Scoring every frame despite --score-fps, since --min-quality and --max-poor judge them all",
            );
            return ScopeArgs { score_fps: None, ..scope.clone() };
        }
        scope.clone()
    }

    fn is_on_quality(&self) -> bool {
        self.min_quality.is_some() || self.max_poor.is_some()
    }

    /// Refuses a limit that the model cannot check.
    pub fn suits(&self, scorer: &Scorer) -> Result<()> {
        if self.is_on_quality() { require_quality(scorer.info()) } else { Ok(()) }
    }

    /// Refuses a still, if a limit is about time.
    pub fn admits(&self, place: &Place) -> Result<()> {
        let timed = [
            self.max_blank.and(Some("--max-blank")),
            self.max_still.and(Some("--max-still")),
            self.max_poor.and(Some("--max-poor")),
            self.min_fps.and(Some("--min-fps")),
            self.max_frozen.and(Some("--max-frozen")),
        ];
        if let (Some(flag), None) = (timed.into_iter().flatten().next(), place.time) {
            let source = console::name(&place.source);
            bail!(WrongCall(format!(
                "{source} is a still, which has no time for {flag} to judge; name a video"
            )));
        }
        Ok(())
    }

    /// A sentence for each limit that is missed.
    pub fn failures(&self, summary: &Summary) -> Vec<String> {
        let mut limits = Limits::default();
        (limits.min_quality, limits.min_fps, limits.min_height) =
            (self.min_quality, self.min_fps, self.min_height);
        (limits.max_blank, limits.max_still) = (self.max_blank, self.max_still);
        (limits.max_poor, limits.max_frozen) = (self.max_poor, self.max_frozen);
        summary.check(&limits).iter().map(|violation| violation.naming(flag)).collect()
    }
}
