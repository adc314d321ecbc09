"""The thumbnail branch: a small network that imitates two large ones."""

import torch
from torch import Tensor, nn

from .layers import convolution

WIDTHS = (16, 48, 192)
CONTEXT_BLOCKS = 3


def _context(width: int) -> nn.Sequential:
    """A wide view for few weights. It starts as a block that adds nothing."""
    last = nn.BatchNorm2d(width)
    nn.init.zeros_(last.weight)
    return nn.Sequential(
        nn.Conv2d(width, width, 7, padding=3, groups=width, bias=False),
        convolution(width, 2 * width, size=1),
        nn.Conv2d(2 * width, width, 1, bias=False),
        last,
    )


class SceneNet(nn.Module):
    """Maps [N, 3, 224, 224] levels (0 to about 255) to feature maps at strides 4, 8 and 16."""

    def __init__(self, context_blocks: int = CONTEXT_BLOCKS) -> None:
        super().__init__()
        self.fine = nn.Sequential(convolution(3, 16, size=5, stride=2), nn.MaxPool2d(2))
        self.middle = nn.Sequential(convolution(16, 48, stride=2), convolution(48, 48))
        self.reduce = convolution(48, 96, stride=2)
        self.refine = nn.ModuleList([convolution(96, 96), convolution(96, 96)])
        self.context = nn.ModuleList(_context(96) for _ in range(context_blocks))
        self.widen = convolution(96, WIDTHS[2], size=1)

    def forward(self, levels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        fine = self.fine(levels - 115.0)
        middle = self.middle(fine)
        coarse = self.reduce(middle)
        for block in (*self.refine, *self.context):
            coarse = coarse + block(coarse)
        return fine, middle, self.widen(coarse)

    def features(self, levels: Tensor) -> Tensor:
        """Every map's channel means, [N, sum(WIDTHS), 1, 1]."""
        means = [nn.functional.adaptive_avg_pool2d(maps, 1) for maps in self(levels)]
        return torch.cat(means, dim=1)
