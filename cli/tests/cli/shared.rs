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

fn data(path: &str) -> String {
    format!("{}/../../shared/data/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Codes what ffmpeg makes of `inputs` and `filters` as `a.mkv`.
fn filtered(desk: &Desk, inputs: &[&str], filters: &str) {
    let mut ffmpeg = Command::new("ffmpeg");
    inputs.iter().for_each(|input| _ = ffmpeg.args(["-i", &data(input)]));
    let output = "-v error -y -an -fps_mode passthrough -preset veryfast -pix_fmt yuv420p";
    Run::of(ffmpeg.args(["-filter_complex", filters]).args(output.split(' ')).arg(desk.path("a.mkv")))
        .exits(0);
}

#[test]
#[ignore = "needs ../shared"]
fn a_call_that_dies_fails_and_a_calm_speaker_has_the_full_rate() {
    let (desk, gate) = (Desk::new(), "summary a.mkv --score-fps 1 --min-fps 12 --max-frozen 1");
    for (filters, says) in [
        ("trim=0:2,tpad=stop_mode=clone:stop_duration=8", "freezes add up"),
        ("loop=40:1:35,setpts=N/25/TB", "freezes add up"),
        ("setpts='PTS+gte(N,35)*1.6/TB'", "freezes add up"),
        ("trim=end_frame=1,tpad=stop_mode=clone:stop=99", "never moves"),
    ] {
        filtered(&desk, &["talking/pwij3p.mpg"], filters);
        desk.run(gate).exits(3).says(&[says]);
    }
    filtered(&desk, &["talking/pwij3p.mpg"], "trim=0:2");
    assert_near(number(&desk.run(gate).exits(0).rows()[0]["motion"]["fps"]), 25.0, 1.5);
}

#[test]
#[ignore = "needs ../shared"]
fn speakers_who_take_turns_and_fall_silent_are_neither_frozen_nor_choppy() {
    let desk = Desk::new();
    let speakers = ["bbaf2n", "brbk7n", "lbax4n", "swiz3n"].map(|name| format!("talking/{name}.mpg"));
    filtered(&desk, &speakers.each_ref().map(String::as_str), "concat=n=4");
    desk.run("summary a.mkv --score-fps 1 --max-frozen 0").exits(0);
    Run::of(desk.command("summary --content camera --min-fps 23").arg(data(&speakers[1]))).exits(0);
}

#[test]
#[ignore = "needs ../shared"]
fn rests_between_taps_and_a_quiet_room_are_no_freezes_and_typing_is_not_idle() {
    for (clip, content) in [
        ("recordings/keyboard-controller__modal-integration-demo.mp4", "screen"),
        ("recordings/telephoto__edge_detection_before.mp4", "screen"),
        ("clips/telephoto__edge_detection_after.mp4", "screen"),
        ("recordings/vscode-python__dataviewer.gif", "screen"),
        ("clips/sample-videos__bottle-detection.mp4", "camera"),
    ] {
        let desk = Desk::new();
        let summary =
            Run::of(desk.command("summary --max-frozen 0").arg(data(clip))).exits(0).rows().remove(0);
        assert_eq!(summary["content"], content, "{clip}");
        assert!(content == "camera" || summary["motion"]["idle"][0].is_null(), "{summary}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_title_card_is_no_cover_and_frames_out_of_order_lower_the_rate() {
    let (desk, bee) = (Desk::new(), ["clips/assets-for-api-docs__bee.mp4"]);
    for (ground, ink) in [
        ("color=white:1280x720:30:2", "black"),
        ("gradients=1280x720:30:navy:orange:seed=1,trim=end_frame=1,loop=59:1", "yellow"),
    ] {
        let text = format!("drawtext=text='The life of bees':fontsize=120:fontcolor={ink}:x=150:y=300");
        filtered(&desk, &bee, &format!("{ground},setpts=N/30/TB,{text}[card];[card][0]concat"));
        for rate in ["", "--score-fps 5"] {
            let best = desk.run(&format!("summary a.mkv {rate}")).exits(0).rows()[0]["best"].clone();
            let times: Vec<_> = best.as_array().unwrap().iter().map(|best| number(&best["time_s"])).collect();
            assert!(!times.is_empty() && times.iter().all(|&time| time >= 2.0), "{times:?}");
        }
    }
    filtered(&desk, &bee, "shuffleframes=0 2 1");
    let fps = number(&desk.run("summary a.mkv --score-fps 1").exits(0).rows()[0]["motion"]["fps"]);
    assert!((17.0..23.0).contains(&fps), "{fps}");
}

#[test]
#[ignore = "needs ../shared"]
fn rolling_bands_on_a_page_are_flicker_and_hold_the_shutter() {
    let page =
        std::fs::read_dir(data("pages")).unwrap().map(|entry| entry.unwrap().file_name()).min().unwrap();
    let (desk, page) = (Desk::new(), format!("pages/{}", page.to_string_lossy()));
    let found = ["", ",geq=lum='lum(X,Y)*(.72+.28*cos(Y/19+N))':cb='cb(X,Y)':cr='cr(X,Y)'"].map(|bands| {
        filtered(&desk, &[&page], &format!("scale=540:720,format=yuv420p,loop=39:1,setpts=N/25/TB{bands}"));
        let rows = desk.rows("capture a.mkv");
        let flickers =
            desk.run("summary a.mkv --score-fps 1").exits(0).rows()[0]["motion"]["flickers"].clone();
        (rows.iter().any(|row| row["fired"] == true), rows[39]["hint"] == "flicker", number(&flickers))
    });
    assert_eq!(found, [(true, false, 0.0), (false, true, 1.0)]);
}
