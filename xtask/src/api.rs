//! The record of the core's public API, so that no change to it passes unseen and none breaks a release.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const RECORD: &str = "core/api.txt";
const RELEASED: &str = "compatibility/0.1.0/rust.api";
/// Open in Rust, but Kotlin and Swift have released them as enums that apps switch over.
const CLOSED: [&str; 3] = ["Defect", "IntervalKind", "Moment"];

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
    let texts = [sh.read_file(RELEASED)?, sh.read_file(RECORD)?, current(sh)?];
    let [released, recorded, current] = texts.each_ref().map(|text| text.lines().collect::<BTreeSet<_>>());
    let gone = listed(released.difference(&current));
    ensure!(gone.is_empty(), "these have gone or changed, which breaks programs that use them:{gone}");
    let closed =
        |line: &&&str| CLOSED.iter().any(|name| line.starts_with(&format!("pub framescore::{name}::")));
    let grown = listed(current.difference(&released).filter(closed));
    ensure!(grown.is_empty(), "these enums may not grow; give the new finding a type of its own:{grown}");
    let changed = listed(recorded.symmetric_difference(&current));
    ensure!(changed.is_empty(), "these differ from the record; update it with `cargo xtask api`:{changed}");
    Ok(())
}

fn listed<'a>(lines: impl Iterator<Item = &'a &'a str>) -> String {
    lines.map(|line| format!("\n  {line}")).collect()
}
