//! Activity, idle time and `--score-fps`, on desktops that are drawn here.

use std::io::Write;

use serde_json::Value;

use crate::support::*;

const WIDTH: usize = 1920;
const FPS: usize = 10;

/// 1080p, in grey.
struct Desktop(Vec<u8>);

impl Desktop {
    /// With a few lines of 14-pixel text.
    fn editor() -> Self {
        let mut desktop = Self(vec![245; WIDTH * 1080]);
        (0..800).for_each(|i| desktop.letter(200 + i % 100 * 8, 200 + i / 100 * 20, i));
        desktop
    }

    fn fill(&mut self, x: usize, y: usize, width: usize, height: usize, level: u8) {
        self.0.chunks_mut(WIDTH).skip(y).take(height).for_each(|row| row[x..][..width].fill(level));
    }

    /// Three strokes, one pixel wide.
    fn letter(&mut self, x: usize, y: usize, which: usize) {
        self.fill(x, y, 6, 10, 245);
        self.fill(x + which % 2 * 5, y, 1, 10, 40);
        self.fill(x, y + 2 + which % 3, 6, 1, 40);
        self.fill(x, y + 9 - which % 4, 6, 1, 40);
    }

    /// The summary of `seconds` in which `draw` changes it before each frame.
    fn summary(mut self, seconds: usize, flags: &str, draw: impl Fn(&mut Self, usize)) -> Value {
        let desk = Desk::new();
        let mut child = desk.spawn(&format!("summary - --raw gray --size 1920x1080 --fps {FPS} {flags}"));
        let mut stdin = child.stdin.take().unwrap();
        for frame in 0..seconds * FPS {
            draw(&mut self, frame);
            stdin.write_all(&self.0).unwrap();
        }
        drop(stdin);
        Run::from(child.wait_with_output().unwrap()).exits(0).rows().remove(0)
    }
}

#[test]
fn typing_is_neither_still_nor_idle_however_few_frames_are_scored() {
    for flags in ["", "--score-fps 0.5"] {
        let typing = |desktop: &mut Desktop, frame| desktop.letter(200 + frame / 2 * 8, 400, frame / 2);
        let summary = Desktop::editor().summary(6, &format!("--max-still 1 --max-frozen 0 {flags}"), typing);
        assert_stretches(&summary["motion"]["idle"], &[], 0.0);
    }
}

#[test]
fn a_caret_or_a_spinner_is_idle_and_passes_any_rate() {
    let caret = |desktop: &mut Desktop, frame: usize| desktop.fill(200, 400, 1, 16, [0, 245][frame / 5 % 2]);
    let spinner = |desktop: &mut Desktop, frame: usize| {
        let angle = frame as f64 * std::f64::consts::TAU / 8.0;
        desktop.fill(940, 520, 40, 40, 245);
        desktop.fill((957.0 + 14.0 * angle.cos()) as usize, (537.0 + 14.0 * angle.sin()) as usize, 6, 6, 40);
    };
    for draw in [caret, spinner] as [fn(&mut Desktop, usize); 2] {
        let summary = Desktop::editor().summary(6, "--min-fps 30 --max-frozen 0 --score-fps 1", draw);
        assert!(summary["motion"]["fps"].is_null(), "{summary}");
        assert_stretches(&summary["motion"]["idle"], &[(0.0, 6.0)], 1.0);
    }
}

#[test]
fn black_survives_a_moving_pointer() {
    let summary = Desktop(vec![0; WIDTH * 1080]).summary(2, "", |desktop, frame| {
        desktop.0.fill(0);
        (0..20)
            .for_each(|row| desktop.fill(500 + 40 * frame, 300 + 15 * frame + row, 1 + row * 2 / 3, 1, 255));
    });
    assert_eq!(summary["intervals"][0]["kind"], "black");
    assert_stretches(&summary["intervals"], &[(0.0, 2.0)], 0.0);
}

#[test]
fn what_is_ignored_or_too_faint_is_no_activity() {
    let typing = |desktop: &mut Desktop, frame| desktop.letter(200 + frame * 8, 400, frame);
    let summary =
        Desktop::editor().summary(3, "--ignore 0.9,0,0.1,0.1 --ignore 0,0.35,1,0.05 --score-fps 1", typing);
    assert_stretches(&summary["motion"]["idle"], &[(0.0, 3.0)], 0.0);
    let idle = |sensitivity: f32| {
        let faint = |desktop: &mut Desktop, frame: usize| desktop.fill(200 + frame * 48, 600, 48, 48, 241);
        let summary =
            Desktop::editor().summary(3, &format!("--sensitivity {sensitivity} --score-fps 1"), faint);
        summary["motion"]["idle"].as_array().unwrap().len()
    };
    assert_eq!([idle(0.0), idle(1.0)], [1, 0]);
}

#[test]
fn a_lower_scoring_rate_takes_the_first_frame_of_each_tick_and_names_frames_by_their_place() {
    let (desk, clip) = (Desk::new(), crate::clips::troubled_footage());
    desk.write("clip", clip.bytes());
    let call = format!("clip {} --score-fps 4", crate::clips::RAW);
    let rows = desk.rows(&format!("score {call}"));
    assert_eq!(column(&rows, "frame"), (0..210).step_by(5).collect::<Vec<_>>());
    let summary = &desk.run(&format!("summary {call}")).exits(0).rows()[0];
    assert_eq!((&summary["frames"], &summary["duration_s"]), (&42.into(), &10.5.into()));
    assert_near(number(&summary["motion"]["fps"]), 20.0, 1.0);
    let best = summary["best"].as_array().unwrap();
    clip.assert_good(best);
    best.iter().for_each(|best| assert_near(number(&best["frame"]), 20.0 * number(&best["time_s"]), 1e-3));
}
