//! Where a model comes from, and what to tell someone whose file is not ONNX.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Error, Result};

pub(super) static EMBEDDED: &[u8] = include_bytes!("../../models/default.onnx");

/// An ONNX model. The default is the embedded quality model.
#[derive(Clone, Default)]
pub struct Model(pub(super) Source);

#[derive(Clone, Default)]
pub(super) enum Source {
    #[default]
    Embedded,
    Path(PathBuf),
    Bytes(Arc<Vec<u8>>),
}

impl Model {
    /// A model file, read when a scorer opens.
    pub fn from_path(path: impl Into<PathBuf>) -> Self {
        Self(Source::Path(path.into()))
    }

    /// A model in memory. A scorer on the CPU does not keep the bytes once it is open.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Source::Bytes(Arc::new(bytes.into())))
    }

    pub(crate) fn is_embedded(&self) -> bool {
        matches!(self.0, Source::Embedded)
    }

    /// Where the files of any external weights are looked for.
    pub(crate) fn folder(&self) -> &Path {
        let path = if let Source::Path(path) = &self.0 { path.parent() } else { None };
        path.unwrap_or(Path::new(""))
    }

    /// The size in bytes, once the model is known not to be in another framework's format.
    pub(crate) fn checked_len(&self) -> Result<u64> {
        let mut head = Vec::new();
        let (len, extension) = match &self.0 {
            Source::Embedded => return Ok(EMBEDDED.len() as u64),
            Source::Bytes(bytes) => {
                head.extend(bytes.iter().take(8));
                (Ok(bytes.len() as u64), None)
            }
            Source::Path(path) => {
                let len = File::open(path).and_then(|file| {
                    (&file).take(8).read_to_end(&mut head)?;
                    Ok(file.metadata()?.len())
                });
                (len, path.extension().map(|extension| extension.to_string_lossy().to_lowercase()))
            }
        };
        if let Some(advice) = foreign(extension.as_deref(), &head) {
            return Err(Error::Model(format!("{self:?} is not ONNX but {advice}")));
        }
        match len {
            Ok(0) => Err(Error::Model(format!("{self:?} is empty; export or copy it again"))),
            Ok(len) => Ok(len),
            Err(cause) => Err(Error::Model(format!("cannot read {self:?}: {cause}; check the path"))),
        }
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        match &self.0 {
            Source::Embedded => Ok(EMBEDDED.to_vec()),
            Source::Bytes(bytes) => Ok(bytes.to_vec()),
            Source::Path(path) => {
                std::fs::read(path).map_err(|cause| Error::Model(format!("cannot read {self:?}: {cause}")))
            }
        }
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.0 {
            Source::Embedded => write!(f, "the default model"),
            Source::Path(path) => write!(f, "the model {}", path.display()),
            Source::Bytes(bytes) => write!(f, "the model of {} bytes", bytes.len()),
        }
    }
}

fn foreign(extension: Option<&str>, head: &[u8]) -> Option<&'static str> {
    if matches!(extension, Some("mlmodel" | "mlpackage" | "mlmodelc")) {
        Some(
            "Core ML; export ONNX from the model it was converted from, or convert it with onnxmltools.convert_coreml",
        )
    } else if extension == Some("tflite") || head.ends_with(b"TFL3") {
        Some(
            "TensorFlow Lite; convert it with `python -m tf2onnx.convert --tflite model.tflite --output model.onnx`",
        )
    } else if matches!(extension, Some("pt" | "pth" | "ptl")) || head.starts_with(b"PK\x03\x04") {
        Some("PyTorch; load it in Python and convert it with torch.onnx.export, as docs/own-models.md shows")
    } else {
        None
    }
}
