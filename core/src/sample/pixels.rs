//! A model's view of one frame, in a preallocated buffer.

use std::ops::Range;

use crate::system::memory::Ledger;
use crate::{Region, Result};

/// The most rectangles that an app may ignore.
pub(crate) const MOST_IGNORED: usize = 16;

/// The columns and rows of each ignored part, in a model's picture.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Hidden([[Range<usize>; 2]; MOST_IGNORED], usize);

impl Hidden {
    pub fn parts(&self) -> &[[Range<usize>; 2]] {
        &self.0[..self.1]
    }

    pub fn contains(&self, x: usize, y: usize) -> bool {
        self.parts().iter().any(|[columns, rows]| columns.contains(&x) && rows.contains(&y))
    }

    /// Paints the parts in square planes of this `side`.
    pub(super) fn fill(&self, planes: &mut [u8], side: usize, level: u8) {
        for plane in planes.chunks_exact_mut(side * side) {
            for [columns, rows] in self.parts() {
                rows.clone().for_each(|y| plane[y * side..][columns.clone()].fill(level));
            }
        }
    }
}

impl FromIterator<[Range<usize>; 2]> for Hidden {
    fn from_iter<I: IntoIterator<Item = [Range<usize>; 2]>>(parts: I) -> Self {
        let mut hidden = Self::default();
        for part in parts.into_iter().filter(|[columns, rows]| !columns.is_empty() && !rows.is_empty()) {
            hidden.0[hidden.1] = part;
            hidden.1 += 1;
        }
        hidden
    }
}

/// How the default model's picture relates to the frame.
#[derive(Clone, PartialEq)]
pub(crate) struct Placement {
    /// What it shows of the cropped, upright picture: the frame's region, less any bars.
    pub region: Region,
    pub hidden: Hidden,
}

/// What a model will see: upright 8-bit planes, or one plane of floats from a deep grey frame.
pub(crate) struct Pixels {
    pub width: usize,
    pub height: usize,
    /// Planes of the 8-bit picture. The default model's other inputs follow them.
    pub channels: usize,
    /// `None` for an own model.
    pub placement: Option<Placement>,
    len: usize,
    deep: bool,
    store: Vec<f32>,
}

impl Pixels {
    /// The part of the picture that this shows: all but black bars, and what lies outside the frame's region.
    pub fn region(&self) -> Region {
        self.placement.as_ref().map_or(Region::WHOLE, |placement| placement.region)
    }

    /// Whether a `cell` of a square grid over this, counted row by row, is ignored.
    pub fn hides(&self, cell: usize, side: usize) -> bool {
        let [x, y] = [cell % side, cell / side].map(|at| at * self.width / side);
        self.placement.as_ref().is_some_and(|placement| placement.hidden.contains(x, y))
    }

    pub fn new(
        width: usize,
        height: usize,
        channels: usize,
        extra: usize,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        let len = width * height * channels + extra;
        let store = ledger.buffer(len.div_ceil(4).max(width * height))?;
        Ok(Self { width, height, channels, placement: None, len, deep: false, store })
    }

    /// Everything the model sees, in whichever form it is held.
    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.store)[..if self.deep { 4 * self.area() } else { self.len }]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.deep = false;
        &mut bytemuck::cast_slice_mut(&mut self.store)[..self.len]
    }

    pub fn deep(&self) -> Option<&[f32]> {
        self.deep.then(|| &self.store[..self.area()])
    }

    pub fn deep_mut(&mut self) -> &mut [f32] {
        self.deep = true;
        &mut self.store[..self.width * self.height]
    }

    pub fn area(&self) -> usize {
        self.width * self.height
    }

    /// Red, green or blue of the 8-bit picture. A grey one has the same plane for all.
    pub fn plane(&self, channel: usize) -> &[u8] {
        &self.bytes()[channel % self.channels * self.area()..][..self.area()]
    }

    /// One sample on the 8-bit scale, whichever form is held.
    pub fn level(&self, channel: usize, index: usize) -> u8 {
        self.deep().map_or_else(|| self.plane(channel)[index], |plane| (plane[index] * 255.0 + 0.5) as u8)
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.deep, self.placement) = (other.deep, other.placement.clone());
        self.store.copy_from_slice(&other.store);
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.deep == other.deep && self.placement == other.placement && self.bytes() == other.bytes()
    }
}
