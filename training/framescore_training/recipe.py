"""How long a run is, and which students it can train."""

from dataclasses import dataclass

from .student.scene import Shape

# Raise this with every change to the recipe: scores of different versions are not comparable.
VERSION = "3.0.0"

# `wide` sees the thumbnail at half its size, and `deep` sees all of it with fewer channels.
STUDENTS = {
    "wide": Shape((48, 48, 96, 192)),
    "deep": Shape((16, 24, 48, 96, 160)),
}


@dataclass(frozen=True)
class Recipe:
    """Amounts of work. A corpus is counted in shards."""

    fault_shards: int
    rated_shards: int
    taught_shards: int
    steps: int
    head_steps: int
    evaluated: int  # the most pictures of one kind that a row of the evaluation damages

    @classmethod
    def of_size(cls, size: float) -> "Recipe":
        """Steps grow with `size`, and the corpora more slowly: a long run sees each view more."""
        return cls(
            fault_shards=max(round(50 * size**0.8), 1),
            rated_shards=max(round(20 * size**0.5), 1),
            taught_shards=max(round(8 * size**1.2), 1),
            steps=max(round(600 * size**1.1), 2),
            head_steps=max(round(600 * size**0.6), 2),
            evaluated=max(round(25 * size**0.5), 3),
        )
