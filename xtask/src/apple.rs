//! The static libraries for Apple's platforms, and the XCFramework that holds them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::{swift, tools};

/// Only Arm, like ONNX Runtime's own Apple builds.
const TARGETS: [&str; 3] = ["aarch64-apple-ios", "aarch64-apple-ios-sim", "aarch64-apple-darwin"];
const XCFRAMEWORK: &str = "dist/FrameScoreNative.xcframework";

pub fn needs(sh: &Shell) -> Result<()> {
    let source = cmd!(sh, "rustc --print sysroot").read()? + "/lib/rustlib/src";
    let installed = TARGETS[..2].iter().try_for_each(|target| tools::rust_target(sh, target));
    if sh.path_exists(source) { Ok(()) } else { installed }
}

/// Cross-compiles for an iPhone and for the simulator. This needs no Apple SDK, and no optimisation.
pub fn test(sh: &Shell) -> Result<()> {
    for target in &TARGETS[..2] {
        // Where rustup has no standard library for the target, it is built from `rust-src`, in a folder
        // of its own because build scripts watch these variables.
        let from_source = [
            ("RUSTC_BOOTSTRAP", "1"),
            ("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind"),
            ("CARGO_TARGET_DIR", "target/from-source"),
        ];
        let _variables =
            tools::rust_target(sh, target).is_err().then(|| from_source.map(|(k, v)| sh.push_env(k, v)));
        build(sh, target, "tool")?;
    }
    Ok(())
}

pub fn xcframework(sh: &Shell) -> Result<()> {
    tools::program(sh, "xcodebuild", "the XCFramework is built on a Mac with Xcode 16 or later")?;
    TARGETS.iter().try_for_each(|target| tools::rust_target(sh, target))?;
    // Without headers: they are in the package, where they cannot clash with another XCFramework's.
    let mut libraries = Vec::new();
    for target in TARGETS {
        libraries.extend(["-library".to_owned(), build(sh, target, "mobile")?]);
    }
    sh.create_dir("dist")?;
    sh.remove_path(XCFRAMEWORK)?;
    cmd!(sh, "xcodebuild -create-xcframework {libraries...} -output {XCFRAMEWORK}").run()?;
    cmd!(sh, "ditto -c -k --keepParent {XCFRAMEWORK} {XCFRAMEWORK}.zip").run()?;
    Ok(cmd!(sh, "shasum -a 256 {XCFRAMEWORK}.zip").run()?)
}

/// Builds the library without the run-time loader, checks its symbols and returns its path.
fn build(sh: &Shell, target: &str, profile: &str) -> Result<String> {
    cmd!(sh, "cargo rustc --package framescore-ffi --no-default-features --crate-type staticlib")
        .args(["--target", target, "--profile", profile])
        .envs([("IPHONEOS_DEPLOYMENT_TARGET", "15.1"), ("MACOSX_DEPLOYMENT_TARGET", "14.0")])
        .run()?;
    let folder = sh.var("CARGO_TARGET_DIR").unwrap_or_else(|_| "target".into());
    let library = format!("{folder}/{target}/{profile}/libframescore_ffi.a");
    let (archive, header) = (sh.read_binary_file(&library)?, sh.read_file(swift::HEADER)?);
    let defined =
        defined_symbols(&archive).with_context(|| format!("{library} has no Darwin symbol table"))?;
    let defined: BTreeSet<_> = defined.filter_map(|name| name.strip_prefix('_')).filter(is_ours).collect();
    let declared: BTreeSet<_> = header.split([' ', '(']).filter(is_ours).collect();
    let differing: Vec<_> = declared.symmetric_difference(&defined).collect();
    ensure!(
        !declared.is_empty() && differing.is_empty(),
        "{library} and {} disagree on {differing:?}; run `cargo xtask test swift`, which says how to update it",
        swift::HEADER
    );
    println!("{target}: the library defines exactly the header's {} functions", declared.len());
    Ok(library)
}

fn is_ours(name: &&str) -> bool {
    name.starts_with("uniffi_framescore_ffi_") || name.starts_with("ffi_framescore_ffi_")
}

/// The names in `__.SYMDEF`, the first member of a Darwin archive. Linux's `nm` cannot read Mach-O.
fn defined_symbols(archive: &[u8]) -> Option<impl Iterator<Item = &str>> {
    fn sized(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let (len, rest) = bytes.split_first_chunk()?;
        rest.split_at_checked(u32::from_le_bytes(*len) as usize)
    }
    let (member_header, member) = archive.strip_prefix(b"!<arch>\n#1/")?.split_at_checked(57)?;
    let name_len = str::from_utf8(&member_header[..13]).ok()?.trim().parse().ok()?;
    let (_, table) = member.split_at_checked(name_len).filter(|(name, _)| name.starts_with(b"__.SYMDEF"))?;
    let (_offsets, rest) = sized(table)?;
    Some(str::from_utf8(sized(rest)?.0).ok()?.split('\0'))
}
