//! Reads as much of ONNX as the embedded model uses. The numbers are the tags of `onnx.proto`.

use std::collections::HashMap;

use half::f16;
use prost::encoding::{decode_key, decode_varint};

use crate::Result;
use crate::engine::protobuf::{Field, entry, fields};
use crate::engine::{Element, TensorInfo};

pub(super) struct Model<'a> {
    pub inputs: Vec<TensorInfo>,
    pub outputs: Vec<TensorInfo>,
    pub metadata: HashMap<String, String>,
    pub constants: HashMap<&'a str, Constant<'a>>,
    /// Each comes after those whose results it reads.
    pub nodes: Vec<Node<'a>>,
}

pub(super) fn read(file: &[u8]) -> Result<Model<'_>> {
    let model = Message::new(file)?;
    let graph = model.child(7)?;
    let constants = graph.all(5).map(constant).collect::<Result<_>>()?;
    let mut model = Model {
        inputs: graph.all(11).map(tensor_info).collect::<Result<_>>()?,
        outputs: graph.all(12).map(tensor_info).collect::<Result<_>>()?,
        metadata: model.all(14).map(entry).collect::<Result<_>>()?,
        constants,
        nodes: Vec::new(),
    };
    for node in graph.all(1).map(node) {
        let node = node?;
        match model.constants.get(node.inputs[0]) {
            // Weights are stored in 16 bits, and `Constant::float` widens them.
            Some(halved) if node.operator == "Cast" => {
                _ = model.constants.insert(node.outputs[0], halved.clone())
            }
            _ => model.nodes.push(node),
        }
    }
    Ok(model)
}

fn tensor_info(bytes: &[u8]) -> Result<TensorInfo> {
    let value = Message::new(bytes)?;
    let tensor = value.child(2)?.child(1)?;
    let dimension = |bytes| Ok(Message::new(bytes)?.integers(1).first().map(|&len| len as usize));
    let shape = tensor.child(2)?.all(1).map(dimension).collect::<Result<_>>()?;
    Ok(TensorInfo { name: value.text(1).into(), element: element(&tensor.integers(1)), shape })
}

fn element(data_type: &[i64]) -> Element {
    match data_type {
        [1] => Element::Float32,
        [2] => Element::Uint8,
        [10] => Element::Float16,
        _ => Element::Unsupported,
    }
}

#[derive(Clone)]
pub(super) struct Constant<'a> {
    pub shape: Vec<usize>,
    element: Element,
    raw: &'a [u8],
}

fn constant(bytes: &[u8]) -> Result<(&str, Constant<'_>)> {
    let tensor = Message::new(bytes)?;
    let shape = tensor.integers(1).into_iter().map(|len| len as usize).collect();
    let raw = tensor.all(9).next().unwrap_or_default();
    Ok((tensor.text(8), Constant { shape, element: element(&tensor.integers(2)), raw }))
}

impl Constant<'_> {
    pub fn float(&self, index: usize) -> f32 {
        match self.element {
            Element::Float16 => f16::from_le_bytes(self.raw.as_chunks().0[index]).to_f32(),
            _ => f32::from_le_bytes(self.raw.as_chunks().0[index]),
        }
    }

    pub fn integers(&self) -> Vec<i64> {
        self.raw.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect()
    }
}

pub(super) struct Node<'a> {
    pub operator: &'a str,
    /// An optional one that is left out has no name.
    pub inputs: Vec<&'a str>,
    pub outputs: Vec<&'a str>,
    attributes: Vec<Message<'a>>,
}

fn node(bytes: &[u8]) -> Result<Node<'_>> {
    let node = Message::new(bytes)?;
    Ok(Node {
        operator: node.text(4),
        inputs: node.texts(1).collect(),
        outputs: node.texts(2).collect(),
        attributes: node.all(5).map(Message::new).collect::<Result<_>>()?,
    })
}

impl Node<'_> {
    fn attribute(&self, name: &str) -> Option<&Message<'_>> {
        self.attributes.iter().find(|attribute| attribute.text(1) == name)
    }

    /// An attribute of one integer or of several.
    pub fn integers(&self, name: &str, default: &[i64]) -> Vec<i64> {
        self.attribute(name).map_or(default.into(), |it| [it.integers(3), it.integers(8)].concat())
    }

    pub fn float(&self, name: &str, default: f32) -> f32 {
        let field = self.attribute(name).and_then(|it| it.0.iter().find(|field| field.tag == 2));
        field.and_then(|field| field.whole.last_chunk()).map_or(default, |&bytes| f32::from_le_bytes(bytes))
    }
}

struct Message<'a>(Vec<Field<'a>>);

impl<'a> Message<'a> {
    fn new(bytes: &'a [u8]) -> Result<Self> {
        fields(bytes).map(Self)
    }

    fn all(&self, tag: u32) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter(move |field| field.tag == tag).map(|field| field.payload)
    }

    fn child(&self, tag: u32) -> Result<Self> {
        Self::new(self.all(tag).next().unwrap_or_default())
    }

    fn texts(&self, tag: u32) -> impl Iterator<Item = &'a str> {
        self.all(tag).map(|bytes| str::from_utf8(bytes).unwrap_or_default())
    }

    fn text(&self, tag: u32) -> &'a str {
        self.texts(tag).next().unwrap_or_default()
    }

    /// `onnx.proto` does not pack those that are read here.
    fn integers(&self, tag: u32) -> Vec<i64> {
        let value = |mut whole: &[u8]| decode_key(&mut whole).and_then(|_| decode_varint(&mut whole)).ok();
        let tagged = self.0.iter().filter(|field| field.tag == tag);
        tagged.filter_map(|field| value(field.whole)).map(u64::cast_signed).collect()
    }
}
