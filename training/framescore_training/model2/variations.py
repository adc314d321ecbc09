"""Other colours and an occasional fault, which make a few pictures into many for distillation."""

from typing import NamedTuple

import numpy as np

from ..imaging import encoders, optics
from ..imaging.optics import Random, log_uniform
from ..imaging.pixels import Pixels

Span = tuple[float, float]


class Faults(NamedTuple):
    """How strong each fault may be. `shares` are the running total of their chances, in order."""

    shares: tuple[float, float, float, float, float]
    blur: Span
    motion: Span
    noise: Span
    gain: Span


def shuffled(frame: Pixels, chance: float, random: Random) -> Pixels:
    """The frame, at times with its channels in a random order."""
    if random.random() < chance:
        return np.ascontiguousarray(frame[..., random.permutation(3)])
    return frame


def faulted(frame: Pixels, faults: Faults, random: Random) -> Pixels:
    """The frame with at most one of blur, motion, noise, JPEG and a change of gain."""
    draw = random.random()
    blur, motion, noise, jpeg, gain = faults.shares
    if draw < blur:
        return optics.gaussian(frame, log_uniform(random, *faults.blur))
    if draw < motion:
        return optics.motion(frame, log_uniform(random, *faults.motion), random.uniform(0, np.pi))
    if draw < noise:
        return optics.noise(frame, log_uniform(random, *faults.noise), random)
    if draw < jpeg:
        return encoders.jpeg(frame, int(random.integers(4, 30)))
    if draw < gain:
        return optics.tone(frame, log_uniform(random, *faults.gain))
    return frame
