//! The worst few frames, each from a different incident.

use std::time::Duration;

use framescore::{Defect, Score};

/// Frames closer than this, in time or in summed change, show the same trouble.
const APART: Duration = Duration::from_secs(1);
const MOVED: f64 = 0.03;

#[derive(Clone, Copy)]
struct Low {
    sequence: u64,
    quality: f32,
    time: Duration,
    travelled: f64,
    /// When the spell of trouble that it is in began, and its own main defect.
    incident: Option<(Duration, Option<Defect>)>,
}

impl Low {
    fn same_moment(&self, later: &Self) -> bool {
        (self.incident.is_some() && self.incident == later.incident)
            || later.time.saturating_sub(self.time) < APART
            || later.travelled - self.travelled < MOVED
    }
}

pub struct Worst {
    wanted: usize,
    poor_below: f32,
    /// Worst first.
    lows: Vec<Low>,
    travelled: f64,
    /// The first and the latest frame of a spell of poor or faulty ones.
    spell: Option<(Duration, Duration)>,
}

impl Worst {
    pub fn new(wanted: usize, poor_below: f32) -> Self {
        Self { wanted, poor_below, lows: Vec::new(), travelled: 0.0, spell: None }
    }

    pub fn push(&mut self, time: Duration, score: &Score) {
        self.travelled += f64::from(score.change.unwrap_or(0.0));
        // Blank frames have their intervals, and nothing to look at.
        let Some(quality) = score.quality.filter(|_| !score.flags.blank) else {
            return;
        };
        let travelled = self.travelled;
        let incident = if quality < self.poor_below || score.main_defect().is_some() {
            let start = self.spell.map_or(time, |(start, _)| start);
            self.spell = Some((start, time));
            Some((start, score.main_defect()))
        } else {
            self.spell = self.spell.filter(|&(_, latest)| time.saturating_sub(latest) < APART);
            None
        };
        let new = Low { sequence: score.sequence, quality, time, travelled, incident };
        if self.lows.iter().any(|old| old.same_moment(&new) && old.quality <= quality) {
            return;
        }
        self.lows.retain(|old| !old.same_moment(&new));
        self.lows.insert(self.lows.partition_point(|old| old.quality <= quality), new);
        self.lows.truncate(self.wanted);
    }

    pub fn frames(&self) -> impl Iterator<Item = u64> {
        self.lows.iter().map(|low| low.sequence)
    }
}
