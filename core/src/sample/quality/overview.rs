//! A small picture of mean luma, in which the shutter follows its subject.
//!
//! The model's thumbnail skips most pixels, so dense print looks quite different in it after the least tremor.

use std::ops::Range;

use super::luma::{Block, LumaReader};
use crate::frame::{Depth, Family, Run};
use crate::system::memory::{Ledger, lengthen};
use crate::{Frame, Region, Result};

const SIDE: usize = super::SIDE / 2;
/// Each cell is the mean of at least this many of its rows, if it has them, and of no more than twice as many.
const ROWS: usize = 4;
/// Far enough for memory to deliver a row in time.
const ROWS_AHEAD: usize = 2;

pub(crate) struct Overview {
    /// Of all that the thumbnail shows, upright. Ignored parts are not left out.
    pub levels: Vec<u8>,
    /// As the app gave it.
    pub subject: Option<Region>,
    row: Vec<u8>,
    /// Each column's sum over the rows of a cell.
    sums: Vec<u16>,
    /// The total of the `sums` before each column.
    before: Vec<u32>,
}

impl Overview {
    pub const SIDE: usize = SIDE;

    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        let longest = Frame::RESERVED_SIDE as usize;
        let (row, sums, before) =
            (ledger.buffer(longest)?, ledger.buffer(longest)?, ledger.buffer(longest + 1)?);
        Ok(Self { levels: ledger.buffer(SIDE * SIDE)?, subject: None, row, sums, before })
    }

    /// The first of the `runs` is along the buffer's rows.
    pub(super) fn draw(&mut self, reader: &mut LumaReader, frame: &Frame, runs: [Run; 2], transposed: bool) {
        self.subject = frame.subject;
        let ([across, down], (frame, gain, offset)) = (runs, without_chroma(frame));
        lengthen(&mut self.row, across.len);
        lengthen(&mut self.sums, across.len);
        lengthen(&mut self.before, across.len + 1);
        let (step, sums) = ((down.len / (ROWS * SIDE)).max(1), &mut self.sums[..across.len]);
        let rows = |y: usize| span(down, y).step_by(step).map(|row| down.start + row);
        let block =
            |row: usize| Block { columns: across.start..across.start + across.len, rows: row..row + 1 };
        let mut coming = (0..SIDE).flat_map(rows).skip(ROWS_AHEAD).map(block);
        let upright = |run: Run, at: usize| if run.reversed { SIDE - 1 - at } else { at };
        let (along, between) = if transposed { (SIDE, 1) } else { (1, SIDE) };
        let cells: [_; SIDE] = std::array::from_fn(|x| (span(across, x), upright(across, x) * along));
        reader.prepare(&frame);
        for y in 0..SIDE {
            sums.fill(0);
            for row in rows(y) {
                reader.read(&frame, &block(row), &coming.next().unwrap_or_default(), &mut self.row);
                sums.iter_mut().zip(&self.row).for_each(|(sum, &level)| *sum += u16::from(level));
            }
            let mut total = 0;
            for (before, &sum) in self.before[1..].iter_mut().zip(&*sums) {
                total += u32::from(sum);
                *before = total;
            }
            let (gain, out) = (gain / rows(y).len() as f32, &mut self.levels[upright(down, y) * between..]);
            for (columns, place) in &cells {
                let sum = self.before[columns.end] - self.before[columns.start];
                out[*place] = (sum as i32 as f32 * gain / columns.len() as i32 as f32 + offset + 0.5) as u8;
            }
        }
    }
}

/// The frame with Y alone taken for its luma, and the gain and offset that bring that to the full range.
fn without_chroma<'a>(frame: &Frame<'a>) -> (Frame<'a>, f32, f32) {
    let mut grey = *frame;
    if frame.anatomy.family != Family::Yuv || frame.is_hdr() {
        return (grey, 1.0, 0.0);
    }
    grey.anatomy.family = Family::Gray;
    let [gain, u, v, offset] = frame.color.to_rgb(Depth::Eight)[0];
    (grey, gain, offset + 128.0 * (u + v))
}

/// The pixels under a cell, counted from the run's start: at least one.
fn span(run: Run, cell: usize) -> Range<usize> {
    let start = cell * run.len / SIDE;
    start..((cell + 1) * run.len / SIDE).max(start + 1)
}
