//! `Summary::check`, on recordings whose faults are known.

use framescore::internal::Evidence;
use framescore::{IntervalKind, Limits, MotionOptions, Options, Scorer, Stream, Summary};
use framescore_testkit::{Picture, models};

use crate::recordings::{brightness, grey, ms, record};

fn limits(set: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    set(&mut limits);
    limits
}

fn said(summary: &Summary, set: impl FnOnce(&mut Limits)) -> Vec<String> {
    summary.check(&limits(set)).iter().map(ToString::to_string).collect()
}

#[test]
fn a_limit_below_the_shortest_interval_still_finds_its_stretch() {
    let [a, b] = [1, 2].map(|seed| Picture::screen(180, 320, seed));
    let [black, white] = [0, 255].map(|level| Picture::flat(180, 320, [level; 3]));
    let shots = [(&a, 600), (&black, 100), (&white, 150), (&b, 300)];
    let summary = record(&mut Scorer::open(&Options::default()).unwrap(), shots);
    assert!(summary.intervals.iter().all(|interval| interval.kind == IntervalKind::Poor));
    assert_eq!(
        said(&summary, |it| (it.max_blank, it.max_still) = (Some(ms(200)), Some(ms(500)))),
        [
            "black or blank for 0.25 s from 0:00.600 to 0:00.850, longer than max_blank 0.2",
            "still for 0.60 s from 0:00.000 to 0:00.600, longer than max_still 0.5"
        ]
    );
    assert_eq!(said(&summary, |it| (it.max_blank, it.max_still) = (Some(ms(250)), Some(ms(600)))), [""; 0]);
}

#[test]
fn the_longest_of_any_number_of_stretches_is_named_and_survives_a_binding() {
    let (dim, bright) = (grey(40), grey(200));
    let shots = (0..400).flat_map(|round| [(&dim, if round == 123 { 900 } else { 500 }), (&bright, 500)]);
    let summary = record(&mut brightness(), shots);
    let limits = limits(|it| it.max_poor = Some(ms(800)));
    let broken = summary.check(&limits);
    let places: Vec<_> = broken.iter().flat_map(|it| &it.intervals).map(|it| (it.start, it.end)).collect();
    assert_eq!(places, [(ms(123_000), ms(123_900))]);
    let carried: Evidence = serde_json::from_str(&serde_json::to_string(&summary.evidence).unwrap()).unwrap();
    assert_eq!(carried.check(&limits), broken);
}

#[test]
fn what_was_not_judged_does_not_pass() {
    let unchecked = |summary: &Summary, set: fn(&mut Limits), cause: &str| {
        let said = said(summary, set);
        assert!(said.len() == 1 && said[0].contains(cause), "{said:?}");
    };
    let mut scorer = brightness();
    unchecked(&scorer.summary(), |_| {}, "it has no frames");
    scorer.score(&grey(200).frame()).unwrap();
    unchecked(&scorer.summary(), |it| it.max_still = Some(ms(9000)), "a still has no time");

    let summary = record(&mut brightness(), [(&grey(200), 500)]);
    assert_eq!(said(&summary, |it| it.min_quality = Some(0.5)), [""; 0]);
    unchecked(&summary, |it| it.min_fps = Some(1.0), "turn on `motion`");
    unchecked(&summary, |it| it.max_frozen = Some(ms(9000)), "turn on `motion`");
    unchecked(&summary, |it| it.max_blank = Some(ms(9000)), "turn on `motion`");
    unchecked(&summary, |it| it.min_quality = Some(f32::NAN), "NaN");

    let several = record(
        &mut Scorer::open(&models::options(models::channel_means(8), |_| {})).unwrap(),
        [(&grey(200), 500)],
    );
    unchecked(&several, |it| it.max_poor = Some(ms(9000)), "set `index`");

    let mut scorer = Scorer::open(&models::options(models::nan_when_bright(), |_| {})).unwrap();
    [40, 255].into_iter().for_each(|level| _ = scorer.score(&grey(level).frame()));
    unchecked(&scorer.summary(), |_| {}, "the model failed on 1 of its frames");

    let stream = Stream::open(&Options::default().motion(MotionOptions::default())).unwrap();
    stream.offer(ms(0), (64, 64)).unwrap();
    unchecked(&stream.summary(), |it| it.max_frozen = Some(ms(9000)), "without their pictures");
}

#[test]
fn an_app_can_refuse_a_live_recording_that_stayed_black() {
    let stream = Stream::open(&Options::default().live(false)).unwrap();
    stream.submit(&grey(0).frame().with_timestamp(ms(0))).unwrap();
    stream.finish_at(ms(3000));
    let broken = stream.summary().check(&limits(|it| it.max_blank = Some(ms(2000))));
    assert_eq!(
        (broken.len(), broken[0].intervals[0].kind, broken[0].intervals[0].end),
        (1, IntervalKind::Black, ms(3000))
    );
}
