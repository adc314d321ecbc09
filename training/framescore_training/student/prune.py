"""Starts the thumbnail branch from ImageNet's ResNet-18, without a step of gradient descent.

Layer by layer, it keeps the channels that say most about the rest, and solves by least squares for
the weights that reproduce them from what the narrow network has computed so far.
"""

from collections.abc import Sequence

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from .scene import SceneBranch

SOURCE = "resnet18.a1_in1k"
RIDGE = 0.003
CHUNK = 16
MOST_ROWS = 40_000


def pretrained() -> nn.Module:
    """Downloads the network to prune."""
    return timm.create_model(SOURCE, pretrained=True).eval()


def _rows(maps: Tensor, step: int) -> Tensor:
    return maps.flatten(2)[:, :, ::step].transpose(1, 2).flatten(0, 1)


def _choose(activations: Tensor, count: int) -> list[int]:
    """Greedily, the channels that explain most of the others' variance."""
    left = torch.cov(activations.T).double()
    chosen: list[int] = []
    for _ in range(count):
        gain = left.square().sum(dim=0) / (left.diagonal() + 1e-6)
        gain[chosen] = -1
        best = int(gain.argmax())
        chosen.append(best)
        left = left - torch.outer(left[best], left[best]) / (left[best, best] + 1e-9)
    return chosen


def fit(layers: Sequence[tuple[nn.Conv2d, Tensor]], wanted: Tensor) -> None:
    """Makes the layers' summed outputs, given their inputs, approach channels of `wanted`.

    The first layer takes the bias. Channels get unit variance, which a ReLU passes on unchanged.
    """
    step = wanted[:, 0].numel() // MOST_ROWS | 1
    target = _rows(wanted, step)
    target = target[:, _choose(target.relu(), layers[0][0].out_channels)]
    target = target / (target.std(dim=0) + 1e-6)

    def windows(layer: nn.Conv2d, inputs: Tensor) -> Tensor:
        geometry = (layer.kernel_size, 1, layer.padding, layer.stride)
        return torch.cat(
            [_rows(functional.unfold(some, *geometry), step) for some in inputs.split(CHUNK)]
        )

    design = torch.cat([windows(*layer) for layer in layers], dim=1)
    centre = design.mean(dim=0)
    design -= centre
    gram = (design.T @ design).double()
    gram += RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
    solution = torch.linalg.solve(gram, (design.T @ target).double()).float()
    parts = solution.split([layer.weight[0].numel() for layer, _ in layers])
    for (layer, _), part in zip(layers, parts, strict=True):
        layer.weight.copy_(part.T.reshape(layer.weight.shape))
    layers[0][0].bias.copy_(target.mean(dim=0) - centre @ solution)


def prune(branch: SceneBranch, source: nn.Module, thumbnails: Tensor) -> None:
    """Sets the branch's weights from `source`, on [N, 3, 224, 224] levels from 0 to 1."""
    with torch.no_grad():
        ours = branch.prepare(thumbnails)
        theirs = source.bn1(source.conv1(ours))
        fit([(branch.stem, ours)], theirs)
        ours = source.maxpool(branch.stem(ours)).relu()
        theirs = source.maxpool(theirs).relu()
        stages = (source.layer1, source.layer2, source.layer3, source.layer4)
        for block, (original, dropped) in zip(branch.blocks, stages, strict=False):
            middle = original.bn1(original.conv1(theirs))
            fit([(block.first, ours)], middle)
            skipped = original.downsample(theirs) if original.downsample else theirs
            theirs = original.bn2(original.conv2(middle.relu())) + skipped
            fit([(block.second, block.first(ours).relu()), (block.shortcut, ours)], theirs)
            ours, theirs = block(ours), dropped(theirs.relu())
