//! The record of the core's public API, so that no change to it passes unseen.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const RECORD: &str = "core/api.txt";

fn current(sh: &Shell) -> Result<String> {
    // Rustdoc's JSON is unstable, and this variable lets a stable toolchain write it for one crate.
    // Build scripts watch it, so in the usual folder it would have every dependency compiled twice more.
    cmd!(
        sh,
        "cargo rustdoc --profile tool --package framescore --lib -- -Zunstable-options --output-format json"
    )
    .env("RUSTC_BOOTSTRAP", "framescore")
    .env("CARGO_TARGET_DIR", "target/api")
    .run()?;
    Ok(cmd!(sh, "cargo run --profile tool --package framescore-api -- target/api/doc/framescore.json")
        .read()?
        + "\n")
}

pub fn record(sh: &Shell) -> Result<()> {
    Ok(sh.write_file(RECORD, current(sh)?)?)
}

pub fn check(sh: &Shell) -> Result<()> {
    let texts = [sh.read_file(RECORD)?, current(sh)?];
    let [recorded, current] = texts.each_ref().map(|text| text.lines().collect::<BTreeSet<_>>());
    let changed: String = recorded.symmetric_difference(&current).map(|line| format!("\n  {line}")).collect();
    ensure!(changed.is_empty(), "these differ from the record; update it with `cargo xtask api`:{changed}");
    Ok(())
}
