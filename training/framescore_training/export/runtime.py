"""Runs ONNX models as the core does: on the CPU, on one thread, without telemetry."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the runtime loads

import onnxruntime

DEFAULT_MODEL = Path(__file__).resolve().parents[3] / "core/models/default.onnx"
VERSION_KEY = "framescore.model_version"
OUTPUTS = ("quality", "blur", "noise", "compression", "underexposure", "overexposure")

Scores = NDArray[np.float32]


def session(model: bytes) -> onnxruntime.InferenceSession:
    """A single-threaded session."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
