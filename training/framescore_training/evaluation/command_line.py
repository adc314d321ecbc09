"""Scores frames through the `framescore` binary, so that a figure covers the real core too."""

import json
import subprocess
from pathlib import Path

import numpy as np

from ..export.runtime import OUTPUTS, Scores
from ..imaging.pixels import Pixels


class Binary:
    """The model that is embedded in a `framescore` binary."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __call__(self, frame: Pixels) -> Scores:
        """The six OUTPUTS for an RGB frame."""
        size = f"{frame.shape[1]}x{frame.shape[0]}"
        command = [
            str(self.path),
            "score",
            "--format",
            "jsonl",
            "--raw",
            "rgb",
            "--size",
            size,
            "-",
        ]
        done = subprocess.run(command, input=frame.tobytes(), stdout=subprocess.PIPE, check=True)
        row = json.loads(done.stdout)
        return np.array(
            [row["quality"], *(row["defects"][name] for name in OUTPUTS[1:])], np.float32
        )
