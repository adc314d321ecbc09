//! A frame's local contrast, small enough to find again in another frame whatever the light.

use std::ops::Range;

use crate::sample::{Overview, Pixels};
use crate::system::memory::Ledger;
use crate::{Region, Result};

const SIDE: usize = Overview::SIDE;
pub(crate) const SCRATCH: usize = 3 * SIDE * SIDE;
/// The level of a flat part.
const FLAT: f32 = 128.0;
/// Contrast of this many levels takes half the range, so that a page's edge does not outweigh its writing.
const KNEE: f32 = 12.0;
/// Pixels of margin around a small subject, so that it has enough to be found by.
const SMALLEST: usize = 32;
/// Likeness is measured in blocks of this side, among those whose mean square passes this.
const BLOCK: usize = 14;
const TEXTURED: f32 = 60.0;
const REFINEMENTS: usize = 4;

/// A shift across and down in pixels, then a zoom and a roll about the subject's middle.
pub(crate) type Pose = [f32; 4];

pub(crate) struct Found {
    pub pose: Pose,
    /// The correlation of a typical part, up to 1.
    pub likeness: f32,
}

pub(crate) struct ContrastMap {
    levels: Vec<u8>,
    /// The subject's columns and rows.
    part: [Range<usize>; 2],
    /// A pixel's width and height, in short sides of the picture.
    pixel: [f32; 2],
}

