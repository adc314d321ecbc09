//! How much a frame has to show. An empty editor or a loading page is flawless, and no cover.

use crate::sample::Pixels;

const SIDE: usize = 224;
const CELL: usize = 8;
/// Rows and columns of cells at the edges, where toolbars and system bars show on every screen alike.
const MARGIN: (usize, usize) = (2, 1);
/// A cell is empty up to the first of these steps in level, and full from the second.
const STEPS: (u8, u8) = (6, 36);
/// A picture with this share of its cells full has all the content that a cover needs.
const FILLED: f32 = 0.22;

/// From 0 to 1. A cell counts if it varies both ways, as writing and photos do, and the edges of panels and
/// placeholders do not. An own model is left to its own ranking.
pub(super) fn content(pixels: &Pixels) -> f32 {
    if pixels.placement.is_none() {
        return 1.0;
    }
    const WIDTH: usize = SIDE - 2 * MARGIN.1 * CELL;
    let (green, bands) = (pixels.plane(1), MARGIN.0..SIDE / CELL - MARGIN.0);
    let row = |y: usize, right: usize| &green[y * SIDE + MARGIN.1 * CELL + right..][..WIDTH];
    let full = |band: usize| -> u32 {
        let (mut across, mut down) = ([0_u8; WIDTH], [0_u8; WIDTH]);
        for y in band * CELL..(band + 1) * CELL {
            for (steps, other) in [(&mut across, row(y, 2)), (&mut down, row(y + 2, 0))] {
                for ((step, own), other) in steps.iter_mut().zip(row(y, 0)).zip(other) {
                    *step = own.abs_diff(*other).max(*step);
                }
            }
        }
        let largest = |cell: &[u8]| cell.iter().copied().fold(0, u8::max);
        let cells = across.chunks_exact(CELL).zip(down.chunks_exact(CELL));
        cells
            .map(|(across, down)| {
                u32::from(largest(across).min(largest(down)).clamp(STEPS.0, STEPS.1) - STEPS.0)
            })
            .sum()
    };
    let most = bands.len() * WIDTH / CELL * usize::from(STEPS.1 - STEPS.0);
    (bands.map(full).sum::<u32>() as f32 / most as f32 / FILLED).min(1.0)
}
