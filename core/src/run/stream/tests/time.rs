//! The timeline of a stream, whatever its timestamps.

use super::*;

#[test]
fn a_pause_drops_frames_and_is_cut_out_of_the_recording() {
    check(|| {
        for (timebase, times) in [(Timebase::Recording, [0, 300]), (Timebase::Capture, [700, 10_000])] {
            let rig = Rig::ungated(Options::default().timebase(timebase));
            rig.advance(ms(700));
            rig.submit(100);
            rig.advance(ms(200));
            rig.stream.pause();
            rig.advance(ms(9000));
            assert_eq!(rig.submit(110), Submitted::Dropped(Dropped::Paused));
            assert!(rig.stream.stats().back_off.paused);
            rig.stream.resume();
            rig.advance(ms(100));
            rig.submit(120);
            assert_eq!([(); 2].map(|()| rig.stream.next().unwrap().unwrap().timestamp), times.map(ms));
            let summary = rig.stream.summary();
            assert_eq!((summary.duration, summary.intervals), (ms(300), vec![]));
        }
    });
}

#[test]
fn a_pause_in_a_moving_picture_is_not_still_even_if_a_score_from_before_it_comes_after() {
    check(|| {
        // The first frame's score comes after `delay` frames. The pause `repeats` the picture at which it began, or not.
        for (delay, repeats) in [(1, false), (1, true), (4, true), (5, true), (6, true)] {
            let rig = Rig::gated(Options::default().max_fps(0.1).motion(crate::MotionOptions::default()));
            for index in 0..8 {
                if index == delay {
                    rig.pass();
                }
                if index == 4 {
                    rig.stream.pause();
                    rig.advance(ms(3000));
                    rig.stream.resume();
                }
                let shift = 7 * (index - usize::from(repeats && index >= 4));
                let level = |at: usize| 40 + ((at % 160 + shift) * (at / 160 + 50) / 40 % 180) as u8;
                let pan: Vec<u8> = (0..160 * 120).map(level).collect();
                rig.stream.submit(&Frame::packed(crate::PixelFormat::Gray, 160, 120, &pan).unwrap()).unwrap();
                rig.advance(ms(100));
            }
            assert_eq!(rig.stream.summary().intervals, [], "after {delay} frames, repeating: {repeats}");
        }
    });
}

#[test]
fn one_black_frame_and_silence_raise_an_event_and_then_nothing_wakes_the_thread() {
    check(|| {
        let rig = Rig::ungated(Options::default());
        rig.advance(ms(50));
        assert_eq!(rig.deadline(), None);
        rig.submit(0);
        assert_eq!(rig.deadline(), Some(ms(450)));
        rig.advance(ms(400));
        assert_eq!(rig.deadline(), None);
        rig.advance(ms(1000));
        assert_eq!(rig.stream.summary().intervals[0].end, ms(1450));
        assert_eq!(rig.moments(), [Moment::IntervalStarted { kind: IntervalKind::Black, start: ms(50) }]);
    });
}

#[test]
fn time_for_which_the_source_was_held_up_is_no_silence() {
    check(|| {
        let rig = Rig::ungated(Options::default());
        rig.stream.set_held_up(Duration::MAX);
        rig.submit(0);
        rig.advance(ms(3000));
        assert_eq!(rig.stream.summary().intervals, []);
        rig.stream.set_held_up(ms(3000));
        rig.advance(ms(400));
        assert_eq!(rig.stream.summary().intervals[0].end, ms(400));
        assert_eq!(rig.moments(), [Moment::IntervalStarted { kind: IntervalKind::Black, start: ms(0) }]);
    });
}

#[test]
fn a_silence_in_the_timestamps_is_still_even_if_the_frame_that_ends_it_is_dropped() {
    check(|| {
        let rig = Rig::ungated(Options::default().live(false).max_fps(1.0));
        for (level, time) in [(100, 0), (150, 5000), (200, 5040)] {
            rig.submit_at(level, Some(ms(time)));
        }
        rig.stream.finish();
        let stills = rig.stream.summary().intervals.into_iter().filter(|it| it.kind == IntervalKind::Still);
        assert_eq!((stills.count(), rig.counts()[2]), (1, 1));
    });
}

