//! Checking that a machine has what a suite needs.

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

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

/// Runs its further arguments in a network that has only loopback. Without root's rights that takes a user namespace too.
pub fn isolated(sh: &Shell) -> Result<Cmd<'_>> {
    program(sh, "ip", "install iproute2, on Linux")?;
    let script = r#"ip link set lo up && exec "$@""#;
    let command = |rights: Option<&str>| cmd!(sh, "unshare --net {rights...} sh -c {script} sh");
    let works = |rights: &Option<&str>| command(*rights).arg("true").quiet().ignore_stderr().run().is_ok();
    let rights = [None, Some("--map-root-user")].into_iter().find(works);
    rights.map(command).context("needs a network namespace; run it as root, or allow user namespaces")
}
