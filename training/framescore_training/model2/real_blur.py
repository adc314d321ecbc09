"""Model-made blur labels for the rated photos, whose faults are real but unnamed.

Real camera shake, sharpened by the phone, looks little like a synthetic blur. A photo counts as
blurred to the degree that it is rated badly, lacks fine detail and is not badly exposed.
"""

import numpy as np
from numpy.typing import NDArray

from ..evaluation.metrics import ranks
from ..faults import simple as faults
from ..imaging.pixels import Pixels
from .corpus import FAULTS, RATED_VIEWS

KEEP_BLUR = [
    FAULTS.index(fault)
    for fault in (faults.underexposure, faults.overexposure, faults.haze, faults.shrinking)
]


def _fine_detail(patches: Pixels) -> NDArray[np.float32]:
    """Per patch and direction, the energy of second differences over the patch's contrast."""
    levels = patches[:, 0].astype(np.float32)
    energies = []
    for step in ((0, 1), (1, 0), (1, 1), (1, -1)):
        both = np.roll(levels, step, (1, 2)) + np.roll(levels, np.negative(step), (1, 2))
        energies.append(np.square(both / 2 - levels)[:, 1:-1, 1:-1].mean(axis=(1, 2)))
    return np.log((np.column_stack(energies) + 0.5) / (levels.var(axis=(1, 2))[:, None] + 4))


def estimate(labels: NDArray[np.void], patches: Pixels) -> NDArray[np.float64]:
    """Blur per photo, from its views' labels and patches."""
    curvatures = np.array([_fine_detail(view) for view in patches])
    # The sharpest patches decide, in the direction in which they are weakest.
    sharpness = np.quantile(curvatures, 0.75, axis=1).min(axis=1)
    softness = ranks(-sharpness.reshape(-1, RATED_VIEWS).mean(axis=1))
    scores = labels["scores"].reshape(len(softness), RATED_VIEWS, -1).mean(axis=1)
    poor = np.interp(scores[:, 0], (0.1, 0.35, 0.62), (0.92, 0.65, 0))
    soft = np.interp(softness / len(softness), (0.1, 0.6), (0, 1))
    return np.asarray(poor * soft * (1 - scores[:, 4:].max(axis=1) ** 2))


def fill(labels: NDArray[np.void], blur: NDArray[np.float64]) -> None:
    """Writes each photo's blur into those of its views that are as sharp as it is."""
    unchanged = (labels["rung"] == 0) | np.isin(labels["fault"], KEEP_BLUR)
    rows = unchanged & (labels["rated_index"] >= 0)
    labels["scores"][rows, 1] = blur[labels["rated_index"][rows]]
