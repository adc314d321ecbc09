"""Small models, written with ONNX's own library."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def _save(
    path: Path,
    nodes: Sequence[onnx.NodeProto],
    shapes: tuple[Sequence[int | str], Sequence[int | str]],
    weights: Sequence[onnx.TensorProto] = (),
) -> Path:
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, shapes[0])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, shapes[1])
    graph = helper.make_graph(nodes, path.stem, [x], [y], weights)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)
    return path


def identity(path: Path, shape: Sequence[int | str]) -> Path:
    """Its output is the tensor that it was fed."""
    return _save(path, [helper.make_node("Identity", ["x"], ["y"])], (shape, shape))


def channel_means(path: Path, width: int, height: int) -> Path:
    node = helper.make_node("ReduceMean", ["x"], ["y"], axes=[2, 3], keepdims=0)
    return _save(path, [node], ([1, 3, height, width], [1, 3]))


def convolutions(path: Path, side: int, channels: tuple[int, int, int]) -> Path:
    """Two seeded 3x3 convolutions that keep the picture's size."""
    random = np.random.default_rng(7)
    weights = [
        numpy_helper.from_array(random.normal(0, 0.3, (after, before, 3, 3)).astype(np.float32), name)
        for name, before, after in [("w1", *channels[:2]), ("w2", *channels[1:])]
    ]
    nodes = [
        helper.make_node("Conv", ["x", "w1"], ["a"], pads=[1] * 4),
        helper.make_node("Relu", ["a"], ["b"]),
        helper.make_node("Conv", ["b", "w2"], ["y"], pads=[1] * 4),
    ]
    return _save(path, nodes, ([1, channels[0], side, side], [1, channels[2], side, side]), weights)
