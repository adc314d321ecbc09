"""Own models from export to score. The manual's recipes are run as they are written there."""

import csv
import json
import shutil

import numpy as np
import pytest
import timm
import torch
from PIL import Image
from torch import nn
from torchvision import transforms

from oracle import binary, docs, models

PAGE = "own-models.md"
NORMALISE = [transforms.ToTensor(), transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])]


@pytest.fixture(scope="module")
def resnet(sample, tmp_path_factory):
    """The packed ResNet-18, the recipe's PyTorch model and what its commands printed."""
    folder = tmp_path_factory.mktemp("resnet")
    shutil.copy(sample, folder / "photo.png")
    variables, printed = docs.follow(PAGE, "Export and pack", folder)
    return folder / "packed.onnx", variables["model"], printed


def test_the_export_recipe_packs_a_model_that_passes_pytorchs_reference(resnet):
    packed, _, printed = resnet
    assert binary.inspect(packed)["reference_checked"]
    assert json.loads(printed.splitlines()[-1])["shape"] == [1, 1000]


@pytest.mark.parametrize(
    "slip",
    [
        "--fit crop --crop-fraction 0.875 --std 0.485,0.456,0.406 --mean 0.229,0.224,0.225",
        "--fit crop --crop-fraction 0.875 --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225 --channels bgr",
        "--fit stretch --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225",
    ],
    ids=["swapped", "bgr", "stretched"],
)
def test_the_export_recipe_catches_a_slip_in_the_settings(resnet, slip):
    folder = resnet[0].parent
    call = ["pack", folder / "model.onnx", "-o", folder / "wrong.onnx", "--post", "softmax", *slip.split()]
    call += ["--reference", folder / "photo.png", "--expect", (folder / "expected.txt").read_text().strip()]
    assert "fails its reference check" in binary.refusal(*call)


def test_resnet18_gives_torchvisions_top_class(data, resnet):
    packed, model, _ = resnet
    pipeline = transforms.Compose([transforms.Resize(256), transforms.CenterCrop(224), *NORMALISE])
    rows = binary.score(packed, data / "photos")
    assert len(rows) == len(list(data.glob("photos/*.webp"))) >= 100
    with torch.no_grad():
        batches = (pipeline(Image.open(row["source"]).convert("RGB"))[None] for row in rows)
        expected = torch.cat([model(batch) for batch in batches]).softmax(1).numpy()
    found = np.array([row["values"] for row in rows])
    same = found.argmax(1) == expected.argmax(1)
    gaps = np.abs(found - expected).max(1)
    print(f"same top class: {same.sum()} of {len(same)}; largest gap in a probability: {gaps.max():.4f}")
    assert same.mean() >= 0.98
    assert len(set(expected.argmax(1))) > 20
    assert gaps.max() < 0.04, "`pack --expect` would refuse the right settings for some photo"


def test_the_timm_recipe_gives_the_probabilities_of_timms_bicubic_pipeline(data, sample, tmp_path):
    shutil.copy(sample, tmp_path / "photo.png")
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    config = timm.data.resolve_model_data_config(model)
    assert (config["interpolation"], config["crop_pct"]) == ("bicubic", 0.95)
    pipeline = timm.data.create_transform(**config)
    tensor = pipeline(Image.open(sample).convert("RGB"))[None]
    torch.onnx.export(model, (tensor,), tmp_path / "model.onnx", opset_version=17, dynamo=False)
    (tmp_path / "expected.txt").write_text(",".join(map(str, model(tensor).softmax(1)[0].tolist())))
    docs.follow(PAGE, "From timm", tmp_path)
    rows = binary.score(tmp_path / "packed.onnx", *sorted(data.glob("photos/*.webp"))[::4])
    with torch.no_grad():
        batches = (pipeline(Image.open(row["source"]).convert("RGB"))[None] for row in rows)
        expected = torch.cat([model(batch) for batch in batches]).softmax(1).numpy()
    gap = np.abs(np.array([row["values"] for row in rows]) - expected).max()
    print(f"largest gap in a probability: {gap:.4f}")
    assert gap < 0.04, "`pack --expect` would refuse the right settings for some photo"


def two_classes():
    """Left in training mode, with statistics and dropout that give other answers if it is exported so."""
    torch.manual_seed(3)
    features = [nn.Conv2d(3, 8, 3, 4), nn.BatchNorm2d(8), nn.Hardswish(), nn.AdaptiveAvgPool2d(1)]
    return nn.Sequential(*features, nn.Flatten(), nn.Dropout(), nn.Linear(8, 2))


