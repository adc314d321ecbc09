"""The thumbnail branch: a small network that imitates ResNet-18's first three stages."""

import torch
from torch import Tensor, nn

from .layers import convolution

WIDTHS = (16, 48, 192)


class SceneNet(nn.Module):
    """Maps [N, 3, 224, 224] levels (0 to 255) to feature maps at strides 4, 8 and 16."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(convolution(3, 16, size=5, stride=2), nn.MaxPool2d(2))
        self.middle = nn.Sequential(convolution(16, 48, stride=2), convolution(48, 48))
        self.reduce = convolution(48, 96, stride=2)
        self.refine = nn.ModuleList([convolution(96, 96), convolution(96, 96)])
        self.widen = convolution(96, WIDTHS[2], size=1)

    def forward(self, levels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(levels - 115.0)
        middle = self.middle(fine)
        coarse = self.reduce(middle)
        for block in self.refine:
            coarse = coarse + block(coarse)
        return fine, middle, self.widen(coarse)

    def features(self, levels: Tensor) -> Tensor:
        """Every map's channel means, [N, sum(WIDTHS)]."""
        means = [nn.functional.adaptive_avg_pool2d(maps, 1) for maps in self(levels)]
        return torch.cat([mean.flatten(1) for mean in means], dim=1)
