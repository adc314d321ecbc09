use framescore::{Region, Rotation};

use super::*;

type Fidget<'a> = &'a dyn Fn(&mut Canvas, usize);

/// Ten seconds of five letters a second, at ten frames a second.
fn typing(options: &Options, (width, height): (usize, usize), baseline: usize) -> Judged {
    let mut screen = Canvas::flat(width, height, 245);
    screen.fill(0, 0, width, 40, 60);
    play(options, 10.0, 100, |index| {
        let letter = index / 2;
        if letter % 6 != 5 {
            screen.letter(300 + 9 * letter, baseline, 37 * letter as u64);
        }
        Some(screen.clone())
    })
}

#[test]
fn typing_small_letters_on_a_large_desktop_is_neither_idle_nor_still() {
    for (size, baseline) in [((1920, 1080), 500), ((2560, 1440), 503), ((2560, 1440), 506)] {
        let judged = typing(&watching(), size, baseline);
        assert_eq!((judged.motion().idle.len(), judged.motion().fps), (0, None));
        assert_eq!(judged.intervals(IntervalKind::Still), []);
    }
}

#[test]
fn typing_is_not_still_even_when_motion_is_not_asked_for() {
    assert_eq!(typing(&plain(), (1920, 1080), 500).intervals(IntervalKind::Still), []);
}

#[test]
fn a_caret_a_spinner_a_clock_and_key_frames_are_idle() {
    let page = Canvas::page(960, 720, 1);
    let refreshed: Vec<_> = (0..3).map(|seed| page.refreshed(seed)).collect();
    let fidgets: [Fidget; 4] = [
        &|screen, index| screen.fill(940, 300, 2, 16, if index / 10 % 2 == 0 { 0 } else { 245 }),
        &|screen, index| {
            let (sin, cos) = (index as f32 * 0.7).sin_cos();
            screen.fill((900.0 + 12.0 * cos) as usize, (400.0 + 12.0 * sin) as usize, 7, 9, 0);
        },
        &|screen, index| screen.digit(920, 8, index / 20),
        &|screen, index| screen.clone_from(&refreshed[index / 40]),
    ];
    for (which, fidget) in fidgets.iter().enumerate() {
        let judged = play(&watching(), 20.0, 120, |index| {
            let mut screen = page.clone();
            fidget(&mut screen, index);
            Some(screen)
        });
        // A spinner's first turn is news.
        assert_spans(&spans(&judged.motion().idle), &[(0.0, 6.0)], if which == 1 { 1.0 } else { 1e-6 });
        assert_eq!(judged.motion().freezes, []);
        assert!(which == 1 || judged.motion().fps.is_none());
    }
}

#[test]
fn a_mark_or_slow_typing_beside_a_spinner_is_not_idle() {
    let idle = |draw: Fidget| {
        let judged = play(&watching(), 20.0, 160, |index| {
            let (mut screen, (sin, cos)) = (Canvas::flat(640, 360, 245), (index as f32 * 0.7).sin_cos());
            screen.fill((60.0 + 16.0 * cos) as usize, (60.0 + 16.0 * sin) as usize, 7, 9, 0);
            draw(&mut screen, index);
            Some(screen)
        });
        spans(&judged.motion().idle)
    };
    let rim = idle(&|screen, index| screen.fill(56, 24, 8, 4, if index < 45 { 245 } else { 0 }));
    assert_spans(&rim, &[(2.3, 8.0)], 0.1);
    let typed = idle(&|screen, index| {
        (0..index / 10).for_each(|at| screen.letter(300 + 9 * at, 200, 37 * at as u64))
    });
    assert_eq!(typed, []);
}

#[test]
fn idle_ends_with_the_first_letter_though_the_caret_blinked_just_after_the_clock_ticked() {
    let judged = play(&watching(), 20.0, 110, |index| {
        let (mut screen, typed) = (Canvas::flat(960, 360, 245), index.saturating_sub(52) / 4);
        screen.digit(920, 8, (index + 13) / 20);
        (0..typed).for_each(|at| screen.letter(200 + 9 * at, 60, 37 * at as u64));
        screen.fill(200 + 9 * typed, 46, 2, 16, if (index + 2) / 10 % 2 == 1 { 0 } else { 245 });
        Some(screen)
    });
    assert_spans(&spans(&judged.motion().idle), &[(0.0, 2.8)], 0.1);
}

