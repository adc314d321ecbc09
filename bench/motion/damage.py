"""Damages a clip in known ways and passes it through real encoders."""

import itertools
import json
import random
import subprocess
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Span = tuple[float, float]

FFMPEG = ["ffmpeg", "-v", "error", "-y", "-threads", "1", "-filter_threads", "1"]
LONGEST_S = 40
# Each puts a key frame into every second, which refreshes a frozen picture.
ENCODERS = {
    "x264-crf28": "-c:v libx264 -preset veryfast -crf 28",
    "x264-live": "-c:v libx264 -preset superfast -tune zerolatency -crf 32",
    "vp8-live": "-c:v libvpx -deadline realtime -cpu-used -8 -b:v 500k",
}
CALL_ENCODERS = ENCODERS | {
    "x264-150k": "-c:v libx264 -preset veryfast -tune zerolatency -b:v 150k",
    "vp8-150k": "-c:v libvpx -deadline realtime -cpu-used -8 -b:v 150k -g 50",
}
# What happens to a talking clip of three seconds at 25 frames a second.
CALLS = {
    "whole": "null",
    "hangs": "trim=0:2,tpad=stop_mode=clone:stop_duration=4",
    "hangs in silence": "tpad=stop_mode=clone:stop_duration=4",
    "buffers": "loop=40:1:35,setpts=N/25/TB",
    "stops coming": "setpts='PTS+gte(N,35)*1.6/TB'",
    "loses frames": "select='not(between(n,20,55))',fps=25",
    "crawls": "fps=5,fps=25",
    "never moves": "trim=end_frame=1,tpad=stop_mode=clone:stop=99",
}
FREEZES_S = (0.3, 0.5, 0.8, 0.3, 1.2, 0.4)
# A frame moves if this share of its pixels differs from the frame before by more than this many levels.
MOVING_SHARE, MOVING_LEVELS = 0.002, 12
# On a screen this share must, or it is only a key, a fade or the tail of a transition.
SCROLLING_SHARE = 0.02


@dataclass
class Case:
    """A file, and what is true of it."""

    source: str
    damage: str
    encoder: str
    path: Path
    rate: float
    freezes: list[Span] = field(default_factory=list)
    fps: float | None = None
    filmed: bool = False


@dataclass
class Clip:
    """A source at a constant rate and at most 1,280 pixels a side, stored without loss."""

    name: str
    path: Path
    rate: int
    shares: NDArray[np.float64]  # of each frame's pixels that move

    @property
    def moving(self) -> NDArray[np.bool_]:
        return self.shares > MOVING_SHARE


