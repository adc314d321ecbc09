//! Times are in milliseconds. Whole streams under arbitrary timestamps are tested in `stream/tests`.

use super::*;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Each frame is its timestamp, and the running and paused time at its arrival.
fn live(timebase: Timebase, frames: &[(Option<u64>, u64, u64)]) -> Vec<u128> {
    let mut clock = Clock::new(timebase, true);
    let when = |&(timestamp, running, paused): &(Option<u64>, _, _)| {
        clock
            .place(timestamp.map(ms), Elapsed { running: ms(running), paused: ms(paused) })
            .at
            .time
            .as_millis()
    };
    frames.iter().map(when).collect()
}

/// A recording's timeline for frames that come all at once, each as the frame after it leaves it.
fn from_a_file(timestamps: &[u64]) -> Vec<u128> {
    let mut clock = Clock::new(Timebase::Recording, false);
    let stamps: Vec<_> =
        timestamps.iter().map(|&time| clock.place(Some(ms(time)), Elapsed::default())).collect();
    let later = stamps.iter().skip(1).chain(stamps.last());
    stamps.iter().zip(later).map(|(when, later)| when.settled_by(later.at).time.as_millis()).collect()
}

#[test]
fn a_pause_before_the_first_frame_costs_nothing() {
    let frames = [(Some(0), 0, 1000), (Some(100), 100, 1000), (Some(1400), 1400, 1000)];
    assert_eq!(live(Timebase::Recording, &frames), [0, 100, 1400]);
}

#[test]
fn a_pause_is_cut_once_whether_or_not_the_timestamps_show_it() {
    for shown in [0, 5000] {
        let frames = [
            (Some(70), 0, 0),
            (Some(170), 100, 0),
            (Some(270 + shown), 230, 5000),
            (Some(370 + shown), 300, 5000),
        ];
        assert_eq!(live(Timebase::Recording, &frames), [0, 100, 200, 300]);
        assert_eq!(live(Timebase::Capture, &frames), frames.map(|frame| u128::from(frame.0.unwrap())));
    }
}

#[test]
fn a_frame_from_before_a_pause_that_arrives_after_it_does_not_hide_the_pause() {
    let frames = [(Some(0), 0, 0), (Some(100), 120, 5000), (Some(5200), 200, 5000)];
    assert_eq!(live(Timebase::Recording, &frames), [0, 100, 200]);
}

#[test]
fn timestamps_that_start_again_go_on() {
    assert_eq!(from_a_file(&[10_000, 10_100, 10_200, 0, 100, 200]), [0, 100, 200, 300, 400, 500]);
    assert_eq!(from_a_file(&[0, 100, 200, 0, 100, 200, 300]), [0, 100, 200, 300, 400, 500, 600]);
}

#[test]
fn frames_out_of_order_add_no_time() {
    assert_eq!(from_a_file(&[0, 100, 300, 200, 400]), [0, 100, 300, 300, 400]);
    assert_eq!(from_a_file(&[0, 400, 200, 100, 300, 800]), [0, 400, 400, 400, 400, 800]);
    assert_eq!(from_a_file(&[0, 2000, 6000, 4000, 8000]), [0, 2000, 6000, 7000, 8000]);
}

#[test]
fn a_stray_timestamp_moves_nothing_wherever_it_comes() {
    for (place, stray) in [(0, 0), (1, 0), (2, 0), (4, 0), (2, 9_000_000), (3, u64::MAX), (0, 9_000_000)] {
        let mut timestamps = [0, 100, 200, 300, 400].map(|time| 5_000_000 + time);
        timestamps[place] = stray;
        let times = from_a_file(&timestamps);
        assert!((300..=400).contains(&times[4]), "{times:?} for {timestamps:?}");
    }
    let frames = [(None, 50, 0), (Some(5_000_000), 150, 0), (None, 250, 0), (Some(5_000_200), 350, 0)];
    assert_eq!(live(Timebase::Recording, &frames), [0, 100, 200, 300]);
    assert_eq!(live(Timebase::Capture, &frames), [50, 5_000_000, 5_000_100, 5_000_200]);
}

#[test]
fn a_long_gap_that_the_next_frame_bears_out_is_real() {
    for timestamps in [
        [0, 100, 7_200_000, 7_200_100],
        [0, 3_600_000, 7_200_000, 10_800_000],
        [0, 300_000, 300_100, 300_200],
    ] {
        assert_eq!(from_a_file(&timestamps), timestamps.map(u128::from));
    }
}

#[test]
fn a_stuck_source_is_timed_by_its_arrivals() {
    let frames = [0, 100, 200, 300].map(|running| (Some(0), running, 0));
    assert_eq!(live(Timebase::Recording, &frames), [0, 0, 100, 200]);
}
