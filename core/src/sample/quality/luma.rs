//! 8-bit luma of a block of the buffer, the same whatever the pixel format.

use std::array::from_fn;
use std::ops::Range;

use crate::frame::{Depth, Family};
use crate::sample::kernels::{self, Mix};
use crate::sample::resample::luma_row;
use crate::sample::tone::ToneMap;
use crate::system::memory::Ledger;
use crate::{ColorSpace, Frame, Matrix, Plane, Result};

/// The most pixels along the side of a block: enough for a whole patch of a 20-megapixel photo.
pub(super) const BLOCK: usize = 128;
/// BT.709 luma in 256ths. Every format is brought to these weights, so that all give the same patch.
const LUMA: [u8; 3] = [54, 183, 19];
/// Pixels that the kernels and the loops here take at once.
const LANES: usize = 32;
/// A plane of a block, and room for the last row's lanes to run over.
const PLANE: usize = BLOCK * BLOCK + 2 * LANES;
const CACHE_LINE: usize = 64;

/// Columns and rows of the buffer.
#[derive(Clone, Default)]
pub(super) struct Block {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Block {
    /// The chroma samples that cover it.
    fn halved(&self) -> Self {
        let half = |pixels: &Range<usize>| pixels.start / 2..pixels.end.div_ceil(2);
        Self { columns: half(&self.columns), rows: half(&self.rows) }
    }
}

pub(super) struct LumaReader {
    /// Y, U and V of one block.
    yuv: Vec<u8>,
    /// The SDR level of each 10-bit code of HDR luma. Tone-mapping every pixel in colour would cost several
    /// times the rest of sampling, and only the thumbnail is judged for colour.
    tones: Vec<u8>,
    /// What `tones` and `mix` were made for.
    prepared: Option<(ColorSpace, Depth)>,
    mix: Mix,
}

impl LumaReader {
    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        let (yuv, tones) = (ledger.buffer(3 * PLANE)?, ledger.buffer(1024)?);
        Ok(Self { yuv, tones, prepared: None, mix: Mix::new([0.0; 4]) })
    }

    /// Comes before the first [`read`](Self::read) of a frame.
    pub fn prepare(&mut self, frame: &Frame) {
        let (color, depth) = (frame.color, frame.anatomy.depth);
        if self.prepared.replace((color, depth)) == Some((color, depth)) {
            return;
        }
        let weighted = luma_row(LUMA.map(|weight| f32::from(weight) / 256.0), color.to_rgb(depth));
        let (gain, offset) = (weighted[0], weighted[3] + 128.0 * (weighted[1] + weighted[2]));
        // In BT.709, Y is already the luma we want, so chroma is left unread.
        self.mix = Mix::new(if color.matrix == Matrix::Bt709 { [gain, 0.0, 0.0, offset] } else { weighted });
        if color.transfer != crate::Transfer::Sdr {
            let (codes, neutral) =
                (std::array::from_fn::<_, 1024, _>(|code| code as f32 / 4.0), [128.0; 1024]);
            let [red, blue] = &mut [[0; 1024]; 2];
            ToneMap::new(color, depth).apply([&codes, &neutral, &neutral], [red, &mut self.tones, blue]);
        }
    }

    /// Writes tight rows to `out`. The `next` block is fetched into the cache meanwhile. Only YUV that is not HDR
    /// limits the block's size.
    pub fn read(&mut self, frame: &Frame, block: &Block, next: &Block, out: &mut [u8]) {
        let (plane, depth, width) = (frame.planes[0], frame.anatomy.depth, block.columns.len());
        let (step, out) = (plane.pixel_stride, &mut out[..width * block.rows.len()]);
        let lines = rows(plane, 0, block, next);
        match frame.anatomy.family {
            Family::Rgb => {
                let mut weights = [0; 4];
                frame.anatomy.channels.iter().zip(LUMA).for_each(|(at, weight)| weights[at.offset] = weight);
                lines.zip(out.chunks_exact_mut(width)).for_each(|(from, to)| weigh(from, step, weights, to));
            }
            Family::Gray => {
                lines.zip(out.chunks_exact_mut(width)).for_each(|(from, to)| narrow(from, step, depth, to))
            }
            Family::Yuv if frame.is_hdr() => {
                let tone = |code: u16| self.tones[usize::from(code & 0x3FF)];
                for (from, to) in lines.zip(out.chunks_exact_mut(width)) {
                    match depth {
                        Depth::TenHigh => convert(from, step, to, |b| tone(u16::from_le_bytes(b) >> 6)),
                        Depth::TenLow => convert(from, step, to, |b| tone(u16::from_le_bytes(b))),
                        _ => convert(from, step, to, |[byte]| tone(u16::from(byte) << 2)),
                    }
                }
            }
            Family::Yuv => {
                let (luma, chroma) = self.yuv.split_at_mut(PLANE);
                lines.zip(luma.chunks_exact_mut(width)).for_each(|(from, to)| narrow(from, step, depth, to));
                if frame.color.matrix != Matrix::Bt709 {
                    for (channel, out) in chroma.chunks_exact_mut(PLANE).enumerate() {
                        spread_chroma(frame, 1 + channel, block, next, out);
                    }
                }
                kernels::mix([luma, chroma, &chroma[PLANE..]], self.mix, out);
            }
        }
    }
}

