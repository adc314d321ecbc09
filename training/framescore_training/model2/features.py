"""Everything that the head sees of a frame, and a cache of it for each corpus."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..export import graph, runtime
from . import coach, corpus, exposure, patch_net, scene_net

# A thumbnail's features, in order. A change of gain moves only the last two groups.
SCENE_FEATURES = sum(scene_net.WIDTHS) + exposure.TONES
LIGHT_FEATURES = exposure.LEVELS + 1
PATCH_FEATURES = sum(patch_net.WIDTHS)
CORPORA = ("rated", "train", "validation", "mild", "plain", "streams")


class SceneFeatures(nn.Module):
    """Maps [N, 3, 224, 224] uint8 thumbnails to [N, SCENE_FEATURES + LIGHT_FEATURES].

    The last feature is the logarithm of the brightness.
    """

    def __init__(self, work: Path) -> None:
        super().__init__()
        self.net, self.levels = coach.load(work)[0], exposure.Levels()

    def forward(self, thumbnails: Tensor) -> Tensor:
        levels = thumbnails.float()
        small = exposure.shrunk(levels)
        light = exposure.brightness(small)
        learned = self.net.features(exposure.evenly_lit(levels, light))
        parts = [learned, exposure.tones(small, light), self.levels(small), light.log()]
        return torch.cat(parts, dim=1).flatten(1)


class PatchFeatures(nn.Module):
    """Maps one frame's [16, 1, 64, 64] uint8 patches to [1, 16, PATCH_FEATURES].

    They are lit as the thumbnail is, whose [1, ...] features give the brightness.
    """

    def __init__(self, work: Path) -> None:
        super().__init__()
        self.net = patch_net.PatchNet()
        self.net.load_state_dict(torch.load(work / "patches.pt"))

    def forward(self, patches: Tensor, scene: Tensor) -> Tensor:
        return self.net(exposure.evenly_lit(patches.float(), scene[:, -1].exp()))[None]


def _cache(branch: nn.Module, path: Path, **inputs: NDArray[np.generic]) -> None:
    def row(index: int) -> dict[str, NDArray[np.generic]]:
        return {name: np.array(values[index]) for name, values in inputs.items()}

    # ONNX Runtime is several times faster than PyTorch on networks this small.
    session = runtime.session(graph.trace(branch, row(0), "features").SerializeToString())
    count = min(map(len, inputs.values()))
    np.save(path, np.concatenate([session.run(None, row(index))[0] for index in range(count)]))


def cache(work: Path) -> None:
    """Writes every corpus's features into `work`."""
    for name in CORPORA:
        views = corpus.load(work, name)
        scenes, patches = (work / f"{name}_{branch}_features.npy" for branch in ("scene", "patch"))
        _cache(SceneFeatures(work), scenes, thumbnails=views.thumbnails[:, None])
        _cache(PatchFeatures(work), patches, patches=views.patches, scene=np.load(scenes)[:, None])


class Cached(NamedTuple):
    """A corpus's features and labels."""

    scene: Tensor
    patches: Tensor
    labels: NDArray[np.void]


def cached(work: Path, *names: str) -> Cached:
    """Loads the features of some corpora, one after the other."""
    scene, patches = (
        np.concatenate([np.load(work / f"{name}_{branch}_features.npy") for name in names])
        for branch in ("scene", "patch")
    )
    labels = np.concatenate([corpus.load(work, name).labels for name in names])
    return Cached(torch.from_numpy(scene), torch.from_numpy(patches), labels)
