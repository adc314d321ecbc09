//! What a summary keeps for limits that are not known until it is checked, and the check of each.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::words::Places;
use super::{Limits, Violation};
use crate::time::clock;
use crate::timeline::rates::Rates;
use crate::{BestFrame, Interval, IntervalKind, SizeChange};

/// Timestamps are rounded, so a smooth 30 can measure as 29.99; and NTSC's 29.97 is meant by it too.
const FPS_SLACK: f64 = 0.995;
/// Matroska rounds times to the millisecond, which must not fail a stretch that is just at its limit.
const TIME_SLACK: Duration = Duration::from_millis(1);
/// A briefer stretch is not worth naming as a cause of a low mean.
const TELLING: Duration = Duration::from_millis(400);

/// It serialises so that a binding's summary can carry it, and hand it back for a check.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub(in crate::timeline) frames: u64,
    pub(in crate::timeline) failed: u64,
    /// `None` unless a frame had a time.
    pub(in crate::timeline) end: Option<Duration>,
    /// The mean, and the frame of the lowest.
    pub(in crate::timeline) quality: Option<(f32, BestFrame)>,
    pub(in crate::timeline) finds_blanks: bool,
    /// The longest of each.
    pub(in crate::timeline) empty: Vec<Interval>,
    pub(in crate::timeline) still: Vec<Interval>,
    pub(in crate::timeline) poor: Vec<Interval>,
    pub(in crate::timeline) sizes: Vec<SizeChange>,
    pub(in crate::timeline) lowest_still: Option<(u32, u32)>,
    pub(in crate::timeline) motion: Option<MotionEvidence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::timeline) struct MotionEvidence {
    pub fps: Option<f64>,
    /// It is known to be a screen.
    pub may_rest: bool,
    /// The total and the longest, unless no frame came with its pixels.
    pub frozen: Option<(Duration, Vec<Interval>)>,
    pub rates: Rates,
}

/// What was found, with the words before and after the limit's name; or why nothing could be.
type Finding = Result<Option<(String, String, Places)>, &'static str>;

const NO_QUALITY: &str = "no frame has a quality; with an own model, set `index`";
const NO_MOTION: &str = "motion was not judged; turn on `motion`";

impl Evidence {
    /// See [`Summary::check`](crate::Summary::check).
    pub fn check(&self, limits: &Limits) -> Vec<Violation> {
        let missing = |words| Violation { limit: None, intervals: Vec::new(), words: [words, String::new()] };
        let failed =
            (self.failed > 0).then(|| missing(format!("the model failed on {} of its frames", self.failed)));
        if self.frames == 0 && (self.failed > 0 || self.end.is_none()) {
            return vec![failed.unwrap_or_else(|| missing("it has no frames".into()))];
        }
        let &Limits { min_quality, max_blank, max_still, max_poor, min_fps, max_frozen, min_height } = limits;
        // A black or blank stretch is as still and as poor as can be, so without a limit of its own it has theirs.
        let others = [max_still.zip(Some("max_still")), max_poor.zip(Some("max_poor"))];
        let borrowed =
            others.into_iter().flatten().min().filter(|_| max_blank.is_none() && self.end.is_some());
        let findings = [
            min_quality.map(|least| ("min_quality", self.low_quality(least))),
            max_blank.map(|most| ("max_blank", self.blanks().and_then(|empty| self.longer(empty, most)))),
            borrowed.map(|(most, limit)| (limit, self.longer(&self.empty, most))),
            max_still.map(|most| ("max_still", self.longer(&self.still, most))),
            max_poor
                .map(|most| ("max_poor", self.quality.ok_or(NO_QUALITY).and(self.longer(&self.poor, most)))),
            min_fps.map(|least| ("min_fps", self.low_rate(least))),
            max_frozen.map(|most| ("max_frozen", self.frozen(most))),
            min_height.map(|least| ("min_height", self.low_height(least))),
        ];
        let violation = |(limit, finding): (_, Finding)| {
            let unjudged =
                |cause| Some((String::new(), format!(" cannot be checked: {cause}"), Places::default()));
            let (before, after, places) = finding.unwrap_or_else(unjudged)?;
            Some(Violation { limit: Some(limit), intervals: places.intervals(), words: [before, after] })
        };
        findings.into_iter().flatten().filter_map(violation).chain(failed).collect()
    }

