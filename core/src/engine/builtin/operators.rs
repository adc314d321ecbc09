//! What each of the embedded model's operators means, in opset 17 and with the attributes that its export writes.

use std::collections::HashMap;

use super::kernels::Operation;
use super::onnx::{Model, Node};
use super::plan::{Plan, Tensor};
use super::program::Program;
use super::view::{Axis, View};
use crate::engine::TensorInfo;
use crate::{Error, Result};

/// The program, and where its inputs and `outputs` lie in its scratch memory, row by row.
pub(super) fn compile(
    model: &Model,
    shapes: &[Vec<usize>],
    outputs: &[TensorInfo],
) -> Result<(Program, Vec<View>, Vec<View>)> {
    let mut compiler =
        Compiler { model, plan: Plan::default(), tensors: HashMap::new(), reads: HashMap::new() };
    let read = model.nodes.iter().flat_map(|node| node.inputs.iter().copied());
    for name in read.chain(outputs.iter().map(|output| &output.name[..])) {
        *compiler.reads.entry(name).or_default() += 1;
    }
    let mut inputs = Vec::new();
    for (input, shape) in model.inputs.iter().zip(shapes) {
        let tensor = compiler.plan.reserve(shape, &Vec::from_iter(0..shape.len()));
        inputs.push(tensor.view.clone());
        compiler.tensors.insert(&input.name, tensor);
    }
    for node in &model.nodes {
        let results = compiler.node(node).ok_or_else(|| {
            let Node { operator, outputs, .. } = node;
            Error::Internal(format!("the built-in engine cannot run the {operator} that gives {outputs:?}"))
        })?;
        compiler.tensors.extend(node.outputs.iter().copied().zip(results));
    }
    // All are held until the last has its place.
    let outputs =
        outputs.iter().map(|output| compiler.take(&output.name).map(|it| compiler.plan.row_major(it)));
    let outputs: Option<Vec<_>> = outputs.collect();
    let outputs =
        outputs.ok_or_else(|| Error::Internal("no node gives one of the model's outputs".into()))?;
    Ok((compiler.plan.finish(), inputs, outputs.into_iter().map(|output| output.view).collect()))
}

struct Compiler<'a> {
    model: &'a Model<'a>,
    plan: Plan,
    tensors: HashMap<&'a str, Tensor>,
    /// How often each tensor is still to be read.
    reads: HashMap<&'a str, usize>,
}

