"""The types of frames and maps, and luma."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Floats = NDArray[np.float32]

LUMA = (54, 183, 19)  # BT.709, in 256ths


def luma(rgb: Pixels) -> Pixels:
    """BT.709 luma of [..., 3] pixels."""
    wide = rgb.astype(np.uint16)
    weighted = LUMA[0] * wide[..., 0] + LUMA[1] * wide[..., 1] + LUMA[2] * wide[..., 2]
    return ((weighted + 128) >> 8).astype(np.uint8)
