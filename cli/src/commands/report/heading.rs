//! What the report opens with: the verdict, and the figures that people ask for first.

use std::time::Duration;

use framescore::{Content, IntervalKind, SizeChange, Summary};
use maud::{Markup, html};

use crate::output::clock;

/// Without a gate to say so, motion slower than this is worth a word.
const CHOPPY_FPS: f64 = 15.0;

pub struct Heading<'a> {
    pub summary: &'a Summary,
    /// `None` if no gate was set.
    pub failures: Option<&'a [String]>,
    pub incomplete: bool,
    /// Whether it is one video, rather than a still or a folder.
    pub timed: bool,
    /// It is a folder with videos in it.
    pub motion_unchecked: bool,
    /// The first picture's, if there is only one file.
    pub size: Option<(u32, u32)>,
    pub poor_below: f32,
}

fn seconds(time: Duration) -> String {
    format!("{:.1} s", time.as_secs_f64())
}

fn counted(count: u64, one: &str, many: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
}

impl Heading<'_> {
    pub fn render(&self) -> Markup {
        let findings = self.findings();
        let (class, verdict) = match self.failures {
            Some([_, ..]) => ("bad", "Failed"),
            _ if self.incomplete => ("mixed", "Incomplete"),
            Some([]) => ("good", "Passed"),
            None if findings.is_empty() && self.motion_unchecked => ("mixed", "Not fully checked"),
            None if findings.is_empty() => ("good", "No faults found"),
            None => ("mixed", "Faults found"),
        };
        html! {
            div class={ "verdict " (class) } {
                b { (verdict) } " " (findings.join(" · "))
                @if self.incomplete {
                    div.muted { "Part of the input was not scored: it was damaged, or the run was interrupted." }
                }
                @if self.motion_unchecked {
                    div.muted { "A folder is judged frame by frame. For freezes and stutter, make a report of each video." }
                }
                @for failure in self.failures.unwrap_or_default() { div.muted { (failure) } }
            }
            div.figures { @for (label, figure) in self.figures() { div { b { (figure) } " " (label) } } }
        }
    }

    /// Rest is no fault, so still and idle stretches are not among these.
    fn findings(&self) -> Vec<String> {
        let summary = self.summary;
        if !self.timed {
            let lowest =
                summary.quality.map(|quality| quality.min).filter(|&lowest| lowest < self.poor_below);
            return Vec::from_iter(lowest.map(|lowest| format!("quality as low as {lowest:.2}")));
        }
        let mut findings = Vec::new();
        if let Some(motion) = &summary.motion {
            let freezes = motion.freezes.iter().map(|freeze| u64::from(freeze.parts)).sum();
            findings.extend(counted(freezes, "freeze", "freezes"));
            let choppy = motion.fps.filter(|fps| fps.round() < CHOPPY_FPS);
            findings.extend(choppy.map(|fps| format!("only {fps:.1} pictures a second")));
            let is_stuck = motion.fps.is_none() && summary.content == Content::Camera;
            findings.extend(is_stuck.then(|| "it never moves".into()));
            findings.extend(counted(motion.flashes, "flash", "flashes"));
            findings.extend(counted(motion.flickers, "spell of flicker", "spells of flicker"));
        }
        for kind in [IntervalKind::Black, IntervalKind::Blank, IntervalKind::Poor] {
            let of_kind = summary.intervals.iter().filter(|interval| interval.kind == kind);
            let total: Duration = of_kind.map(|interval| interval.covered).sum();
            findings.extend((!total.is_zero()).then(|| format!("{} for {}", kind.name(), seconds(total))));
        }
        // By area, since a phone that is turned loses nothing.
        let area = |size: &&SizeChange| size.width * size.height;
        let falls = summary.sizes.iter().zip(summary.sizes.iter().skip(1)).filter(|(a, b)| area(b) < area(a));
        let smallest = falls.map(|(_, to)| to).min_by_key(area);
        findings.extend(smallest.map(|size| format!("shrinks to {}×{}", size.width, size.height)));
        findings
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let summary = self.summary;
        let label = if summary.sizes.len() > 1 { "size at the start" } else { "size" };
        let mut figures =
            Vec::from_iter(self.size.map(|(width, height)| (label, format!("{width}×{height}"))));
        figures.extend(self.timed.then(|| ("length", clock(summary.duration))));
        if let Some(motion) = summary.motion.as_ref().filter(|_| self.timed) {
            figures.extend([
                ("pictures a second", motion.fps.map_or("at rest".into(), |fps| format!("{fps:.1}"))),
                ("frozen", seconds(motion.frozen)),
                ("idle", seconds(motion.idle.iter().map(|idle| idle.covered).sum())),
            ]);
        }
        figures.extend(self.timed.then(|| ("content", summary.content.to_string())));
        figures.extend(summary.quality.map(|quality| ("mean quality", format!("{:.2}", quality.mean))));
        figures.extend(summary.model_version.clone().map(|version| ("model version", version)));
        figures
    }
}
