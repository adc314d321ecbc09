use framescore::{Event, Limits, Stream, Topic};

use super::freezes::shown;
use super::*;

/// Which of the scene's frames comes at an index, if any does.
type Shown<'a> = &'a dyn Fn(usize) -> Option<usize>;

impl Canvas {
    /// With a sensor's grain, new in each frame.
    fn filmed(mut self, frame: usize) -> Self {
        let mut dice = fastrand::Rng::with_seed(frame as u64);
        self.levels.iter_mut().for_each(|level| *level = level.saturating_add_signed(dice.i8(-3..=3)));
        self
    }
}

fn pan(scene: &Canvas, frame: usize) -> Canvas {
    scene.rows(3 * frame, 240).filmed(frame)
}

fn broken_limits(judged: &Judged) -> Vec<&'static str> {
    let mut limits = Limits::default();
    (limits.min_fps, limits.max_frozen) = (Some(12.0), Some(Duration::from_secs(1)));
    judged.summary.check(&limits).iter().filter_map(|violation| violation.limit).collect()
}

#[test]
fn a_camera_that_stops_is_frozen_however_that_ends_and_a_screen_is_resting() {
    let scene = Canvas::scenery(320, 700, 1);
    let hangs = |index: usize| Some(index.min(30));
    let buffers = |index: usize| Some(index.min(30) + index.saturating_sub(69));
    let falls_silent = |index: usize| (!(31..70).contains(&index)).then(|| buffers(index)).flatten();
    let ways: [(Shown, f64); 3] = [(&hangs, 4.0), (&buffers, 2.8), (&falls_silent, 2.8)];
    for (frame, end) in ways {
        let [camera, screen] = [watching(), screen()]
            .map(|options| play(&options, 25.0, 100, |index| Some(pan(&scene, frame(index)?))));
        assert_eq!((camera.summary.content, screen.summary.content), (Content::Camera, Content::Screen));
        assert_spans(&spans(&camera.motion().freezes), &[(1.2, end)], 1e-6);
        assert_spans(&camera.intervals(IntervalKind::Still), &[(1.2, end)], 1e-6);
        assert_eq!((broken_limits(&camera), broken_limits(&screen)), (vec!["max_frozen"], vec![]));
        assert_eq!(camera.motion().idle, []);
    }
}

#[test]
fn a_room_that_falls_quiet_is_not_frozen_and_keeps_its_rate() {
    let scene = Canvas::scenery(320, 700, 1);
    let judged = play(&watching(), 25.0, 150, |index| Some(scene.rows(3 * index.min(30), 240).filmed(index)));
    assert_eq!((judged.summary.content, &judged.motion().freezes[..]), (Content::Camera, &[][..]));
    assert!((judged.motion().fps.unwrap() - 25.0).abs() < 0.01);
}

#[test]
fn a_camera_that_dies_in_a_quiet_moment_is_frozen_once_it_stays_dead() {
    let scene = Canvas::scenery(320, 700, 1);
    let judged =
        play(&watching(), 25.0, 200, |index| Some(scene.rows(3 * index.min(30), 240).filmed(index.min(100))));
    assert_spans(&spans(&judged.motion().freezes), &[(4.0, 8.0)], 1e-6);
}

#[test]
fn only_a_screen_passes_a_rate_without_ever_moving() {
    let picture = Canvas::scenery(320, 240, 1);
    let broken = Content::ALL.iter().map(|&content| {
        broken_limits(&play(&watching().content(content), 25.0, 50, |_| Some(picture.clone())))
    });
    assert_eq!(broken.collect::<Vec<_>>(), [vec!["min_fps"], vec!["min_fps"], vec![]]);
}

#[test]
fn steps_backwards_do_not_count_towards_the_rate() {
    let page = Canvas::scenery(320, 900, 1);
    let options = watching().content(Content::Camera);
    let judged =
        play(&options, 30.0, 90, |index| Some(page.rows(3 * (index / 3 * 3 + [0, 2, 1][index % 3]), 240)));
    assert!((judged.motion().fps.unwrap() - 20.0).abs() < 1.0, "{:?}", judged.motion());
}

#[test]
fn a_freeze_is_announced_within_a_second_of_its_start_and_again_at_its_end() {
    let (scene, mut scorer, mut told) =
        (Canvas::scenery(320, 700, 1), Scorer::open(&watching()).unwrap(), vec![]);
    for index in 0..120 {
        scorer.see(&pan(&scene, shown(index, &[(25, 100)])).frame(index as f64 / 25.0)).unwrap();
        let events =
            std::iter::from_fn(|| scorer.next_motion()).filter(|event| event.kind != MotionKind::Rate);
        told.extend(events.map(|event| (event.kind, event.start.as_secs_f64(), index)));
    }
    assert!(
        matches!(told[..], [(MotionKind::FreezeStarted, 1.0, ..=50), (MotionKind::Freeze, 1.0, 100..=105)]),
        "{told:?}"
    );
}

#[test]
fn a_live_camera_whose_frames_stop_coming_is_frozen_by_the_clock() {
    let (scene, stream) = (Canvas::scenery(320, 400, 1), Stream::open(&watching()).unwrap());
    stream.assume_content(Content::Camera);
    (0..10).for_each(|index| _ = stream.submit(&pan(&scene, index).frame(index as f64 / 10.0)).unwrap());
    let started = stream.topics().listen(Topic::Motion, None).find_map(|event| match event {
        Event::Motion(event) if event.kind == MotionKind::FreezeStarted => Some(event.start),
        _ => None,
    });
    assert_eq!(started, Some(Duration::from_millis(900)));
}
