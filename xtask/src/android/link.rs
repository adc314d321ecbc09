//! Linking for Android, with the NDK or against stubs.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{Abi, MIN_API};

/// What a stub-linked library depends on. No device has it, and Gradle refuses it in a release.
pub const STUB_MARK: &str = "libframescore-stub-do-not-ship.so";

pub enum Linker {
    /// The folder of the NDK's tools.
    Ndk(PathBuf),
    Stubs,
}

impl Linker {
    pub fn ndk(sh: &Shell) -> Result<Self> {
        let remedy = "install NDK r27 or later and set ANDROID_NDK_HOME to its folder";
        let home = sh.var_os("ANDROID_NDK_HOME").filter(|home| !home.is_empty());
        let home = PathBuf::from(home.with_context(|| format!("a release needs the NDK; {remedy}"))?);
        let hosts = sh.read_dir(home.join("toolchains/llvm/prebuilt")).unwrap_or_default();
        let tools = hosts.iter().map(|host| host.join("bin")).find(|tools| tools.is_dir());
        tools.map(Self::Ndk).with_context(|| format!("{} holds no NDK; {remedy}", home.display()))
    }

    pub fn readelf(&self) -> PathBuf {
        match self {
            Self::Ndk(tools) => tools.join("llvm-readelf"),
            Self::Stubs => "readelf".into(),
        }
    }

    /// For `rustc`.
    pub fn arguments(&self, sh: &Shell, abi: &Abi) -> Result<Vec<String>> {
        Ok(match self {
            Self::Ndk(tools) => {
                let script = if cfg!(windows) { ".cmd" } else { "" };
                let clang = tools.join(format!("{}{MIN_API}-clang{script}", abi.clang));
                vec![format!("-Clinker={}", clang.display())]
            }
            Self::Stubs => vec![
                "-Clinker=rust-lld".into(),
                format!("-Lnative={}", stubs(sh, abi)?.display()),
                "-Clink-arg=--no-as-needed".into(),
                "-Clink-arg=-lframescore-stub-do-not-ship".into(),
            ],
        })
    }
}

/// Writes empty libraries under the system's names. The symbols that they lack are checked afterwards.
fn stubs(sh: &Shell, abi: &Abi) -> Result<PathBuf> {
    let folder = sh.create_dir(format!("target/android/stubs/{}", abi.name))?;
    for name in ["c", "m", "dl", "log", "unwind"] {
        sh.write_file(folder.join(format!("lib{name}.a")), "!<arch>\n")?;
    }
    let (target, object, mark) = (abi.target, folder.join("empty.o"), folder.join(STUB_MARK));
    cmd!(sh, "rustc - --target {target} --crate-type lib --emit obj -o {object}")
        .stdin("#![no_std]")
        .run()?;
    let lld = PathBuf::from(cmd!(sh, "rustc --print target-libdir").read()?).with_file_name("bin/rust-lld");
    let libraries = PathBuf::from(cmd!(sh, "rustc --print sysroot").read()?).join("lib");
    cmd!(sh, "{lld} -flavor gnu -shared -soname {STUB_MARK} {object} -o {mark}")
        .env("LD_LIBRARY_PATH", libraries)
        .run()?;
    Ok(folder)
}
