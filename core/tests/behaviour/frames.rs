//! Formats, strides, colour and geometry: each test is a fault that has been reported of other libraries.

use std::time::Duration;

use framescore::PixelFormat::{self, *};
use framescore::{
    ColorSpace, Frame, Matrix, MotionOptions, Options, Plane, Range, Rect, Region, Resize, Rotation, Scorer,
    Shutter, Transfer,
};
use framescore_testkit::{Picture, RawFrame};

use crate::{assert_close, assert_says, levels, mirror_scorer};

/// The default model's view, and an own model's with each filter.
fn every_sampler() -> [Scorer; 4] {
    let own = |resize| mirror_scorer(57, 40, |settings| settings.resize = Some(resize));
    [
        Scorer::open(&Options::default()).unwrap(),
        own(Resize::Antialias),
        own(Resize::Bilinear),
        own(Resize::Bicubic),
    ]
}

#[track_caller]
fn assert_seen_alike(scorers: &mut [Scorer], a: &Frame, b: &Frame) {
    for (i, scorer) in scorers.iter_mut().enumerate() {
        assert!(
            scorer.preview(a).unwrap() == scorer.preview(b).unwrap(),
            "sampler {i}: {a:?} differs from {b:?}"
        );
    }
}

fn colour_of(frame: &Frame) -> Vec<f32> {
    levels(&mut mirror_scorer(1, 1, |_| {}), frame)
}

#[test]
fn android_planes_with_padding_and_short_last_rows_score_as_the_tight_frame() {
    let picture = Picture::screen(864, 480, 1);
    for color in [ColorSpace::default(), ColorSpace::new(Matrix::Bt601, Range::Full)] {
        let padded = RawFrame::with(&picture, Nv12, color, 32);
        let (y, uv) = (&padded.planes[0].0, &padded.planes[1].0);
        let (u, v) = (&uv[..uv.len() - 1], &uv[1..]);
        assert_eq!([y.len(), u.len(), v.len()], [430_048, 215_007, 215_007]);
        let planes = |v| {
            [
                Plane::new(y, 896),
                Plane::new(u, 896).with_pixel_stride(2),
                Plane::new(v, 896).with_pixel_stride(2),
            ]
        };
        let frame = Frame::new(I420, 864, 480, &planes(v)).unwrap().with_color(color);
        assert_seen_alike(&mut every_sampler(), &frame, &RawFrame::with(&picture, I420, color, 0).frame());

        let error = Frame::new(I420, 864, 480, &planes(&v[..215_000])).unwrap_err();
        assert_says(&error, &["plane 2 has 215,000 bytes but 864×480 with stride 896 needs 215,007"]);
    }
}

#[test]
fn rgb_pixels_four_bytes_apart_need_no_padding_after_the_last() {
    for (width, height) in [(32, 32), (448, 448)] {
        let rgba = RawFrame::new(&Picture::noise(width, height, 1), Rgba);
        let bytes = &rgba.planes[0].0;
        let plane = Plane::new(&bytes[..bytes.len() - 1], 4 * width).with_pixel_stride(4);
        let frame = Frame::new(Rgb, width as u32, height as u32, &[plane]).unwrap();
        assert_seen_alike(&mut every_sampler(), &frame, &rgba.frame());
    }
}

#[test]
fn padding_is_never_read_as_picture() {
    let (picture, mut scorers) = (Picture::screen(1080, 130, 2), every_sampler());
    assert_eq!(RawFrame::with(&picture, Rgba, ColorSpace::default(), 32).planes[0].1, 4352);
    for &format in PixelFormat::ALL {
        let padded = RawFrame::with(&picture, format, ColorSpace::default(), 32);
        assert_seen_alike(&mut scorers, &padded.frame(), &RawFrame::new(&picture, format).frame());
    }
}

#[test]
fn one_picture_gives_one_tensor_whatever_the_order_of_its_samples() {
    let (picture, mut scorers) = (Picture::screen(500, 460, 3), every_sampler());
    for [a, b] in [[I420, Nv12], [I420, Nv21], [Rgb, Rgba], [Rgb, Bgra]] {
        assert_seen_alike(
            &mut scorers,
            &RawFrame::new(&picture, a).frame(),
            &RawFrame::new(&picture, b).frame(),
        );
    }
}

#[test]
fn planes_in_one_buffer_are_found_at_any_size_and_stride() {
    let mut scorers = every_sampler();
    for &format in PixelFormat::ALL {
        let raw = RawFrame::new(&Picture::noise(33, 17, 4), format);
        let bytes = raw.bytes();
        assert_eq!(Frame::contiguous_len(format, 33, 17, None), Ok(bytes.len()));
        assert_seen_alike(&mut scorers, &Frame::packed(format, 33, 17, &bytes).unwrap(), &raw.frame());

        // Rows of a wider picture are the padded rows of its left part.
        let wide = RawFrame::new(&Picture::noise(48, 18, 4), format);
        let bytes = wide.bytes();
        let left = Frame::contiguous(format, 34, 18, Some(wide.planes[0].1), &bytes).unwrap();
        assert_seen_alike(
            &mut scorers,
            &left,
            &wide.frame().with_crop(Rect { x: 0, y: 0, width: 34, height: 18 }).unwrap(),
        );
    }
}