impl Compiler<'_> {
    /// A tensor's last reader is left as its only holder.
    fn take(&mut self, name: &str) -> Option<Tensor> {
        if let Some(constant) = self.model.constants.get(name) {
            return Some(self.plan.constant(&constant.shape, |at| constant.float(at)));
        }
        let left = self.reads.get_mut(name)?;
        *left -= 1;
        if *left == 0 { self.tensors.remove(name) } else { self.tensors.get(name).cloned() }
    }

    /// The node's results, or `None` if it is beyond this engine.
    fn node(&mut self, node: &Node) -> Option<Vec<Tensor>> {
        let (model, x) = (self.model, self.take(node.inputs[0])?);
        let (shape, rank) = (x.view.shape(), x.view.axes.len());
        let constant = |index: usize| model.constants.get(node.inputs.get(index)?);
        let integers = |index| Some(constant(index)?.integers());
        let is = |name, default, wanted| node.integers(name, &[default]).iter().all(|&value| value == wanted);
        let result = match node.operator {
            // Every tensor is of floats already.
            "Cast" if is("to", 1, 1) => x,
            "Add" => self.binary(Operation::Add, x, node)?,
            "Sub" => self.binary(Operation::Sub, x, node)?,
            "Mul" => self.binary(Operation::Mul, x, node)?,
            "Div" => self.binary(Operation::Div, x, node)?,
            "Relu" => self.plan.relu(x),
            "LeakyRelu" => self.plan.with_scalar(Operation::LeakyRelu, x, node.float("alpha", 0.01)),
            "Sqrt" => self.plan.with_scalar(Operation::Sqrt, x, 0.0),
            "Sigmoid" => self.plan.with_scalar(Operation::Sigmoid, x, 0.0),
            "Clip" => {
                let mut x = x;
                for (operation, bound) in [Operation::Max, Operation::Min].into_iter().zip(&node.inputs[1..])
                {
                    if !bound.is_empty() {
                        let bound = self.take(bound)?;
                        x = self.plan.binary(operation, x, &bound);
                    }
                }
                x
            }
            "Conv" if is("dilations", 1, 1) => {
                let windows = self.windows(x, node, &constant(1)?.shape[2..]);
                self.plan.convolve(&windows, constant(1)?, constant(2))?
            }
            "Gemm"
                if is("transA", 0, 0)
                    && is("transB", 0, 1)
                    && ["alpha", "beta"].map(|it| node.float(it, 1.0)) == [1.0; 2] =>
            {
                let mut windows = x;
                windows.view.axes.resize(6, Axis::SINGLE);
                let result = self.plan.convolve(&windows, constant(1)?, constant(2))?;
                result.with(result.view.pick(&[0, 1]))
            }
            "AveragePool" | "MaxPool"
                if is("ceil_mode", 0, 0)
                    && is("dilations", 1, 1)
                    && (is("pads", 0, 0) || is("count_include_pad", 0, 1)) =>
            {
                let windows = self.windows(x, node, &sizes(node.integers("kernel_shape", &[])));
                let result = match node.operator {
                    "MaxPool" => self.plan.reduce(Operation::Max, &windows, &[4, 5]),
                    _ => self.plan.mean(&windows, &[4, 5]),
                };
                result.with(result.view.pick(&[0, 1, 2, 3]))
            }
            "GlobalAveragePool" => self.plan.mean(&x, &[2, 3]),
            "ReduceMean" | "ReduceSum" => {
                let axes = places(integers(1).unwrap_or(node.integers("axes", &[])), rank);
                let result = match node.operator {
                    _ if axes.is_empty() => return None,
                    "ReduceSum" => self.plan.reduce(Operation::Add, &x, &axes),
                    _ => self.plan.mean(&x, &axes),
                };
                let kept = (0..rank).filter(|axis| is("keepdims", 1, 1) || !axes.contains(axis));
                result.with(result.view.pick(&Vec::from_iter(kept)))
            }
            "Concat" => {
                let axis = places(node.integers("axis", &[]), rank)[0];
                let (mut shape, order, mut parts) = (shape, x.view.order(), vec![x]);
                for name in &node.inputs[1..] {
                    parts.push(self.take(name)?);
                }
                shape[axis] = parts.iter().map(|part| part.view.axes[axis].len).sum();
                let (result, mut end) = (self.plan.reserve(&shape, &order), 0);
                for part in parts {
                    let start = end;
                    end += part.view.axes[axis].len;
                    self.plan.combine(Operation::Copy, &result.view.slice(axis, start..end), &part);
                }
                result
            }
            "Split" => {
                let (axis, mut end) = (places(node.integers("axis", &[0]), rank)[0], 0);
                let part = |len| {
                    end += len;
                    x.with(x.view.slice(axis, end - len..end))
                };
                return Some(sizes(integers(1)?).into_iter().map(part).collect());
            }
            "Slice" if integers(3)?.len() == 1 && integers(4).is_none_or(|steps| steps == [1]) => {
                let axis = places(integers(3)?, rank)[0];
                let range = places([integers(1)?, integers(2)?].concat(), shape[axis]);
                x.with(x.view.slice(axis, range[0]..range[1]))
            }
            "Transpose" => x.with(x.view.pick(&sizes(node.integers("perm", &[])))),
            "Unsqueeze" if integers(1)?.len() == 1 => {
                let mut x = x;
                x.view.axes.insert(places(integers(1)?, rank + 1)[0], Axis::SINGLE);
                x
            }
            "Reshape" if !integers(1)?.contains(&0) => {
                let (wanted, x) = (integers(1)?, self.plan.row_major(x));
                let rest = shape.iter().product::<usize>() as i64 / wanted.iter().product::<i64>().abs();
                let wanted = sizes(wanted.into_iter().map(|len| if len < 0 { rest } else { len }).collect());
                x.with(View::row_major(x.view.start, &wanted))
            }
            _ => return None,
        };
        Some(vec![result])
    }

    fn binary(&mut self, operation: Operation, a: Tensor, node: &Node) -> Option<Tensor> {
        let b = self.take(node.inputs[1])?;
        Some(self.plan.binary(operation, a, &b))
    }

    fn windows(&mut self, x: Tensor, node: &Node, size: &[usize]) -> Tensor {
        let padded = self.plan.pad(x, &sizes(node.integers("pads", &[])));
        padded.with(padded.view.windows(size, &sizes(node.integers("strides", &[1, 1]))))
    }
}

fn sizes(values: Vec<i64>) -> Vec<usize> {
    values.into_iter().map(|value| value as usize).collect()
}

/// Places among `len`. Negative ones count from the end.
fn places(values: Vec<i64>, len: usize) -> Vec<usize> {
    let len = len as i64;
    sizes(values.into_iter().map(|at| if at < 0 { at + len } else { at }.clamp(0, len)).collect())
}
