//! A frame boiled down to a grid of mean brightness: enough to tell scenes, duplicates and black screens.

use crate::Region;
use crate::sample::Pixels;

const SIDE: usize = 28;
const CELLS: usize = SIDE * SIDE;
/// The cells by which a camera may move, each way, and still show the same scene.
const PAN: usize = 5;
/// Levels by which a cell must lie outside its old neighbourhood to show something new.
const NEW: u8 = 12;
/// The brightest that a cell of a black screen may be.
const BLACK: u8 = 12;
/// A pointer lights cells no further apart than this, and by no more than this in all.
const POINTER_CELLS: usize = 2;
const POINTER_LIGHT: usize = 600;

/// The cells that touch a part of the picture which the app has asked to ignore.
#[derive(Clone)]
pub(crate) struct Ignored(Option<[bool; CELLS]>);

impl Ignored {
    pub fn new(regions: &[Region]) -> Self {
        let touches = |cell: usize, from: f32, share: f32| {
            (cell + 1) as f32 > from * SIDE as f32 && (cell as f32) < (from + share) * SIDE as f32
        };
        let ignored = |cell: usize| {
            regions.iter().any(|r| touches(cell % SIDE, r.x, r.width) && touches(cell / SIDE, r.y, r.height))
        };
        Self((!regions.is_empty()).then(|| std::array::from_fn(ignored)))
    }

    /// The default model's picture leaves out bars, so its sampler says where the ignored parts fell.
    pub fn follow(&mut self, pixels: &Pixels) {
        let (Some(cells), Some(placement)) = (&mut self.0, &pixels.placement) else { return };
        cells.fill(false);
        for [columns, rows] in placement.hidden.parts() {
            let columns = columns.start * SIDE / pixels.width..(columns.end * SIDE).div_ceil(pixels.width);
            for y in rows.start * SIDE / pixels.height..(rows.end * SIDE).div_ceil(pixels.height) {
                cells[y * SIDE..][columns.clone()].fill(true);
            }
        }
    }

    fn covers(&self, cell: usize) -> bool {
        self.0.as_ref().is_some_and(|cells| cells[cell])
    }
}

#[derive(Clone)]
pub(crate) struct Miniature([u8; CELLS]);

impl Miniature {
    pub const SHAPE: (usize, usize) = (SIDE, SIDE);

    pub fn cells(&self) -> &[u8] {
        &self.0
    }

    pub fn new(pixels: &Pixels) -> Self {
        let (width, height) = (pixels.width, pixels.height);
        if (width, height) == (8 * SIDE, 8 * SIDE) && pixels.deep().is_none() {
            return Self::from_whole_cells(pixels);
        }
        // Up to 4×4 samples in each cell, so that the cost does not grow with the model's input.
        let at = |cell: usize, sample: usize, len: usize| (8 * cell + 2 * sample + 1) * len / (8 * SIDE);
        let planes = pixels.deep().is_none().then(|| [0, 1, 1, 2].map(|channel| pixels.plane(channel)));
        Self(std::array::from_fn(|cell| {
            let samples =
                (0..16).map(|i| at(cell / SIDE, i / 4, height) * width + at(cell % SIDE, i % 4, width));
            let level = |index: usize| match planes {
                Some(planes) => planes.iter().map(|plane| u32::from(plane[index])).sum(),
                None => 4 * u32::from(pixels.level(0, index)),
            };
            ((samples.map(level).sum::<u32>() + 32) / 64) as u8
        }))
    }

    /// The usual size, in loops that the compiler vectorises.
    fn from_whole_cells(pixels: &Pixels) -> Self {
        let mut cells = [0; CELLS];
        for (band, cells) in cells.chunks_exact_mut(SIDE).enumerate() {
            let mut columns = [0_u16; 8 * SIDE];
            for (channel, weight) in [(0, 1), (1, 2), (2, 1)] {
                for row in &pixels.plane(channel).as_chunks::<{ 8 * SIDE }>().0[8 * band..][..8] {
                    columns.iter_mut().zip(row).for_each(|(sum, &level)| *sum += weight * u16::from(level));
                }
            }
            for (cell, columns) in cells.iter_mut().zip(columns.as_chunks::<8>().0) {
                *cell = ((columns.iter().sum::<u16>() + 128) >> 8) as u8;
            }
        }
        Self(cells)
    }

    fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = u8> + 'a {
        self.0.iter().zip(&other.0).map(|(a, b)| a.abs_diff(*b))
    }

    /// The mean difference, in 8-bit levels.
    pub fn distance(&self, other: &Self) -> f32 {
        self.differences(other).map(u32::from).sum::<u32>() as f32 / CELLS as f32
    }

    /// The least [`distance`](Self::distance) over the pans that could lie between two views of one scene.
    pub fn distance_after_panning(&self, other: &Self) -> f32 {
        let overlap =
            |shift: usize| (shift.saturating_sub(PAN), PAN.saturating_sub(shift), SIDE - shift.abs_diff(PAN));
        let distance = |(x, other_x, width): (usize, usize, usize),
                        (y, other_y, height): (usize, usize, usize)| {
            let rows = self.0.chunks(SIDE).skip(y).zip(other.0.chunks(SIDE).skip(other_y)).take(height);
            let row = |(own, other): (&[u8], &[u8])| -> u32 {
                own[x..].iter().zip(&other[other_x..]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
            };
            rows.map(row).sum::<u32>() as f32 / (width * height) as f32
        };
        let pans = (0..=2 * PAN).flat_map(|x| (0..=2 * PAN).map(move |y| (x, y)));
        pans.map(|(x, y)| distance(overlap(x), overlap(y))).fold(f32::MAX, f32::min)
    }

    /// Whether one part changed outright, as with a gesture or a dialog. A cursor is too small to count,
    /// and a shaking camera only mixes each cell with its neighbours.
    pub fn differs_in_one_part(&self, other: &Self) -> bool {
        let around = |at: usize| at.saturating_sub(1)..(at + 2).min(SIDE);
        let is_new = |own: &Self, other: &Self, cell: usize| {
            let near = || around(cell / SIDE).flat_map(|y| &other.0[y * SIDE..][around(cell % SIDE)]);
            let level = own.0[cell];
            near().all(|near| near.saturating_add(NEW) < level)
                || near().all(|&near| level.saturating_add(NEW) < near)
        };
        (0..CELLS).filter(|&cell| is_new(self, other, cell) || is_new(other, self, cell)).count()
            >= CELLS / 64
    }

    /// The mean distance from a flat picture, in 8-bit levels.
    pub fn contrast(&self) -> f32 {
        let mean = self.0.iter().map(|&cell| u32::from(cell)).sum::<u32>() / CELLS as u32;
        self.distance(&Self([mean as u8; CELLS]))
    }

    /// Black but for a pointer, and for the edges, where system bars stay visible over a protected window.
    pub fn is_black_outside(&self, ignored: &Ignored) -> bool {
        // Upright, the bars are at the top and bottom. On its side, a phone has one at an end too.
        let inside = (3..SIDE - 3).flat_map(|y| (2..SIDE - 2).map(move |x| (x, y)));
        let (mut first, mut light) = (None, 0);
        let is_lit = |cell: usize| self.0[cell] > BLACK && !ignored.covers(cell);
        inside.filter(|&(x, y)| is_lit(y * SIDE + x)).all(|(x, y)| {
            let (first_x, first_y) = *first.get_or_insert((x, y));
            light += usize::from(self.0[y * SIDE + x]);
            light <= POINTER_LIGHT && x.abs_diff(first_x).max(y - first_y) <= POINTER_CELLS
        })
    }

    /// Whether this is part of the way through a cross-fade from `from` to `to`.
    pub fn is_blend_of(&self, from: &Self, to: &Self) -> bool {
        let offsets =
            || (0..CELLS).map(|i| [self.0[i], to.0[i]].map(|cell| f32::from(cell) - f32::from(from.0[i])));
        let share = offsets().map(|[own, far]| own * far).sum::<f32>()
            / offsets().map(|[_, far]| far * far).sum::<f32>();
        let residual = offsets().map(|[own, far]| (own - share * far).abs()).sum::<f32>() / CELLS as f32;
        let span = from.distance(to);
        span > 6.0 && (0.1..0.9).contains(&share) && residual < 0.12 * span
    }
}