def prepare(source: Path, work: Path) -> Clip:
    fields = "stream=avg_frame_rate,width,height"
    probe = ["ffprobe", "-v", "error", "-select_streams", "v:0", "-show_entries", fields, "-of", "json"]
    stream = json.loads(subprocess.check_output([*probe, source]))["streams"][0]
    rate = min(round(Fraction(stream["avg_frame_rate"])), 60)
    shrink = 2 if max(stream["width"], stream["height"]) > 1280 else 1
    width, height = (stream[side] // (2 * shrink) * 2 for side in ("width", "height"))
    path = work / f"{source.stem}.mkv"
    if not path.with_suffix(".npy").exists():
        filters = f"fps={rate},scale={width}:{height}:out_range=tv,format=yuv420p"
        store = ["-t", str(LONGEST_S), "-an", "-vf", filters, "-c:v", "utvideo", str(path)]
        subprocess.run([*FFMPEG, "-i", str(source), *store], check=True)
    return measure(path, rate, width * height)


def measure(path: Path, rate: int, pixels: int) -> Clip:
    """Finds the frames that move, from every pixel of a file that no encoder has harmed."""
    shares = path.with_suffix(".npy")
    if not shares.exists():
        grey = ["-vf", f"fps={rate},extractplanes=y", "-f", "rawvideo", "-"]
        frames = np.frombuffer(subprocess.check_output([*FFMPEG, "-i", path, *grey]), np.uint8)
        steps = (
            np.maximum(a, b) - np.minimum(a, b) for a, b in itertools.pairwise(frames.reshape(-1, pixels))
        )
        np.save(shares, [0.0, *(float(np.mean(step > MOVING_LEVELS)) for step in steps)])
    return Clip(path.stem, path, rate, np.load(shares))


def transcode(source: Path, filters: str, flags: list[str], path: Path) -> Path:
    """Only if `path` is missing. An interrupted run leaves none."""
    if not path.exists():
        output = ["-an", "-vf", filters, "-vsync", "passthrough", *flags, "-threads", "1", "-f", "matroska"]
        subprocess.run([*FFMPEG, "-i", source, *output, path.with_suffix(".part")], check=True)
        path.with_suffix(".part").rename(path)
    return path


def encode(clip: Clip, lost: list[range], repeats: bool, encoder: str, path: Path) -> Path:
    """Leaves out the lost frames, as gaps in the timestamps or with the picture before them repeated."""
    gone = "+".join(f"between(n,{run[0]},{run[-1]})" for run in lost) or "0"
    end = next((run.start for run in lost if run.stop == len(clip.shares)), len(clip.shares))
    filters = f"trim=end_frame={end},select='not({gone})'" + (f",fps={clip.rate}" if repeats else "")
    keys = ["-force_key_frames", "expr:gte(t,n_forced)"]
    return transcode(clip.path, filters, [*ENCODERS[encoder].split(), *keys], path)


def place_freezes(clip: Clip, filmed: bool, dice: random.Random) -> list[range]:
    """Runs of frames to lose, a second or more apart, where the clip moves before, during and after."""
    runs: list[range] = []
    moving = clip.moving if filmed else clip.shares > SCROLLING_SHARE
    for seconds in FREEZES_S:
        count = int(np.ceil(seconds * clip.rate)) - 1
        free = [
            range(first, first + count)
            for first in range(clip.rate // 2, len(clip.moving) - count - 5)
            if moving[first - 4 : first + count + 5].mean() > 0.7
            and moving[first - 1]
            and (
                filmed or min(moving[first - 5 : first].mean(), moving[first + count + 1 :][:5].mean()) > 0.7
            )
            and all(first > run.stop + clip.rate or first + count < run.start - clip.rate for run in runs)
        ]
        if free:
            runs.append(dice.choice(free))
    return sorted(runs, key=lambda run: run.start)


def thin(clip: Clip, kept: list[int]) -> tuple[list[range], float | None]:
    """The runs between the kept frames, and the rate of those frames while the clip moves."""
    runs = [range(a + 1, b) for a, b in itertools.pairwise([*kept, len(clip.moving)]) if b > a + 1]
    gaps = [b - a for a, b in itertools.pairwise(kept) if clip.moving[a + 1 : b + 1].mean() > 0.5]
    return runs, clip.rate * len(gaps) / sum(gaps) if len(gaps) >= 5 else None


def cases(source: Path, work: Path, filmed: bool) -> list[Case]:
    clip, dice = prepare(source, work), random.Random(source.stem)
    frames = range(len(clip.moving))
    found = [Case(clip.name, "none", "as published", source, clip.rate, filmed=filmed)]

    def add(damage: str, lost: list[range], repeats: bool, encoder: str) -> Case:
        name = f"{clip.name}.{damage}.{'repeats' if repeats else 'gaps'}.{encoder}.mkv"
        path = encode(clip, lost, repeats, encoder, work / name)
        found.append(Case(clip.name, damage, encoder, path, clip.rate, filmed=filmed))
        return found[-1]

    for encoder in list(ENCODERS)[1:]:
        add("none", [], True, encoder)
    for encoder, repeats in (("x264-crf28", False), ("x264-live", True), ("vp8-live", True)):
        if lost := place_freezes(clip, filmed, dice):
            spans = [((run.start - 1) / clip.rate, run.stop / clip.rate) for run in lost]
            add("freezes", lost, repeats, encoder).freezes = spans
    if not filmed:
        return found
    slow = list(frames[: 6 * clip.rate : round(clip.rate / dice.choice([2, 5, 10]))])
    lossy = [frame for frame in frames[: 6 * clip.rate] if frame == 0 or dice.random() < 0.3]
    for damage, kept, encoder in (("slow", slow, "x264-live"), ("lost", lossy, "x264-crf28")):
        lost, fps = thin(clip, kept)
        for repeats in (True, False) if fps else ():
            add(damage, lost, repeats, encoder).fps = fps
    return found


def calls(source: Path, work: Path) -> list[Case]:
    """A talking clip, whole and in each way that a call dies."""
    found = [Case(source.stem, "whole", "as published", source, 25, filmed=True)]
    for (damage, chain), (encoder, flags) in itertools.product(CALLS.items(), CALL_ENCODERS.items()):
        path = work / f"{source.stem}.{damage.replace(' ', '-')}.{encoder}.mkv"
        transcode(source, chain, flags.split(), path)
        found.append(Case(source.stem, damage, encoder, path, 25, filmed=True))
    return found


def turns(speakers: list[Path], work: Path) -> list[Case]:
    """Unharmed calls that cut from one speaker to the next, forwards and then backwards."""
    found = []
    for place, first in enumerate(speakers):
        if not (joined := work / f"{first.stem}.turns.mkv").exists():
            inputs = [flag for path in speakers[place:] + speakers[:place] for flag in ("-i", str(path))]
            there_and_back = "split[a][b];[b]reverse,trim=start_frame=1[c];[a][c]concat,setpts=N/25/TB"
            graph = f"concat=n={len(speakers)},{there_and_back}"
            subprocess.run([*FFMPEG, *inputs, "-an", "-lavfi", graph, "-c:v", "utvideo", joined], check=True)
        for encoder, flags in (CALL_ENCODERS | {"x264-crf20": "-preset veryfast -crf 20 -g 25"}).items():
            path = transcode(joined, "null", flags.split(), work / f"{first.stem}.turns.{encoder}.mkv")
            found.append(Case(first.stem, "turns", encoder, path, 25, filmed=True))
    return found


def scrolls(screens: Path, work: Path) -> list[Path]:
    """Strips of real screenshots, each scrolled for eight seconds at a speed that swells and ebbs."""
    files, made = sorted(screens.glob("*.webp")), []
    for index, (rate, speed) in enumerate(
        [(30, 150), (60, 200), (60, 700), (30, 500), (30, 1100), (60, 1400)]
    ):
        made.append(path := work / f"scroll-{index}.mp4")
        if not path.exists():
            shots = [Image.open(file).convert("RGB") for file in random.Random(index).sample(files, 24)]
            strip = np.concatenate([shot.resize((540, shot.height * 540 // shot.width)) for shot in shots])
            Image.fromarray(strip).save(still := path.with_suffix(".bmp"))
            window = f"loop=-1:1,setpts=N,crop=540:960:0:'{speed}*(t+0.2*sin(2*t))',format=yuv420p"
            store = ["-vf", window, "-t", "8", "-preset", "ultrafast", "-qp", "0", str(path)]
            subprocess.run([*FFMPEG, "-framerate", str(rate), "-i", str(still), *store], check=True)
    return made
