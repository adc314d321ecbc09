"""Trains the patch branch to name and grade synthetic faults. It sees no rating."""

import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ..data.scenes import Kind
from ..student.muon import Optimiser
from . import corpus
from .patch_net import WIDTHS, PatchNet
from .pooling import PatchPooling
from .sampler import PATCHES

FRAMES = 32
PATCHES_SEEN = 4

log = logging.getLogger(__name__)


class Round(NamedTuple):
    """The first `steps` steps of a schedule whose rate would reach zero at `horizon`."""

    seed: int
    steps: int
    horizon: int
    rate: float


EXPLORE = Round(seed=6, steps=7_000, horizon=15_000, rate=0.01)
SETTLE = Round(seed=13, steps=2_500, horizon=2_500, rate=0.005)


def train_round(work: Path, plan: Round, resume: bool) -> None:
    """Trains the branch under a new, temporary head."""
    torch.manual_seed(plan.seed)
    random = np.random.default_rng(plan.seed)
    train = corpus.load(work, "train")
    labels = np.array(train.labels)
    # Blur, noise, compression, the share of quality left, and whether it is a screen.
    targets = torch.tensor(
        np.column_stack([labels["scores"][:, 1:4], labels["kept"], labels["kind"] == Kind.SCREEN])
    )
    weights = torch.tensor([1.0, 0.7, 1.5, 1.0, 0.1]) * ~targets.isnan()
    targets = targets.nan_to_num()
    # Faults that patches show get most of the steps.
    odds = 0.4 + (targets[:, :3].amax(1) > 0.05).numpy() * 0.4 + (labels["rung"] == 0) * 0.3
    order = random.choice(len(labels), (plan.horizon, FRAMES), p=odds / odds.sum())

    net = PatchNet().to(memory_format=torch.channels_last)
    if resume:
        net.load_state_dict(torch.load(work / "patches.pt"))
    head = nn.Sequential(
        PatchPooling(sum(WIDTHS), 64, bound=3), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 5)
    )
    optimiser = Optimiser(nn.ModuleList([net, head]), plan.horizon, plan.rate, 3e-3)
    running = torch.zeros(5)
    for step, rows in enumerate(order[: plan.steps], start=1):
        seen = random.random((FRAMES, PATCHES)).argsort(axis=1)[:, :PATCHES_SEEN]
        levels = torch.from_numpy(train.patches[rows[:, None], seen]).flatten(0, 1).float()
        levels = levels.flip([axis for axis in (2, 3) if random.random() < 0.5])
        if random.random() < 0.5:
            levels = levels.transpose(2, 3)
        if random.random() < 0.3:
            levels = 255 - levels
        logits = head(net(levels).reshape(FRAMES, PATCHES_SEEN, -1))
        loss = functional.binary_cross_entropy_with_logits(logits, targets[rows], weights[rows])
        optimiser.step(loss)
        running += ((logits.detach().sigmoid() - targets[rows]).abs() * (weights[rows] > 0)).mean(0)
        if step % 500 == 0 or step == plan.steps:
            log.info("step %d: mean errors %s", step, running / 500)
            running.zero_()
            torch.save(net.state_dict(), work / "patches.pt")


def train_patches(work: Path) -> None:
    """Writes `patches.pt` into `work`."""
    train_round(work, EXPLORE, resume=False)
    train_round(work, SETTLE, resume=True)
