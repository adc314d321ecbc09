//! An HDR still as a frame of HDR video, which the library tone-maps.

use anyhow::Result;
use framescore::{ColorSpace, Matrix, PixelFormat, Range, Transfer};
use image::DynamicImage;
use moxcms::{CicpColorPrimaries as Primaries, ColorProfile, TransferCharacteristics as Curve, Vector3d};

use super::profile;
use crate::input::picture::{Layout, Picture};
use crate::process;

/// `image` holds the PQ or HLG signal, as red, green and blue. What is transparent shows white.
pub fn store(
    image: DynamicImage,
    primaries: Primaries,
    transfer: Transfer,
    picture: &mut Picture,
) -> Result<()> {
    let (width, height) = (image.width(), image.height());
    process::ensure_room((width, height), 11)?;
    let image = image.into_rgba16();
    // The library takes a frame's primaries from its matrix, so any others become BT.2020's.
    let (matrix, [kr, kb]) = match primaries {
        Primaries::Bt709 => (Matrix::Bt709, [0.2126, 0.0722]),
        _ => (Matrix::Bt2020, [0.2627, 0.0593]),
    };
    let to_bt2020 = Some(profile::with_primaries(primaries))
        .filter(|own| own.is_matrix_shaper() && !matches!(primaries, Primaries::Bt709 | Primaries::Bt2020))
        .map(|own| own.transform_matrix(&ColorProfile::new_bt2020()));
    let curve = if transfer == Transfer::Pq { Curve::Smpte2084 } else { Curve::Hlg };
    let yuv = |x: u32, y: u32| {
        let [rgb @ .., alpha] = image[(x, y)].0.map(|sample| f64::from(sample) / 65_535.0);
        let rgb = to_bt2020.map_or(rgb, |matrix| {
            let light = matrix.mul_vector(Vector3d { v: rgb.map(|signal| curve.linearize(signal)) });
            light.v.map(|light| curve.gamma(light.max(0.0)))
        });
        let [r, g, b] = rgb.map(|signal| 1.0 - (1.0 - signal) * alpha);
        let luma = kr * r + (1.0 - kr - kb) * g + kb * b;
        [
            64.0 + 876.0 * luma,
            512.0 + 448.0 * (b - luma) / (1.0 - kb),
            512.0 + 448.0 * (r - luma) / (1.0 - kr),
        ]
    };

    let color = ColorSpace::new(matrix, Range::Limited).with_transfer(transfer);
    picture.layout = Layout { color, ..Layout::tight(PixelFormat::P010, (width, height)) };
    picture.bytes = vec![0; picture.layout.len()?];
    let (luma, chroma) = picture.bytes.as_chunks_mut().0.split_at_mut((width * height) as usize);
    let code = |value: f64| ((value.round().min(1023.0) as u16) << 6).to_le_bytes();
    let corners = (0..height).step_by(2).flat_map(|y| (0..width).step_by(2).map(move |x| (x, y)));
    for ((left, top), pair) in corners.zip(chroma.as_chunks_mut().0) {
        let mut means = [0.0; 2];
        for (x, y) in [(left, top), (left + 1, top), (left, top + 1), (left + 1, top + 1)] {
            let (x, y) = (x.min(width - 1), y.min(height - 1));
            let [level, u, v] = yuv(x, y);
            luma[(y * width + x) as usize] = code(level);
            means = [means[0] + u / 4.0, means[1] + v / 4.0];
        }
        *pair = means.map(code);
    }
    Ok(())
}
