//! The ground of the default model's thumbnail, and whether there is nothing on it but grain, a label and system bars.

use crate::sample::{Pixels, QUALITY_INPUTS};

const SIDE: usize = 224;
const CELL: usize = 8;
const CELLS: usize = SIDE / CELL;
/// The rows of cells at the top and the bottom, and the columns at each side, in which system bars may show.
const MARGIN: (usize, usize) = (3, 2);
/// The most cells that a label may touch, and the most rows of them.
const LABEL_CELLS: usize = 16;
const LABEL_ROWS: usize = 3;
/// A plain ground strays no further than this from its colour, unless it has grain: not as far as pale text does.
const LEVELS: u8 = 10;
/// Grain stays within this many times its median deviation. With a greater deviation it is a texture, or snow.
const GRAIN_REACH: u8 = 7;
const MOST_GRAIN: u8 = 10;
/// Every this many samples tell the ground's colour and grain.
const STEP: usize = 97;

/// Ignored parts have no say. An own model's view cannot tell.
pub(crate) fn is_blank(pixels: &Pixels) -> bool {
    pixels.placement.is_some() && (!is_covered(pixels) || is_plain(pixels))
}

/// Whether any tile is not wholly ignored.
pub(super) fn is_covered(pixels: &Pixels) -> bool {
    pixels.bytes()[QUALITY_INPUTS[0] + QUALITY_INPUTS[1]..].iter().any(|&cells| cells > 0)
}

/// The share of the picture that has exactly its commonest level. Much of what is drawn has, and little of what is filmed.
pub(super) fn flatness(pixels: &Pixels) -> f32 {
    let counts = histogram(sparse(pixels, 1));
    f32::from(counts.into_iter().fold(0, u16::max)) / f32::from(counts.iter().sum::<u16>().max(1))
}

fn shows(pixels: &Pixels, index: usize) -> bool {
    !pixels.placement.as_ref().is_some_and(|placement| placement.hidden.contains(index % SIDE, index / SIDE))
}

fn sparse(pixels: &Pixels, channel: usize) -> impl Iterator<Item = u8> {
    (0..SIDE * SIDE)
        .step_by(STEP)
        .filter(|&index| shows(pixels, index))
        .map(move |index| pixels.plane(channel)[index])
}

fn is_plain(pixels: &Pixels) -> bool {
    let mut marked = [0_u32; CELLS];
    (0..3).all(|channel| {
        let (plane, ground) = (pixels.plane(channel), median(sparse(pixels, channel)));
        let grain = median(sparse(pixels, channel).map(|level| level.abs_diff(ground)));
        let reach = LEVELS.max(grain.saturating_mul(GRAIN_REACH));
        grain <= MOST_GRAIN
            && (MARGIN.0..CELLS - MARGIN.0).all(|band| {
                // In loops that the compiler vectorises.
                let (mut peaks, mut sums) = ([0; SIDE], [0_u16; SIDE]);
                for row in &plane.as_chunks::<SIDE>().0[band * CELL..][..CELL] {
                    for ((peak, sum), &level) in peaks.iter_mut().zip(&mut sums).zip(row) {
                        (*peak, *sum) = (level.abs_diff(ground).max(*peak), *sum + u16::from(level));
                    }
                }
                for cell in MARGIN.1..CELLS - MARGIN.1 {
                    let columns = cell * CELL..(cell + 1) * CELL;
                    let mean = (sums[columns.clone()].iter().sum::<u16>() / (CELL * CELL) as u16) as u8;
                    let strays = |x: usize| peaks[x] > reach;
                    let corner = |x: usize, y: usize| (band * CELL + y) * SIDE + cell * CELL + x;
                    let is_marked = (mean.abs_diff(ground) > LEVELS || columns.into_iter().any(strays))
                        && [0, CELL - 1]
                            .iter()
                            .all(|&x| [0, CELL - 1].iter().all(|&y| shows(pixels, corner(x, y))));
                    marked[band] |= u32::from(is_marked) << cell;
                }
                is_a_label(&marked)
            })
    })
}

/// Whether few cells are marked, and in one line but for a lone one, as a pointer or a hot pixel makes.
fn is_a_label(marked: &[u32; CELLS]) -> bool {
    let count = |rows: &[u32]| rows.iter().map(|row| row.count_ones() as usize).sum::<usize>();
    count(marked) <= LABEL_CELLS && marked.windows(LABEL_ROWS).any(|line| count(marked) - count(line) <= 2)
}

fn histogram(levels: impl Iterator<Item = u8>) -> [u16; 256] {
    let mut counts = [0; 256];
    levels.for_each(|level| counts[usize::from(level)] += 1);
    counts
}

fn median(levels: impl Iterator<Item = u8>) -> u8 {
    let counts = histogram(levels);
    let (half, mut below) = (counts.iter().sum::<u16>() / 2, 0);
    let passes_half = |&count: &u16| {
        below += count;
        below > half
    };
    counts.iter().position(passes_half).unwrap_or(0) as u8
}