#[test]
fn tiny_and_odd_sizes_are_scored_in_every_format() {
    let mut scorer = Scorer::open(&Options::default()).unwrap();
    for (width, height) in [(1, 1), (2, 1), (63, 65), (1279, 719), (16_384, 1), (1, 16_384)] {
        let picture = Picture::flat(width, height, [90, 90, 90]);
        for &format in PixelFormat::ALL {
            let view = scorer.preview(&RawFrame::new(&picture, format).frame()).unwrap();
            assert!(
                view.rgb[..view.width as usize * 224 * 3].iter().all(|level| level.abs_diff(90) <= 1),
                "{format:?}"
            );
        }
        assert!(scorer.score(&picture.frame()).unwrap().flags.blank);
    }
}

#[test]
fn the_longest_frames_are_seen_from_end_to_end_by_every_sampler() {
    let watching =
        Options::default().motion(MotionOptions::default()).shutter(Shutter::page()).thumbnails(64, 64);
    let (mut scorers, mut watcher) = (every_sampler(), Scorer::open(&watching).unwrap());
    let long = Picture::from_fn(65_535, 8, |x, _| [if x < 49_000 { 60 } else { 250 }; 3]);
    for (stored, rotation) in [(long.turned(3), Rotation::Clockwise90), (long.clone(), Rotation::None)] {
        for format in [Rgb, Rgba, Nv12, P010, Gray16] {
            let raw = RawFrame::new(&stored, format);
            let frame = raw.frame().with_rotation(rotation);
            for (scorer, width) in scorers.iter_mut().zip([224, 57, 57, 57]) {
                let row = scorer.preview(&frame).unwrap().rgb;
                let ends = [0, width * 2 / 3, width * 5 / 6, width - 1].map(|x| f32::from(row[3 * x]));
                assert_close(&ends, &[60.0, 60.0, 250.0, 250.0], 1.0);
            }
            watcher.restart();
            watcher.score(&frame.with_timestamp(Duration::ZERO)).unwrap();
            watcher.see(&frame.with_timestamp(Duration::from_secs(1))).unwrap();
        }
        assert!(stored.frame().with_rotation(rotation).to_image().unwrap().rgb == long.rgb);
    }
}

#[test]
fn a_crop_at_odd_offsets_keeps_chroma_with_its_luma() {
    // Every 2×2 block has a colour of its own, so chroma that is one pixel off is another colour.
    let blocks = Picture::noise(20, 20, 5);
    let picture = Picture::from_fn(40, 40, |x, y| blocks.at(x / 2, y / 2));
    let (crop, mut scorer) = (Rect { x: 3, y: 7, width: 21, height: 14 }, mirror_scorer(21, 14, |_| {}));
    let expected = levels(&mut scorer, &picture.crop(3, 7, 21, 14).frame());
    for format in [Nv12, Nv21, I420, P010] {
        let found = levels(&mut scorer, &RawFrame::new(&picture, format).frame().with_crop(crop).unwrap());
        assert_close(&found, &expected, 2.01);
    }
}

#[test]
fn limited_range_16_and_235_are_black_and_white() {
    for (range, luma, level) in
        [(Range::Limited, 16, 0), (Range::Limited, 235, 255), (Range::Full, 16, 16), (Range::Full, 235, 235)]
    {
        let bytes = [luma, 128, 128];
        let frame =
            Frame::packed(Nv12, 1, 1, &bytes).unwrap().with_color(ColorSpace::new(Matrix::Bt709, range));
        assert_close(&colour_of(&frame), &[level as f32; 3], 0.01);
    }
}

#[test]
fn each_matrix_converts_by_its_own_coefficients() {
    // Pure red in limited range, from the tables of each standard.
    for (matrix, red) in
        [(Matrix::Bt601, [81, 90, 240]), (Matrix::Bt709, [63, 102, 240]), (Matrix::Bt2020, [74, 97, 240])]
    {
        let frame =
            Frame::packed(I420, 1, 1, &red).unwrap().with_color(ColorSpace::new(matrix, Range::Limited));
        assert_close(&colour_of(&frame), &[255.0, 0.0, 0.0], 1.01);
    }
    let (picture, mut scorer) = (Picture::flat(2, 2, [40, 180, 110]), mirror_scorer(1, 1, |_| {}));
    for matrix in [Matrix::Bt601, Matrix::Bt709, Matrix::Bt2020] {
        for (range, format) in
            [(Range::Limited, Nv12), (Range::Full, Nv12), (Range::Limited, P010), (Range::Full, P010)]
        {
            let raw = RawFrame::with(&picture, format, ColorSpace::new(matrix, range), 0);
            assert_close(&levels(&mut scorer, &raw.frame()), &[40.0, 180.0, 110.0], 1.01);
        }
    }
}

