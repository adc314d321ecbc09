//! What must be good in a frame, and its faults.

use std::ops::Range;

use super::hints::Faults;
use super::{Preset, Shutter};
use crate::sample::{Overview, Pixels};
use crate::{Areas, Defects, Hint, Region, Score};

/// Where a face is taken to be if the app does not say, in fractions of what is scored.
const USUAL_FACE: Region = Region { x: 0.25, y: 0.2, width: 0.5, height: 0.55 };
/// The share of a face's box that counts, each way: its corners show hair and the room.
const FACE_CORE: f32 = 0.7;
/// A face is against the light if its surroundings are this many times as bright.
const BACKLIT: f32 = 2.0;
/// From this level on, a pixel holds no more detail. A subject may be too bright once this share of it is there.
const BURNT: u8 = 243;
const MOST_BURNT: f32 = 0.4;
/// On burnt paper, ink is what is darker than the second level, and has faded if it is lighter than the first.
const INK: (f32, u8) = (160.0, 230);
/// Ink is looked for in blocks of the thumbnail, this many along a side.
const BLOCKS: usize = 14;

pub(super) struct Subject<'a> {
    /// In fractions of what is scored.
    pub part: Region,
    /// What is scored, in fractions of the picture.
    scored: Region,
    overview: &'a Overview,
    pixels: &'a Pixels,
}

impl<'a> Subject<'a> {
    pub fn new(preset: Preset, overview: &'a Overview, pixels: &'a Pixels) -> Self {
        let scored = pixels.region();
        let given = overview.subject.and_then(|Region { x, y, width, height }| {
            let (x, y) = ((x - scored.x) / scored.width, (y - scored.y) / scored.height);
            Region { x, y, width: width / scored.width, height: height / scored.height }.clipped()
        });
        let part = match preset {
            Preset::Page => given.unwrap_or(Region::WHOLE),
            Preset::Face => within(given.unwrap_or(USUAL_FACE), middle(FACE_CORE)),
        };
        Self { part, scored, overview, pixels }
    }

    /// Its columns and rows in the overview. Neither is empty.
    fn cells(&self) -> [Range<usize>; 2] {
        self.part.cells(Overview::SIDE)
    }

    pub fn faults(&self, score: &Score, shutter: &Shutter) -> Faults {
        let (areas, defects) = (self.areas(score), score.defects.unwrap_or_default());
        let mut faults = Faults::default();
        let [inside, around] = self.histograms();
        faults[Hint::TooDark] = darkness(&inside, &around, shutter);
        let burnt =
            inside[BURNT.into()..].iter().sum::<u32>() as f32 / inside.iter().sum::<u32>().max(1) as f32;
        faults[Hint::TooBright] =
            (burnt / MOST_BURNT).min(self.fading().max(defects.overexposure / Defects::PRESENT));
        faults[Hint::Glare] = areas.glare / shutter.max_glare.max(f32::EPSILON);
        faults[Hint::OutOfFocus] = areas.soft / shutter.max_soft.max(f32::EPSILON);
        faults
    }

    /// The subject's own shares, from the tiles under it.
    pub fn areas(&self, score: &Score) -> Areas {
        let (subject, mut sums, mut whole) = (within(self.scored, self.part), [0.0; 3], f32::MIN_POSITIVE);
        for (tile, areas) in score.tiles.iter().flat_map(|tiles| tiles.iter()) {
            // A tile's shares all lie in the part of it that was scored.
            let (under, scored) = (overlap(tile, subject), overlap(tile, self.scored));
            let weight = under * tile.width * tile.height / scored.max(f32::EPSILON);
            sums.iter_mut().zip(areas.iter()).for_each(|(sum, (_, share))| *sum += weight * share);
            whole += under;
        }
        Areas::new(sums.map(|sum| sum / whole))
    }

    /// The overview's levels in the subject, and around it.
    fn histograms(&self) -> [[u32; 256]; 2] {
        let ([columns, rows], mut histograms) = (self.cells(), [[0; 256]; 2]);
        for (cell, &level) in self
            .overview
            .levels
            .iter()
            .enumerate()
            .filter(|&(cell, _)| !self.pixels.hides(cell, Overview::SIDE))
        {
            let is_inside =
                columns.contains(&(cell % Overview::SIDE)) && rows.contains(&(cell / Overview::SIDE));
            histograms[usize::from(!is_inside)][usize::from(level)] += 1;
        }
        histograms
    }

