"""Draws contact sheets of the best, worst and most wrong frames of the test part.

python -m framescore_training.model2.sheets DATA FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from ..data import sources
from ..data.sources import Part
from ..export.runtime import DEFAULT_MODEL, OUTPUTS, Scores
from .scorer import Model

COLUMNS = 8
SIDE = 200
CAPTION = 28


class Scored(NamedTuple):
    """A picture, its scores and, if people rated it, their opinion."""

    path: Path
    scores: Scores
    opinion: float | None = None


def _caption(item: Scored) -> str:
    worst = 1 + int(item.scores[1:].argmax())
    people = "" if item.opinion is None else f", people {item.opinion:.2f}"
    return f"quality {item.scores[0]:.2f}{people}\n{OUTPUTS[worst]} {item.scores[worst]:.2f}"


def _sheet(rows: Sequence[Sequence[Scored]], path: Path) -> None:
    sheet = Image.new("RGB", (COLUMNS * SIDE, len(rows) * (SIDE + CAPTION)), (90, 90, 90))
    for row, items in enumerate(rows):
        for column, item in enumerate(items[:COLUMNS]):
            tile = Image.fromarray(sources.load(item.path))
            tile.thumbnail((SIDE - 2, SIDE))
            left, top = column * SIDE, row * (SIDE + CAPTION)
            sheet.paste(tile, (left, top))
            ImageDraw.Draw(sheet).text((left + 2, top + SIDE), _caption(item), "white")
    sheet.save(path)


def main() -> None:
    """The command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    model = Model(arguments.model)
    arguments.folder.mkdir(parents=True, exist_ok=True)

    photos = [
        Scored(photo.path, model(sources.load(photo.path)), photo.opinion)
        for photo in sources.rated(arguments.data, Part.TEST)
    ]
    ranked = sorted(photos, key=lambda item: item.scores[0])
    middling = sorted(photos, key=lambda item: abs(item.scores[0] - 0.5))
    wrong = sorted(photos, key=lambda item: item.scores[0] - (item.opinion or 0))
    # Rows: best, near 0.5, worst, most underrated, most overrated.
    _sheet([ranked[::-1], middling, ranked, wrong, wrong[::-1]], arguments.folder / "photos.png")

    paths = sources.screens(arguments.data, Part.TEST)
    screens = [Scored(path, model(sources.load(path))) for path in paths]
    ranked = sorted(screens, key=lambda item: item.scores[0])
    accused = sorted(screens, key=lambda item: -item.scores[1:].max())
    # Rows: best, worst, highest defect. All of these screens are clean.
    _sheet([ranked[::-1], ranked, accused], arguments.folder / "screens.png")


if __name__ == "__main__":
    main()
