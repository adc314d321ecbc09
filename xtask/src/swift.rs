//! The Swift package: its tests and lints.

mod bench;
mod consumer;
mod examples;
mod stand_ins;

use anyhow::{Result, ensure};
pub use bench::bench;
use xshell::{Shell, cmd};

use crate::sources::files;
use crate::{apple, bindings, tools};

const SCRATCH: &str = "target/swift";
pub const HEADER: &str = "bindings/swift/Sources/FrameScoreFFI/FrameScoreFFI.h";
const BRIDGE: &str = "bindings/swift/Sources/FrameScoreBridge/FrameScoreBridge.swift";

pub fn needs(sh: &Shell) -> Result<()> {
    tools::program(sh, "swift", "install Swift 6, or on Debian 12 run .ci/setup-swift as root")
}

pub fn test(sh: &Shell) -> Result<()> {
    let sh = &prepare(sh)?;
    parse_apple_only(sh)?;
    if cfg!(target_os = "macos") {
        apple::xcframework(sh)?;
    }
    cmd!(sh, "swift test -debug-info-format none --scratch-path {SCRATCH}/package").run()?;
    // A Mac has compiled against the real frameworks, and cannot get the XCFramework through git.
    if !cfg!(target_os = "macos") {
        stand_ins::check(sh)?;
        consumer::test(sh)?;
    }
    Ok(())
}

pub fn lint(sh: &Shell) -> Result<()> {
    let mut sources = files(sh, &["*.swift"])?;
    sources.retain(|file| file != BRIDGE);
    eprintln!("Linting {} Swift files", sources.len());
    cmd!(sh, "swift format lint --strict --parallel {sources...}").quiet().run()?;
    tools::program(sh, "actionlint", "install it, or on Debian 12 run .ci/setup-swift as root")?;
    Ok(cmd!(sh, "actionlint").run()?)
}

/// Builds the native library and the vectors, and returns a shell in which SwiftPM finds them.
fn prepare(sh: &Shell) -> Result<Shell> {
    bindings::generate(sh)?;
    check_generated(sh)?;
    bindings::vectors(sh)?;
    let folder = sh.create_dir(format!("{SCRATCH}/lib"))?;
    sh.copy_file(bindings::library(sh), &folder)?;
    sh.copy_file("bindings/swift/framescore.pc", &folder)?;
    let sh = sh.clone();
    sh.set_var("PKG_CONFIG_PATH", &folder);
    let others = sh.var_os("LD_LIBRARY_PATH").filter(|path| !path.is_empty());
    let path =
        std::env::join_paths([folder].into_iter().chain(others.iter().flat_map(std::env::split_paths)))?;
    sh.set_var("LD_LIBRARY_PATH", path);
    sh.set_var("FRAMESCORE_VECTORS", sh.current_dir().join("target/vectors"));
    Ok(sh)
}

/// SwiftPM cannot run the generator, so its output is committed and must be kept up to date.
fn check_generated(sh: &Shell) -> Result<()> {
    let mut remedy = String::new();
    for committed in [BRIDGE, HEADER] {
        let fresh = format!("target/bindings/swift/{}", committed.rsplit('/').next().unwrap_or_default());
        if sh.read_file(&fresh)? != sh.read_file(committed)? {
            remedy += &format!("\n  cp {fresh} {committed}");
        }
    }
    ensure!(remedy.is_empty(), "the committed bindings differ from bindings/ffi; update them with:{remedy}");
    Ok(())
}

/// Checks the syntax of what only Xcode can compile: the sample, the Mac's tests and the property lists.
fn parse_apple_only(sh: &Shell) -> Result<()> {
    let sources = files(sh, &["ios-sample/*.swift", "bindings/swift/*/Apple*.swift"])?;
    let lists =
        files(sh, &["ios-sample/*.plist", "ios-sample/*.entitlements", "bindings/swift/*.xcprivacy"])?;
    eprintln!("Parsing {} Swift files and {} property lists", sources.len(), lists.len());
    cmd!(sh, "swiftc -frontend -parse -swift-version 6 {sources...}").quiet().run()?;
    let parse = "import plistlib, sys; [plistlib.load(open(path, 'rb')) for path in sys.argv[1:]]";
    Ok(cmd!(sh, "python3 -c {parse} {lists...}").quiet().run()?)
}
