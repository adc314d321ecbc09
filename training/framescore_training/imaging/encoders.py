"""Round trips through real encoders and through 4:2:0 YUV."""

from fractions import Fraction
from typing import cast

import av
import cv2
import numpy as np

from .pixels import Pixels


def jpeg(frame: Pixels, quality: int) -> Pixels:
    """The frame after libjpeg at the given quality, 1 to 100."""
    _, data = cv2.imencode(".jpg", cv2.cvtColor(frame, cv2.COLOR_RGB2BGR), [1, quality])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB), dtype=np.uint8)


def to_i420(frame: Pixels) -> Pixels:
    """Limited-range BT.601 planes. An odd side grows by a pixel."""
    height, width = frame.shape[:2]
    if height % 2 or width % 2:
        frame = np.pad(frame, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    return np.asarray(cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420), dtype=np.uint8)


def from_i420(planes: Pixels, like: Pixels) -> Pixels:
    """RGB of the size of `like`."""
    rgb = cv2.cvtColor(planes, cv2.COLOR_YUV2RGB_I420)
    return np.ascontiguousarray(rgb[: like.shape[0], : like.shape[1]], dtype=np.uint8)


def through_yuv(frame: Pixels) -> Pixels:
    """The frame after limited-range 4:2:0, the lossiest of the formats that the core takes."""
    return from_i420(to_i420(frame), frame)


def _video(frame: Pixels, encoder: str, decoder: str, options: dict[str, str]) -> Pixels:
    picture = av.VideoFrame.from_ndarray(to_i420(frame), format="yuv420p")
    writer = cast("av.VideoCodecContext", av.CodecContext.create(encoder, "w"))
    writer.width, writer.height, writer.pix_fmt = picture.width, picture.height, "yuv420p"
    writer.time_base, writer.thread_count, writer.options = Fraction(1, 25), 1, options
    reader = cast("av.VideoCodecContext", av.CodecContext.create(decoder, "r"))
    reader.thread_count = 1
    packets = [*writer.encode(picture), *writer.encode(None), None]
    decoded = [result for packet in packets for result in reader.decode(packet)]
    return from_i420(np.asarray(decoded[0].to_ndarray(), dtype=np.uint8), frame)


def h264(frame: Pixels, qp: int, preset: str = "medium") -> Pixels:
    """The frame as x264's key frame, as `ffmpeg -c:v libx264 -qp QP` writes it."""
    return _video(frame, "libx264", "h264", {"qp": str(qp), "preset": preset})


def h265(frame: Pixels, qp: int, preset: str = "superfast") -> Pixels:
    """The frame as x265's key frame at exactly this QP."""
    settings = f"qp={qp}:ipratio=1:log-level=none:pools=none:frame-threads=1:keyint=1:wpp=0"
    return _video(frame, "libx265", "hevc", {"preset": preset, "x265-params": settings})