    fn timed(&self) -> Result<Duration, &'static str> {
        self.end.ok_or("a still has no time; give each frame a timestamp")
    }

    fn blanks(&self) -> Result<&[Interval], &'static str> {
        self.finds_blanks
            .then_some(&self.empty[..])
            .ok_or("an own model's view cannot tell a blank frame; turn on `motion`")
    }

    fn motion(&self) -> Result<&MotionEvidence, &'static str> {
        self.timed().and(self.motion.as_ref().ok_or(NO_MOTION))
    }

    fn longer(&self, longest: &[Interval], most: Duration) -> Finding {
        self.timed()?;
        let long =
            Places::of(longest.iter().filter(|stretch| stretch.longest > most.saturating_add(TIME_SLACK)));
        Ok((!long.is_empty())
            .then(|| (format!("{long}, longer than "), format!(" {}", most.as_secs_f64()), long)))
    }

    fn low_quality(&self, least: f32) -> Finding {
        let (mean, BestFrame { sequence, timestamp, quality: lowest }) = self.quality.ok_or(NO_QUALITY)?;
        // Each page of a still is read by itself, so good ones cannot make up for a bad one.
        let pages = self.end.is_none() && self.frames > 1;
        if (if pages { lowest } else { mean }) >= least {
            return Ok(None);
        }
        let found = match pages {
            true => format!("page {} has a quality of {lowest:.3}", sequence + 1),
            false => format!("the mean quality is {mean:.3}"),
        };
        let worst = self
            .end
            .map(|_| format!("; it is lowest, {lowest:.3}, at {} (frame {sequence})", clock(timestamp)));
        let low =
            Places::of(self.empty.iter().chain(&self.poor).filter(|stretch| stretch.longest >= TELLING));
        Ok(Some((
            format!("{found}, below "),
            format!(" {least}{}{}", worst.unwrap_or_default(), low.appended()),
            low,
        )))
    }

    fn low_rate(&self, least: f64) -> Finding {
        let (MotionEvidence { fps, may_rest, rates, .. }, limit) = (self.motion()?, least * FPS_SLACK);
        if fps.is_none() && !may_rest {
            return Ok(Some((
                "it never moves, which is below ".into(),
                format!(" {least}"),
                Places::default(),
            )));
        }
        Ok(fps.filter(|&fps| fps < limit || limit.is_nan()).map(|fps| {
            let slow = rates.below(limit).into_iter();
            let slow = Places::new(slow.map(|slow| (slow.interval, format!("{:.1} a second", slow.fps()))));
            (
                format!("it moves at {fps:.1} pictures a second, below "),
                format!(" {least}{}", slow.appended()),
                slow,
            )
        }))
    }

    fn frozen(&self, most: Duration) -> Finding {
        let (frozen, longest) =
            self.motion()?.frozen.as_ref().ok_or("frames were offered without their pictures")?;
        Ok((*frozen > most.saturating_add(TIME_SLACK)).then(|| {
            let (freezes, all) = (Places::of(longest), frozen.as_secs_f64());
            let after = format!(" {}{}", most.as_secs_f64(), freezes.appended());
            (format!("its freezes add up to {all:.2} s, more than "), after, freezes)
        }))
    }

    fn low_height(&self, least: u32) -> Finding {
        let ends = self.sizes.iter().skip(1).map(|next| next.start).chain(self.end);
        let low = Places::new(self.sizes.iter().zip(ends).filter(|(size, _)| size.height < least).map(
            |(size, end)| {
                let interval =
                    Interval { parts: size.parts, ..Interval::new(IntervalKind::Small, size.start..end) };
                (interval, format!("{}×{}", size.width, size.height))
            },
        ));
        let still = self
            .lowest_still
            .filter(|&(_, height)| height < least)
            .map(|(width, height)| format!("{width}×{height}"));
        let found = (!low.is_empty()).then(|| low.to_string()).or(still);
        Ok(found.map(|found| (format!("{found}, lower than "), format!(" {least}"), low)))
    }
}
