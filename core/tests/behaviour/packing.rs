//! Settings and a reference that travel in the model's file.

use framescore::internal::{Reference, describe, pack, packed_settings};
use framescore::{Fit, Frame, Model, Options, PixelFormat, Post, Scorer, Settings, Stream};
use framescore_testkit::onnx::Type;
use framescore_testkit::{Picture, models};

use crate::{assert_close, assert_refused, assert_says};

fn of(model: &[u8]) -> Options {
    Options::default().model(Model::from_bytes(model))
}

fn with_metadata(json: &str) -> Options {
    of(&models::with_mean(4).output("mean", Type::F32).metadata("framescore", json).model())
}

fn replaced(model: &[u8], from: &str, to: &str) -> Vec<u8> {
    let at = model.windows(from.len()).rposition(|window| window == from.as_bytes()).unwrap();
    [&model[..at], to.as_bytes(), &model[at + from.len()..]].concat()
}

#[test]
fn a_packed_model_needs_no_settings_and_those_in_code_override_it() {
    let options =
        models::options(models::channel_means(4), |s| (s.post, s.index) = (Some(Post::Sigmoid), Some(2)));
    let (packed, black) = (pack(&options, None).unwrap().0, Picture::flat(4, 4, [0; 3]));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &packed).unwrap();
    let mut scorer = Scorer::open(&Options::default().model(Model::from_path(file.path()))).unwrap();
    assert_eq!(scorer.score(&black.frame()).unwrap().quality, Some(0.5));
    assert_eq!(describe(&of(&packed)).unwrap().packed, packed_settings(&packed).unwrap());

    let mut plain = Settings::default();
    plain.post = Some(Post::None);
    assert_eq!(
        Scorer::open(&of(&packed).settings(plain.clone())).unwrap().score(&black.frame()).unwrap().quality,
        Some(0.0)
    );
    let again = pack(&of(&packed).settings(plain), None).unwrap().0;
    assert_eq!(again.windows(10).filter(|window| window == b"framescore").count(), 1);
    assert_eq!(
        packed_settings(&again).unwrap().map(|s| (s.post, s.index)),
        Some((Some(Post::None), Some(2)))
    );
}

#[test]
fn format_version_1_opens_whole() {
    let options = with_metadata(
        r#"{"version": 1,
            "settings": {"mean": [0.5, 0.5, 0.5], "std": [0.25, 0.25, 0.25], "input_size": [4, 4], "layout": "nchw",
                         "channels": "rgb", "fit": "letterbox", "crop_fraction": null, "pad": 255, "resize": "bilinear",
                         "output": "mean", "post": "none", "class_axis": null, "index": 0},
            "reference": {"picture": "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
                          "expected": [-2.0], "step": 1, "tolerance": 0.001}}"#,
    );
    let mut scorer = Scorer::open(&options).unwrap();
    assert!(scorer.info().reference_checked);
    assert_close(&scorer.score(&Picture::flat(8, 4, [0; 3]).frame()).unwrap().values, &[0.0], 1e-6);
}

