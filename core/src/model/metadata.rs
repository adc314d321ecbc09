//! The `framescore` entry in an ONNX file's metadata. The format is described in docs/packed-models.md.

use prost::encoding::{DecodeContext, WireType, decode_key, skip_field, string};
use serde::{Deserialize, Serialize};

use super::Settings;
use super::reference::Check;
use crate::{Error, Result};

pub(super) const KEY: &str = "framescore";
pub(super) const MODEL_VERSION_KEY: &str = "framescore.model_version";
const VERSION: u64 = 1;
/// The field of `ModelProto` that lists metadata entries.
const METADATA_PROPS: u32 = 14;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Packed {
    version: u64,
    pub settings: Settings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference: Option<Check>,
}

impl Packed {
    pub fn new(settings: Settings, reference: Option<Check>) -> Self {
        Self { version: VERSION, settings, reference }
    }

    pub fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let damaged =
            |cause| Error::Model(format!("the model's `{KEY}` metadata is damaged: {cause}; pack it again"));
        // The version is read alone first, because a newer format need not parse as this one.
        let Header { version } = serde_json::from_str(json).map_err(damaged)?;
        if version != VERSION {
            return Err(Error::Model(format!(
                "the model's `{KEY}` metadata has version {version} but this framescore reads version {VERSION}; \
                 update framescore, or pack the original model again with this one"
            )));
        }
        serde_json::from_str(json).map_err(damaged)
    }

    /// `model` with this as its only `framescore` entry. Every other byte is kept.
    pub fn write_into(&self, model: &[u8]) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(model.len());
        each_field(model, |field, value| {
            if value.is_none() {
                out.extend_from_slice(field);
            }
        })?;
        let json = serde_json::to_string(self).map_err(|cause| Error::Internal(cause.to_string()))?;
        let mut entry = Vec::new();
        string::encode(1, &KEY.to_owned(), &mut entry);
        string::encode(2, &json, &mut entry);
        prost::encoding::bytes::encode(METADATA_PROPS, &entry, &mut out);
        Ok(out)
    }
}

/// The settings packed in the bytes of an ONNX file, read without ONNX Runtime.
pub fn packed_settings(model: &[u8]) -> Result<Option<Settings>> {
    let mut json = None;
    each_field(model, |_, value| json = value.or(json.take()))?;
    json.map(|json| Ok(Packed::parse(&json)?.settings)).transpose()
}

/// Visits each top-level field's bytes, with its value if it is the `framescore` entry.
fn each_field(model: &[u8], mut visit: impl FnMut(&[u8], Option<String>)) -> Result<()> {
    let mut walk = || {
        let mut rest = model;
        while !rest.is_empty() {
            let (field, mut ours) = (rest, None);
            match decode_key(&mut rest)? {
                (METADATA_PROPS, wire @ WireType::LengthDelimited) => {
                    let mut entry = Vec::new();
                    prost::encoding::bytes::merge(wire, &mut entry, &mut rest, DecodeContext::default())?;
                    ours = our_value(&entry)?;
                }
                (tag, wire) => skip_field(wire, tag, &mut rest, DecodeContext::default())?,
            }
            visit(&field[..field.len() - rest.len()], ours);
        }
        Ok(())
    };
    walk().map_err(|cause: prost::DecodeError| {
        Error::Model(format!("the model is damaged or not ONNX ({cause}); export or copy it again"))
    })
}

fn our_value(mut entry: &[u8]) -> Result<Option<String>, prost::DecodeError> {
    let (mut key, mut value) = (Vec::new(), Vec::new());
    while !entry.is_empty() {
        let (tag, wire) = decode_key(&mut entry)?;
        match tag {
            1 => prost::encoding::bytes::merge(wire, &mut key, &mut entry, DecodeContext::default())?,
            2 => prost::encoding::bytes::merge(wire, &mut value, &mut entry, DecodeContext::default())?,
            _ => skip_field(wire, tag, &mut entry, DecodeContext::default())?,
        }
    }
    Ok((key == KEY.as_bytes()).then(|| String::from_utf8_lossy(&value).into_owned()))
}
