//! What is wrong with a video, in a few words.

use std::time::Duration;

use framescore::{Content, IntervalKind, SizeChange, Summary};

/// Without a gate to say so, motion slower than this is worth a word.
const CHOPPY_FPS: f64 = 15.0;

pub fn seconds(time: Duration) -> String {
    format!("{:.1} s", time.as_secs_f64())
}

pub fn counted(count: u64, one: &str, many: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
}

/// Rest is no fault, so still and idle stretches are not among these.
pub fn of(summary: &Summary) -> Vec<String> {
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
