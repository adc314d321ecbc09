//! Own models: settings, `pack`, `inspect` and maps.

use framescore_testkit::onnx::Type;
use framescore_testkit::{Picture, models};
use serde_json::json;

use crate::support::*;

const IMAGENET: &str = "--mean 0.485,0.456,0.406 --std 0.229,0.224,0.225";
const UNIT: &str = "--mean 0,0,0 --std 1,1,1";

/// With `means.onnx`, which gives each channel's mean, and `red.png`, whose channels are 1, 0.2 and 0.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("means.onnx", models::channel_means(8));
    desk.save("red.png", &Picture::flat(20, 10, [255, 51, 0]));
    desk
}

#[test]
fn each_setting_reaches_the_model() {
    let desk = desk();
    let softmax = [1.0_f64, 0.2, 0.0].map(|logit| logit.exp() / (1_f64.exp() + 0.2_f64.exp() + 1.0));
    for (flags, expected) in [
        (IMAGENET.into(), vec![0.515 / 0.229, -0.256 / 0.224, -0.406 / 0.225]),
        ("--mean -1 --std 2".into(), vec![1.0, 0.6, 0.5]),
        (format!("{UNIT} --channels bgr"), vec![0.0, 0.2, 1.0]),
        (format!("{UNIT} --fit letterbox --pad 255"), vec![1.0, 0.6, 0.5]),
        (format!("{UNIT} --post softmax"), softmax.to_vec()),
        (format!("{UNIT} --channels bgr --post argmax --class-axis 1 --threads 2"), vec![2.0]),
    ] {
        let values = numbers(&desk.rows(&format!("score red.png --model means.onnx {flags}"))[0]["values"]);
        assert_eq!(values.len(), expected.len(), "{flags}");
        values.iter().zip(expected).for_each(|(&value, expected)| assert_near(value, expected, 1e-4));
    }
    let row = &desk.rows(&format!("score red.png --model means.onnx {UNIT}"))[0];
    assert_eq!(
        [&row["quality"], &row["defects"], &row["shape"]],
        [&json!(null), &json!(null), &json!([1, 3])]
    );
}

#[test]
fn a_packed_model_needs_no_flags_and_flags_still_override_it() {
    let desk = desk();
    desk.run(&format!("pack means.onnx -o means.onnx {UNIT} --index 1")).exits(0);
    assert_near(number(&desk.rows("score red.png --model means.onnx")[0]["quality"]), 0.2, 1e-5);
    assert_near(number(&desk.rows("score red.png --model means.onnx --index 0")[0]["quality"]), 1.0, 1e-5);
}

#[test]
fn a_model_with_external_weights_loads_once_it_is_packed_into_another_folder() {
    let desk = desk();
    let graph = models::with_mean(4).external("weights", &[1], "m.data", 0).node(
        "Mul",
        &["mean", "weights"],
        "y",
        &[],
    );
    desk.write("export/m.onnx", graph.output("y", Type::F32).model());
    desk.write("export/m.data", 2.0_f32.to_le_bytes());
    desk.run(&format!("pack export/m.onnx -o packed.onnx {UNIT}")).exits(0);
    std::fs::remove_dir_all(desk.path("export")).unwrap();
    assert_near(number(&desk.rows("score red.png --model packed.onnx")[0]["quality"]), 0.8, 1e-5);
}

#[test]
fn packing_holds_the_model_to_the_expected_answer() {
    let desk = desk();
    let pack = format!("pack means.onnx -o packed.onnx {UNIT} --reference red.png --expect");
    desk.run(&format!("{pack} -1,0.2,0")).exits(1).says(&["reference check"]);
    assert!(!desk.path("packed.onnx").exists());
    desk.run(&format!("{pack} 1,0.2,0")).exits(0);
    assert_eq!(desk.run("inspect packed.onnx --json").exits(0).rows()[0]["reference_checked"], true);
}

