//! Clips assembled from stretches whose times are known.

use framescore_testkit::Picture;
use serde_json::Value;

use crate::support::*;

pub const FPS: usize = 20;
const SIZE: (usize, usize) = (320, 240);
/// How to read [`Clip::bytes`].
pub const RAW: &str = "--raw rgb --size 320x240 --fps 20";

#[derive(Default)]
pub struct Clip {
    pub frames: Vec<Picture>,
    /// The kind, start and end of every interval that should be found.
    pub stretches: Vec<(&'static str, f64, f64)>,
    /// Whether each frame is fit to be among the best.
    pub good: Vec<bool>,
}

impl Clip {
    /// `kind` is an interval's name, "good", or "passing" for frames that are neither.
    pub fn add(&mut self, kind: &'static str, seconds: f64, frame: impl Fn(usize) -> Picture) {
        let (first, count) = (self.frames.len(), (seconds * FPS as f64).round() as usize);
        self.frames.extend((first..first + count).map(frame));
        self.good.resize(first + count, matches!(kind, "good" | "still"));
        if !matches!(kind, "good" | "passing") {
            let start = first as f64 / FPS as f64;
            self.stretches.push((kind, start, start + seconds));
        }
    }

    pub fn fade(&mut self, seconds: f64, to: &Picture) {
        let (first, from) = (self.frames.len(), self.frames.last().unwrap().clone());
        let steps = (seconds * FPS as f64) as f32 + 1.0;
        self.add("passing", seconds, |frame| from.faded(to, (frame + 1 - first) as f32 / steps));
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.frames.iter().flat_map(|frame| &frame.rgb).copied().collect()
    }

    #[track_caller]
    pub fn assert_found(&self, summary: &Value) {
        let found = summary["intervals"].as_array().unwrap();
        let kinds: Vec<_> = self.stretches.iter().map(|stretch| stretch.0).collect();
        assert_eq!(column(found, "kind"), kinds, "{summary}");
        for (found, (_, start, end)) in found.iter().zip(&self.stretches) {
            assert_near(number(&found["start_s"]), *start, 0.25);
            assert_near(number(&found["end_s"]), *end, 0.25);
        }
    }

    #[track_caller]
    pub fn assert_good(&self, rows: &[Value]) {
        assert!(
            !rows.is_empty() && rows.iter().all(|row| self.good[number(&row["frame"]) as usize]),
            "{rows:?}"
        );
    }
}

pub fn flat(level: u8) -> Picture {
    Picture::flat(SIZE.0, SIZE.1, [level; 3])
}

pub fn screen(seed: u64) -> Picture {
    Picture::screen(SIZE.0, SIZE.1, seed)
}

/// A camera that never stops moving over `scene`.
pub fn pan(scene: &Picture, frame: usize) -> Picture {
    let swing = |step: usize, room: usize| (frame * step % (2 * room)).abs_diff(room);
    scene.crop(swing(3, 63), swing(2, 46), SIZE.0, SIZE.1)
}

/// Ten and a half seconds of footage that goes black, freezes, loses focus and goes white.
pub fn troubled_footage() -> Clip {
    let sharp = sample("sharp.png");
    let (blurred, mut clip) = (sharp.blurred(3), Clip::default());
    clip.add("good", 1.5, |frame| pan(&sharp, frame));
    clip.add("black", 1.0, |_| flat(0));
    clip.add("good", 1.0, |frame| pan(&sharp, frame));
    clip.add("still", 1.5, |_| pan(&sharp, 70));
    clip.add("good", 1.0, |frame| pan(&sharp, frame));
    clip.add("poor", 1.5, |frame| pan(&blurred, frame));
    clip.add("good", 1.5, |frame| pan(&sharp.mirrored(), frame));
    clip.add("blank", 1.5, |_| flat(255));
    clip
}
