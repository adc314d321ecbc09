//! Builds and runs an app outside the checkout, which gets the package by version from a git URL.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::examples;
use crate::sources::copy;

const PORTABLE_SAMPLE_FILES: [&str; 2] =
    ["ios-sample/Shared/Readout.swift", "ios-sample/Shared/BroadcastStatus.swift"];

pub fn test(sh: &Shell) -> Result<()> {
    let outside = sh.create_temp_dir()?;
    let (repository, app) = (outside.path().join("framescore"), outside.path().join("app"));

    // The working tree rather than the last commit, so that a change is tested before it is committed.
    copy(sh, "bindings/swift", &repository.join("bindings/swift"))?;
    sh.copy_file("Package.swift", &repository)?;
    let git =
        || cmd!(sh, "git -C {repository} -c user.name=xtask -c user.email= -c commit.gpgsign=false").quiet();
    git().args(["init", "--quiet"]).run()?;
    git().args(["add", "."]).run()?;
    git().args(["commit", "--quiet", "--no-verify", "--message", "Snapshot"]).run()?;
    git().args(["update-ref", concat!("refs/tags/", env!("CARGO_PKG_VERSION")), "HEAD"]).run()?;

    copy(sh, "bindings/swift/Consumer", &app)?;
    let sources = app.join("Sources/Consumer");
    for file in PORTABLE_SAMPLE_FILES {
        sh.copy_file(file, &sources)?;
    }
    for example in examples::all(sh)?.iter().filter(|example| !example.needs_apple) {
        sh.write_file(sources.join(format!("{}.swift", example.name)), &example.source)?;
    }
    let _inside = sh.push_dir(&app);
    // Each run tags another snapshot with the same version, so SwiftPM must remember nothing.
    let state = outside.path().join("swiftpm");
    cmd!(sh, "swift run --security-path {state} --cache-path {state} --disable-index-store Consumer")
        .env("FRAMESCORE_URL", format!("file://{}", repository.display()))
        .run()?;
    Ok(())
}
