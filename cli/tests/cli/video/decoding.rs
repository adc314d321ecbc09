//! Geometry, names and damage.

use super::tools::*;
use crate::clips::{self, troubled_footage};
use crate::support::*;

#[test]
#[ignore = "needs ffmpeg"]
fn a_phone_held_upright_is_scored_and_cropped_as_it_is_shown() {
    let (upright, desk) = (gradient(), Desk::new());
    desk.save("sideways.png", &upright.turned(3));
    ffmpeg(&desk, "-i sideways.png -pix_fmt yuv420p -qp 0 sideways.mp4");
    // The track's matrix for a quarter turn clockwise, as phones write it.
    let mut file = desk.read("sideways.mp4");
    let matrix = file.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
    file[matrix..][..20].copy_from_slice(&[0, 1 << 16, 0, -1 << 16, 0].map(i32::to_be_bytes).concat());
    desk.write("phone.mp4", file);
    let part = upright.crop(30, 4, 30, 20);
    desk.echo_model(&part);
    assert!(error(&desk.rows("score phone.mp4 --crop 30,4,30,20 --model echo.onnx")[0], &part) < 2.0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_size_that_changes_mid_stream_is_scored_at_each_size() {
    let desk = desk_with(&gradient());
    let three = "-frames:v 3 -pix_fmt yuv420p -qp 0";
    ffmpeg(&desk, &format!("-loop 1 -i a.png {three} small.h264 -s 192x144 {three} large.h264"));
    desk.write(
        "both.h264",
        [desk.read("small.h264"), desk.read("large.h264"), desk.read("small.h264")].concat(),
    );
    let rows = desk.rows("score both.h264 --model echo.onnx");
    assert!(rows.len() == 9 && rows.iter().all(|row| error(row, &gradient()) < 2.5));
    assert!(rows.windows(2).all(|pair| number(&pair[0]["time_s"]) < number(&pair[1]["time_s"])));
    // Had ffmpeg scaled every frame to the first one's size, the crop would fit all six.
    desk.write("shrinks.h264", [desk.read("large.h264"), desk.read("small.h264")].concat());
    let run = desk.run("score shrinks.h264 --crop 0,0,100,100 --format jsonl").exits(1).says(&["64×48"]);
    assert_eq!(run.rows().len(), 3);
    let size = |start_s, width, height| serde_json::json!({ "start_s": start_s, "width": width, "height": height, "parts": 1 });
    let sizes = [size(0.0, 64, 48), size(0.12, 192, 144), size(0.24, 64, 48)];
    assert_eq!(desk.run("summary both.h264").exits(0).rows()[0]["sizes"].as_array().unwrap(), &sizes);
}

#[test]
#[ignore = "needs ffmpeg"]
fn any_name_and_a_pipe_give_the_same_rows_for_an_odd_size() {
    let picture = gradient().crop(0, 0, 63, 47);
    let desk = desk_with(&picture);
    ffmpeg(&desk, "-loop 1 -i a.png -frames:v 2 -pix_fmt yuv420p -c:v ffv1 a.mkv");
    let names = ["-i.mkv", "concat:a.mkv|a.mkv", "pipe:0", "100%d [x] 'é\".MKV", "line\n[error] x.png"];
    names.iter().for_each(|name| desk.write(name, desk.read("a.mkv")));
    let mut rows =
        Run::of(desk.command("score --model echo.onnx --format jsonl --").args(names)).exits(0).rows();
    rows.extend(desk.pipe("score - --model echo.onnx --format jsonl", desk.read("a.mkv")).exits(0).rows());
    assert_eq!(column(&rows, "time_s"), [0.0, 0.04].repeat(names.len() + 1));
    assert!(rows.iter().all(|row| error(row, &picture) < 2.5));
}

#[test]
#[ignore = "needs ffmpeg"]
fn broken_videos_are_named_and_what_they_hold_is_scored() {
    let desk = Desk::new();
    ffmpeg(&desk, "-f lavfi -i testsrc=s=64x48:d=2 -c:v ffv1 whole.mkv -pix_fmt yuv420p whole.mp4");
    ffmpeg(&desk, "-f lavfi -i sine=d=0.1 sound.mp4");
    for name in ["whole.mkv", "whole.mp4"] {
        let whole = desk.read(name);
        desk.write(name.replace("whole", "half"), &whole[..whole.len() / 2]);
    }
    desk.write("list.mp4", "ffconcat version 1.0\nfile whole.mkv\n");
    let run = desk.run("score half.mp4 sound.mp4 list.mp4 half.mkv --format jsonl").exits(1);
    let rows = run.rows();
    assert!(
        (15..35).contains(&rows.len()) && rows.iter().all(|row| row["source"] == "half.mkv"),
        "{}",
        rows.len()
    );
    run.says(&["half.mp4", "truncated"])
        .says(&["half.mkv", "truncated"])
        .says(&["sound.mp4", "no video"])
        .says(&["list.mp4"]);
    // Its header still claims two seconds, but nothing froze for the missing one.
    let summary = &desk.run("summary half.mkv --max-still 9").exits(1).says(&["gate", "whole"]).rows()[0];
    assert_near(number(&summary["duration_s"]), rows.len() as f64 / 25.0, 0.01);
    assert_eq!(summary["passed"], false);
}

#[test]
#[ignore = "needs ffmpeg"]
fn stretches_and_best_frames_survive_an_encoder() {
    let (desk, clip) = (Desk::new(), troubled_footage());
    desk.write("clip", clip.bytes());
    let raw = format!("-f rawvideo -pix_fmt rgb24 -s 320x240 -r {}", clips::FPS);
    ffmpeg(&desk, &format!("{raw} -i clip -pix_fmt yuv420p -preset veryfast -crf 20 -g 25 clip.mp4"));
    clip.assert_found(&desk.run("summary clip.mp4").exits(0).rows()[0]);
    clip.assert_good(&desk.rows("best clip.mp4 -n 6 --out best"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn anamorphic_video_is_saved_as_a_player_shows_it() {
    let (desk, shown) = (Desk::new(), sample("sharp.png").crop(60, 60, 192, 108));
    desk.save("a.png", &shown);
    let stored = |size, name| format!(" -frames:v 2 -vf setsar=1,scale={size} -pix_fmt yuv420p -qp 0 {name}");
    let each =
        [stored("144:108", "wide.mp4"), stored("192:72", "tall.ts"), stored("96:108,setsar=1", "plain.mp4")];
    ffmpeg(&desk, &format!("-loop 1 -i a.png {}", each.concat()));
    // Here only the container knows the shape.
    ffmpeg(&desk, "-i plain.mp4 -c copy -aspect 16:9 told.mkv");
    for (call, expected) in [
        ("wide.mp4", shown.clone()),
        ("tall.ts", shown.clone()),
        ("told.mkv", shown.clone()),
        ("wide.mp4 --rotate 90", shown.turned(1)),
        ("wide.mp4 --crop 0,0,72,108", shown.crop(0, 0, 96, 108)),
    ] {
        desk.run(&format!("best {call} -n 1 --out best --force")).exits(0);
        let saved = desk.load("best/best-01.png");
        assert_eq!((saved.width, saved.height), (expected.width, expected.height), "{call}");
        let apart = saved.rgb.iter().zip(&expected.rgb).map(|(a, b)| usize::from(a.abs_diff(*b)));
        assert!(apart.sum::<usize>() < 8 * saved.rgb.len(), "{call}");
    }
}
