//! The system's libyuv as a peer: scale, then convert to RGB.

#![allow(unsafe_code)]

use anyhow::{Context, Result};
use framescore::PixelFormat;
use libloading::Library;

use crate::pool::Pool;

const SIDE: i32 = 224;
const BILINEAR: i32 = 2;
type In = *const u8;
type Out = *mut u8;

pub struct Libyuv {
    scale_argb: unsafe extern "C" fn(In, i32, i32, i32, Out, i32, i32, i32, i32) -> i32,
    argb_to_rgb: unsafe extern "C" fn(In, i32, Out, i32, i32, i32) -> i32,
    scale_nv12: unsafe extern "C" fn(In, i32, In, i32, i32, i32, Out, i32, Out, i32, i32, i32, i32) -> i32,
    nv12_to_rgb: unsafe extern "C" fn(In, i32, In, i32, Out, i32, i32, i32) -> i32,
    scaled: Vec<u8>,
    rgb: Vec<u8>,
    _library: Library,
}

impl Libyuv {
    pub fn load() -> Result<Self> {
        // SAFETY: the signatures are those of libyuv's headers, and the library is kept with its functions.
        unsafe {
            let library = Library::new("libyuv.so.0").context("libyuv is missing; install libyuv0")?;
            Ok(Self {
                scale_argb: *library.get(b"ARGBScale")?,
                argb_to_rgb: *library.get(b"ARGBToRGB24")?,
                scale_nv12: *library.get(b"NV12Scale")?,
                nv12_to_rgb: *library.get(b"NV12ToRAW")?,
                scaled: vec![0; (4 * SIDE * SIDE) as usize],
                rgb: vec![0; (3 * SIDE * SIDE) as usize],
                _library: library,
            })
        }
    }

    /// The pool's next RGBA or NV12 frame as 224×224 RGB.
    pub fn shrink(&mut self, pool: &Pool) {
        let (from, width, height) = (pool.bytes().as_ptr(), pool.width as i32, pool.height as i32);
        let (scaled, rgb) = (self.scaled.as_mut_ptr(), self.rgb.as_mut_ptr());
        // SAFETY: the frame is tight and of this size, and both buffers hold 224×224 pixels.
        let status = unsafe {
            if pool.format == PixelFormat::Rgba {
                (self.scale_argb)(from, 4 * width, width, height, scaled, 4 * SIDE, SIDE, SIDE, BILINEAR)
                    | (self.argb_to_rgb)(scaled, 4 * SIDE, rgb, 3 * SIDE, SIDE, SIDE)
            } else {
                assert_eq!(pool.format, PixelFormat::Nv12);
                let (from_uv, uv) = (from.add(pool.width * pool.height), scaled.add((SIDE * SIDE) as usize));
                (self.scale_nv12)(
                    from, width, from_uv, width, width, height, scaled, SIDE, uv, SIDE, SIDE, SIDE, BILINEAR,
                ) | (self.nv12_to_rgb)(scaled, SIDE, uv, SIDE, rgb, 3 * SIDE, SIDE, SIDE)
            }
        };
        assert_eq!(status, 0);
    }
}
