//! Slots, wake-ups and closing, with threads that do not wait for each other.

use super::*;
use crate::MotionOptions;
use crate::system::sync::thread::{scope, spawn};

const ENDS: [fn(&Stream); 2] = [Stream::finish, Stream::close];

fn race(test: impl Fn() + Send + Sync + 'static) {
    check_in_orders(400, test);
}

/// Sends frames until one is refused for the end, and returns those accepted, each with its sequence number.
fn capture(rig: &Rig, levels: &[u8]) -> Vec<(u64, u8)> {
    let sent = levels.iter().map_while(|&level| match rig.send(level, None) {
        Ok(Submitted::Accepted { sequence }) => Some(Some((sequence, level))),
        Ok(Submitted::Dropped(_)) => Some(None),
        Err(Error::Closed) => None,
        Err(other) => panic!("{other}"),
    });
    sent.flatten().collect()
}

/// The frame that a result is of, by its sequence number and by what the model saw.
fn frame_of(result: Result<Score, Failure>) -> (u64, u8) {
    result.map_or_else(|failure| (failure.sequence, 13), |score| (score.sequence, score.values[0] as u8))
}

fn assert_ended(rig: &Rig) {
    let shared = &rig.stream.shared;
    assert_eq!((rig.counts()[4], shared.free.len(), shared.ready.len()), (0, 0, 0));
    assert_eq!(Arc::strong_count(shared), 1, "the scoring thread has not let go");
}

#[test]
fn every_slot_comes_back_and_the_newest_frame_is_scored_with_its_own_pixels() {
    for options in [Options::default(), drop_new(), Options::default().motion(MotionOptions::default())] {
        race(move || {
            let rig = Rig::ungated(options.clone());
            let accepted = scope(|scope| {
                let other = scope.spawn(|| capture(&rig, &[21, 22]));
                [capture(&rig, &[1, 13, 3, 4]), other.join().unwrap()].concat()
            });
            rig.settle();
            let results: Vec<_> = std::iter::from_fn(|| rig.stream.try_next()).map(frame_of).collect();
            assert!(results.is_sorted() && results.iter().all(|frame| accepted.contains(frame)));
            assert_eq!(results.last(), accepted.iter().max());
            let stats = rig.stream.stats();
            assert_eq!(accepted.len() as u64, results.len() as u64 + stats.drops.replaced);
            assert_eq!((stats.submitted, stats.in_flight, rig.stream.shared.free.len()), (6, 0, SLOTS));
        });
    }
}

#[test]
fn the_counts_add_up_whenever_they_are_read() {
    race(|| {
        let rig = Rig::ungated(Options::default());
        scope(|scope| {
            scope.spawn(|| capture(&rig, &[1, 13, 3, 4]));
            for _ in 0..4 {
                let [submitted, scored, dropped, failed, _] = rig.counts();
                assert!(scored + dropped + failed <= submitted);
            }
        });
    });
}

#[test]
fn submit_waits_neither_for_the_model_nor_for_an_app_that_is_reading() {
    race(|| {
        let rig = Rig::gated(Options::default().motion(MotionOptions::default()));
        rig.submit(1);
        rig.pass();
        let shared = &rig.stream.shared;
        // `with_values` holds the queue, as any reader does.
        let _summary = shared.recording();
        let meanwhile = |_: &[f32]| scope(|scope| scope.spawn(|| capture(&rig, &[2, 3, 4])).join().unwrap());
        assert_eq!(rig.stream.with_values(0, meanwhile), Some(vec![(1, 2), (2, 3), (3, 4)]));
    });
}

#[test]
fn a_frame_held_by_the_cap_is_scored_when_the_cap_is_lifted() {
    race(|| {
        let rig = Rig::ungated(Options::default().max_fps(0.01));
        rig.submit(1);
        scope(|scope| {
            scope.spawn(|| rig.stream.set_max_fps(None).unwrap());
            capture(&rig, &[2]);
        });
        rig.settle();
        assert_eq!(rig.scored(), [1, 2]);
    });
}

#[test]
fn silence_raises_its_event_however_a_pause_falls() {
    race(|| {
        let rig = Rig::ungated(Options::default());
        capture(&rig, &[0]);
        rig.stream.pause();
        rig.stream.resume();
        rig.advance(ms(400));
        assert_eq!(rig.moments(), [Moment::IntervalStarted { kind: IntervalKind::Black, start: ms(0) }]);
    });
}

