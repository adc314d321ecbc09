//! The Android archives: a release with the NDK, and without one a rehearsal that cannot ship.
//!
//! The rehearsal links each ABI with clang, lld and the NDK's arguments, but against empty system libraries,
//! and publishes to `target/maven` under names that end in `-stub-linked`. Those stubs would accept any
//! import, so `system-symbols.txt` lists the ones that are allowed.

mod archive;
mod elf;
mod link;
mod sample;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use link::Linker;
use xshell::{Cmd, Shell, cmd};

use crate::{bindings, kotlin, notices, tools};

const MIN_API: u32 = 24;
const LIBRARY: &str = "libframescore_ffi.so";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The folders of the libraries that the NDK linked, and of those linked without it.
const RELEASED: &str = "target/android/ndk";
const STUB_LINKED: &str = "target/android/stub-linked";

/// The flavours have the same archive, with both engines, and differ in what they depend on.
struct Flavour {
    artifact: &'static str,
    /// Gradle's name for it.
    publication: &'static str,
    has_onnx_runtime: bool,
}

const FLAVOURS: [Flavour; 2] = [
    Flavour { artifact: "framescore-android", publication: "Full", has_onnx_runtime: true },
    Flavour { artifact: "framescore-android-lite", publication: "Lite", has_onnx_runtime: false },
];

struct Abi {
    name: &'static str,
    target: &'static str,
    /// The NDK's name for the target.
    clang: &'static str,
    /// As `readelf` prints it.
    machine: &'static str,
    /// The most that the stripped library may weigh, model and built-in engine included.
    most_bytes: Option<u64>,
}

const ABIS: [Abi; 3] = [
    Abi {
        name: "arm64-v8a",
        target: "aarch64-linux-android",
        clang: "aarch64-linux-android",
        machine: "AArch64",
        most_bytes: Some(7_000_000),
    },
    Abi {
        name: "armeabi-v7a",
        target: "armv7-linux-androideabi",
        clang: "armv7a-linux-androideabi",
        machine: "ARM",
        most_bytes: None,
    },
    Abi {
        name: "x86_64",
        target: "x86_64-linux-android",
        clang: "x86_64-linux-android",
        machine: "Advanced Micro Devices X86-64",
        most_bytes: None,
    },
];

pub fn needs(sh: &Shell) -> Result<()> {
    tools::program(sh, "readelf", "install binutils")?;
    tools::program(sh, link::CLANG, "install clang")?;
    needs_to_build(sh)
}

pub fn needs_ndk(sh: &Shell) -> Result<()> {
    Linker::ndk(sh).map(drop)
}

fn needs_to_build(sh: &Shell) -> Result<()> {
    kotlin::needs(sh)?;
    ABIS.iter().try_for_each(|abi| tools::rust_target(sh, abi.target))
}

/// Goes through every step of a release, with stubs in place of the NDK, and builds the sample from it.
pub fn test(sh: &Shell) -> Result<()> {
    build(sh, &Linker::Stubs)?;
    let release = gradle(sh, STUB_LINKED).arg("aar").ignore_status().output()?;
    ensure!(
        !release.status.success()
            && String::from_utf8_lossy(&release.stderr).contains("linked against stubs"),
        "a release was not refused for its stub-linked libraries"
    );
    let published =
        |flavour: &Flavour| format!("target/maven/dev/framescore/{}-stub-linked", flavour.artifact);
    FLAVOURS.iter().try_for_each(|flavour| sh.remove_path(published(flavour)))?;
    let rehearsal = ["-PstubLinked", "-PprojectUrl=https://example.org/framescore", "standInSdk"];
    gradle(sh, STUB_LINKED).args(publish_to("TestRepository")).args(rehearsal).run()?;
    for flavour in &FLAVOURS {
        let stem = format!("{}/{VERSION}/{}-stub-linked-{VERSION}", published(flavour), flavour.artifact);
        archive::check(sh, flavour, &stem).context(flavour.artifact)?;
    }
    sample::test(sh)
}

pub fn aar(sh: &Shell) -> Result<()> {
    let linker = Linker::ndk(sh)?;
    needs_to_build(sh)?;
    build(sh, &linker)?;
    notices::write(sh)?;
    publish(gradle(sh, RELEASED), "MavenLocal")
}

/// Sends what [`aar`] built to a Maven repository, without building it again.
pub fn upload(sh: &Shell, url: &str) -> Result<()> {
    publish(gradle(sh, RELEASED).arg(format!("-PreleaseUrl={url}")), "ReleaseRepository")
}

fn publish(gradle: Cmd, repository: &str) -> Result<()> {
    gradle.args(publish_to(repository)).run()?;
    FLAVOURS.iter().for_each(|flavour| println!("published dev.framescore:{}:{VERSION}", flavour.artifact));
    Ok(())
}

fn gradle<'a>(sh: &'a Shell, libraries: &str) -> Cmd<'a> {
    kotlin::gradle(sh).arg(format!("-PandroidLibraries={}", sh.current_dir().join(libraries).display()))
}

fn publish_to(repository: &str) -> [String; 2] {
    FLAVOURS.map(|flavour| format!("publish{}PublicationTo{repository}", flavour.publication))
}

/// Builds and checks every ABI's library: stripped in `jni`, as an AAR holds them, and whole in `symbols`.
fn build(sh: &Shell, linker: &Linker) -> Result<()> {
    bindings::generate(sh)?;
    let stubs = matches!(linker, Linker::Stubs);
    let folder = Path::new(if stubs { STUB_LINKED } else { RELEASED });
    sh.remove_path(folder)?;
    for abi in &ABIS {
        // Only to show that it links, an unoptimised build will do.
        let profile = if stubs && abi.most_bytes.is_none() { "tool" } else { "mobile" };
        let (target, mut flags) = (abi.target, linker.arguments(sh, abi)?);
        flags.extend(sh.var("RUSTFLAGS").unwrap_or_default().split_whitespace().map(String::from));
        cmd!(sh, "cargo rustc --package framescore-ffi --lib --target {target} --profile {profile}")
            .args(["--features=builtin", "--", "-Clink-arg=-Wl,--build-id=sha1"])
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("CARGO_INCREMENTAL", "0")
            // Without lines, a crash report cannot name a function that was inlined. They are slow to compile.
            .envs((!stubs).then_some(("CARGO_PROFILE_MOBILE_DEBUG", "line-tables-only")))
            .run()?;
        let whole = sh.create_dir(folder.join("symbols").join(abi.name))?.join(LIBRARY);
        let library = sh.create_dir(folder.join("jni").join(abi.name))?.join(LIBRARY);
        sh.copy_file(Path::new("target").join(target).join(profile).join(LIBRARY), &whole)?;
        linker.objcopy(sh)?.arg("--strip-all").args([&whole, &library]).run()?;
        elf::check(sh, linker, abi, &library)
            .and_then(|()| elf::check_symbols(sh, linker, &library, &whole))
            .with_context(|| library.display().to_string())?;
    }
    Ok(())
}
