//! ONNX Runtime, built from Microsoft's tag and linked as a framework of our own.
//!
//! Under names of its own, and with one exported function, it cannot clash with a copy that the app has.
//!
//! Microsoft's own Swift package stops at 1.24.2, which grows with every frame on chips with SME
//! (<https://github.com/microsoft/onnxruntime/issues/28231>) and has been refused by the App Store
//! (<https://github.com/microsoft/onnxruntime/issues/27396>). Releases from 1.29 on send telemetry.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::bundle::{self, Framework};
use super::platforms::{PLATFORMS, Platform};
use crate::tools;

pub const NAME: &str = "FrameScoreRuntime";
const LICENCES: [&str; 2] = ["LICENSE", "ThirdPartyNotices.txt"];

const TAG: &str = "v1.28.0";
/// The tag's commit. Microsoft's Python wheels report its parent.
const COMMIT: &str = "da9b5e364c465de65c49d91e696cd6485270757f";
const ENTRY: &str = "FrameScoreOrtGetApiBase";
/// Defines [`ENTRY`].
pub const SHIM: &str = "bindings/swift/Frameworks/runtime.c";
/// It has a folder for each of Rust's targets. Filling one is slow, so the workflow caches each.
const BUILT: &str = "target/apple/onnxruntime";

pub fn exports() -> BTreeSet<String> {
    [ENTRY.to_owned()].into()
}

/// Links the runtime for each of a platform's architectures, and makes one framework of it in `folder`.
pub fn framework(sh: &Shell, platform: &Platform, folder: &Path) -> Result<Framework> {
    let parts = platform.targets.iter().map(|target| slice(sh, target)).collect::<Result<Vec<_>>>()?;
    let licences = LICENCES.map(|name| parts[0].with_file_name(name));
    let (sdk, archive) = (platform.sdk, folder.join("onnxruntime.a"));
    cmd!(sh, "lipo -create {parts...} -output {archive}").run()?;
    let (library, install_name) = (folder.join(NAME), platform.install_name(NAME));
    cmd!(sh, "xcrun --sdk {sdk} clang++ -dynamiclib {archive} -o {library} -install_name {install_name}")
        .args(platform.architectures().iter().flat_map(|architecture| ["-arch", architecture]))
        .arg(format!("-m{}-version-min={}", platform.system, platform.minimum))
        .args(["-x", "c", SHIM])
        .arg(format!("-Wl,-exported_symbol,_{ENTRY},-dead_strip"))
        .args(["-fapplication-extension", "-framework", "Foundation", "-framework", "CoreML"])
        .run()?;
    bundle::make(sh, folder, NAME, platform, &library, &licences)
}

/// The static library for one of Rust's targets, with the licences beside it. It is built only once.
pub fn slice(sh: &Shell, target: &str) -> Result<PathBuf> {
    let (platform, architecture) = named(target)?;
    let archive = PathBuf::from(format!("{BUILT}/{target}/{TAG}-{}.a", platform.minimum));
    if !sh.path_exists(&archive) {
        build(sh, &platform, architecture, &archive)?;
    }
    Ok(archive)
}

fn named(target: &str) -> Result<(Platform, &'static str)> {
    let found = PLATFORMS.into_iter().find_map(|platform| {
        let index = platform.targets.iter().position(|it| *it == target)?;
        Some((platform, platform.architectures()[index]))
    });
    let known = PLATFORMS.map(|platform| platform.targets).concat().join(", ");
    found.with_context(|| format!("the frameworks have no slice for {target}; name one of {known}"))
}

