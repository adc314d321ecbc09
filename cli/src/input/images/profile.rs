//! What a file says of its colours, and their conversion to sRGB.

use std::array::from_fn;
use std::rc::Rc;

use framescore::Transfer;
use image::{DynamicImage, RgbImage};
use moxcms::{
    CicpColorPrimaries, CicpProfile, ColorProfile, DataColorSpace, Layout, MatrixCoefficients,
    TransferCharacteristics as Curve, TransformExecutor,
};

/// Mid-grey. A press whose inks together are lighter has no black to speak of.
const DARKEST_AT_MOST: f64 = 0.18;

#[derive(Clone, Default)]
pub struct ColorTags {
    pub icc: Option<Rc<[u8]>>,
    /// The primaries and the transfer function, as ITU-T H.273 numbers them.
    pub codes: Option<[u8; 2]>,
}

pub enum Colors {
    /// Also what viewers assume where the tags are missing or damaged.
    Srgb,
    Profiled(Box<ColorProfile>),
    Hdr(CicpColorPrimaries, Transfer),
}

impl ColorTags {
    pub fn or(self, other: Self) -> Self {
        Self { icc: self.icc.or(other.icc), codes: self.codes.or(other.codes) }
    }

    pub fn colors(&self) -> Colors {
        let icc = self.icc.as_ref().and_then(|icc| ColorProfile::new_from_slice(icc).ok());
        let codes =
            self.codes.and_then(|[primaries, curve]| primaries.try_into().ok().zip(curve.try_into().ok()));
        let in_icc = || icc.as_ref()?.cicp.map(|it| (it.color_primaries, it.transfer_characteristics));
        match (codes.or_else(in_icc), icc) {
            (Some((primaries, Curve::Smpte2084)), _) => Colors::Hdr(primaries, Transfer::Pq),
            (Some((primaries, Curve::Hlg)), _) => Colors::Hdr(primaries, Transfer::Hlg),
            (_, Some(icc)) => Colors::Profiled(icc.into()),
            (Some((primaries, _)), None) => Colors::Profiled(with_primaries(primaries).into()),
            (None, None) => Colors::Srgb,
        }
    }
}

/// With sRGB's curve, which stands for every ordinary gamma, as it does in video.
pub fn with_primaries(color_primaries: CicpColorPrimaries) -> ColorProfile {
    ColorProfile::new_from_cicp(CicpProfile {
        color_primaries,
        transfer_characteristics: Curve::Srgb,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    })
}

/// Leaves the image alone, as viewers do, if the profile is unusable or is for other channels than it has.
pub fn to_srgb(image: &mut DynamicImage, profile: &ColorProfile) -> Option<()> {
    let mut srgb = ColorProfile::new_srgb();
    let layout = match (profile.color_space, image.color().channel_count()) {
        (DataColorSpace::Gray, 1) => Layout::Gray,
        (DataColorSpace::Gray, 2) => Layout::GrayAlpha,
        (DataColorSpace::Rgb, 3) => Layout::Rgb,
        (DataColorSpace::Rgb, 4) => Layout::Rgba,
        _ => return None,
    };
    (srgb.color_space, srgb.gray_trc) = (profile.color_space, srgb.green_trc.clone());
    let narrow = profile.create_transform_8bit(layout, &srgb, layout, Default::default()).ok()?;
    if only_rounds(&*narrow, layout)? {
        return Some(());
    }
    let deep = || profile.create_transform_16bit(layout, &srgb, layout, Default::default()).ok();
    let float = || profile.create_transform_f32(layout, &srgb, layout, Default::default()).ok();
    match image {
        DynamicImage::ImageLuma8(image) => in_place(&*narrow, image),
        DynamicImage::ImageLumaA8(image) => in_place(&*narrow, image),
        DynamicImage::ImageRgb8(image) => in_place(&*narrow, image),
        DynamicImage::ImageRgba8(image) => in_place(&*narrow, image),
        DynamicImage::ImageLuma16(image) => in_place(&*deep()?, image),
        DynamicImage::ImageLumaA16(image) => in_place(&*deep()?, image),
        DynamicImage::ImageRgb16(image) => in_place(&*deep()?, image),
        DynamicImage::ImageRgba16(image) => in_place(&*deep()?, image),
        DynamicImage::ImageRgb32F(image) => in_place(&*float()?, image),
        DynamicImage::ImageRgba32F(image) => in_place(&*float()?, image),
        _ => None,
    }
}

/// `inks` are cyan, magenta, yellow and black, where 0 is none.
pub fn print(inks: &[u8], (width, height): (u32, u32), profile: &ColorProfile) -> Option<RgbImage> {
    let (srgb, mut image) = (ColorProfile::new_srgb(), RgbImage::new(width, height));
    let transform =
        profile.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, Default::default()).ok()?;
    let mut darkest = [0; 3];
    transform.transform(inks, &mut image).and(transform.transform(&[255; 4], &mut darkest)).ok()?;
    // Black point compensation, which the library lacks: viewers show the darkest that a press prints as black.
    let light = |level: usize| Curve::Srgb.linearize(level as f64 / 255.0);
    let black = light(darkest[1].into()).min(DARKEST_AT_MOST);
    let levels: [u8; 256] = from_fn(|level| {
        (255.0 * Curve::Srgb.gamma((light(level) - black).max(0.0) / (1.0 - black))).round() as u8
    });
    image.iter_mut().for_each(|level| *level = levels[usize::from(*level)]);
    Some(image)
}

/// Whether the profile is sRGB by another name. There are dozens, which differ in their last digits.
fn only_rounds(transform: &dyn TransformExecutor<u8>, layout: Layout) -> Option<bool> {
    let pixel =
        |index: usize| [index % 16, index / 16 % 16, index / 256, index % 16].map(|step| 17 * step as u8);
    let before: Vec<u8> =
        (0..4096).flat_map(|index| pixel(index).into_iter().take(layout.channels())).collect();
    let mut after = before.clone();
    in_place(transform, &mut after)?;
    let moved: usize =
        before.iter().zip(after).map(|(before, after)| usize::from(before.abs_diff(after))).sum();
    Some(2 * moved < before.len())
}

fn in_place<T: Copy + Default>(transform: &dyn TransformExecutor<T>, samples: &mut [T]) -> Option<()> {
    // Whole pixels, whether they have one, two, three or four samples.
    samples.chunks_mut(12 * 1024).try_for_each(|part| {
        let before = part.to_vec();
        transform.transform(&before, part).ok()
    })
}
