//! Training, the comparisons with Pillow, OpenCV and PyTorch, and the speed benchmark.
//!
//! They use the interpreter that `PYTHON` names, or else `python3`.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{release, rust, tools};

fn python(sh: &Shell) -> String {
    sh.var("PYTHON").unwrap_or_else(|_| "python3".into())
}

pub fn needs(sh: &Shell) -> Result<()> {
    let python = python(sh);
    let probe = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))";
    let found =
        cmd!(sh, "{python} -c {probe} av cv2 mypy onnx onnxruntime pytest ruff timm torch").quiet().run();
    found.ok().context(
        "needs the packages of conformance/environment.yml; set PYTHON to an interpreter that has them",
    )
}

pub fn needs_real_data(sh: &Shell) -> Result<()> {
    needs(sh)?;
    rust::needs_real_data(sh)
}

pub fn test_training(sh: &Shell) -> Result<()> {
    pytest(sh, "training")
}

pub fn test_conformance(sh: &Shell) -> Result<()> {
    pytest(sh, "conformance")
}

fn pytest(sh: &Shell, folder: &str) -> Result<()> {
    let (python, tool) = (python(sh), sh.current_dir().join("target/release/framescore"));
    Ok(cmd!(sh, "{python} -m pytest -q -ra {folder}").env("FRAMESCORE", tool).run()?)
}

pub fn lint(sh: &Shell) -> Result<()> {
    let python = python(sh);
    for folder in ["training", "conformance", "bench"] {
        let _inside = sh.push_dir(folder);
        cmd!(sh, "{python} -m ruff check").run()?;
        cmd!(sh, "{python} -m ruff format --check").run()?;
        cmd!(sh, "{python} -m mypy").run()?;
    }
    Ok(())
}

pub fn bench_speed(sh: &Shell) -> Result<()> {
    needs(sh)?;
    rust::needs_ffmpeg(sh)?;
    rust::runtime(sh)?;
    release::cargo(sh, "build").args(["--package=framescore-bench", "--bin=speed"]).run()?;
    let real = rust::needs_real_data(sh).is_ok();
    let pictures = if real { &["../shared/data/screens", "../shared/data/photos"][..] } else { &["samples"] };
    let python = python(sh);
    Ok(cmd!(sh, "{python} bench/speed.py target/release target/bench {pictures...}").run()?)
}

pub fn bench_motion(sh: &Shell) -> Result<()> {
    needs_real_data(sh)?;
    rust::needs_ffmpeg(sh)?;
    rust::runtime(sh)?;
    let larger = [("RECORDINGS", "--recordings"), ("TALKING", "--talking")];
    let larger = larger.iter().filter_map(|(name, flag)| Some(format!("{flag}={}", sh.var(name).ok()?)));
    let python = python(sh);
    Ok(cmd!(
        sh,
        "{python} bench/motion/accuracy.py target/release/framescore target/motion ../shared/data {larger...}"
    )
    .run()?)
}

pub fn bench_shutter(sh: &Shell) -> Result<()> {
    needs_real_data(sh)?;
    tools::program(sh, "tesseract", "install it (`apt install tesseract-ocr`)")?;
    let printed = sh.var_os("PRINTED_PAGES").context(
        "set PRINTED_PAGES to the folder Examples of github.com/anxomm/document-segmentation at 44ccba95c505",
    )?;
    rust::runtime(sh)?;
    let (python, folders) = (python(sh), ["target/shutter", "../shared/data"]);
    Ok(cmd!(sh, "{python} bench/shutter/evaluate.py target/release/framescore {folders...} {printed}")
        .run()?)
}