    /// How pale the typical ink on burnt paper is. The model takes a washed-out photo of a page for a clean scan.
    fn fading(&self) -> f32 {
        let ([columns, rows], mut inks) = (self.part.cells(BLOCKS), [0; 256]);
        let (green, width, side) = (self.pixels.plane(1), self.pixels.width, self.pixels.width / BLOCKS);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x * side, y * side))) {
            let levels = (y..y + side).flat_map(|y| &green[y * width + x..][..side]).copied();
            let is_burnt = 2 * levels.clone().filter(|&level| level >= BURNT).count() > side * side;
            if let Some(ink) = levels.min().filter(|&darkest| is_burnt && darkest < INK.1) {
                inks[usize::from(ink)] += 1;
            }
        }
        quantile(&inks, 0.5) / INK.0
    }
}

/// The model's `underexposure` is that of the whole picture, so it misses a dim face before a window. Highlights
/// are measured, so that dark skin and dense print pass.
fn darkness(inside: &[u32; 256], around: &[u32; 256], shutter: &Shutter) -> f32 {
    let bright = quantile(inside, 0.9).max(1.0);
    let backlight = if shutter.preset == Some(Preset::Face) { quantile(around, 0.75) / bright } else { 0.0 };
    255.0 * shutter.min_brightness / bright * (backlight - BACKLIT + 1.5).clamp(1.0, 1.5)
}

fn middle(share: f32) -> Region {
    Region { x: (1.0 - share) / 2.0, y: (1.0 - share) / 2.0, width: share, height: share }
}

/// `inner` is in fractions of `outer`.
fn within(outer: Region, inner: Region) -> Region {
    let (x, y) = (outer.x + inner.x * outer.width, outer.y + inner.y * outer.height);
    Region { x, y, width: inner.width * outer.width, height: inner.height * outer.height }
}

/// The area that two regions share.
fn overlap(a: Region, b: Region) -> f32 {
    let across = (a.x + a.width).min(b.x + b.width) - a.x.max(b.x);
    let down = (a.y + a.height).min(b.y + b.height) - a.y.max(b.y);
    across.max(0.0) * down.max(0.0)
}

/// The level that this share of the samples does not pass, or 0 if there are none.
fn quantile(histogram: &[u32; 256], share: f32) -> f32 {
    let (wanted, mut seen) = (share * histogram.iter().sum::<u32>() as f32, 0);
    let reached = histogram.iter().position(|count| {
        seen += count;
        seen as f32 >= wanted
    });
    reached.unwrap_or(255) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tiles;
    use crate::system::memory::Ledger;

    const LEFT: Region = Region { x: 0.0, y: 0.0, width: 0.4, height: 1.0 };
    const RIGHT: Region = Region { x: 0.6, ..LEFT };

    /// `tile` gives a column's shares of soft and glare, and `level` the brightness at a fraction of the width.
    fn hint(
        shutter: Shutter,
        subject: Region,
        tile: fn(usize) -> [f32; 2],
        level: fn(f32) -> u8,
    ) -> Option<Hint> {
        let ledger = &mut Ledger::default();
        let (pixels, mut overview) =
            (Pixels::new(224, 224, 3, 0, ledger).unwrap(), Overview::new(ledger).unwrap());
        for (cell, own) in overview.levels.iter_mut().enumerate() {
            *own = level((cell % Overview::SIDE) as f32 / Overview::SIDE as f32);
        }
        overview.subject = Some(subject);
        let grid =
            |area: usize| [std::array::from_fn(|column| tile(column).get(area).copied().unwrap_or(0.0)); _];
        let score =
            Score { tiles: Some(Tiles::placed(&[0, 1, 2].map(grid), Region::WHOLE)), ..Score::default() };
        Subject::new(shutter.preset.unwrap(), &overview, &pixels).faults(&score, &shutter).first()
    }

    #[test]
    fn only_the_tiles_under_the_subject_count() {
        let tile = |column| if column < 4 { [1.0, 0.0] } else { [0.0, 0.5] };
        for shutter in [Shutter::page(), Shutter::face()] {
            assert_eq!(hint(shutter, LEFT, tile, |_| 170), Some(Hint::OutOfFocus));
            assert_eq!(hint(shutter, RIGHT, tile, |_| 170), Some(Hint::Glare));
            assert_eq!(hint(shutter, RIGHT, |column| [f32::from(column < 4); 2], |_| 170), None);
        }
    }

    #[test]
    fn white_alone_is_neither_glare_nor_too_bright() {
        for level in [|_| 255, |x| if x < 0.2 { 255 } else { 30 }] {
            assert_eq!(hint(Shutter::page(), Region::WHOLE, |_| [0.0; 2], level), None);
        }
    }

    #[test]
    fn a_face_needs_more_light_against_a_window() {
        let face = |level| hint(Shutter::face(), LEFT, |_| [0.0; 2], level);
        assert_eq!([face(|_| 70), face(|x| if x < 0.4 { 170 } else { 10 })], [None; 2]);
        assert_eq!([face(|_| 40), face(|x| if x < 0.4 { 70 } else { 250 })], [Some(Hint::TooDark); 2]);
    }
}
