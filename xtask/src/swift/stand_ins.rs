//! Type-checks the Apple layer and the Apple examples against our stand-ins for Apple's frameworks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::examples;
use super::prepare::SCRATCH;
use crate::sources::files;

const FRAMEWORKS: [&str; 10] = [
    "AVFoundation",
    "CoreGraphics",
    "CoreImage",
    "CoreMedia",
    "CoreVideo",
    "ImageIO",
    "MachO",
    "ReplayKit",
    "ScreenCaptureKit",
    "UIKit",
];

/// Needs the debug build of the package. Returns the arguments that let a tool import `FrameScore` with its
/// Apple layer.
pub fn check(sh: &Shell) -> Result<Vec<String>> {
    let folder = PathBuf::from(format!("{SCRATCH}/stand-ins"));
    sh.remove_path(&folder)?;
    sh.copy_file(
        format!("{SCRATCH}/package/debug/Modules/FrameScoreBridge.swiftmodule"),
        sh.create_dir(&folder)?,
    )?;
    let search =
        [&folder.display().to_string(), "bindings/swift/StandIns", "bindings/swift/Sources/FrameScoreFFI"]
            .map(|path| format!("-I{path}"))
            .to_vec();
    let swiftc = || cmd!(sh, "swiftc -wmo -swift-version 6 -warnings-as-errors").args(&search).quiet();

    eprintln!("Type-checking the Apple layer and its examples against stand-ins");
    let mut sources = Vec::new();
    for file in files(sh, &["bindings/swift/Sources/FrameScore/*.swift"])? {
        sources.push(write(sh, &folder.join(file.replace('/', "-")), sh.read_file(&file)?)?);
    }
    let module = folder.join("FrameScore.swiftmodule");
    swiftc().args(["-emit-module", "-module-name", "FrameScore", "-o"]).arg(module).args(sources).run()?;

    let mut sources = Vec::new();
    for example in examples::all(sh)?.into_iter().filter(|example| example.needs_apple) {
        sources.push(write(sh, &folder.join(format!("{}.swift", example.name)), example.source)?);
    }
    swiftc().args(["-typecheck", "-module-name", "Examples"]).args(sources).run()?;
    Ok(search)
}

/// One module stands for every framework, so the imports change and their conditions hold.
fn write(sh: &Shell, path: &Path, source: String) -> Result<PathBuf> {
    let source = FRAMEWORKS.iter().fold(source, |source, module| {
        source
            .replace(&format!("import {module}\n"), "import AppleFrameworks\n")
            .replace(&format!("canImport({module})"), "true")
    });
    sh.write_file(path, source)?;
    Ok(path.to_owned())
}
