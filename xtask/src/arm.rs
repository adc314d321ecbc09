//! The core's tests on 64-bit Arm under qemu, with the NEON kernels, the real runtime and the built-in engine.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

const TARGET: &str = "aarch64-unknown-linux-gnu";
const WHEEL_SHA256: &str = "4e81a23df16e7acb9d51b06d30cc098e49315ef9180f97bc2221d167b4b04d9c";

pub fn needs(sh: &Shell) -> Result<()> {
    tools::program(sh, "qemu-aarch64", "install qemu 10 or later (7.2 crashes inside ONNX Runtime)")?;
    tools::program(sh, "aarch64-linux-gnu-gcc", "install gcc-aarch64-linux-gnu and libstdc++6-arm64-cross")?;
    tools::rust_target(sh, TARGET)
}

/// The `process` tests are left out: they start copies of themselves, which qemu would not emulate. So are
/// the longest scenes of motion, whose vector code the shorter ones reach as well.
pub fn test(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo clippy --target {TARGET} --package framescore -- -D warnings").run()?;
    cmd!(sh, "cargo test --target {TARGET} --package framescore --lib --test behaviour --test memory")
        .args(["--features=builtin", "--test=builtin"])
        .args([
            "--",
            "--skip=motion::idle",
            "--skip=motion::freezes",
            "--skip=motion::live",
            "--skip=motion::cameras",
        ])
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
        .env(
            "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER",
            "qemu-aarch64 -cpu cortex-a76 -L /usr/aarch64-linux-gnu",
        )
        .env("FRAMESCORE_TESTS_EMULATED", "1")
        .env("ORT_DYLIB_PATH", runtime(sh)?)
        .run()?;
    Ok(())
}

/// The Arm build of ONNX Runtime, from Microsoft's wheel.
fn runtime(sh: &Shell) -> Result<PathBuf> {
    let folder = sh.create_dir("target/onnxruntime-aarch64")?;
    let library = folder.join("onnxruntime/capi/libonnxruntime.so.1.28.0");
    if !library.exists() {
        let pinned = folder.join("requirements.txt");
        sh.write_file(&pinned, format!("onnxruntime==1.28.0 --hash=sha256:{WHEEL_SHA256}"))?;
        cmd!(
            sh,
            "python3 -m pip install --quiet --no-deps --no-compile --target {folder} --requirement {pinned}"
        )
        .args(["--only-binary=:all:", "--python-version=3.12", "--platform=manylinux_2_28_aarch64"])
        .run()?;
    }
    Ok(library)
}
