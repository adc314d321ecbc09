"""Trains model 2: `python -m framescore_training.model2 DATA WORK`."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path

import cv2
import torch

from ..export.runtime import DEFAULT_MODEL
from . import coach, corpus, distil, export, features, mentor, teacher, train_head, train_patches


def main() -> None:
    """Runs the steps in order. Each seeds itself and reads only what earlier steps wrote."""
    steps: dict[str, Callable[[], None]] = {
        "teacher": lambda: teacher.label(arguments.data, arguments.work),
        "distil": lambda: distil.distil(arguments.work),
        "corpus": lambda: corpus.generate(arguments.data, arguments.work),
        "patches": lambda: train_patches.train_patches(arguments.work),
        "mentor": lambda: mentor.label(arguments.data, arguments.work),
        "coach": lambda: coach.coach(arguments.data, arguments.work),
        "features": lambda: features.cache(arguments.work),
        "head": lambda: train_head.train_head(arguments.work),
        "export": lambda: export.export(arguments.work, arguments.output),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with rated/, photos/ and screens/")
    parser.add_argument("work", type=Path, help="folder for caches and checkpoints (22 GB)")
    parser.add_argument("--output", type=Path, default=DEFAULT_MODEL)
    parser.add_argument("--start", choices=list(steps), default="teacher", help="resume here")
    arguments = parser.parse_args()
    if not (arguments.data / "rated/scores.csv").is_file():
        parser.error(f"{arguments.data} has no rated/scores.csv: see training/README.md")
    arguments.work.mkdir(parents=True, exist_ok=True)

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # One thread keeps the order of sums, and so the weights, the same from run to run.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    torch.set_flush_denormal(True)
    names = list(steps)
    for name in names[names.index(arguments.start) :]:
        logging.info("step: %s", name)
        steps[name]()


if __name__ == "__main__":
    main()
