//! Tensor arithmetic that computes nothing, but writes down a program's steps and places their results.

use std::ops::Range;
use std::rc::{Rc, Weak};

use super::kernels::{Combine, Convolve, Operation, PANEL};
use super::onnx::Constant;
use super::program::{Kernel, Program, Scratch, Source, Step};
use super::view::{Axis, View};

const CHANNELS_LAST: [usize; 4] = [0, 2, 3, 1];

#[derive(Clone)]
pub(super) struct Tensor {
    pub view: View,
    /// Its scratch memory, which later steps may overwrite once no tensor holds it. A constant has none.
    block: Option<Rc<Range<usize>>>,
}

impl Tensor {
    /// Another view of the same memory.
    pub fn with(&self, view: View) -> Self {
        Self { view, block: self.block.clone() }
    }

    fn is_sole_holder(&self) -> bool {
        self.block.as_ref().is_some_and(|block| Rc::strong_count(block) == 1)
    }
}

#[derive(Default)]
pub(super) struct Plan {
    program: Program,
    /// In the order of their places.
    blocks: Vec<Weak<Range<usize>>>,
    scratch_len: usize,
}

impl Plan {
    pub fn finish(self) -> Program {
        Program { scratch: Scratch::new(self.scratch_len), ..self.program }
    }

    pub fn constant(&mut self, shape: &[usize], value: impl Fn(usize) -> f32) -> Tensor {
        let view = View::row_major(self.program.constants.len(), shape);
        self.program.constants.extend((0..shape.iter().product()).map(value));
        Tensor { view, block: None }
    }

    pub fn scalar(&mut self, value: f32) -> Tensor {
        self.constant(&[], |_| value)
    }

    /// Takes the first gap that is long enough. What it holds is left over from earlier steps.
    pub fn reserve(&mut self, shape: &[usize], order: &[usize]) -> Tensor {
        let len = shape.iter().product::<usize>().next_multiple_of(PANEL);
        self.blocks.retain(|block| block.strong_count() > 0);
        let (mut start, mut index) = (0, 0);
        for block in self.blocks.iter().filter_map(Weak::upgrade) {
            if start + len <= block.start {
                break;
            }
            (start, index) = (block.end, index + 1);
        }
        let block = Rc::new(start..start + len);
        self.blocks.insert(index, Rc::downgrade(&block));
        self.scratch_len = self.scratch_len.max(block.end);
        Tensor { view: View::dense(start, shape, order), block: Some(block) }
    }

    fn push(&mut self, kernel: Kernel, source: &Tensor, target: &View) {
        let memory = if source.block.is_some() { Source::Scratch } else { Source::Constants };
        self.program.steps.push(Step { kernel, source: memory(source.view.start), target: target.span() });
    }

    /// Changes `target` in place. The source is broadcast to it.
    pub fn combine(&mut self, operation: Operation, target: &View, source: &Tensor) {
        let kernel = Combine::new(operation, target, &source.view.broadcast(&target.shape()));
        self.push(Kernel::Combine(kernel), source, target);
    }

    fn copy(&mut self, source: &Tensor, shape: &[usize], order: &[usize]) -> Tensor {
        let copy = self.reserve(shape, order);
        self.combine(Operation::Copy, &copy.view, source);
        copy
    }

    pub fn row_major(&mut self, tensor: Tensor) -> Tensor {
        let shape = tensor.view.shape();
        let is_so =
            tensor.view.broadcast(&shape) == View::row_major(tensor.view.start, &shape).broadcast(&shape);
        if is_so { tensor } else { self.copy(&tensor, &shape, &Vec::from_iter(0..shape.len())) }
    }

    /// The result takes the place of `a`, if that is large enough and no longer needed.
    pub fn binary(&mut self, operation: Operation, a: Tensor, b: &Tensor) -> Tensor {
        let (mut shape, mut shorter) = (a.view.shape(), b.view.shape());
        if shape.len() < shorter.len() {
            (shape, shorter) = (shorter, shape);
        }
        shape.iter_mut().rev().zip(shorter.iter().rev()).for_each(|(len, &other)| *len = other.max(*len));
        let fits = a.is_sole_holder() && a.view.shape() == shape;
        let result = if fits { a } else { self.copy(&a, &shape, &a.view.broadcast(&shape).order()) };
        self.combine(operation, &result.view, b);
        result
    }

