//! The plain twins.

use super::{Columns, WORD};

pub fn pick<const N: usize>(row: &[u8], offsets: [usize; N], columns: Columns, out: [&mut [u8]; N]) {
    offsets.into_iter().zip(out).for_each(|(offset, out)| pick_from(&row[offset..], columns.starts, out));
}

pub fn pick_from(row: &[u8], starts: &[u32], out: &mut [u8]) {
    out.iter_mut().zip(starts).for_each(|(out, &start)| *out = row[start as usize]);
}

pub fn pairs(rows: [&[u8]; 2], step: usize, columns: Columns, out: &mut [u8]) {
    pairs_from(rows, step, columns.starts, out);
}

pub fn pairs_from(rows: [&[u8]; 2], step: usize, starts: &[u32], out: &mut [u8]) {
    for (out, &start) in out.iter_mut().zip(starts) {
        let pair = |row: &[u8]| u16::from(row[start as usize]) + u16::from(row[start as usize + step]);
        *out = ((pair(rows[0]) + pair(rows[1]) + 2) >> 2) as u8;
    }
}

pub fn pixel_pairs(rows: [&[u8]; 2], columns: Columns, out: [&mut [u8]; 3]) {
    for (channel, out) in out.into_iter().enumerate() {
        pairs_from(rows.map(|row| &row[channel..]), WORD, columns.starts, out);
    }
}
