"""The thumbnail branch: MobileNetV4-conv-small, which ImageNet has taught what things look like."""

from itertools import pairwise
from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..sampling.view import GRID

SOURCE = "mobilenetv4_conv_small.e2400_r224_in1k"
# Of the last layer's 960 channels. All of them would not fit the file.
LAST_WIDTH = 256


def by_tile(maps: Tensor) -> Tensor:
    """Each channel's mean in each tile."""
    return functional.avg_pool2d(maps, int(maps.shape[-1]) // GRID)


def rectified(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    """A convolution and a ReLU."""
    return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2), nn.ReLU(True))


class _Depthwise(torch.autograd.Function):
    """A depthwise layer with fixed weights. oneDNN's own gradients take most of a step."""

    @staticmethod
    def forward(context: Any, maps: Tensor, weight: Tensor, bias: Tensor, stride: int) -> Tensor:  # noqa: ANN401
        context.kept = weight, stride, maps.shape
        return functional.conv2d(maps, weight, bias, stride, weight.shape[-1] // 2, 1, len(weight))

    @staticmethod
    def backward(context: Any, slope: Tensor) -> tuple[Tensor | None, ...]:  # noqa: ANN401
        weight, stride, shape = context.kept
        if stride > 1:
            spread = torch.empty(shape, dtype=slope.dtype, memory_format=torch.channels_last)
            spread.zero_()[..., ::stride, ::stride] = slope
            slope = spread
        slope = slope.contiguous(memory_format=torch.channels_last)
        flipped, margin = weight.flip(2, 3).to(slope.dtype), weight.shape[-1] // 2
        return functional.conv2d(slope, flipped, None, 1, margin, 1, len(weight)), None, None, None


class _Folded(nn.Module):
    """A convolution and its batch norm, whose statistics stay as ImageNet left them."""

    def __init__(self, layer: nn.Conv2d, norm: nn.BatchNorm2d) -> None:
        super().__init__()
        self.stride, self.padding, self.groups = layer.stride[0], layer.padding, layer.groups
        gain = (norm.weight * (norm.running_var + norm.eps).rsqrt()).detach()
        self.register_buffer("gain", gain[:, None, None, None])
        self.weight = nn.Parameter(layer.weight.detach())
        self.bias = nn.Parameter((norm.bias - norm.running_mean * gain).detach())
        self.requires_grad_(self.groups == 1)

    def forward(self, maps: Tensor) -> Tensor:
        weight = self.weight * self.gain
        if self.groups > 1 and self.training:
            return _Depthwise.apply(maps, weight, self.bias, self.stride)
        return functional.conv2d(maps, weight, self.bias, self.stride, self.padding, 1, self.groups)


def _fold(module: nn.Module) -> None:
    for (name, layer), (next_name, norm) in pairwise(list(module.named_children())):
        if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            setattr(module, name, _Folded(layer, norm))
            setattr(module, next_name, norm.act)
    for child in module.children():
        _fold(child)


def _prune(blocks: nn.Sequential) -> None:
    """Halves the work of the depthwise layers.

    Two blocks go, and 5x5 kernels shrink to 3x3 of the same sum. Of the cuts that save as much,
    this one predicted the ratings best.
    """
    del blocks[3][4:]
    inward = torch.tensor([[1.0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 1]])
    for layer in (blocks[2][0].dw_start.conv, *blocks[3].modules()):
        if isinstance(layer, _Folded) and layer.weight.shape[-1] == 5:
            layer.weight.data, layer.padding = inward @ layer.weight.data @ inward.T, (1, 1)


class SceneBranch(nn.Module):
    """Maps [N, 3, 224, 224] levels to features at strides of 8 and 16, and of each tile."""

    width = 32 + 64 + 2 * 96 + 128 + LAST_WIDTH

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        model = timm.create_model(SOURCE, pretrained=pretrained)
        _fold(model)
        _prune(model.blocks)
        mean, deviation = (torch.tensor(model.pretrained_cfg[key]) for key in ("mean", "std"))
        self.centre = (255 * mean[:, None, None]).round()  # whole numbers are exact in bfloat16
        stem, last = model.conv_stem, model.blocks[-1][0].conv
        stem.weight.data /= 255 * deviation[:, None, None]
        last.weight.data, last.bias.data, last.gain = (
            values[:LAST_WIDTH] for values in (last.weight.data, last.bias.data, last.gain)
        )
        # Edges and colours need no tuning, and their gradients would cost the most.
        self.fixed = nn.Sequential(stem, model.bn1, model.blocks[0]).requires_grad_(False)
        self.stages = model.blocks[1:]

    def forward(self, levels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        maps = [self.fixed(levels - self.centre)]
        for stage in self.stages:
            maps.append(stage(maps[-1]))
        _, fine, middle, *coarse = maps
        strength = (by_tile(middle * middle) + 0.01).sqrt()
        return fine, middle, torch.cat([*map(by_tile, maps[:3]), strength, *coarse], dim=1)