    pub fn with_scalar(&mut self, operation: Operation, tensor: Tensor, value: f32) -> Tensor {
        let value = self.scalar(value);
        self.binary(operation, tensor, &value)
    }

    /// A convolution does this as it stores its results.
    pub fn relu(&mut self, tensor: Tensor) -> Tensor {
        match self.program.steps.last_mut() {
            Some(Step { kernel: Kernel::Convolve(kernel), target, .. })
                if tensor.is_sole_holder() && target.contains(&tensor.view.start) =>
            {
                kernel.floor = 0.0;
                tensor
            }
            _ => self.with_scalar(Operation::Max, tensor, 0.0),
        }
    }

    /// The sum, or with `Max` the maximum, along `axes`. They stay, with a length of 1.
    pub fn reduce(&mut self, operation: Operation, tensor: &Tensor, axes: &[usize]) -> Tensor {
        let mut shape = tensor.view.shape();
        axes.iter().for_each(|&axis| shape[axis] = 1);
        let nothing = self.scalar(if operation == Operation::Max { f32::NEG_INFINITY } else { 0.0 });
        let result = self.copy(&nothing, &shape, &tensor.view.order());
        self.combine(operation, &result.view.broadcast(&tensor.view.shape()), tensor);
        result
    }

    pub fn mean(&mut self, tensor: &Tensor, axes: &[usize]) -> Tensor {
        let count: usize = axes.iter().map(|&axis| tensor.view.axes[axis].len).product();
        let sum = self.reduce(Operation::Add, tensor, axes);
        self.with_scalar(Operation::Div, sum, count as f32)
    }

    /// Puts zeros around `[N, C, H, W]`: above, on the left, below and on the right.
    pub fn pad(&mut self, tensor: Tensor, pads: &[usize]) -> Tensor {
        if pads.iter().all(|&pad| pad == 0) {
            return tensor;
        }
        let mut shape = tensor.view.shape();
        let inside = [(2, pads[0]..pads[0] + shape[2]), (3, pads[1]..pads[1] + shape[3])];
        (shape[2], shape[3]) = (inside[0].1.end + pads[2], inside[1].1.end + pads[3]);
        let (padded, zero) = (self.reserve(&shape, &tensor.view.order()), self.scalar(0.0));
        let mut middle = padded.view.clone();
        for (axis, range) in inside {
            for rim in [0..range.start, range.end..shape[axis]].into_iter().filter(|rim| !rim.is_empty()) {
                self.combine(Operation::Copy, &middle.slice(axis, rim), &zero);
            }
            middle = middle.slice(axis, range);
        }
        self.combine(Operation::Copy, &middle, &tensor);
        padded
    }

    /// `windows` is as [`View::windows`] gives it. `None` for groups that the kernel cannot do.
    pub fn convolve(
        &mut self,
        windows: &Tensor,
        weights: &Constant,
        bias: Option<&Constant>,
    ) -> Option<Tensor> {
        let (shape, channels) = (windows.view.shape(), weights.shape[0]);
        let (depthwise, width) = (weights.shape[1] != shape[1], channels.next_multiple_of(PANEL));
        if depthwise
            && (weights.shape[1] != 1
                || channels != width
                || windows.view.axes[1] != Axis { len: width, step: 1 })
        {
            return None;
        }
        let bias = |channel| bias.map_or(0.0, |bias| bias.float(channel));
        let kernel = Convolve::new(&windows.view, channels, depthwise, |at| weights.float(at), bias);
        let result = self.reserve(&[shape[0], width, shape[2], shape[3]], &CHANNELS_LAST);
        self.push(Kernel::Convolve(kernel), windows, &result.view);
        Some(result.with(result.view.slice(1, 0..channels)))
    }
}
