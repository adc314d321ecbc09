//! A mapped GStreamer video frame as a framescore frame. Nothing is copied.

use framescore::{ColorSpace, Error, Frame, Matrix, PixelFormat, Plane, Range, Rect, Result, Transfer};
use gst_video::prelude::*;
use gst_video::{
    VideoColorMatrix, VideoColorRange, VideoFormat, VideoFrameRef, VideoInfo, VideoTransferFunction,
};

/// Each format, what it is read as, and the components at which that one's planes start.
///
/// With the right strides any 8-bit YUV layout is an I420 frame. The more formats there are here, the
/// less often adding the element changes what a pipeline negotiates.
const FORMATS: &[(VideoFormat, PixelFormat, &[u8])] = &[
    (VideoFormat::I420, PixelFormat::I420, &[0, 1, 2]),
    (VideoFormat::Yv12, PixelFormat::I420, &[0, 1, 2]),
    (VideoFormat::Nv12, PixelFormat::Nv12, &[0, 1]),
    (VideoFormat::Nv21, PixelFormat::Nv21, &[0, 2]),
    (VideoFormat::Y42b, PixelFormat::I420, &[0, 1, 2]),
    (VideoFormat::Y444, PixelFormat::I420, &[0, 1, 2]),
    (VideoFormat::Yuy2, PixelFormat::I420, &[0, 1, 2]),
    (VideoFormat::Uyvy, PixelFormat::I420, &[0, 1, 2]),
    (VideoFormat::P01010le, PixelFormat::P010, &[0, 1]),
    (VideoFormat::I42010le, PixelFormat::P010, &[0, 1, 2]),
    (VideoFormat::I42210le, PixelFormat::P010, &[0, 1, 2]),
    (VideoFormat::Y44410le, PixelFormat::P010, &[0, 1, 2]),
    (VideoFormat::Bgrx, PixelFormat::Bgra, &[2]),
    (VideoFormat::Bgra, PixelFormat::Bgra, &[2]),
    (VideoFormat::Rgbx, PixelFormat::Rgba, &[0]),
    (VideoFormat::Rgba, PixelFormat::Rgba, &[0]),
    (VideoFormat::Xrgb, PixelFormat::Rgb, &[0]),
    (VideoFormat::Argb, PixelFormat::Rgb, &[0]),
    (VideoFormat::Rgb, PixelFormat::Rgb, &[0]),
    (VideoFormat::Gray8, PixelFormat::Gray, &[0]),
    (VideoFormat::Gray16Le, PixelFormat::Gray16, &[0]),
];

type Mapped<'a> = VideoFrameRef<&'a gst::BufferRef>;

pub fn caps() -> gst::Caps {
    // Any other field named here would be added to caps that lack it.
    let formats = gst::List::new(FORMATS.iter().map(|(format, ..)| format.to_str()));
    gst::Caps::builder("video/x-raw").field("format", formats).build()
}

/// The part of a buffer that is picture. A video meta can be larger than the caps, by a decoder's padding, and
/// some sources attach an empty crop meta to every buffer.
pub fn picture(buffer: &gst::BufferRef, caps: &VideoInfo) -> Rect {
    let crop = buffer.meta::<gst_video::VideoCropMeta>().map(|meta| meta.rect());
    let crop = crop.filter(|&(.., width, height)| width > 0 && height > 0);
    let (x, y, width, height) = crop.unwrap_or((0, 0, caps.width(), caps.height()));
    Rect { x, y, width, height }
}

/// Mapping has already put the sizes, strides and offsets of any video meta in place of those of the caps.
pub fn frame<'a>(mapped: &'a Mapped, picture: Rect) -> Result<Frame<'a>> {
    let &(_, format, components) = FORMATS
        .iter()
        .find(|(format, ..)| *format == mapped.format())
        .ok_or_else(|| Error::InvalidFrame(format!("{} is not read; add videoconvert", mapped.format())))?;
    let mut planes = [Plane::default(); 3];
    for (slot, &component) in planes.iter_mut().zip(components) {
        *slot = plane(mapped, component)?;
    }
    let frame = Frame::new(format, mapped.width(), mapped.height(), &planes[..components.len()])?
        .with_color(color(mapped.info().colorimetry()));
    if mapped.format_info().shift()[0] == 0 { frame.with_low_bits() } else { frame }.with_crop(picture)
}

fn plane<'a>(mapped: &'a Mapped, component: u8) -> Result<Plane<'a>> {
    let (info, layout) = (mapped.info(), mapped.format_info());
    let (index, stride) = (info.comp_plane(component), info.comp_stride(component));
    let stride = usize::try_from(stride).map_err(|_| {
        Error::InvalidFrame(format!("plane {index} has the negative stride {stride}; add videoconvert"))
    })?;
    let data = mapped.plane_data(index).map_err(|cause| Error::InvalidFrame(cause.to_string()))?;
    // That slice is stride times rows long, even if the buffer ends sooner.
    let present = mapped.buffer().size().saturating_sub(info.offset()[index as usize]).min(data.len());
    let data = data.get(info.comp_poffset(component) as usize..present).unwrap_or_default();
    // Chroma that is finer than 4:2:0 is read at every other sample.
    let step = |subsampling: &[u32]| match layout.is_yuv() && component > 0 {
        true => 2 >> subsampling[usize::from(component)],
        false => 1,
    };
    let pixel_stride = info.comp_pstride(component) as usize * step(layout.w_sub());
    Ok(Plane::new(data, stride * step(layout.h_sub())).with_pixel_stride(pixel_stride))
}

fn color(colorimetry: gst_video::VideoColorimetry) -> ColorSpace {
    let matrix = match colorimetry.matrix() {
        VideoColorMatrix::Bt601 | VideoColorMatrix::Fcc => Matrix::Bt601,
        VideoColorMatrix::Bt2020 => Matrix::Bt2020,
        _ => Matrix::Bt709,
    };
    let range = if colorimetry.range() == VideoColorRange::Range0_255 { Range::Full } else { Range::Limited };
    ColorSpace::new(matrix, range).with_transfer(match colorimetry.transfer() {
        VideoTransferFunction::Smpte2084 => Transfer::Pq,
        VideoTransferFunction::AribStdB67 => Transfer::Hlg,
        _ => Transfer::Sdr,
    })
}
