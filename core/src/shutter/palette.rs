//! A picture's colours, wherever they lie in it and whatever the exposure.

use crate::sample::Pixels;

/// Samples along a side.
const SIDE: usize = 28;

/// Each channel's levels, in order.
#[derive(Clone)]
pub(super) struct Palette([[u8; SIDE * SIDE]; 3]);

impl Palette {
    pub fn of(pixels: &Pixels) -> Self {
        let at = |i: usize| i / SIDE * pixels.height / SIDE * pixels.width + i % SIDE * pixels.width / SIDE;
        Self(std::array::from_fn(|channel| {
            let mut levels = std::array::from_fn(|i| pixels.plane(channel)[at(i)]);
            levels.sort_unstable();
            levels
        }))
    }

    /// The mean difference, as a share of the mean level.
    pub fn distance(&self, other: &Self) -> f32 {
        self.shares().zip(other.shares()).map(|(own, other)| (own - other).abs()).sum()
    }

    fn shares(&self) -> impl Iterator<Item = f32> {
        let levels = self.0.as_flattened().iter().map(|&level| f32::from(level));
        let total = levels.clone().sum::<f32>().max(1.0);
        levels.map(move |level| level / total)
    }
}
