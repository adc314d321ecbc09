//! Filtering in floating point, for what the 8-bit kernels cannot read: deep samples and far-apart pixels.

use super::taps::{Tap, Taps};
use crate::Frame;
use crate::frame::Depth;

/// Filters one output row of one channel into `out`, on a scale where 8-bit white is 255.
pub(super) fn filter_row(
    frame: &Frame,
    channel: usize,
    rows: Tap,
    columns: &Taps,
    line: &mut [f32],
    out: &mut [f32],
) {
    let channel = frame.anatomy.channels[channel];
    let plane = frame.planes[channel.plane];
    let (extent, step) = (columns.extent(), plane.pixel_stride);
    let line = &mut line[..extent.len()];
    line.fill(0.0);
    for (row, &weight) in (rows.first..).zip(rows.weights) {
        let row = &plane.data[row * plane.row_stride + extent.start * step + channel.offset..];
        match frame.anatomy.depth {
            Depth::Eight => add(line, row, step, |[byte]| weight * f32::from(byte)),
            Depth::TenHigh => add(line, row, step, |b| weight / 4.0 * f32::from(u16::from_le_bytes(b) >> 6)),
            Depth::TenLow => {
                add(line, row, step, |b| weight / 4.0 * f32::from(u16::from_le_bytes(b) & 0x3FF))
            }
            Depth::Sixteen => add(line, row, step, |b| weight / 257.0 * f32::from(u16::from_le_bytes(b))),
            Depth::Float => add(line, row, step, |b| {
                let value = f32::from_le_bytes(b) * 255.0;
                if value.is_finite() { weight * value } else { 0.0 }
            }),
        }
    }
    for (out, tap) in out.iter_mut().zip(columns.iter()) {
        *out = tap.weights.iter().zip(&line[tap.first - extent.start..]).map(|(w, v)| w * v).sum();
    }
}

fn add<const N: usize>(line: &mut [f32], row: &[u8], step: usize, read: impl Fn([u8; N]) -> f32) {
    if step == N {
        // Side by side, which the compiler vectorises.
        line.iter_mut().zip(row.as_chunks::<N>().0).for_each(|(sum, &sample)| *sum += read(sample));
    } else {
        for (sum, pixel) in line.iter_mut().zip(row.chunks(step)) {
            *sum += pixel.first_chunk().map_or(0.0, |&sample| read(sample));
        }
    }
}
