//! A closed pipe and Ctrl-C.

use std::io::Write;
use std::process::{Child, Command};

use crate::support::*;

fn ctrl_c(child: &Child) {
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
}

#[test]
fn a_closed_pipe_ends_an_endless_input_quietly() {
    for live in ["", "--live"] {
        let desk = Desk::new();
        let mut child = desk
            .spawn(&format!("score /dev/urandom --raw gray --size 8x8 --format jsonl --stats s.json {live}"));
        next_row(&mut child);
        drop(child.stdout.take());
        assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).err, "");
        assert!(number(&desk.json("s.json")["scored"]) >= 1.0);
    }
}

#[test]
fn ctrl_c_ends_a_wait_for_input_with_rows_and_statistics_written() {
    for live in ["", "--live"] {
        let desk = Desk::new();
        let mut child =
            desk.spawn(&format!("score - --raw gray --size 8x8 --format jsonl --stats s.json {live}"));
        let mut stdin = child.stdin.take().unwrap();
        for frame in 0..3 {
            stdin.write_all(&[frame * 50; 64]).unwrap();
            assert_eq!(
                next_row(&mut child)["frame"],
                frame,
                "a row is written before the next frame arrives"
            );
        }
        ctrl_c(&child);
        assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(130).err, "");
        assert_eq!(desk.json("s.json")["scored"], 3);
    }
}

#[test]
fn ctrl_c_prints_the_rows_that_waited_to_be_sorted() {
    let desk = Desk::new();
    desk.write("mean.onnx", framescore_testkit::models::mean(8));
    let call =
        "score - --raw gray --size 512x512 --sort quality --format jsonl --model mean.onnx --mean 0 --std 1";
    let mut child = desk.spawn(call);
    let mut stdin = child.stdin.take().unwrap();
    // Ever darker, and more than the pipe and the reader can hold.
    (0..8).for_each(|frame| stdin.write_all(&vec![200 - 20 * frame; 512 * 512]).unwrap());
    ctrl_c(&child);
    let rows = Run::from(child.wait_with_output().unwrap()).exits(130).rows();
    assert!(rows.len() > 1 && rows.iter().rev().enumerate().all(|(frame, row)| row["frame"] == frame));
}

#[test]
fn an_interrupted_report_covers_what_was_scored_and_says_so() {
    let desk = Desk::new();
    let mut child = desk.spawn("report - --raw gray --size 512x512 -o r.html");
    let mut stdin = child.stdin.take().unwrap();
    // More than the pipe and the reader can hold, so some frames have been scored when this returns.
    stdin.write_all(&vec![99; 8 * 512 * 512]).unwrap();
    ctrl_c(&child);
    Run::from(child.wait_with_output().unwrap()).exits(130);
    assert!(String::from_utf8(desk.read("r.html")).unwrap().contains("interrupted"));
}

#[test]
fn an_interrupted_summary_does_not_pass() {
    let desk = Desk::new();
    let mut child = desk.spawn("summary - --raw gray --size 512x512 --max-still 9");
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(&vec![99; 8 * 512 * 512]).unwrap();
    ctrl_c(&child);
    let run = Run::from(child.wait_with_output().unwrap()).exits(130).says(&["gate", "interrupted"]);
    assert_eq!(run.rows()[0]["passed"], false);
}
