//! Bringing weights that lie in files beside a model into the model's own bytes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Component, Path};

use prost::encoding::bytes;

use crate::engine::protobuf::{entry, fields};
use crate::{Error, Result};

/// The messages of ONNX's schema that can lead to a tensor.
#[derive(Clone, Copy)]
enum Message {
    Model,
    Function,
    Graph,
    Node,
    Attribute,
    SparseTensor,
    Tensor,
}

/// Fields of `TensorProto`.
const RAW_DATA: u32 = 9;
const EXTERNAL_DATA: u32 = 13;
const DATA_LOCATION: u32 = 14;

impl Message {
    fn field(self, tag: u32) -> Option<Self> {
        Some(match (self, tag) {
            (Self::Model, 7) | (Self::Attribute, 6 | 11) => Self::Graph,
            (Self::Model, 25) => Self::Function,
            (Self::Function, 7) | (Self::Graph, 1) => Self::Node,
            (Self::Node, 5) => Self::Attribute,
            (Self::Graph, 15) | (Self::Attribute, 22 | 23) => Self::SparseTensor,
            (Self::Graph, 5) | (Self::Attribute, 5 | 10) | (Self::SparseTensor, 1 | 2) => Self::Tensor,
            _ => return None,
        })
    }
}

/// `model` as one file that loads anywhere. It must have been loaded before, which bounds its nesting.
pub(crate) fn with_weights_inside(model: &[u8], folder: &Path) -> Result<Vec<u8>> {
    let whole = rewrite(Message::Model, model, folder)?;
    if i32::try_from(whole.len()).is_err() {
        return Err(Error::Model(format!(
            "the model takes {} bytes with its external weights but one ONNX file holds at most 2 GB; \
             give its settings in code in place of packing them",
            whole.len()
        )));
    }
    Ok(whole)
}

fn rewrite(kind: Message, message: &[u8], folder: &Path) -> Result<Vec<u8>> {
    let (mut out, mut external) = (Vec::with_capacity(message.len()), Vec::new());
    for field in fields(message)? {
        match (kind, field.tag, kind.field(field.tag)) {
            (Message::Tensor, EXTERNAL_DATA, _) => external.push(entry(field.payload)?),
            (Message::Tensor, DATA_LOCATION, _) if !external.is_empty() => {}
            (.., Some(inner)) => bytes::encode(field.tag, &rewrite(inner, field.payload, folder)?, &mut out),
            _ => out.extend_from_slice(field.whole),
        }
    }
    if !external.is_empty() {
        bytes::encode(RAW_DATA, &read(&external, folder)?, &mut out);
    }
    Ok(out)
}

fn read(entries: &[(String, String)], folder: &Path) -> Result<Vec<u8>> {
    let value = |wanted: &str| entries.iter().find(|(key, _)| key == wanted).map(|(_, value)| value.as_str());
    let number = |key| value(key).and_then(|value| value.parse::<u64>().ok());
    let location = Path::new(value("location").unwrap_or_default());
    let read = || {
        if !location.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(std::io::Error::other("it is outside the model's folder"));
        }
        let (mut file, mut data) = (File::open(folder.join(location))?, Vec::new());
        file.seek(SeekFrom::Start(number("offset").unwrap_or(0)))?;
        file.take(number("length").unwrap_or(u64::MAX)).read_to_end(&mut data)?;
        Ok(data)
    };
    read().map_err(|cause| {
        Error::Model(format!(
            "cannot read the external weights in {}: {cause}; keep them beside the model, or export it as one file",
            location.display()
        ))
    })
}
