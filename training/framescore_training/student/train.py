"""Trains a student: all of it on views, then its head alone, for longer, on cached features."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..corpus.shards import Corpora, Shard
from ..files import cached, whole
from . import prune
from .head import Prediction
from .losses import losses
from .muon import Optimiser
from .network import Student, Trunk
from .scene import Shape

# Groups in a batch, from each corpus.
BATCH = {"faults": 5, "rated": 2, "taught": 1}
HEAD_BATCH = {"faults": 20, "rated": 6, "taught": 2}
PRUNING_GROUPS = {"faults": 120, "rated": 200}
CHECKPOINT_EVERY = 50
INPUTS = ("thumbnail", "patches")

log = logging.getLogger(__name__)

Pick = tuple[str, int, int]  # a corpus, a shard and a group
Batch = dict[str, Tensor]


def _picks(corpora: Corpora, counts: dict[str, int], step: int) -> list[Pick]:
    """The groups of one step. Each corpus is gone through in a new order every time round."""
    picks = []
    for name, count in counts.items():
        size = len(corpora[name][0])
        total = size * len(corpora[name])
        for drawn in range(step * count, (step + 1) * count):
            group = int(_order(total, drawn // total)[drawn % total])
            picks.append((name, group // size, group % size))
    return picks


@lru_cache(maxsize=8)
def _order(total: int, epoch: int) -> NDArray[np.int64]:
    return np.random.default_rng([total, epoch]).permutation(total)


def _batch(corpora: Corpora, picks: Sequence[Pick], skip: Sequence[str] = ()) -> Batch:
    groups = [corpora[name][shard][group] for name, shard, group in picks]
    names = [name for name in groups[0].dtype.names if name not in skip]
    return {n: torch.from_numpy(np.concatenate([group[n] for group in groups])) for n in names}


def _optimiser(module: nn.Module, steps: int, rate: float, adam_rate: float) -> Optimiser:
    """Muon takes the matrices, but for those with a few outputs, which are no hidden layer."""
    return Optimiser(module, steps, rate, adam_rate, lambda w: w.ndim > 1 and len(w) >= 16)


def _descend(
    student: Student,
    optimisers: list[Optimiser],
    forward: Callable[[int], tuple[Prediction, Batch]],
    checkpoint: Path,
) -> None:
    """Takes the steps that `checkpoint` has not. A resumed run gives the same weights."""
    steps = optimisers[0].steps
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        student.load_state_dict(saved["student"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
    student.train()
    history: list[dict[str, float]] = []
    start = time.process_time()
    for step in range(optimisers[0].taken, steps):
        torch.manual_seed(step)
        terms = losses(*forward(step))
        torch.stack(list(terms.values())).sum().backward()
        for optimiser in optimisers:
            optimiser.descend()
        history.append({name: term.item() for name, term in terms.items()})
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            with whole(checkpoint) as file:
                torch.save({"student": student.state_dict(), "optimisers": states}, file)
            means = ", ".join(f"{n} {np.mean([h[n] for h in history]):.3f}" for n in terms)
            spent = time.process_time() - start
            log.info(
                "%s %d of %d, %.0f s of CPU: %s", checkpoint.stem, step + 1, steps, spent, means
            )
            history.clear()
    student.eval()


def initial(shape: Shape, corpora: Corpora, folder: Path) -> Student:
    """A student before its first step."""
    torch.manual_seed(0)
    student, path = Student(shape), folder / "initial.pt"
    if not path.exists():
        batch = _batch(corpora, _picks(corpora, PRUNING_GROUPS, 0))
        thumbnails, patches = (batch[name][2::4] for name in INPUTS)
        if shape.pretrained:
            prune.prune(student.trunk.scene, prune.pretrained(), thumbnails / 255)
        with torch.no_grad():
            student.head.standardise(student.trunk(thumbnails[::3], patches[::3]))
        with whole(path) as file:
            torch.save(student.state_dict(), file)
    student.load_state_dict(torch.load(path))
    return student


def train_whole(student: Student, shape: Shape, corpora: Corpora, steps: int, folder: Path) -> None:
    """Trains every weight. Pretrained ones move more slowly."""

    def forward(step: int) -> tuple[Prediction, Batch]:
        batch = _batch(corpora, _picks(corpora, BATCH, step))
        features = student.trunk(*(batch[name] for name in INPUTS))
        return student.head(features, batch["coverage"]), batch

    optimisers = [
        _optimiser(student.trunk.scene, steps, 0.003 if shape.pretrained else 0.01, 0.001),
        _optimiser(student.trunk.detail, steps, 0.025, 0.003),
        _optimiser(student.head, steps, 0.012, 0.003),
    ]
    _descend(student, optimisers, forward, folder / "whole.pt")


def _features(trunk: Trunk, shard: Shard) -> NDArray[np.float16]:
    with torch.no_grad():
        groups = [trunk(*(torch.tensor(group[name].copy()) for name in INPUTS)) for group in shard]
    return torch.stack(groups).half().numpy()


def train_head(student: Student, corpora: Corpora, steps: int, folder: Path) -> None:
    """Trains the head further. Without the trunk, a view costs a twentieth as much."""
    features = {
        name: [
            cached(folder / name / f"{index:05}.npy", partial(_features, student.trunk, shard))
            for index, shard in enumerate(shards)
        ]
        for name, shards in corpora.items()
    }

    def forward(step: int) -> tuple[Prediction, Batch]:
        picks = _picks(corpora, HEAD_BATCH, step)
        batch = _batch(corpora, picks, skip=INPUTS)
        tiles = np.concatenate([features[name][shard][group] for name, shard, group in picks])
        return student.head(torch.from_numpy(tiles).float(), batch["coverage"]), batch

    _descend(student, [_optimiser(student.head, steps, 0.008, 0.002)], forward, folder / "head.pt")
