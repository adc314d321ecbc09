//! What readers and listeners get.

use super::*;

#[test]
fn the_ring_overwrites_its_oldest_result_and_counts_that() {
    check(|| {
        let rig = Rig::ungated(Options::default().result_capacity(3));
        (1..=7).for_each(|level| _ = rig.submit(level));
        assert_eq!((rig.scored(), rig.stream.stats().overwritten), (vec![5, 6, 7], 4));
        assert_eq!(rig.stream.with_values(5, <[f32]>::to_vec), Some(vec![6.0]));
        assert_eq!(rig.stream.with_values(3, <[f32]>::to_vec), None);
    });
}

#[test]
fn a_failure_or_a_panic_costs_one_frame_and_its_cause_reaches_the_reader() {
    check(|| {
        let rig = Rig::ungated(Options::default());
        rig.submit_all(&[1, 13, 66, 1]);
        let results: Vec<_> = std::iter::from_fn(|| rig.stream.try_next()).collect();
        let errors: Vec<_> =
            results.iter().map(|result| result.clone().err().map(|failure| failure.error)).collect();
        assert_eq!(
            errors,
            [None, Some(Error::Inference("unlucky".into())), Some(Error::Internal("a bug".into())), None]
        );
        assert_eq!(rig.counts(), [4, 2, 0, 2, 0]);
    });
}

fn unread(listener: &Listener) -> Vec<u8> {
    let level =
        |event| if let Event::Scored(score) = event { score.values[0] as u8 } else { panic!("{event:?}") };
    std::iter::from_fn(|| listener.try_next()).map(level).collect()
}

#[test]
fn every_listener_gets_each_score_from_its_start_and_the_first_also_those_before_and_none_starves_next() {
    check(|| {
        let rig = Rig::ungated(Options::default());
        rig.submit(1);
        let first = rig.stream.topics().listen(Topic::Scores, None);
        rig.submit(2);
        let second = rig.stream.topics().listen(Topic::Scores, None);
        rig.submit(3);
        assert_eq!((unread(&first), unread(&second), rig.scored()), (vec![1, 2, 3], vec![3], vec![1, 2, 3]));
    });
}

#[test]
fn what_the_last_listener_left_unread_waits_for_the_next_even_after_the_stream_has_gone() {
    check(|| {
        let rig = Rig::ungated(Options::default());
        let topics = rig.stream.topics();
        let [first, second] = [(); 2].map(|()| topics.listen(Topic::Scores, None));
        rig.submit_all(&[1, 2]);
        drop(first);
        assert!(second.next().is_some());
        second.cancel();
        rig.submit_all(&[13, 3]);
        assert!(second.next().is_none() && unread(&second).is_empty());
        drop(rig);
        let late = topics.listen(Topic::Scores, None);
        assert_eq!((unread(&late), late.next()), (vec![2, 3], None));
        assert!(matches!(
            topics.listen(Topic::Failures, None).next(),
            Some(Event::Failed(Failure { sequence: 2, .. }))
        ));
    });
}

#[test]
fn a_slow_listener_loses_its_oldest_scores_which_are_counted_once() {
    check(|| {
        let rig = Rig::ungated(Options::default().result_capacity(3));
        let listeners =
            [Some(1), None, Some(usize::MAX)].map(|keep| rig.stream.topics().listen(Topic::Scores, keep));
        rig.submit_all(&[1, 2, 3, 4, 5]);
        assert_eq!(listeners.each_ref().map(unread), [vec![5], vec![3, 4, 5], vec![1, 2, 3, 4, 5]]);
        assert_eq!(rig.stream.stats().overwritten, 4);
    });
}

#[test]
fn events_come_in_order_and_a_flood_of_scores_pushes_out_nothing_else() {
    check(|| {
        let rig = Rig::ungated(Options::default().result_capacity(2).live(false));
        let events = rig.stream.events();
        // The first is black, and the second shows that it lasted.
        for (second, level) in (0..).zip([0, 1, 13, 2, 3]) {
            rig.submit_at(level, Some(ms(500 * second)));
        }
        let told = std::iter::from_fn(|| events.try_next()).map(|event| match event {
            Event::Scored(score) => score.sequence.to_string(),
            Event::Failed(_) => "failed".into(),
            Event::Moment(Moment::IntervalStarted { .. }) => "started".into(),
            _ => "ended".into(),
        });
        assert_eq!(told.collect::<Vec<_>>(), ["started", "failed", "3", "ended", "4", "started"]);
        assert_eq!(
            (rig.stream.stats().overwritten, std::iter::from_fn(|| rig.stream.try_next()).count()),
            (2, 3)
        );
    });
}

#[test]
fn what_only_a_listener_reads_is_not_counted_as_lost() {
    check(|| {
        let rig = Rig::ungated(Options::default().result_capacity(2));
        let listener = rig.stream.topics().listen(Topic::Scores, None);
        for level in 1..=5 {
            rig.submit(level);
            assert_eq!(unread(&listener), [level]);
        }
        assert_eq!((rig.stream.stats().overwritten, rig.scored()), (0, vec![4, 5]));
    });
}
