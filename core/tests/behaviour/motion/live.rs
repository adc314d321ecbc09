use framescore::{Admission, Demand, Event, Stream, Topic};

use super::*;

/// Two seconds of a 60 fps scroll, frozen from 1 s to 1.5 s.
fn scroll(mut show: impl FnMut(&Frame)) {
    let scene = Canvas::scenery(320, 500, 1);
    for index in 0..120 {
        show(
            &scene
                .rows(2 * if (60..90).contains(&index) { 60 } else { index }, 240)
                .frame(index as f64 / 60.0),
        );
    }
}

fn open(admission: Admission) -> Stream {
    Stream::open(&watching().admission(admission).max_fps(0.01).live(false)).unwrap()
}

#[track_caller]
fn assert_scroll_was_seen(stream: &Stream) {
    // It comes before the stream ends, though no frame is being scored.
    let listener = stream.topics().listen(Topic::Motion, None);
    let is_freeze = |event: &Event| matches!(event, Event::Motion(event) if event.kind == MotionKind::Freeze);
    let mut looks = (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(looks.any(|_| listener.try_next().is_some_and(|event| is_freeze(&event))), "no freeze came");
    stream.finish();
    let motion = stream.summary().motion.unwrap();
    assert_spans(&spans(&motion.freezes), &[(1.0, 1.5)], 1e-6);
    assert!((motion.fps.unwrap() - 60.0).abs() < 0.01 && stream.stats().scored <= 2, "{motion:?}");
}

#[test]
fn a_capped_stream_sees_every_frame_under_either_admission() {
    for admission in [Admission::KeepLatest, Admission::DropNew] {
        let stream = open(admission);
        scroll(|frame| _ = stream.submit(frame).unwrap());
        assert_scroll_was_seen(&stream);
    }
}

#[test]
fn a_source_that_offers_small_pictures_is_judged_by_them() {
    let (stream, full) = (open(Admission::DropNew), Canvas::flat(640, 480, 99));
    let mut index = 0.0;
    scroll(|small| {
        stream.offer_picture(small, (640, 480)).unwrap();
        if stream.demand() == Demand::Now {
            stream.submit(&full.frame(index / 60.0)).unwrap();
        }
        index += 1.0;
    });
    assert_scroll_was_seen(&stream);
    assert_eq!((stream.stats().scored, stream.summary().sizes[0].height), (1, 480));
}

#[test]
fn frames_offered_without_pixels_give_a_rate_and_no_freeze() {
    let stream = open(Admission::KeepLatest);
    for millis in (0..1000).chain(1500..2000).step_by(20) {
        stream.offer(Duration::from_millis(millis), (640, 480)).unwrap();
    }
    stream.finish();
    let motion = stream.summary().motion.unwrap();
    assert!((motion.fps.unwrap() - 50.0).abs() < 0.01 && motion.freezes.is_empty(), "{motion:?}");
}

#[test]
fn what_moved_during_a_pause_is_no_jump() {
    let stream = Stream::open(&watching().timebase(framescore::Timebase::Recording).live(false)).unwrap();
    let mut index = 0;
    scroll(|frame| {
        if index == 90 {
            stream.pause();
            std::thread::sleep(Duration::from_millis(2));
            stream.resume();
        }
        index += 1;
        stream.submit(frame).unwrap();
    });
    stream.finish();
    assert_eq!(stream.summary().motion.unwrap().freezes, []);
}

#[test]
fn silence_becomes_idle_by_the_clock() {
    let mut motion = MotionOptions::default();
    motion.min_idle = Duration::from_millis(50);
    let stream = Stream::open(&plain().motion(motion)).unwrap();
    stream.submit(&Canvas::page(320, 240, 1).frame(7.0)).unwrap();
    let Some(Event::Motion(event)) = stream.topics().listen(Topic::Motion, None).next() else { panic!() };
    assert_eq!((event.kind, event.start), (MotionKind::IdleStarted, Duration::from_secs(7)));
}
