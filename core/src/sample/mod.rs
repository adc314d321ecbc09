//! From the caller's planes to a slot: the only work done on the capture thread.

mod bars;
mod fit;
mod gather;
mod kernels;
mod pixels;
mod quality;
mod resample;
mod taps;
mod thumbnail;
mod tone;
mod wide;

pub use fit::{Fit, Resize};
pub(crate) use fit::{Fitted, Fitting};
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) use kernels::prefetch;
pub(crate) use pixels::{MOST_IGNORED, Pixels};
pub(crate) use quality::{GRID, Overview, QUALITY_INPUTS, QualitySampling};
pub use thumbnail::Image;
pub(crate) use thumbnail::Thumbnail;
use thumbnail::Thumbnailer;

use crate::system::memory::Ledger;
use crate::{Frame, Result};

/// What a model wants to see of a frame.
pub(crate) trait Sampling: Send {
    fn pixels(&self, ledger: &mut Ledger) -> Result<Pixels>;

    fn sample(&mut self, frame: &Frame, pixels: &mut Pixels);

    /// Draws the frame just sampled for a shutter's preset. Only the default model's sampling does.
    fn overview(&mut self, _: &Frame, _: &mut Overview) {}

    /// What `sample` drew, for people to look at.
    fn picture(&self, pixels: &Pixels) -> Image;
}

/// All that is kept of a frame once the caller has its buffers back.
pub(crate) struct Slot {
    /// The model's view.
    pub pixels: Pixels,
    /// The default model's view, where that of an own one may be too small, padded or cropped to judge a recording by.
    pub scene: Option<Pixels>,
    pub thumbnail: Option<Thumbnail>,
    pub overview: Option<Overview>,
}

impl Slot {
    /// What the timeline looks at.
    pub fn view(&self) -> &Pixels {
        self.scene.as_ref().unwrap_or(&self.pixels)
    }
}

/// Fills slots. All its memory is taken when it is made, for any frame up to [`Frame::RESERVED_SIDE`].
pub(crate) struct Sampler {
    sampling: Box<dyn Sampling>,
    scene: Option<QualitySampling>,
    thumbnailer: Option<Thumbnailer>,
    wants_overview: bool,
}

impl Sampler {
    pub fn new(
        sampling: Box<dyn Sampling>,
        scene: Option<QualitySampling>,
        thumbnails: Option<(u32, u32)>,
        wants_overview: bool,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        Ok(Self {
            sampling,
            scene,
            wants_overview,
            thumbnailer: thumbnails.map(|size| Thumbnailer::new(size, ledger)).transpose()?,
        })
    }

    pub fn slot(&self, ledger: &mut Ledger) -> Result<Slot> {
        let thumbnail = self.thumbnailer.as_ref().map(|maker| Thumbnail::new(maker.size, ledger));
        let overview = self.wants_overview.then(|| Overview::new(ledger)).transpose()?;
        let scene = self.scene.as_ref().map(|scene| scene.pixels(ledger)).transpose()?;
        Ok(Slot { pixels: self.sampling.pixels(ledger)?, scene, overview, thumbnail: thumbnail.transpose()? })
    }

    /// Fills only the slot's [view](Slot::view).
    pub fn sample_view(&mut self, frame: &Frame, slot: &mut Slot) {
        match (&mut self.scene, &mut slot.scene) {
            (Some(sampling), Some(scene)) => sampling.sample(frame, scene),
            _ => self.sampling.sample(frame, &mut slot.pixels),
        }
    }

    pub fn sample(&mut self, frame: &Frame, slot: &mut Slot) {
        self.sample_view(frame, slot);
        if slot.scene.is_some() {
            self.sampling.sample(frame, &mut slot.pixels);
        }
        if let Some(overview) = &mut slot.overview {
            self.sampling.overview(frame, overview);
        }
        if let (Some(maker), Some(thumbnail)) = (&mut self.thumbnailer, &mut slot.thumbnail) {
            maker.draw_quickly(frame, thumbnail);
        }
    }

    pub fn picture(&self, slot: &Slot) -> Image {
        self.sampling.picture(&slot.pixels)
    }
}