#[test]
fn newer_or_damaged_metadata_is_refused() {
    assert_refused(
        &with_metadata(r#"{"version": 2, "settings": "a new shape"}"#),
        &["version 2", "update framescore"],
    );
    assert_refused(
        &with_metadata(r#"{"version": 1, "settings": {"maen": [0, 0, 0]}}"#),
        &["damaged", "maen"],
    );
    assert_refused(&with_metadata("{"), &["damaged", "pack it again"]);
}

#[test]
fn a_reference_catches_wrong_settings_when_packing_and_a_changed_file_on_load() {
    let picture = Picture::flat(9, 5, [255, 0, 51]);
    let reference = |expected| Some(Reference { frame: picture.frame(), expected });
    let options = models::options(models::channel_means(4), |s| {
        (s.fit, s.crop_fraction) = (Some(Fit::Crop), Some(0.9))
    });
    assert_says(
        &pack(&options, reference(Some(&[0.2, 0.0, 1.0]))).unwrap_err(),
        &["reference check", "value 0 is 1"],
    );
    assert_says(&pack(&options, reference(Some(&[1.0]))).unwrap_err(), &["1 expected value(s)", "gives 3"]);

    for expected in [None, Some(&[1.0, 0.0, 0.2][..])] {
        let packed = pack(&options, reference(expected)).unwrap().0;
        assert!(Scorer::open(&of(&packed)).unwrap().info().reference_checked);
        assert_refused(&of(&replaced(&packed, r#""std":[1.0"#, r#""std":[2.0"#)), &["reference check"]);

        let overridden = Scorer::open(&of(&packed).settings(Settings::imagenet())).unwrap();
        assert!(
            !overridden.info().reference_checked && overridden.info().warnings[0].contains("not checked")
        );
    }
}

#[test]
fn a_reference_of_small_probabilities_still_catches_wrong_settings() {
    let picture = Picture::flat(9, 5, [255, 0, 51]);
    // Each is the sigmoid of a channel's mean, less 5.
    let expected = [1.0_f32, 0.0, 0.2].map(|mean| 1.0 / (1.0 + (5.0 - mean).exp()));
    let packed = |channels| {
        let options = models::options(models::channel_means(4), |s| {
            (s.mean, s.post, s.channels) = (Some([5.0; 3]), Some(framescore::Post::Sigmoid), Some(channels))
        });
        pack(&options, Some(Reference { frame: picture.frame(), expected: Some(&expected) }))
    };
    assert!(packed(framescore::Channels::Rgb).unwrap().1.reference_checked);
    assert_says(&packed(framescore::Channels::Bgr).unwrap_err(), &["reference check"]);
}

#[test]
fn external_weights_come_along_so_that_a_packed_model_loads_anywhere() {
    let folder = tempfile::tempdir().unwrap();
    let graph = models::with_mean(4).external("weights", &[2], "m.data", 4).node(
        "Mul",
        &["mean", "weights"],
        "y",
        &[],
    );
    std::fs::write(folder.path().join("m.onnx"), graph.output("y", Type::F32).model()).unwrap();
    std::fs::write(folder.path().join("m.data"), [9.0_f32, 2.0, 3.0, 9.0].map(f32::to_le_bytes).concat())
        .unwrap();
    let options = Options::default().model(Model::from_path(folder.path().join("m.onnx")));
    let packed = pack(&options.settings(models::unit_settings()), None).unwrap().0;
    drop(folder);
    let white = Picture::flat(4, 4, [255; 3]);
    assert_eq!(Scorer::open(&of(&packed)).unwrap().score(&white.frame()).unwrap().values, [2.0, 3.0]);
}

/// The model gives the mean of each channel of an 8×4 input. It was packed with a reference picture and
/// `--mean 0.1,0.2,0.3 --std 0.5,0.25,2 --channels bgr --fit letterbox --pad 51 --resize bilinear --post sigmoid
/// --index 2`.
#[test]
fn a_model_packed_by_the_first_release_opens_whole() {
    let options =
        Options::default().model(Model::from_bytes(include_bytes!("../stored/packed-format-1.onnx")));
    let stream = Stream::open(&options).unwrap();
    assert!(stream.info().reference_checked && stream.info().model.version.as_deref() == Some("7"));

    let white = [255; 3 * 4 * 4];
    let frame = Frame::packed(PixelFormat::Rgb, 4, 4, &white).unwrap();
    stream.submit(&frame).unwrap();
    let score = stream.next().unwrap().unwrap();

    // Half of the input is white and half is padding of 0.2.
    let expected = [(0.3, 2.0), (0.2, 0.25), (0.1, 0.5)].map(|(mean, std): (f32, f32)| (0.6 - mean) / std);
    for (found, logit) in score.values.iter().zip(expected) {
        assert!((found - 1.0 / (1.0 + (-logit).exp())).abs() < 1e-5, "{:?}", score.values);
    }
    assert_eq!(score.quality, Some(score.values[2]));
    assert!(pack(&options, Some(Reference { frame, expected: Some(&score.values) })).is_ok());
}
