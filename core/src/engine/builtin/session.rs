//! The model that has been read, and the same with its program and inputs.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use super::program::Program;
use super::view::View;
use super::{onnx, operators};
use crate::engine::{Element, Engine, Graph, Session, TensorInfo};
use crate::{Error, Result};

pub(super) struct Unbound {
    pub model: onnx::Model<'static>,
    pub interrupted: Arc<AtomicBool>,
}

impl Graph for Unbound {
    fn inputs(&self) -> Vec<TensorInfo> {
        self.model.inputs.clone()
    }

    fn outputs(&self) -> Vec<TensorInfo> {
        self.model.outputs.clone()
    }

    fn metadata(&self, key: &str) -> Option<String> {
        self.model.metadata.get(key).cloned()
    }

    fn engine(&self) -> (Engine, String) {
        (Engine::Builtin, env!("CARGO_PKG_VERSION").into())
    }

    fn bind(self: Box<Self>, shapes: &[Vec<usize>], outputs: &[TensorInfo]) -> Result<Box<dyn Session>> {
        let (program, inputs, outputs) = operators::compile(&self.model, shapes, outputs)?;
        let inputs = inputs.into_iter().map(|place| (vec![0; place.span().len()], place)).collect();
        Ok(Box::new(Bound { program, inputs, outputs, interrupted: self.interrupted }))
    }
}

/// The embedded model takes bytes and gives floats.
struct Bound {
    program: Program,
    inputs: Vec<(Vec<u8>, View)>,
    outputs: Vec<View>,
    interrupted: Arc<AtomicBool>,
}

impl Session for Bound {
    fn input(&mut self, index: usize) -> &mut [u8] {
        &mut self.inputs[index].0
    }

    fn warm_up(&mut self) -> Result<Vec<Vec<usize>>> {
        self.run()?;
        Ok(self.outputs.iter().map(View::shape).collect())
    }

    fn run(&mut self) -> Result<()> {
        if self.interrupted.load(SeqCst) {
            return Err(Error::Closed);
        }
        for (bytes, place) in &self.inputs {
            Element::Uint8.widen(bytes, &mut self.program.scratch[place.span()]);
        }
        self.program.run();
        Ok(())
    }

    fn output(&self, index: usize) -> (Element, &[u8]) {
        (Element::Float32, bytemuck::cast_slice(&self.program.scratch[self.outputs[index].span()]))
    }

    fn tensor_bytes(&self) -> u64 {
        self.inputs.iter().map(|(bytes, _)| bytes.len() as u64).sum()
    }

    /// The weights are in it once more, widened: the file stays in memory beside them.
    fn working_bytes(&self) -> u64 {
        self.program.bytes() as u64
    }
}
