"""Finds reflections on print, from the features of a trained trunk.

Ordinary photos are full of real highlights that are no fault, and every reflection that training
can label is a made one. A network that is shown both learns to tell real from made, and then finds
no real glare. So one part here sees only print and finds reflections, and another, which cannot see
where they are, only says whether the picture is of print.
"""

import torch
from torch import Tensor, nn

from .head import DOUBT
from .scene import rectified

WIDTH = 32


class Reflections(nn.Module):
    """Maps [N, near, 14, 14] and [N, width, 7, 7] features to each tile's share under glare."""

    def __init__(self, near: int, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(near, 1, 1))
        self.register_buffer("spread", torch.ones(near, 1, 1))
        layers = rectified(near, WIDTH, size=1), rectified(WIDTH, WIDTH), nn.MaxPool2d(2)
        self.spots = nn.Sequential(*layers, nn.Conv2d(WIDTH, 1, 1))
        self.is_print = nn.Linear(width, 1)

    def forward(self, near: Tensor, features: Tensor) -> Tensor:
        shares = (self.spots((near - self.centre) / self.spread).sigmoid() - DOUBT) / (
            1 - 2 * DOUBT
        )
        whole = nn.functional.adaptive_avg_pool2d(features, 1).flatten(1)
        return shares.clamp(0, 1) * torch.sigmoid(self.is_print(whole))[:, :, None, None]
