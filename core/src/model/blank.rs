//! Whether the default model's thumbnail shows nothing but one colour.

use crate::sample::{Pixels, QUALITY_INPUTS};

/// A blank frame strays no further than this from its mean colour: room for noise, but not for pale text.
const LEVELS: u8 = 10;
/// Samples that may stray all the same: a hot pixel, but not a word.
const STRAYS: usize = 6;
/// Every this many samples go into the mean.
const MEAN_STEP: usize = 97;

/// Ignored parts have no say. An own model's view cannot tell.
pub(crate) fn is_blank(pixels: &Pixels) -> bool {
    pixels.placement.is_some() && (!is_covered(pixels) || is_flat(pixels))
}

/// Whether any tile is not wholly ignored.
pub(super) fn is_covered(pixels: &Pixels) -> bool {
    pixels.bytes()[QUALITY_INPUTS[0] + QUALITY_INPUTS[1]..].iter().any(|&cells| cells > 0)
}

fn is_flat(pixels: &Pixels) -> bool {
    let hidden = pixels.placement.as_ref().map(|placement| &placement.hidden);
    let shows = |index: usize| {
        !hidden.is_some_and(|parts| parts.contains(index % pixels.width, index / pixels.width))
    };
    (0..3).map(|channel| pixels.plane(channel)).all(|plane| {
        let sparse = (0..plane.len()).step_by(MEAN_STEP).filter(|&index| shows(index));
        let (sum, count) =
            sparse.fold((0, 0), |(sum, count), index| (sum + usize::from(plane[index]), count + 1));
        let strays = |level: &u8| level.abs_diff((sum / count.max(1)) as u8) > LEVELS;
        // Most rows of a blank frame have no stray at all, which the compiler's vectors tell quickly.
        let rows = plane.chunks(pixels.width).enumerate();
        let rows = rows.filter(|(_, row)| row.iter().fold(false, |any, level| any | strays(level)));
        let mut found = rows.flat_map(|(y, row)| {
            row.iter().enumerate().filter(move |(x, level)| strays(level) && shows(y * pixels.width + x))
        });
        found.nth(STRAYS).is_none()
    })
}
