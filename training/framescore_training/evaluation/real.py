"""Faults that nobody made, and real footage through real encoders."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..data import clips, sources
from ..data.sources import Part
from ..imaging import corruption, encoders, optics
from . import made_frames
from .panel import Panel, Row, correlation, highest_defect, mean, named, share

# Model-labelled by looking, and split by scene. A reflection lies across the print of these.
GLARE = {
    Part.VALIDATION: "image002 image003 image007 image008 image010 image016 image034 img11 img21",
    Part.TEST: "image026 image037 image039 image043 img12 img22 img1_test6 img2_",
}
# Likewise, the ends of the exposure brackets.
DARK = {
    Part.VALIDATION: "house/A house/B room/room1 room/room2",
    Part.TEST: "mask/A " + " ".join(f"taipei/taipei{number}" for number in range(1, 8)),
}
BURNT = {
    Part.VALIDATION: "house/D lighthouse/C",
    Part.TEST: " ".join(f"street/street{number}" for number in range(5, 12)),
}
LEAST_GLARE = 0.005


def glare_photos(panel: Panel) -> list[Path]:
    """Photos of print with real reflections."""
    paths = panel.glob("codes/glare/*") + panel.glob("glossy-pages/*/*")
    return [path for path in paths if path.stem in GLARE[panel.part].split()]


def ratings(panel: Panel) -> Iterator[Row]:
    """Agreement with people."""
    quality = panel.files(photo.path for photo in panel.rated())["quality"]
    truth = np.array([photo.opinion for photo in panel.rated()])
    yield correlation("Spearman with people's ratings of phone photos", "0.82", quality, truth)
    yield mean("error of `quality` there", "", np.abs(quality - truth))


def glare(panel: Panel) -> Iterator[Row]:
    """Reflections, and their look-alikes."""
    for name, aim, said in (
        ("print under a reflection", "83%", panel.files(glare_photos(panel))),
        ("clean pages", "at most 10%", panel(panel.pages())),
        ("good photos", "at most 10%", panel.files(panel.good())),
    ):
        yield share(f"{name} with `glare` of 0.005 or more", aim, said["glare"] >= LEAST_GLARE)


def exposure(panel: Panel) -> Iterator[Row]:
    """Dark and burnt photos, and good ones."""
    for kind, defect, ends in (("dark", "underexposure", DARK), ("burnt", "overexposure", BURNT)):
        paths = [panel.glob(f"brackets/{name}.*")[0] for name in ends[panel.part].split()]
        yield share(
            f"{kind} ends of brackets are named so", "85%", named(panel.files(paths), defect)
        )
    dark, lit = (panel.files(panel.half(panel.glob(f"low-light/{n}/*"))) for n in ("low", "high"))
    yield share("dark rooms are named so", "85%", named(dark, "underexposure"))
    yield share("they score below the same room well lit", "all", dark["quality"] < lit["quality"])
    for name, said in (("those well-lit rooms", lit), ("good photos", panel.files(panel.good()))):
        either = named(said, "underexposure") | named(said, "overexposure")
        yield share(f"{name} that are named dark or burnt", "at most 10%", either)


def blur(panel: Panel) -> Iterator[Row]:
    """Three scenes, each sharp, out of focus and shaken. Both parts have all three."""
    sharp, *faulty = (panel.files(panel.glob(f"blur/*_{kind}.jpg")) for kind in "SFM")
    yield share("defocus and shake are named `blur`", "all", [named(s, "blur") for s in faulty])
    yield share("their sharp twins are not", "all", ~named(sharp, "blur"))


def grain(panel: Panel) -> Iterator[Row]:
    """The grain of high-ISO photos, moved onto clean ones so that each has a clean twin."""
    random, paths = np.random.default_rng(22), panel.half(sources.high_iso_photos(panel.data))
    grains = [made_frames.real_grain(sources.load(path)) for path in paths]
    # At its own size a photo is soft, and that is where grain passes for detail.
    wholes = map(sources.load, sources.camera_photos(panel.data, panel.part))
    frames = [*(optics.crop(whole, 512, 512, random) for whole in wholes), *panel.photos()]
    clean = panel(encoders.jpeg(frame, 92) for frame in frames)["quality"]
    grainy = [
        panel(encoders.jpeg(made_frames.with_grain(f, 3 * each / each.std()), 92) for f in frames)
        for each in grains
    ]
    wins = [clean > said["quality"] for said in grainy]
    yield share("a camera's grain at sigma 3, both in JPEG: the clean twin wins", "70%", wins)


def calls(panel: Panel) -> Iterator[Row]:
    """Talking faces at 360x288, by the mean of their last two seconds."""
    talks = panel.talks()
    own = [panel(talk[25::10])["quality"].mean() for talk in talks]
    yield "`quality` of undamaged talking faces", "", f"{min(own):.2f} to {max(own):.2f}"
    for name in ("VP8", "VP9", "AV1", "H.264"):
        starved, fed = (
            np.array(
                [panel(encoders.coded(talk, codec)[25::10])["quality"].mean() for talk in talks]
            )
            for codec in (encoders.REAL_TIME[name].given(b=rate) for rate in ("40k", "1000k"))
        )
        label = f"a face in {name} at 40 kbit/s scores 0.1 below the same at 1,000"
        yield share(label, "90%", starved <= fed - 0.1)


def losses(panel: Panel) -> Iterator[Row]:
    """Ten frames are lost. A later frame is ruined if a tenth of it is plainly wrong."""
    lower, whole = [], []
    for frames in (*panel.talks(), panel.clip(75), panel.clip(150, 2)):
        for name in ("VP8", "VP9", "H.264"):
            codec = encoders.REAL_TIME[name].given(b=6 * frames[0][..., 0].size)
            sent = encoders.encode(frames, codec)
            intact = encoders.decode(sent, codec, frames[0])[:-40:-8]
            shown = encoders.decode(sent[:20] + sent[30:], codec, frames[0])[:-40:-8]
            if len(shown) < len(intact):
                continue  # the decoder gave up, which is a freeze and no broken frame
            before, after = panel(intact), panel(shown)
            ruined = [
                corruption.damage(corruption.aligned(good, bad), bad).mean() > 0.1
                for good, bad in zip(intact, shown, strict=True)
            ]
            lower += list((after["quality"] <= before["quality"] - 0.1)[ruined])
            whole += list(before["broken"] < 0.02)
    yield share("frames that lost packets have ruined score 0.1 lower", "85%", lower)
    yield share("intact frames of those encoders with `broken` under 0.02", "95%", whole)


def content(panel: Panel) -> Iterator[Row]:
    """Screens against cameras, and that a clean screen or page is found clean."""
    recordings = panel.half(panel.glob("recordings/*/*"))
    recorded = panel(frame for path in recordings for frame in clips.frames(path, 120, 40))
    filmed = panel([*(talk[0] for talk in panel.talks()), *panel.clip(100, 20)])
    screens, pages = panel(panel.screens()), panel(panel.pages())
    taken = np.hstack([panel.files(photo.path for photo in panel.rated()), filmed, pages])
    yield share(
        "screenshots and recordings are called a screen",
        "",
        np.hstack([screens, recorded])["screen"] > 0.5,
    )
    yield share("photos, pages and footage are called a camera's", "", taken["screen"] < 0.5)
    for name, said in (("screens", screens), ("pages", pages)):
        clean = (highest_defect(said)[1] <= 0.5) & (
            np.maximum(said["glare"], said["broken"]) < 0.02
        )
        yield share(f"clean {name} with no defect, glare or broken part", "90%", clean)
