//! Seeded arbitrary frames and recordings. `fuzz/` does the same without end, under AddressSanitizer.

use fastrand::Rng;
use framescore::internal::packed_settings;
use framescore::{ColorSpace, Fit, MotionOptions, Options, PixelFormat, Rect, Resize, Rotation, Scorer};
use framescore_testkit::{Picture, RawFrame, arbitrary, models};

use crate::{assert_close, levels, mirror_scorer};

#[test]
fn any_frame_is_refused_or_sampled_without_a_panic() {
    let mut scorers = vec![Scorer::open(&Options::default()).unwrap()];
    for (fit, resize) in [
        (Fit::Stretch, Resize::Antialias),
        (Fit::Crop, Resize::Bilinear),
        (Fit::Letterbox, Resize::Antialias),
        (Fit::Crop, Resize::Bicubic),
    ] {
        scorers.push(mirror_scorer(19, 9, |settings| {
            (settings.fit, settings.resize) = (Some(fit), Some(resize))
        }));
    }
    let (bytes, mut rng) = (Picture::noise(512, 512, 1).rgb, Rng::with_seed(1));
    let mut sampled = 0;
    for case in 0..600 {
        let choices: Vec<u8> = (0..64).map(|_| rng.u8(..)).collect();
        sampled += usize::from(arbitrary::sample(&choices, &bytes, &mut scorers[case % 5]));
    }
    assert!((150..550).contains(&sampled), "both outcomes should be common, but {sampled} were sampled");
}

#[test]
fn any_recording_gives_a_summary_that_could_be_true() {
    let options = models::options(models::mean(19), |_| {}).motion(MotionOptions::default());
    let (mut scorer, bytes) = (Scorer::open(&options).unwrap(), Picture::noise(512, 512, 1).rgb);
    let mut seen = [0; 3];
    for seed in 0..60 {
        let mut choices = [0; 500];
        Rng::with_seed(seed).fill(&mut choices);
        let summary = arbitrary::record(&choices, &bytes, &mut scorer);
        let motion = summary.motion.unwrap();
        let counts = [summary.intervals.len(), motion.freezes.len(), motion.idle.len()];
        seen = std::array::from_fn(|kind| seen[kind] + counts[kind]);
    }
    assert!(
        seen.iter().all(|&count| count >= 10),
        "intervals, freezes and idle time should be common: {seen:?}"
    );
}

/// A filter from its definition, as a matrix from `source` pixels to `target`.
fn filter(source: usize, target: usize, resize: Resize) -> Vec<Vec<f64>> {
    let scale = source as f64 / target as f64;
    let width = if resize == Resize::Bilinear { 1.0 } else { scale.max(1.0) };
    let curve = move |x: f64| match resize {
        // The Catmull-Rom spline.
        Resize::Bicubic if x < 1.0 => (3.0 * x.powi(3) - 5.0 * x.powi(2) + 2.0) / 2.0,
        Resize::Bicubic if x < 2.0 => (1.0 - x) * (2.0 - x).powi(2) / 2.0,
        _ => (1.0 - x).max(0.0),
    };
    let row = |i: usize| {
        let weights =
            (0..source).map(move |x| curve((x as f64 + 0.5 - (i as f64 + 0.5) * scale).abs() / width));
        weights.clone().map(|weight| weight / weights.clone().sum::<f64>()).collect()
    };
    (0..target).map(row).collect()
}

#[test]
fn any_crop_turn_and_size_matches_the_filter_by_its_definition() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (width, height, resize) =
            (rng.usize(4..24), rng.usize(4..24), [Resize::Antialias, Resize::Bilinear][seed as usize % 2]);
        let stored = Picture::noise(rng.usize(1..90), rng.usize(1..90), seed);
        let (x, y) = (rng.usize(..stored.width), rng.usize(..stored.height));
        let (across, down) = (rng.usize(1..=stored.width - x), rng.usize(1..=stored.height - y));
        let (quarters, mirror) = (rng.usize(..4), rng.bool());
        let upright = stored.crop(x, y, across, down).turned(quarters);
        let upright = if mirror { upright.mirrored() } else { upright };

        let (columns, rows) = (filter(upright.width, width, resize), filter(upright.height, height, resize));
        let value = |channel: usize, x: usize, y: usize| {
            let along = |v| {
                (0..upright.width).map(|u| columns[x][u] * f64::from(upright.at(u, v)[channel])).sum::<f64>()
            };
            (0..upright.height).filter(|&v| rows[y][v] > 0.0).map(|v| rows[y][v] * along(v)).sum::<f64>()
                as f32
        };
        let expected: Vec<f32> = (0..3 * width * height)
            .map(|i| value(i / (width * height), i % width, i / width % height))
            .collect();

        let format = [PixelFormat::Rgb, PixelFormat::Rgba, PixelFormat::Bgra][rng.usize(..3)];
        let raw = RawFrame::with(&stored, format, ColorSpace::default(), rng.usize(..9));
        let crop = Rect { x: x as u32, y: y as u32, width: across as u32, height: down as u32 };
        let frame = raw.frame().with_crop(crop).unwrap().with_mirror(mirror);
        let frame = frame.with_rotation(Rotation::from_degrees(90 * quarters as i32).unwrap());
        assert_close(
            &levels(&mut mirror_scorer(width, height, |s| s.resize = Some(resize)), &frame),
            &expected,
            1.6,
        );
    }
}

#[test]
fn bicubic_rings_at_an_edge_and_clips_at_black_and_white_in_every_format() {
    let level = |x: usize| [0, 255, 60, 200][x / 16];
    for (target, quarters) in [(26, 0), (26, 1), (150, 0), (150, 1)] {
        let weigh = |row: &Vec<f64>| (0..64).map(|x| row[x] * f64::from(level(x))).sum::<f64>() as f32;
        let across: Vec<f32> = filter(64, target, Resize::Bicubic).iter().map(weigh).collect();
        assert!(across.iter().any(|&value| value < -4.0) && across.iter().any(|&value| value > 259.0));
        let mut scorer = mirror_scorer(target, 1, |settings| settings.resize = Some(Resize::Bicubic));
        let stored = Picture::from_fn(64, 70, |x, _| [level(x); 3]).turned(quarters);
        for &format in PixelFormat::ALL {
            let raw = RawFrame::new(&stored, format);
            let frame = raw.frame().with_rotation(Rotation::from_degrees(-90 * quarters as i32).unwrap());
            let clip =
                |value: f32| if format == PixelFormat::GrayF32 { value } else { value.clamp(0.0, 255.0) };
            let expected: Vec<f32> = across.iter().copied().map(clip).collect();
            assert_close(&levels(&mut scorer, &frame)[..target], &expected, 2.0);
        }
    }
}

#[test]
fn damaged_bytes_never_panic_the_metadata_reader() {
    let packed = framescore::internal::pack(&models::options(models::mean(4), |_| {}), None).unwrap().0;
    let mut rng = Rng::with_seed(2);
    let refused = (0..2000).filter(|_| {
        let mut damaged = packed[..rng.usize(packed.len() - 3..=packed.len())].to_vec();
        let at = rng.usize(..damaged.len());
        damaged[at] = rng.u8(..);
        packed_settings(&damaged).is_err()
    });
    assert!((1000..2000).contains(&refused.count()));
}