impl ContrastMap {
    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        Ok(Self { levels: ledger.buffer(SIDE * SIDE)?, part: [0..0, 0..0], pixel: [1.0; 2] })
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.levels.copy_from_slice(&other.levels);
        (self.part, self.pixel) = (other.part.clone(), other.pixel);
    }

    /// The `subject` is in fractions of what is scored, and the picture has this `width` and `height`.
    pub fn draw(
        &mut self,
        overview: &Overview,
        pixels: &Pixels,
        subject: Region,
        (width, height): (u32, u32),
        scratch: &mut [i16],
    ) {
        let (fine, rest) = scratch.split_at_mut(SIDE * SIDE);
        let (broad, spare) = rest.split_at_mut(SIDE * SIDE);
        for (at, (fine, &level)) in fine.iter_mut().zip(&overview.levels).enumerate() {
            *fine = 16 * if pixels.hides(at, SIDE) { FLAT as i16 } else { level.into() };
        }
        smooth(fine, spare, 1);
        broad.copy_from_slice(fine);
        [2, 4].into_iter().for_each(|reach| smooth(broad, spare, reach));
        fine.iter_mut().zip(&*broad).for_each(|(fine, broad)| *fine -= broad);
        fade_lines(fine, spare);
        fade_lines(spare, fine);
        for (level, &fine) in self.levels.iter_mut().zip(&*fine) {
            let contrast = f32::from(fine) / 16.0;
            *level = (FLAT + 0.5 + 127.0 * contrast / (KNEE + contrast.abs())) as u8;
        }
        let sides = [pixels.region().width * width as f32, pixels.region().height * height as f32];
        self.pixel = sides.map(|side| side / width.min(height) as f32 / SIDE as f32);
        self.part = subject.cells(SIDE).map(|Range { start, end }| {
            let margin = SMALLEST.saturating_sub(end - start).div_ceil(2);
            start.saturating_sub(margin).max(2)..(end + margin).min(SIDE - 2)
        });
    }

    pub fn is_featureless(&self) -> bool {
        self.likeness(self, Pose::default()).is_none()
    }

    /// How far a pose moves the subject, in short sides of the picture. Zoom and roll count halfway to its edge.
    pub fn travel(&self, [x, y, zoom, roll]: Pose) -> [f32; 4] {
        let [width, height] = [0, 1].map(|axis| self.part[axis].len() as f32 * self.pixel[axis]);
        let radius = width.hypot(height) / 4.0;
        [x * self.pixel[0], y * self.pixel[1], zoom * radius, roll * radius]
    }

    /// Looks for this subject in `other`, up to `reach` pixels from the `guess`. `None` if both are featureless.
    pub fn find_in(&self, other: &Self, guess: Pose, reach: usize) -> Option<Found> {
        let around = |at: f32| at.round() as isize - reach as isize..=at.round() as isize + reach as isize;
        let shifts = around(guess[1]).flat_map(|y| around(guess[0]).map(move |x| (x, y)));
        // A slight pull to the guess settles what ruled lines and plain edges leave open.
        let cost = |&(x, y): &(isize, isize)| {
            self.mismatch(other, x, y) * (1.0 + 0.02 * (x as f32 - guess[0]).hypot(y as f32 - guess[1]))
        };
        let (_, (x, y)) = shifts.map(|shift| (cost(&shift), shift)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let start = [x as f32, y as f32, guess[2], guess[3]];
        let pose = (0..REFINEMENTS).fold(start, |pose, _| self.refined(other, pose));
        Some(Found { pose, likeness: self.likeness(other, pose)? })
    }

    /// The mean difference over every other row, after a whole shift.
    fn mismatch(&self, other: &Self, right: isize, down: isize) -> f32 {
        let overlap = |part: &Range<usize>, by: isize| {
            part.start.max((-by).max(0) as usize)..part.end.min(SIDE.saturating_add_signed(-by))
        };
        let (columns, rows) = (overlap(&self.part[0], right), overlap(&self.part[1], down));
        if 2 * columns.len() * rows.len() <= self.part[0].len() * self.part[1].len() {
            return f32::from(u8::MAX);
        }
        let count = columns.len() * rows.len().div_ceil(2);
        let row = |y: usize| {
            let own = y * SIDE + columns.start;
            let theirs =
                &other.levels[own.wrapping_add_signed(down * SIDE as isize + right)..][..columns.len()];
            self.levels[own..].iter().zip(theirs).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
        };
        rows.step_by(2).map(row).sum::<u32>() as f32 / count as f32
    }

    /// How a pixel moves with a zoom, and with a roll.
    fn levers(&self, x: usize, y: usize) -> [[f32; 2]; 2] {
        let middle = |part: &Range<usize>| (part.start + part.end) as f32 / 2.0;
        let (x, y) = (x as f32 - middle(&self.part[0]), y as f32 - middle(&self.part[1]));
        let aspect = self.pixel[1] / self.pixel[0];
        [[x, y], [-y * aspect, x / aspect]]
    }

    /// The level in `other` of the point that is here at `x`, `y`.
    fn counterpart(&self, other: &Self, pose: Pose, x: usize, y: usize) -> Option<f32> {
        let [zoom, roll] = self.levers(x, y);
        let x = x as f32 + pose[0] + pose[2] * zoom[0] + pose[3] * roll[0];
        let y = y as f32 + pose[1] + pose[2] * zoom[1] + pose[3] * roll[1];
        let inside = 0.0..(SIDE - 1) as f32;
        (inside.contains(&x) && inside.contains(&y)).then(|| {
            let (left, top) = (x as usize, y as usize);
            let row = |y: usize| {
                let [a, b] = [left, left + 1].map(|x| f32::from(other.levels[y * SIDE + x]));
                a + (b - a) * (x - left as f32)
            };
            row(top) + (row(top + 1) - row(top)) * (y - top as f32)
        })
    }

    /// A step of Lucas and Kanade's method, taking the four parts of the pose to be independent.
    fn refined(&self, other: &Self, pose: Pose) -> Pose {
        let (mut pulls, mut weights) = ([0.0; 4], [0.0; 4]);
        for (x, y) in chequers(self.part.clone()) {
            let Some(theirs) = self.counterpart(other, pose, x, y) else { continue };
            let level = |x: usize, y: usize| f32::from(self.levels[y * SIDE + x]);
            let (across, down) =
                ((level(x + 1, y) - level(x - 1, y)) / 2.0, (level(x, y + 1) - level(x, y - 1)) / 2.0);
            let [zoom, roll] = self.levers(x, y).map(|lever| lever[0] * across + lever[1] * down);
            for (part, slope) in [across, down, zoom, roll].into_iter().enumerate() {
                pulls[part] += slope * (level(x, y) - theirs);
                weights[part] += slope * slope;
            }
        }
        // No step moves a pixel by much more than one, beyond which slopes say nothing.
        let most = [1.0, 1.0, 0.02, 0.02];
        std::array::from_fn(|part| {
            pose[part] + (pulls[part] / (weights[part] + 1.0)).clamp(-most[part], most[part])
        })
    }

    fn likeness(&self, other: &Self, pose: Pose) -> Option<f32> {
        let blocks = |part: &Range<usize>| {
            let (Range { start, end }, count) = (part.clone(), (part.len() / BLOCK).max(1));
            (0..count)
                .map(move |i| start + (end - start) * i / count..start + (end - start) * (i + 1) / count)
        };
        let (mut correlations, mut count) = ([0.0; (SIDE / BLOCK).pow(2)], 0);
        for block in blocks(&self.part[1])
            .flat_map(|rows| blocks(&self.part[0]).map(move |columns| [columns, rows.clone()]))
        {
            let (mut pairs, mut own, mut theirs, mut both) = (0.0, 1.0, 1.0, 0.0);
            for (x, y) in chequers(block) {
                let Some(b) = self.counterpart(other, pose, x, y).map(|level| level - FLAT) else { continue };
                let a = f32::from(self.levels[y * SIDE + x]) - FLAT;
                (pairs, own, theirs, both) = (pairs + 1.0, own + a * a, theirs + b * b, both + a * b);
            }
            if pairs > BLOCK as f32 && f32::max(own, theirs) > TEXTURED * pairs {
                correlations[count] = both / (own * theirs).sqrt();
                count += 1;
            }
        }
        (count > 0).then(|| *correlations[..count].select_nth_unstable_by(count / 2, f32::total_cmp).1)
    }
}

