"""Round trips through real encoders and through 4:2:0 YUV."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, cast

import av
import cv2
import numpy as np

from .pixels import Pixels

RATE = 25  # frames a second
os.environ["SVT_LOG"] = "0"  # the only way to silence that encoder


class Codec(NamedTuple):
    """FFmpeg's names for an encoder and its decoder, and the encoder's options."""

    encoder: str
    decoder: str
    options: dict[str, str]

    def given(self, **options: str | int) -> "Codec":
        """With further options."""
        return self._replace(options=self.options | {k: str(v) for k, v in options.items()})


_X265 = "log-level=none:pools=none:frame-threads=1:wpp=0"
_VPX = {"deadline": "realtime", "lag-in-frames": "0"}
# As a call or a live stream sets them: fast, and with each frame sent as it comes.
REAL_TIME = {
    "VP8": Codec("libvpx", "vp8", _VPX | {"cpu-used": "-8"}),
    "VP9": Codec("libvpx-vp9", "vp9", _VPX | {"cpu-used": "8"}),
    "AV1": Codec(
        "libsvtav1", "libdav1d", {"preset": "11", "svtav1-params": "pred-struct=1:rc=2:lp=1"}
    ),
    "H.264": Codec("libx264", "h264", {"preset": "veryfast", "tune": "zerolatency"}),
    "H.265": Codec(
        "libx265", "hevc", {"preset": "ultrafast", "tune": "zerolatency", "x265-params": _X265}
    ),
}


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
    height, width = frame.shape[:2]
    even = cv2.copyMakeBorder(frame, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    planes = av.VideoFrame.from_ndarray(np.asarray(even, np.uint8), format="rgb24")
    return from_i420(np.asarray(planes.to_ndarray(format="yuv420p"), np.uint8), frame)


def encode(frames: Sequence[Pixels], codec: Codec) -> list[bytes]:
    """A packet for each frame."""
    pictures = [av.VideoFrame.from_ndarray(to_i420(frame), format="yuv420p") for frame in frames]
    writer = cast("av.VideoCodecContext", av.CodecContext.create(codec.encoder, "w"))
    writer.width, writer.height, writer.pix_fmt = pictures[0].width, pictures[0].height, "yuv420p"
    writer.time_base, writer.framerate = Fraction(1, RATE), Fraction(RATE)
    writer.thread_count, writer.gop_size, writer.options = 1, 250, dict(codec.options)
    for index, picture in enumerate(pictures):
        picture.pts = index
    return [bytes(packet) for picture in [*pictures, None] for packet in writer.encode(picture)]


def decode(packets: Iterable[bytes], codec: Codec, like: Pixels) -> list[Pixels]:
    """The frames that a player would show: it goes on past a packet that it cannot decode."""
    reader = cast("av.VideoCodecContext", av.CodecContext.create(codec.decoder, "r"))
    reader.thread_count, reader.options, pictures = 1, {"flags": "output_corrupt"}, []
    for packet in [*map(av.Packet, packets), None]:
        with suppress(av.FFmpegError):
            pictures += reader.decode(packet)
    return [from_i420(np.asarray(picture.to_ndarray(), np.uint8), like) for picture in pictures]


def coded(frames: Sequence[Pixels], codec: Codec) -> list[Pixels]:
    """The frames after the codec."""
    return decode(encode(frames, codec), codec, frames[0])


def h264(frame: Pixels, qp: int, preset: str = "medium") -> Pixels:
    """The frame as x264's key frame, as `ffmpeg -c:v libx264 -qp QP` writes it."""
    return coded([frame], Codec("libx264", "h264", {"qp": str(qp), "preset": preset}))[0]


def h265(frame: Pixels, qp: int, preset: str = "superfast") -> Pixels:
    """The frame as x265's key frame at exactly this QP."""
    options = {"preset": preset, "x265-params": f"qp={qp}:ipratio=1:keyint=1:{_X265}"}
    return coded([frame], Codec("libx265", "hevc", options))[0]
