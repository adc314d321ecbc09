//! The Android archive: a release with the NDK, and without one a rehearsal that cannot ship.

mod archive;
mod elf;
mod link;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use link::Linker;
use xshell::{Shell, cmd};

use crate::{bindings, kotlin, notices, tools};

const MIN_API: u32 = 24;
const LIBRARY: &str = "libframescore_ffi.so";
const VERSION: &str = env!("CARGO_PKG_VERSION");

struct Abi {
    name: &'static str,
    target: &'static str,
    /// The NDK's name for the target.
    clang: &'static str,
    /// As `readelf` prints it.
    machine: &'static str,
    /// The most that the stripped library may weigh, model included.
    most_bytes: Option<u64>,
}

const ABIS: [Abi; 3] = [
    Abi {
        name: "arm64-v8a",
        target: "aarch64-linux-android",
        clang: "aarch64-linux-android",
        machine: "AArch64",
        most_bytes: Some(6_000_000),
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

/// Goes through every step of a release, with stubs in place of the NDK.
pub fn test(sh: &Shell) -> Result<()> {
    let jni = format!("-PjniDir={}", build(sh, &Linker::Stubs)?.display());
    let release = kotlin::gradle(sh).args([&jni, "aar", "--rerun"]).ignore_status().output()?;
    ensure!(
        !release.status.success()
            && String::from_utf8_lossy(&release.stderr).contains("linked against stubs"),
        "a release was not refused for its stub-linked libraries"
    );
    let published = format!("target/maven/dev/framescore/framescore-android-stub-linked/{VERSION}");
    sh.remove_path(&published)?;
    kotlin::gradle(sh).args([&jni, "-PstubLinked", "publishAndroidPublicationToTestRepository"]).run()?;
    archive::check(sh, &format!("{published}/framescore-android-stub-linked-{VERSION}"))
}

pub fn aar(sh: &Shell) -> Result<()> {
    let linker = Linker::ndk(sh)?;
    needs_to_build(sh)?;
    let jni = format!("-PjniDir={}", build(sh, &linker)?.display());
    notices::write(sh)?;
    kotlin::gradle(sh).args([&jni, "publishAndroidPublicationToMavenLocal"]).run()?;
    println!("published dev.framescore:framescore-android:{VERSION}");
    Ok(())
}

/// Builds and checks every ABI's library, and returns the folder that holds them as an AAR does.
fn build(sh: &Shell, linker: &Linker) -> Result<PathBuf> {
    bindings::generate(sh)?;
    let stubs = matches!(linker, Linker::Stubs);
    let jni = sh.current_dir().join(if stubs { "target/android/stub-linked" } else { "target/android/jni" });
    sh.remove_path(&jni)?;
    for abi in &ABIS {
        // Only to show that it links, an unoptimised build will do.
        let profile = if stubs && abi.most_bytes.is_none() { "tool" } else { "mobile" };
        let target = abi.target;
        cmd!(sh, "cargo rustc --package framescore-ffi --lib --target {target} --profile {profile} --")
            .arg("-Cstrip=symbols")
            .args(linker.arguments(sh, abi)?)
            .env("CARGO_INCREMENTAL", "0")
            .run()?;
        let library = sh.create_dir(jni.join(abi.name))?.join(LIBRARY);
        sh.copy_file(Path::new("target").join(target).join(profile).join(LIBRARY), &library)?;
        elf::check(sh, linker, abi, &library).with_context(|| library.display().to_string())?;
    }
    Ok(jni)
}
