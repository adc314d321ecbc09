//! Small models whose answers can be worked out by hand, and stand-ins for real workloads.

use framescore::{Model, Options, Settings};

use crate::onnx::Attribute::{Graph as Body, Int, Ints};
use crate::onnx::{Graph, Type};

/// Mean 0 and std 1: the model sees pixels from 0 to 1.
pub fn unit_settings() -> Settings {
    let mut settings = Settings::default();
    (settings.mean, settings.std) = (Some([0.0; 3]), Some([1.0; 3]));
    settings
}

/// Options for `model` with [`unit_settings`], changed by `adjust`.
pub fn options(model: Vec<u8>, adjust: impl FnOnce(&mut Settings)) -> Options {
    let mut settings = unit_settings();
    adjust(&mut settings);
    Options::default().model(Model::from_bytes(model)).settings(settings)
}

/// Gives back its input as float32, which shows exactly what a model is fed.
pub fn identity(ty: Type, shape: &[i64]) -> Vec<u8> {
    let graph =
        Graph::default().input("x", ty, shape).node("Cast", &["x"], "y", &[("to", Int(Type::F32 as i64))]);
    graph.output("y", Type::F32).model()
}

/// A graph with a 3×`side`×`side` input `x`, and its mean as the scalar `mean`.
pub fn with_mean(side: i64) -> Graph {
    Graph::default().input("x", Type::F32, &[1, 3, side, side]).node(
        "ReduceMean",
        &["x"],
        "mean",
        &[("keepdims", Int(0))],
    )
}

/// The mean of its input.
pub fn mean(side: i64) -> Vec<u8> {
    with_mean(side).output("mean", Type::F32).model()
}

/// The mean of each channel, in shape [1, 3].
pub fn channel_means(side: i64) -> Vec<u8> {
    let graph = Graph::default().input("x", Type::F32, &[1, 3, side, side]);
    graph
        .node("ReduceMean", &["x"], "y", &[("axes", Ints(&[2, 3])), ("keepdims", Int(0))])
        .output("y", Type::F32)
        .model()
}

/// Gives NaN for a frame that is brighter than mid-grey.
pub fn nan_when_bright() -> Vec<u8> {
    let graph =
        with_mean(8).constant("half", Type::F32, &[], &[0.5_f32]).node("Sub", &["half", "mean"], "gap", &[]);
    graph.node("Sqrt", &["gap"], "y", &[]).output("y", Type::F32).model()
}

/// Fails inside the runtime for a frame that is brighter than mid-grey.
pub fn fails_when_bright() -> Vec<u8> {
    with_mean(8)
        .constant("table", Type::F32, &[1], &[0.25_f32])
        .node("Round", &["mean"], "rounded", &[])
        .node("Cast", &["rounded"], "index", &[("to", Int(Type::I64 as i64))])
        .node("Gather", &["table", "index"], "y", &[])
        .output("y", Type::F32)
        .model()
}

/// Gives the mean of its input after `steps` times that mean 128×128 matrix products (each roughly 50 µs).
/// It opens quickly, because a black frame takes no steps.
pub fn slow(side: i64, steps: f32) -> Vec<u8> {
    const N: usize = 128;
    let body = Graph::default()
        .input("i", Type::I64, &[])
        .input("go", Type::Bool, &[])
        .input("before", Type::F32, &[N as i64; 2])
        .node("Identity", &["go"], "again", &[])
        .node("MatMul", &["before", "ones"], "product", &[])
        .node("Min", &["product", "ones"], "after", &[])
        .output("again", Type::Bool)
        .output("after", Type::F32);
    with_mean(side)
        .constant("steps", Type::F32, &[], &[steps])
        .constant("ones", Type::F32, &[N as i64; 2], &vec![1.0_f32; N * N])
        .constant("true", Type::Bool, &[], &[1_u8])
        .node("Mul", &["mean", "steps"], "scaled", &[])
        .node("Cast", &["scaled"], "count", &[("to", Int(Type::I64 as i64))])
        .node("Loop", &["count", "true", "ones"], "looped", &[("body", Body(body))])
        .node("ReduceMin", &["looped"], "one", &[("keepdims", Int(0))])
        .node("Mul", &["one", "mean"], "y", &[])
        .output("y", Type::F32)
        .model()
}

/// Two 3×3 convolutions with seeded weights, from `channels[0]` through `channels[1]` to a map `y` of
/// `channels[2]`. With 1,100 channels in both layers it weighs over 40 MB.
pub fn convolutions(side: i64, channels: [i64; 3]) -> Graph {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut graph = Graph::default().input("x", Type::F32, &[1, channels[0], side, side]);
    for (name, from, to) in [("w1", channels[0], channels[1]), ("w2", channels[1], channels[2])] {
        let weights: Vec<f32> =
            (0..to * from * 9).map(|_| (rng.f32() - 0.5) / (from as f32).sqrt()).collect();
        graph = graph.constant(name, Type::F32, &[to, from, 3, 3], &weights);
    }
    let pads = [("pads", Ints(&[1; 4]))];
    graph.node("Conv", &["x", "w1"], "a", &pads).node("Relu", &["a"], "b", &[]).node(
        "Conv",
        &["b", "w2"],
        "y",
        &pads,
    )
}

/// [`convolutions`] with its map as the output: a depth or segmentation model.
pub fn dense(side: i64, channels: [i64; 3]) -> Vec<u8> {
    convolutions(side, channels).output("y", Type::F32).model()
}

/// [`convolutions`] pooled to logits of shape [1, `channels[2]`].
pub fn classifier(side: i64, channels: [i64; 3]) -> Vec<u8> {
    let pooled = convolutions(side, channels).node("GlobalAveragePool", &["y"], "pooled", &[]);
    pooled.node("Flatten", &["pooled"], "logits", &[]).output("logits", Type::F32).model()
}
