//! Crop, rotation and mirror, reduced to where the upright picture's two axes lie in the buffer.

use crate::{Error, Result};

/// The clockwise turn that makes a buffer upright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rotation {
    /// Already upright.
    #[default]
    None,
    /// A quarter turn.
    Clockwise90,
    /// A half turn.
    Clockwise180,
    /// Three quarters of a turn.
    Clockwise270,
}

impl Rotation {
    /// From clockwise degrees, which must be a multiple of 90 and may be negative.
    pub fn from_degrees(degrees: i32) -> Result<Self> {
        match degrees.rem_euclid(360) {
            0 => Ok(Self::None),
            90 => Ok(Self::Clockwise90),
            180 => Ok(Self::Clockwise180),
            270 => Ok(Self::Clockwise270),
            _ => {
                Err(Error::InvalidFrame(format!("cannot rotate by {degrees} degrees; use 0, 90, 180 or 270")))
            }
        }
    }
}

/// A rectangle of pixels in buffer coordinates, before rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left edge.
    pub x: u32,
    /// The top edge.
    pub y: u32,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

/// A part of the upright picture as an app draws it, in fractions from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The share of the picture's width.
    pub width: f32,
    /// The share of the picture's height.
    pub height: f32,
}

impl Region {
    /// As a frame's [subject](crate::Frame::with_subject), it says that the app looked for one and found none.
    pub const EMPTY: Self = Self { x: 0.0, y: 0.0, width: 0.0, height: 0.0 };
    pub(crate) const WHOLE: Self = Self { x: 0.0, y: 0.0, width: 1.0, height: 1.0 };

    /// The part that lies inside the picture, if there is one.
    pub(crate) fn clipped(self) -> Option<Self> {
        let (x, y) = (self.x.max(0.0), self.y.max(0.0));
        let (width, height) = ((self.x + self.width).min(1.0) - x, (self.y + self.height).min(1.0) - y);
        let is_finite = [self.x, self.y, self.width, self.height].iter().all(|number| number.is_finite());
        (is_finite && width > 0.0 && height > 0.0).then_some(Self { x, y, width, height })
    }

    /// Its columns and rows in a grid of this `side` over the picture. Neither is empty.
    pub(crate) fn cells(self, side: usize) -> [std::ops::Range<usize>; 2] {
        [(self.x, self.width), (self.y, self.height)].map(|(from, share)| {
            let Run { start, len, .. } = Run { start: 0, len: side, reversed: false }.fraction(from, share);
            start..start + len
        })
    }

    pub(crate) fn validate(self) -> Result<Self> {
        // The slack forgives rounding in an app's layout arithmetic.
        let fits = |start: f32, len: f32| (-1e-4..1.0).contains(&start) && len > 0.0 && start + len <= 1.0001;
        if fits(self.x, self.width) && fits(self.y, self.height) {
            return Ok(self);
        }
        let Self { x, y, width, height } = self;
        Err(Error::InvalidFrame(format!(
            "the region {x},{y},{width},{height} is empty or leaves the picture; \
             give x, y, width and height as fractions from 0 to 1"
        )))
    }
}

/// One axis of the upright picture, as a run of buffer columns or rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub start: usize,
    pub len: usize,
    pub reversed: bool,
}

impl Run {
    /// The part that begins `from` pixels along the upright axis.
    pub fn slice(self, from: usize, len: usize) -> Self {
        let start = if self.reversed { self.start + self.len - from - len } else { self.start + from };
        Self { start, len, ..self }
    }

    /// How many pixels along the upright axis this part of `whole` begins.
    pub fn offset_in(self, whole: Self) -> usize {
        if self.reversed { whole.start + whole.len - self.start - self.len } else { self.start - whole.start }
    }

    fn fraction(self, from: f32, share: f32) -> Self {
        let pixel = |fraction: f32| (fraction * self.len as f32).round() as usize;
        let first = pixel(from).min(self.len - 1);
        self.slice(first, pixel(from + share).clamp(first + 1, self.len) - first)
    }
}

/// The upright picture within its buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub x: Run,
    pub y: Run,
    /// Whether `x` runs down the buffer's rows and `y` across its columns.
    pub transposed: bool,
}

impl View {
    /// The largest size of this shape that fits in `width`×`height`.
    pub fn fitted(self, width: usize, height: usize) -> (usize, usize) {
        let scale = (width as f64 / self.x.len as f64).min(height as f64 / self.y.len as f64);
        let side =
            |run: Run, most: usize| ((run.len as f64 * scale).round_ties_even() as usize).clamp(1, most);
        (side(self.x, width), side(self.y, height))
    }

    pub(super) fn new(crop: Rect, rotation: Rotation, mirror: bool, region: Option<Region>) -> Self {
        let columns = |reversed| Run { start: crop.x as usize, len: crop.width as usize, reversed };
        let rows = |reversed| Run { start: crop.y as usize, len: crop.height as usize, reversed };
        let (x, y, transposed) = match rotation {
            Rotation::None => (columns(mirror), rows(false), false),
            Rotation::Clockwise90 => (rows(!mirror), columns(false), true),
            Rotation::Clockwise180 => (columns(!mirror), rows(true), false),
            Rotation::Clockwise270 => (rows(mirror), columns(true), true),
        };
        let whole = Self { x, y, transposed };
        region.map_or(whole, |region| whole.part(region))
    }

    /// Where this part of `whole` lies.
    pub fn region_in(self, whole: Self) -> Region {
        let share = |pixels: usize, run: Run| pixels as f32 / run.len as f32;
        Region {
            x: share(self.x.offset_in(whole.x), whole.x),
            y: share(self.y.offset_in(whole.y), whole.y),
            width: share(self.x.len, whole.x),
            height: share(self.y.len, whole.y),
        }
    }

    pub fn part(self, region: Region) -> Self {
        Self {
            x: self.x.fraction(region.x, region.width),
            y: self.y.fraction(region.y, region.height),
            ..self
        }
    }
}
