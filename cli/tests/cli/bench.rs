//! `bench` and `soak`. Nothing here judges a time.

use framescore_testkit::models;

use crate::support::*;

#[test]
fn without_a_model_the_default_one_is_timed() {
    let rows = Desk::new().rows("bench --runs 4 --raw nv12 --size 640x360");
    assert_eq!((rows.len(), &rows[0]["model"], &rows[0]["inferences"]), (1, &"default".into(), &4.into()));
    let [submit, infer, total] = ["submit_ms", "infer_ms", "total_ms"].map(|stage| {
        let [mean, stdev, p50, p99] =
            ["mean", "stdev", "p50", "p99"].map(|name| number(&rows[0][stage][name]));
        assert!(0.0 < p50 && p50 <= p99 && mean <= p99 && stdev < p99);
        mean
    });
    assert!(submit + infer <= total);
}

#[test]
fn frames_differ_even_for_a_model_that_sees_one_pixel() {
    let desk = Desk::new();
    desk.write("dot.onnx", models::mean(1));
    for format in ["rgba", "gray", "grayf32", "i420", "p010"] {
        let rows =
            desk.rows(&format!("bench dot.onnx --layout nchw --runs 150 --raw {format} --resize bilinear"));
        assert_eq!(rows[0]["inferences"], 150);
    }
}

#[test]
fn a_bad_model_is_reported_and_the_others_get_their_csv_rows() {
    let desk = Desk::new();
    desk.write("=a.onnx", models::mean(8));
    desk.write("broken.onnx", "not a model");
    desk.write("b.onnx", models::channel_means(8));
    let run = desk.run("bench =a.onnx broken.onnx b.onnx --runs 2 --size 64x64 --format csv");
    let out = run.exits(1).says(&["broken.onnx"]).out;
    let names: Vec<_> = out.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(names, ["model", "./=a.onnx", "b.onnx"]);
    assert!(out.contains(",infer_ms_mean,infer_ms_stdev,"));
}

/// Times `steps`² different models with first layers from 3 to 960 wide, the largest of 33 MB.
fn peak_follows_the_largest_model(steps: i64, runs: u32) {
    let (desk, count) = (Desk::new(), steps * steps);
    for model in 0..count {
        let (first, second) = (3 + 957 * (model / steps) / (steps - 1), 3 + model % steps);
        let second = if model % steps == steps - 1 { first.max(second) } else { second };
        desk.write(format!("{model}.onnx"), models::classifier(4, [3, first, second]));
    }
    let peak = |models: Vec<i64>| {
        let names: String = models.iter().map(|model| format!(" {model}.onnx")).collect();
        let rows = desk.rows(&format!("bench --runs {runs} --size 64x64 {names}"));
        assert_eq!(rows.len(), models.len());
        number(&rows[rows.len() - 1]["peak_memory_bytes"]) / f64::from(1 << 20)
    };
    // Shuffled, since sizes that only grow are kind to an allocator.
    let mut all: Vec<_> = (0..count).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut all);
    let (alone, together) = (peak(vec![count - 1]), peak(all));
    println!("| `bench` on {count} models against the largest alone | {:.2}× | 1.1× |", together / alone);
    assert!(together <= 1.1 * alone, "{together} MiB against {alone} MiB");
}

#[test]
fn memory_follows_the_largest_of_25_models() {
    peak_follows_the_largest_model(5, 2);
}

#[test]
#[ignore = "writes 1 GB of models and takes a minute"]
fn memory_follows_the_largest_of_1600_models() {
    peak_follows_the_largest_model(40, 30);
}

#[test]
fn a_short_soak_passes_on_each_engine_with_counts_that_add_up() {
    for engine in framescore::Engine::ALL {
        let seen =
            &Desk::new().run(&format!("soak --frames 4000 --json --engine {engine}")).exits(0).rows()[0];
        let count = |name: &str| number(&seen[name]);
        assert_eq!(count("submitted"), 4000.0 + count("warm_up_frames"));
        assert_eq!(count("submitted"), count("scored") + count("dropped"));
        assert!(count("inferences") > count("warm_up_inferences"));
        assert!(count("resident_highest_bytes") > count("stream_bytes"));
        assert_eq!(seen["engine"], engine.name());
    }
}

#[test]
fn a_soak_fails_if_the_model_does() {
    let desk = Desk::new();
    desk.write("nan.onnx", models::nan_when_bright());
    desk.run("soak --frames 100 --model nan.onnx --mean 0 --std 1 --resize bilinear")
        .exits(1)
        .says(&["failed"]);
}
