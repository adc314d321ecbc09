//! What an own model is fed. `conformance/` compares the filters with Pillow and OpenCV themselves.

use framescore::{Channels, Fit, Frame, Layout, Model, Options, PixelFormat, Scorer, Settings};
use framescore_testkit::onnx::Type;
use framescore_testkit::{Picture, models};

use crate::{assert_close, levels, mirror_scorer};

fn fed(ty: Type, shape: &[i64], frame: &Frame, adjust: impl FnOnce(&mut Settings)) -> Vec<f32> {
    Scorer::open(&models::options(models::identity(ty, shape), adjust)).unwrap().score(frame).unwrap().values
}

#[test]
fn white_is_2_249_in_red_and_swapped_mean_and_std_earn_a_warning() {
    let white = Picture::flat(8, 8, [255; 3]);
    let open = |settings| {
        let model = Model::from_bytes(models::channel_means(4));
        Scorer::open(&Options::default().model(model).settings(settings)).unwrap()
    };
    let mut right = open(Settings::imagenet());
    assert_close(&right.score(&white.frame()).unwrap().values, &[2.249, 2.429, 2.64], 1e-3);
    assert!(right.info().warnings.is_empty());

    let mut settings = Settings::imagenet();
    std::mem::swap(&mut settings.mean, &mut settings.std);
    let mut swapped = open(settings.clone());
    assert_close(&swapped.score(&white.frame()).unwrap().values[..1], &[1.590], 1e-3);
    assert!(swapped.info().warnings[0].contains("swapped"));

    (settings.mean, settings.std) = (Some([123.675, 116.28, 103.53]), Some([58.395, 57.12, 57.375]));
    assert!(open(settings).info().warnings[0].contains("0 to 255"));
}

#[test]
fn neither_layout_is_transposed_when_width_and_height_differ() {
    let picture = Picture::noise(5, 4, 1);
    let interleaved: Vec<f32> = picture.rgb.iter().map(|&level| f32::from(level)).collect();
    let planar: Vec<f32> =
        (0..3).flat_map(|channel| interleaved[channel..].iter().step_by(3)).copied().collect();
    for (ty, scale, tolerance) in [(Type::F32, 255.0, 1e-3), (Type::F16, 255.0, 0.1), (Type::U8, 1.0, 0.0)] {
        for (shape, expected) in
            [(&[1, 3, 4, 5][..], &planar), (&[1, 4, 5, 3], &interleaved), (&[3, 4, 5], &planar)]
        {
            let found: Vec<f32> =
                fed(ty, shape, &picture.frame(), |_| {}).iter().map(|value| value * scale).collect();
            assert_close(&found, expected, tolerance);
        }
    }
    let open = fed(Type::U8, &[-1, -1, -1, -1], &picture.frame(), |settings| {
        (settings.layout, settings.input_size) = (Some(Layout::Nhwc), Some((5, 4)));
    });
    assert_eq!(open, interleaved);
}

#[test]
fn bgr_swaps_the_channels_and_mean_stays_in_rgb_order() {
    let found = fed(Type::F32, &[1, 3, 1, 1], &Picture::flat(2, 2, [255, 0, 51]).frame(), |settings| {
        (settings.channels, settings.mean, settings.layout) =
            (Some(Channels::Bgr), Some([0.5, 0.25, 0.0]), Some(Layout::Nchw));
    });
    assert_close(&found, &[0.2, -0.25, 0.5], 1e-6);
}

#[test]
fn one_channel_gets_luma() {
    let found = fed(Type::U8, &[1, 1, 2, 2], &Picture::flat(9, 9, [200, 100, 50]).frame(), |_| {});
    assert_eq!(found, [(0.299_f32 * 200.0 + 0.587 * 100.0 + 0.114 * 50.0).round(); 4]);
}

#[test]
fn deep_grey_keeps_its_precision_and_float_its_range() {
    let words: Vec<u8> = [1000_u16, 1001, 0, 65_535].iter().flat_map(|word| word.to_le_bytes()).collect();
    let frame = Frame::packed(PixelFormat::Gray16, 2, 2, &words).unwrap();
    let expected = [1000.0 / 65_535.0, 1001.0 / 65_535.0, 0.0, 1.0];
    assert_close(&fed(Type::F32, &[1, 1, 2, 2], &frame, |_| {}), &expected, 1e-6);
    assert_close(&fed(Type::F32, &[1, 3, 2, 2], &frame, |_| {}), &expected.repeat(3), 1e-6);

    let floats: Vec<u8> =
        [-3.0, 0.123_456, 40.0, f32::NAN].iter().flat_map(|value: &f32| value.to_le_bytes()).collect();
    let frame = Frame::packed(PixelFormat::GrayF32, 2, 2, &floats)
        .unwrap()
        .with_rotation(framescore::Rotation::Clockwise90);
    assert_close(&fed(Type::F32, &[1, 1, 2, 2], &frame, |_| {}), &[40.0, -3.0, 0.0, 0.123_456], 1e-5);
}

#[test]
fn crop_keeps_the_centre_and_letterbox_pads_both_sides() {
    let stripes = Picture::from_fn(8, 4, |x, _| [10 * (x as u8 + 1); 3]);
    let red = |fit, pad, width| {
        let mut scorer =
            mirror_scorer(width, width, |settings| (settings.fit, settings.pad) = (Some(fit), pad));
        levels(&mut scorer, &stripes.frame())[..width * width].to_vec()
    };
    assert_close(&red(Fit::Crop, None, 4), &[30.0, 40.0, 50.0, 60.0].repeat(4), 1e-3);
    let row = [10.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0];
    assert_close(
        &red(Fit::Letterbox, Some(114), 8),
        &[vec![114.0; 16], row.repeat(4), vec![114.0; 16]].concat(),
        1e-3,
    );

    let mut zoomed =
        mirror_scorer(2, 2, |settings| (settings.fit, settings.crop_fraction) = (Some(Fit::Crop), Some(0.5)));
    assert_close(&levels(&mut zoomed, &stripes.frame())[..2], &[40.0, 50.0], 1e-3);
}
