//! What the Kotlin and Swift packages both start from.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::release;

/// The native library for this machine, once [`generate`] has run.
pub fn library(sh: &Shell) -> PathBuf {
    sh.current_dir().join(format!("target/release/{DLL_PREFIX}framescore_ffi{DLL_SUFFIX}"))
}

/// Builds the native library for this machine, with both engines.
pub fn build(sh: &Shell) -> Result<()> {
    Ok(release::cargo(sh, "build").arg("--lib").run()?)
}

/// Builds the native library and writes `target/bindings/kotlin` and `target/bindings/swift`.
pub fn generate(sh: &Shell) -> Result<()> {
    build(sh)?;
    cmd!(sh, "cargo build --profile tool --package framescore-bindgen").run()?;
    let library = library(sh);
    for language in ["kotlin", "swift"] {
        cmd!(sh, "target/tool/framescore-bindgen generate {library} --config uniffi.toml --no-format")
            .args(["--language", language, "--out-dir", &format!("target/bindings/{language}")])
            .run()?;
    }
    Ok(())
}

/// Builds the program that times `submit` from Rust for the Kotlin and Swift benchmarks, and returns its path.
pub fn rust_peer(sh: &Shell) -> Result<&'static str> {
    release::cargo(sh, "build").args(["--package=framescore-bench", "--bin=submit"]).run()?;
    Ok("target/release/submit")
}

/// Writes `target/vectors`.
pub fn vectors(sh: &Shell) -> Result<()> {
    release::cargo(sh, "build").arg("--bin=vectors").run()?;
    Ok(cmd!(sh, "target/release/vectors target/vectors").run()?)
}
