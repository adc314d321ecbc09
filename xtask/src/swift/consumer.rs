//! Builds and runs an app outside the checkout, which gets the package by version from a git URL.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{examples, rehearsal};
use crate::sources::copy;

/// The sample's portable files, and a program that was written against the first release.
const BORROWED: [&str; 4] = [
    "ios-sample/Shared/Smoothness.swift",
    "ios-sample/Shared/Readout.swift",
    "ios-sample/Shared/BroadcastStatus.swift",
    "compatibility/0.1.0/Released.swift",
];

pub fn test(sh: &Shell) -> Result<()> {
    let outside = sh.create_temp_dir()?;
    let (repository, app) = (outside.path().join("framescore"), outside.path().join("app"));

    rehearsal::release(sh, &repository)?;

    copy(sh, "bindings/swift/Consumer", &app)?;
    let sources = app.join("Sources/Consumer");
    for file in BORROWED {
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
