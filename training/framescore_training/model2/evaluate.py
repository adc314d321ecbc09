"""Prints the model card's figures: `python -m framescore_training.model2.evaluate DATA`."""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from ..data import sources
from ..data.sources import Part
from ..evaluation.baselines import BRISQUE_FOLDER, Brisque, laplacian
from ..evaluation.command_line import Binary
from ..export.runtime import DEFAULT_MODEL
from . import behaviour, targets
from .scorer import Model
from .targets import Baseline, Row, Scorer


def _print(header: Row, rows: Iterable[Row]) -> None:
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row + ("",) * (len(header) - len(row))) + " |", flush=True)


def _agreement(data: Path, part: Part, binary: Scorer, twin: Scorer) -> Iterator[Row]:
    frames = map(sources.load, sources.photos(data, part) + sources.screens(data, part))
    gaps = np.array([np.abs(binary(frame) - twin(frame)).max() for frame in frames])
    name = "binary within 0.0001 of the Python sampler"
    yield name, f"{(gaps <= 1e-4).sum()} of {len(gaps)}, worst {gaps.max():.5f}"


def report(data: Path, part: Part, model: Scorer, baselines: dict[str, Baseline]) -> None:
    """Prints two Markdown tables: the targets, and behaviour."""
    peers = list(baselines.values())
    measures = (targets.ratings, targets.streams, targets.screens)
    _print(
        ("measure", "framescore", *baselines),
        (row for measure in measures for row in measure(data, part, model, peers)),
    )
    checks = (
        targets.defects,
        behaviour.order,
        behaviour.steadiness,
        behaviour.no_fault,
        behaviour.transitions,
    )
    _print(("check", "result"), (row for check in checks for row in check(data, part, model)))


def main() -> None:
    """The command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with rated/, photos/, screens/ and clips/")
    parser.add_argument("--part", choices=["validation", "test"], default="validation")
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL)
    parser.add_argument("--binary", type=Path, help="score through this framescore binary")
    parser.add_argument("--brisque", type=Path, default=BRISQUE_FOLDER, help="its model's folder")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    data, part, twin = arguments.data, Part(arguments.part), Model(arguments.model)
    model: Scorer = Binary(arguments.binary) if arguments.binary else twin
    if arguments.binary:
        _print(("check", "result"), _agreement(data, part, model, twin))
    report(data, part, model, {"Laplacian": laplacian, "BRISQUE": Brisque(arguments.brisque)})


if __name__ == "__main__":
    main()
