//! Where the parts that an app ignores fall in the thumbnail, and which cells they rule out for patches.

use std::ops::Range;

use super::SIDE;
use super::places::{CELL, Cells};
use super::viewing::Axis;
use crate::frame::{Run, View};
use crate::sample::kernels::DETAIL_CELLS;
use crate::sample::pixels::Hidden;
use crate::sample::taps::Filter;
use crate::{Error, Region, Result};

pub(super) struct Ignored(Vec<Region>);

impl Ignored {
    /// Refuses regions that touch every cell, since no frame of any size would have one left.
    pub fn new(regions: &[Region]) -> Result<Self> {
        let ignored = Self(regions.to_vec());
        let run = Run { start: 0, len: DETAIL_CELLS, reversed: false };
        let grid = View { x: run, y: run, transposed: false };
        let touched =
            |x, y| ignored.boxes(grid).any(|[columns, rows]| columns.contains(&x) && rows.contains(&y));
        if (0..DETAIL_CELLS).all(|y| (0..DETAIL_CELLS).all(|x| touched(x, y))) {
            return Err(Error::argument(
                &["ignore"],
                "the `ignore` rectangles leave nothing of the picture to score; use fewer or smaller ones",
            ));
        }
        Ok(ignored)
    }

    /// The upright columns and rows of `whole` that each region touches.
    fn boxes(&self, whole: View) -> impl Iterator<Item = [Range<usize>; 2]> {
        let touched = |from: f32, share: f32, run: Run| {
            let (from, len) = (f64::from(from), run.len as f64);
            (from * len) as usize..((from + f64::from(share)) * len).ceil() as usize
        };
        self.0.iter().map(move |r| [touched(r.x, r.width, whole.x), touched(r.y, r.height, whole.y)])
    }

    /// The pixels of the thumbnail of `view` that take an ignored pixel.
    pub fn in_thumbnail(&self, whole: View, view: View, filter: Filter) -> Hidden {
        let meeting = |part, run: Run, whole: Run| {
            meeting(part, run.offset_in(whole), SIDE, |position| filter.picked(run.len, SIDE, position))
        };
        self.boxes(whole).map(|[x, y]| [meeting(x, view.x, whole.x), meeting(y, view.y, whole.y)]).collect()
    }

    /// The cells in which a patch could reach an ignored pixel.
    pub fn cells(&self, whole: View, [across, down]: [Axis; 2]) -> Cells {
        let meeting = |part, axis: Axis, whole: Run| {
            let reach = |cell| axis.reach(CELL * cell).start..axis.reach(CELL * cell + CELL - 1).end;
            meeting(part, axis.run.offset_in(whole), DETAIL_CELLS, reach)
        };
        let mut cells = Cells::default();
        for [x, y] in self.boxes(whole) {
            let columns = meeting(x, across, whole.x);
            meeting(y, down, whole.y).for_each(|row| cells[row][columns.clone()].fill(true));
        }
        cells
    }
}

/// Which of `count` rising spans, moved on by `offset`, meet `part`.
fn meeting(
    part: Range<usize>,
    offset: usize,
    count: usize,
    span: impl Fn(usize) -> Range<usize>,
) -> Range<usize> {
    let indices = &std::array::from_fn::<u8, SIDE, _>(|index| index as u8)[..count];
    let first = indices.partition_point(|&index| offset + span(index.into()).end <= part.start);
    first..indices.partition_point(|&index| offset + span(index.into()).start < part.end).max(first)
}
