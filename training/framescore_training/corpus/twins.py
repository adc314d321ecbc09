"""Changes to a frame that should not change its score."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..imaging import encoders, optics, overlays
from ..imaging.optics import Random, with_short_side
from ..imaging.pixels import Pixels
from ..sampling.patches import VIEWING_SIDE
from ..sampling.view import Region
from .labels import Example

Change = Callable[[Example, Random], Example]


def _moved(example: Example, move: Callable[[NDArray[Any]], NDArray[Any]]) -> Example:
    pixels = np.ascontiguousarray(move(example.pixels))
    return replace(example, pixels=pixels, maps=move(example.maps), lesson=move(example.lesson))


def overlaid(example: Example, random: Random) -> Example:
    """Under a stamp, subtitles, a badge or two of them."""
    pixels, way = example.pixels, random.random()
    if way < 0.55:
        pixels = overlays.stamp(pixels, random)
    if 0.45 < way < 0.7:
        pixels = overlays.subtitles(pixels, random)
    if way > 0.65:
        pixels = overlays.badge(pixels, random)
    return replace(example, pixels=pixels)


def panned(example: Example, random: Random) -> Example:
    """Moved by up to 3%, too little to move the maps. Mirroring some adds variety."""
    height, width = example.pixels.shape[:2]
    pixels = optics.crop(example.pixels, int(0.97 * width), int(0.97 * height), random)
    example = replace(example, pixels=pixels)
    return example if random.random() < 0.7 else _moved(example, np.fliplr)


def turned(example: Example, random: Random) -> Example:
    """On its side or upside down."""
    turns = int(random.choice([1, 2, 3], p=[0.45, 0.1, 0.45]))
    return _moved(example, partial(np.rot90, k=turns))


def converted(example: Example, random: Random) -> Example:
    """Through limited-range 4:2:0."""
    return replace(example, pixels=encoders.through_yuv(example.pixels))


def partly_ignored(example: Example, random: Random) -> Example:
    """With a strip or a corner left out."""
    width, height = random.permutation([random.uniform(0.04, 0.15), random.uniform(0.2, 1)])
    x, y = (float(random.choice([0, 1 - side])) for side in (width, height))
    return replace(example, ignore=(Region(x, y, width, height),))


def copy_at_1080p(frame: Pixels, random: Random) -> Pixels:
    """As any scaler would make it."""
    if random.random() < 0.5:
        return with_short_side(frame, VIEWING_SIDE)
    larger = with_short_side(frame, VIEWING_SIDE * 3 // 2)
    return with_short_side(larger, VIEWING_SIDE, cv2.INTER_CUBIC)


def relit(example: Example, random: Random) -> Example:
    """In warmer or cooler light, which is no colour cast."""
    gains = np.exp(random.uniform(-0.12, 0.2) * np.array([0.5, 0, -1]))
    pixels = cv2.transform(example.pixels, np.diag(gains))
    return replace(example, pixels=np.asarray(pixels, np.uint8))


def resampled(example: Example, random: Random) -> Example:
    """With the other kind of thumbnail."""
    return replace(example, sparse=not example.sparse)


CHANGES: dict[Change, float] = {
    overlaid: 0.22,
    panned: 0.22,
    turned: 0.12,
    converted: 0.28,
    partly_ignored: 0.06,
    relit: 0.04,
    resampled: 0.06,
}


def twin(group: list[Example], anchor: int, random: Random) -> Example:
    """A twin of one view of a group."""
    change = list(CHANGES)[random.choice(len(CHANGES), p=list(CHANGES.values()))]
    return replace(change(group[anchor], random), anchor=anchor, twin=True)
