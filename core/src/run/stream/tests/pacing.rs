//! Which frames are scored, and how the others are counted.

use super::*;
use crate::Thermal;

#[test]
fn keep_latest_replaces_the_waiting_frame_while_the_model_is_stuck() {
    check(|| {
        let rig = Rig::gated(Options::default());
        for level in 1..=5 {
            assert_eq!(rig.submit(level), Submitted::Accepted { sequence: u64::from(level) - 1 });
        }
        assert_eq!(rig.counts(), [5, 0, 3, 0, 2]);
        rig.pass();
        rig.pass();
        assert_eq!((rig.scored(), rig.counts()), (vec![1, 5], [5, 2, 3, 0, 0]));
        assert_eq!(rig.stream.stats().drops.replaced, 3);
    });
}

#[test]
fn drop_new_refuses_frames_while_one_waits() {
    check(|| {
        let rig = Rig::gated(drop_new());
        let submitted = [1, 2, 3].map(|level| rig.submit(level));
        assert_eq!(submitted[1..], [Submitted::Accepted { sequence: 1 }, Submitted::Dropped(Dropped::Busy)]);
        rig.pass();
        rig.pass();
        assert_eq!((rig.scored(), rig.counts()), (vec![1, 2], [3, 2, 1, 0, 0]));
    });
}

#[test]
fn under_a_cap_the_last_frame_is_scored_when_its_time_comes() {
    check(|| {
        let rig = Rig::ungated(Options::default().max_fps(10.0));
        rig.submit_all(&[1, 2, 3]);
        rig.advance(ms(99));
        assert_eq!(rig.scored(), [1]);
        rig.advance(ms(1));
        assert_eq!((rig.scored(), rig.counts()), (vec![3], [3, 2, 1, 0, 0]));
    });
}

#[test]
fn a_jittery_camera_at_twice_the_cap_is_scored_at_the_cap() {
    check(|| {
        let (rig, mut rng) = (Rig::ungated(drop_new().max_fps(15.0)), fastrand::Rng::with_seed(1));
        for frame in 0..300 {
            rig.advance(Duration::from_micros(frame * 33_333 + rng.u64(..4000)) - rig.world.now());
            rig.submit(100 + frame as u8 % 100);
        }
        let stats = rig.stream.stats();
        assert!((149..=151).contains(&stats.scored), "{stats:?}");
        assert_eq!(stats.drops.rate_cap, 300 - stats.scored);
    });
}

#[test]
fn a_gap_under_drop_new_is_not_made_up_with_a_burst() {
    check(|| {
        let rig = Rig::ungated(drop_new().max_fps(10.0));
        rig.submit(1);
        rig.advance(ms(5000));
        rig.submit_all(&[2, 3, 4]);
        assert_eq!(rig.scored(), [1, 2]);
    });
}

#[test]
fn heat_and_low_power_lower_the_rate_and_the_statistics_say_so() {
    check(|| {
        let rig = Rig::ungated(Options::default().max_fps(10.0));
        let device = DeviceState { thermal: Thermal::Serious, low_power: true };
        rig.stream.set_device_state(device);
        let back_off = rig.stream.stats().back_off;
        assert_eq!(
            (back_off.max_fps, back_off.effective_fps, back_off.device),
            (Some(10.0), Some(2.0), device)
        );
        rig.submit_all(&[1, 2]);
        assert_eq!(rig.deadline(), Some(ms(500)));
        rig.advance(ms(100));
        assert_eq!(rig.scored(), [1]);
        rig.stream.set_device_state(DeviceState::default());
        rig.settle();
        assert_eq!(rig.scored(), [2]);
    });
}

#[test]
fn the_cap_can_be_changed_and_lifted_while_running() {
    check(|| {
        let rig = Rig::ungated(Options::default().max_fps(1.0));
        rig.submit_all(&[1, 2]);
        assert!(matches!(rig.stream.set_max_fps(Some(f64::NAN)), Err(Error::InvalidArgument(_))));
        rig.stream.set_max_fps(None).unwrap();
        rig.settle();
        assert_eq!(rig.scored(), [1, 2]);
        rig.stream.set_device_state(DeviceState { thermal: Thermal::Critical, low_power: false });
        assert_eq!(rig.stream.stats().back_off.effective_fps, Some(3.0));
    });
}

