//! Timestamps as files really have them.

use serde_json::Value;

use super::tools::*;
use crate::support::*;

const MOVING: &str = "-f lavfi -i testsrc2=s=64x48:r=10";

/// With a model that takes no time. Its quality is the picture's brightness.
fn summaries(desk: &Desk, words: &str) -> Vec<Value> {
    desk.write("mean.onnx", framescore_testkit::models::mean(32));
    desk.run(&format!("summary {words} --poor-below 0 --model mean.onnx --mean 0 --std 1")).exits(0).rows()
}

/// Writes the first frames of `source` as `name`, with these timestamps in tenths of a second.
fn stamped(desk: &Desk, source: &str, name: &str, stamps: &[u64]) {
    ffmpeg(desk, &format!("{source} -frames:v {} -c:v libvpx -auto-alt-ref 0 {name}", stamps.len()));
    // In IVF each frame starts with its length and its timestamp.
    let (mut file, mut at) = (desk.read(name), 32);
    for stamp in stamps {
        file[at + 4..][..8].copy_from_slice(&stamp.to_le_bytes());
        at += 12 + u32::from_le_bytes(file[at..][..4].try_into().unwrap()) as usize;
    }
    desk.write(name, file);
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
fn a_segment_that_starts_at_nine_seconds_is_three_long_in_any_container() {
    let desk = Desk::new();
    let names = ["a.mkv", "a.mp4", "a.mov", "a.ts", "a.flv", "a.nut", "a.webm", "a.asf", "sound.mkv"];
    let each = names.map(|name| match name {
        "sound.mkv" => format!(" -map 0 -map 1 -c:a pcm_u8 -output_ts_offset 9 {name}"),
        _ => format!(" -map 0 -output_ts_offset 9 {name}"),
    });
    ffmpeg(&desk, &format!("{MOVING}:d=3 -f lavfi -i sine=d=3:r=8000 {}", each.concat()));
    let summaries = summaries(&desk, &format!("{} --max-still 1", names.join(" ")));
    assert_eq!(column(&summaries, "source"), names);
    for summary in summaries {
        assert!((number(&summary["duration_s"]) - 3.0).abs() < 0.02, "{summary}");
        assert!(summary["passed"] == true && summary["intervals"][0].is_null(), "{summary}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_first_frame_that_stays_for_many_minutes_is_no_stray() {
    let desk = Desk::new();
    stamped(&desk, &MOVING.replace("64x48", "320x240"), "hung.ivf", &[0, 7000, 7001, 7002]);
    assert_stretches(&summaries(&desk, "hung.ivf")[0]["intervals"], &[(0.0, 700.0)], 1e-3);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_frame_that_stays_is_scored_though_it_falls_between_ticks() {
    let desk = Desk::new();
    stamped(&desk, MOVING, "rest.ivf", &[0, 1, 2, 3, 4, 5, 6, 7, 20, 21]);
    assert_eq!(column(&desk.rows("score rest.ivf --score-fps 2"), "frame"), [0, 5, 7, 8]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_timeline_goes_on_over_a_reset_and_past_a_stray() {
    let desk = Desk::new();
    stamped(&desk, MOVING, "reset.ivf", &[100, 101, 102, 0, 1, 2]);
    stamped(&desk, MOVING, "zero.ivf", &[50_000, 50_001, 0, 50_003, 50_004, 50_005]);
    stamped(&desk, MOVING, "first.ivf", &[0, 50_001, 50_002, 50_003, 50_004, 50_005]);
    stamped(&desk, MOVING, "leap.ivf", &[0, 1, 2, 50_000, 4, 5]);
    let three = "-frames:v 3 -bf 0";
    ffmpeg(&desk, &format!("{MOVING} {three} -output_ts_offset 10 late.ts {three} early.ts"));
    desk.write("joined.ts", [desk.read("late.ts"), desk.read("early.ts")].concat());
    let names = "reset.ivf zero.ivf first.ivf leap.ivf joined.ts";
    for (frame, row) in (0..6).cycle().zip(desk.rows(&format!("score {names}"))) {
        assert!((number(&row["time_s"]) - f64::from(frame) / 10.0).abs() < 1e-3, "{row}");
    }
    let summaries = summaries(&desk, names);
    assert_eq!(column(&summaries, "frames"), [6; 5]);
    summaries.iter().for_each(|summary| assert_near(number(&summary["duration_s"]), 0.6, 1e-3));
}

#[test]
#[ignore = "needs ffmpeg"]
fn black_with_swapped_timestamps_is_one_interval() {
    let desk = Desk::new();
    let stamps: Vec<_> =
        (0..30).map(|frame| if matches!(frame % 10, 4 | 5) { frame ^ 1 } else { frame }).collect();
    stamped(&desk, "-f lavfi -i color=black:s=64x48:r=10", "black.ivf", &stamps);
    let summary = &summaries(&desk, "black.ivf")[0];
    let intervals = summary["intervals"].as_array().unwrap();
    assert_eq!(column(intervals, "kind"), ["black"], "{summary}");
    assert_near(number(&intervals[0]["longest_s"]), 3.0, 1e-3);
}