/// Runs Microsoft's script.
fn build(sh: &Shell, platform: &Platform, architecture: &str, archive: &Path) -> Result<()> {
    for (program, remedy) in [("xcodebuild", "it is built on a Mac"), ("cmake", "run `brew install cmake`")] {
        tools::program(
            sh,
            program,
            &format!("{remedy}, or do without ONNX Runtime with `xcframework --lite`"),
        )?;
    }
    let scratch = sh.create_temp_dir()?;
    let (source, output) = (scratch.path().join("source"), scratch.path().join("build"));
    cmd!(sh, "git clone --depth 1 --branch {TAG} https://github.com/microsoft/onnxruntime {source}").run()?;
    let commit = cmd!(sh, "git -C {source} rev-parse HEAD").read()?;
    ensure!(commit == COMMIT, "ONNX Runtime's {TAG} is now {commit}, not {COMMIT}; find out why");

    // Objective-C has one namespace for all the classes in a process.
    let classes = source.join("onnxruntime/core/providers/coreml/model/model.mm");
    let renamed = sh.read_file(&classes)?.replace("OnnxTensorFeatureProvider", "FrameScoreFeatureProvider");
    sh.write_file(classes, renamed)?;

    let settings = scratch.path().join("settings.json");
    sh.write_file(&settings, settings_json(platform, architecture))?;
    let script = source.join("tools/ci_build/github/apple/build_apple_framework.py");
    cmd!(sh, "python3 {script} --config Release --build_dir {output} {settings}").run()?;
    let folder = sh.create_dir(archive.parent().context("a slice has a folder")?)?;
    LICENCES.iter().try_for_each(|name| sh.copy_file(source.join(name), &folder))?;
    let built = format!("intermediates/frameworks/{}/onnxruntime.framework/onnxruntime", platform.sdk);
    Ok(sh.copy_file(output.join(built), archive)?)
}

/// A list of plain strings is the same in Rust's debug format and in JSON.
fn settings_json(platform: &Platform, architecture: &str) -> String {
    let base = [
        "--parallel",
        "--use_xcode",
        "--build_apple_framework",
        "--use_coreml",
        "--use_xnnpack",
        "--skip_tests",
        // Each Xcode warns of more.
        "--compile_no_warning_as_error",
        "--cmake_extra_defines=onnxruntime_BUILD_UNIT_TESTS=OFF",
        // Core ML's part depends on psimd, which asks for CMake 2.8. CMake 4 refuses anything below 3.5.
        "--cmake_extra_defines=CMAKE_POLICY_VERSION_MINIMUM=3.5",
        // A tool that the library does not need, and that only the build for iOS leaves out by itself.
        "--cmake_extra_defines=FLATBUFFERS_BUILD_FLATC=OFF",
        // It would take Homebrew's copy of a dependency, which is for this Mac alone.
        "--cmake_extra_defines=FETCHCONTENT_TRY_FIND_PACKAGE_MODE=NEVER",
    ];
    let (sdk, system) = (platform.sdk, if platform.is_mac() { "--macos=MacOSX" } else { "--ios" });
    let own = [system, &format!("--apple_deploy_target={}", platform.minimum)];
    format!(
        r#"{{"build_osx_archs": {{{sdk:?}: [{architecture:?}]}}, "build_params": {{"base": {base:?}, {sdk:?}: {own:?}}}}}"#
    )
}

#[test]
fn the_workflow_has_a_job_for_each_slice_and_each_builds_only_its_own() {
    let sh = Shell::new().unwrap();
    let workflow = include_str!("../../../.github/workflows/apple.yml");
    let matrix = workflow.split_once("        target:\n").unwrap().1;
    let read = "import json, sys; it = json.loads(sys.argv[1]); [(sdk, archs)] = it['build_osx_archs'].items(); \
                print(sdk, *archs, it['build_params'][sdk][0])";
    let built = matrix.lines().map_while(|line| line.trim().strip_prefix("- ")).map(|target| {
        let (platform, architecture) = named(target).unwrap();
        cmd!(sh, "python3 -c {read}").arg(settings_json(&platform, architecture)).read().unwrap()
    });
    let expected = [
        "iphoneos arm64 --ios",
        "iphonesimulator arm64 --ios",
        "iphonesimulator x86_64 --ios",
        "macosx arm64 --macos=MacOSX",
        "macosx x86_64 --macos=MacOSX",
    ];
    assert_eq!(Vec::from_iter(built), expected);
}
