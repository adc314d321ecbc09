"""Made-up app screens: lists, pages of text, cards and sparse forms, in light and dark themes."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..imaging import optics
from ..imaging.optics import Random
from ..imaging.pixels import Pixels

# From Debian's fonts-dejavu-core and fonts-liberation2. Pillow finds them by name.
FONTS = (
    "DejaVuSans.ttf",
    "DejaVuSerif.ttf",
    "DejaVuSansMono.ttf",
    "LiberationSans-Regular.ttf",
    "LiberationSans-Regular.ttf",
    "LiberationSans-Bold.ttf",
    "LiberationSerif-Regular.ttf",
)
# Width, height and pixels per layout point.
DISPLAYS = (
    (1080, 2400, 2.625),
    (1080, 2400, 2.75),
    (1170, 2532, 3.0),
    (1080, 1920, 2.625),
    (750, 1334, 2.0),
    (720, 1280, 2.0),
    (540, 1170, 1.4),
    (1920, 1080, 1.25),
    (1280, 720, 1.0),
)
_WORDS = (
    "the of and to in your with from Settings Account Search Today message photo Library 12:45 "
    "notifications Privacy download Wi-Fi battery 87% Order $24.99 delivery weekly Journey quick "
    "Sign in Continue Cancel OK About display language keyboard 2,048 Exchange review (3) Help"
)

Colour = tuple[int, ...]


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, size, layout_engine=ImageFont.Layout.BASIC)


def _mix(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=True))


class _Screen:
    """A canvas that is filled from the top, measured in layout points."""

    def __init__(self, random: Random, photo: Callable[[], Pixels]) -> None:
        self.random, self.photo = random, photo
        width, height, self.density = DISPLAYS[random.integers(len(DISPLAYS))]
        self.width, self.height, self.y = width / self.density, height / self.density, 32.0
        dark = random.random() < 0.5
        level = int(random.choice([0, 0, 12, 18, 28, 40] if dark else [255, 255, 255, 250, 240]))
        self.accent: Colour = tuple(int(c) for c in random.integers(20, 256, 3))
        self.paper = _mix((level,) * 3, self.accent, random.choice([0, 0, 0, 0.06, 0.15, 0.6]))
        ink = int(random.integers(170, 256) if dark else random.integers(0, 80))
        self.ink: Colour = (ink,) * 3
        self.family = FONTS[random.integers(len(FONTS))]
        self.image = Image.new("RGB", (width, height), self.paper)
        if random.random() < 0.15:
            ends = np.array([[self.paper], [_mix(self.paper, self.accent, 0.4)]], np.uint8)
            self.image = Image.fromarray(ends).resize((width, height), Image.Resampling.BILINEAR)
        self.draw = ImageDraw.Draw(self.image)

    def text(self, x: float, y: float, size: float, words: int, colour: Colour) -> None:
        line = " ".join(self.random.choice(_WORDS.split(), words))
        face = font(self.family, round(size * self.density))
        self.draw.text((x * self.density, y * self.density), line, colour, face)

    def box(self, x: float, width: float, height: float, radius: float, colour: Colour) -> None:
        size = (round(width * self.density), round(height * self.density))
        mask = Image.new("L", (2 * size[0], 2 * size[1]))
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *mask.size), 2 * radius * self.density, 255)
        corner = (round(x * self.density), round(self.y * self.density))
        self.image.paste(colour, corner, mask.reduce(2))

    def title(self) -> None:
        self.text(16, self.y + 8, self.random.uniform(20, 40), 2, self.ink)
        self.y += 64

    def paragraph(self) -> None:
        size = self.random.uniform(11, 18)
        for _ in range(self.random.integers(2, 9)):
            self.text(16, self.y, size, int(min(self.width, 700) / size / 3.8), self.ink)
            self.y += size * 1.45
        self.y += 14

    def rows(self) -> None:
        radius = self.random.choice([4, 20])
        for _ in range(self.random.integers(1, 5)):
            self.box(16, 40, 40, radius, _mix(self.accent, self.paper, self.random.random()))
            self.text(72, self.y, 16, 2, self.ink)
            self.text(72, self.y + 22, 13, 4, _mix(self.ink, self.paper, 0.4))
            self.y += 52
            self.box(72, self.width - 72, 1, 0, _mix(self.ink, self.paper, 0.85))
            self.y += 12

    def button(self) -> None:
        self.box(24, self.random.uniform(140, 330), 44, self.random.choice([4, 22]), self.accent)
        self.text(44, self.y + 13, 15, 1, (255,) * 3 if sum(self.accent) < 450 else (0,) * 3)
        self.y += 60

    def card(self) -> None:
        self.box(12, min(self.width - 24, 400), 92, 12, _mix(self.paper, self.ink, 0.08))
        self.text(28, self.y + 16, 18, 2, self.accent)
        self.text(28, self.y + 52, 13, 4, self.ink)
        self.y += 104

    def picture(self) -> None:
        height = self.random.uniform(90, 260)
        photo = optics.crop(self.photo(), 2000, round(height * self.density), self.random)
        for left in range(round(12 * self.density), self.image.width - 200, photo.shape[1] + 16):
            self.image.paste(Image.fromarray(photo), (left, round(self.y * self.density)))
        self.y += len(photo) / self.density + 12

    def gap(self) -> None:
        self.y += self.random.uniform(40, 300)


def screen(random: Random, photo: Callable[[], Pixels]) -> Pixels:
    """A clean screen. `photo` supplies the pictures that it shows."""
    page = _Screen(random, photo)
    if random.random() < 0.8:
        page.text(16, 6, 12, 1, page.ink)
        page.text(page.width - 80, 6, 12, 1, page.ink)
    blocks = (page.title, page.paragraph, page.rows, page.button, page.card, page.picture, page.gap)
    shares = random.dirichlet([0.2, 0.6, 0.6, 0.3, 0.3, 0.25, 0.3])
    end = page.height * min(random.uniform(0.2, 2.0), 1)
    page.title()
    while page.y < end:
        blocks[random.choice(len(blocks), p=shares)]()
    return np.asarray(page.image)
