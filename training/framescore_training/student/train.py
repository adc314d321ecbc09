"""Trains a student on batches that are drawn from the corpora."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from ..corpus.shards import Corpora
from ..files import whole
from ..workers import precision
from .losses import losses
from .muon import Optimiser
from .network import Student
from .vary import Batch, varied

CHECKPOINT_EVERY = 100
INPUTS = ("thumbnail", "patches")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stage:
    """One descent, whose learning rates end at zero."""

    steps: int
    batches: tuple[dict[str, int], dict[str, int]]  # groups from each corpus, at first and later
    first_share: float = 1  # of the steps
    pace: float = 1  # a factor on the learning rates


@lru_cache(maxsize=8)
def _order(total: int, epoch: int) -> NDArray[np.int64]:
    """Groups are made in no order, so the first round can read the disk from end to end."""
    return np.random.default_rng([total, epoch]).permutation(total) if epoch else np.arange(total)


def _batch(corpora: Corpora, stage: Stage, step: int) -> Batch:
    """The groups of one step. Each corpus is gone through in a new order every time round."""
    (first, second), change = stage.batches, round(stage.first_share * stage.steps)
    groups, later = [], max(step - change, 0)
    for name, count in (first if step < change else second).items():
        taken = (step - later) * first.get(name, 0) + later * second[name]
        size = len(corpora[name][0])
        total = size * len(corpora[name])
        for drawn in range(taken, taken + count):
            shard, group = divmod(int(_order(total, drawn // total)[drawn % total]), size)
            groups.append(corpora[name][shard][group])
    names = groups[0].dtype.names
    return {n: torch.from_numpy(np.concatenate([group[n] for group in groups])) for n in names}


def _batches(corpora: Corpora, stage: Stage, start: int) -> Iterator[tuple[int, Batch]]:
    """Each is read from the disk while the one before is learnt."""
    read = partial(_batch, corpora, stage)
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(read, start)
        for step in range(start, stage.steps):
            batch, coming = coming.result(), reader.submit(read, step + 1)
            yield step, batch


def initial(corpora: Corpora, stage: Stage, pretrained: bool) -> Student:
    """A student before its first step."""
    torch.manual_seed(0)
    student = Student(pretrained).eval()
    with torch.no_grad():
        batches = (_batch(corpora, stage, step) for step in range(12))
        features = [student.trunk(*(batch[name][::2] for name in INPUTS))[0] for batch in batches]
        student.head.standardise(torch.cat(features))
    return student


def train(student: Student, corpora: Corpora, stage: Stage, checkpoint: Path) -> None:
    """Takes the steps that `checkpoint` has not. A resumed run gives the same weights."""
    trunk, steps = student.trunk, stage.steps
    # The scene branch, which has most to forget, moves most slowly.
    rates = {trunk.scene: 0.0012, trunk.detail: 0.01, trunk.spots: 0.008, student.head: 0.008}
    optimisers = [
        Optimiser(part, steps, stage.pace * rate, stage.pace * rate / 4)
        for part, rate in rates.items()
    ]
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        student.load_state_dict(saved["student"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
    student.train()
    history: list[dict[str, float]] = []
    began = time.process_time()
    for step, drawn in _batches(corpora, stage, optimisers[0].taken):
        torch.manual_seed(step)
        batch = varied(drawn)
        with torch.autocast("cpu", torch.bfloat16, enabled=precision() is torch.bfloat16):
            features, _ = trunk(*(batch[name] for name in INPUTS))
        terms = losses(student.head(features, batch["coverage"]), batch)
        torch.stack(list(terms.values())).sum().backward()
        for optimiser in optimisers:
            optimiser.descend()
        history.append({name: term.item() for name, term in terms.items()})
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            with whole(checkpoint) as file:
                torch.save({"student": student.state_dict(), "optimisers": states}, file)
            means = ", ".join(f"{n} {np.mean([h[n] for h in history]):.3f}" for n in terms)
            spent = time.process_time() - began
            log.info("step %d of %d, %.0f s of CPU: %s", step + 1, steps, spent, means)
            history.clear()
    student.eval()
