//! The size at which a picture is judged, and which of its pixels make a patch at that size.

use std::ops::Range;

use super::{PATCH, SIDE};
use crate::frame::{Run, View};
use crate::sample::kernels::UNIT;

/// The short side that a larger picture is judged at.
const VIEWING_SIDE: u64 = 1080;
/// Up to this short side a picture is left alone, which spares most phone screens any scaling.
const NATIVE_UP_TO: u64 = 1350;
/// Every tap weighs at least a 256th.
pub(super) const MOST_TAPS: usize = PATCH * UNIT as usize;

/// A source pixel in buffer coordinates, the pixel of the patch that it adds to, and its weight in 256ths.
pub(super) type Tap = [u16; 3];

/// `to` viewed pixels for every `from` of the source.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    to: u64,
    from: u64,
}

impl Scale {
    pub fn of(picture: View, display: Option<(u32, u32)>) -> Self {
        let (width, height) = (picture.x.len as u64, picture.y.len as u64);
        let (to, from) = match display.map(|(across, down)| (u64::from(across), u64::from(down))) {
            Some((across, down)) if across * height <= down * width => (across, width),
            Some((_, down)) => (down, height),
            None if width.min(height) > NATIVE_UP_TO => (VIEWING_SIDE, width.min(height)),
            None => (1, 1),
        };
        Self { to, from }
    }
}

/// One upright axis of the picture, whose `run` is seen as `viewed` pixels. A position is one of the thumbnail.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub run: Run,
    viewed: usize,
}

impl Axis {
    pub fn new(run: Run, Scale { to, from }: Scale) -> Self {
        Self { run, viewed: ((2 * run.len as u64 * to + from) / (2 * from)).max(1) as usize }
    }

    /// Whether a patch is just a cut from the source.
    pub fn is_native(self) -> bool {
        self.viewed == self.run.len && self.viewed >= PATCH
    }

    /// Whether each pixel of a patch is the mean of two, as in a 4K frame.
    pub fn is_halved(self) -> bool {
        2 * self.viewed == self.run.len && self.viewed >= PATCH
    }

    /// The first viewed pixel of the patch around a position.
    fn start(self, position: usize) -> usize {
        let centre = (2 * position + 1) * self.viewed / (2 * SIDE);
        centre.saturating_sub(PATCH / 2).min(self.viewed.saturating_sub(PATCH))
    }

    /// The upright source pixels that this patch may read.
    pub fn reach(self, position: usize) -> Range<usize> {
        let (start, source) = (self.start(position), self.run.len);
        if self.viewed == source {
            return start..(start + PATCH).min(source);
        }
        (start * source / self.viewed).saturating_sub(1)
            ..((start + PATCH) * source / self.viewed + 2).min(source)
    }

    /// The same in the buffer. That of a halved axis is exact.
    pub fn reach_in_buffer(self, position: usize) -> Range<usize> {
        let start = self.start(position);
        let reach = if self.is_halved() { 2 * start..2 * (start + PATCH) } else { self.reach(position) };
        let start = self.run.slice(reach.start, reach.len()).start;
        start..start + reach.len()
    }

    /// Lists the patch's taps: by area when shrinking, and bilinear when enlarging. Weights are the steps of
    /// a rounded running total, so each pixel's add up to [`UNIT`] exactly.
    pub fn taps(self, position: usize, taps: &mut Vec<Tap>) {
        let (reach, pixels) = (self.reach(position), 0..PATCH.min(self.viewed));
        let [unit, source, viewed, start] =
            [UNIT as usize, self.run.len, self.viewed, self.start(position)].map(|n: usize| n as i64);
        taps.clear();
        let mut add = |from: usize, to: usize, weight: i64| {
            if weight > 0 {
                taps.push([self.run.slice(from, 1).start as u16, to as u16, weight as u16]);
            }
        };
        if viewed <= source {
            // Where each source pixel ends, in 256ths of a viewed pixel.
            let mut ends =
                Ramp::new(unit * (reach.start as i64 + 1) * viewed + source / 2, unit * viewed, source);
            let mut from = reach.start;
            for to in pixels {
                let (mut given, before) = (0, unit * (start + to as i64));
                while ends.value - before < unit && from + 1 < reach.end {
                    add(from, to, ends.value - before - given);
                    given = given.max(ends.value - before);
                    from += 1;
                    ends.advance();
                }
                add(from, to, unit - given);
            }
        } else {
            // How far before the first source pixel's edge each viewed centre lies, in 256ths of a source pixel.
            let mut centres =
                Ramp::new(viewed - unit * (2 * start + 1) * source, -2 * unit * source, 2 * viewed);
            for to in pixels {
                let centre = -centres.value - unit / 2;
                let (left, share) = (centre.div_euclid(unit), centre.rem_euclid(unit));
                let inside = |pixel: i64| (pixel.max(0) as usize).clamp(reach.start, reach.end - 1);
                add(inside(left), to, unit - share);
                add(inside(left + 1), to, share);
                centres.advance();
            }
        }
        // A picture narrower than a patch is mirrored to fill it.
        let own = taps.len();
        for to in self.viewed..PATCH {
            let folded = to % (2 * self.viewed);
            let twin = folded.min(2 * self.viewed - 1 - folded) as u16;
            for index in 0..own {
                if let [from, pixel, weight] = taps[index]
                    && pixel == twin
                {
                    taps.push([from, to as u16, weight]);
                }
            }
        }
    }
}

/// `(first + i × step) / divisor`, rounded down, for one `i` after another without dividing again.
struct Ramp {
    value: i64,
    rest: i64,
    step: (i64, i64),
    divisor: i64,
}

impl Ramp {
    fn new(first: i64, step: i64, divisor: i64) -> Self {
        let split = |number: i64| (number.div_euclid(divisor), number.rem_euclid(divisor));
        let (value, rest) = split(first);
        Self { value, rest, step: split(step), divisor }
    }

    fn advance(&mut self) {
        let carry = i64::from(self.rest + self.step.1 >= self.divisor);
        self.value += self.step.0 + carry;
        self.rest += self.step.1 - carry * self.divisor;
    }
}