#[test]
fn slips_and_fallbacks_are_warned_of_and_faults_are_named() {
    let desk = desk();
    let score = |flags: &str| desk.run(&format!("score red.png --format jsonl --model {flags}"));
    let swapped = "means.onnx --std 0.485,0.456,0.406 --mean 0.229,0.224,0.225";
    assert_eq!(score(swapped).exits(0).says(&["warning", "swapped"]).rows().len(), 1);
    score("means.onnx --mean 123,116,103 --std 58,57,57").exits(0).says(&["warning", "255"]);
    score(&format!("means.onnx {UNIT} --accelerator nnapi")).exits(0).says(&["warning", "nnapi", "CPU"]);
    score("means.onnx --mean 0").exits(1).says(&["--std"]);
    score(&format!("means.onnx {UNIT} --index 7")).exits(1).says(&["`index` is 7", "(--index)"]);
    score(&format!("means.onnx {UNIT} --output mean")).exits(1).says(&["`output` is `mean`", "(--output)"]);
    desk.run("bench means.onnx --size 8x8 --pad 3").exits(1).says(&["--pad", "--fit"]);
    score(&format!("means.onnx {UNIT} --memory-budget 1KiB")).exits(1).says(&["budget", "1024"]);
    desk.write("model.ptl", "PK\x03\x04");
    score("model.ptl").exits(1).says(&["model.ptl", "torch.onnx.export"]);
}

#[test]
fn a_frame_that_the_model_fails_on_costs_only_itself() {
    let desk = desk();
    desk.write("nan.onnx", models::nan_when_bright());
    desk.write("a.raw", [[0; 64], [255; 64], [9; 64]].concat());
    let call =
        format!("score a.raw --raw gray --size 8x8 --model nan.onnx {UNIT} --format jsonl --stats s.json");
    assert_eq!(column(&desk.run(&call).exits(1).says(&["a.raw: frame 1"]).rows(), "frame"), [0, 2]);
    assert_eq!(desk.json("s.json")["failed"], 1);
}

#[test]
fn inspect_shows_a_fresh_model_and_what_it_lacks() {
    let desk = desk();
    let fresh = desk.run("inspect means.onnx").exits(0).out;
    assert!(fresh.contains("`x` float32 [1, 3, 8, 8]") && fresh.contains("--mean"), "{fresh}");
    let settled = desk.run(&format!("inspect means.onnx {IMAGENET}")).exits(0).out;
    assert!(
        settled.contains("--mean 0.485,0.456,0.406") && settled.contains("--input-size 8x8"),
        "{settled}"
    );
    desk.run(&format!("inspect means.onnx {UNIT} --input-size 9x9")).exits(1).says(&["contradicts"]);
}

#[test]
fn the_memory_that_inspect_states_is_the_budget_that_a_stream_needs() {
    let desk = desk();
    let needed =
        number(&desk.run(&format!("inspect means.onnx {UNIT} --json")).exits(0).rows()[0]["memory"]["total"]);
    let live = |budget: f64| {
        desk.run(&format!("score red.png --live --model means.onnx {UNIT} --memory-budget {budget}"))
    };
    live(needed).exits(0);
    live(needed - 1.0).exits(1).says(&[&needed.to_string()]);
}

#[test]
fn inspect_saves_the_models_view() {
    let desk = desk();
    desk.run(&format!("inspect means.onnx {UNIT} --fit letterbox --pad 9 --image red.png --save view.png"))
        .exits(0);
    let expected = Picture::from_fn(8, 8, |_, y| if (2..6).contains(&y) { [255, 51, 0] } else { [9; 3] });
    assert!(desk.load("view.png") == expected);
}

#[test]
fn dense_outputs_are_saved_as_pictures_that_do_not_overwrite_each_other() {
    let (desk, pictures) = (desk(), [1, 2].map(|seed| Picture::noise(12, 6, seed)));
    desk.save("a/same.png", &pictures[0]);
    desk.save("b/same.png", &pictures[1]);
    let map = |row: &serde_json::Value| desk.load(row["file"].as_str().unwrap());
    for shape in [[1, 3, 6, 12], [1, 6, 12, 3]] {
        desk.write("copy.onnx", models::identity(Type::F32, &shape));
        let score = format!("score a b --model copy.onnx {UNIT} --maps maps");
        assert!(desk.rows(&score).iter().map(map).eq(pictures.clone()));
        let classes = Picture::from_fn(12, 6, |x, y| {
            [(0..3).rev().max_by_key(|&channel| pictures[0].at(x, y)[channel]).unwrap() as u8; 3]
        });
        assert!(map(&desk.rows(&format!("{score} --post argmax"))[0]) == classes);
    }
    desk.run(&format!("score a --model means.onnx {UNIT} --maps maps")).exits(2).says(&["--maps", "1×3"]);
}
