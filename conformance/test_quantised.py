"""A model quantised by ONNX Runtime's own tool runs, and answers as it does in Python."""

import numpy as np
import onnx
import onnxruntime
from onnxruntime import quantization
from PIL import Image

from oracle import binary, models


class Calibration(quantization.CalibrationDataReader):
    def __init__(self, tensor):
        self.feeds = iter([{"x": tensor}])

    def get_next(self):
        return next(self.feeds, None)


def test_a_qdq_int8_model_gives_what_the_runtime_gives_in_python(sample, tmp_path):
    image = Image.open(sample).convert("RGB").resize((32, 32))
    image.save(tmp_path / "fitted.png")
    tensor = np.asarray(image, np.float32).transpose(2, 0, 1)[None] / 255
    original, quantised = models.convolutions(tmp_path / "float.onnx", 32, (3, 8, 2)), tmp_path / "int8.onnx"
    quantization.quantize_static(
        original,
        quantised,
        Calibration(tensor),
        quant_format=quantization.QuantFormat.QDQ,
        activation_type=quantization.QuantType.QInt8,
        weight_type=quantization.QuantType.QInt8,
        reduce_range=True,
    )
    graph = onnx.load(quantised).graph
    assert {"QuantizeLinear", "DequantizeLinear"} <= {node.op_type for node in graph.node}
    assert any(weight.data_type == onnx.TensorProto.INT8 and weight.dims for weight in graph.initializer)

    binary.output("pack", quantised, "-o", tmp_path / "packed.onnx", *binary.UNIT)
    [row] = binary.score(tmp_path / "packed.onnx", tmp_path / "fitted.png")
    found = np.reshape(row["values"], row["shape"])
    exact, rounded = (
        onnxruntime.InferenceSession(m).run(None, {"x": tensor})[0] for m in (original, quantised)
    )
    step = np.ptp(exact) / 255
    assert np.abs(found - rounded).mean() < 0.05 * step
    assert 0.1 * step < np.abs(found - exact).mean() < 3 * step
