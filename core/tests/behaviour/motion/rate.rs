use framescore::Rotation;
use framescore_testkit::{Picture, RawFrame};

use super::*;

#[test]
fn a_scroll_that_lost_most_of_its_frames_has_a_low_rate_as_gaps_and_as_repeats() {
    let page = Canvas::page(320, 1700, 1);
    let mut kept: Vec<usize> = (1..239).collect();
    fastrand::Rng::with_seed(2).shuffle(&mut kept);
    kept.splice(47.., [0, 239]);
    let shown = |index: usize| page.rows(6 * kept.iter().filter(|&&kept| kept <= index).max().unwrap(), 240);
    let gaps = play(&watching(), 60.0, 240, |index| kept.contains(&index).then(|| shown(index)));
    let repeats = play(&watching(), 60.0, 240, |index| Some(shown(index)));
    let fps = gaps.motion().fps.unwrap();
    assert!((fps / (49.0 / 4.0) - 1.0).abs() < 0.15, "{fps}");
    assert_eq!(repeats.motion().fps, Some(fps));
}

#[test]
fn two_pictures_a_second_in_a_faster_file_are_slow_and_not_frozen() {
    let scene = Canvas::scenery(320, 400, 1);
    let judged = play(&watching(), 25.0, 150, |index| {
        Some(scene.rows(index * 2 / 25 * 12, 240).refreshed(index as u64 / 20))
    });
    assert!((judged.motion().fps.unwrap() - 2.0).abs() < 0.05, "{:?}", judged.motion());
    assert_eq!(judged.motion().freezes, []);
}

#[test]
fn a_screen_at_rest_does_not_lower_the_rate_and_the_events_tell_of_both() {
    let page = Canvas::page(320, 900, 1);
    let judged = play(&watching(), 30.0, 210, |index| {
        Some(page.rows(5 * (index.min(60) + index.saturating_sub(150)), 240))
    });
    assert!((judged.motion().fps.unwrap() - 30.0).abs() < 0.01);
    let rates: Vec<_> =
        judged.events(MotionKind::Rate).iter().map(|event| event.fps.map(f64::round)).collect();
    assert_eq!(rates, [Some(30.0), Some(30.0), None, Some(30.0), Some(30.0), None]);
}

#[test]
fn slides_have_no_rate() {
    let judged = play(&watching(), 10.0, 80, |index| Some(Canvas::page(320, 240, index as u64 / 15)));
    assert_eq!((judged.motion().fps, judged.motion().frozen), (None, Duration::ZERO));
}

#[test]
fn a_fall_in_size_is_an_event_and_the_rate_goes_on() {
    let (large, small) = (Canvas::scenery(640, 600, 1), Canvas::scenery(160, 300, 1));
    let judged = play(&watching(), 25.0, 50, |index| {
        Some(if index < 25 { large.rows(4 * index, 360) } else { small.rows(4 * index, 90) })
    });
    let [event] = judged.events(MotionKind::Resized)[..] else { panic!("{:?}", judged.events) };
    assert_eq!((event.start, event.width, event.height), (Duration::from_secs(1), Some(160), Some(90)));
    assert!((judged.motion().fps.unwrap() - 25.0).abs() < 0.01 && judged.motion().freezes.is_empty());
}

#[test]
fn every_format_and_turn_gives_the_same_rate() {
    let page = Picture::screen(203, 260, 1);
    let mut scorer = Scorer::open(&watching()).unwrap();
    for &format in PixelFormat::ALL {
        let pictures: Vec<_> =
            (0..6).map(|step| RawFrame::new(&page.crop(0, 9 * step, 203, 150), format)).collect();
        for rotation in [Rotation::None, Rotation::Clockwise270] {
            scorer.restart();
            for index in 0..18 {
                let frame = pictures[index / 3].frame().with_rotation(rotation);
                scorer.see(&frame.with_timestamp(Duration::from_millis(20 * index as u64))).unwrap();
            }
            let fps = scorer.summary().motion.unwrap().fps;
            assert!(
                fps.is_some_and(|fps| (fps - 50.0 / 3.0).abs() < 0.01),
                "{format:?}, {rotation:?}: {fps:?}"
            );
        }
    }
}

#[test]
fn motion_is_for_those_who_ask_and_for_frames_with_a_time() {
    let canvas = Canvas::flat(64, 64, 90);
    assert_eq!(play(&plain(), 10.0, 2, |_| Some(canvas.clone())).summary.motion, None);
    let (mut scorer, still) = (Scorer::open(&watching()).unwrap(), Picture::flat(8, 8, [9; 3]));
    scorer.score(&still.frame()).unwrap();
    assert_eq!(scorer.summary().motion, None);
    crate::assert_says(&scorer.see(&still.frame()).unwrap_err(), &["no timestamp"]);
}
