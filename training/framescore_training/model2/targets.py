"""How well the model ranks and names, beside the baselines, on one part of the data."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..data import sources
from ..data.sources import Part
from ..evaluation.frames import PLAIN_DEFECTS, coded_streams
from ..evaluation.metrics import auc, spearman, spearman_interval
from ..export.runtime import Scores
from ..faults.simple import DEFECTS
from ..imaging import encoders, optics
from ..imaging.pixels import Pixels

Scorer = Callable[[Pixels], Scores]
Baseline = Callable[[Pixels], float]
Row = tuple[str, ...]


def _table(
    frames: Iterable[Pixels], model: Scorer, baselines: list[Baseline]
) -> NDArray[np.float64]:
    """Per frame: quality, each baseline, and last the highest defect."""
    rows = []
    for frame in frames:
        scores = model(frame)
        rows.append([scores[0], *(baseline(frame) for baseline in baselines), scores[1:].max()])
    return np.array(rows, dtype=np.float64)


def _correlations(name: str, table: NDArray[np.float64], truth: list[float]) -> Row:
    ours, *others = (f"{spearman(column, truth):.3f}" for column in table.T[:-1])
    low, high = spearman_interval(table[:, 0], truth)
    return f"{name} (n={len(truth)})", f"{ours} ({low:.2f} to {high:.2f})", *others


def ratings(data: Path, part: Part, model: Scorer, baselines: list[Baseline]) -> Iterator[Row]:
    """Agreement with people on phone photos."""
    photos = sources.rated(data, part)
    if photos:
        table = _table((sources.load(photo.path) for photo in photos), model, baselines)
        yield _correlations("Spearman with ratings", table, [photo.opinion for photo in photos])


def streams(data: Path, part: Part, model: Scorer, baselines: list[Baseline]) -> Iterator[Row]:
    """Agreement with VMAF on 1080x1080 frames scaled down, H.265-coded and scaled up again."""
    truth = []

    def coded() -> Iterator[Pixels]:
        for frame, fidelity in coded_streams(data, part):
            truth.append(fidelity)
            yield frame

    yield _correlations("Spearman with VMAF, H.265", _table(coded(), model, baselines), truth)


def screens(data: Path, part: Part, model: Scorer, baselines: list[Baseline]) -> Iterator[Row]:
    """Telling clean screens from degraded ones, across different screens."""
    frames = [sources.load(path) for path in sources.screens(data, part)]
    clean = _table(frames, model, baselines)
    for name, degraded in (
        ("blur of sigma 2", (optics.gaussian(frame, 2) for frame in frames)),
        ("H.264 at QP 42", (encoders.h264(frame, 42) for frame in frames)),
    ):
        columns = zip(clean.T[:-1], _table(degraded, model, baselines).T[:-1], strict=True)
        yield f"AUC, screens, {name} (n={len(frames)})", *(f"{auc(*pair):.3f}" for pair in columns)
    # The core gives a blank frame a quality of exactly 0.
    passed = (clean[:, -1] <= 0.5) & (clean[:, 0] > 0)
    dark = np.array([frame.mean() < 90 for frame in frames])
    yield "clean screens with no defect above 0.5", f"{passed.sum()} of {len(passed)}"
    yield "of these, dark screens", f"{passed[dark].sum()} of {dark.sum()}"


def defects(data: Path, part: Part, model: Scorer) -> Iterator[Row]:
    """Naming the one defect of a photo."""
    random = np.random.default_rng(11)
    named: dict[str, list[bool]] = {name: [] for name in DEFECTS}
    for path in sources.photos(data, part):
        for name, degrade in PLAIN_DEFECTS:
            scores = model(degrade(sources.load(path), random))
            named[name].append(DEFECTS[scores[1:].argmax()] == name)
    named["any defect"] = [hit for hits in named.values() for hit in hits]
    for name, hits in named.items():
        yield f"photos where {name} is named", f"{sum(hits)} of {len(hits)}"
