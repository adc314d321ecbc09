//! What the Kotlin and Swift packages both start from.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

/// The native library for this machine, once [`generate`] has run.
pub fn library(sh: &Shell) -> PathBuf {
    sh.current_dir().join(format!("target/release/{DLL_PREFIX}framescore_ffi{DLL_SUFFIX}"))
}

/// Builds the native library and writes `target/bindings/kotlin` and `target/bindings/swift`.
pub fn generate(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo build --release --package framescore-ffi").run()?;
    cmd!(sh, "cargo build --profile tool --package framescore-bindgen").run()?;
    let library = library(sh);
    for language in ["kotlin", "swift"] {
        cmd!(sh, "target/tool/framescore-bindgen generate {library} --config uniffi.toml --no-format")
            .args(["--language", language, "--out-dir", &format!("target/bindings/{language}")])
            .run()?;
    }
    Ok(())
}

/// Writes `target/vectors`.
pub fn vectors(sh: &Shell) -> Result<()> {
    // Selecting the command line too gives the dependencies its features, with which they are already compiled.
    cmd!(sh, "cargo build --release --package framescore-testkit --package framescore-cli --bin vectors")
        .run()?;
    Ok(cmd!(sh, "target/release/vectors target/vectors").run()?)
}

/// The median `submit` from Rust in microseconds, on the 1080×2400 RGBA frames in a raw file.
pub fn rust_submit_micros(sh: &Shell, frames: &std::path::Path) -> Result<f64> {
    Ok(cmd!(sh, "cargo run --quiet --release --package framescore --example submit -- {frames}")
        .read()?
        .parse()?)
}
