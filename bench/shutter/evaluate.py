"""Runs `framescore capture` on hand-held clips, and prints the figures of bench/README.md.

The clips and Tesseract's readings are kept in the work folder, so that only the first run makes them.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from filming import FPS, FRAMES, film
from subjects import Subject, subjects
from takes import BORDERLINE, FACE_TAKES, PAGE_TAKES, Take

READABLE = 0.9
# These have one size, as a camera's frames do, and look much alike.
ALIKE = ("page-11", "page-12", "page-15", "page-17")


@dataclass(frozen=True)
class Result:
    subject: Subject
    take: Take
    fired_at: float | None
    hints: list[str | None]
    read: float | None
    """Of a printed page, the share of its words that Tesseract finds in the middle frame."""

    def is_right(self) -> bool:
        """Fired within a second, or else waited with the right hint throughout the clip's last third."""
        if self.take.hint is None:
            return self.fired_at is not None and self.fired_at <= 1
        return self.fired_at is None and set(self.hints[2 * FRAMES // 3 :]) == {self.take.hint}

    def changes(self) -> int:
        """How often one hint gave way to another, or came back."""
        return max(sum(hint is not None for hint, _ in groupby(self.hints)) - 1, 0)


def words_read(clip: Path) -> Counter[str]:
    """The words of three letters or more that Tesseract finds in the middle frame."""
    text = clip.with_suffix(".txt")
    if not text.exists():
        video = cv2.VideoCapture(str(clip))
        video.set(cv2.CAP_PROP_POS_FRAMES, FRAMES // 2)
        grey = cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2GRAY)
        # The light is evened out first, as a scanning app does.
        paper = cv2.blur(cv2.dilate(cv2.blur(grey, (3, 3)), np.ones((15, 15), np.uint8)), (15, 15))
        page = cv2.imencode(".pgm", cv2.divide(grey, paper, scale=255))[1].tobytes()
        command = ["tesseract", "-", "-", "--psm", "6", "-c", "tessedit_do_invert=0"]
        alone = os.environ | {"OMP_THREAD_LIMIT": "1"}
        text.write_bytes(
            subprocess.run(command, input=page, capture_output=True, check=True, env=alone).stdout
        )
    return Counter(re.findall("[a-z]{3,}", text.read_text().lower()))


def share_read(work: Path, subject: Subject, take: Take) -> float:
    """Of the words on which the page's two undamaged takes agree."""
    first, second = (words_read(clip_path(work, subject, clean)) for clean in PAGE_TAKES[:2])
    words = first & second
    return (words_read(clip_path(work, subject, take)) & words).total() / words.total()


def capture(tool: Path, clip: Path, *flags: str) -> list[dict[str, Any]]:
    command = [str(tool), "capture", str(clip), "--format", "jsonl", *flags]
    return [
        json.loads(line)
        for line in subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    ]


def clip_path(work: Path, subject: Subject, take: Take) -> Path:
    return work / f"{subject.name}-{re.sub('[^a-z0-9]+', '-', take.name)}.mp4"


def run(tool: Path, work: Path, subject: Subject) -> list[Result]:
    takes = {"face": FACE_TAKES, "handwriting": PAGE_TAKES, "print": PAGE_TAKES + BORDERLINE}[subject.kind]
    flags = ["--preset", "face", "--subject", ",".join(map(str, subject.box))] if subject.box else []
    pixels, results = cache(subject.pixels), []
    for take in takes:
        if not (clip := clip_path(work, subject, take)).exists():
            film(subject, pixels(), take, clip)
    for take in takes:
        rows = capture(tool, clip_path(work, subject, take), *flags)
        fired = [row["frame"] / FPS for row in rows if row["fired"]]
        # A pan must wait however sharp its frames are.
        read = share_read(work, subject, take) if subject.kind == "print" and not take.pan else None
        results.append(Result(subject, take, min(fired, default=None), [row["hint"] for row in rows], read))
    return results


def pages_in_turn(tool: Path, work: Path, pages: list[Subject]) -> str:
    """Shows each page twice, in different hands, and then the next. It should be taken once."""
    names = [clip_path(work, page, take).name for page in pages for take in PAGE_TAKES[:2]]
    (work / "turns.txt").write_text("".join(f"file {name}\n" for name in names))
    joined = ["-v", "error", "-y", "-f", "concat", "-i", "turns.txt", "-c", "copy", "turns.mkv"]
    subprocess.run(["ffmpeg", *joined], cwd=work, check=True)
    taken = Counter(row["frame"] // (2 * FRAMES) for row in capture(tool, work / "turns.mkv") if row["fired"])
    return (
        f"Of {len(pages)} pages shown in turn, {sum(count == 1 for count in taken.values())} were taken once."
    )


def judged(results: list[Result], readable: bool) -> list[Result]:
    return [row for row in results if row.read is not None and (row.read >= READABLE) == readable]


def fired_of(results: list[Result]) -> str:
    return f"{sum(row.fired_at is not None for row in results)} of {len(results)}" if results else ""


def print_table(results: list[Result]) -> None:
    print(
        "| take | should | right: held out | right: the rest | readable, and fired | unreadable, and fired |"
    )
    print("|---" * 6 + "|")
    for take in PAGE_TAKES + FACE_TAKES + BORDERLINE:
        rows = [result for result in results if result.take is take]
        parts = ([row.is_right() for row in rows if row.subject.held_out == part] for part in (True, False))
        right = [f"{sum(part)} of {len(part)}" if part and take not in BORDERLINE else "" for part in parts]
        should = "" if take in BORDERLINE else f"`{take.hint}`" if take.hint else "fire"
        read = [fired_of(judged(rows, readable)) for readable in (True, False)]
        print("|", " | ".join([take.name, should, *right, *read]), "|")


def print_totals(title: str, results: list[Result]) -> None:
    pages = [result for result in results if result.take in PAGE_TAKES]
    good, bad = ([row for row in pages if (row.take.hint is None) == fires] for fires in (True, False))
    times = [row.fired_at for row in good if row.fired_at is not None]
    print(f"\n{title}: of {len(good)} good page clips, {len(times)} fired", end="")
    print(
        f", at a median of {statistics.median(times):.2f} s and at most {max(times):.2f} s." if times else "."
    )
    fired, right = sum(row.fired_at is not None for row in bad), sum(row.is_right() for row in bad)
    print(f"Of {len(bad)} others, {fired} fired, and {right} waited with the right hint.")
    for verdict, readable in (("reads", True), ("cannot read", False)):
        rows = judged(results, readable)
        wrong = Counter(row.take.name for row in rows if (row.fired_at is None) == readable)
        print(f"Of the printed clips that Tesseract {verdict}, {fired_of(rows)} fired.")
        if wrong:
            print("  The exceptions:", "; ".join(f"{name} ({count})" for name, count in wrong.items()))
    print(
        f"The hint changed more than once in {sum(row.changes() > 1 for row in results)} of {len(results)}."
    )
    for row in results:
        if row.take not in BORDERLINE and not row.is_right():
            hints = ", ".join(f"{len(list(frames))} {hint}" for hint, frames in groupby(row.hints))
            print(f"Wrong: {row.subject.name}, {row.take.name}: fired at {row.fired_at}; hints {hints}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the `framescore` command")
    parser.add_argument("work", type=Path, help="where to keep the clips")
    parser.add_argument("data", type=Path, help="the folder that has pages/ and photos/")
    parser.add_argument("printed", type=Path, help="the folder Examples of anxomm/document-segmentation")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--tuning", action="store_true", help="leave out the held-out pages")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    everything = subjects(arguments.data, arguments.printed)
    chosen = [subject for subject in everything if not (subject.held_out and arguments.tuning)]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        runs = pool.map(lambda subject: run(arguments.tool, arguments.work, subject), chosen)
        results = [result for results in runs for result in results]
    print_table(results)
    for title, held_out in (("Held out", True), ("The rest", False)):
        if part := [result for result in results if result.subject.held_out == held_out]:
            print_totals(title, part)
    print(pages_in_turn(arguments.tool, arguments.work, [page for page in chosen if page.name in ALIKE]))


if __name__ == "__main__":
    main()
