//! A known input and its expected output, which travel with a model and are checked on load.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::model::settings::Post;
use crate::sample::Pixels;
use crate::{Error, Result};

/// Of a longer output, evenly spaced values are kept.
const MOST_KEPT: usize = 4096;
/// Of the largest expected value. It admits another resizer, processor or float16, but not other settings.
const TOLERANCE: f32 = 0.03;
/// Softmax magnifies: another resizer's rounding moves ResNet-18's top probability by up to a tenth of itself,
/// but by no more than about 0.03. So for probabilities it is this share of the largest, up to this much.
const PROBABILITY_TOLERANCE: (f32, f32) = (0.15, 0.04);

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Check {
    /// The fitted 8-bit picture, plane by plane, in base64.
    picture: String,
    /// Every `step`-th value of the output.
    expected: Vec<f32>,
    step: usize,
    tolerance: f32,
}

impl Check {
    pub fn new(planes: &[u8], expected: &[f32], post: Option<Post>) -> Self {
        let step = expected.len().div_ceil(MOST_KEPT).max(1);
        let largest = expected.iter().fold(0.0_f32, |largest, value| largest.max(value.abs()));
        Self {
            picture: STANDARD.encode(planes),
            expected: expected.iter().step_by(step).copied().collect(),
            step,
            tolerance: match post {
                Some(Post::Argmax) => 0.5,
                Some(Post::Softmax | Post::Sigmoid) => {
                    (PROBABILITY_TOLERANCE.0 * largest + 1e-3).min(PROBABILITY_TOLERANCE.1)
                }
                _ => TOLERANCE * largest + 1e-3,
            },
        }
    }

    pub fn load(&self, pixels: &mut Pixels) -> Result<()> {
        let planes = pixels.bytes_mut();
        let picture = STANDARD.decode(&self.picture).ok().filter(|picture| picture.len() == planes.len());
        planes.copy_from_slice(&picture.ok_or_else(damaged)?);
        Ok(())
    }

    pub fn compare(&self, values: &[f32], post: Option<Post>) -> Result<()> {
        if self.step == 0 || values.len().div_ceil(self.step) != self.expected.len() {
            return Err(damaged());
        }
        let pairs = values.iter().step_by(self.step).zip(&self.expected).enumerate();
        let mut wrong = pairs.filter(|(_, (found, expected))| (*found - *expected).abs() > self.tolerance);
        // In a map of classes, pixels on a boundary may tip either way.
        let forgiven = if post == Some(Post::Argmax) { self.expected.len() / 50 } else { 0 };
        wrong.nth(forgiven).map_or(Ok(()), |(i, (found, expected))| {
            Err(Error::Model(format!(
                "the model fails its reference check: value {} is {found} but {expected} is expected, to within {}; \
                 compare `mean`, `std`, `channels`, `fit`, `post` and the filter in `resize` with the training code, \
                 and pack it again",
                i * self.step,
                self.tolerance
            )))
        })
    }
}

fn damaged() -> Error {
    Error::Model("the model's packed reference does not fit its input and output; pack it again".into())
}
