//! Real recordings, which are kept beside the checkout.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::*;

#[test]
#[ignore = "needs ../shared"]
fn real_clips_have_the_frames_and_times_that_ffprobe_lists() {
    let clips = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/clips");
    let desk = Desk::new();
    desk.write("mean.onnx", framescore_testkit::models::mean(8));
    let clips: Vec<_> = std::fs::read_dir(clips).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!clips.is_empty());
    for clip in clips {
        let probe = "-v error -select_streams V:0 -show_entries frame=best_effort_timestamp_time -of default=nw=1:nk=1";
        let listed = Run::of(Command::new("ffprobe").args(probe.split(' ')).arg(&clip)).exits(0).out;
        let times: Vec<f64> = listed.lines().map(|time| time.parse().unwrap()).collect();
        let mut score =
            desk.command("score --format jsonl --model mean.onnx --mean 0 --std 1 --resize bilinear");
        let rows = Run::of(score.arg(&clip)).exits(0).rows();
        assert_eq!(rows.len(), times.len(), "{clip:?}");
        rows.iter()
            .zip(&times)
            .for_each(|(row, time)| assert_near(number(&row["time_s"]), time - times[0], 1e-4));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_pictures_score_alike_on_both_engines() {
    fn flat(value: &Value) -> Vec<f64> {
        match value {
            Value::Array(items) => items.iter().flat_map(flat).collect(),
            Value::Object(fields) => fields.values().flat_map(flat).collect(),
            other => other.as_f64().into_iter().collect(),
        }
    }
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    let pictures = ["screens", "photos"].map(|folder| std::fs::read_dir(data.join(folder)).unwrap());
    let pictures = pictures.into_iter().flatten().map(|entry| entry.unwrap().path());
    let pictures: Vec<_> = pictures.filter(|path| path.extension().is_some_and(|it| it == "webp")).collect();
    let [expected, found] = ["onnxruntime", "builtin"].map(|engine| {
        let (desk, words) = (Desk::new(), format!("score --format jsonl --tiles --engine {engine}"));
        flat(&Run::of(desk.command(&words).args(&pictures)).exits(0).rows().into())
    });
    assert!(found.len() == expected.len() && found.len() > 100 * pictures.len());
    let worst = found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).reduce(f64::max).unwrap();
    println!("over {} pictures the engines differ by up to {worst:e}", pictures.len());
    assert!(worst <= 1e-3);
}
