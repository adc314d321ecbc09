"""SigLIP's features of a picture (`google/siglip-base-patch16-224`, Apache-2.0)."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import nn

from ..data import sources
from ..files import cached
from ..imaging.pixels import Floats, Pixels

SOURCE = "google/siglip-base-patch16-224"
BATCH = 8


@cache
def _model() -> nn.Module:
    from transformers import SiglipVisionModel  # only a real run needs it

    return SiglipVisionModel.from_pretrained(SOURCE).eval()


def features(frames: Sequence[Pixels]) -> Floats:
    """[frames, 13, 768]: the mean of each layer's tokens, then the pooled output."""
    small = [Image.fromarray(f).resize((224, 224), Image.Resampling.BICUBIC) for f in frames]
    levels = torch.from_numpy(np.array(small)).permute(0, 3, 1, 2) / 127.5 - 1
    with torch.inference_mode():
        output = _model()(pixel_values=levels, output_hidden_states=True)
    means = [tokens.mean(dim=1) for tokens in output.hidden_states[1:]]
    return torch.stack([*means, output.pooler_output], dim=1).numpy()


def of_files(paths: Sequence[Path], folder: Path) -> Floats:
    """The features of each picture, kept in `folder`."""

    def batch(start: int) -> Floats:
        return features([sources.load(path) for path in paths[start : start + BATCH]])

    starts = range(0, len(paths), BATCH)
    return np.concatenate([cached(folder / f"{at:05}.npy", partial(batch, at)) for at in starts])
