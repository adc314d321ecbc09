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
        self.high_pass = torch.tensor([[[[-1, -2, -1], [-2, 12, -2], [-1, -2, -1]]]]) / 16
        self.fine = nn.Sequential(convolution(2, 16, 4, 2), convolution(16, WIDTHS[0], stride=2))
        self.coarse = nn.Sequential(
            convolution(WIDTHS[0], 48, stride=2), convolution(48, WIDTHS[1])
        )

    def planes(self, levels: Tensor) -> Tensor:
        """Shape without contrast, and the faint residual that a strong edge would drown."""
        centred = levels - levels.mean((2, 3), keepdim=True)
        shape = centred / ((centred * centred).mean((2, 3), keepdim=True) + 25).sqrt()
        residual = functional.conv2d(levels, self.high_pass)
        return torch.cat([shape[:, :, 1:-1, 1:-1], 2 * residual / (residual.abs() + 4)], dim=1)

    def forward(self, levels: Tensor) -> Tensor:
        planes = self.planes(levels)
        if self.training:
            planes = planes.contiguous(memory_format=torch.channels_last)
        fine = self.fine(planes)
        means = [functional.adaptive_avg_pool2d(maps, 1) for maps in (fine, self.coarse(fine))]
        return torch.cat([mean.flatten(1) for mean in means], dim=1)
