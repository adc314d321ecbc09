//! Post-processing, in buffers that are taken once.

use crate::engine::Element;
use crate::model::settings::{Layout, Post, Settings};
use crate::system::memory::Ledger;
use crate::{Error, Result};

pub(super) struct Finisher {
    post: Post,
    classes: usize,
    /// Values between one class and the next: 1 for a classifier, the pixel count for an NCHW map.
    spacing: usize,
    /// The widened output, for the steps whose result is smaller than it.
    wide: Vec<f32>,
    pub shape: Vec<usize>,
}

impl Finisher {
    pub fn new(settings: &Settings, output_shape: &[usize], ledger: &mut Ledger) -> Result<Self> {
        let post = settings.post.unwrap_or(Post::None);
        let mut shape = output_shape.to_vec();
        let (mut classes, mut spacing, mut wide) = (1, 1, Vec::new());
        if matches!(post, Post::Softmax | Post::Argmax | Post::Expectation) {
            let last = shape.len().saturating_sub(1);
            let usual = if settings.layout == Some(Layout::Nhwc) { last } else { last.min(1) };
            let axis = settings.class_axis.unwrap_or(usual);
            classes = shape.get(axis).copied().filter(|&classes| classes > 1).ok_or_else(|| {
                Error::settings(&["post", "class_axis"], format!(
                    "`post` {post} needs several classes on axis {axis} but the output's shape is {shape:?}; \
                     set `class_axis`, or use sigmoid for a single logit"
                ))
            })?;
            spacing = shape[axis + 1..].iter().product();
            if post != Post::Softmax {
                wide = ledger.buffer(shape.iter().product())?;
                shape.remove(axis);
            }
        }
        if shape.is_empty() {
            shape.push(1);
        }
        Ok(Self { post, classes, spacing, wide, shape })
    }

    pub fn finish(&mut self, element: Element, raw: &[u8], out: &mut [f32]) -> Result<()> {
        let values = if self.wide.is_empty() { &mut *out } else { &mut self.wide };
        element.widen(raw, values);
        if !values.iter().fold(true, |finite, value| finite & value.is_finite()) {
            let at = values.iter().position(|value| !value.is_finite()).unwrap_or(0);
            return Err(Error::Inference(format!(
                "the model gave {} as value {at} of {}; check its `mean` and `std`, and whether it can divide \
                 by zero on a flat frame",
                values[at],
                values.len()
            )));
        }
        let (classes, spacing) = (self.classes, self.spacing);
        // Where each pixel's (or the only) list of classes starts and ends.
        let lane = |i: usize| {
            let start = i / spacing * spacing * classes + i % spacing;
            start..=start + (classes - 1) * spacing
        };
        match self.post {
            Post::None => {}
            Post::Sigmoid => out.iter_mut().for_each(|value| *value = 1.0 / (1.0 + (-*value).exp())),
            Post::MinMax => min_max(out),
            Post::Softmax => (0..out.len() / classes).for_each(|i| softmax(&mut out[lane(i)], spacing)),
            Post::Argmax => {
                for (i, out) in out.iter_mut().enumerate() {
                    let scores = self.wide[lane(i)].iter().step_by(spacing).enumerate();
                    *out = scores
                        .reduce(|best, next| if next.1 > best.1 { next } else { best })
                        .map_or(0, |best| best.0) as f32;
                }
            }
            Post::Expectation => {
                for (i, out) in out.iter_mut().enumerate() {
                    *out = expectation(&mut self.wide[lane(i)], spacing);
                }
            }
        }
        Ok(())
    }
}

fn softmax(lane: &mut [f32], step: usize) {
    let most = lane.iter().step_by(step).fold(f32::MIN, |most, &value| most.max(value));
    let mut total = 0.0;
    for value in lane.iter_mut().step_by(step) {
        *value = (*value - most).exp();
        total += *value;
    }
    lane.iter_mut().step_by(step).for_each(|value| *value /= total);
}

fn expectation(lane: &mut [f32], step: usize) -> f32 {
    let values = lane.iter().step_by(step);
    // The slack admits probabilities that were computed in float16.
    if values.clone().any(|&value| value < 0.0) || (values.sum::<f32>() - 1.0).abs() > 2e-3 {
        softmax(lane, step);
    }
    lane.iter().step_by(step).enumerate().map(|(class, probability)| class as f32 * probability).sum()
}

fn min_max(values: &mut [f32]) {
    let (least, most) =
        values.iter().fold((f32::MAX, f32::MIN), |(least, most), &v| (least.min(v), most.max(v)));
    // In 64 bits the span of two finite values cannot overflow.
    let (least, span) = (f64::from(least), f64::from(most) - f64::from(least));
    let scale = if span > 0.0 { 1.0 / span } else { 0.0 };
    values.iter_mut().for_each(|value| *value = ((f64::from(*value) - least) * scale) as f32);
}
