//! Protobuf fields as they lie in an ONNX file, so that what is not understood can be copied untouched.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

use crate::{Error, Result};

pub(crate) struct Field<'a> {
    pub tag: u32,
    /// With its key and length.
    pub whole: &'a [u8],
    /// The content of a string, bytes or message; otherwise empty.
    pub payload: &'a [u8],
}

pub(crate) fn fields(message: &[u8]) -> Result<Vec<Field<'_>>> {
    let walk = || {
        let (mut rest, mut fields) = (message, Vec::new());
        while !rest.is_empty() {
            let start = rest;
            let (tag, wire) = decode_key(&mut rest)?;
            let len = if wire == WireType::LengthDelimited { decode_varint(&mut &*rest)? } else { 0 };
            skip_field(wire, tag, &mut rest, DecodeContext::default())?;
            let whole = &start[..start.len() - rest.len()];
            fields.push(Field { tag, whole, payload: &whole[whole.len() - len as usize..] });
        }
        Ok(fields)
    };
    walk().map_err(|cause: prost::DecodeError| {
        Error::Model(format!("the model is damaged or not ONNX ({cause}); export or copy it again"))
    })
}

/// The key and value of a `StringStringEntryProto`.
pub(crate) fn entry(message: &[u8]) -> Result<(String, String)> {
    let fields = fields(message)?;
    let text = |tag| {
        fields.iter().rfind(|field| field.tag == tag).map(|field| String::from_utf8_lossy(field.payload))
    };
    Ok((text(1).unwrap_or_default().into(), text(2).unwrap_or_default().into()))
}
