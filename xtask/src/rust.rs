//! The core and the command line.

use std::env::{join_paths, split_paths};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::{release, tools};

/// Builds `target/release/framescore`, and has it fetch ONNX Runtime if this machine has none.
pub fn runtime(sh: &Shell) -> Result<()> {
    release::cargo(sh, "build").arg("--bin=framescore").run()?;
    Ok(cmd!(sh, "target/release/framescore runtime").run()?)
}

pub fn test(sh: &Shell) -> Result<()> {
    // The core is tested with overflow checks on, and its stream under a model checker. The test kit runs the
    // examples in the docs.
    cmd!(sh, "cargo test --package framescore --package framescore-testkit --features framescore/shuttle")
        .run()?;
    // The built-in engine is slow unless it is fully optimised, so it is tested in the command line's profile.
    let targets = ["--bin=framescore", "--test=cli", "--package=framescore", "--test=builtin"];
    Ok(release::cargo(sh, "test").args(targets).run()?)
}

/// The command line's ignored tests whose names contain `filter`.
fn ignored<'a>(sh: &'a Shell, filter: &str) -> Cmd<'a> {
    release::cargo(sh, "test").args(["--test=cli", "--", "--ignored", filter])
}

pub fn needs_ffmpeg(sh: &Shell) -> Result<()> {
    tools::program(sh, "ffmpeg", "install it with your package manager")
}

pub fn needs_decoders(sh: &Shell) -> Result<()> {
    tools::program(sh, "heif-convert", "install libheif's tools (`apt install libheif-examples`)")?;
    needs_ffmpeg(sh)
}

/// With the ffmpeg on the PATH, and then with the one in each folder that `OTHER_FFMPEGS` lists.
pub fn test_video(sh: &Shell) -> Result<()> {
    let path = sh.var_os("PATH").unwrap_or_default();
    let mut paths = vec![path.clone()];
    for folder in sh.var_os("OTHER_FFMPEGS").iter().flat_map(split_paths) {
        ensure!(folder.join("ffmpeg").is_file(), "OTHER_FFMPEGS lists {folder:?}, which has no ffmpeg");
        paths.push(join_paths([folder].into_iter().chain(split_paths(&path)))?);
    }
    for path in paths {
        let version = cmd!(sh, "ffmpeg -version").env("PATH", &path).quiet().read()?;
        eprintln!("{}", version.lines().next().unwrap_or_default());
        ignored(sh, "video::").env("PATH", path).run()?;
    }
    Ok(())
}

pub fn needs_real_data(sh: &Shell) -> Result<()> {
    ensure!(sh.path_exists("../shared/data"), "needs the real pictures and clips in ../shared/data");
    needs_ffmpeg(sh)
}

pub fn test_real_data(sh: &Shell) -> Result<()> {
    Ok(ignored(sh, "shared::").arg("--nocapture").run()?)
}

/// The GStreamer element has a lint of its own, because it needs headers that most machines lack.
pub fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    cmd!(
        sh,
        "cargo clippy --profile tool --workspace --exclude gst-plugin-framescore --all-targets -- -D warnings"
    )
    .run()?;
    // The lints' own tests. Among the others they would wait for clippy to let go of this profile.
    cmd!(sh, "cargo test --profile tool --package xtask").run()?;
    // Without default features, so that libFuzzer itself is not compiled.
    Ok(cmd!(sh, "cargo clippy --manifest-path fuzz/Cargo.toml --no-default-features --target-dir target -- -D warnings").run()?)
}

pub fn bench_memory(sh: &Shell) -> Result<()> {
    runtime(sh)?;
    release::cargo(sh, "build").args(["--package=framescore-bench", "--bin=memory"]).run()?;
    let part = |part: &str, engine: &str| cmd!(sh, "target/release/memory {part} {engine}");
    let on_both = |name| ["onnxruntime", "builtin"].map(|engine| part(name, engine));
    let mut runs = vec![part("inferences", "onnxruntime")];
    runs.extend(["soak", "cycles"].into_iter().flat_map(on_both));
    runs.extend([ignored(sh, "1600_models").arg("--nocapture"), part("later", "onnxruntime")]);
    let (mut printed, mut passed) = (String::new(), true);
    for (head, runs) in [
        ("| from Rust | measured | limit |\n|---|---|---|", runs),
        (
            "| engine | extra library | reported | peak | limit |\n|---|---|---|---|---|",
            on_both("first").into(),
        ),
    ] {
        printed += &format!("\n{head}\n");
        // A miss in one must not hide the others' figures.
        for run in runs {
            eprintln!("$ {run}");
            let output = Command::from(run).stderr(Stdio::inherit()).output()?;
            passed &= output.status.success();
            let lines = String::from_utf8(output.stdout)?;
            printed.extend(lines.split_inclusive('\n').filter_map(|line| line.get(line.find("| ")?..)));
        }
    }
    print!("{printed}");
    ensure!(passed, "a limit was missed");
    Ok(())
}

pub fn fuzz(sh: &Shell, seconds: u32) -> Result<()> {
    tools::program(sh, "cargo-fuzz", "run `cargo install cargo-fuzz`, and install a nightly toolchain")?;
    runtime(sh)?;
    let limit = format!("-max_total_time={seconds}");
    // Left to itself, libFuzzer would spend the whole run on inputs too short to hold a recording.
    let lengths = ["-len_control=0", "-max_len=512"];
    Ok(cmd!(sh, "cargo +nightly fuzz run --sanitizer address inputs -- {limit} {lengths...}").run()?)
}