#[test]
fn an_end_at_any_time_accounts_for_every_frame_and_releases_the_reader() {
    for (end, scores_the_last) in ENDS.into_iter().zip([true, false]) {
        race(move || {
            let rig = Rig::ungated(Options::default());
            let (accepted, results) = scope(|scope| {
                let accepted = scope.spawn(|| capture(&rig, &[1, 13, 3]));
                let results = scope.spawn(|| Vec::from_iter(std::iter::from_fn(|| rig.stream.next())));
                end(&rig.stream);
                assert_ended(&rig);
                (accepted.join().unwrap(), Vec::from_iter(results.join().unwrap().into_iter().map(frame_of)))
            });
            let drops = rig.stream.stats().drops;
            assert_eq!(accepted.len() as u64, results.len() as u64 + drops.replaced + drops.closed);
            assert!(results.iter().all(|frame| accepted.contains(frame)));
            assert!(!scores_the_last || (results.last(), drops.closed) == (accepted.last(), 0));
            assert_ended(&rig);
        });
    }
}

#[test]
fn an_end_at_any_time_accounts_for_frames_that_were_only_offered() {
    for end in ENDS {
        race(move || {
            let rig = Rig::ungated(Options::default());
            let offer = |time| {
                rig.stream.offer(ms(time), (1, 1)).ok()?;
                Some((rig.stream.demand() == Demand::Now).then(|| rig.send(100, Some(ms(time)))))
            };
            let offered = scope(|scope| {
                scope.spawn(|| end(&rig.stream));
                (0..3).map_while(offer).count()
            });
            assert_eq!(rig.counts()[0], offered as u64);
            assert_ended(&rig);
        });
    }
}

#[test]
fn close_cuts_short_a_finish_that_waits_for_the_model_and_neither_returns_early() {
    race(|| {
        let rig = Rig::gated(Options::default());
        capture(&rig, &[1, 2]);
        let end = |end: fn(&Stream)| {
            end(&rig.stream);
            assert_ended(&rig);
        };
        scope(|scope| ENDS.into_iter().for_each(|how| _ = scope.spawn(move || end(how))));
        assert_eq!(rig.counts(), [2, 0, 2, 0, 0]);
    });
}

#[test]
fn cancelling_wakes_a_reader_and_its_clones_and_leaves_the_stream_open() {
    race(|| {
        let rig = Rig::ungated(Options::default());
        let reader = rig.stream.reader();
        let clone = reader.clone();
        scope(|scope| {
            scope.spawn(|| assert_eq!(reader.next(), None));
            scope.spawn(|| assert_eq!(clone.next_event(), None));
            reader.cancel();
        });
        rig.submit(9);
        assert_eq!(rig.scored(), [9]);
    });
}

#[test]
fn a_reader_is_woken_by_a_score_and_does_not_keep_its_stream_open() {
    race(|| {
        let rig = Rig::ungated(Options::default());
        let reader = rig.stream.reader();
        capture(&rig, &[9]);
        assert_eq!(reader.next().map(frame_of), Some((0, 9)));
        let blocked = spawn(move || reader.next());
        drop(rig);
        assert_eq!(blocked.join().unwrap(), None);
    });
}

#[test]
fn a_listener_is_woken_by_its_event_by_cancelling_and_by_the_end() {
    let wakers: [fn(&Rig, &Listener); 3] =
        [|rig, _| _ = capture(rig, &[1]), |_, it| it.cancel(), |rig, _| rig.stream.close()];
    for (wake, expected) in wakers.into_iter().zip([true, false, false]) {
        race(move || {
            let rig = Rig::ungated(Options::default());
            let listener = rig.stream.topics().listen(Topic::Scores, None);
            scope(|scope| {
                scope.spawn(|| assert_eq!(listener.next().is_some(), expected));
                wake(&rig, &listener);
            });
        });
    }
}

#[test]
fn listeners_that_follow_each_other_get_each_score_once() {
    race(|| {
        let rig = Rig::ungated(Options::default());
        let heard = scope(|scope| {
            scope.spawn(|| {
                rig.submit_all(&[1, 2, 3]);
                rig.stream.finish();
            });
            let next = || match rig.stream.topics().listen(Topic::Scores, None).next()? {
                Event::Scored(score) => Some(score.sequence),
                other => panic!("{other:?}"),
            };
            Vec::from_iter(std::iter::from_fn(next))
        });
        assert_eq!(heard, [0, 1, 2]);
    });
}

#[test]
fn one_waiting_thread_serves_every_listener_until_the_end() {
    race(|| {
        let rig = Rig::ungated(Options::default());
        let topics = rig.stream.topics();
        let listeners = [(); 2].map(|()| topics.listen(Topic::Scores, None));
        let mut heard = 0;
        scope(|scope| {
            scope.spawn(|| {
                rig.submit_all(&[1, 2]);
                rig.stream.finish();
            });
            let mut seen = 0;
            while let Some(count) = topics.wait_past(seen) {
                seen = count;
                heard += listeners.iter().flat_map(|it| std::iter::from_fn(|| it.try_next())).count();
            }
        });
        assert_eq!(heard, 4);
    });
}
