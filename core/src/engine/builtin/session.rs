//! The loaded model, and the same with its inputs, outputs and threads.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use rten::{DataType, Dimension, Model, NodeId, ValueType, ValueView};
use rten_tensor::prelude::*;

use super::threads::Threads;
use crate::engine::source::EMBEDDED;
use crate::engine::{Element, Engine, Graph, Session, TensorInfo};
use crate::{Error, Result};

/// The most that an inference of the embedded model takes beside its weights. `rten` cannot say, so a test
/// holds this to what the allocator sees.
const SCRATCH_BYTES: u64 = 8_000_000;

pub(super) struct Unbound {
    pub model: Model,
    pub threads: usize,
    pub interrupted: Arc<AtomicBool>,
}

impl Unbound {
    fn describe(&self, ids: &[NodeId]) -> Vec<TensorInfo> {
        let tensor = |node: rten::NodeInfo| TensorInfo {
            name: node.name().unwrap_or_default().into(),
            element: match node.dtype() {
                Some(ValueType::Tensor(DataType::Float)) => Element::Float32,
                Some(ValueType::Tensor(DataType::UInt8)) => Element::Uint8,
                _ => Element::Unsupported,
            },
            shape: (node.shape().into_iter().flatten())
                .map(|dim| if let Dimension::Fixed(len) = dim { Some(len) } else { None })
                .collect(),
        };
        ids.iter().filter_map(|&id| self.model.node_info(id)).map(tensor).collect()
    }
}

impl Graph for Unbound {
    fn inputs(&self) -> Vec<TensorInfo> {
        self.describe(self.model.input_ids())
    }

    fn outputs(&self) -> Vec<TensorInfo> {
        self.describe(self.model.output_ids())
    }

    fn metadata(&self, key: &str) -> Option<String> {
        self.model.metadata().get(key).map(String::from)
    }

    fn engine(&self) -> (Engine, String) {
        (Engine::Builtin, env!("CARGO_PKG_VERSION").into())
    }

    fn bind(self: Box<Self>, shapes: &[Vec<usize>], outputs: &[TensorInfo]) -> Result<Box<dyn Session>> {
        let Self { model, threads, interrupted } = *self;
        let input =
            |shape: &Vec<usize>| Tensor { data: vec![0; shape.iter().product()], shape: shape.clone() };
        let output_ids = outputs.iter().map(|output| model.node_id(&output.name).map_err(failed));
        Ok(Box::new(Bound {
            inputs: shapes.iter().map(input).collect(),
            output_ids: output_ids.collect::<Result<_>>()?,
            outputs: outputs.iter().map(|_| Tensor::default()).collect(),
            threads: Threads::start(threads)?,
            model,
            interrupted,
        }))
    }
}

#[derive(Default)]
struct Tensor<T> {
    shape: Vec<usize>,
    data: Vec<T>,
}

/// The embedded model takes bytes and gives floats.
struct Bound {
    model: Model,
    inputs: Vec<Tensor<u8>>,
    output_ids: Vec<NodeId>,
    outputs: Vec<Tensor<f32>>,
    threads: Threads,
    interrupted: Arc<AtomicBool>,
}

impl Session for Bound {
    fn input(&mut self, index: usize) -> &mut [u8] {
        &mut self.inputs[index].data
    }

    fn warm_up(&mut self) -> Result<Vec<Vec<usize>>> {
        self.run()?;
        Ok(self.outputs.iter().map(|output| output.shape.clone()).collect())
    }

    fn run(&mut self) -> Result<()> {
        if self.interrupted.load(SeqCst) {
            return Err(Error::Closed);
        }
        let inputs = self.model.input_ids().iter().zip(&self.inputs).map(|(&id, Tensor { shape, data })| {
            Ok((id, ValueView::from_shape(&shape[..], data).map_err(failed)?.into()))
        });
        let inputs = inputs.collect::<Result<_>>()?;
        let values =
            self.model.run(inputs, &self.output_ids, Some(self.threads.options())).map_err(failed)?;
        for (output, value) in self.outputs.iter_mut().zip(values) {
            let tensor = value.into_tensor::<f32>().ok_or_else(|| failed("an output is not float32"))?;
            // Copied, since an output may lie in a far larger buffer that `rten` had to spare.
            tensor.shape().clone_into(&mut output.shape);
            output.data.clear();
            output.data.extend(tensor.iter());
        }
        Ok(())
    }

    fn output(&self, index: usize) -> (Element, &[u8]) {
        (Element::Float32, bytemuck::cast_slice(&self.outputs[index].data))
    }

    fn tensor_bytes(&self) -> u64 {
        let inputs = self.inputs.iter().map(|input| input.data.len());
        inputs.chain(self.outputs.iter().map(|output| size_of_val(&output.data[..]))).sum::<usize>() as u64
    }

    fn working_bytes(&self) -> u64 {
        let widened = (self.model.total_params() * size_of::<f32>()).saturating_sub(EMBEDDED.len());
        widened as u64 + SCRATCH_BYTES
    }
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::Inference(format!("inference failed: {cause}"))
}