/// Every other pixel, which is enough of a smooth picture.
fn chequers([columns, rows]: [Range<usize>; 2]) -> impl Iterator<Item = (usize, usize)> {
    rows.flat_map(move |y| columns.clone().skip(y % 2).step_by(2).map(move |x| (x, y)))
}

/// Takes out most of what runs straight down, and transposes. Lines of print all look alike, and would match
/// the next line, or another page. Words do not.
fn fade_lines(from: &[i16], to: &mut [i16]) {
    const REACH: usize = 4;
    let row = |y: usize| &from[y.min(SIDE - 1) * SIDE..][..SIDE];
    for y in 0..SIDE {
        let mut sums = [0; SIDE];
        for near in y..=y + 2 * REACH {
            sums.iter_mut()
                .zip(row(near.saturating_sub(REACH)))
                .for_each(|(sum, &level)| *sum += i32::from(level));
        }
        for (x, (level, sum)) in row(y).iter().zip(sums).enumerate() {
            to[x * SIDE + y] = level - (sum / (2 * REACH as i32 + 2)) as i16;
        }
    }
}

/// Weighs each level 2 to 1 against those `reach` away, across and then down.
fn smooth(levels: &mut [i16], spare: &mut [i16], reach: usize) {
    let near = |at: usize| [at.saturating_sub(reach), (at + reach).min(SIDE - 1)];
    for (row, from) in spare.chunks_exact_mut(SIDE).zip(levels.chunks_exact(SIDE)) {
        for (x, level) in row.iter_mut().enumerate() {
            *level = (from[near(x)[0]] + 2 * from[x] + from[near(x)[1]] + 2) / 4;
        }
    }
    for (y, row) in levels.chunks_exact_mut(SIDE).enumerate() {
        let [above, own, below] = [near(y)[0], y, near(y)[1]].map(|y| &spare[y * SIDE..][..SIDE]);
        row.iter_mut().enumerate().for_each(|(x, level)| *level = (above[x] + 2 * own[x] + below[x] + 2) / 4);
    }
}