/// Each row of the block from its first sample on, while the same row of the `next` is fetched.
fn rows<'a>(
    plane: Plane<'a>,
    offset: usize,
    block: &Block,
    next: &Block,
) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let Plane { data, row_stride, pixel_stride: step } = plane;
    let start = |block: &Block| block.rows.start * row_stride + block.columns.start * step + offset;
    let (first, coming) = (start(block), data.as_ptr().wrapping_add(start(next)));
    let (coming_rows, coming_bytes) = (next.rows.len(), next.columns.len() * step.min(4));
    (0..block.rows.len()).map(move |y| {
        if y < coming_rows {
            let row = coming.wrapping_add(y * row_stride);
            let mut at = 0;
            while at < coming_bytes {
                kernels::prefetch(row.wrapping_add(at));
                at += CACHE_LINE;
            }
            kernels::prefetch(row.wrapping_add(coming_bytes).wrapping_sub(1));
        }
        &data[first + y * row_stride..]
    })
}

/// Luma of a row of red, green and blue, with a weight for each byte of a pixel.
#[inline(always)]
fn weigh(from: &[u8], step: usize, weights: [u8; 4], to: &mut [u8]) {
    // Three-byte pixels may lie four apart, and the last of them need not be padded.
    if step != 4 || from.len() < 4 * to.len() {
        let luma = |pixel: [u8; 3]| (0..3).map(|i| u16::from(pixel[i]) * u16::from(weights[i])).sum::<u16>();
        return convert(from, step, to, |pixel| ((luma(pixel) + 128) >> 8) as u8);
    }
    // The last lanes overlap those before them rather than leave a ragged end.
    let whole = to.len() / LANES * LANES;
    if whole > 0 {
        kernels::luma(from, weights, &mut to[..whole]);
    }
    if whole < to.len() {
        let last = to.len().saturating_sub(LANES);
        kernels::luma(&from[4 * last..], weights, &mut to[last..]);
    }
}

/// Rounds a row of samples to 8 bits.
#[inline(always)]
fn narrow(from: &[u8], step: usize, depth: Depth, to: &mut [u8]) {
    let quarter = |code: u16| ((code + 2) >> 2).min(255) as u8;
    match depth {
        Depth::Eight => convert(from, step, to, |[byte]| byte),
        Depth::TenHigh => convert(from, step, to, |b| quarter(u16::from_le_bytes(b) >> 6)),
        Depth::TenLow => convert(from, step, to, |b| quarter(u16::from_le_bytes(b) & 0x3FF)),
        Depth::Sixteen => convert(from, step, to, |b| ((u32::from(u16::from_le_bytes(b)) + 128) / 257) as u8),
        Depth::Float => convert(from, step, to, |b| {
            let level = f32::from_le_bytes(b) * 255.0;
            if level.is_finite() { (level + 0.5) as u8 } else { 0 }
        }),
    }
}

#[inline(always)]
fn convert<const N: usize>(from: &[u8], step: usize, to: &mut [u8], level: impl Fn([u8; N]) -> u8) {
    if step == N {
        // Side by side, which the compiler vectorises.
        to.iter_mut().zip(from.as_chunks::<N>().0).for_each(|(to, &sample)| *to = level(sample));
    } else {
        for (to, pixel) in to.iter_mut().zip(from.chunks(step)) {
            *to = pixel.first_chunk().map_or(0, |&sample| level(sample));
        }
    }
}

/// Fills a tight plane with the chroma sample that covers each pixel of the block.
fn spread_chroma(frame: &Frame, channel: usize, block: &Block, next: &Block, out: &mut [u8]) {
    let (at, depth) = (frame.anatomy.channels[channel], frame.anatomy.depth);
    let (plane, half) = (frame.planes[at.plane], block.halved());
    let (step, width, odd) = (plane.pixel_stride, block.columns.len(), block.columns.start % 2);
    let (lanes, mut narrowed) = (width.next_multiple_of(LANES), [0; BLOCK / 2 + 1]);
    for (y, from) in half.rows.clone().zip(rows(plane, at.offset, &half, &next.halved())) {
        let is_plain = depth == Depth::Eight && step <= 2 && from.len() >= (lanes / 2 + odd) * step;
        if !is_plain {
            narrow(from, step, depth, &mut narrowed[..half.columns.len()]);
        }
        for row in (2 * y).max(block.rows.start)..(2 * y + 2).min(block.rows.end) {
            // Whole lanes run over into the row below, which is written next.
            let to = &mut out[(row - block.rows.start) * width..][..lanes];
            match (is_plain, step) {
                (true, 2) => double::<2>(from, odd, to),
                (true, _) => double::<1>(from, odd, to),
                (false, _) => double::<1>(&narrowed, odd, to),
            }
        }
    }
}

/// Gives each sample to two pixels, or the first to only one if `odd` is 1. The samples are `STEP` bytes apart.
#[inline(always)]
fn double<const STEP: usize>(from: &[u8], odd: usize, to: &mut [u8]) {
    const GROUP: usize = LANES / 2;
    // With a fixed step and length the compiler vectorises this.
    for (group, to) in to.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let [left, right] = [0, odd].map(|skip| {
            let mut samples = [0; LANES];
            samples[..GROUP * STEP].copy_from_slice(&from[(group * GROUP + skip) * STEP..][..GROUP * STEP]);
            let words = bytemuck::cast::<_, [u16; GROUP]>(samples);
            from_fn::<_, GROUP, _>(
                |i| if STEP == 1 { samples[i].into() } else { u16::from_le(words[i]) & 0xFF },
            )
        });
        *to = bytemuck::cast(from_fn::<_, GROUP, _>(|i| (left[i] | right[i] << 8).to_le()));
    }
}
