//! Summaries, intervals and best frames, from recordings whose stretches are known.

use std::time::Duration;

use framescore::{IntervalKind, Limits, Moment, Options, PixelFormat, Rect, Rotation, Scorer, Summary};
use framescore_testkit::onnx::Type;
use framescore_testkit::{Picture, RawFrame, models};

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Shows each picture for its number of milliseconds.
pub fn record<'a>(scorer: &mut Scorer, shots: impl IntoIterator<Item = (&'a Picture, u64)>) -> Summary {
    let mut now = Duration::ZERO;
    for (picture, millis) in shots {
        scorer.score(&picture.frame().with_timestamp(now)).unwrap();
        now += ms(millis);
    }
    scorer.end_at(now);
    scorer.summary()
}

fn stretches(summary: &Summary) -> Vec<(IntervalKind, u128, u128)> {
    summary
        .intervals
        .iter()
        .map(|interval| (interval.kind, interval.start.as_millis(), interval.end.as_millis()))
        .collect()
}

/// A scorer whose quality is the frame's brightness.
pub fn brightness() -> Scorer {
    Scorer::open(&models::options(models::mean(28), |_| {})).unwrap()
}

pub fn grey(level: u8) -> Picture {
    Picture::flat(28, 28, [level; 3])
}

#[test]
fn frames_that_are_only_seen_make_the_same_black_blank_and_still_stretches() {
    let screens = [1, 2, 3].map(|seed| Picture::screen(180, 320, seed));
    let flats = [0, 255].map(|level| Picture::flat(180, 320, [level; 3]));
    let (pictures, mut dice) = ([&screens[..], &flats].concat(), fastrand::Rng::with_seed(1));
    let shots = (0..60).flat_map(|_| std::iter::repeat_n(dice.usize(..pictures.len()), dice.usize(1..15)));
    let shots: Vec<_> = shots.collect();
    for options in [Options::default(), Options::default().motion(Default::default())] {
        let [all, few] = [1, 7].map(|every| {
            let mut scorer = Scorer::open(&options).unwrap();
            for (index, &shot) in shots.iter().enumerate() {
                let frame = pictures[shot].frame().with_timestamp(ms(100 * index as u64));
                if index % every == 3 % every { scorer.score(&frame).map(drop) } else { scorer.see(&frame) }
                    .unwrap();
            }
            let summary = scorer.summary();
            assert_eq!(summary.frames as usize, (3 % every..shots.len()).step_by(every).len());
            let mut limits = Limits::default();
            limits.max_blank = Some(Duration::ZERO);
            (summary.duration, stretches(&summary), summary.check(&limits))
        });
        assert!(all.1.len() > 15 && all.2[0].intervals.len() > 9, "{all:?}");
        assert_eq!(few, all);
    }
}

#[test]
fn black_blank_still_and_poor_stretches_are_found_exactly() {
    let [a, b] = [1, 2].map(|seed| Picture::screen(360, 640, seed));
    let (soft_a, soft_b, white) = (a.blurred(4), b.blurred(4), Picture::flat(360, 640, [255; 3]));
    let protected =
        Picture::from_fn(360, 640, |x, y| if (30..600).contains(&y) { [0; 3] } else { a.at(x, y) });
    let shots = [
        (&a, 300),
        (&protected, 1500),
        (&b, 300),
        (&white, 600),
        (&a, 700),
        (&a, 800),
        (&soft_b, 400),
        (&soft_a, 400),
        (&b, 500),
    ];
    let mut scorer = Scorer::open(&Options::default()).unwrap();
    let summary = record(&mut scorer, shots);
    use IntervalKind::*;
    assert_eq!(
        stretches(&summary),
        [(Black, 300, 1800), (Blank, 2100, 2700), (Still, 2700, 4200), (Poor, 4200, 5000)]
    );
    assert_eq!((summary.frames, summary.duration, summary.defects.blur), (9, ms(5500), ms(800)));

    let moments: Vec<_> = std::iter::from_fn(|| scorer.next_moment()).collect();
    let expected = summary
        .intervals
        .iter()
        .flat_map(|&i| [Moment::IntervalStarted { kind: i.kind, start: i.start }, Moment::IntervalEnded(i)]);
    assert_eq!(moments, expected.collect::<Vec<_>>());
}