#[test]
fn the_shutter_fires_once_after_a_steady_hold_and_again_after_a_reset() {
    check(|| {
        let rig = Rig::ungated(Options::default().shutter(Shutter::default()));
        let show = |level| {
            rig.submit(level);
            rig.advance(ms(200));
        };
        [50, 50, 200, 201, 200, 200, 201].into_iter().for_each(show);
        rig.stream.reset_shutter();
        [100, 100, 100].into_iter().for_each(show);
        let fired: Vec<_> =
            rig.moments().into_iter().filter(|moment| matches!(moment, Moment::Shutter { .. })).collect();
        assert_eq!(fired, [4, 9].map(|sequence| Moment::Shutter { sequence, timestamp: ms(sequence * 200) }));
    });
}

#[test]
fn frames_that_are_dropped_do_not_make_a_moving_picture_still_or_steady() {
    check(|| {
        for admission in [Admission::KeepLatest, Admission::DropNew] {
            let rig = Rig::ungated(
                Options::default().admission(admission).max_fps(0.5).shutter(Shutter::default()),
            );
            for frame in 0..50 {
                rig.submit(100 + 3 * frame);
                rig.advance(ms(100));
            }
            assert_eq!((rig.stream.summary().intervals, rig.moments()), (vec![], vec![]));
        }
    });
}

/// Sends a moving picture, each frame `apart` in real time, and finishes as long after the last.
fn play(rig: &Rig, timestamps: impl IntoIterator<Item = Option<u64>>, apart: u64) -> Summary {
    for (frame, timestamp) in timestamps.into_iter().enumerate() {
        rig.submit_at(100 + (frame % 2) as u8 * 50, timestamp.map(ms));
        rig.advance(ms(apart));
    }
    rig.stream.finish();
    rig.stream.summary()
}

#[test]
fn a_pause_before_the_first_frame_is_not_taken_off_the_recording() {
    check(|| {
        let rig = Rig::ungated(Options::default().timebase(Timebase::Recording));
        rig.stream.pause();
        rig.advance(ms(1000));
        rig.stream.resume();
        assert_eq!(play(&rig, (0..15).map(|frame| Some(100 * frame)), 100).duration, ms(1500));
    });
}

#[test]
fn one_zero_or_missing_timestamp_among_uptime_ones_changes_nothing() {
    check(|| {
        for timebase in [Timebase::Capture, Timebase::Recording] {
            for (odd, stray) in (0..4).flat_map(|odd| [(odd, None), (odd, Some(0))]) {
                let timestamps =
                    (0..4).map(|frame| if frame == odd { stray } else { Some(5_000_000 + 100 * frame) });
                let summary = play(&Rig::ungated(Options::default().timebase(timebase)), timestamps, 100);
                assert_eq!(
                    (summary.duration, summary.intervals),
                    (ms(400), vec![]),
                    "{timebase:?}, {stray:?} at {odd}"
                );
            }
        }
    });
}

#[test]
fn frames_that_come_more_slowly_than_their_timestamps_say_make_no_interval() {
    check(|| {
        let timestamps = || (0..10).map(|frame| Some(33 * frame));
        let rig = Rig::ungated(Options::default());
        let summary = play(&rig, timestamps(), 1200);
        assert_eq!((summary.duration, summary.intervals), (ms(330), vec![]));
        assert_eq!(rig.moments().len(), 4, "two are announced and ended before the lag is plain");

        let rig = Rig::ungated(Options::default().live(false));
        assert_eq!((play(&rig, timestamps(), 1200).duration, rig.moments()), (ms(330), vec![]));
    });
}

#[test]
fn silence_after_a_leap_still_raises_events() {
    check(|| {
        for leap in [100_000, 9_000_000] {
            let rig = Rig::ungated(Options::default());
            rig.submit_at(100, Some(ms(5000)));
            rig.submit_at(0, Some(ms(5000 + leap)));
            rig.advance(ms(1000));
            let black =
                |moment: &Moment| matches!(moment, Moment::IntervalStarted { kind: IntervalKind::Black, .. });
            assert!(rig.moments().iter().any(black), "after {leap} ms");
        }
    });
}
