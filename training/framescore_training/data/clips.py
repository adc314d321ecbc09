"""Frames of the recordings. No model is trained on them."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from ..imaging.pixels import Pixels


def frames(path: Path, stop: int, step: int = 1) -> Iterator[Pixels]:
    """Every so many RGB frames before `stop`."""
    with av.open(str(path)) as container:
        for index, frame in enumerate(container.decode(video=0)):
            if index >= stop:
                return
            if index % step == 0:
                yield np.ascontiguousarray(frame.to_ndarray(format="rgb24"), dtype=np.uint8)
