"""What two pretrained networks, both Apache-2.0, see in a picture.

SigLIP knows what it shows. MobileNetV3 sees it at the size at which people rated their photos.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import timm
import torch
from PIL import Image
from torch import Tensor, nn

from ..imaging.pixels import Floats, Pixels
from ..sampling.view import GRID
from ..workers import precision

SIGLIP = "google/siglip-base-patch16-224"
MOBILENET = "mobilenetv3_large_100.ra_in1k"
# SigLIP's later layers add nothing to the prediction of ratings.
LAYERS = (2, 4, 5, 7)
RATED_SIDE = 500


class Features(NamedTuple):
    """`whole` starts with the mean of `tiles`."""

    whole: Floats
    tiles: Floats  # [49, LAYERS x 768], row by row


@cache
def _models() -> tuple[nn.Module, nn.Module]:
    from transformers import SiglipVisionModel  # only a real run needs it

    siglip = SiglipVisionModel.from_pretrained(SIGLIP)
    mobilenet = timm.create_model(MOBILENET, pretrained=True).to(memory_format=torch.channels_last)
    # Cast once here: autocast would cast the weights again for every picture.
    kind = precision()
    return getattr(siglip, "vision_model", siglip).to(kind).eval(), mobilenet.to(kind).eval()


def _levels(frame: Pixels, side: int, model: nn.Module, centre: float, spread: float) -> Tensor:
    small = np.array(Image.fromarray(frame).resize((side, side), Image.Resampling.BICUBIC))
    levels = torch.from_numpy(small)[None].permute(0, 3, 1, 2)
    return ((levels - centre) / spread).to(next(model.parameters()).dtype)


@torch.inference_mode()
def subject(frame: Pixels) -> Floats:
    """SigLIP's pooled output, which is alike for two photos of one scene."""
    siglip, _ = _models()
    return siglip(_levels(frame, 224, siglip, 127.5, 127.5)).pooler_output[0].float().numpy()


@torch.inference_mode()
def describe(frame: Pixels) -> Features:
    """SigLIP's tokens by tile, and the mean and deviation of each of MobileNet's stages."""
    siglip, mobilenet = _models()
    tokens, kept = siglip.embeddings(_levels(frame, 224, siglip, 127.5, 127.5)), []
    for index, layer in enumerate(siglip.encoder.layers[: LAYERS[-1] + 1]):
        tokens = layer(tokens, None)
        if index in LAYERS:
            kept.append(tokens.float().reshape(GRID, 2, GRID, 2, -1).mean((1, 3)).flatten(0, 1))
    tiles = torch.cat(kept, dim=1)
    maps = mobilenet.bn1(mobilenet.conv_stem(_levels(frame, RATED_SIDE, mobilenet, 115, 57.5)))
    maps, whole = mobilenet.blocks[0](maps), [tiles.mean(dim=0)]
    for stage in mobilenet.blocks[1:]:
        maps = stage(maps)
        values = maps[0].permute(1, 2, 0).flatten(0, 1).float()
        mean = values.mean(dim=0)
        whole += [mean, ((values - mean).square().mean(dim=0) + 1e-4).sqrt()]
    return Features(torch.cat(whole).numpy(), tiles.numpy())
