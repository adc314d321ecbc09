//! From the caller's planes to a slot: the only work done on the capture thread.

mod bars;
mod fit;
mod kernels;
mod patches;
mod pick;
mod resample;
mod slot;
mod taps;
mod tone;
mod wide;

pub(crate) use fit::Fitting;
use patches::Patcher;
pub(crate) use patches::{PATCH_SIDE, PATCHES};
use resample::{Canvas, Plan, Resampler};
pub(crate) use slot::{Pixels, Slot, Thumbnail, Ticket};
use taps::Filter;

use crate::memory::Ledger;
use crate::{Frame, Result};

/// The side of the default model's view of the whole frame.
pub(crate) const THUMBNAIL_SIDE: usize = kernels::DETAIL_SIDE;
/// From this many pixels on, the thumbnail takes one in place of 2×2: the cost is that of the rows fetched
/// from memory. The model is trained to ignore the colour noise that this lets through.
const SPARSE_FROM: usize = 6_000_000;

/// What a model wants to see of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sampling {
    /// The default model's thumbnail and patches. `training/` has an exact twin; change both or neither.
    Quality,
    Own(Fitting),
}

impl Sampling {
    pub fn pixels(&self, ledger: &mut Ledger) -> Result<Pixels> {
        match self {
            Self::Quality => {
                Pixels::new(THUMBNAIL_SIDE, THUMBNAIL_SIDE, 3, PATCHES * PATCH_SIDE * PATCH_SIDE, ledger)
            }
            Self::Own(own) => Pixels::new(own.width, own.height, if own.gray { 1 } else { 3 }, 0, ledger),
        }
    }
}

enum Method {
    Quality(Patcher),
    Own(Fitting),
}

/// Fills slots. All its memory is taken when it is made, whatever frames follow.
pub(crate) struct Sampler {
    method: Method,
    resampler: Resampler,
    thumbnailer: Option<Thumbnailer>,
}

impl Sampler {
    pub fn new(sampling: Sampling, thumbnails: Option<(u32, u32)>, ledger: &mut Ledger) -> Result<Self> {
        let (method, width, height, filter) = match sampling {
            Sampling::Quality => {
                (Method::Quality(Patcher::new(ledger)?), THUMBNAIL_SIDE, THUMBNAIL_SIDE, Filter::Pair)
            }
            Sampling::Own(own) => (Method::Own(own), own.width, own.height, own.filter()),
        };
        Ok(Self {
            method,
            resampler: Resampler::new(width, height, filter, ledger)?,
            thumbnailer: thumbnails.map(|size| Thumbnailer::new(size, ledger)).transpose()?,
        })
    }

    pub fn slot(&self, ledger: &mut Ledger) -> Result<Slot> {
        let sampling = match self.method {
            Method::Quality(_) => Sampling::Quality,
            Method::Own(own) => Sampling::Own(own),
        };
        Ok(Slot {
            ticket: Ticket::default(),
            pixels: sampling.pixels(ledger)?,
            thumbnail: self
                .thumbnailer
                .as_ref()
                .map(|maker| Thumbnail::new(maker.size, ledger))
                .transpose()?,
        })
    }

    pub fn sample(&mut self, frame: &Frame, slot: &mut Slot) {
        match &mut self.method {
            Method::Own(own) => own.draw(frame, &mut self.resampler, &mut slot.pixels),
            Method::Quality(patcher) => {
                const SIDE: usize = THUMBNAIL_SIDE;
                let (thumbnail, patches) = slot.pixels.bytes_mut().split_at_mut(3 * SIDE * SIDE);
                let mut view = frame.view();
                let sparse = view.x.len * view.y.len >= SPARSE_FROM;
                let filter = if sparse { Filter::Nearest } else { Filter::Pair };
                let mut draw = |view, thumbnail: &mut [u8]| {
                    let plan = Plan::stretch(view, SIDE, SIDE, filter);
                    self.resampler.draw(frame, plan, Canvas::rgb(thumbnail, SIDE, SIDE));
                };
                draw(view, thumbnail);
                if let Some(inside) = bars::inside(view, thumbnail) {
                    view = inside;
                    draw(view, thumbnail);
                }
                patcher.gather(frame, view, &thumbnail[SIDE * SIDE..], &mut self.resampler, patches);
            }
        }
        if let (Some(maker), Some(thumbnail)) = (&mut self.thumbnailer, &mut slot.thumbnail) {
            maker.draw(frame, thumbnail);
        }
    }
}

/// Shrinks frames into a box for people to look at. It keeps their shape and never enlarges them.
pub(crate) struct Thumbnailer {
    size: (u32, u32),
    resampler: Resampler,
}

impl Thumbnailer {
    pub fn new(size: (u32, u32), ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            size,
            resampler: Resampler::new(size.0 as usize, size.1 as usize, Filter::Antialias, ledger)?,
        })
    }

    pub fn draw(&mut self, frame: &Frame, thumbnail: &mut Thumbnail) {
        let view = frame.view();
        let room = ((self.size.0 as usize).min(view.x.len), (self.size.1 as usize).min(view.y.len));
        let (width, height) = fit::inside(view, room.0, room.1);
        (thumbnail.width, thumbnail.height) = (width, height);
        let canvas = Canvas::rgb(&mut thumbnail.planes, width, height);
        self.resampler.draw(frame, Plan::stretch(view, width, height, Filter::Antialias), canvas);
    }
}
