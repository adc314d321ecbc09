"""The committed model keeps its contract with the core and tells the sample frames apart."""

import re
from pathlib import Path

import numpy as np
import onnx
import pytest

from framescore_training.data import sources
from framescore_training.evaluation.panel import Candidate
from framescore_training.export.runtime import DEFAULT_MODEL, OUTPUTS, VERSION_KEY

SAMPLES = Path(__file__).resolve().parents[2] / "samples"


@pytest.fixture(scope="module")
def model() -> Candidate:
    return Candidate(DEFAULT_MODEL.read_bytes())


def test_inputs_output_version_and_size_are_what_the_core_expects(model: Candidate) -> None:
    ports = [*model.session.get_inputs(), *model.session.get_outputs()]
    assert [(port.name, port.type, port.shape) for port in ports] == [
        ("thumbnail", "tensor(uint8)", [1, 3, 224, 224]),
        ("patches", "tensor(uint8)", [1, 49, 32, 32]),
        ("coverage", "tensor(uint8)", [1, 7, 7]),
        ("scores", "tensor(float)", [1, 7]),
        ("areas", "tensor(float)", [1, 3]),
        ("tiles", "tensor(float)", [1, 3, 7, 7]),
    ]
    version = model.session.get_modelmeta().custom_metadata_map[VERSION_KEY]
    assert re.fullmatch(r"\d+\.\d+\.\d+", version)
    assert DEFAULT_MODEL.stat().st_size <= 3_000_000


def test_core_ml_takes_every_kind_of_operator() -> None:
    """These are in the list for ML Program in the guide to ONNX Runtime's Core ML provider."""
    taken = (
        "Add AveragePool Cast Clip Concat Conv Div Gemm GlobalAveragePool LeakyRelu MaxPool Mul "
        "Reciprocal ReduceMean ReduceSum Relu Reshape Sigmoid Slice Split Sqrt Sub Transpose "
        "Unsqueeze"
    )
    assert {node.op_type for node in onnx.load(DEFAULT_MODEL).graph.node} <= set(taken.split())


def test_extreme_frames_score_between_0_and_1(model: Candidate) -> None:
    board = np.indices((300, 300, 3))[:2].sum(axis=0) % 2 * 255
    static = np.random.default_rng(0).integers(2, size=(500, 500, 3)) * 255
    for frame in (np.zeros((1, 1, 3)), np.full((2, 900, 3), 255), board, static):
        scores = model(frame.astype(np.uint8))
        assert np.all((scores >= 0) & (scores <= 1))


@pytest.mark.parametrize(
    ("name", "defect"),
    [
        ("blurred.png", "blur"),
        ("noisy.jpg", "noise"),
        ("compressed.jpg", "compression"),
        ("dark.png", "underexposure"),
        ("bright.jpg", "overexposure"),
    ],
)
def test_a_bad_sample_shows_its_defect_and_ranks_below_the_sharp_one(
    model: Candidate, name: str, defect: str
) -> None:
    sharp, bad = (model(sources.load(SAMPLES / file))[:6] for file in ("sharp.png", name))
    assert OUTPUTS[1 + bad[1:].argmax()] == defect
    assert bad[OUTPUTS.index(defect)] > 0.5 > sharp[1:].max()
    assert bad[0] < sharp[0] - 0.1
