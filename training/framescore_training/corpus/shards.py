"""Corpora on disk. Each shard has its own seed, so a corpus can be resumed or made longer."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..data.scenes import Scenes
from ..data.sources import Photo
from ..workers import arrays
from .labels import Example

Shard = NDArray[np.void]  # [groups, views]
Corpora = dict[str, list[Shard]]
GroupMaker = Callable[[Scenes], list[Example]]


def _shard(group: GroupMaker, data: Path, photos: list[Photo], seed: list[int], size: int) -> Shard:
    scenes = Scenes(data, photos, np.random.default_rng(seed))
    return np.array([[view.record() for view in group(scenes)] for _ in range(size)])


def build(
    folder: Path,
    count: int,
    group: GroupMaker,
    data: Path,
    photos: list[Photo],
    workers: int,
    size: int = 64,
) -> list[Shard]:
    """The first `count` shards in `folder`, each of `size` groups."""
    seed = zlib.crc32(folder.name.encode())
    jobs = {
        folder / f"{index:05}.npy": partial(_shard, group, data, photos, [seed, index], size)
        for index in range(count)
    }
    return arrays(jobs, workers)
