//! `summary` and its gate.

use framescore_testkit::{Picture, models};

use crate::clips::*;
use crate::support::*;

#[test]
fn every_stretch_is_found_with_no_false_one_and_the_gate_says_where() {
    let (desk, clip) = (Desk::new(), troubled_footage());
    desk.write("clip", clip.bytes());
    let run = desk
        .run(&format!("summary clip {RAW} --max-blank 1.2 --max-still 1 --max-poor 1"))
        .exits(3)
        .says(&["clip", "blank for 1.50 s from 0:09.000 to 0:10.500", "--max-blank"])
        .says(&["still", "from 0:03.500 to 0:05.000", "--max-still"])
        .says(&["poor", "from 0:06.000 to 0:07.500", "--max-poor"]);
    assert!(!run.err.contains("black"), "one second of black is within the limit");
    let summary = &run.rows()[0];
    clip.assert_found(summary);
    clip.assert_good(summary["best"].as_array().unwrap());
    assert_eq!((&summary["frames"], &summary["duration_s"]), (&210.into(), &10.5.into()));
    assert_near(number(&summary["defects_s"]["blur"]), 1.5, 0.25);
    assert_eq!(summary["passed"], false);
    let version = &desk.run("inspect --json").exits(0).rows()[0]["version"];
    assert!(version.is_string() && summary["model_version"] == *version, "{summary}");
}

#[test]
fn the_gate_holds_mean_quality_and_short_limits_exactly() {
    let desk = Desk::new();
    desk.write("mean.onnx", models::mean(8));
    // Eight frames of 0.8 and two of black, at ten a second.
    desk.write("clip", [204, 204, 204, 0, 0, 204, 204, 204, 204, 204].map(|level| [level; 64]).concat());
    let gate = |flags: &str| {
        desk.run(&format!(
            "summary clip {flags} --raw gray --size 8x8 --fps 10 --model mean.onnx --mean 0 --std 1"
        ))
    };
    assert_eq!(gate("--min-quality 0.63 --max-blank 0.2 --max-still 0.5").exits(0).rows()[0]["passed"], true);
    gate("--min-quality 0.65").exits(3).says(&["0.640", "0:00.300", "frame 3"]);
    gate("--max-blank 0.1").exits(3).says(&["black", "0:00.300 to 0:00.500"]);
    gate("--max-still 0.4").exits(3).says(&["still", "0:00.500 to 0:01.000"]);
    gate("missing --max-blank 0.1").exits(1);
}

#[test]
fn blank_stretches_of_any_colours_add_up_and_those_apart_do_not() {
    let (desk, scene) = (Desk::new(), screen(1));
    let barred = Picture::from_fn(320, 240, |x, y| if y < 10 { scene.at(x, y + 100) } else { [0; 3] });
    let gate = |stretches: &[(f64, &Picture)]| {
        let mut clip = Clip::default();
        stretches.iter().for_each(|&(seconds, picture)| clip.add("passing", seconds, |_| picture.clone()));
        desk.pipe(&format!("summary - {RAW} --max-blank 2"), clip.bytes())
    };
    let (black, white) = (&flat(0), &flat(255));
    gate(&[(1.8, black), (1.8, white)])
        .exits(3)
        .says(&["black or blank for 3.60 s from 0:00.000 to 0:03.600"]);
    gate(&[(0.5, &scene), (0.8, white), (0.8, &barred), (0.8, white), (0.5, &scene)])
        .exits(3)
        .says(&["2.40 s from 0:00.500 to 0:02.900"]);
    gate(&[(0.3, black), (0.3, white)].repeat(4)).exits(3).says(&["2.40 s"]);
    gate(&[(1.8, black), (0.3, &scene), (1.8, white)]).exits(0);
}

const OWN: &str = "--raw gray --size 8x8 --fps 10 --model own.onnx --mean 0 --std 1";

#[test]
fn a_recording_that_was_not_all_scored_does_not_pass() {
    let desk = Desk::new();
    desk.write("own.onnx", models::nan_when_bright());
    desk.write("all", [255; 3 * 64]);
    desk.write("some", [[60; 64], [255; 64]].concat());
    desk.write("short", [60; 100]);
    desk.write("none", [60; 2 * 64]);
    let run = desk.run(&format!("summary all some short none {OWN} --min-quality -9")).exits(1);
    assert_eq!(column(&run.rows(), "passed"), [false, false, false, true]);
    run.says(&["gate: all", "failed on 3"]).says(&["gate: short", "whole"]);
}

#[test]
fn an_own_model_checks_for_black_and_warns_that_it_cannot_for_blank() {
    let desk = Desk::new();
    desk.write("own.onnx", models::mean(8));
    let gate = |level| desk.pipe(&format!("summary - {OWN} --max-blank 1"), vec![level; 20 * 64]);
    gate(0).exits(3).says(&["black for 2.00 s"]);
    gate(255).exits(0).says(&["warning", "--max-blank", "only for black"]);
}

#[test]
fn frames_that_the_model_fails_on_hold_no_score() {
    let desk = Desk::new();
    desk.write("own.onnx", models::nan_when_bright());
    let run =
        desk.pipe(&format!("summary - {OWN} --max-blank 1"), [vec![0; 64], vec![255; 98 * 64]].concat());
    let summary = &run.exits(1).rows()[0];
    assert!(summary["frames"] == 1 && summary["intervals"][0].is_null(), "{summary}");
    assert_eq!(summary["failures"].as_array().unwrap(), &["the model failed on 98 of its frames"]);
}

#[test]
fn percentiles_are_true_on_any_scale() {
    let desk = Desk::new();
    desk.write("own.onnx", models::mean(8));
    let ramp: Vec<u8> = (0..=100).flat_map(|level| [level; 64]).collect();
    // These make the quality the grey level, and the level less 51.
    for (mean, least) in [(0.0, 0.0), (0.2, -51.0)] {
        let model = format!("--model own.onnx --mean {mean} --std {}", 1.0 / 255.0);
        let summary =
            &desk.pipe(&format!("summary - --raw gray --size 8x8 {model}"), ramp.clone()).exits(0).rows()[0];
        for (name, level) in [("min", 0.0), ("p10", 10.0), ("p50", 50.0), ("p90", 90.0), ("max", 100.0)] {
            assert_near(number(&summary["quality"][name]), least + level, 1.0);
        }
    }
}
