//! Models and settings that are wrong get an error that names the cause and the remedy.

use framescore::{Accelerator, Channels, Error, Layout, Model, Options, Post, Scorer, Settings, Stream};
use framescore_testkit::onnx::{Graph, Type};
use framescore_testkit::{Picture, models};

use crate::{assert_refused, assert_says};

fn plain(model: Vec<u8>) -> Options {
    models::options(model, |_| {})
}

#[test]
fn another_frameworks_file_is_told_how_to_become_onnx() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, way) in [
        ("m.ptl", &b"PK\x03\x04...."[..], "torch.onnx.export"),
        ("m.PT", b"\x80\x02", "torch.onnx.export"),
        ("renamed.onnx", b"PK\x03\x04....", "torch.onnx.export"),
        ("m.tflite", b"\x1c\0\0\0TFL3", "tf2onnx"),
        ("m.mlmodel", b"\x08\x04", "convert_coreml"),
    ] {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        assert_refused(&Options::default().model(Model::from_path(folder.path().join(name))), &[name, way]);
    }
    assert_refused(&plain(b"\x1c\0\0\0TFL3....".to_vec()), &["tf2onnx"]);
}

#[test]
fn a_missing_empty_truncated_or_corrupt_model_is_an_error_at_open() {
    let model = models::classifier(8, [3, 4, 2]);
    assert_refused(
        &Options::default().model(Model::from_path("no/such.onnx")),
        &["no/such.onnx", "check the path"],
    );
    assert_refused(&plain(Vec::new()), &["empty"]);
    assert_refused(&plain(model[..model.len() / 2].to_vec()), &["cut short"]);
    assert_refused(&plain(b"<html>Not found</html>".to_vec()), &["not ONNX"]);
    let unknown = models::with_mean(4).node("Telepathy", &["mean"], "y", &[]).output("y", Type::F32);
    assert_refused(&plain(unknown.model()), &["Telepathy", "standard ONNX operators"]);
}

#[test]
fn a_model_that_does_not_take_one_picture_is_refused() {
    assert_refused(&plain(models::identity(Type::F32, &[1, 784])), &["[1, 784]", "one picture"]);
    assert_refused(&plain(models::identity(Type::F32, &[8, 3, 4, 4])), &["batch of 1"]);
    assert_refused(&plain(models::identity(Type::F32, &[1, 5, 4, 4])), &["1 or 3 channels"]);
    assert_refused(&plain(models::identity(Type::I64, &[1, 3, 4, 4])), &["float32, float16 or uint8"]);
    let two = models::with_mean(4).input("other", Type::F32, &[1]).output("mean", Type::F32);
    assert_refused(&plain(two.model()), &["`other`", "single picture"]);
}

#[test]
fn the_default_models_file_is_refused_as_an_own_model() {
    assert_refused(&plain(include_bytes!("../../models/default.onnx").to_vec()), &["leave it out"]);
}

