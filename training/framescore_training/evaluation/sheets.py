"""Contact sheets: a model's tiles over real reflections and good photos, and its worst misses."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ..data import sources
from ..faults.local import AREAS
from ..faults.simple import DEFECTS
from ..imaging.pixels import Pixels
from ..sampling.view import GRID, sample
from .panel import Candidate, Panel
from .real import glare_photos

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
    worst = int(scores[1 : 1 + len(DEFECTS)].argmax())
    shares = " ".join(f"{name} {value:.3f}" for name, value in zip(AREAS, areas, strict=True))
    text = f"{scores[0]:.2f}{note}, {DEFECTS[worst]} {scores[1 + worst]:.2f}\n{shares}"
    draw.text((2, SIDE), text, "white")
    return card


def _save(cards: Sequence[Image.Image], path: Path) -> None:
    width, height = cards[0].size
    sheet = Image.new("RGB", (COLUMNS * width, -(-len(cards) // COLUMNS) * height))
    for index, card in enumerate(cards):
        sheet.paste(card, (index % COLUMNS * width, index // COLUMNS * height))
    sheet.save(path)


def glare(panel: Panel, path: Path) -> None:
    """Real reflections, then the good photos in which the model finds most."""
    good = panel.good()
    worst = [good[index] for index in np.argsort(-panel.files(good)["glare"])[: 2 * COLUMNS]]
    _save([_card(panel.model, sources.load(each)) for each in glare_photos(panel) + worst], path)


def misses(panel: Panel, path: Path) -> None:
    """Two rows of the most underrated photos, then two of the most overrated."""
    model = panel.model
    ranked = sorted(panel.rated(), key=lambda p: model(sources.load(p.path))[0] - p.opinion)
    worst = ranked[: 2 * COLUMNS] + ranked[::-1][: 2 * COLUMNS]
    _save([_card(model, sources.load(p.path), f" (people {p.opinion:.2f})") for p in worst], path)
