"""A Markdown table of every measure."""

from collections.abc import Callable, Iterable, Iterator

from . import made, real, scale
from .panel import Panel, Row

SECTIONS: dict[str, Callable[[Panel], Iterator[Row]]] = {
    section.__name__: section
    for section in (
        *(real.ratings, real.glare, real.exposure, real.blur, real.grain),
        *(real.calls, real.losses, real.content),
        *(made.defects, made.mishaps, made.areas, made.streams, made.unseen),
        *(scale.steadiness, scale.ladders),
    )
}


def lines(panel: Panel, sections: Iterable[str]) -> Iterator[str]:
    """Each row as soon as it is measured. Brackets hold 95% intervals."""
    yield f"| {panel.part.value} part | aim | result |\n|---|---|---|"
    for name in sections:
        for row in SECTIONS[name](panel):
            yield "| " + " | ".join(row) + " |"
