//! Hints and holds, from findings that are made up.

use std::time::Duration;

use super::hints::Faults;
use super::inspector::Findings;
use super::trigger::Trigger;
use super::*;
use crate::motion::Miniature;
use crate::sample::Pixels;
use crate::system::memory::Ledger;
use crate::{Areas, Event, Guidance, Hint, Moment, Score};

const STEP: Duration = Duration::from_millis(50);

struct Camera {
    trigger: Trigger,
    miniature: Miniature,
    moments: Vec<Event>,
    frame: u32,
}

impl Camera {
    fn new() -> Self {
        let miniature = Miniature::new(&Pixels::new(8, 8, 1, 0, &mut Ledger::default()).unwrap());
        Self { trigger: Trigger::new(Shutter::page()), miniature, moments: Vec::new(), frame: 0 }
    }

    /// Twenty frames a second, for which `findings` gets the number within this call.
    fn show(&mut self, frames: u32, findings: impl Fn(u32) -> Findings) -> Vec<Guidance> {
        let mut show = |findings: Findings| {
            let (sequence, timestamp) = (self.frame.into(), self.frame * STEP);
            let areas = Some(Areas::new([0.0, 0.01 * findings.faults[Hint::Glare], 0.0]));
            let score = Score { sequence, timestamp, quality: Some(0.7), areas, ..Score::default() };
            self.trigger.push(&score, &self.miniature, Some(&findings), timestamp);
            self.trigger.advance(timestamp, &mut self.moments);
            self.frame += 1;
            self.trigger.guidance(&score)
        };
        (0..frames).map(|frame| show(findings(frame))).collect()
    }
}

fn with(levels: &[(Hint, f32)]) -> Findings {
    let mut faults = Faults::default();
    levels.iter().for_each(|&(hint, level)| faults[hint] = level);
    Findings { faults, steady_since: Some(Duration::ZERO), ..Findings::default() }
}

fn hints(shown: &[Guidance]) -> Vec<Option<Hint>> {
    shown.chunk_by(|a, b| a.hint == b.hint).map(|run| run[0].hint).collect()
}

fn firings(shown: &[Guidance]) -> Vec<usize> {
    (0..shown.len()).filter(|&frame| shown[frame].fired).collect()
}

#[test]
fn progress_rises_through_the_hold_whose_best_frame_is_captured() {
    let mut camera = Camera::new();
    let shown = camera.show(14, |frame| Findings { soft: if frame == 4 { 0.0 } else { 0.1 }, ..with(&[]) });
    let tenths: Vec<_> = shown.iter().map(|shown| (10.0 * shown.progress).round() as u8).collect();
    assert_eq!(tenths, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]);
    assert_eq!((firings(&shown), hints(&shown)), (vec![10], vec![None]));
    assert_eq!(
        camera.moments.pop(),
        Some(Event::Moment(Moment::Shutter { sequence: 10, timestamp: 10 * STEP }))
    );
    assert_eq!(camera.trigger.captured.map(|frame| frame.sequence), Some(4));
}

#[test]
fn the_hint_is_the_one_to_act_on_first_and_then_the_next() {
    let mut camera = Camera::new();
    let mut shown =
        camera.show(20, |_| with(&[(Hint::OutOfFocus, 9.0), (Hint::Glare, 5.0), (Hint::TooDark, 1.1)]));
    shown.extend(camera.show(20, |_| with(&[(Hint::OutOfFocus, 9.0), (Hint::Glare, 5.0)])));
    shown.extend(camera.show(20, |_| with(&[(Hint::OutOfFocus, 9.0)])));
    assert!(shown.iter().all(|shown| shown.progress == 0.0));
    shown.extend(camera.show(20, |_| with(&[])));
    assert_eq!(hints(&shown), [Some(Hint::TooDark), Some(Hint::Glare), Some(Hint::OutOfFocus), None]);
    assert!(matches!(firings(&shown)[..], [70..=73]), "a whole hold after the last fault: {shown:?}");
}

#[test]
fn faults_that_hover_about_their_limits_or_take_turns_do_not_flicker() {
    for period in 1..5 {
        let swing = |frame: u32, by: f32| if (frame / period).is_multiple_of(2) { by } else { -by };
        let hovering = Camera::new().show(100, |frame| with(&[(Hint::Glare, 1.0 + swing(frame, 0.1))]));
        assert_eq!(hints(&hovering), [Some(Hint::Glare)]);
        let turns = |frame| {
            with(&[(Hint::Glare, 1.1 + swing(frame, 0.4)), (Hint::OutOfFocus, 1.1 - swing(frame, 0.4))])
        };
        assert_eq!(hints(&Camera::new().show(100, turns)), [Some(Hint::Glare)], "{period}");
    }
}

#[test]
fn glare_is_never_said_of_a_frame_that_has_none() {
    let has_glare = |frame: usize| frame < 8 && frame != 5;
    let shown =
        Camera::new().show(30, |frame| with(&[(Hint::Glare, 5.0 * f32::from(has_glare(frame as usize)))]));
    assert!(
        shown.iter().enumerate().all(|(frame, shown)| (shown.hint == Some(Hint::Glare)) == has_glare(frame))
    );
    assert!(matches!(firings(&shown)[..], [18..=21]), "a whole hold after the last glare: {shown:?}");
}

#[test]
fn one_bad_frame_does_not_break_a_hold_and_is_neither_fired_on_nor_captured() {
    for bad in [with(&[(Hint::OutOfFocus, 9.0)]), Findings { is_broken: true, ..with(&[]) }] {
        let mut camera = Camera::new();
        let shown =
            camera.show(14, |frame| if frame == 10 { Findings { soft: -1.0, ..bad } } else { with(&[]) });
        assert_eq!((firings(&shown), hints(&shown)), (vec![11], vec![None]));
        assert_eq!(camera.trigger.captured.map(|frame| frame.sequence), Some(0));
    }
}

#[test]
fn a_reset_waits_for_a_new_scene_and_a_retake_does_not() {
    let mut camera = Camera::new();
    camera.show(12, |_| with(&[]));
    camera.trigger.reset();
    let waiting = Guidance { awaits_new_scene: true, ..Guidance::default() };
    assert_eq!(camera.show(30, |_| with(&[])), [waiting; 30]);
    assert_eq!(firings(&camera.show(30, |_| Findings { is_new_scene: true, ..with(&[]) })), [10]);
    camera.trigger.retake();
    assert_eq!(firings(&camera.show(30, |_| with(&[]))), [10]);
}

#[test]
fn a_preset_does_not_fire_on_a_camera_that_has_stopped_sending() {
    let mut camera = Camera::new();
    camera.show(3, |_| with(&[]));
    assert_eq!(camera.trigger.advance(Duration::from_secs(9), &mut camera.moments), None);
    assert_eq!(camera.moments.pop(), None);
}
