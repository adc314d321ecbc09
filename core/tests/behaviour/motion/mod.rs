//! Motion, on scenes drawn here. `cargo xtask bench motion` has the real clips and encoders.

mod cameras;
mod freezes;
mod idle;
mod light;
mod live;
mod rate;

use std::time::Duration;

use framescore::{
    Content, Frame, Interval, IntervalKind, Motion, MotionEvent, MotionKind, MotionOptions, Options,
    PixelFormat, Scorer, Summary,
};
use framescore_testkit::models;

/// A grey picture to draw on.
#[derive(Clone)]
struct Canvas {
    width: usize,
    height: usize,
    levels: Vec<u8>,
}

impl Canvas {
    fn flat(width: usize, height: usize, level: u8) -> Self {
        Self { width, height, levels: vec![level; width * height] }
    }

    /// Lines of words, 19 pixels apart.
    fn page(width: usize, height: usize, seed: u64) -> Self {
        let (mut page, mut dice) = (Self::flat(width, height, 245), fastrand::Rng::with_seed(seed));
        for y in (4..height - 14).step_by(19) {
            let (mut x, end) = (16, dice.usize(width / 2..width - 16));
            while x < end {
                if dice.u8(..6) > 0 {
                    page.letter(x, y, dice.u64(..));
                }
                x += dice.usize(7..11);
            }
        }
        page
    }

    /// Soft blotches of every brightness, as in a photograph.
    fn scenery(width: usize, height: usize, seed: u64) -> Self {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut waves = |len: usize| {
            let (a, b) = (dice.f32() * 6.0, dice.f32() * 6.0);
            (0..len)
                .map(|at| (at as f32 / 47.0 + a).sin() + 0.5 * (at as f32 / 9.0 + b).sin())
                .collect::<Vec<_>>()
        };
        let (across, down) = (waves(width), waves(height));
        let levels =
            down.iter().flat_map(|y| across.iter().map(move |x| (125.0 + 45.0 * x * y) as u8)).collect();
        Self { width, height, levels }
    }

    fn fill(&mut self, x: usize, y: usize, width: usize, height: usize, level: u8) {
        (y..y + height).for_each(|y| self.levels[y * self.width + x..][..width].fill(level));
    }

    /// A small letter of 14 px text: two stems one pixel thick and eight tall, and a smoothed bar.
    fn letter(&mut self, x: usize, y: usize, shape: u64) {
        self.fill(x + shape as usize % 3, y + 3, 1, 8, 20);
        self.fill(x + 3 + (shape >> 2) as usize % 4, y + 3, 1, 8, 20);
        self.fill(x, y + 3 + 3 * ((shape >> 4) as usize % 3), 6, 2, 130);
    }

    /// A clock's last digit, 24 by 40 pixels, of seven bars.
    fn digit(&mut self, x: usize, y: usize, value: usize) {
        let bars = [
            (0, 0, 24, 5),
            (19, 0, 5, 22),
            (19, 18, 5, 22),
            (0, 35, 24, 5),
            (0, 18, 5, 22),
            (0, 0, 5, 22),
            (0, 18, 24, 5),
        ];
        let lit = [0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f][value % 10];
        self.fill(x, y, 24, 40, 0);
        for (_, &(left, top, width, height)) in bars.iter().enumerate().filter(|(bar, _)| lit >> bar & 1 == 1)
        {
            self.fill(x + left, y + top, width, height, 255);
        }
    }

    fn rows(&self, top: usize, height: usize) -> Self {
        Self { height, levels: self.levels[top * self.width..][..height * self.width].to_vec(), ..*self }
    }

    /// As an encoder might give it back: every block of 4×4 is a few levels out.
    fn refreshed(&self, seed: u64) -> Self {
        let mut dice = fastrand::Rng::with_seed(seed);
        let errors: Vec<i8> = (0..4099).map(|_| dice.i8(-4..=4) + dice.i8(-4..=4)).collect();
        let error = |at: usize| errors[(at / self.width / 4 * 977 + at % self.width / 4) % errors.len()];
        let levels = self.levels.iter().enumerate().map(|(at, level)| level.saturating_add_signed(error(at)));
        Self { levels: levels.collect(), ..*self }
    }

    fn frame(&self, seconds: f64) -> Frame<'_> {
        let frame = Frame::packed(PixelFormat::Gray, self.width as u32, self.height as u32, &self.levels);
        frame.unwrap().with_timestamp(Duration::from_secs_f64(seconds))
    }
}

/// A model that costs nothing, and sees as much as the default one.
fn plain() -> Options {
    models::options(models::mean(224), |_| {})
}

fn watching() -> Options {
    plain().motion(MotionOptions::default())
}

fn screen() -> Options {
    watching().content(Content::Screen)
}

struct Judged {
    summary: Summary,
    events: Vec<MotionEvent>,
}

impl Judged {
    fn motion(&self) -> &Motion {
        self.summary.motion.as_ref().unwrap()
    }

    fn events(&self, kind: MotionKind) -> Vec<MotionEvent> {
        self.events.iter().copied().filter(|event| event.kind == kind).collect()
    }

    fn intervals(&self, kind: IntervalKind) -> Vec<(f64, f64)> {
        let intervals = self.summary.intervals.iter().filter(|interval| interval.kind == kind);
        intervals.map(|interval| (interval.start.as_secs_f64(), interval.end.as_secs_f64())).collect()
    }
}

/// Plays `frames` at `rate`, scoring every fifth and seeing the others. `draw` may lose one.
fn play(
    options: &Options,
    rate: f64,
    frames: usize,
    mut draw: impl FnMut(usize) -> Option<Canvas>,
) -> Judged {
    let (mut scorer, mut events) = (Scorer::open(options).unwrap(), Vec::new());
    for (index, canvas) in (0..frames).filter_map(|index| Some((index, draw(index)?))) {
        let frame = canvas.frame(index as f64 / rate);
        if index % 5 == 0 { scorer.score(&frame).map(drop) } else { scorer.see(&frame) }.unwrap();
        events.extend(std::iter::from_fn(|| scorer.next_motion()));
    }
    scorer.end_at(Duration::from_secs_f64(frames as f64 / rate));
    events.extend(std::iter::from_fn(|| scorer.next_motion()));
    Judged { summary: scorer.summary(), events }
}

fn spans(stretches: &[Interval]) -> Vec<(f64, f64)> {
    stretches.iter().map(|stretch| (stretch.start.as_secs_f64(), stretch.end.as_secs_f64())).collect()
}

#[track_caller]
fn assert_spans(found: &[(f64, f64)], expected: &[(f64, f64)], tolerance: f64) {
    let near = |(a, b): (&(f64, f64), &(f64, f64))| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= tolerance;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(near),
        "{found:?}, not {expected:?}"
    );
}
