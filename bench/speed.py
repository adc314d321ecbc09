"""Measures the frame path beside its peers and prints the speed tables of docs/benchmarks.md.

Times are medians. Native peers take turns with framescore in short bursts, and those in Python in rounds.
Frames come from a pool of over 700 MB, so none is in the cache, and each one that is timed is checked to
have reached the model. The video rows time whole commands on H.264, with every core.
"""

import argparse
import json
import statistics
import subprocess
from pathlib import Path

import frames
import peers

VIDEO_FRAMES = 240
ROUNDS = 3
# What is measured, its key, the peer, its key, and the most that the ratio should be.
RATIOS = (
    ("`submit`, RGBA", "submit_rgba", "a copy", "copy", 0.35),
    ("`submit`, rotated 90°", "submit_rotated", "a copy", "copy", 0.35),
    ("`submit`, NV12", "submit_nv12", "a copy", "copy", 0.35),
    ("`submit`, Android's three planes", "submit_android", "a copy", "copy", 0.35),
    ("`submit`, P010 HLG", "submit_hlg", "our NV12", "submit_nv12", 2),
    ("`submit`, 4K RGBA", "submit_4k", "our 1080×2400", "submit_rgba", 2),
    ("`submit` while recording, with thumbnails", "recording_thumbnails", "a copy", "copy", 0.6),
    ("motion alone, RGBA", "seen_rgba", "a copy", "copy", 0.15),
    ("motion alone, NV12", "seen_nv12", "an NV12 copy", "copy_nv12", 0.15),
    ("`submit`, a one-second model", "slow_model_p50", "an instant model", "fast_model_p50", 1),
    ("RGBA to 224², bilinear", "bilinear_rgba", "libyuv", "libyuv_rgba", 0.9),
    ("NV12 to 224², bilinear", "bilinear_nv12", "libyuv", "libyuv_nv12", 0.9),
    ("RGBA to 224², antialiased", "antialias_rgba", "`fast_image_resize`", "fast_image_resize", 0.7),
    ("scoring, MobileNetV3-small", "score_mobilenet", "bare inference", "bare_inference", 1.25),
    ("scoring, MobileNetV3-small", "score_mobilenet", "OpenCV, then inference", "opencv_inference", 0.65),
    ("scoring", "score_default", "OpenCV's Laplacian variance", "laplacian", 2.5),
    ("scoring", "score_default", "OpenCV's BRISQUE", "brisque", 0.05),
    ("scoring, built-in engine", "score_builtin", "ONNX Runtime", "score_default", 1.5),
    ("an unchanged frame", "score_unchanged", "scoring", "score_default", 0.1),
    ("`score`, 1080p video", "score_video", "ffmpeg's `blurdetect,blockdetect`", "ffmpeg_video", 0.25),
    ("`summary --score-fps 5`, 0.4 Mbit/s", "summary_pan", "decoding", "decode_pan", 1.5),
    ("`summary --score-fps 5`, 16 Mbit/s", "summary_grainy", "decoding", "decode_grainy", 1.5),
)
TIMES = (
    ("`submit` with a thumbnail", "submit_thumbnails"),
    ("`submit` with the shutter's page preset", "submit_page"),
    ("`submit` at 500 Hz, median", "loaded_p50"),
    ("`submit` at 500 Hz, 99th percentile", "loaded_p99"),
    ("open to first score, loading ONNX Runtime", "first_open"),
    ("a later open to first score", "later_open"),
    ("CPU time over three idle seconds", "idle_cpu"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, help="the folder with `framescore` and `speed`")
    parser.add_argument("work", type=Path, help="where to write the frames")
    parser.add_argument("pictures", type=Path, nargs="+", help="folders of real pictures to make frames of")
    arguments = parser.parse_args()
    work: Path = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    found = (path for folder in arguments.pictures for path in sorted(folder.iterdir()))
    frames.write_frames([path for path in found if path.suffix in (".png", ".jpg", ".webp")], work)
    frames.write_mobilenet(work)
    video = frames.write_video(work, VIDEO_FRAMES)

    def native(*groups: str) -> dict[str, float]:
        return dict(json.loads(subprocess.check_output([arguments.binaries / "speed", work, *groups])))

    # The peers in Python take turns with our scoring, so that a slow spell falls on both.
    rounds = [native("score") | peers.frame_peers(work) for _ in range(ROUNDS)]
    ms = native() | {key: statistics.median(times[key] for times in rounds) for key in rounds[0]}
    ms |= peers.video_peers(arguments.binaries / "framescore", video, VIDEO_FRAMES)
    for clip in (video, frames.write_video(work, VIDEO_FRAMES, grainy=True)):
        ms |= peers.summary_peers(arguments.binaries / "framescore", clip, VIDEO_FRAMES)

    print("| work | ms | against | ratio | aim |\n|---|---|---|---|---|")
    for what, ours, peer, theirs, aim in RATIOS:
        ratio = ms[ours] / ms[theirs]
        verdict = f"{aim}×" if ratio <= aim else f"{aim}×, **missed**"
        print(f"| {what} | {ms[ours]:.3f} | {peer} | {ratio:.3f}× | {verdict} |")
    print("\n| work | ms |\n|---|---|")
    for what, key in TIMES:
        print(f"| {what} | {ms[key]:.2f} |")


if __name__ == "__main__":
    main()