#[test]
fn intervals_do_not_chatter() {
    // 0.4 is 102. Quality wavers around it, and one good frame interrupts.
    let levels = [200, 90, 200, 95, 108, 96, 110, 90, 250, 90, 108, 95, 200, 220, 200].map(grey);
    let summary = record(&mut brightness(), levels.iter().map(|picture| (picture, 100)));
    assert_eq!(stretches(&summary), [(IntervalKind::Poor, 300, 1200)]);
}

#[test]
fn percentiles_are_weighted_by_time() {
    let (dim, bright) = (grey(51), grey(204));
    let quality =
        record(&mut brightness(), [(&dim, 50), (&dim, 50), (&dim, 100), (&bright, 800)]).quality.unwrap();
    let found = [quality.min, quality.p10, quality.p50, quality.p90, quality.max, quality.mean];
    crate::assert_close(&found, &[0.2, 0.2, 0.8, 0.8, 0.8, 0.68], 0.005);
}

#[test]
fn past_256_intervals_they_merge_and_none_is_lost() {
    let (black, bright) = (grey(0), grey(200));
    let summary = record(&mut brightness(), [(&black, 500), (&bright, 500)].repeat(700));
    assert_eq!(summary.intervals.len(), 256);
    assert_eq!(summary.intervals.iter().map(|interval| interval.parts).sum::<u32>(), 700);
    assert_eq!(summary.intervals.iter().map(|interval| interval.covered).sum::<Duration>(), ms(700 * 500));
    assert!(summary.intervals.iter().all(|interval| interval.longest == ms(500) && interval.parts <= 4));
}

/// Shows `picture` at each timestamp, and ends at the last.
fn show(scorer: &mut Scorer, picture: &Picture, timestamps: &[u64]) -> Summary {
    let (end, timestamps) = timestamps.split_last().unwrap();
    for &millis in timestamps {
        assert_eq!(scorer.score(&picture.frame().with_timestamp(ms(millis))).unwrap().timestamp, ms(millis));
    }
    scorer.end_at(ms(*end));
    scorer.summary()
}

#[test]
fn when_timestamps_start_again_the_timeline_goes_on() {
    let summary = show(&mut brightness(), &grey(0), &[10_000, 10_100, 10_200, 0, 100, 200, 300]);
    assert_eq!(
        (stretches(&summary), summary.duration),
        (vec![(IntervalKind::Black, 10_000, 10_600)], ms(600))
    );
}

#[test]
fn swapped_timestamps_do_not_split_an_interval() {
    let mut timestamps: Vec<_> = (0..=120).map(|frame| 25 * frame).collect();
    timestamps.chunks_exact_mut(10).for_each(|ten| ten.swap(4, 5));
    let summary = show(&mut brightness(), &grey(0), &timestamps);
    assert_eq!((stretches(&summary), summary.duration), (vec![(IntervalKind::Black, 0, 3000)], ms(3000)));
}

#[test]
fn a_stray_timestamp_adds_no_time_but_a_real_gap_does() {
    let duration = |timestamps: &[u64]| show(&mut brightness(), &grey(200), timestamps).duration;
    for (place, stray) in [(0, 0), (1, 0), (2, 0), (3, 0), (2, 90_000_000)] {
        let mut timestamps = [0, 100, 200, 300, 400].map(|time| 5_000_000 + time);
        timestamps[place] = stray;
        assert_eq!(duration(&timestamps), ms(400), "{timestamps:?}");
    }
    let (black, bright) = (grey(0), grey(200));
    let summary = record(&mut brightness(), [(&bright, 100), (&black, 7_200_000), (&bright, 100)]);
    assert_eq!(stretches(&summary), [(IntervalKind::Black, 100, 7_200_100)]);
}

#[test]
fn failed_frames_hold_no_score_and_one_does_not_split_an_interval() {
    let with_failures = |fails: fn(u64) -> bool| {
        let mut scorer = Scorer::open(&models::options(models::nan_when_bright(), |_| {})).unwrap();
        for frame in 0..99 {
            let picture = grey(if fails(frame) { 255 } else { 0 });
            assert_eq!(scorer.score(&picture.frame().with_timestamp(ms(100 * frame))).is_err(), fails(frame));
        }
        scorer.end_at(ms(9900));
        (stretches(&scorer.summary()), scorer.summary().duration)
    };
    assert_eq!(with_failures(|frame| frame > 0), (vec![], ms(100)));
    assert_eq!(with_failures(|frame| frame % 3 == 1), (vec![(IntervalKind::Black, 0, 9900)], ms(6600)));
}

