//! A scorer that is given a whole file, and its events.

use framescore::{Event, IntervalKind, Moment, Options, Scorer};
use framescore_testkit::{models, recording};

use crate::recordings::{grey, ms};

fn sequences(scorer: &mut Scorer) -> Vec<u64> {
    let sequence = |event| if let Event::Scored(score) = event { Some(score.sequence) } else { None };
    std::iter::from_fn(|| scorer.next_event()).filter_map(sequence).collect()
}

#[test]
fn the_first_frame_of_each_tick_is_scored_and_one_that_stays() {
    let (scores, summary) = recording::scored().unwrap();
    let tick = |frame| recording::time(frame).as_millis() / 200;
    let is_scored = |&frame: &u64| frame == 0 || frame == recording::RESTING || tick(frame) > tick(frame - 1);
    let expected: Vec<_> = (0..recording::FRAMES).filter(is_scored).collect();
    assert_eq!(tick(recording::RESTING), tick(recording::RESTING - 1));
    assert_eq!(scores.iter().map(|score| score.sequence).collect::<Vec<_>>(), expected);
    assert!(scores.iter().all(|score| score.timestamp == recording::time(score.sequence)));
    assert_eq!(
        (summary.frames, summary.duration),
        (expected.len() as u64, recording::time(recording::FRAMES))
    );

    let broken = summary.check(&recording::limits());
    let places = broken.iter().map(|it| (it.limit.unwrap(), it.intervals[0].start, it.intervals[0].end));
    assert_eq!(
        places.collect::<Vec<_>>(),
        [("max_blank", ms(3100), ms(3700)), ("max_still", ms(920), ms(2460))]
    );
}

#[test]
fn a_last_frame_that_stays_is_scored_at_the_end_and_ticks_count_from_the_first_frame() {
    let mut scorer = Scorer::open(&models::options(models::mean(28), |_| {}).max_fps(1.0)).unwrap();
    for (end, expected) in [(9_000, &[0, 3][..]), (9_800, &[0, 3, 4])] {
        scorer.restart();
        for (level, time) in [(50, 7_700), (60, 8_000), (70, 8_600), (80, 8_700), (90, 8_800)] {
            scorer.submit(&grey(level).frame().with_timestamp(ms(time))).unwrap();
        }
        scorer.end_at(ms(end));
        assert_eq!(sequences(&mut scorer), expected);
    }
    let stats = scorer.stats();
    assert_eq!((stats.submitted, stats.scored, stats.drops.rate_cap, stats.in_flight), (10, 5, 5, 0));
    assert_eq!(scorer.summary().quality.map(|quality| (255.0 * quality.max).round()), Some(90.0));
}

#[test]
fn events_come_in_order_with_their_values_and_a_failure_costs_one_frame() {
    let mut scorer = Scorer::open(&models::options(models::nan_when_bright(), |_| {})).unwrap();
    for (level, time) in [(0, 0), (1, 500), (255, 1000), (40, 1500)] {
        scorer.submit(&grey(level).frame().with_timestamp(ms(time))).unwrap();
    }
    let told = std::iter::from_fn(|| scorer.next_event()).map(|event| match event {
        Event::Scored(score) => format!("{} with {}", score.sequence, score.values.len()),
        Event::Failed(failure) => format!("{} failed", failure.sequence),
        Event::Moment(Moment::IntervalStarted { kind: IntervalKind::Black, .. }) => "black".into(),
        Event::Moment(Moment::IntervalEnded(interval)) => format!("until {:?}", interval.end),
        other => panic!("{other:?}"),
    });
    assert_eq!(
        told.collect::<Vec<_>>(),
        ["0 with 1", "1 with 1", "black", "2 failed", "3 with 1", "until 1s"]
    );
}

#[test]
fn unread_picks_past_64_are_counted() {
    let options: Options = models::options(models::mean(28), |_| {}).best_every(ms(100));
    let mut scorer = Scorer::open(&options).unwrap();
    for frame in 0..70 {
        scorer.score(&grey(120 + frame % 2 * 40).frame().with_timestamp(ms(100 * u64::from(frame)))).unwrap();
    }
    scorer.end_at(ms(7000));
    let picks: Vec<_> = std::iter::from_fn(|| scorer.next_pick()).map(|pick| pick.sequence).collect();
    assert_eq!((picks, scorer.stats().overwritten_events), ((6..70).collect(), 6));
}
