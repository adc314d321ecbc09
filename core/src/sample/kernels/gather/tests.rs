//! Each kernel against its definition, on seeded places and contents, in planes with and without room to spare.

use fastrand::Rng;

use super::*;

/// Two planes that end with the furthest sample, or a little later, and a band in them.
fn cases(reach: impl Fn(&mut Rng) -> usize, case: impl Fn([&[u8]; 2], usize, Band)) {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (reach, is_white) = (reach(rng), rng.u8(..4) == 0);
        let columns: Vec<u32> = (0..rng.usize(1..70)).map(|_| rng.u32(..900)).collect();
        let rows: Vec<usize> = (0..rng.usize(1..=Band::ROWS)).map(|_| rng.usize(..3000)).collect();
        let band = Band::new(&columns).at(&rows, std::array::from_fn(|_| rng.usize(..)));
        let planes = [(); 2].map(|()| -> Vec<u8> {
            let len = places(band).max().unwrap() + reach + rng.usize(1..6);
            (0..len).map(|_| if is_white { 255 } else { rng.u8(..) }).collect()
        });
        case([&planes[0], &planes[1]], reach, band);
    }
}

fn places(band: Band) -> impl Iterator<Item = usize> {
    band.rows.iter().flat_map(move |row| band.columns.iter().map(move |&column| row + column as usize))
}

fn means(planes: [&[u8]; 2], offsets: [usize; 2], band: Band) -> Vec<u8> {
    let sum = |place: usize| {
        planes.iter().flat_map(|plane| offsets.map(|at| f64::from(plane[place + at]))).sum::<f64>()
    };
    places(band).map(|place| (sum(place) / 4.0).round() as u8).collect()
}

#[test]
fn each_channel_is_picked_whether_it_is_interleaved_or_not() {
    cases(
        |rng| rng.usize(..6),
        |[one, other], offset, band| {
            for channels in [[&one[offset..], one, &one[offset / 2..]], [one, other, &one[offset..]]] {
                let mut out = [(); 3].map(|()| vec![0; band.len()]);
                pick(channels, band, out.each_mut().map(|plane| &mut plane[..]));
                assert_eq!(out, channels.map(|channel| means([channel; 2], [0; 2], band)));
            }
        },
    );
}

#[test]
fn a_pair_is_the_rounded_mean_of_its_four_samples() {
    cases(
        |rng| rng.usize(1..WORD),
        |planes, step, band| {
            let mut out = vec![0; band.len()];
            pairs(planes, step, band, &mut out);
            assert_eq!(out, means(planes, [0, step], band));
        },
    );
}

#[test]
fn a_pair_of_pixels_is_the_rounded_mean_in_each_channel() {
    cases(
        |_| WORD + 2,
        |planes, _, band| {
            let mut out = [(); 3].map(|()| vec![0; band.len()]);
            pixel_pairs(planes, band, out.each_mut().map(|plane| &mut plane[..]));
            assert_eq!(out, [0, 1, 2].map(|channel| means(planes, [channel, WORD + channel], band)));
        },
    );
}
