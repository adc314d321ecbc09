//! The shutter and the stretches' best frames, as far as the command line's tests cannot reach them.

use std::time::Duration;

use framescore::{Event, Hint, Moment, Options, Region, Scorer, Shutter, Stream};
use framescore_testkit::{Picture, models};

use crate::{assert_refused, assert_says};

const STEP: Duration = Duration::from_millis(100);

#[test]
fn a_page_that_trembles_in_its_region_is_taken_and_its_best_frame_has_a_thumbnail() {
    let (page, mut rng) = (Picture::page(970, 730, 1), fastrand::Rng::with_seed(1));
    let options = Options::default().shutter(Shutter::page()).best_frames(0).thumbnails(960, 720);
    let (mut scorer, mut views) = (Scorer::open(&options).unwrap(), Vec::new());
    let region = Region { x: 0.25, y: 0.25, width: 0.5, height: 0.5 };
    for frame in 0..10 {
        let view = page.crop(rng.usize(..=10), rng.usize(..=10), 960, 720);
        let score = scorer.score(&view.frame().with_region(region).unwrap().with_timestamp(frame * STEP));
        assert_eq!(score.unwrap().guidance.unwrap().hint, None);
        views.push(view.crop(240, 180, 480, 360));
    }
    let Some(Moment::Shutter { sequence, .. }) = scorer.next_moment() else { panic!("it did not fire") };
    let captured = scorer.captured().unwrap().sequence;
    assert!(captured <= sequence && scorer.thumbnail(captured).unwrap().rgb == views[captured as usize].rgb);
}

#[test]
fn the_subject_may_change_with_every_frame_and_leaves_the_score_alone() {
    let page = Picture::page(640, 480, 1);
    let page = page.mixed(&page.blurred(3), |x, _| f32::from(x >= 320));
    let mut scorer = Scorer::open(&Options::default().shutter(Shutter::page())).unwrap();
    let [sharp, soft] = [-0.1, 0.6].map(|x| {
        let frame = page.frame().with_subject(Region { x, y: 0.1, width: 0.55, height: 0.8 });
        scorer.score(&frame.unwrap()).unwrap()
    });
    assert_eq!([&sharp, &soft].map(|score| score.guidance.unwrap().hint), [None, Some(Hint::OutOfFocus)]);
    assert_eq!(sharp.quality, soft.quality);
    for (x, width) in [(1.0, 0.5), (0.2, 0.0), (f32::NAN, 0.5), (0.0, 640.0)] {
        let refused = page.frame().with_subject(Region { x, y: 0.0, width, height: 1.0 }).unwrap_err();
        assert_says(&refused, &["`subject`", "fractions"]);
    }
}

#[test]
fn it_waits_while_the_app_finds_no_subject_and_then_takes_even_the_same_page_again() {
    let (page, whole) = (Picture::page(640, 480, 1), Region { x: 0.0, y: 0.0, width: 1.0, height: 1.0 });
    for shutter in [Shutter::page(), Shutter::face()] {
        let (mut scorer, mut time) = (Scorer::open(&Options::default().shutter(shutter)).unwrap(), STEP);
        // The firings, and the last hint.
        let mut show = |subject: Region, frames: usize| {
            let mut seen = (0, None);
            for _ in 0..frames {
                time += STEP;
                let frame = page.frame().with_subject(subject).unwrap().with_timestamp(time);
                let guidance = scorer.score(&frame).unwrap().guidance.unwrap();
                seen = (seen.0 + u32::from(guidance.fired), guidance.hint);
                if guidance.fired {
                    scorer.reset_shutter();
                }
            }
            seen
        };
        assert_eq!(show(Region::EMPTY, 20), (0, Some(Hint::NoSubject)));
        assert_eq!(show(whole, 30), (1, None));
        assert_eq!(show(Region::EMPTY, 1), (0, Some(Hint::NoSubject)));
        assert_eq!(show(whole, 30), (1, None));
    }
}

#[test]
fn a_subject_of_any_size_in_a_frame_of_any_size_gets_guidance() {
    for shutter in [Shutter::page(), Shutter::face()] {
        let mut scorer = Scorer::open(&Options::default().shutter(shutter)).unwrap();
        let cases = [(1, 1, 0.0, 1.0), (3, 500, 0.999, 1e-6), (500, 40, 0.0, 1e-6), (64, 64, 0.5, 2.0)];
        for (frame, (width, height, from, side)) in (0..).zip(cases) {
            let (picture, subject) =
                (Picture::noise(width, height, 1), Region { x: from, y: from, width: side, height: side });
            let score =
                scorer.score(&picture.frame().with_subject(subject).unwrap().with_timestamp(frame * STEP));
            assert!((0.0..1.0).contains(&score.unwrap().guidance.unwrap().progress));
        }
    }
}

#[test]
fn a_stream_tells_of_each_stretch_but_a_black_one() {
    let stream =
        Stream::open(&models::options(models::mean(8), |_| {}).live(false).best_every(3 * STEP)).unwrap();
    for (frame, level) in (0..).zip([90, 200, 120, 0, 0, 0, 60, 70]) {
        stream.submit(&Picture::flat(8, 8, [level; 3]).frame().with_timestamp((70 + frame) * STEP)).unwrap();
        stream.next().unwrap().unwrap();
    }
    stream.finish();
    let reader = stream.reader();
    let picks = std::iter::from_fn(|| reader.next_event()).filter_map(|event| match event {
        Event::Picked(frame) => Some(frame.sequence),
        _ => None,
    });
    assert_eq!(picks.collect::<Vec<_>>(), [1, 7]);
}

#[test]
fn options_that_cannot_work_are_refused() {
    assert_refused(
        &models::options(models::mean(8), |_| {}).shutter(Shutter::face()),
        &["`preset`", "default model"],
    );
    assert_refused(&Options::default().best_every(Duration::ZERO), &["`best_every`", "0.001"]);
    let mut shutter = Shutter::page();
    shutter.max_glare = f32::NAN;
    assert_refused(&Options::default().shutter(shutter), &["`max_glare`"]);
}
