"""Records a real X screen while a program rests, types, scrolls, stalls and spins."""

import json
import os
import pydoc_data.topics
import subprocess
import time
import tkinter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from damage import ENCODERS, FFMPEG, Case, Span, encode, measure

WIDTH, HEIGHT, RATE = 1280, 720, 30
PROSE = pydoc_data.topics.topics["compound"]


class Program:
    """An editor with a clock. It notes, by the wall clock, when it stalled and when it was idle."""

    def __init__(self, display: str) -> None:
        self.root = tkinter.Tk(display)
        self.root.geometry(f"{WIDTH}x{HEIGHT}+0+0")
        self.bar = tkinter.Canvas(self.root, height=32, background="#ddd")
        self.clock = self.bar.create_text(WIDTH - 60, 16, font=("DejaVu Sans", -14))
        self.spinner = self.bar.create_arc(8, 6, 30, 28, extent=270, style="arc", width=3)
        self.text = tkinter.Text(self.root, font=("DejaVu Sans Mono", -14), padx=200)
        self.text.insert("end", "\n" + PROSE * 2)
        self.text.mark_set("insert", "1.0")
        self.bar.pack(fill="x")
        self.text.pack(fill="both", expand=True)
        self.root.update()
        self.text.focus_force()
        self.scrolled = 0
        self.notes: dict[str, list[Span]] = {"freezes": [], "idle": [], "typing": []}

    def run(self, seconds: float, draw: Callable[[float], object] = lambda _: None) -> Span:
        start = time.time()
        while (elapsed := time.time() - start) < seconds:
            draw(elapsed)
            self.bar.itemconfigure(self.clock, text=time.strftime("%H:%M:%S"))
            self.root.update()
            time.sleep(0.008)
        return start, time.time()

    def type(self, words: str, per_second: float) -> None:
        start = time.time()
        for letter in words:
            self.text.insert("insert", letter)
            self.run(1 / per_second)
        self.notes["typing"].append((start, time.time()))

    def scroll(self, speed: float, stalls: list[float]) -> None:
        """The place follows the clock, as an animation's does, so that it jumps on after a stall."""
        start, origin = time.time(), self.scrolled

        def draw(_: float) -> None:
            step = origin + round((time.time() - start) * speed) - self.scrolled
            self.text.yview_scroll(step, "pixels")
            self.scrolled += step

        for stall in stalls:
            _, stopped = self.run(0.9, draw)
            time.sleep(stall)
            self.notes["freezes"].append((stopped, time.time()))
        self.run(0.9, draw)

    def perform(self) -> None:
        self.notes["idle"].append(self.run(3))
        self.type("little is typed in here", 5)
        self.scroll(130, [0.3, 0.8])
        self.run(0.6)
        self.scroll(420, [0.5, 0.3, 1.2])
        self.run(1.0)
        self.scroll(420, [])
        self.run(0.4)
        self.scroll(1100, [0.4, 0.3])
        self.notes["idle"].append(
            self.run(4, lambda at: self.bar.itemconfigure(self.spinner, start=-400 * at))
        )


def record(path: Path) -> dict[str, list[Span]]:
    """Returns the program's notes in the recording's time."""
    read, write = os.pipe()
    server = ["Xvfb", "-displayfd", str(write), "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp"]
    with subprocess.Popen(server, pass_fds=[write]) as xvfb, os.fdopen(read) as number:
        try:
            display = f":{number.readline().strip()}"
            program = Program(display)
            grab = ["-f", "x11grab", "-draw_mouse", "0", "-framerate", str(RATE), "-i", display, "-copyts"]
            store = ["-vsync", "passthrough", "-pix_fmt", "yuv420p", "-c:v", "utvideo", str(path)]
            with subprocess.Popen([*FFMPEG, *grab, *store], stdin=subprocess.PIPE) as ffmpeg:
                program.perform()
                ffmpeg.communicate(b"q")
            program.root.destroy()
        finally:
            xvfb.terminate()
    probe = ["ffprobe", "-v", "error", "-show_entries", "format=start_time", "-of", "csv=p=0", str(path)]
    zero = float(subprocess.check_output(probe))
    return {kind: [(max(a - zero, 0), b - zero) for a, b in spans] for kind, spans in program.notes.items()}


def cases(work: Path) -> tuple[list[Case], dict[str, list[Span]]]:
    path, stored = work / "x11.mkv", work / "x11.json"
    if not stored.exists():
        stored.write_text(json.dumps(record(path)))
    notes = {kind: [(a, b) for a, b in spans] for kind, spans in json.loads(stored.read_text()).items()}
    clip = measure(path, RATE, WIDTH * HEIGHT)
    # A busy machine draws and grabs late, so each stall is taken as the lossless recording shows it.
    moved = np.flatnonzero(clip.moving) / RATE
    middles = [(start + end) / 2 for start, end in notes["freezes"]]
    stalls = [(moved[moved < middle].max(), moved[moved > middle].min()) for middle in middles]
    files = {encoder: encode(clip, [], True, encoder, work / f"x11.{encoder}.mkv") for encoder in ENCODERS}
    return [Case("x11", "freezes", name, file, RATE, stalls) for name, file in files.items()], notes
