"""Runs ONNX models as the core does: on the CPU, on one thread, without telemetry."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .sampler import Pixels, sample

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the runtime loads

import onnxruntime

DEFAULT_MODEL = Path(__file__).resolve().parents[2] / "core/models/default.onnx"
VERSION_KEY = "framescore.model_version"
OUTPUTS = ("quality", "blur", "noise", "compression", "underexposure", "overexposure")

Scores = NDArray[np.float32]


def session(model: bytes) -> onnxruntime.InferenceSession:
    """A single-threaded session."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


class Model:
    """A default model behind the sampler's twin."""

    def __init__(self, path: Path = DEFAULT_MODEL) -> None:
        self.session = session(path.read_bytes())

    def __call__(self, frame: Pixels) -> Scores:
        """The six OUTPUTS for an RGB frame."""
        view = sample(frame)
        inputs = {"thumbnail": view.thumbnail[None], "patches": view.patches}
        return np.asarray(self.session.run(None, inputs)[0][0], dtype=np.float32)
