use super::*;

fn spans_of(judged: &Judged, kind: MotionKind) -> Vec<(f64, f64)> {
    judged.events(kind).iter().map(|event| (event.start.as_secs_f64(), event.end.as_secs_f64())).collect()
}

#[test]
fn a_moment_of_black_or_of_a_broken_picture_is_a_flash_and_a_cut_is_not() {
    let scenes = [Canvas::scenery(320, 600, 1), Canvas::page(320, 600, 2)];
    let judged = play(&watching(), 25.0, 150, |index| {
        let mut picture = scenes[index / 125].rows(2 * index, 240);
        match index {
            25 | 75..100 => picture.fill(0, 0, 320, 240, 0),
            50..53 => picture.fill(0, 100, 320, 140, 80),
            _ => {}
        }
        Some(picture)
    });
    assert_spans(&spans_of(&judged, MotionKind::Flash), &[(1.0, 1.04), (2.0, 2.12)], 1e-6);
    assert_eq!((judged.motion().flashes, judged.motion().flickers, judged.motion().freezes.len()), (2, 0, 0));
}

#[test]
fn brightness_that_swings_is_one_flicker_and_a_fade_is_none() {
    let scene = Canvas::scenery(320, 600, 1);
    let lit = |gain: &dyn Fn(usize) -> f32| {
        play(&watching(), 25.0, 100, |index| {
            let (mut picture, gain) = (scene.rows(index, 240), gain(index));
            picture.levels.iter_mut().for_each(|level| *level = (f32::from(*level) * gain) as u8);
            Some(picture)
        })
    };
    for (depth, period) in [(0.05, 2), (0.3, 6)] {
        let judged = lit(&|index| {
            if (25..75).contains(&index) && index % period < period / 2 { 1.0 - depth } else { 1.0 }
        });
        assert_spans(&spans_of(&judged, MotionKind::Flicker), &[(1.0, 3.0)], 0.25);
        assert_eq!((judged.motion().flickers, judged.motion().flashes), (1, 0));
    }
    let fade = lit(&|index| index.abs_diff(50) as f32 / 50.0);
    assert_eq!((fade.motion().flickers, fade.motion().flashes), (0, 0));
}

#[test]
fn lines_that_scroll_across_the_sampled_rows_together_are_no_flicker() {
    let mut ruled = Canvas::flat(320, 1000, 245);
    (0..1000).step_by(16).for_each(|y| ruled.fill(20, y, 280, 1, 180));
    let judged = play(&watching(), 30.0, 60, |index| Some(ruled.rows(3 * index, 720)));
    assert_eq!((judged.motion().flickers, judged.motion().flashes), (0, 0));
}

#[test]
fn bands_that_roll_over_a_cameras_picture_are_flicker() {
    let page = Canvas::page(480, 360, 1);
    let judged = play(&watching().content(Content::Camera), 30.0, 60, |index| {
        let mut picture = page.clone();
        for (y, row) in picture.levels.chunks_mut(480).enumerate() {
            let gain = 0.72 + 0.28 * (y as f32 / 19.0 + index as f32).cos();
            row.iter_mut().for_each(|level| *level = (f32::from(*level) * gain) as u8);
        }
        Some(picture)
    });
    assert_spans(&spans_of(&judged, MotionKind::Flicker), &[(0.0, 2.0)], 0.3);
}