#[test]
fn a_missing_or_contradictory_setting_is_named() {
    let refused = |model, adjust: fn(&mut Settings), words: &[&str]| {
        assert!(matches!(assert_refused(&models::options(model, adjust), words), Error::Settings(_)));
    };
    let fixed = || models::channel_means(4);
    let shaped = |shape: &[i64]| models::identity(Type::F32, shape);
    refused(fixed(), |s| s.mean = None, &["needs `mean` as"]);
    refused(fixed(), |s| s.std = None, &["needs `std` as"]);
    refused(fixed(), |s| s.std = Some([1.0, 0.0, 1.0]), &["`std` above 0"]);
    refused(fixed(), |s| s.input_size = Some((8, 4)), &["`input_size` 8x4 contradicts"]);
    refused(fixed(), |s| s.layout = Some(Layout::Nhwc), &["`layout` nhwc contradicts"]);
    refused(fixed(), |s| s.channels = Some(Channels::Gray), &["`channels` gray"]);
    refused(fixed(), |s| s.index = Some(3), &["`index` is 3", "3 value(s)"]);
    refused(fixed(), |s| s.output = Some("z".into()), &["`z`", "`y`"]);
    refused(fixed(), |s| s.pad = Some(114), &["letterbox"]);
    refused(fixed(), |s| s.crop_fraction = Some(0.875), &["`fit` crop"]);
    refused(shaped(&[1, 3, -1, -1]), |_| {}, &["set `input_size`"]);
    refused(shaped(&[1, 3, -1, -1]), |s| s.input_size = Some((100_000, 4)), &["4096"]);
    refused(shaped(&[1, 3, 4, 3]), |_| {}, &["set `layout`"]);
    refused(shaped(&[1, 1, 4, 4]), |s| *s = Settings::imagenet(), &["grey"]);
    refused(
        models::identity(Type::U8, &[1, 3, 4, 4]),
        |s| *s = Settings::imagenet(),
        &["leave `mean` and `std` out"],
    );
    refused(models::mean(4), |s| s.post = Some(Post::Softmax), &["several classes", "sigmoid"]);
    let two: Graph = models::with_mean(4)
        .node("Neg", &["mean"], "y", &[])
        .output("mean", Type::F32)
        .output("y", Type::F32);
    let unnamed = assert_refused(&models::options(two.model(), |_| {}), &["set `output`", "`mean`", "`y`"]);
    assert_eq!(unnamed.options(), ["output"], "a tensor called `mean` is no option");
    assert_refused(&Options::default().settings(Settings::imagenet()), &["own model"]);
    assert_refused(&Options::default().max_fps(0.0), &["`max_fps`"]);
}

#[test]
fn a_failed_inference_or_a_nan_fails_that_frame_only() {
    let [dark, bright] = [0, 255].map(|level| Picture::flat(8, 8, [level; 3]));
    for (model, cause) in
        [(models::nan_when_bright(), "NaN"), (models::fails_when_bright(), "out of data bounds")]
    {
        let mut scorer = Scorer::open(&plain(model.clone())).unwrap();
        let first = scorer.score(&dark.frame()).unwrap();
        for _ in 0..2 {
            assert_says(&scorer.score(&bright.frame()).unwrap_err(), &[cause]);
        }
        assert_eq!(scorer.score(&dark.frame()).unwrap().values, first.values);
        assert_eq!((scorer.stats().scored, scorer.stats().failed), (2, 2));

        let stream = Stream::open(&plain(model)).unwrap();
        stream.submit(&bright.frame()).unwrap();
        assert_says(&stream.next().unwrap().unwrap_err().error, &[cause]);
        stream.submit(&dark.frame()).unwrap();
        assert_eq!(stream.next().unwrap().unwrap().values, first.values);
    }
}

#[test]
fn a_model_over_budget_is_refused_with_both_numbers() {
    let options = plain(models::dense(64, [3, 32, 4]));
    let needed = Stream::open(&options).unwrap().memory().total();
    assert!(Stream::open(&options.clone().memory_budget(needed)).is_ok());
    let error = Stream::open(&options.clone().memory_budget(needed - 1)).unwrap_err();
    assert_eq!(error, Error::MemoryBudget { needed, budget: needed - 1 });
    assert_says(&error, &[&needed.to_string(), &(needed - 1).to_string()]);
    assert!(matches!(Scorer::open(&options.memory_budget(10)), Err(Error::MemoryBudget { budget: 10, .. })));
}

#[test]
#[cfg(target_os = "linux")]
fn an_absent_accelerator_falls_back_to_the_cpu_and_says_why() {
    for requested in [Accelerator::Xnnpack, Accelerator::Nnapi, Accelerator::CoreMl] {
        let mut scorer = Scorer::open(&plain(models::mean(4)).accelerator(requested)).unwrap();
        let provider = scorer.provider();
        assert_eq!((provider.requested, provider.active), (requested, Accelerator::Cpu));
        assert!(provider.fallback.unwrap().contains(&requested.to_string()));
        assert_eq!(scorer.score(&Picture::flat(4, 4, [255; 3]).frame()).unwrap().quality, Some(1.0));
    }
    assert_eq!(Scorer::open(&plain(models::mean(4))).unwrap().provider().fallback, None);
}

#[test]
#[cfg(not(feature = "builtin"))]
fn a_build_without_the_built_in_engine_says_how_to_get_it() {
    assert_refused(&Options::default().engine(framescore::Engine::Builtin), &["lite", "feature `builtin`"]);
}
