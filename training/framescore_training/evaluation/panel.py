"""Runs a model on the pictures of one part, and words its results as rows of a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..data import clips, sources
from ..data.sources import Part, Photo
from ..export.runtime import OUTPUTS, Scores, session
from ..faults.local import AREAS
from ..faults.simple import DEFECTS
from ..imaging.pixels import Floats, Pixels
from ..sampling.view import View, sample
from .metrics import bootstrap, spearman, wilson

VERDICT = np.dtype([(name, np.float32) for name in (*OUTPUTS, *AREAS)])
GOOD_OPINION = 0.68

Display = tuple[int, int] | None
Verdicts = NDArray[np.void]
Row = tuple[str, str, str]  # a measure, its aim and the result
Item = TypeVar("Item")


class Candidate:
    """A model's file behind the sampler."""

    def __init__(self, model: bytes) -> None:
        self.session = session(model)

    def outputs(self, view: View) -> list[Floats]:
        """Scores, areas and tiles."""
        return [output[0] for output in self.session.run(None, view.inputs())]

    def __call__(self, frame: Pixels, display: Display = None) -> Scores:
        return np.concatenate(self.outputs(sample(frame, display))[:2])


@dataclass(frozen=True)
class Panel:
    """A model, and the validation or the test part of the data."""

    model: Candidate
    data: Path
    part: Part
    opinions: list[Photo]

    def __call__(self, frames: Iterable[Pixels], display: Display = None) -> Verdicts:
        return np.array([self.model(frame, display) for frame in frames]).view(VERDICT)[:, 0]

    def files(self, paths: Iterable[Path]) -> Verdicts:
        """The verdicts on pictures as they are."""
        return self(map(sources.load, paths))

    def half(self, items: Sequence[Item]) -> Sequence[Item]:
        """This part's half of a set for checking, in which neighbours may show one scene."""
        middle = len(items) // 2
        return items[middle:] if self.part is Part.TEST else items[:middle]

    def glob(self, pattern: str) -> list[Path]:
        """Files of the data, in order."""
        return sorted(self.data.glob(pattern))

    def rated(self) -> list[Photo]:
        """Photos that people rated."""
        return [photo for photo in self.opinions if photo.rated]

    def good(self) -> list[Path]:
        """Photos that people or the teacher rate well."""
        return [photo.path for photo in self.opinions if photo.opinion >= GOOD_OPINION]

    def photos(self) -> list[Pixels]:
        """Clean photos of about 512 pixels."""
        return [sources.load(path) for path in sources.photos(self.data, self.part)]

    def screens(self, most: int = 100) -> list[Pixels]:
        """Clean screenshots."""
        paths = sources.screens(self.data, self.part)
        return [sources.load(path) for path in paths[:: -(-len(paths) // most)]]

    def footage(self) -> list[Pixels]:
        """Whole photos, at 1080p."""
        return [sources.at_viewing_size(p) for p in sources.camera_photos(self.data, self.part)]

    def pages(self) -> list[Pixels]:
        """Photos of printed pages, at up to 1080p."""
        return [sources.at_viewing_size(p) for p in self.half(self.glob("printed-pages/*/*"))]

    def talks(self) -> list[list[Pixels]]:
        """Three seconds each of people who speak to a camera."""
        return [list(clips.frames(path, 75)) for path in self.half(self.glob("talking/*/*"))]

    def clip(self, stop: int, step: int = 1) -> list[Pixels]:
        """A moving camera's frames."""
        (path,) = self.glob("clips/*book*" if self.part is Part.TEST else "clips/*bee*")
        return list(clips.frames(path, stop, step))


def highest_defect(verdicts: Verdicts) -> tuple[NDArray[np.str_], Floats]:
    """The name and the severity of each verdict's highest defect."""
    severities = np.stack([verdicts[name] for name in DEFECTS])
    return np.array(DEFECTS)[severities.argmax(axis=0)], severities.max(axis=0)


def named(verdicts: Verdicts, defect: str) -> NDArray[np.bool_]:
    """Whether an app would tell its user of this defect: the highest, and above 0.5."""
    names, severities = highest_defect(verdicts)
    return (names == defect) & (severities > 0.5)


def share(name: str, aim: str, hits: ArrayLike) -> Row:
    """How often something holds."""
    count, total = int(np.sum(hits)), np.size(hits)
    low, high = wilson(count, total)
    return name, aim, f"{count} of {total} ({low:.0%} to {high:.0%})"


def mean(name: str, aim: str, values: ArrayLike) -> Row:
    """The mean, and the highest value."""
    each = np.asarray(values)
    return name, aim, f"{each.mean():.3f}, at worst {each.max():.3f}, of {each.size}"


def correlation(name: str, aim: str, scores: ArrayLike, truth: ArrayLike) -> Row:
    """Spearman's correlation."""
    said, wanted = np.asarray(scores), np.asarray(truth)
    low, high = bootstrap(lambda rows: spearman(said[rows], wanted[rows]), len(said))
    return name, aim, f"{spearman(said, wanted):.3f} ({low:.2f} to {high:.2f}), of {len(said)}"
