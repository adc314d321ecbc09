"""Measures freezes, rates and idle time beside ffmpeg's filters, and prints the tables of bench/README.md.

The damaged files and the filters' findings are kept in the work folder, and only the first run makes them.
"""

import argparse
import itertools
import statistics
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import actions
import damage
import detectors
import screen
from damage import Case, Span
from detectors import OURS, Answer

Results = list[tuple[Case, dict[str, Answer]]]

# The rules were tuned on the sources whose names end so, on the three clips of cameras and on the X screen.
TUNED = (
    *("bbaf2n", "lbax4n", "lrwp9a", "pwij3p", "sbwe5n", "bee", "book", "bottle-detection", "x11"),
    *("fadethrough", "ios-offset-demo", "always", "never", "when-at-end", "with-offset", "with-preload"),
    *(
        "integration-demo",
        "photos-app",
        "selection-demo",
        "before",
        "without-scroll",
        "dataviewer",
        "-1",
        "-3",
        "-5",
    ),
)
CAMERAS = ("bee", "book", "bottle-detection")


def overlap(a: Span, b: Span) -> float:
    return max(min(a[1], b[1]) - max(a[0], b[0]), 0)


def is_found(case: Case, freeze: Span, answer: Answer) -> bool:
    """To within two frames at both ends."""
    tolerance = 2 / case.rate + 0.002
    return any(abs(a - freeze[0]) <= tolerance and abs(b - freeze[1]) <= tolerance for a, b in answer.freezes)


def false_freezes(case: Case, answer: Answer) -> list[Span]:
    return [span for span in answer.freezes if not any(overlap(span, true) for true in case.freezes)]


def passes(answer: Answer) -> bool:
    """`--min-fps 12 --max-frozen 1`, for a camera."""
    return (answer.fps or 0) >= 12 and frozen(answer) <= 1


def frozen(answer: Answer) -> float:
    return sum(end - start for start, end in answer.freezes)


def checks(case: Case, answer: Answer) -> Iterator[tuple[str, bool]]:
    """Each thing that is asked of a file, and whether it holds."""
    kind = "cameras" if case.filmed else "screens"
    yield "`content` is right", answer.content == ("camera" if case.filmed else "screen")
    for freeze in case.freezes:
        yield f"freezes found in {kind}", is_found(case, freeze, answer)
    if case.damage in ("none", "whole", "freezes"):
        yield f"files of {kind} with no false freeze", not false_freezes(case, answer)
    if case.damage == "turns":
        yield "calls of several speakers with no false freeze", not answer.freezes
    if case.damage in ("whole", "turns"):
        yield "whole calls at 25 a second that pass `--min-fps 24`", (answer.fps or 0) >= 24
    if case.damage == "none" and not case.filmed:
        yield "undamaged screens with under a second of freezes", frozen(answer) < 1
    if case.damage in damage.CALLS:
        is_whole = case.damage == "whole"
        yield (
            f"a call that {'is whole passes' if is_whole else f'{case.damage} fails'}",
            passes(answer) == is_whole,
        )
    for time in actions.TIMES if case.damage == "actions" else ():
        yield "actions outside idle time", not any(start <= time + 1e-3 < end for start, end in answer.idle)
    pairs = itertools.product(answer.idle, answer.freezes)
    yield "no idle time is frozen", not any(overlap(*pair) for pair in pairs)


def print_checks(results: Results) -> None:
    held: dict[str, tuple[list[bool], list[bool]]] = defaultdict(lambda: ([], []))
    for case, answers in results:
        for name, holds in checks(case, answers[OURS]):
            held[name][case.source.endswith(TUNED)].append(holds)
            if not holds:
                print(
                    f"not so in {case.path.name}: {name}; true {case.freezes}, found {answers[OURS].freezes}"
                )
    print("\n| | held out | tuned on |\n|---|---|---|")
    for name, halves in sorted(held.items()):
        print(f"| {name} |", " | ".join(f"{sum(half)} of {len(half)}" for half in halves), "|")


def print_peers(results: Results) -> None:
    results = [
        row for row in results if row[0].damage in ("none", "freezes") and not row[0].source.endswith(TUNED)
    ]
    total = sum(len(case.freezes) for case, _ in results)
    print(
        f"\n| held out | freezes found, of {total} | false freezes, in {len(results)} files |\n|---|---|---|"
    )
    for name in results[0][1]:
        found = sum(is_found(case, span, answers[name]) for case, answers in results for span in case.freezes)
        print(f"| {name} | {found} | {sum(len(false_freezes(case, its[name])) for case, its in results)} |")


