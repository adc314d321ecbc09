//! `target = operation(target, source)` for each value of two views of one shape.
//!
//! Where the target repeats a value along an axis, this reduces that axis.

use crate::engine::builtin::view::{Axis, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operation {
    Copy,
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    /// The source is the slope below 0.
    LeakyRelu,
    /// This and the next ignore the source.
    Sqrt,
    Sigmoid,
}

pub(crate) struct Combine {
    operation: Operation,
    /// The target's and the source's, from the outermost loop to the innermost. There are at least two.
    loops: Vec<[Axis; 2]>,
}

impl Combine {
    pub fn new(operation: Operation, target: &View, source: &View) -> Self {
        let pairs = target.axes.iter().zip(&source.axes).map(|(&to, &from)| [to, from]);
        let mut loops: Vec<_> = pairs.filter(|[to, _]| to.len > 1).collect();
        loops.sort_by_key(|[to, from]| to.step.max(from.step));
        // Loops that follow on from each other in both views become one.
        loops.dedup_by(|outer, inner| {
            let follows = (0..2).all(|side| outer[side].step == inner[side].step * inner[side].len);
            if follows {
                inner.iter_mut().for_each(|axis| axis.len *= outer[0].len);
            }
            follows
        });
        loops.resize(loops.len().max(2), [Axis::SINGLE; 2]);
        // Starting a loop costs more than a few values do.
        if loops[0][0].len < 4 {
            loops.sort_by_key(|[to, _]| to.len < 4);
        }
        loops.reverse();
        Self { operation, loops }
    }

    pub fn bytes(&self) -> usize {
        self.loops.capacity() * size_of::<[Axis; 2]>()
    }

    pub fn run(&self, source: &[f32], target: &mut [f32]) {
        let loops = &self.loops[..];
        match self.operation {
            Operation::Copy => walk(loops, source, target, |_, b| b),
            Operation::Add => walk(loops, source, target, |a, b| a + b),
            Operation::Sub => walk(loops, source, target, |a, b| a - b),
            Operation::Mul => walk(loops, source, target, |a, b| a * b),
            Operation::Div => walk(loops, source, target, |a, b| a / b),
            // `f32::max` and `min` would hide a NaN, and take several instructions to do so.
            Operation::Max => walk(loops, source, target, |a, b| if a < b { b } else { a }),
            Operation::Min => walk(loops, source, target, |a, b| if b < a { b } else { a }),
            Operation::LeakyRelu => walk(loops, source, target, |a, b| if a < 0.0 { a * b } else { a }),
            Operation::Sqrt => walk(loops, source, target, |a, _| a.sqrt()),
            Operation::Sigmoid => walk(loops, source, target, |a, _| 1.0 / (1.0 + (-a).exp())),
        }
    }
}

fn walk(loops: &[[Axis; 2]], source: &[f32], target: &mut [f32], apply: impl Fn(f32, f32) -> f32 + Copy) {
    let [outer_to, outer_from] = loops[0];
    for at in 0..outer_to.len {
        let (source, target) = (&source[at * outer_from.step..], &mut target[at * outer_to.step..]);
        let [_, [to, from]] = *loops else {
            walk(&loops[1..], source, target, apply);
            continue;
        };
        // The compiler vectorises the first two.
        match (to.step, from.step) {
            (1, 1) => target[..to.len].iter_mut().zip(source).for_each(|(a, &b)| *a = apply(*a, b)),
            (1, 0) => target[..to.len].iter_mut().for_each(|a| *a = apply(*a, source[0])),
            (0, 1) => target[0] = source[..to.len].iter().copied().fold(target[0], apply),
            _ => (0..to.len)
                .for_each(|at| target[at * to.step] = apply(target[at * to.step], source[at * from.step])),
        }
    }
}
