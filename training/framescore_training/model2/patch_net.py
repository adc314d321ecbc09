"""The patch branch: what blur, noise and encoders leave in 64x64 pixels of native luma."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layers import convolution

WIDTHS = (32, 64)


class PatchNet(nn.Module):
    """Maps [N, 1, H, W] levels (0 to 255) to [N, sum(WIDTHS)] features."""

    def __init__(self) -> None:
        super().__init__()
        self.high_pass = torch.tensor([[[[-1, -2, -1], [-2, 12, -2], [-1, -2, -1]]]]) / 64
        self.fine = nn.Sequential(convolution(2, 16, 4, 2), convolution(16, WIDTHS[0], stride=2))
        self.coarse = nn.Sequential(
            convolution(WIDTHS[0], 48, stride=2), convolution(48, WIDTHS[1])
        )

    def planes(self, levels: Tensor) -> Tensor:
        """Shape without contrast, and the faint residual that a strong edge would drown."""
        # As channels of one picture, the patches fill the runtime's vectors and need no padding.
        count, _, height, width = (int(size) for size in levels.shape)
        levels = levels.reshape(1, count, height, width)
        centred = levels - functional.adaptive_avg_pool2d(levels, 1)
        shape = centred / (functional.adaptive_avg_pool2d(centred * centred, 1) + 25).sqrt()
        residual = functional.conv2d(levels, self.high_pass.repeat(count, 1, 1, 1), groups=count)
        planes = (shape[:, :, 1:-1, 1:-1], 2 * functional.softsign(residual))
        return torch.cat([plane.reshape(count, 1, height - 2, width - 2) for plane in planes], 1)

    def forward(self, levels: Tensor) -> Tensor:
        planes = self.planes(levels)
        if self.training:
            planes = planes.contiguous(memory_format=torch.channels_last)
        fine = self.fine(planes)
        means = [functional.adaptive_avg_pool2d(maps, 1) for maps in (fine, self.coarse(fine))]
        return torch.cat(means, dim=1).flatten(1)
