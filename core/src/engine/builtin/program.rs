//! The steps of an inference and the memory that they work in. Running them allocates nothing.

use std::ops::{Deref, DerefMut, Range};

use super::kernels::{Combine, Convolve, PANEL};

pub(super) enum Kernel {
    Combine(Combine),
    Convolve(Convolve),
}

/// Where a step's source starts. In the scratch memory, it lies wholly before or after the target.
pub(super) enum Source {
    Constants(usize),
    Scratch(usize),
}

pub(super) struct Step {
    pub kernel: Kernel,
    pub source: Source,
    pub target: Range<usize>,
}

#[derive(Default)]
pub(super) struct Program {
    pub steps: Vec<Step>,
    pub constants: Vec<f32>,
    pub scratch: Scratch,
}

impl Program {
    pub fn run(&mut self) {
        for step in &self.steps {
            let (before, rest) = self.scratch.split_at_mut(step.target.start);
            let (target, after) = rest.split_at_mut(step.target.len());
            let source = match step.source {
                Source::Constants(start) => &self.constants[start..],
                Source::Scratch(start) if start < step.target.start => &before[start..],
                Source::Scratch(start) => &after[start - step.target.end..],
            };
            match &step.kernel {
                Kernel::Combine(kernel) => kernel.run(source, target),
                Kernel::Convolve(kernel) => kernel.run(source, target),
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let tables = self.steps.iter().map(|step| match &step.kernel {
            Kernel::Combine(kernel) => kernel.bytes(),
            Kernel::Convolve(kernel) => kernel.bytes(),
        });
        let floats = self.constants.capacity() + self.scratch.len();
        tables.sum::<usize>() + floats * size_of::<f32>() + self.steps.capacity() * size_of::<Step>()
    }
}

/// Floats that start on a cache line, so that no vector of a panel straddles two.
#[derive(Default)]
pub(super) struct Scratch {
    floats: Vec<f32>,
    start: usize,
}

impl Scratch {
    pub fn new(len: usize) -> Self {
        let floats = vec![0.0; len + PANEL];
        Self { start: floats.as_ptr().align_offset(size_of::<[f32; PANEL]>()).min(PANEL), floats }
    }
}

impl Deref for Scratch {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.floats[self.start..]
    }
}

impl DerefMut for Scratch {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.floats[self.start..]
    }
}
