//! Where each tile's patch goes: to the most detail that the thumbnail shows in the tile.

use super::{GRID, SIDE, TILES};
use crate::sample::kernels::{self, DETAIL_CELLS};

/// Thumbnail pixels along the side of a cell.
pub(super) const CELL: usize = SIDE / DETAIL_CELLS;
/// Cells along the side of a tile.
const TILE: usize = DETAIL_CELLS / GRID;

pub(super) type Cells = [[bool; DETAIL_CELLS]; DETAIL_CELLS];
/// For each tile, the column and row of a thumbnail pixel; none if every cell is ruled out.
pub(super) type Places = [Option<[usize; 2]>; TILES];

/// `green` starts at the thumbnail's green plane, and goes on into the blue. `coverage` gets the number of
/// each tile's cells that are not `ruled_out`. Ties go to the first in raster order.
pub(super) fn choose(green: &[u8], ruled_out: &Cells, coverage: &mut [u8]) -> Places {
    let mut detail = [0; DETAIL_CELLS * DETAIL_CELLS];
    kernels::detail(green, &mut detail);
    std::array::from_fn(|tile| {
        let (left, top) = (tile % GRID * TILE, tile / GRID * TILE);
        let (mut best, mut most, mut clear) = (None, -1, 0);
        for y in top..top + TILE {
            for x in (left..left + TILE).filter(|&x| !ruled_out[y][x]) {
                clear += 1;
                if detail[y * DETAIL_CELLS + x] > most {
                    (best, most) = (Some((x, y)), detail[y * DETAIL_CELLS + x]);
                }
            }
        }
        coverage[tile] = clear;
        best.map(|(x, y)| best_pixel(green, CELL * x, CELL * y))
    })
}

/// The measure of [`kernels::detail`], pixel by pixel over one cell.
fn best_pixel(green: &[u8], left: usize, top: usize) -> [usize; 2] {
    let shifted = |right: usize, down: usize| -> [u8; CELL * CELL] {
        let mut levels = [[0; CELL]; CELL];
        for (y, row) in levels.iter_mut().enumerate() {
            row.copy_from_slice(&green[(top + y + down) * SIDE + left + right..][..CELL]);
        }
        bytemuck::cast(levels)
    };
    let [own, right, below, diagonal] = [shifted(0, 0), shifted(1, 0), shifted(0, 1), shifted(1, 1)];
    let mean = |a: u8, b: u8| (u16::from(a) + u16::from(b) + 1) >> 1;
    // Detail above, and a count down below, so that the greatest is also the first.
    let mut ranks = [0_i16; CELL * CELL];
    for (i, rank) in ranks.iter_mut().enumerate() {
        let detail = mean(own[i], diagonal[i]).abs_diff(mean(right[i], below[i]));
        *rank = (detail << 6 | (63 - i as u16)) as i16;
    }
    // The thumbnail's last column and row have no neighbours, and so no detail.
    if left + CELL == SIDE {
        ranks.iter_mut().skip(CELL - 1).step_by(CELL).for_each(|rank| *rank = 0);
    }
    if top + CELL == SIDE {
        ranks[CELL * (CELL - 1)..].fill(0);
    }
    let best = 63 - (ranks.iter().fold(0, |best, &rank| rank.max(best)) & 63) as usize;
    [left + best % CELL, top + best / CELL]
}
