//! Pixel formats, and where each keeps its samples.

/// How a frame's pixels lie in memory. Samples wider than a byte are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelFormat {
    /// One plane of red, green, blue and an ignored fourth byte.
    Rgba,
    /// One plane of blue, green, red and an ignored fourth byte.
    Bgra,
    /// One plane of red, green and blue.
    Rgb,
    /// One plane of 8-bit grey, full range.
    Gray,
    /// One plane of 16-bit grey, where 65,535 is white.
    Gray16,
    /// One plane of 32-bit float grey, where 1 is white. Values that are not finite count as 0.
    GrayF32,
    /// A luma plane and a half-size plane of U, V pairs.
    Nv12,
    /// A luma plane and a half-size plane of V, U pairs.
    Nv21,
    /// Y, U and V planes, the last two half size. With [pixel strides](crate::Plane::with_pixel_stride)
    /// this is Android's `YUV_420_888`.
    I420,
    /// Like NV12, with 10 bits in the high end of 16. Also accepted as Y, U and V planes, as Android gives it.
    P010,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    Eight,
    TenHigh,
    TenLow,
    Sixteen,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Rgb,
    Gray,
    Yuv,
}

/// Where one of R, G, B or Y, U, V is found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Channel {
    pub plane: usize,
    /// Bytes from the start of the pixel.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Anatomy {
    pub family: Family,
    pub depth: Depth,
    /// Bytes in one pixel of each plane.
    pub pixel_bytes: &'static [usize],
    pub channels: &'static [Channel],
}

macro_rules! anatomy {
    ($family:ident, $depth:ident, $bytes:expr, $(($plane:expr, $offset:expr)),+) => {
        Anatomy {
            family: Family::$family,
            depth: Depth::$depth,
            pixel_bytes: &$bytes,
            channels: &[$(Channel { plane: $plane, offset: $offset }),+],
        }
    };
}

impl PixelFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Rgba,
        Self::Bgra,
        Self::Rgb,
        Self::Gray,
        Self::Gray16,
        Self::GrayF32,
        Self::Nv12,
        Self::Nv21,
        Self::I420,
        Self::P010,
    ];

    pub(crate) fn anatomy(self, planes: usize) -> Anatomy {
        match self {
            Self::Rgba => anatomy!(Rgb, Eight, [4], (0, 0), (0, 1), (0, 2)),
            Self::Bgra => anatomy!(Rgb, Eight, [4], (0, 2), (0, 1), (0, 0)),
            Self::Rgb => anatomy!(Rgb, Eight, [3], (0, 0), (0, 1), (0, 2)),
            Self::Gray => anatomy!(Gray, Eight, [1], (0, 0)),
            Self::Gray16 => anatomy!(Gray, Sixteen, [2], (0, 0)),
            Self::GrayF32 => anatomy!(Gray, Float, [4], (0, 0)),
            Self::Nv12 => anatomy!(Yuv, Eight, [1, 2], (0, 0), (1, 0), (1, 1)),
            Self::Nv21 => anatomy!(Yuv, Eight, [1, 2], (0, 0), (1, 1), (1, 0)),
            Self::I420 => anatomy!(Yuv, Eight, [1, 1, 1], (0, 0), (1, 0), (2, 0)),
            Self::P010 if planes == 3 => anatomy!(Yuv, TenHigh, [2, 2, 2], (0, 0), (1, 0), (2, 0)),
            Self::P010 => anatomy!(Yuv, TenHigh, [2, 4], (0, 0), (1, 0), (1, 2)),
        }
    }

    /// Row stride and row count of each plane when the planes lie back to back in one buffer.
    pub(crate) fn contiguous_planes(
        self,
        width: usize,
        height: usize,
        stride: Option<usize>,
    ) -> impl Iterator<Item = (usize, usize)> {
        let pixel_bytes = self.anatomy(0).pixel_bytes;
        let stride = stride.unwrap_or(width * pixel_bytes[0]);
        pixel_bytes.iter().enumerate().map(move |(plane, &bytes)| {
            if plane == 0 {
                return (stride, height);
            }
            let follows = if self == Self::I420 { stride.div_ceil(2) } else { stride };
            // An odd width rounds the chroma row up past a tight luma row.
            (follows.max(width.div_ceil(2) * bytes), height.div_ceil(2))
        })
    }
}
