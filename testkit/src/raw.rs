//! A picture in any pixel format, converted by the textbook formulas and not by framescore.

use framescore::{ColorSpace, Frame, Matrix, PixelFormat, Plane, Range};

use crate::Picture;

/// What fills padding: loud, so that reading it as picture shows.
const PADDING: u8 = 0xF3;

pub struct RawFrame {
    pub format: PixelFormat,
    pub size: (u32, u32),
    pub color: ColorSpace,
    /// Each plane's bytes and row stride. The last row has no padding.
    pub planes: Vec<(Vec<u8>, usize)>,
}

impl RawFrame {
    /// Tight, in limited-range BT.709.
    pub fn new(picture: &Picture, format: PixelFormat) -> Self {
        Self::with(picture, format, ColorSpace::default(), 0)
    }

    /// With `padding` bytes after each row. Grey formats take the green channel.
    pub fn with(picture: &Picture, format: PixelFormat, color: ColorSpace, padding: usize) -> Self {
        let (width, height) = (picture.width, picture.height);
        let plane = |subsampling: usize, pixel: &dyn Fn(usize, usize, &mut Vec<u8>)| {
            let (mut bytes, mut stride) = (Vec::new(), 0);
            for y in 0..height.div_ceil(subsampling) {
                bytes.resize(y * stride, PADDING);
                (0..width.div_ceil(subsampling)).for_each(|x| pixel(x, y, &mut bytes));
                stride = if y == 0 { bytes.len() + padding } else { stride };
            }
            (bytes, stride)
        };
        let ordered = |order: &[usize]| {
            vec![plane(1, &|x, y, out| {
                out.extend(order.iter().map(|&i| *picture.at(x, y).get(i).unwrap_or(&255)))
            })]
        };
        let bits = if format == PixelFormat::P010 { 10 } else { 8 };
        let put = |code: f64, out: &mut Vec<u8>| match bits {
            10 => out.extend(((code.round().min(1023.0) as u16) << 6).to_le_bytes()),
            _ => out.push(code.round() as u8),
        };
        let luma = || plane(1, &|x, y, out| put(to_yuv(picture.at(x, y), color, bits)[0], out));
        let chroma = |channels: &[usize]| {
            plane(2, &|x, y, out| {
                let corners = [0, 1, 2, 3]
                    .map(|i| picture.at((2 * x + i % 2).min(width - 1), (2 * y + i / 2).min(height - 1)));
                let corners = corners.map(|rgb| to_yuv(rgb, color, bits));
                channels
                    .iter()
                    .for_each(|&channel| put(corners.iter().map(|yuv| yuv[channel]).sum::<f64>() / 4.0, out));
            })
        };
        let planes = match format {
            PixelFormat::Rgba => ordered(&[0, 1, 2, 3]),
            PixelFormat::Bgra => ordered(&[2, 1, 0, 3]),
            PixelFormat::Rgb => ordered(&[0, 1, 2]),
            PixelFormat::Gray => ordered(&[1]),
            PixelFormat::Gray16 => ordered(&[1, 1]),
            PixelFormat::GrayF32 => vec![plane(1, &|x, y, out| {
                out.extend((f32::from(picture.at(x, y)[1]) / 255.0).to_le_bytes())
            })],
            PixelFormat::Nv12 | PixelFormat::P010 => vec![luma(), chroma(&[1, 2])],
            PixelFormat::Nv21 => vec![luma(), chroma(&[2, 1])],
            PixelFormat::I420 => vec![luma(), chroma(&[1]), chroma(&[2])],
            other => unimplemented!("the test kit has no formula for {other:?}"),
        };
        Self { format, size: (width as u32, height as u32), color, planes }
    }

    pub fn frame(&self) -> Frame<'_> {
        let planes: Vec<_> = self.planes.iter().map(|(bytes, stride)| Plane::new(bytes, *stride)).collect();
        Frame::new(self.format, self.size.0, self.size.1, &planes)
            .expect("valid planes")
            .with_color(self.color)
    }

    /// The planes back to back: a raw frame as files hold it, if there is no padding.
    pub fn bytes(&self) -> Vec<u8> {
        self.planes.iter().flat_map(|(bytes, _)| bytes).copied().collect()
    }
}

fn to_yuv(rgb: [u8; 3], color: ColorSpace, bits: i32) -> [f64; 3] {
    let (kr, kb) = match color.matrix {
        Matrix::Bt601 => (0.299, 0.114),
        Matrix::Bt709 => (0.2126, 0.0722),
        _ => (0.2627, 0.0593),
    };
    let [r, g, b] = rgb.map(|level| f64::from(level) / 255.0);
    let y = kr * r + (1.0 - kr - kb) * g + kb * b;
    let (u, v) = ((b - y) / (2.0 - 2.0 * kb), (r - y) / (2.0 - 2.0 * kr));
    let (scale, top) = (2_f64.powi(bits - 8), 2_f64.powi(bits) - 1.0);
    match color.range {
        Range::Limited => [16.0 + 219.0 * y, 128.0 + 224.0 * u, 128.0 + 224.0 * v].map(|code| code * scale),
        Range::Full => [top * y, 128.0 * scale + top * u, 128.0 * scale + top * v],
    }
}
