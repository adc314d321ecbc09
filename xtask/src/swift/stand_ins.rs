//! Type-checks the Apple layer, its examples and the sample against our stand-ins for Apple's frameworks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::examples;
use super::prepare::SCRATCH;
use crate::sources::files;

const FRAMEWORKS: &str = "AVFoundation CoreGraphics CoreImage CoreMedia CoreVideo Darwin ImageIO ReplayKit \
                          ScreenCaptureKit SwiftUI UIKit UniformTypeIdentifiers os";

/// Needs the debug build of the package. Returns the compiler's arguments for `FrameScore` with its Apple layer.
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

    eprintln!("Type-checking the Apple layer, its examples and the sample against stand-ins");
    let adapted = |pattern: &str, module: &str| -> Result<Vec<PathBuf>> {
        let adapt =
            |file: String| write(sh, &folder.join(file.replace('/', "-")), sh.read_file(&file)?, module);
        files(sh, &[pattern])?.into_iter().map(adapt).collect()
    };
    let sources = adapted("bindings/swift/Sources/FrameScore/*.swift", "AppleFrameworks")?;
    let arguments =
        search.iter().cloned().chain(sources.iter().map(|file| file.display().to_string())).collect();
    let module = folder.join("FrameScore.swiftmodule");
    swiftc().args(["-emit-module", "-module-name", "FrameScore", "-o"]).arg(module).args(sources).run()?;

    let mut sources = Vec::new();
    for example in examples::all(sh)?.into_iter().filter(|example| example.needs_apple) {
        sources.push(write(
            sh,
            &folder.join(format!("{}.swift", example.name)),
            example.source,
            "AppleFrameworks",
        )?);
    }
    swiftc().args(["-typecheck", "-module-name", "Examples"]).args(sources).run()?;

    let sources = adapted("ios-sample/*.swift", "SampleFrameworks")?;
    // Initialisers and what crosses actors are checked only after the types.
    swiftc()
        .args(["-emit-sil", "-o", "/dev/null", "-parse-as-library", "-module-name", "Sample"])
        .args(sources)
        .run()?;
    Ok(arguments)
}

/// One `module` stands for every framework, so the imports change and their conditions hold.
fn write(sh: &Shell, path: &Path, source: String, module: &str) -> Result<PathBuf> {
    let source = FRAMEWORKS.split(' ').fold(source, |source, framework| {
        let source = source.replace(&format!("import {framework}\n"), &format!("import {module}\n"));
        // The package asks for this one to learn whether it is on an Apple system.
        if framework == "Darwin" {
            source
        } else {
            source.replace(&format!("canImport({framework})"), "true")
        }
    });
    sh.write_file(path, source)?;
    Ok(path.to_owned())
}
