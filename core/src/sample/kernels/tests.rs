//! Each dispatched kernel against its scalar twin, on seeded sizes, strides and contents.

use fastrand::Rng;

use super::*;
use crate::system::memory::Ledger;

fn cases(mut case: impl FnMut(&mut Rng)) {
    (0..300).for_each(|seed| case(&mut Rng::with_seed(seed)));
}

/// Noise, or only the extremes, where saturation and overflow would show.
fn bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    let kind = rng.u8(..4);
    (0..len).map(|_| [0, 255, rng.u8(..2) * 255, rng.u8(..)][kind as usize]).collect()
}

/// Those of a lobed filter fall below nothing, and rise past the whole, on their way to it.
fn weights(rng: &mut Rng, most: usize, lobed: bool) -> Vec<i16> {
    let (unit, lobe) = if lobed { (LOBED_UNIT, LOBED_UNIT / 6) } else { (UNIT, 0) };
    let mut cuts: Vec<i16> = (1..rng.usize(1..=most)).map(|_| rng.i16(-lobe..=unit + lobe)).collect();
    cuts.sort_unstable();
    let cuts = [&[0], &cuts[..], &[unit]].concat();
    cuts.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn blend_matches_its_twin() {
    cases(|rng| {
        let lobed = rng.bool();
        let (len, weights) = (rng.usize(1..300), weights(rng, 9, lobed));
        let stride = len + rng.usize(..40);
        let data = bytes(rng, (weights.len() - 1) * stride + len);
        let (mut fast, mut plain) = (vec![0; len], vec![0; len]);
        blend(&data, stride, &weights, rng.isize(..), &mut fast);
        scalar::blend(&data, stride, &weights, 0, &mut plain);
        assert_eq!(fast, plain);
    });
}

#[test]
fn both_reductions_match_their_twins() {
    cases(|rng| {
        let (count, step, most) = (rng.usize(1..70), rng.usize(1..=4), [2, 7, 30][rng.usize(..3)]);
        let lobed = rng.bool();
        let taps: Vec<_> = (0..count).map(|_| (rng.usize(..200), weights(rng, most, lobed))).collect();
        let taps = taps.iter().map(|(first, weights)| (*first, &weights[..]));
        let mut windows = Windows::new(count, count * most, &mut Ledger::default()).unwrap();
        let ahead = Ahead { at: std::ptr::null(), pairs: rng.usize(..3) };
        let mut line = |len| -> Vec<i16> {
            let sample =
                |&b: &u8| (i16::from(b) - 128) * 256 + if b < 255 { i16::from(b.reverse_bits()) } else { 0 };
            bytes(rng, len).iter().map(sample).collect()
        };
        let (mut fast, mut plain) = ([(); 3].map(|()| vec![0; count]), [(); 3].map(|()| vec![0; count]));

        windows.rebuild(taps.clone(), step);
        let samples = line(windows.reach());
        reduce(&samples, &windows, ahead, &mut fast[0]);
        scalar::reduce(&samples, &windows, ahead, &mut plain[0]);
        assert_eq!(fast, plain);

        windows.rebuild_for_pixels(taps);
        let pixels = line(windows.reach());
        reduce_pixels(&pixels, &windows, ahead, fast.each_mut().map(|plane| &mut plane[..]));
        scalar::reduce_pixels(&pixels, &windows, ahead, plain.each_mut().map(|plane| &mut plane[..]));
        assert_eq!(fast, plain);
    });
}

#[test]
fn mix_matches_its_twin() {
    cases(|rng| {
        let len = rng.usize(1..200);
        let planes = [(); 3].map(|()| bytes(rng, len));
        let planes = [&planes[0][..], &planes[1], &planes[2]];
        let matrix = Mix::new([6.0, 6.0, 6.0, 600.0].map(|scale| (rng.f32() - 0.5) * scale));
        let (mut fast, mut plain) = (vec![0; len], vec![0; len]);
        mix(planes, matrix, &mut fast);
        scalar::mix(planes, matrix, &mut plain);
        assert_eq!(fast, plain);
    });
}

#[test]
fn luma_matches_its_twin() {
    cases(|rng| {
        let (len, mut weights) = (rng.usize(1..200), [54, 183, 19, 0]);
        rng.shuffle(&mut weights);
        let pixels = bytes(rng, 4 * len);
        let (mut fast, mut plain) = (vec![0; len], vec![0; len]);
        luma(&pixels, weights, &mut fast);
        scalar::luma(&pixels, weights, &mut plain);
        assert_eq!(fast, plain);
    });
}

#[test]
fn transpose_matches_its_twin_and_leaves_padding_alone() {
    cases(|rng| {
        let (width, height) = (rng.usize(1..50), rng.usize(1..50));
        let (plane, stride) = (bytes(rng, width * height), height + rng.usize(..9));
        let mut fast = bytes(rng, (width - 1) * stride + height);
        let mut plain = fast.clone();
        transpose(&plane, width, &mut fast, stride);
        scalar::transpose(&plane, width, &mut plain, stride);
        assert_eq!(fast, plain);
    });
}

#[test]
fn detail_matches_its_twin() {
    for seed in 0..16 {
        let plane = bytes(&mut Rng::with_seed(seed), DETAIL_SIDE * DETAIL_SIDE + 1);
        let (mut fast, mut plain) = ([1; DETAIL_CELLS * DETAIL_CELLS], [2; DETAIL_CELLS * DETAIL_CELLS]);
        detail(&plane, &mut fast);
        scalar::detail(&plane, &mut plain);
        assert_eq!(fast, plain);
    }
}

#[test]
#[should_panic]
fn a_short_buffer_never_reaches_the_vector_code() {
    blend(&[0; 199], 100, &[128, 128], 0, &mut [0; 100]);
}
