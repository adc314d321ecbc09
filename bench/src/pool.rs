//! Frames that are not in the CPU's cache.

use framescore::{Frame, PixelFormat, Plane};
use framescore_testkit::{Picture, RawFrame};

/// Sampling reads only a fifth of a frame, so the pool must outgrow the cache many times over.
const POOL_BYTES: usize = 768 << 20;

/// Copies of a few pictures, handed out in turn. Each differs from the one before.
pub struct Pool {
    pub format: PixelFormat,
    pub width: usize,
    pub height: usize,
    frames: Vec<Vec<u8>>,
    next: std::cell::Cell<usize>,
}

impl Pool {
    pub fn new(pictures: &[Picture], format: PixelFormat) -> Self {
        let distinct: Vec<_> =
            pictures.iter().map(|picture| RawFrame::new(picture, format).bytes()).collect();
        let count = (POOL_BYTES / distinct[0].len()).next_multiple_of(distinct.len());
        let frames = distinct.iter().cycle().take(count).cloned().collect();
        Self { format, width: pictures[0].width, height: pictures[0].height, frames, next: 0.into() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.frames[self.next.replace((self.next.get() + 1) % self.frames.len())]
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame::packed(self.format, self.width as u32, self.height as u32, self.bytes())
            .expect("a tight frame")
    }

    /// An NV12 frame as Android's `YUV_420_888` presents it: three planes, with a chroma pixel stride of 2.
    pub fn android_frame(&self) -> Frame<'_> {
        let (y, uv) = self.bytes().split_at(self.width * self.height);
        let chroma = |bytes| Plane::new(bytes, self.width).with_pixel_stride(2);
        let planes = [Plane::new(y, self.width), chroma(&uv[..uv.len() - 1]), chroma(&uv[1..])];
        Frame::new(PixelFormat::I420, self.width as u32, self.height as u32, &planes).expect("valid planes")
    }
}
