"""Corpora on disk. Each shard has its own seed, so a corpus can be resumed or made longer."""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..files import cached
from ..imaging.optics import Random
from .labels import Example

GROUPS_PER_SHARD = 32

Shard = NDArray[np.void]  # [groups, views]
Corpora = dict[str, list[Shard]]


def build(folder: Path, count: int, group: Callable[[int, Random], list[Example]]) -> list[Shard]:
    """The first `count` shards in `folder`. `group` makes the group with a given number."""

    def shard(index: int) -> Shard:
        random = np.random.default_rng([zlib.crc32(folder.name.encode()), index])
        numbers = range(index * GROUPS_PER_SHARD, (index + 1) * GROUPS_PER_SHARD)
        return np.array([[view.record() for view in group(number, random)] for number in numbers])

    return [cached(folder / f"{index:05}.npy", partial(shard, index)) for index in range(count)]
