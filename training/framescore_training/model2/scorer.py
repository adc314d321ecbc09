"""Scores frames with a file of model 2."""

from pathlib import Path

import numpy as np

from ..export.runtime import DEFAULT_MODEL, Scores, session
from ..imaging.pixels import Pixels
from .sampler import sample


class Model:
    """A default model behind the sampler's twin."""

    def __init__(self, path: Path = DEFAULT_MODEL) -> None:
        self.session = session(path.read_bytes())

    def __call__(self, frame: Pixels) -> Scores:
        """The six OUTPUTS for an RGB frame."""
        view = sample(frame, crop_bars=True)
        inputs = {"thumbnail": view.thumbnail[None], "patches": view.patches}
        return np.asarray(self.session.run(None, inputs)[0][0], dtype=np.float32)
