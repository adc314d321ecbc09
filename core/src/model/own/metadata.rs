//! The `framescore` entry in an ONNX file's metadata. The format is described in docs/own-models.md.

use prost::encoding::string;
use serde::{Deserialize, Serialize};

use super::reference::Check;
use crate::engine::protobuf::{Field, entry, fields};
use crate::model::settings::Settings;
use crate::{Error, Result};

pub(super) const KEY: &str = "framescore";
const VERSION: u64 = 1;
/// The field of `ModelProto` that lists metadata entries.
const METADATA_PROPS: u32 = 14;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Packed {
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

    /// What is packed in the bytes of an ONNX file.
    pub fn of(model: &[u8]) -> Result<Option<Self>> {
        let json = fields(model)?.iter().rev().find_map(|field| our_value(field).transpose());
        json.map(|json| Self::parse(&json?)).transpose()
    }

    /// `model` with this as its only `framescore` entry. Every other byte is kept.
    pub fn write_into(&self, model: &[u8]) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(model.len());
        for field in fields(model)? {
            if our_value(&field)?.is_none() {
                out.extend_from_slice(field.whole);
            }
        }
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
    Ok(Packed::of(model)?.map(|packed| packed.settings))
}

/// The value of a top-level field, if it is the `framescore` entry.
fn our_value(field: &Field) -> Result<Option<String>> {
    let entry = (field.tag == METADATA_PROPS).then(|| entry(field.payload)).transpose()?;
    Ok(entry.filter(|(key, _)| key == KEY).map(|(_, value)| value))
}
