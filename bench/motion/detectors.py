"""framescore and ffmpeg's filters, each asked for a file's freezes and picture rate."""

import itertools
import json
import re
import resource
import statistics
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from damage import Span

# Below the shortest freeze that is put in, as framescore's own threshold is.
SHORTEST_S = 0.25
NOISE_DB = (60, 50)
OURS = "framescore"


@dataclass
class Answer:
    freezes: list[Span]
    fps: float | None = None
    idle: list[Span] = field(default_factory=list)
    content: str | None = None


def summary_command(tool: Path, video: Path, thinned: bool = True) -> list[str]:
    return [str(tool), "summary", *(["--score-fps=1"] if thinned else []), str(video)]


def filter_command(video: Path, filters: str) -> list[str]:
    return ["ffmpeg", "-nostats", "-i", str(video), "-an", "-vf", filters, "-f", "null", "-"]


def ours(tool: Path, video: Path, thinned: bool) -> Answer:
    """A clip that was published with a broken frame fails the command, but still has its summary."""
    run = subprocess.run(summary_command(tool, video, thinned), check=False, stdout=subprocess.PIPE)
    if not run.stdout:
        run.check_returncode()
    summary = json.loads(run.stdout)
    motion = summary["motion"]
    freezes, idle = (
        [(span["start_s"], span["end_s"]) for span in motion[key]] for key in ("freezes", "idle")
    )
    return Answer(freezes, motion["fps"], idle, summary["content"])


def peers(video: Path, work: Path) -> dict[str, Answer]:
    """In one pass. A stop that lasts to the end of the file is not held against them."""
    detectors = [f"freezedetect@n{noise}=n=-{noise}dB:d={SHORTEST_S}" for noise in NOISE_DB]
    # Their own log lines do not name the instance, so each one's findings are printed and cleared in turn.
    filters = [
        f"{detector},metadata@db{noise}=print,metadata=delete"
        for detector, noise in zip(detectors, NOISE_DB, strict=True)
    ]
    command = filter_command(video, ",".join([*filters, "mpdecimate", "showinfo=checksum=0"]))
    stored = work / f"{video.name}.log"
    if not stored.exists():
        stored.write_text(subprocess.run(command, check=True, capture_output=True, text=True).stderr)
    log = stored.read_text()
    answers = {}
    for noise in NOISE_DB:
        starts, ends = (
            map(float, re.findall(rf"db{noise} @ .*freeze_{edge}=(\S+)", log)) for edge in ("start", "end")
        )
        answers[f"`freezedetect`, -{noise} dB"] = Answer(list(zip(starts, ends, strict=False)))
    gaps = list(itertools.pairwise(map(float, re.findall(r"showinfo.* pts_time:(\S+)", log))))
    rate = len(gaps) / (gaps[-1][1] - gaps[0][0]) if gaps else None
    return answers | {"`mpdecimate`": Answer([(a, b) for a, b in gaps if b - a >= SHORTEST_S], rate)}


def cpu_seconds(tool: Path, video: Path) -> dict[str, float]:
    """Of whole commands, decoding included: the median of three turns each."""
    filters = {"`freezedetect`": "freezedetect", "`mpdecimate`": "mpdecimate", "decoding alone": "null"}
    commands = {OURS: summary_command(tool, video)} | {
        name: filter_command(video, f) for name, f in filters.items()
    }

    def run(command: list[str]) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    turns = [{name: run(command) for name, command in commands.items()} for _ in range(3)]
    return {name: statistics.median(turn[name] for turn in turns) for name in commands}
