//! Type-checks the Apple layer, its examples and the sample for iOS, against our stand-ins for its frameworks.
//!
//! The stand-ins are in `bindings/swift/StandIns`. Give a new declaration there Apple's `@available` mark,
//! which this check enforces.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::prepare::SCRATCH;
use super::{examples, ios_target};
use crate::apple::IPHONE;
use crate::sources::files;

const FRAMEWORKS: &str = "AVFoundation CoreGraphics CoreImage CoreMedia CoreVideo Darwin ImageIO ReplayKit \
                          SwiftUI UIKit UniformTypeIdentifiers Vision WebRTC os";
/// Only the SDK of iOS 27 has it, and only for devices. So the sample is checked with it and without.
const NEWEST: &str = "ScreenCaptureKit";
/// The same as in `ios-sample/project.yml`.
const SAMPLE_MINIMUM: &str = "17.0";

/// Needs the debug build of the package. Returns the frontend's arguments for `FrameScore` with its Apple layer.
pub fn check(sh: &Shell) -> Result<Vec<String>> {
    let folder = PathBuf::from(format!("{SCRATCH}/stand-ins"));
    sh.remove_path(&folder)?;
    let bridge = format!("{SCRATCH}/package/debug/Modules/FrameScoreBridge.swiftmodule");
    let mut shared = ios_target::prepare(sh, &folder, &bridge)?;
    shared.extend(["StandIns", "Sources/FrameScoreFFI"].map(|path| format!("-Ibindings/swift/{path}")));
    let arguments =
        |minimum: &str, sources: &[Source], module: &str, frameworks: &str| -> Result<Vec<String>> {
            let mut arguments =
                [shared.as_slice(), &["-target".into(), format!("arm64-apple-ios{minimum}")]].concat();
            for source in sources {
                arguments.push(write(sh, &folder, source, module, frameworks)?);
            }
            Ok(arguments)
        };
    let swiftc = |name: &str| {
        cmd!(sh, "swiftc -frontend -swift-version 6 -warnings-as-errors -module-name {name}").quiet()
    };

    eprintln!("Type-checking the Apple layer, its examples and the sample for iOS, against stand-ins");
    let sources = read(sh, "bindings/swift/Sources/FrameScore/*.swift")?;
    let package = arguments(IPHONE.minimum, &sources, "AppleFrameworks", FRAMEWORKS)?;
    let module = folder.join("FrameScore.swiftmodule");
    swiftc("FrameScore").args(["-emit-module", "-o"]).arg(module).args(&package).run()?;

    let mut docs = read(sh, examples::RUNNING_STAND_INS)?;
    docs.extend(examples::all(sh)?.into_iter().map(|example| (example.file, example.source)));
    let docs = arguments(IPHONE.minimum, &docs, "AppleFrameworks", FRAMEWORKS)?;
    swiftc("Examples").arg("-typecheck").args(docs).run()?;

    let sample = read(sh, "ios-sample/*.swift")?;
    for frameworks in [FRAMEWORKS, &format!("{FRAMEWORKS} {NEWEST}")] {
        // Initialisers and what crosses actors are checked only after the types.
        let sample = arguments(SAMPLE_MINIMUM, &sample, "SampleFrameworks", frameworks)?;
        swiftc("Sample").args(["-emit-sil", "-o", "/dev/null", "-parse-as-library"]).args(sample).run()?;
    }

    let unguarded = [("Unguarded.swift".into(), "import CoreMedia\nfunc use(_: SCStream) {}".into())];
    let unguarded = arguments(IPHONE.minimum, &unguarded, "AppleFrameworks", FRAMEWORKS)?;
    let refusal = swiftc("Unguarded").arg("-typecheck").args(unguarded).ignore_status().read_stderr()?;
    ensure!(refusal.contains("only available in iOS 27"), "`@available` is not being checked:\n{refusal}");
    Ok(package)
}

/// A file's name and text.
type Source = (String, String);

fn read(sh: &Shell, pattern: &str) -> Result<Vec<Source>> {
    files(sh, &[pattern])?.into_iter().map(|file| Ok((file.replace('/', "-"), sh.read_file(file)?))).collect()
}

/// One `module` stands for all `frameworks`, so their imports change and their conditions hold.
fn write(sh: &Shell, folder: &Path, (name, text): &Source, module: &str, frameworks: &str) -> Result<String> {
    let text = frameworks.split(' ').fold(text.clone(), |text, framework| {
        let text = text.replace(&format!("import {framework}\n"), &format!("import {module}\n"));
        // The package asks for this one to learn whether it is on an Apple system.
        if framework == "Darwin" { text } else { text.replace(&format!("canImport({framework})"), "true") }
    });
    let path = folder.join(name);
    sh.write_file(&path, text)?;
    Ok(path.display().to_string())
}
