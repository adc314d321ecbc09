"""What a frame looks like when a part of its bytes is lost or misread."""

import cv2
import numpy as np

from .optics import Random
from .pixels import Floats, Pixels, luma

ZEROED_YUV = (0, 135, 0)
_START_CODE = b"\x00\x00\x01"
_SLICE_TYPES = (1, 5)  # of H.264's NAL units


def without_slices(packet: bytes, loss: float, random: Random) -> bytes:
    """An H.264 frame that has lost about this share of its slices, but never its last."""
    *units, last = packet.split(_START_CODE)[1:]
    kept = [unit for unit in units if random.random() >= loss or unit[0] & 0x1F not in _SLICE_TYPES]
    return b"".join(_START_CODE + unit for unit in (*kept, last))


def filled(frame: Pixels, share: float, colour: tuple[int, int, int]) -> Pixels:
    """The frame with its lower part in one colour."""
    damaged = frame.copy()
    damaged[round(len(frame) * (1 - share)) :] = colour
    return damaged


def smeared(frame: Pixels, share: float) -> Pixels:
    """The frame with one row repeated over its lower part."""
    damaged, row = frame.copy(), round(len(frame) * (1 - share))
    damaged[row:] = frame[row]
    return damaged


def sheared(frame: Pixels, surplus: int) -> Pixels:
    """The frame's bytes, read as rows that are this many pixels too long."""
    height, width = frame.shape[:2]
    return np.resize(frame, (height, width + surplus, 3))


def combed(first: Pixels, second: Pixels) -> Pixels:
    """Two moments woven into one frame, as interlaced video holds them."""
    woven = first.copy()
    woven[1::2] = second[1::2]
    return woven


def aligned(frame: Pixels, other: Pixels) -> Pixels:
    """The frame, bent smoothly towards the other."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    moves = flow.calc(luma(other), luma(frame), np.empty(0))
    y, x = np.indices(frame.shape[:2], np.float32)
    across, down = cv2.split(cv2.blur(moves, (25, 25)))
    bent = cv2.remap(frame, x + across, y + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    return np.asarray(bent, np.uint8)


def damage(intact: Pixels, damaged: Pixels) -> Floats:
    """How plainly each 16x16 block differs, from 0 to 1: a loss that is well hidden is no fault."""
    gaps = cv2.absdiff(intact, damaged)
    blocks = cv2.resize(gaps, None, fx=1 / 16, fy=1 / 16, interpolation=cv2.INTER_AREA)
    return np.asarray(np.clip((blocks.max(axis=2) - 5.0) / 10, 0, 1), np.float32)
