"""The patch branch: what blur, noise and encoders leave in 32x32 pixels of luma.

It is matrix products alone, over squares of 4, 8 and 16 pixels that do not overlap. Convolutions of
one channel and many small pictures are what `rten` runs worst.
"""

import torch
from torch import Tensor, nn

from ..sampling.patches import PATCH
from ..sampling.view import GRID

WIDTHS = (48, 96, 128)
SQUARE = 4


class DetailBranch(nn.Module):
    """Maps [N, 49, 32, 32] levels from 0 to 255 to [N, width, 7, 7] features."""

    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = WIDTHS
        # Rows of four pixels in Z order: a square, then any four neighbours, lie side by side.
        rows = torch.arange(PATCH * PATCH // SQUARE).reshape(2, 2, 2, SQUARE, 2, 2, 2)
        self.order = rows.permute(0, 4, 1, 5, 2, 6, 3).flatten()
        self.without_mean = torch.eye(SQUARE**2) - 1 / SQUARE**2
        self.fine = nn.Linear(2 * SQUARE**2, fine)
        self.middle = nn.Linear(4 * fine, middle)
        self.refine = nn.Linear(middle, middle)
        self.coarse = nn.Linear(4 * middle, coarse)
        for layer in (self.fine, self.middle, self.refine, self.coarse):
            nn.init.kaiming_normal_(layer.weight)
        self.width = sum(WIDTHS) + 1

    def forward(self, levels: Tensor) -> Tensor:
        count = int(levels.shape[0]) * GRID**2
        levels = levels.reshape(count, -1, SQUARE).index_select(1, self.order).reshape(count, -1)
        centred = levels - levels.mean(dim=1, keepdim=True)
        contrast = ((centred * centred).mean(dim=1, keepdim=True) + 9).sqrt()
        # Shape without contrast, and the faint residual that a strong edge would drown.
        shape = (centred / contrast).reshape(-1, SQUARE**2)
        residual = centred.reshape(-1, SQUARE**2) @ self.without_mean
        fine = self.fine(torch.cat([shape, 2 * residual / (residual.abs() + 4)], dim=1)).relu()
        middle = self.middle(fine.reshape(-1, 4 * WIDTHS[0])).relu()
        middle = self.refine(middle).relu()
        coarse = self.coarse(middle.reshape(-1, 4 * WIDTHS[1])).relu()
        means = [_patch_means(maps, count) for maps in (fine, middle, coarse)]
        features = torch.cat([*means, contrast.log()], dim=1)
        return features.reshape(-1, GRID**2, self.width).transpose(1, 2).unflatten(2, (GRID, GRID))


def _patch_means(squares: Tensor, patches: int) -> Tensor:
    """A product, because `rten` is slow to take a mean over any axis but the last."""
    count = int(squares.shape[0]) // patches
    shares = torch.full((1, count), 1 / count)
    return (shares @ squares.reshape(patches, count, -1)).reshape(patches, -1)
