//! A model's view of one frame, in a preallocated buffer.

use crate::Result;
use crate::memory::Ledger;

/// What a model will see: upright 8-bit planes, or one plane of floats from a deep grey frame.
pub(crate) struct Pixels {
    pub width: usize,
    pub height: usize,
    /// Planes of the 8-bit picture. The default model's patches follow them.
    pub channels: usize,
    len: usize,
    deep: bool,
    store: Vec<f32>,
}

impl Pixels {
    pub fn new(
        width: usize,
        height: usize,
        channels: usize,
        extra: usize,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        let len = width * height * channels + extra;
        let store = ledger.buffer(len.div_ceil(4).max(width * height))?;
        Ok(Self { width, height, channels, len, deep: false, store })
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
        self.deep = other.deep;
        self.store.copy_from_slice(&other.store);
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.deep == other.deep && self.bytes() == other.bytes()
    }
}
