"""Everything that the head sees of a frame, and a cache of it for each corpus."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from . import corpus, graph, patch_net, runtime, scene_net
from .handmade import PATCH_STATISTICS, SCENE_STATISTICS, PatchStatistics, SceneStatistics
from .sampler import Pixels

SCENE_FEATURES = sum(scene_net.WIDTHS) + SCENE_STATISTICS
PATCH_FEATURES = sum(patch_net.WIDTHS) + PATCH_STATISTICS
# The patch features that hold the finest second differences, one for each direction.
CURVATURES = [sum(patch_net.WIDTHS) + index for index in (3, 5, 7, 9)]
CORPORA = ("rated", "train", "validation", "mild")


class SceneFeatures(nn.Module):
    """Maps [N, 3, 224, 224] uint8 thumbnails to [N, SCENE_FEATURES]."""

    def __init__(self, work: Path) -> None:
        super().__init__()
        self.net, self.statistics = scene_net.SceneNet(), SceneStatistics()
        self.net.load_state_dict(torch.load(work / "scene.pt"))

    def forward(self, thumbnails: Tensor) -> Tensor:
        levels = thumbnails.float()
        return torch.cat([self.net.features(levels), self.statistics(levels)], dim=1)


class PatchFeatures(nn.Module):
    """Maps one frame's [16, 1, 64, 64] uint8 patches to [1, 16, PATCH_FEATURES]."""

    def __init__(self, work: Path) -> None:
        super().__init__()
        self.net, self.statistics = patch_net.PatchNet(), PatchStatistics()
        self.net.load_state_dict(torch.load(work / "patches.pt"))

    def forward(self, patches: Tensor) -> Tensor:
        levels = patches.float()
        return torch.cat([self.net(levels), self.statistics(levels)], dim=1)[None]


def _cache(branch: nn.Module, views: Pixels, path: Path) -> None:
    # ONNX Runtime is several times faster than PyTorch on networks this small.
    model = graph.trace(branch, {"view": np.array(views[0])}, "features")
    session = runtime.session(model.SerializeToString())
    np.save(path, np.concatenate([session.run(None, {"view": view})[0] for view in views]))


def cache_scenes(work: Path) -> None:
    """Writes every corpus's thumbnail features into `work`."""
    for name in CORPORA:
        views = corpus.load(work, name).thumbnails[:, None]
        _cache(SceneFeatures(work), views, work / f"{name}_scene_features.npy")


def cache_patches(work: Path) -> None:
    """Writes every corpus's patch features into `work`."""
    for name in CORPORA:
        views = corpus.load(work, name).patches
        _cache(PatchFeatures(work), views, work / f"{name}_patch_features.npy")
