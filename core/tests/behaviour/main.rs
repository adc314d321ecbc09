//! The public API against the real runtime. One binary, because each takes long to link and to emulate.

mod areas;
mod default_model;
mod faults;
mod files;
mod frames;
mod inputs;
mod life_cycle;
mod limits;
mod motion;
mod outputs;
mod packing;
mod properties;
mod recordings;
mod shutter;

use framescore::{Error, Frame, Layout, Options, Scorer, Settings};
use framescore_testkit::models;
use framescore_testkit::onnx::Type;

/// A scorer whose values are its input: planes of red, green and blue from 0 to 1.
fn mirror_scorer(width: usize, height: usize, adjust: impl FnOnce(&mut Settings)) -> Scorer {
    let model = models::identity(Type::F32, &[1, 3, height as i64, width as i64]);
    let options = models::options(model, |settings| {
        settings.layout = Some(Layout::Nchw);
        adjust(settings);
    });
    Scorer::open(&options).unwrap()
}

/// The input of a [`mirror_scorer`], from 0 to 255.
fn levels(scorer: &mut Scorer, frame: &Frame) -> Vec<f32> {
    scorer.score(frame).unwrap().values.iter().map(|value| value * 255.0).collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (i, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "value {i} is {found}, not {expected} ± {tolerance}");
    }
}

#[track_caller]
fn assert_says(error: &Error, words: &[&str]) {
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

#[track_caller]
fn assert_refused(options: &Options, words: &[&str]) -> Error {
    let error = Scorer::open(options).unwrap_err();
    assert_says(&error, words);
    error
}
