"""One Markdown table of every measure, with a column for each model."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from . import card, field
from .panel import Panel, Row

SECTIONS: dict[str, Callable[[Panel], Iterator[Row]]] = {
    section.__name__: section
    for section in (
        card.ratings,
        field.overlaid,
        field.blur,
        field.noise,
        field.areas,
        field.sizes,
        field.light,
        field.unseen,
        card.screens,
        card.defects,
        card.steadiness,
        card.streams,
        card.scale,
    )
}

log = logging.getLogger(__name__)


def write(panel: Panel, sections: Iterable[str], preface: str, path: Path) -> None:
    """Writes each row as soon as it is measured."""
    with path.open("w", buffering=1) as report:

        def put(row: Row) -> None:
            print("| " + " | ".join(row) + " |", file=report)

        print(f"{preface}\n\nBrackets hold 95% intervals.\n", file=report)
        put(("measure", "target", *panel.judges))
        put(("---",) * (2 + len(panel.judges)))
        for name in sections:
            log.info("measuring %s", name)
            for row in SECTIONS[name](panel):
                put(row)
