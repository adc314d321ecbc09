//! Each kernel against its scalar twin, on seeded sizes, layouts and contents.

use fastrand::Rng;
use rten_simd::SimdOp;
use rten_simd::isa::GenericIsa;

use super::convolve::Call;
use super::*;
use crate::engine::builtin::view::View;

fn cases(mut case: impl FnMut(&mut Rng)) {
    (0..300).for_each(|seed| case(&mut Rng::with_seed(seed)));
}

/// Small whole numbers, whose sums are exact in any order.
fn values(rng: &mut Rng, len: usize) -> Vec<f32> {
    (0..len).map(|_| rng.i8(-9..=9).into()).collect()
}

/// In any order, and with gaps after some axes.
fn layout(rng: &mut Rng, shape: &[usize]) -> View {
    let room: Vec<_> = shape.iter().map(|len| len + rng.usize(..3) / 2).collect();
    let mut order = Vec::from_iter(0..shape.len());
    rng.shuffle(&mut order);
    (0..shape.len()).fold(View::dense(0, &room, &order), |view, axis| view.slice(axis, 0..shape[axis]))
}

/// Every index into `shape`, row by row.
fn indices<const N: usize>(shape: [usize; N]) -> impl Iterator<Item = [usize; N]> {
    (0..shape.iter().product()).map(move |at: usize| {
        std::array::from_fn(|axis| at / shape[axis + 1..].iter().product::<usize>() % shape[axis])
    })
}

fn place(view: &View, index: [usize; 4]) -> usize {
    view.axes.iter().zip(index).map(|(axis, at)| axis.step * at).sum()
}

#[test]
fn convolve_matches_its_twin() {
    cases(|rng| {
        let (depthwise, floor) = (rng.bool(), if rng.bool() { 0.0 } else { f32::NEG_INFINITY });
        let channels = if depthwise { PANEL * rng.usize(1..4) } else { rng.usize(1..40) };
        let (read, width) = (if depthwise { 1 } else { rng.usize(1..7) }, channels.next_multiple_of(PANEL));
        let [size, strides, beyond] = [1..6, 1..4, 0..8].map(|it| [rng.usize(it.clone()), rng.usize(it)]);
        let shape = [1, if depthwise { channels } else { read }, size[0] + beyond[0], size[1] + beyond[1]];
        let view = if depthwise { View::dense(0, &shape, &[0, 2, 3, 1]) } else { layout(rng, &shape) };
        let (source, biases) = (values(rng, view.span().end), values(rng, channels));
        let weights = values(rng, channels * read * size[0] * size[1]);

        let twin = |[y, x, channel]: [usize; 3]| {
            let own = &weights[channel * weights.len() / channels..];
            let products =
                indices([read, size[0], size[1]]).zip(own).map(|([from, down, across], weight)| {
                    let from = if depthwise { channel } else { from };
                    weight * source[place(&view, [0, from, y * strides[0] + down, x * strides[1] + across])]
                });
            floor.max(biases[channel] + products.sum::<f32>())
        };
        let [down, across] = [0, 1].map(|axis| beyond[axis] / strides[axis] + 1);
        let expected: Vec<_> = indices([down, across, channels]).map(twin).collect();

        let windows = view.windows(&size, &strides);
        let mut kernel = Convolve::new(&windows, channels, depthwise, |at| weights[at], |at| biases[at]);
        kernel.floor = floor;
        let mut targets = [(); 2].map(|()| vec![f32::NAN; down * across * width]);
        kernel.run(&source, &mut targets[0]);
        // What a processor with no vectors runs, in the tiles that WebAssembly uses.
        Call(&kernel, &source, &mut targets[1]).eval(GenericIsa::new());
        for target in targets {
            let found: Vec<_> = target.chunks(width).flat_map(|pixel| &pixel[..channels]).copied().collect();
            assert_eq!(found, expected, "{windows:?}");
        }
    });
}

#[test]
fn combine_matches_its_twin_as_it_broadcasts_and_reduces() {
    cases(|rng| {
        let shape = [(); 4].map(|()| rng.usize(1..10));
        let [to, from] = [(); 2].map(|()| {
            let stored = shape.map(|len| if rng.u8(..4) == 0 { 1 } else { len });
            layout(rng, &stored).broadcast(&shape)
        });
        let (source, mut found) = (values(rng, from.span().end), values(rng, to.span().end));
        let (operation, twin): (_, fn(f32, f32) -> f32) = match rng.u8(..3) {
            0 => (Operation::Sub, |a, b| a - b),
            1 => (Operation::Max, f32::max),
            _ => (Operation::Min, f32::min),
        };
        let mut expected = found.clone();
        for index in indices(shape) {
            expected[place(&to, index)] = twin(expected[place(&to, index)], source[place(&from, index)]);
        }
        Combine::new(operation, &to, &from).run(&source, &mut found);
        assert_eq!(found, expected, "{to:?} from {from:?}");
    });
}
