//! Finds the black bars of a letterboxed frame, which would otherwise pass for darkness and sharp edges.

use super::kernels::DETAIL_SIDE as SIDE;
use crate::frame::{Run, View};

/// The brightest that a bar may be after compression.
const BLACK: u8 = 10;
/// Bars thinner than this many thumbnail pixels change no verdict and are not worth a second pass.
const THINNEST: usize = 3;

/// The picture inside the bars, if the thumbnail of `view` shows any.
pub(super) fn inside(view: View, thumbnail: &[u8]) -> Option<View> {
    let lit = |x: usize, y: usize| (0..3).any(|channel| thumbnail[(channel * SIDE + y) * SIDE + x] > BLACK);
    let x = trim(view.x, lit);
    let y = trim(view.y, |line, along| lit(along, line));
    (x.is_some() || y.is_some()).then(|| View { x: x.unwrap_or(view.x), y: y.unwrap_or(view.y), ..view })
}

/// `lit(line, along)` reads the thumbnail in lines that cross `run`.
fn trim(run: Run, lit: impl Fn(usize, usize) -> bool) -> Option<Run> {
    let any_lit = |line: usize| (0..SIDE).step_by(4).any(|along| lit(line, along));
    let before = (0..SIDE * 2 / 5).position(any_lit).filter(|&lines| lines >= THINNEST)?;
    let after = (SIDE * 3 / 5..SIDE).rev().position(any_lit)?;
    // Bars come in equal pairs and end at a hard edge; the dark surround of a night scene does neither.
    let hard_edge = |line: usize| (0..SIDE).filter(|&along| lit(line, along)).count() > SIDE / 2;
    if before.abs_diff(after) > 2 || !(hard_edge(before + 1) || hard_edge(SIDE - 2 - after)) {
        return None;
    }
    // The edge lies somewhere between two sampled lines, so cut at the inner one.
    let pixels = |lines: usize| ((2 * lines + 1) * run.len).div_ceil(2 * SIDE).next_multiple_of(2);
    let len = run.len.checked_sub(pixels(before) + pixels(after)).filter(|&len| len > 0)?;
    Some(run.slice(pixels(before), len))
}