#[test]
fn a_model_that_answers_from_0_to_100_has_true_percentiles() {
    let percent = models::with_mean(28).constant("hundred", Type::F32, &[], &[100.0_f32]);
    let model = percent.node("Mul", &["mean", "hundred"], "y", &[]).output("y", Type::F32).model();
    let pictures: Vec<_> = (1..=255).map(grey).collect();
    let mut scorer = Scorer::open(&models::options(model, |_| {})).unwrap();
    let quality = record(&mut scorer, pictures.iter().map(|picture| (picture, 40))).quality.unwrap();
    crate::assert_close(&[quality.p10, quality.p50, quality.p90], &[10.0, 50.0, 90.0], 0.5);
}

#[test]
fn the_summary_names_the_model_and_keeps_the_lowest_of_any_number_of_sizes() {
    let model = models::with_mean(2).output("mean", Type::F32).metadata("framescore.model_version", "7");
    let mut scorer = Scorer::open(&models::options(model.model(), |_| {})).unwrap();
    for frame in 0..600 {
        let picture = Picture::flat(8, if frame == 5 { 2 } else { 8 + frame % 2 }, [9; 3]);
        scorer.score(&picture.frame().with_timestamp(ms(frame as u64))).unwrap();
    }
    let summary = scorer.summary();
    assert_eq!(summary.model_version.as_deref(), Some("7"));
    let lowest = summary.sizes.iter().min_by_key(|size| size.height).unwrap();
    assert_eq!(
        (summary.sizes.len(), summary.sizes[0].start, lowest.start, lowest.height),
        (256, ms(0), ms(5), 2)
    );
}

#[test]
fn best_frames_are_settled_sharp_and_distinct_and_come_with_their_pictures() {
    let [a, b, c] = [1, 2, 3].map(|seed| Picture::screen(360, 640, seed));
    let (fade, soft, black) =
        ([0.25, 0.5, 0.75].map(|share| a.faded(&b, share)), c.blurred(4), Picture::flat(360, 640, [0; 3]));
    let shots = [
        (&a, 600),
        (&fade[0], 60),
        (&fade[1], 60),
        (&fade[2], 60),
        (&b, 600),
        (&soft, 900),
        (&black, 900),
        (&a, 600),
    ];
    let mut scorer = Scorer::open(&Options::default().best_frames(5).thumbnails(90, 90)).unwrap();
    let mut best: Vec<u64> = record(&mut scorer, shots).best.iter().map(|frame| frame.sequence).collect();
    best.sort_unstable();
    assert!(best == [0, 4] || best == [4, 7], "{best:?}");
    for sequence in best {
        let (picture, thumbnail) = (shots[sequence as usize].0, scorer.thumbnail(sequence).unwrap());
        assert_eq!((thumbnail.width, thumbnail.height), (51, 90));
        assert!(thumbnail == picture.frame().to_thumbnail(90, 90).unwrap());
    }
}

#[test]
fn a_large_frames_thumbnail_is_close_to_one_drawn_from_every_pixel() {
    let picture = Picture::from_fn(1100, 1001, |x, y| [(x / 5) as u8, (y / 4) as u8, ((x + y) / 9) as u8]);
    let crop = Rect { x: 20, y: 31, width: 1080, height: 970 };
    let options = models::options(models::mean(8), |_| {}).best_frames(1).thumbnails(120, 120);
    for format in [PixelFormat::Rgba, PixelFormat::Nv12, PixelFormat::P010] {
        let raw = RawFrame::new(&picture, format);
        for rotation in [Rotation::Clockwise90, Rotation::Clockwise180] {
            let frame = raw.frame().with_crop(crop).unwrap().with_rotation(rotation);
            let mut scorer = Scorer::open(&options).unwrap();
            let sequence = scorer.score(&frame).unwrap().sequence;
            let (quick, exact) = (scorer.thumbnail(sequence).unwrap(), frame.to_thumbnail(120, 120).unwrap());
            assert_eq!((quick.width, quick.height), (exact.width, exact.height));
            let worst = quick.rgb.iter().zip(&exact.rgb).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
            assert!(worst <= 4, "{format:?} at {rotation:?} is {worst} levels off");
        }
    }
}
