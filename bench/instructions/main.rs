//! Calls one kernel on a row of a 1080-wide frame, so that `count.sh` can count its instructions.
//!
//! It is built by rustc alone, around the kernels' own files, because tracing the whole library's start-up
//! under an emulator would take hours.

#![allow(dead_code)]

use std::hint::black_box;

type Result<T> = std::result::Result<T, ()>;

#[path = "../../core/src/frame"]
mod frame {
    mod color;
    mod format;

    pub(crate) use {color::*, format::*};
}
use frame::{ColorSpace, Matrix, Range, Transfer};

mod memory {
    pub struct Ledger;

    impl Ledger {
        pub fn list<T>(&mut self, capacity: usize) -> crate::Result<Vec<T>> {
            Ok(Vec::with_capacity(capacity))
        }
    }
}

#[path = "../../core/src/preprocess"]
mod preprocess {
    use super::{ColorSpace, Matrix, Range, Transfer, black_box, frame::Depth, memory::Ledger};
    use kernels::{Ahead, Columns, Mix, Windows};

    mod kernels;
    mod tone;

    pub fn call(kernel: &str, times: usize) {
        let (bytes, mut line, mut out) = (vec![0; 100_000], vec![0; 5000], [[0; 4096]; 3]);
        let ahead = Ahead { at: bytes.as_ptr(), pairs: 1 };
        let weights: &[i16] = if kernel.ends_with("antialias") { &[16; 16] } else { &[128; 2] };
        let taps = (0..224).map(|x| (x * 1080 / 224, &weights[..weights.len().min(11)]));
        let mut windows = Windows::new(224, 224 * 16, &mut Ledger).unwrap();
        if kernel.starts_with("reduce_pixels") {
            windows.rebuild_for_pixels(taps)
        } else {
            windows.rebuild(taps, 1)
        }
        let step = if kernel == "pixel_pairs" { 4 } else { 1 };
        let starts: Vec<u32> = (0..224).map(|x| x * 540 / 224 * 2 * step).collect();
        let columns = black_box(Columns::new(&starts));
        let hlg = ColorSpace::new(Matrix::Bt2020, Range::Limited).with_transfer(Transfer::Hlg);
        for _ in 0..times {
            let (bytes, [a, b, c]) = black_box((&bytes[..], &mut out));
            match kernel.split('-').next().unwrap() {
                "blend" => kernels::blend(bytes, 4320, weights, 0, black_box(&mut line[..4320])),
                "reduce" => kernels::reduce(&line, &windows, ahead, &mut a[..224]),
                "reduce_pixels" => {
                    kernels::reduce_pixels(&line, &windows, ahead, [a, b, c].map(|row| &mut row[..224]))
                }
                "pick" => kernels::pick([bytes, &bytes[1..]], columns, [a, b].map(|row| &mut row[..224])),
                "pairs" => kernels::pairs([bytes, &bytes[1080..]], black_box(1), columns, &mut a[..224]),
                "pixel_pairs" => kernels::pixel_pairs(
                    [bytes, &bytes[4320..]],
                    columns,
                    [a, b, c].map(|row| &mut row[..224]),
                ),
                "mix" => kernels::mix(black_box([bytes; 3]), Mix::new(black_box([1.1, 0.2, 1.7, -9.0])), a),
                "luma" => kernels::luma(bytes, black_box([54, 183, 19, 0]), a),
                "tone" => tone::ToneMap::new(black_box(hlg), Depth::Eight).apply_in_place([a, b, c]),
                "transpose" => kernels::transpose(&bytes[..4096], black_box(64), a, 64),
                _ => kernels::detail(bytes, black_box(&mut [0; 784])),
            }
        }
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    preprocess::call(&arguments[1], arguments[2].parse().unwrap());
}
