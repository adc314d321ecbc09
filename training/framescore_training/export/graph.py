"""Turns a PyTorch module into an ONNX graph with static shapes."""

import io
import warnings
from collections.abc import Mapping

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import nn

OPSET = 17


def trace(
    module: nn.Module, examples: Mapping[str, NDArray[np.generic]], *outputs: str
) -> onnx.ModelProto:
    """The module's graph for inputs with the names and shapes of `examples`."""
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the new one cannot write opset 17 directly.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(torch.tensor(example) for example in examples.values()),
            buffer,
            input_names=list(examples),
            output_names=list(outputs),
            opset_version=OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())
