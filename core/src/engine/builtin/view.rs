//! Where a tensor's values lie. Slicing, transposing, broadcasting and sliding a window only make a new view.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Axis {
    pub len: usize,
    /// From one value to the next. With 0, one value stands for them all.
    pub step: usize,
}

impl Axis {
    pub const SINGLE: Self = Self { len: 1, step: 0 };
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct View {
    pub start: usize,
    pub axes: Vec<Axis>,
}

impl View {
    /// With no gaps. `order` lists the axes from the outermost in memory to the innermost.
    pub fn dense(start: usize, shape: &[usize], order: &[usize]) -> Self {
        let (mut axes, mut step) = (vec![Axis::SINGLE; shape.len()], 1);
        for &axis in order.iter().rev() {
            axes[axis] = Axis { len: shape[axis], step };
            step *= shape[axis];
        }
        Self { start, axes }
    }

    pub fn row_major(start: usize, shape: &[usize]) -> Self {
        Self::dense(start, shape, &Vec::from_iter(0..shape.len()))
    }

    pub fn shape(&self) -> Vec<usize> {
        self.axes.iter().map(|axis| axis.len).collect()
    }

    /// As [`dense`](Self::dense) takes it.
    pub fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.axes.len());
        order.sort_by_key(|&axis| std::cmp::Reverse(self.axes[axis].step));
        order
    }

    /// From the first value to the last.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + 1 + self.axes.iter().map(|axis| (axis.len - 1) * axis.step).sum::<usize>()
    }

    /// Each value's distance from the first, with the last axis running fastest.
    pub fn offsets(&self) -> Vec<u32> {
        self.axes.iter().fold(vec![0], |outer, axis| {
            let inner = |at: usize| outer[at / axis.len] + (at % axis.len * axis.step) as u32;
            (0..outer.len() * axis.len).map(inner).collect()
        })
    }

    pub fn slice(&self, axis: usize, range: Range<usize>) -> Self {
        let mut view = self.clone();
        view.start += range.start * view.axes[axis].step;
        view.axes[axis].len = range.len();
        view
    }

    /// Only these axes, in this order.
    pub fn pick(&self, axes: &[usize]) -> Self {
        Self { start: self.start, axes: axes.iter().map(|&axis| self.axes[axis]).collect() }
    }

    /// By NumPy's rule.
    pub fn broadcast(&self, shape: &[usize]) -> Self {
        let own = std::iter::repeat_n(&Axis::SINGLE, shape.len() - self.axes.len()).chain(&self.axes);
        let axes =
            own.zip(shape).map(|(own, &len)| Axis { len, step: if own.len == 1 { 0 } else { own.step } });
        Self { start: self.start, axes: axes.collect() }
    }

    /// Turns `[N, C, H, W]` into `[N, C, windows down, windows across, window's height, window's width]`.
    pub fn windows(&self, size: &[usize], strides: &[usize]) -> Self {
        let mut view = self.clone();
        for (axis, (&size, &stride)) in (2..).zip(size.iter().zip(strides)) {
            let Axis { len, step } = self.axes[axis];
            view.axes[axis] = Axis { len: (len - size) / stride + 1, step: step * stride };
            view.axes.push(Axis { len: size, step });
        }
        view
    }
}
