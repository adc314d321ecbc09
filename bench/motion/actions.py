"""Real screenshots on which a caret blinks, and lone actions come with long waits between them."""

import subprocess
from pathlib import Path

from damage import ENCODERS, FFMPEG, Case, encode, measure
from PIL import Image, ImageDraw, ImageFont

RATE, WAIT_S = 20, 3.35
ACTIONS = ("letter", "tap", "letter", "pointer", "row", "tap", "letter", "pointer")
TIMES = [round(WAIT_S * (index + 1) * RATE) / RATE for index in range(len(ACTIONS))]


def draw(shot: Image.Image, size: int, time: float) -> Image.Image:
    """Text is `size` pixels tall, and the rest is in proportion."""
    done = [(action, at) for action, at in zip(ACTIONS, TIMES, strict=True) if at <= time]
    count = {name: sum(action == name for action, _ in done) for name in ACTIONS}
    frame, font = shot.copy(), ImageFont.truetype("DejaVuSans.ttf", size)
    pen, typed = ImageDraw.Draw(frame, "RGBA"), "search " + "ire"[: count["letter"]]
    pen.rectangle((20, 200, shot.width - 20, 200 + 4 * size), "white")
    pen.rectangle((20, 200 + 2 * size, shot.width - 20, 200 + 4 * size), "#eee" if count["row"] else "white")
    pen.text((30, 203), typed, "#333", font)
    last_letter = max((at for action, at in done if action == "letter"), default=0)
    if (time - last_letter) % 1.1 < 0.55:
        x = 31 + pen.textlength(typed, font)
        pen.rectangle((x, 203, x + size // 14, 203 + 1.2 * size), "#04c")
    if any(action == "tap" and time - at < 0.15 for action, at in done):
        pen.ellipse((300, 500, 300 + 2 * size, 500 + 2 * size), (128, 128, 128, 140), "white")
    x = 200 + size * count["pointer"]
    pen.polygon([(x, 400), (x, 400 + 1.2 * size), (x + 0.8 * size, 400 + 0.9 * size)], "black", "white")
    return frame


def cases(screens: Path, work: Path) -> list[Case]:
    found = []
    for index, file in enumerate(sorted(screens.glob("*.webp"))[20::40]):
        path, shot = work / f"actions-{index}.mkv", Image.open(file).convert("RGB").resize((544, 960))
        if not path.with_suffix(".npy").exists():
            raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "544x960", "-r", str(RATE), "-i", "-"]
            times = (frame / RATE for frame in range(round((TIMES[-1] + WAIT_S) * RATE)))
            frames = b"".join(draw(shot, (12, 14, 22)[index // 2 % 3], time).tobytes() for time in times)
            store = ["-pix_fmt", "yuv420p", "-preset", "ultrafast", "-qp", "0", str(path)]
            subprocess.run([*FFMPEG, *raw, *store], input=frames, check=True)
        clip = measure(path, RATE, shot.width * shot.height)
        files = {name: encode(clip, [], True, name, work / f"{clip.name}.{name}.mkv") for name in ENCODERS}
        found += [
            Case(clip.name, "actions", name, it, RATE) for name, it in (files | {"lossless": path}).items()
        ]
    return found
