//! Weights stored in 16 bits.
//!
//! ONNX has a `Cast` node widen each. `rten` widens them as it reads them, and would then copy every one
//! through its `Cast` on every frame.

use std::collections::HashMap;

use prost::encoding::{WireType, encode_key, encode_varint};

use crate::Result;
use crate::engine::protobuf::{Field, fields};

const MODEL_GRAPH: u32 = 7;
const GRAPH_NODE: u32 = 1;
const GRAPH_INITIALIZER: u32 = 5;
const NODE_INPUT: u32 = 1;
const NODE_OUTPUT: u32 = 2;
const NODE_OPERATOR: u32 = 4;
const TENSOR_NAME: u32 = 8;
/// A tensor's `data_type` field with the value `FLOAT16`.
const IS_FLOAT16: &[u8] = &[2 << 3, 10];

/// The same model, in which each such weight has taken the place of the one `Cast` that reads it.
pub(super) fn without_casts(model: &[u8]) -> Result<Vec<u8>> {
    let mut out = Vec::with_capacity(model.len());
    for field in fields(model)? {
        if field.tag != MODEL_GRAPH {
            out.extend(field.whole);
            continue;
        }
        let pieces = graph_pieces(&fields(field.payload)?)?;
        out.extend(header(MODEL_GRAPH, pieces.iter().map(|(own, kept)| own.len() + kept.len()).sum()));
        for (own, kept) in pieces {
            out.extend(own);
            out.extend(kept);
        }
    }
    Ok(out)
}

/// The new graph as pairs of new bytes and old ones, so that the weights are copied only once.
fn graph_pieces<'a>(graph: &[Field<'a>]) -> Result<Vec<(Vec<u8>, &'a [u8])>> {
    let mut halved = HashMap::new();
    for tensor in graph.iter().filter(|field| field.tag == GRAPH_INITIALIZER) {
        let parts = fields(tensor.payload)?;
        if parts.iter().any(|part| part.whole == IS_FLOAT16) {
            halved.insert(text(&parts, TENSOR_NAME), tensor.payload);
        }
    }
    let mut pieces = Vec::new();
    for field in graph {
        let is_read = matches!(field.tag, GRAPH_NODE | GRAPH_INITIALIZER);
        let parts = if is_read { fields(field.payload)? } else { Vec::new() };
        match (field.tag, halved.get(text(&parts, NODE_INPUT))) {
            (GRAPH_NODE, Some(tensor)) if text(&parts, NODE_OPERATOR) == b"Cast" => {
                // Of two names, a reader takes the last.
                let name = text(&parts, NODE_OUTPUT);
                let renaming = header(TENSOR_NAME, name.len());
                pieces.push((header(GRAPH_INITIALIZER, tensor.len() + renaming.len() + name.len()), *tensor));
                pieces.push((renaming, name));
            }
            (GRAPH_INITIALIZER, _) if halved.contains_key(text(&parts, TENSOR_NAME)) => {}
            _ => pieces.push((Vec::new(), field.whole)),
        }
    }
    Ok(pieces)
}

fn text<'a>(message: &[Field<'a>], tag: u32) -> &'a [u8] {
    message.iter().find(|field| field.tag == tag).map_or(&[], |field| field.payload)
}

/// What precedes a string or message of `len` bytes.
fn header(tag: u32, len: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_key(tag, WireType::LengthDelimited, &mut bytes);
    encode_varint(len as u64, &mut bytes);
    bytes
}
