"""Joins the trained parts into the one ONNX file that the core embeds."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from ..export import graph
from ..export.runtime import OUTPUTS, VERSION_KEY
from .features import PatchFeatures, SceneFeatures
from .head import Head
from .sampler import sample

# Raise this with every change to the recipe: scores of different versions are not comparable.
VERSION = "2.0.0"


class _Whole(nn.Module):
    def __init__(self, work: Path) -> None:
        super().__init__()
        self.scene, self.patch, self.head = SceneFeatures(work), PatchFeatures(work), Head()
        self.head.load_state_dict(torch.load(work / "head.pt"))

    def forward(self, thumbnail: Tensor, patches: Tensor) -> Tensor:
        scene = self.scene(thumbnail)
        scores = self.head(scene, self.patch(patches, scene))
        # The runtime's sigmoid is an approximation that can leave 0 to 1 by a rounding error.
        return scores.clamp(0, 1).reshape(1, len(OUTPUTS))


def export(work: Path, destination: Path) -> None:
    """Writes the model."""
    view = sample(np.zeros((1, 1, 3), np.uint8))
    inputs = {"thumbnail": view.thumbnail[None], "patches": view.patches}
    model = graph.trace(_Whole(work), inputs, "scores")
    onnx.helper.set_model_props(model, {VERSION_KEY: VERSION})
    onnx.checker.check_model(model, full_check=True)
    destination.write_bytes(model.SerializeToString())
