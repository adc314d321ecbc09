//! Whether a recording is a camera's or a screen's, which decides what it means when the picture stops.

use super::FrameDiff;
use crate::Score;
use crate::system::choices;

/// What the way that it moves counts for, beside a model that is sure.
const MOTION_WEIGHT: f32 = 0.5;
/// A picture this many times as tall as wide has the shape of a phone's screen, and of hardly any camera. That offsets most of the
/// model, which takes a photo that fills the screen for a camera's.
const PHONE_SHAPE: f32 = 1.9;
const SHAPE_WEIGHT: f32 = 0.7;
/// A frame has a say if it differs from the last by this much, so that a title card counts once however long it stays.
const LEAST_CHANGE: f32 = 0.001;
/// A change counts by its area, up to this share of the picture, so that a timecode does not outvote a face.
const MOST_AREA: f32 = 0.1;

choices! {
    /// What is recorded. A camera that stops is frozen, and a screen that stops is resting.
    #[derive(Default)]
    Content {
        /// Decided from what the default model sees and from how the picture moves.
        ///
        /// The signs of a screen are the model's own verdict, a phone's tall shape, and changes with hard
        /// edges. An own model leaves only the last two. A call with an app's controls around it can pass for
        /// a screen, and a photo that fills a desktop for a camera.
        #[default]
        Auto = "auto",
        /// A camera or a call.
        Camera = "camera",
        /// A screen.
        Screen = "screen",
    }
}

/// A mean of votes from -1, for a camera, to 1.
#[derive(Clone, Copy, Default)]
struct Lean {
    sum: f64,
    weight: f64,
}

impl Lean {
    fn add(&mut self, screen: f32, weight: f32) {
        self.sum += f64::from(weight * (2.0 * screen - 1.0));
        self.weight += f64::from(weight);
    }

    fn mean(self) -> f32 {
        (self.sum / self.weight.max(f64::MIN_POSITIVE)) as f32
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ContentGuess {
    /// What the app or its source said.
    pub given: Content,
    is_phone_shaped: bool,
    model: Lean,
    motion: Lean,
}

impl ContentGuess {
    pub fn new(given: Content) -> Self {
        Self { given, ..Self::default() }
    }

    pub fn measure(&mut self, (width, height): (u32, u32)) {
        self.is_phone_shaped = height as f32 > PHONE_SHAPE * width as f32;
    }

    /// What is drawn changes outright, and what is filmed by shades.
    pub fn see(&mut self, diff: &FrameDiff) {
        if let Some(change) = diff.change.filter(|change| change.bold || change.stir.is_activity) {
            self.motion.add(change.bold.into(), change.area.min(MOST_AREA));
        }
    }

    /// Takes the score of a frame that has something to see.
    pub fn push(&mut self, score: &Score) {
        let is_new = self.model.weight == 0.0 || score.change.is_none_or(|change| change > LEAST_CHANGE);
        score.screen.filter(|_| is_new).into_iter().for_each(|screen| self.model.add(screen, 1.0));
    }

    /// [`Auto`](Content::Auto) while nothing tells.
    pub fn content(&self) -> Content {
        match self.model.mean()
            + SHAPE_WEIGHT * f32::from(self.is_phone_shaped)
            + MOTION_WEIGHT * self.motion.mean()
        {
            lean if self.given != Content::Auto || lean == 0.0 => self.given,
            ..0.0 => Content::Camera,
            _ => Content::Screen,
        }
    }
}
