//! Frames cross as borrowed planes and plain numbers. A record or an enum would cost a native allocation
//! and about a kilobyte of JVM garbage on every frame.
//!
//! | argument | meaning |
//! |---|---|
//! | `action` | for a scorer: 0 `submit`, 1 `score`, whose result is then the `latest`, 2 `see` |
//! | `plane_count` | 0 if all planes lie back to back in `plane0` |
//! | `format` | 0 RGBA, 1 BGRA, 2 RGB, 3 grey, 4 16-bit grey, 5 float grey, 6 NV12, 7 NV21, 8 I420, 9 P010 |
//! | `matrix` | 0 BT.601, 1 BT.709, 2 BT.2020 |
//! | `transfer` | 0 SDR, 1 HLG, 2 PQ |
//! | `row_stride0` | with a `plane_count` of 0: 0 for tight |
//! | `pixel_stride0` to `2` | 0 for side by side |
//! | `crop_width`, `region_width`, `subject_width` | [`ABSENT`] for none |
//! | `rotation` | clockwise degrees |
//! | `timestamp` | nanoseconds, or [`ABSENT`] for none |

use framescore::{
    ColorSpace, Error, Frame, Matrix, PixelFormat, Plane, Range, Rect, Region, Result, Rotation, Transfer,
};

use crate::session::NativeSession;

const ABSENT: i32 = -1;

#[uniffi::export]
#[allow(clippy::too_many_arguments)]
impl NativeSession {
    /// The one way in for a frame. Returns its sequence number, or why it was not taken for scoring: -1 busy,
    /// -2 rate cap, -3 overlap, -4 paused.
    #[rustfmt::skip]
    pub fn take_frame(
        &self, action: i32, plane_count: i32,
        plane0: &[u8], row_stride0: i32, pixel_stride0: i32,
        plane1: &[u8], row_stride1: i32, pixel_stride1: i32,
        plane2: &[u8], row_stride2: i32, pixel_stride2: i32,
        format: i32, width: i32, height: i32, matrix: i32, full_range: bool, transfer: i32,
        crop_x: i32, crop_y: i32, crop_width: i32, crop_height: i32,
        region_x: f32, region_y: f32, region_width: f32, region_height: f32,
        subject_x: f32, subject_y: f32, subject_width: f32, subject_height: f32,
        rotation: i32, mirror: bool, timestamp: i64,
    ) -> crate::error::Result<i64> {
        let planes = [(plane0, row_stride0, pixel_stride0), (plane1, row_stride1, pixel_stride1), (plane2, row_stride2, pixel_stride2)];
        let mut frame = from_planes(format, (width, height), plane_count, planes)?;
        frame = frame.with_rotation(Rotation::from_degrees(rotation)?).with_mirror(mirror);
        frame = frame.with_color(ColorSpace {
            matrix: coded("matrix", &[Matrix::Bt601, Matrix::Bt709, Matrix::Bt2020], matrix)?,
            range: if full_range { Range::Full } else { Range::Limited },
            transfer: coded("transfer", &[Transfer::Sdr, Transfer::Hlg, Transfer::Pq], transfer)?,
        });
        if crop_width != ABSENT {
            let [x, y, width, height] = [crop_x, crop_y, crop_width, crop_height].map(|value| number("the crop", value));
            frame = frame.with_crop(Rect { x: x?, y: y?, width: width?, height: height? })?;
        }
        if region_width != ABSENT as f32 {
            frame = frame.with_region(Region { x: region_x, y: region_y, width: region_width, height: region_height })?;
        }
        if subject_width != ABSENT as f32 {
            frame = frame.with_subject(Region { x: subject_x, y: subject_y, width: subject_width, height: subject_height })?;
        }
        if timestamp != i64::from(ABSENT) {
            frame = frame.with_timestamp(std::time::Duration::from_nanos(number("the timestamp", timestamp)?));
        }
        self.take(action, &frame)
    }
}

/// The first `count` of `planes`, each with its row and pixel stride.
fn from_planes(
    format: i32,
    (width, height): (i32, i32),
    count: i32,
    planes: [(&[u8], i32, i32); 3],
) -> Result<Frame<'_>> {
    let format = coded("format", PixelFormat::ALL, format)?;
    let (width, height) = (number("the width", width)?, number("the height", height)?);
    if let (0, [(data, row, _), ..]) = (count, planes) {
        let stride = Some(number("the row stride", row)?).filter(|&stride| stride > 0);
        return Frame::contiguous(format, width, height, stride, data);
    }
    let [a, b, c] = planes.map(|(data, row, pixel)| {
        Ok(Plane::new(data, number("a row stride", row)?).with_pixel_stride(number("a pixel stride", pixel)?))
    });
    let planes = [a?, b?, c?];
    let given = planes.get(..number::<usize>("the number of planes", count)?);
    let given = given
        .ok_or_else(|| Error::InvalidFrame(format!("{count} planes were given; no format has over 3")))?;
    Frame::new(format, width, height, given)
}

fn number<T: TryFrom<i64>>(what: &str, value: impl Into<i64>) -> Result<T> {
    crate::unsigned(what, value).map_err(|error| Error::InvalidFrame(error.to_string()))
}

fn coded<T: Copy>(what: &str, choices: &[T], code: i32) -> Result<T> {
    let choice = usize::try_from(code).ok().and_then(|index| choices.get(index));
    choice.copied().ok_or_else(|| Error::InvalidFrame(format!("{code} is not a known {what} code")))
}
