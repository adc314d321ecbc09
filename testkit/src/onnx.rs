//! Just enough of ONNX's protobuf schema to write a small model.

use prost::encoding::{bytes, int64};

/// `TensorProto.DataType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    F32 = 1,
    U8 = 2,
    I8 = 3,
    I32 = 6,
    I64 = 7,
    Bool = 9,
    F16 = 10,
}

#[derive(Clone)]
pub enum Attribute<'a> {
    Int(i64),
    Ints(&'a [i64]),
    Graph(Graph),
}

#[derive(Clone, Default)]
struct Message(Vec<u8>);

impl Message {
    fn bytes(mut self, tag: u32, value: impl AsRef<[u8]>) -> Self {
        bytes::encode(tag, &value.as_ref().to_vec(), &mut self.0);
        self
    }

    fn ints(mut self, tag: u32, values: &[i64]) -> Self {
        int64::encode_repeated(tag, values, &mut self.0);
        self
    }
}

/// A graph under construction. In shapes, -1 is an open dimension.
#[derive(Clone, Default)]
pub struct Graph {
    fields: Message,
    metadata: Vec<Message>,
}

impl Graph {
    fn with(self, tag: u32, field: Message) -> Self {
        Self { fields: self.fields.bytes(tag, field.0), ..self }
    }

    pub fn input(self, name: &str, ty: Type, shape: &[i64]) -> Self {
        self.with(11, value_info(name, ty, Some(shape)))
    }

    /// An output whose shape is left to the runtime.
    pub fn output(self, name: &str, ty: Type) -> Self {
        self.with(12, value_info(name, ty, None))
    }

    pub fn constant<T: bytemuck::Pod>(self, name: &str, ty: Type, shape: &[i64], values: &[T]) -> Self {
        let tensor = Message::default().ints(1, shape).ints(2, &[ty as i64]).bytes(8, name);
        self.with(5, tensor.bytes(9, bytemuck::cast_slice::<T, u8>(values)))
    }

    /// A float constant that lies `offset` bytes into the file `location`, beside the model.
    pub fn external(self, name: &str, shape: &[i64], location: &str, offset: usize) -> Self {
        let entry = |key, value: &str| Message::default().bytes(1, key).bytes(2, value).0;
        let length = 4 * shape.iter().product::<i64>();
        let tensor = Message::default().ints(1, shape).ints(2, &[Type::F32 as i64]).bytes(8, name);
        let tensor =
            tensor.bytes(13, entry("location", location)).bytes(13, entry("offset", &offset.to_string()));
        self.with(5, tensor.bytes(13, entry("length", &length.to_string())).ints(14, &[1]))
    }

    pub fn node(self, op: &str, inputs: &[&str], output: &str, attributes: &[(&str, Attribute)]) -> Self {
        let node = inputs.iter().fold(Message::default(), |node, input| node.bytes(1, input));
        let node = attributes.iter().fold(node.bytes(2, output).bytes(4, op), |node, (name, value)| {
            let attribute = Message::default().bytes(1, name);
            let attribute = match value {
                Attribute::Int(value) => attribute.ints(3, &[*value]).ints(20, &[2]),
                Attribute::Ints(values) => attribute.ints(8, values).ints(20, &[7]),
                Attribute::Graph(graph) => {
                    attribute.bytes(6, graph.clone().fields.bytes(2, name).0).ints(20, &[5])
                }
            };
            node.bytes(5, attribute.0)
        });
        self.with(1, node)
    }

    pub fn metadata(mut self, key: &str, value: &str) -> Self {
        self.metadata.push(Message::default().bytes(1, key).bytes(2, value));
        self
    }

    /// The bytes of a model file, in opset 17.
    pub fn model(self) -> Vec<u8> {
        let model = Message::default().ints(1, &[8]).bytes(7, self.fields.bytes(2, "test").0);
        let model = model.bytes(8, Message::default().ints(2, &[17]).0);
        self.metadata.into_iter().fold(model, |model, entry| model.bytes(14, entry.0)).0
    }
}

fn value_info(name: &str, ty: Type, shape: Option<&[i64]>) -> Message {
    let mut tensor = Message::default().ints(1, &[ty as i64]);
    if let Some(shape) = shape {
        let dim = |size: i64| if size < 0 { Vec::new() } else { Message::default().ints(1, &[size]).0 };
        tensor = tensor
            .bytes(2, shape.iter().fold(Message::default(), |shape, &size| shape.bytes(1, dim(size))).0);
    }
    Message::default().bytes(1, name).bytes(2, Message::default().bytes(1, tensor.0).0)
}
