"""Times a 1080x2400 RGBA frame on one thread, beside the baselines. Run it on a quiet machine.

python -m framescore_training.benchmark ../target/release/framescore
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from . import optics, samples
from .baselines import BRISQUE_FOLDER, Brisque, laplacian
from .sampler import Pixels

WIDTH, HEIGHT = 1080, 2400
ROUNDS = 5
# Together larger than a CPU's cache, as the frames of `framescore bench` are.
FRAMES = 12


def _median_ms(measure: Callable[[Pixels], float], frames: list[Pixels]) -> float:
    times = []
    for frame in frames:
        start = time.perf_counter()
        measure(frame)
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def _framescore_ms(binary: Path) -> tuple[float, float]:
    command = [str(binary), "bench", "--runs", "100", "--format", "jsonl"]
    command += ["--raw", "rgba", "--size", f"{WIDTH}x{HEIGHT}"]
    row = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return row["total_ms"]["p50"], row["infer_ms"]["p50"]


def main() -> None:
    """The command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of framescore")
    parser.add_argument("--brisque", type=Path, default=BRISQUE_FOLDER, help="its model's folder")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    brisque = Brisque(arguments.brisque)
    picture = cv2.cvtColor(optics.resize(samples.landscape(), WIDTH, HEIGHT), cv2.COLOR_RGB2RGBA)
    frames = [np.roll(picture, shift, axis=0).astype(np.uint8) for shift in range(FRAMES)]
    # Taking turns spreads any drift of the machine over all methods alike.
    rounds = [
        (
            *_framescore_ms(arguments.binary),
            _median_ms(laplacian, frames * 8),
            _median_ms(brisque, frames[:3]),
        )
        for _ in range(ROUNDS)
    ]
    medians = np.median(rounds, axis=0)
    names = ("framescore, whole cost", "of which inference", "Laplacian variance", "BRISQUE")
    print("| method | median ms | times the Laplacian |\n|---|---|---|")
    for name, milliseconds in zip(names, medians, strict=True):
        print(f"| {name} | {milliseconds:.2f} | {milliseconds / medians[2]:.2f} |")


if __name__ == "__main__":
    main()
