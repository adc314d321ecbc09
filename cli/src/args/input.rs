//! Flags that say how to read frames.

use anyhow::Result;
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use framescore::{Matrix, PixelFormat, Range, Rect, Rotation, Transfer};

use super::{heading, values};
use crate::input::{ColorOverride, Geometry, Layout, RawFrames, Reading};
use crate::outcome::WrongCall;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum RawFormat {
    Rgba,
    Bgra,
    #[value(alias = "rgb24")]
    Rgb,
    #[value(alias = "grey")]
    Gray,
    #[value(alias = "gray16le")]
    Gray16,
    #[value(alias = "grayf32le")]
    Grayf32,
    Nv12,
    Nv21,
    #[value(alias = "yuv420p")]
    I420,
    #[value(alias = "p010le")]
    P010,
}

impl From<RawFormat> for PixelFormat {
    fn from(format: RawFormat) -> Self {
        match format {
            RawFormat::Rgba => Self::Rgba,
            RawFormat::Bgra => Self::Bgra,
            RawFormat::Rgb => Self::Rgb,
            RawFormat::Gray => Self::Gray,
            RawFormat::Gray16 => Self::Gray16,
            RawFormat::Grayf32 => Self::GrayF32,
            RawFormat::Nv12 => Self::Nv12,
            RawFormat::Nv21 => Self::Nv21,
            RawFormat::I420 => Self::I420,
            RawFormat::P010 => Self::P010,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum MatrixArg {
    Bt601,
    Bt709,
    Bt2020,
}

#[derive(Clone, Copy, ValueEnum)]
enum RangeArg {
    Limited,
    Full,
}

#[derive(Clone, Copy, ValueEnum)]
enum TransferArg {
    Sdr,
    Hlg,
    Pq,
}

#[derive(clap::Args)]
#[command(next_help_heading = heading::RAW)]
pub struct InputArgs {
    /// The input is raw frames in this format, back to back
    ///
    /// It needs --size. In a folder, every file is then read as raw frames.
    #[arg(long, value_name = "FORMAT", requires = "size", ignore_case = true)]
    raw: Option<RawFormat>,
    /// The size of a raw frame
    #[arg(long, value_name = "WxH", requires = "raw", value_parser = values::size)]
    size: Option<(u32, u32)>,
    /// Bytes from one row of a raw frame's first plane to the next [default: tight]
    ///
    /// Chroma rows have the same stride, or half of it for i420.
    #[arg(long, value_name = "BYTES", requires = "raw")]
    stride: Option<usize>,
    /// Raw frames a second [default: 30]
    ///
    /// A fraction such as 30000/1001 is taken too. The rate gives each frame its time.
    #[arg(long, value_name = "N", requires = "raw", value_parser = values::rate)]
    fps: Option<f64>,
    /// The YUV matrix [default: bt709 for raw frames, a video's own]
    #[arg(long, help_heading = heading::COLOUR)]
    matrix: Option<MatrixArg>,
    /// The YUV range [default: limited for raw frames, a video's own]
    #[arg(long, help_heading = heading::COLOUR)]
    range: Option<RangeArg>,
    /// The YUV transfer function [default: sdr for raw frames, a video's own]
    ///
    /// HLG and PQ frames are tone-mapped to SDR before they are scored.
    #[arg(long, help_heading = heading::COLOUR)]
    transfer: Option<TransferArg>,
    /// Score only this rectangle, in pixels before --rotate
    ///
    /// The rectangle is measured from the top left of the picture as a viewer shows it. --crop, --rotate and
    /// --mirror apply in that order.
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::crop, help_heading = heading::JUDGED)]
    crop: Option<Rect>,
    /// Turn the picture clockwise, after --crop
    #[arg(long, value_name = "DEGREES", value_parser = rotation(), help_heading = heading::JUDGED)]
    rotate: Option<Rotation>,
    /// Mirror the picture left to right, after --rotate
    #[arg(long, help_heading = heading::JUDGED)]
    mirror: bool,
}

fn rotation() -> impl TypedValueParser<Value = Rotation> {
    PossibleValuesParser::new(["0", "90", "180", "270"])
        .try_map(|degrees| degrees.parse())
        .try_map(Rotation::from_degrees)
}

impl InputArgs {
    pub fn reading(&self) -> Result<Reading> {
        let raw = self.raw.zip(self.size).map(|(format, size)| RawFrames {
            layout: Layout { stride: self.stride, ..Layout::tight(format.into(), size) },
            fps: self.fps.unwrap_or(30.0),
        });
        if let Some(raw) = raw {
            raw.layout.len().map_err(|cause| WrongCall(cause.to_string()))?;
        }
        let color = ColorOverride {
            matrix: self.matrix.map(|matrix| match matrix {
                MatrixArg::Bt601 => Matrix::Bt601,
                MatrixArg::Bt709 => Matrix::Bt709,
                MatrixArg::Bt2020 => Matrix::Bt2020,
            }),
            range: self.range.map(|range| match range {
                RangeArg::Limited => Range::Limited,
                RangeArg::Full => Range::Full,
            }),
            transfer: self.transfer.map(|transfer| match transfer {
                TransferArg::Sdr => Transfer::Sdr,
                TransferArg::Hlg => Transfer::Hlg,
                TransferArg::Pq => Transfer::Pq,
            }),
        };
        let geometry = Geometry {
            crop: self.crop,
            rotation: self.rotate.unwrap_or_default(),
            mirror: self.mirror,
            subject: None,
        };
        Ok(Reading { raw, color, geometry, ..Reading::default() })
    }
}
