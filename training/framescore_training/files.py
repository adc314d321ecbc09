"""Writes results so that a run that is killed leaves whole files or none, and can resume."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

log = logging.getLogger(__name__)


@contextmanager
def whole(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its name only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        yield file
    partial.replace(path)


def cached(path: Path, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """The array at `path`, mapped from disk. It is made first if it is not there."""
    if not path.exists():
        start = time.process_time()
        with whole(path) as file:
            np.save(file, make())
        log.info(
            "%s/%s took %.1f s of CPU", path.parent.name, path.name, time.process_time() - start
        )
    return np.load(path, mmap_mode="r")


def start_logging() -> None:
    """Sends this package's progress to the standard error stream."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger(__package__).setLevel(logging.INFO)
