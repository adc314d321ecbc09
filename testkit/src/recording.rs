//! One short recording that the command line, Kotlin and Swift must all score alike at [`FPS`].
//!
//! It scrolls at 25 frames a second, rests on a frame that is not the first of its tick, scrolls on, and has 0.6 s of
//! black.

use std::time::Duration;

use framescore::{Event, Limits, MotionOptions, Options, PixelFormat, Result, Score, Scorer, Summary};

use crate::{Picture, RawFrame};

pub const FPS: f64 = 5.0;
pub const SIZE: (u32, u32) = (320, 240);
pub const FRAMES: u64 = 70;
/// This frame stays for [`REST`] longer than the others.
pub const RESTING: u64 = 23;
pub const REST: Duration = Duration::from_millis(1500);

/// Of [`FRAMES`] itself, it is the recording's end.
pub fn time(frame: u64) -> Duration {
    Duration::from_millis(40 * frame) + if frame > RESTING { REST } else { Duration::ZERO }
}

/// In I420, with the default colour space.
pub fn frames() -> impl Iterator<Item = RawFrame> {
    let (width, height) = (SIZE.0 as usize, SIZE.1 as usize);
    let page = Picture::screen(width, height + 6 * FRAMES as usize, 1);
    (0..FRAMES as usize).map(move |frame| {
        let pixel = |x, y| if (40..55).contains(&frame) { [0; 3] } else { page.at(x, y + 6 * frame) };
        RawFrame::new(&Picture::from_fn(width, height, pixel), PixelFormat::I420)
    })
}

/// It breaks the first two, and keeps to the third.
pub fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.max_blank, limits.max_still) = (Some(Duration::from_millis(500)), Some(Duration::from_secs(1)));
    limits.min_height = Some(SIZE.1);
    limits
}

/// What the core makes of it, with motion.
pub fn scored() -> Result<(Vec<Score>, Summary)> {
    let mut scorer = Scorer::open(&Options::default().max_fps(FPS).motion(MotionOptions::default()))?;
    for (frame, raw) in (0..).zip(frames()) {
        scorer.submit(&raw.frame().with_timestamp(time(frame)))?;
    }
    scorer.end_at(time(FRAMES));
    let score = |event| if let Event::Scored(score) = event { Some(score) } else { None };
    Ok((std::iter::from_fn(|| scorer.next_event()).filter_map(score).collect(), scorer.summary()))
}
