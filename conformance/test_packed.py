"""The packed format of docs/own-models.md, written and read without framescore's help."""

import base64
import json

import numpy as np
import onnx
import pytest
from PIL import Image

from oracle import binary, docs, models, profiles

# Files like this are inside shipped apps, so it must open for ever. Add later versions beside it.
VERSION_1 = """{
  "version": 1,
  "settings": {
    "mean": [0.5, 0.25, 0.0], "std": [0.5, 0.25, 2.0], "input_size": [2, 1], "layout": "nchw",
    "channels": "bgr", "fit": "letterbox", "crop_fraction": null, "pad": 51, "resize": "bilinear",
    "output": "y", "post": "none", "class_axis": null, "index": 1
  },
  "reference": {"picture": "//8AAP8A", "expected": [0.25, -1.0, 1.0], "step": 1, "tolerance": 0.001}
}"""


def packed_by_hand(folder, entry):
    path = models.channel_means(folder / "model.onnx", width=2, height=1)
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"framescore": entry, "framescore.model_version": "2.1"})
    onnx.save(model, path)
    return path


def test_a_version_1_model_opens_and_is_fed_as_its_metadata_says(tmp_path):
    model = packed_by_hand(tmp_path, VERSION_1)
    info = binary.inspect(model)
    assert (info["reference_checked"], info["version"]) == (True, "2.1")
    assert info["settings"] == json.loads(VERSION_1)["settings"]

    # One pixel of the picture and one of padding, which is 0.2.
    Image.new("RGB", (4, 4), (255, 102, 0)).save(tmp_path / "orange.png")
    [row] = binary.score(model, tmp_path / "orange.png")
    red, green, blue = (1.0 + 0.2) / 2, (0.4 + 0.2) / 2, (0.0 + 0.2) / 2
    assert row["values"] == pytest.approx([blue / 2, (green - 0.25) / 0.25, (red - 0.5) / 0.5], abs=1e-5)
    assert row["quality"] == row["values"][1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "has version 2"),
        ('"index"', '"indx"', "unknown field `indx`"),
        ('"bgr"', '"rgb"', "fails its reference check"),
        ("-1.0", "-1.002", "fails its reference check"),
        ("//8AAP8A", "//8A", "does not fit"),
    ],
)
def test_what_the_format_forbids_is_refused_at_open(tmp_path, old, new, message):
    assert message in binary.refusal("inspect", packed_by_hand(tmp_path, VERSION_1.replace(old, new)))


def test_overriding_a_setting_that_changes_the_answer_skips_the_reference_with_a_warning(tmp_path):
    model = packed_by_hand(tmp_path, VERSION_1)
    assert binary.inspect(model, "--fit", "stretch", "--index", "0")["reference_checked"]
    info = binary.inspect(model, "--post", "sigmoid")
    assert not info["reference_checked"]
    assert "not checked" in info["warnings"][0]


def test_the_example_in_the_docs_opens(tmp_path):
    [(_, entry)] = docs.blocks("own-models.md", "The packed format")
    assert binary.inspect(packed_by_hand(tmp_path, entry))["reference_checked"]


def test_an_export_script_can_write_an_entry_with_only_some_settings(tmp_path):
    settings = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225], "post": "softmax", "index": 1}
    model = packed_by_hand(tmp_path, json.dumps({"version": 1, "settings": settings}))
    assert binary.inspect(model)["settings"].items() >= settings.items()


def test_pack_writes_the_documented_format_and_leaves_the_graph_alone(tmp_path):
    original = models.identity(tmp_path / "model.onnx", [1, 40, 50, 3])
    pixels = np.random.default_rng(1).integers(0, 256, (40, 50, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(tmp_path / "noise.png")
    flags = [*binary.UNIT, "--channels", "bgr", "--reference", tmp_path / "noise.png"]
    binary.output("pack", original, "-o", tmp_path / "packed.onnx", *flags)

    packed = onnx.load(tmp_path / "packed.onnx")
    assert packed.graph == onnx.load(original).graph
    [entry] = (json.loads(entry.value) for entry in packed.metadata_props if entry.key == "framescore")
    assert (entry["version"], entry["settings"]["input_size"]) == (1, [50, 40])
    assert entry["settings"].keys() == json.loads(VERSION_1)["settings"].keys()
    reference = entry["reference"]
    assert base64.b64decode(reference["picture"]) == pixels.transpose(2, 0, 1).tobytes()
    assert (reference["step"], reference["tolerance"]) == (2, pytest.approx(0.031))
    np.testing.assert_allclose(reference["expected"], pixels[..., ::-1].ravel()[::2] / 255, atol=1e-6)


def test_pack_refuses_swapped_mean_and_std_given_the_training_pipelines_answer(tmp_path):
    mean, std = "0.485,0.456,0.406", "0.229,0.224,0.225"
    Image.new("RGB", (8, 8), "white").save(tmp_path / "white.png")
    call = ["pack", models.channel_means(tmp_path / "model.onnx", 8, 8), "-o", tmp_path / "packed.onnx"]
    call += ["--reference", tmp_path / "white.png", "--expect", "2.249,2.429,2.640"]
    message = binary.refusal(*call, "--mean", std, "--std", mean)
    assert "look swapped" in message
    assert "value 0 is 1.58" in message
    assert not (tmp_path / "packed.onnx").exists()
    binary.output(*call, "--mean", mean, "--std", std)


def test_a_bicubic_pipelines_answer_packs_with_that_filter_and_is_blamed_on_the_filter_without(
    sample, tmp_path
):
    photo = Image.open(sample).convert("RGB")
    expected = np.asarray(photo.resize((32, 24), Image.Resampling.BICUBIC)).ravel() / 255
    call = ["pack", models.identity(tmp_path / "model.onnx", [1, 24, 32, 3]), "-o", tmp_path / "packed.onnx"]
    call += [*binary.UNIT, "--reference", sample, "--expect", ",".join(f"{value:.4f}" for value in expected)]
    refusal = binary.refusal(*call)
    assert "the filter in `resize`" in refusal and "--resize" in refusal
    binary.output(*call, "--resize", "bicubic")
    info = binary.inspect(tmp_path / "packed.onnx")
    assert (info["reference_checked"], info["settings"]["resize"]) == (True, "bicubic")


def test_the_reference_is_read_as_training_reads_it_without_its_colour_profile(tmp_path):
    Image.new("RGB", (8, 8), (204, 102, 51)).save(tmp_path / "wide.png", icc_profile=profiles.PRO_PHOTO)
    call = ["pack", models.channel_means(tmp_path / "model.onnx", 8, 8), "-o", tmp_path / "packed.onnx"]
    binary.output(*call, *binary.UNIT, "--reference", tmp_path / "wide.png", "--expect", "0.8,0.4,0.2")
