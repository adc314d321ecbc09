"""Splits the ratings, fits the teacher to their training part, and has it rate the other photos."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..data import sources
from ..data.sources import Part, Photo
from ..evaluation.metrics import spearman
from ..imaging.pixels import Floats, Pixels
from ..workers import arrays
from . import features
from .opinion import Teacher

FILES_PER_JOB = 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rated:
    """The teacher, and the photos that people or it have rated."""

    teacher: Teacher
    photos: dict[Part, list[Photo]]


def _whole(frame: Pixels) -> Floats:
    return features.describe(frame).whole


def _tiles(frame: Pixels) -> Floats:
    return features.describe(frame).tiles


def _measured(measure: Callable[[Pixels], Floats], paths: Sequence[Path]) -> Floats:
    return np.array([measure(sources.load(path)) for path in paths])


def fit(data: Path, folder: Path, workers: int) -> Rated:
    """Features are kept in `folder`."""

    def of_files(name: str, measure: Callable[[Pixels], Floats], paths: list[Path]) -> Floats:
        jobs = {
            folder / name / f"{at:05}.npy": partial(_measured, measure, paths[at:][:FILES_PER_JOB])
            for at in range(0, len(paths), FILES_PER_JOB)
        }
        return np.concatenate(arrays(jobs, workers))

    rated = sources.all_rated(data)
    paths, opinions = [p.path for p in rated], np.array([p.opinion for p in rated])
    scenes = sources.scene_numbers(of_files("subjects", features.subject, paths))
    parts, wholes = sources.rated_parts(rated, scenes), of_files("rated", _whole, paths)
    train = np.flatnonzero([part is Part.TRAIN for part in parts])
    tiles = of_files("tiles", _tiles, [paths[at] for at in train[::7]])
    teacher = Teacher(wholes[train], opinions[train], tiles)
    agreement = spearman(teacher.ridge.left_out, opinions[train])
    log.info("teacher: Spearman %.3f with %d ratings, each left out", agreement, len(train))

    photos = {}
    for part in Part:
        others = sources.snapshots(data, part) + sources.photos(data, part)
        said = teacher.opinions(of_files(part.value, _whole, others)).tolist()
        photos[part] = [photo for photo, own in zip(rated, parts, strict=True) if own is part]
        photos[part] += map(Photo, others, said)
    return Rated(teacher, photos)
