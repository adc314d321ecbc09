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
    // Eight frames whose mean is 0.8 and two of black, at ten a second.
    let (lit, black) = ([[184; 32], [224; 32]].concat(), vec![0; 64]);
    desk.write("clip", [lit.repeat(3), black.repeat(2), lit.repeat(5)].concat());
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
fn black_and_blank_are_found_whatever_an_own_model_can_see() {
    let desk = Desk::new();
    desk.write("own.onnx", models::mean(8));
    let gate = |picture: &Picture| {
        let own = "--model own.onnx --mean 0 --std 1 --fit letterbox";
        desk.pipe(&format!("summary - {RAW} {own} --max-blank 1"), picture.rgb.repeat(2 * FPS))
    };
    gate(&flat(0)).exits(3).says(&["black for 2.00 s"]);
    gate(&flat(255)).exits(3).says(&["blank for 2.00 s"]);
    // At 8×8 this is one grey.
    gate(&Picture::noise(320, 240, 1)).exits(0);
}

#[test]
fn a_hang_on_an_empty_screen_is_still_and_poor_unless_it_has_a_limit_of_its_own() {
    let desk = Desk::new();
    for level in [0, 255] {
        let gate =
            |flags: &str| desk.pipe(&format!("summary - {RAW} {flags}"), flat(level).rgb.repeat(2 * FPS));
        gate("--max-still 1").exits(3).says(&["for 2.00 s", "--max-still 1"]);
        gate("--max-poor 1").exits(3).says(&["for 2.00 s", "--max-poor 1"]);
        gate("--max-still 1 --max-poor 1 --max-blank 3").exits(0);
    }
}

#[test]
fn scoring_less_often_changes_no_verdict() {
    let (desk, scene, mut clip) = (Desk::new(), sample("sharp.png"), Clip::default());
    let blurred = scene.blurred(4);
    // All but the flash at 2 s fall between whole seconds, at which frames are scored.
    clip.add("good", 1.05, |frame| pan(&scene, frame));
    clip.add("passing", 0.9, |_| flat(0));
    clip.add("good", 0.05, |frame| pan(&scene, frame));
    desk.write("black", clip.bytes());
    clip.frames[21..39].fill(pan(&scene, 21));
    clip.add("passing", 0.1, |_| flat(255));
    clip.add("good", 1.0, |frame| pan(&scene, frame));
    clip.add("passing", 0.8, |frame| pan(&blurred, frame));
    clip.add("good", 0.6, |frame| pan(&scene, frame));
    desk.write("rest", clip.bytes());
    for (call, code, is_thinned) in [
        ("black --max-blank 0.5", 3, true),
        ("black --max-blank 0.9", 0, true),
        ("rest --max-blank 0.5", 0, true),
        ("rest --max-blank 0.05", 3, true),
        ("rest --max-still 0.8", 3, true),
        ("rest --max-still 0.9", 0, true),
        ("rest --max-poor 0.5", 3, false),
        ("rest --min-quality 0.4", 0, false),
    ] {
        let [all, few] = ["", "--score-fps 1"]
            .map(|rate| desk.run(&format!("summary {call} {RAW} {rate}")).exits(code).rows().remove(0));
        let stretches = |summary: &serde_json::Value| {
            let intervals = summary["intervals"].as_array().unwrap().iter();
            intervals.filter(|interval| interval["kind"] != "poor").cloned().collect::<Vec<_>>()
        };
        assert_eq!((&few["failures"], stretches(&few)), (&all["failures"], stretches(&all)), "{call}");
        assert_eq!(few["frames"] != all["frames"], is_thinned, "{call}");
    }
}

#[test]
fn a_limit_on_time_is_refused_for_stills() {
    let desk = Desk::new();
    (0..3).for_each(|frame| desk.save(format!("frames/{frame}.png"), &flat(0)));
    for flag in ["--max-blank", "--max-still", "--max-poor", "--min-fps", "--max-frozen"] {
        for call in ["summary frames", "report frames/0.png -o r.html"] {
            assert_eq!(
                desk.run(&format!("{call} {flag} 1")).exits(2).says(&["0.png", "still", flag]).out,
                ""
            );
        }
    }
    assert!(!desk.path("r.html").exists());
    desk.run("summary frames --min-height 240").exits(0);
    desk.run("summary frames --min-quality 0.5").exits(3);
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
