"""ICC profiles, written from the specification (ICC.1:2001-04) so that no third party's is needed."""

import struct

import numpy as np
from numpy.typing import ArrayLike

D50 = (0.9642, 1.0, 0.8249)
# The XYZ of red, green and blue under D50.
SRGB_PRIMARIES = [(0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)]
P3_PRIMARIES = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
ROMM_PRIMARIES = [(0.7977, 0.2880, 0.0), (0.1352, 0.7119, 0.0), (0.0313, 0.0001, 0.8249)]


def _fixed(values: ArrayLike) -> bytes:
    return np.round(np.ravel(values) * 65536).astype(">i4").tobytes()


def _words(shares: ArrayLike) -> bytes:
    return np.round(np.ravel(shares) * 65535).astype(">u2").tobytes()


def _profile(kind: bytes, tags: dict[bytes, bytes]) -> bytes:
    """`kind` is the class, the device's space and the connection space."""
    tags = {b"wtpt": b"XYZ \0\0\0\0" + _fixed(D50), **tags}
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI12s6H4s28x", start + len(body), 0x02100000, kind, 2020, 1, 1, 0, 0, 0, b"acsp")
    return (header + _fixed(D50)).ljust(128, b"\0") + table + body


def _curve(gamma: float | None) -> bytes:
    """Without a gamma, sRGB's."""
    x = np.linspace(0, 1, 1024)
    light = x**gamma if gamma else np.where(x < 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4)
    return b"curv" + struct.pack(">4xI", len(x)) + _words(light)


def _display(primaries: list[tuple[float, float, float]], gamma: float | None) -> bytes:
    tags: dict[bytes, bytes] = {}
    for channel, xyz in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags |= {channel + b"XYZ": b"XYZ \0\0\0\0" + _fixed(xyz), channel + b"TRC": _curve(gamma)}
    return _profile(b"mntrRGB XYZ ", tags)


def _press() -> bytes:
    """Impure inks, each of which absorbs some red, green and blue. All together are not quite black."""
    absorbed = np.array([(0.9, 0.55, 0.15), (0.2, 0.9, 0.7), (0.02, 0.1, 0.9), (0.85, 0.85, 0.85)])
    inks = np.stack(np.meshgrid(*[np.linspace(0, 1, 9)] * 4, indexing="ij"), -1)
    xyz = ((0.01 + 0.99 * (1 - inks[..., None] * absorbed).prod(-2) ** 2) @ SRGB_PRIMARIES) / D50
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    lab = np.stack([(116 * y - 16) * 652.8, (500 * (x - y) + 128) * 256, (200 * (y - z) + 128) * 256], -1)
    table = b"mft2" + struct.pack(">4x3Bx", 4, 3, 9) + _fixed(np.eye(3)) + struct.pack(">HH", 2, 2)
    table += _words([0, 1] * 4) + _words(lab / 65535) + _words([0, 1] * 3)
    return _profile(b"prtrCMYKLab ", {b"A2B0": table})


SRGB = _display(SRGB_PRIMARIES, None)
DISPLAY_P3 = _display(P3_PRIMARIES, None)
PRO_PHOTO = _display(ROMM_PRIMARIES, 1.8)
GREY_AS_SRGB = _profile(b"mntrGRAYXYZ ", {b"kTRC": _curve(None)})
GREY_1_8 = _profile(b"mntrGRAYXYZ ", {b"kTRC": _curve(1.8)})
PRESS = _press()
