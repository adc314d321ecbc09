//! The picture rate over time, so that a limit can say where it was missed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Interval, IntervalKind};
use crate::MotionEvent;

/// Past this many, the two neighbours that are most alike are merged.
const MOST_WINDOWS: usize = 64;
/// Windows follow one another unless motion paused in between.
const JOINED: Duration = Duration::from_millis(500);

/// A time of motion, and the different pictures in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Window {
    pub interval: Interval,
    pictures: f64,
}

impl Window {
    pub fn fps(&self) -> f64 {
        self.pictures / self.interval.covered.as_secs_f64()
    }

    fn merge(&mut self, later: &Self) {
        self.interval.merge(&later.interval);
        self.pictures += later.pictures;
    }

    fn is_followed_by(&self, later: &Self) -> bool {
        later.interval.start <= self.interval.end.saturating_add(JOINED)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rates(Vec<Window>);

impl Rates {
    pub fn new() -> Self {
        Self(Vec::with_capacity(MOST_WINDOWS + 1))
    }

    pub fn push(&mut self, &MotionEvent { start, end, fps, .. }: &MotionEvent) {
        let (Some(fps), windows) = (fps.filter(|_| end > start), &mut self.0) else { return };
        let interval = Interval::new(IntervalKind::Slow, start..end);
        windows.push(Window { interval, pictures: fps * interval.covered.as_secs_f64() });
        if windows.len() > MOST_WINDOWS {
            let unlike = |&later: &usize| (windows[later].fps() / windows[later - 1].fps()).ln().abs();
            let at = (1..windows.len()).min_by(|a, b| unlike(a).total_cmp(&unlike(b))).unwrap_or(1);
            let later = windows.remove(at);
            windows[at - 1].merge(&later);
        }
    }

    /// Each unbroken run of windows under `fps`, as one.
    pub fn below(&self, fps: f64) -> Vec<Window> {
        let runs = self.0.chunk_by(|a, b| (a.fps() < fps) == (b.fps() < fps) && a.is_followed_by(b));
        let join = |run: &[Window]| {
            let mut all = run[0];
            run[1..].iter().for_each(|later| all.merge(later));
            Window { interval: Interval { parts: 1, longest: all.interval.covered, ..all.interval }, ..all }
        };
        runs.filter(|run| run[0].fps() < fps).map(join).collect()
    }
}
