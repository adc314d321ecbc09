//! `score --live`.

use framescore_testkit::models;

use crate::support::*;

fn ramp(frames: u8) -> Vec<u8> {
    (0..frames).flat_map(|level| [level; 64]).collect()
}

#[test]
fn a_capped_stream_drops_frames_counts_them_and_still_scores_the_last() {
    let desk = Desk::new();
    desk.write("mean.onnx", models::mean(8));
    let call = "score - --live --max-fps 0.001 --raw gray --size 8x8 --model mean.onnx --mean 0 --std 1";
    let rows = desk.pipe(&format!("{call} --format jsonl --stats s.json"), ramp(200)).exits(0).rows();
    assert!(rows.len() <= 2 && rows.last().unwrap()["frame"] == 199, "{rows:?}");
    for row in &rows {
        assert_near(number(&row["quality"]) * 255.0, number(&row["frame"]), 0.01);
        assert_near(number(&row["time_s"]) * 30.0, number(&row["frame"]), 0.01);
    }
    let stats = desk.json("s.json");
    let counts = ["submitted", "scored", "dropped", "failed", "in_flight"].map(|name| &stats[name]);
    assert_eq!(counts, [200, rows.len(), 200 - rows.len(), 0, 0]);
}

#[test]
fn drop_new_keeps_the_first_frame_instead() {
    let call = "score - --live --drop-new --max-fps 0.001 --raw gray --size 8x8 --format jsonl";
    assert_eq!(column(&Desk::new().pipe(call, ramp(50)).exits(0).rows(), "frame"), [0]);
}

#[test]
fn a_file_waits_for_each_frames_time() {
    let desk = Desk::new();
    desk.write("slow.raw", ramp(3));
    // Frame 1 is due in 1,000 seconds, so only pacing can make frame 0 the only one submitted.
    let mut child = desk.spawn("score slow.raw --live --raw gray --size 8x8 --fps 0.001 --format jsonl");
    assert_eq!(next_row(&mut child)["frame"], 0);
    assert!(child.try_wait().unwrap().is_none());
    child.kill().unwrap();
    assert_eq!(Run::from(child.wait_with_output().unwrap()).out, "");
}

#[test]
fn stills_score_as_they_do_without_it() {
    let desk = Desk::new();
    desk.save("shots/1.png", &gradient());
    desk.save("shots/2.png", &sample("sharp.png"));
    assert_eq!(desk.rows("score shots --live --stats s.json"), desk.rows("score shots"));
    assert_eq!(desk.json("s.json")["scored"], 2);
}
