//! The plain twins.

use super::{Band, WORD};

pub fn pick<const N: usize>(plane: &[u8], offsets: [usize; N], band: Band, out: [&mut [u8]; N]) {
    offsets.into_iter().zip(out).for_each(|(offset, out)| fill(band, out, |at| plane[at + offset]));
}

pub fn pairs(planes: [&[u8]; 2], step: usize, band: Band, out: &mut [u8]) {
    fill(band, out, |at| {
        let pair = |plane: &[u8]| u16::from(plane[at]) + u16::from(plane[at + step]);
        ((pair(planes[0]) + pair(planes[1]) + 2) >> 2) as u8
    });
}

pub fn pixel_pairs(planes: [&[u8]; 2], band: Band, out: [&mut [u8]; 3]) {
    for (channel, out) in out.into_iter().enumerate() {
        pairs(planes.map(|plane| &plane[channel..]), WORD, band, out);
    }
}

fn fill(band: Band, out: &mut [u8], level: impl Fn(usize) -> u8) {
    for (row, out) in band.rows.iter().zip(out.chunks_exact_mut(band.columns.len())) {
        out.iter_mut().zip(band.columns).for_each(|(out, &column)| *out = level(row + column as usize));
    }
}