SAVERS = {
    "scripted .pt": lambda model, path: torch.jit.script(model).save(path),
    "traced .pt": lambda model, path: torch.jit.trace(model.eval(), torch.zeros(1, 3, 224, 224)).save(path),
    ".ptl": lambda model, path: torch.jit.script(model)._save_for_lite_interpreter(path),
    "frozen .ptl": lambda model, path: torch.jit.freeze(
        torch.jit.script(model.eval())
    )._save_for_lite_interpreter(path),
}


@pytest.mark.parametrize("kind", SAVERS)
def test_a_torchscript_file_becomes_a_packed_model_whose_quality_is_the_second_score(kind, sample, tmp_path):
    model, path = two_classes(), tmp_path / ("classifier" + kind[kind.index(".") :])
    SAVERS[kind](model, str(path))
    assert "torch.onnx.export" in binary.refusal("inspect", path)

    docs.follow(PAGE, "From TorchScript or PyTorch Mobile", tmp_path)
    pipeline = transforms.Compose([transforms.Resize((224, 224)), *NORMALISE])
    for picture in [sample, sample.with_name("dark.png")]:
        [row] = binary.score(tmp_path / "classifier.onnx", picture)
        expected = model.eval()(pipeline(Image.open(picture).convert("RGB"))[None]).softmax(1)[0].tolist()
        assert abs(expected[1] - expected[0]) > 0.02
        assert row["quality"] == pytest.approx(expected[1], abs=1e-3)


def test_weights_alone_are_not_torchscript(tmp_path):
    torch.save(two_classes().state_dict(), tmp_path / "classifier.pt")
    with pytest.raises(RuntimeError, match=r"constants\.pkl"):
        docs.follow(PAGE, "From TorchScript or PyTorch Mobile", tmp_path)


def test_a_depth_map_is_saved_spread_from_black_to_white(sample, tmp_path):
    models.convolutions(tmp_path / "model.onnx", 32, (3, 4, 1))
    packed = tmp_path / "depth.onnx"
    binary.output("pack", tmp_path / "model.onnx", "-o", packed, *binary.UNIT, "--post", "minmax")
    binary.output("score", sample, "--model", packed, "--maps", tmp_path / "maps")
    [path] = (tmp_path / "maps").iterdir()
    depth = Image.open(path)
    assert (depth.size, depth.getextrema()) == ((32, 32), (0, 255))


def test_argmax_labels_every_pixel_of_every_grey_slice_as_pytorch_does(tmp_path):
    torch.manual_seed(5)
    model = nn.Conv2d(1, 4, 3, padding=1, bias=False)
    torch.onnx.export(model, (torch.zeros(1, 1, 24, 32),), tmp_path / "model.onnx", dynamo=False)
    slices = np.random.default_rng(5).integers(0, 65536, (6, 24, 32), dtype=np.uint16)
    (tmp_path / "slices").mkdir()
    for i, levels in enumerate(slices):
        Image.fromarray(levels).save(tmp_path / f"slices/{i}.png")
    packed = tmp_path / "organs.onnx"
    binary.output("pack", tmp_path / "model.onnx", "-o", packed, *binary.UNIT, "--post", "argmax")
    binary.output("score", tmp_path / "slices", "--model", packed, "--maps", tmp_path / "labels")
    found = [np.asarray(Image.open(path)) for path in sorted((tmp_path / "labels").iterdir())]
    expected = model(torch.tensor(slices[:, None] / 65535, dtype=torch.float32)).softmax(1).argmax(1)
    assert len(expected.unique()) > 1
    np.testing.assert_array_equal(found, expected.numpy())


def test_the_timing_recipe_writes_a_row_for_each_model(tmp_path):
    (tmp_path / "models").mkdir()
    for width in (3, 16, 64):
        models.convolutions(tmp_path / f"models/{width}.onnx", 8, (3, width, width))
    docs.follow("command-line.md", "Time models", tmp_path)
    rows = list(csv.DictReader((tmp_path / "times.csv").read_text().splitlines()))
    assert sorted(row["model"] for row in rows) == ["models/16.onnx", "models/3.onnx", "models/64.onnx"]
    assert all(row["runs"] == "30" and float(row["infer_ms_mean"]) > 0 for row in rows)