def print_rates(results: Results) -> None:
    print(
        "\n| damage | files | error in `fps`: median | worst | `mpdecimate`: median | worst |\n"
        + "|---" * 6
        + "|"
    )
    for kind, title in (("slow", "2, 5 or 10 pictures a second"), ("lost", "70% of frames lost at random")):
        rows = [(case.fps, answers) for case, answers in results if case.damage == kind and case.fps]
        errors = (
            [abs((answers[name].fps or 0) / fps - 1) for fps, answers in rows]
            for name in (OURS, "`mpdecimate`")
        )
        cells = " | ".join(f"{statistics.median(error):.0%} | {max(error):.0%}" for error in errors)
        print(f"| {title} | {len(rows)} | {cells} |")


def print_idle(results: Results, notes: dict[str, list[Span]]) -> None:
    print("\n| X screen | of the idle time, reported | of the typing, reported as idle |\n|---|---|---|")
    for case, answers in (row for row in results if row[0].source == "x11"):
        shares = (
            sum(overlap(a, b) for a in answers[OURS].idle for b in notes[kind])
            / sum(b - a for a, b in notes[kind])
            for kind in ("idle", "typing")
        )
        print(f"| {case.encoder} |", " | ".join(f"{share:.0%}" for share in shares), "|")
    print("\n| lone actions | of the time, reported as idle |\n|---|---|")
    for encoder in ("lossless", *damage.ENCODERS):
        rows = [
            its[OURS].idle for case, its in results if (case.damage, case.encoder) == ("actions", encoder)
        ]
        seconds = statistics.mean(sum(end - start for start, end in idle) for idle in rows)
        print(f"| {encoder} | {seconds / (actions.TIMES[-1] + actions.WAIT_S):.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the `framescore` command")
    parser.add_argument("work", type=Path, help="where to keep the damaged files")
    parser.add_argument("data", type=Path, help="has the folders clips, screens, recordings and talking")
    parser.add_argument("--recordings", type=Path, help="screen recordings, in place of those in the data")
    parser.add_argument("--talking", type=Path, help="talking clips, in place of those in the data")
    arguments = parser.parse_args()
    tool, work, data = (Path(path) for path in (arguments.tool, arguments.work, arguments.data))
    work.mkdir(parents=True, exist_ok=True)
    talking = sorted((arguments.talking or data / "talking").iterdir())
    clips = sorted([*(data / "clips").iterdir(), *(arguments.recordings or data / "recordings").iterdir()])

    def damaged(clip: Path) -> list[Case]:
        if clip in talking:
            frozen = [case for case in damage.cases(clip, work, True) if case.damage == "freezes"]
            return frozen + damage.calls(clip, work)
        return damage.cases(clip, work, clip.stem.endswith(CAMERAS))

    def answer(case: Case) -> tuple[Case, dict[str, Answer]]:
        is_compared = case.damage in ("none", "freezes", "slow", "lost")
        return case, {OURS: detectors.ours(tool, case.path, case.damage not in ("none", "whole"))} | (
            detectors.peers(case.path, work) if is_compared else {}
        )

    recorded, notes = screen.cases(work)
    with ThreadPoolExecutor(2) as pool:
        made = pool.map(damaged, [*talking, *clips, *damage.scrolls(data / "screens", work)])
        halves = ([clip for clip in talking if clip.stem.endswith(TUNED) == half] for half in (True, False))
        turns = pool.map(lambda speakers: damage.turns(speakers, work), halves)
        lone = actions.cases(data / "screens", work)
        results = list(pool.map(answer, itertools.chain(*made, *turns, recorded, lone)))
    print_checks(results)
    print_peers(results)
    print_rates(results)
    print_idle(results, notes)
    seconds = detectors.cpu_seconds(tool, recorded[0].path)
    print(f"\n| on the X screen, {recorded[0].encoder} | CPU seconds |\n|---|---|")
    print("\n".join(f"| {name} | {time:.2f} |" for name, time in seconds.items()))


if __name__ == "__main__":
    main()