#[test]
fn a_submit_that_overlaps_another_is_dropped() {
    check(|| {
        let rig = Rig::ungated(Options::default());
        let _the_other_submit = lock(&rig.stream.sampler);
        assert_eq!(rig.submit(1), Submitted::Dropped(Dropped::Overlap));
        assert_eq!(rig.counts(), [1, 0, 1, 0, 0]);
    });
}

#[test]
fn finish_scores_the_waiting_frame_whatever_the_cap_and_close_drops_it() {
    check(|| {
        for (end, scored, dropped) in
            [(Stream::finish as fn(&Stream), &[1, 2][..], 0), (Stream::close, &[1], 1)]
        {
            let rig = Rig::ungated(Options::default().max_fps(0.01));
            rig.submit_all(&[1, 2]);
            end(&rig.stream);
            end(&rig.stream);
            assert_eq!((&rig.scored()[..], rig.counts()), (scored, [2, 2 - dropped, dropped, 0, 0]));
            assert_eq!(rig.stream.next(), None);
            assert_eq!(rig.stream.latest().unwrap().values, [f32::from(*scored.last().unwrap())]);
            assert_eq!(rig.send(0, None), Err(Error::Closed));
        }
    });
}

#[test]
fn a_source_that_pays_for_pixels_is_asked_at_the_cap_and_every_frame_is_counted_once() {
    check(|| {
        for admission in [Admission::KeepLatest, Admission::DropNew] {
            let rig = Rig::ungated(Options::default().admission(admission).max_fps(2.0));
            for frame in 0..100 {
                rig.stream.offer(ms(50 * frame), (1, 1)).unwrap();
                if rig.stream.demand() == Demand::Now {
                    let submitted = rig.submit_at(100 + frame as u8, Some(ms(50 * frame)));
                    assert_eq!(submitted, Submitted::Accepted { sequence: frame });
                }
                rig.advance(ms(50));
            }
            rig.stream.finish();
            assert_eq!(rig.scored(), (100..200).step_by(10).collect::<Vec<u8>>());
            assert_eq!((rig.counts(), rig.stream.stats().drops.rate_cap), ([100, 10, 90, 0, 0], 90));
        }
    });
}

#[test]
fn offers_alone_keep_a_moving_screen_from_being_still_and_the_last_is_wanted_in_its_turn() {
    check(|| {
        let rig = Rig::ungated(Options::default().max_fps(0.5));
        rig.stream.offer(ms(0), (1, 1)).unwrap();
        assert_eq!([rig.stream.demand(), rig.stream.demand()], [Demand::Now, Demand::None]);
        rig.submit_at(100, Some(ms(0)));
        rig.advance(ms(300));
        rig.stream.offer(ms(300), (2, 1)).unwrap();
        assert_eq!(rig.stream.demand(), Demand::In(ms(1700)));
        rig.advance(ms(1700));
        assert_eq!((rig.stream.summary().intervals, rig.stream.demand()), (vec![], Demand::Now));
        rig.submit_at(200, Some(ms(300)));
        let summary = rig.stream.summary();
        assert_eq!((rig.scored(), summary.intervals[0].start), (vec![100, 200], ms(300)));
        assert_eq!(
            summary.sizes.iter().map(|size| (size.start, size.width)).collect::<Vec<_>>(),
            [(ms(0), 1), (ms(300), 2)]
        );
    });
}

#[test]
fn frames_offered_before_a_pause_are_scored_during_it() {
    check(|| {
        let rig = Rig::ungated(Options::default());
        rig.stream.offer(ms(0), (1, 1)).unwrap();
        assert_eq!(rig.stream.demand(), Demand::Now);
        rig.stream.offer(ms(10), (1, 1)).unwrap();
        rig.stream.pause();
        assert_eq!(rig.stream.demand(), Demand::None);
        [0, 10, 20].into_iter().for_each(|time| _ = rig.submit_at(100 + time, Some(ms(time.into()))));
        assert_eq!((rig.scored(), rig.counts()), (vec![100, 110], [3, 2, 1, 0, 0]));
    });
}
