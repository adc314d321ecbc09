//! Which source pixels make each output pixel, and with what weights.

use super::kernels::{LOBED_UNIT, UNIT};
use crate::frame::Run;
use crate::system::memory::Ledger;
use crate::{Frame, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filter {
    /// A triangle as wide as the reduction: Pillow's bilinear filter.
    Antialias,
    /// A cubic with a negative lobe on each side, twice as wide: Pillow's bicubic filter.
    Bicubic,
    /// The mean of the pixels that an output covers, each of which is read once.
    Mean,
    /// The two nearest pixels: OpenCV's `INTER_LINEAR`.
    Bilinear,
    /// The mean of an aligned pair, which shares one chroma sample. The default model's thumbnail.
    Pair,
    /// The pixel under the centre.
    Nearest,
}

impl Filter {
    /// A bound on `outputs` times the longest tap list, for sources up to [`Frame::RESERVED_SIDE`].
    pub fn most_taps(self, outputs: usize) -> usize {
        match self {
            Self::Antialias | Self::Mean => 2 * Frame::RESERVED_SIDE as usize + 4 * outputs,
            Self::Bicubic => 2 * Self::Antialias.most_taps(outputs),
            _ => 2 * outputs,
        }
    }

    /// Appends the weights of pixel `index` when `source` pixels become `resized`, and returns its first tap.
    fn weigh(self, source: usize, resized: usize, index: usize, weights: &mut Vec<f32>) -> usize {
        let scale = source as f64 / resized as f64;
        let centre = (index as f64 + 0.5) * scale;
        match self {
            Self::Antialias | Self::Bicubic | Self::Bilinear => {
                let width = if self == Self::Bilinear { 1.0 } else { scale.max(1.0) };
                let radius = if self == Self::Bicubic { 2.0 * width } else { width };
                let first = ((centre - radius + 0.5) as usize).min(source - 1);
                let end = ((centre + radius + 0.5) as usize).clamp(first + 1, source);
                let end = if self == Self::Bilinear { end.min(first + 2) } else { end };
                let weight = |x: usize| self.curve((x as f64 + 0.5 - centre).abs() / width);
                let total: f64 = (first..end).map(weight).sum();
                weights.extend((first..end).map(|x| (weight(x) / total) as f32));
                first
            }
            Self::Mean | Self::Pair | Self::Nearest => {
                let picked = self.picked(source, resized, index);
                weights.extend(picked.clone().map(|_| 1.0 / picked.len() as f32));
                picked.start
            }
        }
    }

    /// The weight at this distance from the centre: Keys' cubic with a = −0.5, or else a triangle.
    fn curve(self, x: f64) -> f64 {
        match self {
            Self::Bicubic if x < 1.0 => (1.5 * x - 2.5) * x * x + 1.0,
            Self::Bicubic if x < 2.0 => ((2.5 - 0.5 * x) * x - 4.0) * x + 2.0,
            _ => (1.0 - x).max(0.0),
        }
    }

    /// The source pixels that a filter with equal weights takes for pixel `index`.
    pub fn picked(self, source: usize, resized: usize, index: usize) -> std::ops::Range<usize> {
        if self == Self::Mean && source >= resized {
            return index * source / resized..(index + 1) * source / resized;
        }
        let len = if self == Self::Pair && source >= 2 * resized { 2 } else { 1 };
        let first = (2 * index + 1) * (source / len) / (2 * resized) * len;
        first..first + len
    }
}

/// One upright axis: `run` is resized to `resized` pixels, of which `count` are kept after the first `skip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Axis {
    pub run: Run,
    pub resized: usize,
    pub skip: usize,
    pub count: usize,
}

impl Axis {
    pub fn whole(run: Run, count: usize) -> Self {
        Self { run, resized: count, skip: 0, count }
    }
}

/// One output pixel's taps, in buffer order from `first`.
#[derive(Clone, Copy)]
pub(super) struct Tap<'a> {
    pub first: usize,
    pub weights: &'a [f32],
    /// The weights as whole numbers, for the 8-bit kernels.
    pub units: &'a [i16],
}

/// The taps of one axis in buffer coordinates, so that crop and flips cost nothing per pixel.
pub(super) struct Taps {
    /// For each output: its first source pixel, and where its weights start and end.
    spans: Vec<[u32; 3]>,
    weights: Vec<f32>,
    units: Vec<i16>,
}

impl Taps {
    pub fn new(outputs: usize, taps: usize, ledger: &mut Ledger) -> Result<Self> {
        Ok(Self { spans: ledger.list(outputs)?, weights: ledger.list(taps)?, units: ledger.list(taps)? })
    }

    pub fn rebuild(&mut self, axis: Axis, filter: Filter) {
        self.clear();
        let whole = if filter == Filter::Bicubic { LOBED_UNIT } else { UNIT };
        for index in axis.skip..axis.skip + axis.count {
            let at = self.weights.len();
            let first = filter.weigh(axis.run.len, axis.resized, index, &mut self.weights);
            // Rounding the running total keeps the sum exact and spreads the error.
            let (mut total, mut given) = (0.0_f64, 0);
            self.units.extend(self.weights[at..].iter().map(|&weight| {
                total += f64::from(weight) * f64::from(whole);
                let unit = (total + 0.5).floor() as i16 - given;
                given += unit;
                unit
            }));
            if axis.run.reversed {
                self.weights[at..].reverse();
                self.units[at..].reverse();
            }
            self.end_span(axis.run.slice(first, self.weights.len() - at).start, at);
        }
    }

    /// The same filter over half-size chroma: each luma tap lends its weight to the sample that covers it.
    pub fn rebuild_halved(&mut self, luma: &Self) {
        self.clear();
        for tap in luma.iter() {
            let at = self.weights.len();
            for (i, (&weight, &unit)) in tap.weights.iter().zip(tap.units).enumerate() {
                if i == 0 || (tap.first + i).is_multiple_of(2) {
                    self.weights.push(0.0);
                    self.units.push(0);
                }
                let last = self.weights.len() - 1;
                self.weights[last] += weight;
                self.units[last] += unit;
            }
            self.end_span(tap.first / 2, at);
        }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn get(&self, index: usize) -> Tap<'_> {
        let [first, from, to] = self.spans[index].map(|value| value as usize);
        Tap { first, weights: &self.weights[from..to], units: &self.units[from..to] }
    }

    pub fn iter(&self) -> impl Iterator<Item = Tap<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Whether every output is a single source pixel.
    pub fn are_single(&self) -> bool {
        self.units.len() == self.len()
    }

    /// Whether every output is the plain mean of two.
    pub fn are_pairs(&self) -> bool {
        self.units.len() == 2 * self.len() && self.units.iter().all(|&unit| unit == UNIT / 2)
    }

    /// The source pixels that any tap reads.
    pub fn extent(&self) -> std::ops::Range<usize> {
        let start = self.spans.iter().map(|span| span[0]).min().unwrap_or(0);
        let end = self.spans.iter().map(|[first, from, to]| first + to - from).max().unwrap_or(0);
        start as usize..end as usize
    }

    fn clear(&mut self) {
        self.spans.clear();
        self.weights.clear();
        self.units.clear();
    }

    fn end_span(&mut self, first: usize, at: usize) {
        self.spans.push([first, at, self.weights.len()].map(|value| value as u32));
    }
}
