//! Tensor types and shapes.

use half::f16;
use serde::Serialize;

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Element {
    Float32,
    Float16,
    Float64,
    Uint8,
    Int8,
    Uint16,
    Int16,
    Uint32,
    Int32,
    Uint64,
    Int64,
    Bool,
    /// Strings, sequences, maps and rarer number types, which framescore does not read or write.
    Unsupported,
}

impl Element {
    /// Whether raw elements of this type hold no NaN and no infinity.
    pub(super) fn are_finite(self, raw: &[u8]) -> bool {
        match self {
            Self::Float32 => bytemuck::cast_slice(raw).iter().copied().all(f32::is_finite),
            Self::Float16 => bytemuck::cast_slice(raw).iter().copied().all(f16::is_finite),
            Self::Float64 => bytemuck::cast_slice(raw).iter().copied().all(f64::is_finite),
            _ => true,
        }
    }

    /// Widens raw elements of this type into `out`.
    pub(crate) fn widen(self, raw: &[u8], out: &mut [f32]) {
        fn each<T: bytemuck::Pod>(raw: &[u8], out: &mut [f32], widen: impl Fn(T) -> f32) {
            out.iter_mut().zip(bytemuck::cast_slice(raw)).for_each(|(out, &value)| *out = widen(value));
        }
        match self {
            Self::Float32 => each(raw, out, |value: f32| value),
            Self::Float16 => each(raw, out, f16::to_f32),
            Self::Float64 => each(raw, out, |value: f64| value as f32),
            Self::Uint8 | Self::Bool => each(raw, out, |value: u8| value.into()),
            Self::Int8 => each(raw, out, |value: i8| value.into()),
            Self::Uint16 => each(raw, out, |value: u16| value.into()),
            Self::Int16 => each(raw, out, |value: i16| value.into()),
            Self::Uint32 => each(raw, out, |value: u32| value as f32),
            Self::Int32 => each(raw, out, |value: i32| value as f32),
            Self::Uint64 => each(raw, out, |value: u64| value as f32),
            Self::Int64 => each(raw, out, |value: i64| value as f32),
            Self::Unsupported => out.fill(f32::NAN),
        }
    }
}

/// An input or output as the model declares it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TensorInfo {
    /// Its name.
    pub name: String,
    /// Its element type.
    pub element: Element,
    /// Its dimensions; `None` where the model leaves one open.
    pub shape: Vec<Option<usize>>,
}

impl std::fmt::Display for TensorInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let dims: Vec<_> =
            self.shape.iter().map(|dim| dim.map_or("?".into(), |dim| dim.to_string())).collect();
        write!(f, "`{}` {} [{}]", self.name, format!("{:?}", self.element).to_lowercase(), dims.join(", "))
    }
}
