"""Netflix's VMAF: a full-reference metric that stands in where nobody has rated."""

import gc
import json
import tempfile
from fractions import Fraction
from pathlib import Path

import av
import av.filter

from .encoders import to_i420
from .pixels import Pixels


def vmaf(reference: Pixels, degraded: Pixels) -> float:
    """VMAF of one frame with even sides, from 0 to 1."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "vmaf.json"
        _compare(reference, degraded, report)
        # PyAV's graph is a reference cycle. A full collection is slow and seldom needed.
        for generation in range(3):
            if not report.exists():
                gc.collect(generation)
        return float(json.loads(report.read_text())["frames"][0]["metrics"]["vmaf"]) / 100


def _compare(reference: Pixels, degraded: Pixels, report: Path) -> None:
    """The filter writes its report when the graph is freed, so the graph must not outlive this."""
    height, width = reference.shape[:2]
    graph = av.filter.Graph()
    metric = graph.add("libvmaf", log_path=str(report), log_fmt="json")
    metric.link_to(graph.add("buffersink"))
    inputs = []
    for index in range(2):
        inputs.append(
            graph.add_buffer(width=width, height=height, format="yuv420p", time_base=Fraction(1))
        )
        inputs[index].link_to(metric, 0, index)
    graph.configure()
    for source, frame in zip(inputs, (degraded, reference), strict=True):
        picture = av.VideoFrame.from_ndarray(to_i420(frame), format="yuv420p")
        picture.pts = 0
        source.push(picture)
        source.push(None)
    graph.pull()
