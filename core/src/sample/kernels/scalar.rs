//! The plain twins: the definition of each kernel, the fallback, and the ragged ends of the vector loops.

use std::ops::Range;

use super::{Ahead, DETAIL_CELLS, DETAIL_SIDE, DetailGrid, MIX_BITS, Mix, Windows};

pub fn blend(data: &[u8], stride: usize, weights: &[i16], _ahead: isize, out: &mut [i16]) {
    out.fill(0);
    for (row, &weight) in weights.iter().enumerate() {
        for (sum, &sample) in out.iter_mut().zip(&data[row * stride..]) {
            *sum += weight * (i16::from(sample) - 128);
        }
    }
}

pub fn reduce(line: &[i16], windows: &Windows, _ahead: Ahead, out: &mut [u8]) {
    reduce_from(0, line, windows, out);
}

pub fn reduce_from(first: usize, line: &[i16], windows: &Windows, out: &mut [u8]) {
    for (i, out) in out.iter_mut().enumerate().skip(first) {
        let weights = &windows.weights()[i * windows.len()..][..windows.len()];
        let samples = &line[windows.starts()[i] as usize..];
        let sum: i32 = weights.iter().zip(samples).map(|(&w, &s)| i32::from(w) * i32::from(s)).sum();
        *out = to_byte(sum);
    }
}

pub fn reduce_pixels(line: &[i16], windows: &Windows, _ahead: Ahead, out: [&mut [u8]; 3]) {
    reduce_pixels_from(0, line, windows, out);
}

pub fn reduce_pixels_from(first: usize, line: &[i16], windows: &Windows, mut out: [&mut [u8]; 3]) {
    for (i, &start) in windows.starts().iter().enumerate().skip(first) {
        let weights = windows.weights()[i * windows.len()..][..windows.len()].as_chunks::<8>().0;
        let mut sums = [0; 3];
        for (pair, pixels) in weights.iter().zip(line[start as usize..].as_chunks::<8>().0) {
            for (channel, sum) in sums.iter_mut().enumerate() {
                *sum += i32::from(pair[0]) * i32::from(pixels[channel])
                    + i32::from(pair[1]) * i32::from(pixels[4 + channel]);
            }
        }
        out.iter_mut().zip(sums).for_each(|(out, sum)| out[i] = to_byte(sum));
    }
}

/// Rounds away both passes' weights, and puts back the 128 that [`blend`] took.
fn to_byte(sum: i32) -> u8 {
    (((sum + (1 << 15)) >> 16) + 128).clamp(0, 255) as u8
}

pub fn mix([a, b, c]: [&[u8]; 3], mix: Mix, out: &mut [u8]) {
    let [wa, wb, wc] = mix.weights.map(i32::from);
    for (((out, &a), &b), &c) in out.iter_mut().zip(a).zip(b).zip(c) {
        let sum = wa * i32::from(a) + wb * i32::from(b) + wc * i32::from(c) + mix.bias;
        *out = (sum >> MIX_BITS).clamp(0, 255) as u8;
    }
}

pub fn luma(pixels: &[u8], weights: [u8; 4], out: &mut [u8]) {
    for (out, pixel) in out.iter_mut().zip(pixels.chunks_exact(4)) {
        let sum: u16 = pixel.iter().zip(weights).map(|(&p, w)| u16::from(p) * u16::from(w)).sum();
        *out = ((sum + 128) >> 8) as u8;
    }
}

pub fn transpose(plane: &[u8], width: usize, out: &mut [u8], stride: usize) {
    transpose_part(plane, width, out, stride, 0..width, 0..plane.len() / width);
}

/// What is left of a transposition once the whole 8×8 blocks are done.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub fn transpose_edges(plane: &[u8], width: usize, out: &mut [u8], stride: usize) {
    let height = plane.len() / width;
    transpose_part(plane, width, out, stride, width / 8 * 8..width, 0..height);
    transpose_part(plane, width, out, stride, 0..width / 8 * 8, height / 8 * 8..height);
}

fn transpose_part(
    plane: &[u8],
    width: usize,
    out: &mut [u8],
    stride: usize,
    xs: Range<usize>,
    ys: Range<usize>,
) {
    for x in xs {
        for y in ys.clone() {
            out[x * stride + y] = plane[y * width + x];
        }
    }
}

pub fn detail(plane: &[u8], grid: &mut DetailGrid) {
    let at = |x: usize, y: usize| i32::from(plane[y * DETAIL_SIDE + x]);
    grid.fill(0);
    for y in 0..DETAIL_SIDE - 1 {
        for x in 0..DETAIL_SIDE - 1 {
            let falling = (at(x, y) + at(x + 1, y + 1) + 1) >> 1;
            let rising = (at(x + 1, y) + at(x, y + 1) + 1) >> 1;
            grid[y / 8 * DETAIL_CELLS + x / 8] += (falling - rising).abs();
        }
    }
}
