"""Fits the head on cached features: to the labels, and to behave along ladders and twins."""

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from . import corpus, faults
from .corpus import FAULTS, LADDER, RUNGS
from .head import Head

STEPS = 4_000
LADDERS = 32
RATED = 32
NO_BLUR = (FAULTS.index(faults.haze), FAULTS.index(faults.shrinking))

log = logging.getLogger(__name__)


class Cached(NamedTuple):
    """A corpus's features and labels."""

    scene: Tensor
    patches: Tensor
    labels: NDArray[np.void]


def cached(work: Path, name: str) -> Cached:
    """Loads a corpus's features."""
    scene, patches = (
        torch.from_numpy(np.load(work / f"{name}_{branch}_features.npy"))
        for branch in ("scene", "patch")
    )
    return Cached(scene, patches, np.array(corpus.load(work, name).labels))


def _distance(scores: Tensor, targets: Tensor) -> Tensor:
    """A robust error per score; zero where the target is unknown."""
    known = torch.where(targets.isnan(), scores.detach(), targets)
    return functional.smooth_l1_loss(scores, known, beta=0.1, reduction="none")


def _behaviour(scores: Tensor, labels: NDArray[np.void]) -> Tensor:
    """Penalises [ladders, LADDER, 6] scores that rise with a fault or differ between twins."""
    rungs = scores[:, :RUNGS]
    rise = (rungs[:, 1:, 0] - rungs[:, :-1, 0]).relu().mean()
    originals = rungs[np.arange(len(rungs)), labels["rung"][:, -1].astype(np.int64)]
    flicker = (scores[:, -1] - originals).abs().mean(0) @ torch.tensor([1.0, *[0.4] * 5])
    harmless = torch.from_numpy(np.isin(labels["fault"][:, :1], NO_BLUR))
    false_blur = ((rungs[:, 1:, 1] - rungs[:, :1, 1]).relu() * harmless).mean()
    return 4 * rise + flicker + 3 * false_blur


def train_head(work: Path) -> None:
    """Writes `head.pt` into `work`."""
    torch.manual_seed(7)
    random = np.random.default_rng(7)
    train, rated = cached(work, "train"), cached(work, "rated")
    head = Head()
    head.scene_scale.fit(train.scene)
    head.patch_scale.fit(train.patches)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, STEPS, pct_start=0.1)
    for _ in range(STEPS):
        firsts = LADDER * random.integers(len(train.labels) // LADDER, size=LADDERS)
        rows = (firsts[:, None] + np.arange(LADDER)).ravel()
        picks = random.integers(len(rated.labels), size=RATED)
        labels = np.concatenate([train.labels[rows], rated.labels[picks]])
        scores = head(
            torch.cat([train.scene[rows], rated.scene[picks]]),
            torch.cat([train.patches[rows], rated.patches[picks]]),
        )
        errors = _distance(scores, torch.tensor(labels["scores"].copy())).mean(0)
        loss = errors @ torch.tensor([3.0, 1, 1, 1, 1, 1]) + _behaviour(
            scores[: len(rows)].reshape(LADDERS, LADDER, -1),
            labels[: len(rows)].reshape(LADDERS, LADDER),
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    torch.save(head.state_dict(), work / "head.pt")
