//! Video through ffmpeg, which also makes the fixtures.

use std::process::Command;

use framescore_testkit::Picture;

use crate::clips::{self, troubled_footage};
use crate::support::*;

fn ffmpeg(desk: &Desk, words: &str) {
    let mut command = Command::new("ffmpeg");
    Run::of(command.args(["-v", "error", "-y"]).args(words.split_whitespace()).current_dir(desk.path("")))
        .exits(0);
}

/// With `a.png` and the model that shows what it is fed.
fn desk_with(picture: &Picture) -> Desk {
    let desk = Desk::new();
    desk.save("a.png", picture);
    desk.eye(picture);
    desk
}

#[test]
#[ignore = "needs ffmpeg"]
fn each_frame_of_a_variable_rate_recording_has_one_row_with_its_own_time() {
    let desk = Desk::new();
    // Milliseconds 5000, 5001, 5016, 5081 and so on, to past the hour.
    let times = "-vf settb=1/1000,setpts=5000+N*N*N*N -fps_mode passthrough -enc_time_base 1:1000";
    ffmpeg(&desk, &format!("-f lavfi -i testsrc=s=64x48 -frames:v 46 {times} -c:v ffv1 vfr.mkv"));
    let rows = desk.rows("score vfr.mkv");
    assert_eq!(rows.len(), 46);
    for (frame, row) in (0..).zip(&rows) {
        assert_eq!(row["frame"], frame);
        assert_near(number(&row["time_s"]), f64::from(frame).powi(4) / 1000.0, 1e-6);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn each_matrix_range_and_depth_gives_the_picture_back() {
    let picture = gradient();
    let desk = desk_with(&picture);
    let tagged = |matrix, tag, range| {
        format!(
            "-vf scale=out_color_matrix={matrix}:out_range={range} -colorspace {tag} -color_range {range}"
        )
    };
    let outputs = [
        ("yuv420p", String::new()),
        ("yuv420p", tagged("bt709", "bt709", "tv")),
        ("yuv420p", tagged("bt601", "smpte170m", "pc")),
        ("yuv444p", tagged("bt709", "bt709", "pc")),
        ("yuv420p10le", tagged("bt2020", "bt2020nc", "tv")),
        ("yuv422p10le", tagged("bt709", "bt709", "pc")),
        ("bgr0", String::new()),
    ];
    let each = outputs
        .iter()
        .enumerate()
        .map(|(i, (format, tags))| format!(" {tags} -pix_fmt {format} -c:v ffv1 {i}.mkv"));
    ffmpeg(&desk, &format!("-i a.png {}", each.collect::<String>()));
    let rows = desk.rows("score 0.mkv 1.mkv 2.mkv 3.mkv 4.mkv 5.mkv 6.mkv --model eye.onnx");
    let errors: Vec<_> = rows.iter().map(|row| error(row, &picture)).collect();
    assert!(errors.len() == outputs.len() && errors.iter().all(|&error| error < 2.0), "{errors:?}");
    assert!(error(&desk.rows("score 1.mkv --matrix bt601 --model eye.onnx")[0], &picture) > 3.0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_hdr_tag_is_read_as_the_flag_would_be() {
    let desk = desk_with(&gradient());
    let ten_bits = "-pix_fmt yuv420p10le -c:v ffv1";
    let tag = format!("{ten_bits} -vf setparams=color_trc");
    let tagged = format!("{tag}=smpte2084 pq.mkv {tag}=arib-std-b67 hlg.mkv");
    ffmpeg(&desk, &format!("-i a.png {ten_bits} plain.mkv {tagged}"));
    let seen = |input: &str| desk.rows(&format!("score {input} --model eye.onnx"))[0]["values"].clone();
    for transfer in ["pq", "hlg"] {
        let tagged = seen(&format!("{transfer}.mkv"));
        assert!(tagged == seen(&format!("plain.mkv --transfer {transfer}")) && tagged != seen("plain.mkv"));
    }
}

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
    desk.eye(&part);
    assert!(error(&desk.rows("score phone.mp4 --crop 30,4,30,20 --model eye.onnx")[0], &part) < 2.0);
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
    let rows = desk.rows("score both.h264 --model eye.onnx");
    assert!(rows.len() == 9 && rows.iter().all(|row| error(row, &gradient()) < 2.5));
    assert!(rows.windows(2).all(|pair| number(&pair[0]["time_s"]) < number(&pair[1]["time_s"])));
    // Had ffmpeg scaled every frame to the first one's size, the crop would fit all six.
    desk.write("shrinks.h264", [desk.read("large.h264"), desk.read("small.h264")].concat());
    let run = desk.run("score shrinks.h264 --crop 0,0,100,100 --format jsonl").exits(1).says(&["64×48"]);
    assert_eq!(run.rows().len(), 3);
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
        Run::of(desk.command("score --model eye.onnx --format jsonl --").args(names)).exits(0).rows();
    rows.extend(desk.pipe("score - --model eye.onnx --format jsonl", desk.read("a.mkv")).exits(0).rows());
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
    assert_near(
        number(&desk.run("summary half.mkv").exits(1).rows()[0]["duration_s"]),
        rows.len() as f64 / 25.0,
        0.01,
    );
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