#[test]
fn a_lone_letter_and_a_second_tap_on_one_key_each_lie_outside_idle_time() {
    let judged = play(&watching(), 20.0, 240, |index| {
        let (mut screen, typed) = (Canvas::page(960, 360, 1), usize::from(index >= 60));
        screen.fill(0, 40, 960, 40, 245);
        (0..typed).for_each(|at| screen.letter(200, 50, at as u64));
        screen.fill(200 + 9 * typed, 48, 2, 16, if index / 10 % 2 == 0 { 0 } else { 245 });
        if [120, 180].contains(&(index / 3 * 3)) {
            screen.fill(600, 44, 30, 30, 120);
        }
        Some(screen)
    });
    let idle = spans(&judged.motion().idle);
    assert_spans(&idle, &[(0.0, 3.0), (3.1, 6.0), (6.2, 9.0), (9.2, 12.0)], 0.55);
    for action in [3.0, 6.0, 6.15, 9.0, 9.15] {
        assert!(
            !idle.iter().any(|&(start, end)| (start..end - 1e-6).contains(&action)),
            "{action} in {idle:?}"
        );
    }
    assert_spans(&judged.intervals(IntervalKind::Still), &idle, 0.081);
}

#[test]
fn a_change_too_slow_to_show_between_frames_is_not_idle() {
    let judged = play(&watching(), 30.0, 200, |index| {
        let mut screen = Canvas::flat(320, 240, 30);
        screen.fill(100, 100, 80, 60, 30 + index as u8);
        Some(screen)
    });
    assert_eq!(judged.motion().idle, []);
}

#[test]
fn a_higher_sensitivity_notices_a_fainter_pointer() {
    let idle = [0.5, 1.0].map(|sensitivity| {
        let mut motion = MotionOptions::default();
        motion.sensitivity = sensitivity;
        let judged = play(&plain().motion(motion), 10.0, 30, |index| {
            let mut screen = Canvas::flat(640, 360, 200);
            screen.fill(16 * index, 100, 8, 8, 196);
            Some(screen)
        });
        judged.motion().idle.len()
    });
    assert_eq!(idle, [1, 0]);
}

#[test]
fn black_survives_a_pointer_but_not_a_line_of_text() {
    let black = |width: usize| {
        let judged = play(&plain(), 10.0, 30, |index| {
            let mut screen = Canvas::flat(640, 360, 0);
            screen.fill(100 + 7 * index, 80 + 5 * index, width, 20, 255);
            Some(screen)
        });
        judged.intervals(IntervalKind::Black)
    };
    assert_eq!((black(13), black(120)), (vec![(0.0, 3.0)], vec![]));
}

#[test]
fn what_is_ignored_has_no_say_however_the_buffer_is_turned() {
    // The buffer's lower left corner, which a quarter turn brings to the upper left.
    let corner = Region { x: 0.0, y: 0.0, width: 0.25, height: 0.3 };
    for (ignored, quiet) in [(corner, true), (Region { x: 0.75, ..corner }, false)] {
        let mut scorer = Scorer::open(&watching().ignore(ignored)).unwrap();
        for index in 0..40 {
            let mut screen = Canvas::flat(320, 240, 0);
            screen.fill(0, 185, 90, 55, 60 + 90 * (index % 3));
            scorer
                .score(&screen.frame(f64::from(index) / 10.0).with_rotation(Rotation::Clockwise90))
                .unwrap();
        }
        let judged = Judged { summary: scorer.summary(), events: Vec::new() };
        let found = (
            judged.motion().fps.is_none(),
            judged.motion().idle.len(),
            judged.intervals(IntervalKind::Black).len(),
        );
        assert_eq!(found, (quiet, quiet.into(), quiet.into()));
    }
}

#[test]
fn bad_options_are_refused_at_open() {
    let outside = Region { x: 0.9, y: 0.0, width: 0.5, height: 0.5 };
    crate::assert_refused(&plain().ignore(outside), &["`ignore`", "fractions"]);
    let mut motion = MotionOptions::default();
    motion.sensitivity = f32::NAN;
    crate::assert_refused(&plain().motion(motion), &["`sensitivity`", "from 0 to 1"]);
}

#[test]
fn the_rest_between_two_taps_is_idle_though_a_scroll_had_just_stopped_dead() {
    let page = Canvas::page(480, 1200, 1);
    let judged = play(&screen(), 25.0, 125, |index| {
        let mut picture = page.rows(11 * index.min(25), 400);
        [(35, 100), (110, 300)]
            .iter()
            .filter(|tap| index >= tap.0)
            .for_each(|tap| picture.fill(tap.1, 50, 20, 20, 0));
        Some(picture)
    });
    assert_spans(&spans(&judged.motion().idle), &[(1.48, 4.4)], 1e-6);
    assert_spans(&judged.intervals(IntervalKind::Still), &[(1.4, 4.4)], 1e-6);
}
