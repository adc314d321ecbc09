"""The patch branch: what blur, noise and encoders leave in 32x32 pixels of luma.

The patches are laid out as one picture, on which both engines run a convolution far faster than on
49 small ones.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..sampling.patches import PATCH
from ..sampling.view import GRID
from .scene import by_tile, rectified

WIDTHS = (32, 48)


def mosaic(patches: Tensor) -> Tensor:
    """Lays [N, 49, 32, 32] patches out as [N, 1, 224, 224], each in its tile."""
    tiled = patches.reshape(-1, GRID, PATCH, PATCH).transpose(1, 2)
    return tiled.reshape(-1, 1, GRID * PATCH, GRID * PATCH)


class DetailBranch(nn.Module):
    """Maps [N, 49, 32, 32] levels to [N, width, 7, 7] features."""

    width = sum(WIDTHS) + 1

    def __init__(self) -> None:
        super().__init__()
        fine, coarse = WIDTHS
        # A blank rim keeps the step from one patch to the next from passing for an edge.
        self.inside = functional.pad(torch.ones(PATCH - 2, PATCH - 2), (1, 1, 1, 1))
        self.fine = nn.Sequential(rectified(2, 16, 4, 2), rectified(16, fine, stride=2))
        self.coarse = nn.Sequential(rectified(fine, 48, stride=2), rectified(48, coarse, stride=2))

    def forward(self, levels: Tensor) -> Tensor:
        centred = levels - functional.adaptive_avg_pool2d(levels, 1)
        contrast = (functional.adaptive_avg_pool2d(centred * centred, 1) + 25).sqrt()
        # Shape without contrast, and the faint residual that a strong edge would drown.
        smooth = functional.avg_pool2d(functional.avg_pool2d(levels, 2, 1, 1), 2, 1)
        residual = levels - smooth
        shape, residual = centred / contrast * self.inside, residual / (residual.abs() + 4)
        planes = torch.cat([mosaic(shape), mosaic(residual * (2 * self.inside))], dim=1)
        if self.training:
            planes = planes.contiguous(memory_format=torch.channels_last)
        fine = self.fine(planes)
        contrast = contrast.log().reshape(-1, 1, GRID, GRID)
        return torch.cat([by_tile(fine), by_tile(self.coarse(fine)), contrast], dim=1)
