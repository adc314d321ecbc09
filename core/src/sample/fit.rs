//! Fitting a frame to the input of an app's own model, as its training pipeline did.

use super::resample::{Canvas, Plan, Resampler};
use super::taps::{Axis, Filter};
use super::{Image, Pixels, Sampling};
use crate::frame::{Depth, Family, Run, View};
use crate::system::choices;
use crate::system::memory::Ledger;
use crate::{Frame, Result};

choices! {
    /// How a frame of another shape is made to fit the input.
    Fit {
        /// Scales each axis on its own.
        Stretch = "stretch",
        /// Scales to cover the input and keeps the centre, as torchvision's `Resize` and `CenterCrop` do.
        Crop = "crop",
        /// Scales to fit inside the input and pads both sides.
        Letterbox = "letterbox",
    }
}

choices! {
    /// The scaling filter.
    Resize {
        /// Pillow's bilinear filter, which torchvision training uses. Reads the whole frame.
        Antialias = "antialias",
        /// OpenCV's `INTER_LINEAR`. Reads two rows for each row of the input, so it is much cheaper.
        Bilinear = "bilinear",
        /// Pillow's bicubic filter, with which most of timm's models were trained. Reads the whole frame.
        Bicubic = "bicubic",
    }
}

/// The weights of Pillow's mode "L" and of OpenCV's `RGB2GRAY`.
const GRAY: [f32; 3] = [0.299, 0.587, 0.114];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fitting {
    pub width: usize,
    pub height: usize,
    pub gray: bool,
    pub fit: Fit,
    pub resize: Resize,
    pub crop_fraction: f32,
    pub pad: u8,
}

/// An own model's view: the frame, fitted to its input.
pub(crate) struct Fitted {
    fitting: Fitting,
    resampler: Resampler,
}

impl Fitted {
    pub fn new(fitting: Fitting, ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            fitting,
            resampler: Resampler::new(fitting.width, fitting.height, fitting.filter(), ledger)?,
        })
    }
}

impl Sampling for Fitted {
    fn pixels(&self, ledger: &mut Ledger) -> Result<Pixels> {
        let Fitting { width, height, gray, .. } = self.fitting;
        Pixels::new(width, height, if gray { 1 } else { 3 }, 0, ledger)
    }

    fn sample(&mut self, frame: &Frame, pixels: &mut Pixels) {
        self.fitting.draw(frame, &mut self.resampler, pixels);
    }

    fn picture(&self, pixels: &Pixels) -> Image {
        Image::from_fn(pixels.width, pixels.height, |channel, index| pixels.level(channel, index))
    }
}

impl Fitting {
    fn filter(&self) -> Filter {
        match self.resize {
            Resize::Antialias => Filter::Antialias,
            Resize::Bilinear => Filter::Bilinear,
            Resize::Bicubic => Filter::Bicubic,
        }
    }

    fn draw(&self, frame: &Frame, resampler: &mut Resampler, pixels: &mut Pixels) {
        let plan = self.plan(frame.view());
        let corner = (self.height - plan.y.count) / 2 * self.width + (self.width - plan.x.count) / 2;
        let padded = self.fit == Fit::Letterbox;
        if frame.anatomy.family == Family::Gray && frame.anatomy.depth != Depth::Eight {
            let plane = pixels.deep_mut();
            if padded {
                plane.fill(f32::from(self.pad) / 255.0);
            }
            resampler.draw_deep(frame, plan, &mut plane[corner..], self.width);
        } else {
            let planes = pixels.bytes_mut();
            if padded {
                planes.fill(self.pad);
            }
            let canvas = Canvas::rgb(&mut planes[corner..], self.width, self.height);
            resampler.draw(frame, plan, Canvas { luma: self.gray.then_some(GRAY), ..canvas });
        }
    }

    fn plan(&self, view: View) -> Plan {
        let stretch = |(width, height)| Plan::stretch(view, width, height, self.filter());
        match self.fit {
            Fit::Stretch => stretch((self.width, self.height)),
            Fit::Letterbox => stretch(view.fitted(self.width, self.height)),
            Fit::Crop => {
                // As torchvision's Resize and CenterCrop round: sizes down, and the offset to even.
                let before_crop = |side: usize| (side as f64 / f64::from(self.crop_fraction) + 1e-3) as u64;
                let (width, height) = (before_crop(self.width), before_crop(self.height));
                let (across, down) = (view.x.len as u64, view.y.len as u64);
                let centred = |run: Run, resized: u64, count: usize| {
                    let resized = resized as usize;
                    Axis {
                        run,
                        resized,
                        skip: ((resized - count) as f64 / 2.0).round_ties_even() as usize,
                        count,
                    }
                };
                Plan {
                    x: centred(view.x, width.max(height * across / down), self.width),
                    y: centred(view.y, height.max(width * down / across), self.height),
                    ..stretch((self.width, self.height))
                }
            }
        }
    }
}
