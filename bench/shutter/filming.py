"""Turns a picture into a clip from a hand-held camera."""

import subprocess
import zlib
from pathlib import Path

import cv2
import numpy as np
from subjects import SHORT_SIDE, Pixels, Subject
from takes import Take, smear

FPS, FRAMES = 10, 12


def film(subject: Subject, pixels: Pixels, take: Take, path: Path) -> None:
    random = np.random.default_rng(zlib.crc32(f"{subject.name} {take.name}".encode()))
    height, width = pixels.shape[:2]
    yuv = cv2.cvtColor(take.change(pixels, subject.box, random), cv2.COLOR_BGR2YUV_I420)
    luma, chroma = yuv[:height], yuv[height:].reshape(2, height // 2, width // 2)
    grain = (take.grain * random.standard_normal((height + 64, width + 64), np.float32)).round()
    grain = grain.astype(np.int16)
    heading = random.uniform(0, 2 * np.pi)
    travel = np.outer((np.arange(FRAMES + 1) - FRAMES / 2) / FPS, [np.cos(heading), np.sin(heading)])
    swing = np.sin(2 * np.pi * (take.sway * np.arange(FRAMES + 1)[:, None] / FPS + random.random(2)))
    tremor = take.tremor * (swing if take.sway else random.uniform(-1, 1, travel.shape))
    places = (tremor + take.pan * travel) * min(width, height) / SHORT_SIDE

    def moved(plane: Pixels, frame: int, roll: float) -> Pixels:
        turn = cv2.getRotationMatrix2D((plane.shape[1] / 2, plane.shape[0] / 2), roll, 1)
        turn[:, 2] += places[frame] * len(plane) / height
        way = cv2.INTER_LINEAR if len(plane) == height else cv2.INTER_NEAREST
        return np.asarray(cv2.warpAffine(plane, turn, plane.shape[::-1], None, way, cv2.BORDER_REFLECT))

    frames = []
    for frame in range(FRAMES):
        roll, (top, left) = (
            random.uniform(-0.02, 0.02) * take.tremor * (not take.sway),
            random.integers(64, size=2),
        )
        seen = moved(luma, frame, roll)
        if take.smear:
            seen = smear(seen, *(take.smear * (places[frame + 1] - places[frame])))
        seen = cv2.add(seen, grain[top : top + height, left : left + width], dtype=cv2.CV_8U)
        frames += [seen.tobytes(), *(moved(plane, frame, roll).tobytes() for plane in chroma)]
    raw = f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r {FPS} -i -"
    coded = "-c:v libx264 -preset ultrafast -threads 1 -crf 21 -colorspace smpte170m -f mp4"
    partial = path.with_suffix(".part")
    command = ["ffmpeg", *f"-v error -y {raw} {coded}".split(), str(partial)]
    subprocess.run(command, input=b"".join(frames), check=True)
    partial.rename(path)
