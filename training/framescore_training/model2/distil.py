"""Trains the thumbnail branch to reproduce the teacher's features. It sees no rating."""

import logging
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ..student.muon import Optimiser
from .scene_net import WIDTHS, SceneNet

STEPS = 9_000
BATCH = 16

log = logging.getLogger(__name__)


def _whitening(pooled: Tensor) -> Tensor:
    """Evens out the pooled features' components halfway, much as a ridge head weighs them."""
    variances, axes = torch.linalg.eigh(torch.cov(pooled.T))
    scales = (variances + 0.1 * variances.mean()) ** -0.25
    return axes * scales / (variances * scales**2).mean().sqrt()


def distil(work: Path) -> None:
    """Writes `scene.pt` into `work`."""
    torch.manual_seed(2)
    random = np.random.default_rng(2)
    inputs, middle, coarse = (
        np.load(work / f"teacher_{name}.npy", mmap_mode="r")
        for name in ("inputs", "middle", "coarse")
    )
    some = torch.tensor(coarse[:2000]).float()
    centre, spread = some.mean((0, 1, 2)), some.std((0, 1, 2))
    spread = spread + 0.2 * spread.mean()
    whitening = _whitening((some.mean((1, 2)) - centre) / spread)
    del some

    net = SceneNet(context_blocks=0).to(memory_format=torch.channels_last)
    to_middle = nn.Linear(WIDTHS[1], middle.shape[-1])
    to_coarse = nn.Linear(WIDTHS[2], coarse.shape[-1])
    optimiser = Optimiser(nn.ModuleList([net, to_middle, to_coarse]), STEPS, 0.015, 3e-3)
    running = torch.zeros(3)
    for step in range(1, STEPS + 1):
        rows = random.integers(len(inputs), size=BATCH)
        levels = torch.from_numpy(inputs[rows]).contiguous(memory_format=torch.channels_last)
        _, second, third = (maps.permute(0, 2, 3, 1) for maps in net(levels.float()))
        error = to_coarse(third) - (torch.from_numpy(coarse[rows]).float() - centre) / spread
        losses = torch.stack(
            [
                nn.functional.mse_loss(to_middle(second), torch.from_numpy(middle[rows]).float()),
                error.square().mean(),
                (error.mean((1, 2)) @ whitening).square().mean(),
            ]
        )
        optimiser.step(losses @ torch.tensor([0.25, 1.0, 0.25]))
        running += losses.detach()
        if step % 250 == 0 or step == STEPS:
            log.info("step %d: middle, coarse and pooled loss %s", step, running / 250)
            running.zero_()
            torch.save(net.state_dict(), work / "scene.pt")
