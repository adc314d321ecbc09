//! Each kernel against its definition, on seeded columns and contents, in rows with and without room to spare.

use fastrand::Rng;

use super::*;

/// Two rows that end with the furthest sample, or a little later, and the columns.
fn cases(reach: impl Fn(&mut Rng) -> usize, case: impl Fn([&[u8]; 2], usize, Columns)) {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (reach, is_white) = (reach(rng), rng.u8(..4) == 0);
        let starts: Vec<u32> = (0..rng.usize(1..70)).map(|_| rng.u32(..900)).collect();
        let columns = Columns { ahead: rng.isize(..), ..Columns::new(&starts) };
        let rows = [(); 2].map(|()| -> Vec<u8> {
            let len = columns.furthest + reach + rng.usize(1..6);
            (0..len).map(|_| if is_white { 255 } else { rng.u8(..) }).collect()
        });
        case([&rows[0], &rows[1]], reach, columns);
    }
}

fn means(rows: [&[u8]; 2], offsets: [usize; 2], columns: Columns) -> Vec<u8> {
    let sum =
        |start: usize| rows.iter().flat_map(|row| offsets.map(|at| f64::from(row[start + at]))).sum::<f64>();
    columns.starts.iter().map(|&start| (sum(start as usize) / 4.0).round() as u8).collect()
}

#[test]
fn each_channel_is_picked_whether_it_is_interleaved_or_not() {
    cases(
        |rng| rng.usize(..6),
        |[row, other], offset, columns| {
            for channels in [[&row[offset..], row, &row[offset / 2..]], [row, other, &row[offset..]]] {
                let mut out = [(); 3].map(|()| vec![0; columns.starts.len()]);
                pick(channels, columns, out.each_mut().map(|plane| &mut plane[..]));
                assert_eq!(out, channels.map(|channel| means([channel; 2], [0; 2], columns)));
            }
        },
    );
}

#[test]
fn a_pair_is_the_rounded_mean_of_its_four_samples() {
    cases(
        |rng| rng.usize(1..WORD),
        |rows, step, columns| {
            let mut out = vec![0; columns.starts.len()];
            pairs(rows, step, columns, &mut out);
            assert_eq!(out, means(rows, [0, step], columns));
        },
    );
}

#[test]
fn a_pair_of_pixels_is_the_rounded_mean_in_each_channel() {
    cases(
        |_| WORD + 2,
        |rows, _, columns| {
            let mut out = [(); 3].map(|()| vec![0; columns.starts.len()]);
            pixel_pairs(rows, columns, out.each_mut().map(|plane| &mut plane[..]));
            assert_eq!(out, [0, 1, 2].map(|channel| means(rows, [channel, WORD + channel], columns)));
        },
    );
}
