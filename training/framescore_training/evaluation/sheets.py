"""Contact sheets: a model's tiles over good and damaged frames, and its worst misses."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ..data import sources
from ..export.runtime import OUTPUTS
from ..faults.local import AREAS
from ..imaging import optics, overlays, slices
from ..imaging.pixels import Pixels
from ..sampling.view import GRID, sample
from . import hard_frames
from .panel import Candidate, Panel

COLUMNS = 8
SIDE = 224
CAPTION = 28
COLOURS = ("deepskyblue", "orange", "magenta")  # of the AREAS


def _card(model: Candidate, frame: Pixels, note: str = "") -> Image.Image:
    """The thumbnail, with a square in each tile whose size is the tile's value."""
    view = sample(frame)
    scores, areas, tiles = model.outputs(view)
    card = Image.new("RGB", (SIDE, SIDE + CAPTION), (60, 60, 60))
    card.paste(Image.fromarray(view.thumbnail.transpose(1, 2, 0)))
    draw, step = ImageDraw.Draw(card), SIDE / GRID
    for area, row, column in np.argwhere(tiles > 0.2):
        x, y, half = (
            (column + 0.5) * step,
            (row + 0.5) * step,
            tiles[area, row, column] * step / 2.2,
        )
        draw.rectangle((x - half, y - half, x + half, y + half), outline=COLOURS[area])
    worst = 1 + int(scores[1:].argmax())
    shares = " ".join(f"{name} {value:.2f}" for name, value in zip(AREAS, areas, strict=True))
    text = f"{scores[0]:.2f}{note}, {OUTPUTS[worst]} {scores[worst]:.2f}\n{shares}"
    draw.text((2, SIDE), text, "white")
    return card


def _save(cards: Sequence[Image.Image], path: Path) -> None:
    width, height = cards[0].size
    sheet = Image.new("RGB", (COLUMNS * width, -(-len(cards) // COLUMNS) * height))
    for index, card in enumerate(cards):
        sheet.paste(card, (index % COLUMNS * width, index // COLUMNS * height))
    sheet.save(path)


def tiles(panel: Panel, model: Candidate, path: Path) -> None:
    """A row for each of some frames: clean, then with each fault. The last row is real blur."""
    random, frames = np.random.default_rng(0), []
    for frame in (panel.pages()[0], panel.footage()[1], panel.photos()[1], panel.screens()[1]):
        frames += [
            frame,
            hard_frames.burnt(frame, random),
            hard_frames.soft_below(frame),
            overlays.stamp(optics.gaussian(frame, 3), random, 20),
            optics.shallow_focus(frame, frame, 6, random),
            slices.filled(frame, 0.6, slices.ZEROED_YUV),
            slices.smeared(frame, 0.3),
            slices.Transmission(frame, random).received(0.3),
        ]
    frames += map(sources.load, sorted(panel.data.glob("blur/*.jpg"))[-COLUMNS:])
    _save([_card(model, frame) for frame in frames], path)


def misses(panel: Panel, model: Candidate, path: Path) -> None:
    """Two rows of the most underrated photos, then two of the most overrated."""
    ranked = sorted(panel.rated, key=lambda p: model(sources.load(p.path))[0] - p.opinion)
    worst = ranked[: 2 * COLUMNS] + ranked[::-1][: 2 * COLUMNS]
    _save([_card(model, sources.load(p.path), f" (people {p.opinion:.2f})") for p in worst], path)
