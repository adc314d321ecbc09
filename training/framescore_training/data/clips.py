"""Frames of the recordings. No model is trained on them."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from ..imaging.pixels import Pixels


def frames(
    data: Path, name: str, start: int = 0, stop: int = 10**9, step: int = 1
) -> Iterator[Pixels]:
    """RGB frames of the clip whose file name contains `name`."""
    (path,) = data.glob(f"clips/*{name}*")
    with av.open(str(path)) as container:
        for index, frame in enumerate(container.decode(video=0)):
            if index >= stop:
                return
            if index >= start and (index - start) % step == 0:
                yield np.ascontiguousarray(frame.to_ndarray(format="rgb24"), dtype=np.uint8)
