"""Measures freezes, rates and idle time beside ffmpeg's filters, and prints the tables of docs/motion.md.

The damaged files are kept in the work folder, so that only the first run encodes them.
"""

import argparse
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import damage
import detectors
import screen
from damage import Case, Span
from detectors import OURS, Answer

Results = list[tuple[Case, dict[str, Answer]]]


def overlap(a: Span, b: Span) -> float:
    return max(min(a[1], b[1]) - max(a[0], b[0]), 0)


def freeze_counts(results: Results, detector: str) -> str:
    """Those found to within two frames at both ends, and those reported where none was put."""
    found = false = 0
    for case, answers in results:
        reported, tolerance = answers[detector].freezes, 2 / case.rate + 0.002
        for start, end in case.freezes:
            found += any(abs(a - start) <= tolerance and abs(b - end) <= tolerance for a, b in reported)
        false += sum(not any(overlap(span, true) for true in case.freezes) for span in reported)
    return f"{found} found, {false} false"


def print_freezes(results: Results) -> None:
    results = [(case, answers) for case, answers in results if case.damage in ("none", "freezes")]
    names = list(results[0][1])
    groups = {case.source: [row for row in results if row[0].source == case.source] for case, _ in results}
    undamaged = [row for row in results if row[0].damage == "none"]
    print("| clips | files | freezes |", " | ".join(names), "|\n" + "|---" * (3 + len(names)) + "|")
    for title, rows in (groups | {"all": results, "the undamaged alone": undamaged}).items():
        counts = " | ".join(freeze_counts(rows, name) for name in names)
        print(f"| {title} | {len(rows)} | {sum(len(case.freezes) for case, _ in rows)} | {counts} |")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=Path, help="the `framescore` command")
    parser.add_argument("work", type=Path, help="where to keep the damaged files")
    parser.add_argument("clips", type=Path, nargs="+", help="recordings that have no freeze of their own")
    parser.add_argument("--no-screen", action="store_true", help="leave out the X screen and the times")
    arguments = parser.parse_args()
    tool: Path = arguments.tool
    work: Path = arguments.work
    work.mkdir(parents=True, exist_ok=True)

    def answer(case: Case) -> tuple[Case, dict[str, Answer]]:
        return case, {OURS: detectors.ours(tool, case.path)} | detectors.peers(case.path)

    recorded, notes = ([], {}) if arguments.no_screen else screen.cases(work)
    with ThreadPoolExecutor(2) as pool:
        damaged = pool.map(lambda clip: damage.cases(clip, work), sorted(arguments.clips))
        results = list(pool.map(answer, [*(case for cases in damaged for case in cases), *recorded]))
    print_freezes(results)
    print_rates(results)
    if recorded:
        print_idle(results, notes)
        seconds = detectors.cpu_seconds(tool, recorded[1].path)
        print(f"\n| on the X screen, {recorded[1].encoder} | CPU seconds |\n|---|---|")
        print("\n".join(f"| {name} | {time:.2f} |" for name, time in seconds.items()))


if __name__ == "__main__":
    main()
