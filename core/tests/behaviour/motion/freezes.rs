use super::*;

/// The frame that shows while `frozen` ones are lost.
pub fn shown(index: usize, frozen: &[(usize, usize)]) -> usize {
    frozen.iter().find(|(last, next)| (*last..*next).contains(&index)).map_or(index, |freeze| freeze.0)
}

#[test]
fn three_freezes_are_found_to_the_frame_in_text_and_scenery_as_gaps_and_as_repeats() {
    let frozen = [(25, 45), (70, 90), (115, 135)];
    for (scene, speed) in [(Canvas::page(480, 2400, 1), 11), (Canvas::scenery(320, 800, 1), 2)] {
        for repeats in [true, false] {
            let judged = play(&watching(), 25.0, 160, |index| {
                let shown = shown(index, &frozen);
                (repeats || shown == index).then(|| scene.rows(speed * shown, 400))
            });
            assert_spans(&spans(&judged.motion().freezes), &[(1.0, 1.8), (2.8, 3.6), (4.6, 5.4)], 1e-6);
            assert!((judged.motion().frozen.as_secs_f64() - 2.4).abs() < 1e-6);
            assert!((judged.motion().fps.unwrap() - 25.0).abs() < 0.01);
            assert_eq!(judged.events(MotionKind::Freeze).len(), 3);
        }
    }
}

#[test]
fn a_key_frame_does_not_end_a_freeze() {
    let scene = Canvas::scenery(320, 600, 1);
    let judged = play(&watching(), 25.0, 100, |index| {
        Some(scene.rows(3 * shown(index, &[(20, 80)]), 240).refreshed(index as u64 / 25))
    });
    assert_spans(&spans(&judged.motion().freezes), &[(0.8, 3.2)], 1e-6);
}

#[test]
fn an_encoder_that_goes_on_mending_the_last_picture_does_not_shorten_a_freeze() {
    let scene = Canvas::scenery(320, 600, 1);
    let judged = play(&watching(), 25.0, 60, |index| {
        let picture = scene.rows(3 * shown(index, &[(25, 40)]), 240);
        Some(if (29..40).contains(&index) { picture.refreshed(1) } else { picture })
    });
    assert_spans(&spans(&judged.motion().freezes), &[(1.0, 1.6)], 1e-6);
}

#[test]
fn a_freeze_is_found_when_a_fast_pan_has_become_a_slow_one_by_its_end() {
    let scene = Canvas::scenery(320, 600, 1);
    let judged = play(&watching(), 25.0, 80, |index| {
        let shown = shown(index, &[(25, 50)]);
        Some(scene.rows(if shown < 50 { 6 * shown } else { 80 + 2 * shown }, 240))
    });
    assert_spans(&spans(&judged.motion().freezes), &[(1.0, 2.0)], 1e-6);
}

#[test]
fn a_user_who_stops_scrolling_and_goes_on_is_no_freeze() {
    for scene in [Canvas::page(480, 2600, 1), Canvas::scenery(320, 2600, 1)] {
        for (before, after) in [(2, 2), (7, 7), (18, 18), (45, 45), (4, 30), (30, 4), (2, 5), (5, 2)] {
            let judged = play(&screen(), 30.0, 60, |index| {
                Some(scene.rows(before * index.min(20) + after * index.saturating_sub(40), 400))
            });
            assert_eq!(judged.motion().freezes, [], "from {before} to {after} pixels a frame");
        }
    }
}

#[test]
fn a_change_of_scene_is_no_jump() {
    let (page, scenery) = (Canvas::page(320, 600, 1), Canvas::scenery(320, 600, 2));
    for speed in [0, 3] {
        let judged = play(&screen(), 30.0, 70, |index| {
            Some(if index < 45 {
                page.rows(4 * index.min(30), 240)
            } else {
                scenery.rows(speed * index, 240)
            })
        });
        assert_eq!(judged.motion().freezes, []);
    }
}

#[test]
fn a_camera_frozen_under_a_ticking_clock_is_one_freeze_also_if_it_never_ends() {
    let scene = Canvas::scenery(640, 800, 1);
    let camera = |frames: usize| {
        play(&watching(), 15.0, frames, |index| {
            let mut picture = scene.rows(3 * shown(index, &[(24, 114)]), 360);
            picture.digit(590, 12, index / 15);
            Some(picture)
        })
    };
    let thaws = camera(135);
    assert_spans(&spans(&thaws.motion().freezes), &[(1.6, 7.6)], 1e-6);
    assert_spans(&thaws.intervals(IntervalKind::Still), &[(1.6, 7.6)], 0.1);
    assert_eq!(thaws.motion().idle, []);
    let told = thaws.events.iter().filter(|event| event.kind != MotionKind::Rate);
    let told: Vec<_> = told.map(|event| (event.kind, event.start == event.end)).collect();
    assert_eq!(told, [(MotionKind::FreezeStarted, false), (MotionKind::Freeze, false)]);

    let stays = camera(114);
    assert_spans(&spans(&stays.motion().freezes), &[(1.6, 7.6)], 1e-6);
    assert_eq!(stays.motion().idle, []);
}

#[test]
fn a_running_timecode_does_not_hide_a_freeze() {
    let scene = Canvas::scenery(640, 700, 1);
    let judged = play(&watching(), 25.0, 100, |index| {
        let mut picture = scene.rows(3 * shown(index, &[(25, 85)]), 360);
        (0..3).for_each(|place| picture.digit(600 - 30 * place, 12, 4 * index / 10_usize.pow(place as u32)));
        Some(picture)
    });
    assert_spans(&spans(&judged.motion().freezes), &[(1.0, 3.4)], 1e-6);
}

#[test]
fn a_screens_freeze_is_all_still_and_none_of_it_idle() {
    let page = Canvas::page(480, 2400, 1);
    let judged =
        play(&screen(), 25.0, 200, |index| Some(page.rows(11 * shown(index.min(130), &[(25, 100)]), 400)));
    assert_spans(&spans(&judged.motion().freezes), &[(1.0, 4.0)], 1e-6);
    assert_spans(&judged.intervals(IntervalKind::Still), &[(1.0, 4.0), (5.2, 8.0)], 1e-6);
    assert_spans(&spans(&judged.motion().idle), &[(5.28, 8.0)], 1e-6);
}
