"""Runs ONNX models as the core does: on the CPU, on one thread, without telemetry."""

import os
import tempfile
from pathlib import Path
from typing import TypeAlias

import numpy as np
import onnx
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the runtime loads

import onnxruntime

DEFAULT_MODEL = Path(__file__).resolve().parents[3] / "core/models/default.onnx"
VERSION_KEY = "framescore.model_version"
OUTPUTS = ("quality", "blur", "noise", "compression", "underexposure", "overexposure", "screen")

Scores = NDArray[np.float32]
Session: TypeAlias = onnxruntime.InferenceSession


def session(model: bytes) -> Session:
    """A single-threaded session."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return Session(model, options, providers=["CPUExecutionProvider"])


def optimised(model: onnx.ModelProto, level: onnxruntime.GraphOptimizationLevel) -> onnx.ModelProto:
    """The model as the runtime rewrites it."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = level
        options.optimized_model_filepath = str(Path(folder, "optimised.onnx"))
        Session(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)
