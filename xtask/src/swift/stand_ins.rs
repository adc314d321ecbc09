//! Type-checks the Apple layer and the Apple examples against our stand-ins for Apple's frameworks.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{SCRATCH, examples, files};

const FRAMEWORKS: [&str; 7] =
    ["AVFoundation", "CoreGraphics", "CoreMedia", "CoreVideo", "ImageIO", "ReplayKit", "ScreenCaptureKit"];

/// Needs the debug build of the package.
pub fn check(sh: &Shell) -> Result<()> {
    let folder = sh.create_temp_dir()?;
    let mut sources = Vec::new();
    for file in files(sh, &["bindings/swift/Sources/FrameScore/*.swift", "bindings/swift/StandIns"])? {
        sources.push((file.replace('/', "-"), sh.read_file(&file)?));
    }
    let apple = examples::all(sh)?.into_iter().filter(|example| example.needs_apple);
    sources.extend(apple.map(|example| (format!("{}.swift", example.name), example.source)));
    let mut paths = Vec::new();
    for (name, source) in sources {
        // It all becomes one module, so the imports go and their conditions hold.
        let source = FRAMEWORKS.iter().chain(&["FrameScore"]).fold(source, |source, module| {
            source
                .replace(&format!("import {module}\n"), "\n")
                .replace(&format!("canImport({module})"), "true")
        });
        let path = folder.path().join(name);
        sh.write_file(&path, source)?;
        paths.push(path);
    }
    eprintln!("Type-checking the Apple layer against stand-ins");
    Ok(cmd!(
        sh,
        "swiftc -typecheck -wmo -swift-version 6 -warnings-as-errors -module-name FrameScore {paths...}"
    )
    .args(["-I", &format!("{SCRATCH}/package/debug/Modules"), "-I", "bindings/swift/Sources/FrameScoreFFI"])
    .quiet()
    .run()?)
}
