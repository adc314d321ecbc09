//! Checking that a machine has what a suite needs.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Fails with `remedy` unless `program` is on the PATH.
pub fn program(sh: &Shell, program: &str, remedy: &str) -> Result<()> {
    let path = sh.var_os("PATH").unwrap_or_default();
    ensure!(
        std::env::split_paths(&path).any(|folder| folder.join(program).is_file()),
        "needs {program}; {remedy}"
    );
    Ok(())
}

/// Fails unless Rust's standard library for `target` is installed.
pub fn rust_target(sh: &Shell, target: &str) -> Result<()> {
    let folder = cmd!(sh, "rustc --print target-libdir --target {target}").read()?;
    ensure!(sh.path_exists(folder), "needs Rust for {target}; run `rustup target add {target}`");
    Ok(())
}