fn p010_grey(luma: u16, transfer: Transfer) -> f32 {
    let bytes: Vec<u8> = [luma, 0x8000, 0x8000].iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let color = ColorSpace::new(Matrix::Bt2020, Range::Limited).with_transfer(transfer);
    let colour = colour_of(&Frame::packed(P010, 1, 1, &bytes).unwrap().with_color(color));
    assert_close(&colour, &[colour[0]; 3], 1.01);
    colour[0]
}

#[test]
fn p010_is_read_from_the_high_bits() {
    assert_close(
        &[0x1000, 0xEB00, 0x103F].map(|luma| p010_grey(luma, Transfer::Sdr)),
        &[0.0, 255.0, 0.0],
        0.01,
    );
}

#[test]
fn hdr_is_tone_mapped_to_the_levels_of_sdr() {
    // ITU-R BT.2408: an 18% grey card is 38% in both signals, and paper white is 58% in PQ and 75% in HLG.
    for (transfer, paper) in [(Transfer::Pq, 0.58), (Transfer::Hlg, 0.75)] {
        let level = |signal: f32| p010_grey(((64.0 + 876.0 * signal) as u16) << 6, transfer);
        let card = 255.0 * (26.0_f32 / 203.0).powf(1.0 / 2.4);
        assert_close(&[level(0.0), level(0.38), level(1.0)], &[0.0, card, 255.0], 2.0);
        assert!((200.0..225.0).contains(&level(paper)), "white is bright, with room left for highlights");
        // An overcast sky lies a stop or so above paper white, and must keep its shading.
        let [dull, bright] = [1.07, 1.17].map(|gain| level(gain * paper));
        assert!(dull + 8.0 < bright && bright < 245.0, "{dull} and {bright}");
    }
}

#[test]
fn all_eight_orientations_give_the_tensor_of_the_upright_frame() {
    let (upright, mut scorers) = (Picture::screen(460, 130, 6), every_sampler());
    let color = ColorSpace::new(Matrix::Bt601, Range::Full);
    for format in [Rgba, Rgb, Nv21, Gray] {
        let expected = RawFrame::with(&upright, format, color, 0);
        for (quarters, mirror) in (0..4).flat_map(|quarters| [(quarters, false), (quarters, true)]) {
            let stored = if mirror { upright.mirrored() } else { upright.clone() }.turned(4 - quarters);
            let stored = RawFrame::with(&stored, format, color, 0);
            let frame = stored.frame().with_rotation(Rotation::from_degrees(90 * quarters as i32).unwrap());
            assert_seen_alike(&mut scorers, &frame.with_mirror(mirror), &expected.frame());
        }
    }
}

#[test]
fn crop_is_in_buffer_pixels_and_region_in_fractions_of_the_upright_picture() {
    let stored = Picture::noise(100, 60, 7);
    let expected = stored.crop(10, 20, 80, 40).turned(1).mirrored().crop(10, 8, 20, 40);
    let frame = stored.frame().with_region(Region { x: 0.25, y: 0.1, width: 0.5, height: 0.5 }).unwrap();
    let frame = frame.with_mirror(true).with_rotation(Rotation::Clockwise90);
    let frame = frame.with_crop(Rect { x: 10, y: 20, width: 80, height: 40 }).unwrap();
    assert_eq!(frame.upright_size(), (20, 40));
    assert_eq!(frame.to_image().unwrap().rgb, expected.rgb);
}

#[test]
fn a_frame_that_does_not_add_up_is_refused_with_its_numbers() {
    let bytes = [0; 400];
    let frame = Frame::packed(Rgba, 10, 10, &bytes).unwrap();
    for (result, words) in [
        (Frame::packed(Rgba, 0, 10, &bytes), "0×10"),
        (Frame::packed(Rgba, 65_536, 1, &bytes), "65,535"),
        (Frame::packed(Rgba, 16_385, 16_384, &bytes), "16,384×16,384"),
        (Frame::packed(Rgba, 10, 11, &bytes), "has 400 bytes but 10×11 with stride 40 needs 440"),
        (Frame::contiguous(Rgba, 10, 2, Some(10), &bytes), "row stride 10"),
        (Frame::contiguous(Nv12, 10, 10, Some(usize::MAX), &bytes), "plane 0 has 400 bytes"),
        (Frame::new(Nv12, 10, 10, &[Plane::new(&bytes, 10)]), "2 plane(s) but 1"),
        (Frame::new(Rgba, 5, 5, &[Plane::new(&bytes, 40).with_pixel_stride(3)]), "pixel stride 3"),
        (frame.with_crop(Rect { x: 5, y: 0, width: u32::MAX, height: 1 }), "outside the 10×10 frame"),
        (frame.with_region(Region { x: 0.5, y: 0.0, width: 0.6, height: 1.0 }), "fractions"),
        (frame.with_region(Region { x: f32::NAN, y: 0.0, width: 0.1, height: 1.0 }), "fractions"),
    ] {
        assert_says(&result.unwrap_err(), &[words]);
    }
    assert_says(&Rotation::from_degrees(45).unwrap_err(), &["45", "90"]);
}
