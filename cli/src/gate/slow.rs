//! Where the picture rate was under a limit.

use std::time::Duration;

use framescore::MotionEvent;

/// The longest this many are kept, and the rest only counted.
const KEPT: usize = 5;
/// The library's windows follow one another unless motion paused in between.
const JOINED: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Slow {
    pub start: Duration,
    pub end: Duration,
    pictures: f64,
    moving_s: f64,
}

impl Slow {
    pub fn fps(&self) -> f64 {
        self.pictures / self.moving_s
    }
}

pub struct Slows {
    limit: f64,
    open: Option<Slow>,
    longest: Vec<Slow>,
    count: usize,
}

impl Slows {
    pub fn below(limit: f64) -> Self {
        Self { limit, open: None, longest: Vec::new(), count: 0 }
    }

    /// Takes an event of the picture rate.
    pub fn add(&mut self, &MotionEvent { start, end, fps, .. }: &MotionEvent) {
        let fps = fps.filter(|&fps| fps < self.limit && end > start);
        if fps.is_none() || self.open.is_some_and(|open| start > open.end + JOINED) {
            self.close();
        }
        if let Some(fps) = fps {
            let open = self.open.get_or_insert(Slow { start, end, pictures: 0.0, moving_s: 0.0 });
            let seconds = (end - start).as_secs_f64();
            *open = Slow {
                end,
                pictures: open.pictures + fps * seconds,
                moving_s: open.moving_s + seconds,
                ..*open
            };
        }
    }

    fn close(&mut self) {
        let Some(slow) = self.open.take() else { return };
        self.longest.insert(self.longest.partition_point(|other| other.moving_s >= slow.moving_s), slow);
        self.longest.truncate(KEPT);
        self.count += 1;
    }

    /// The longest, in order of time, and how many there are in all.
    pub fn finish(mut self) -> (Vec<Slow>, usize) {
        self.close();
        self.longest.sort_by_key(|slow| slow.start);
        (self.longest, self.count)
    }
}
