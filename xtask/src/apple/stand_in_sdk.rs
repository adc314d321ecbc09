//! Just enough of an Apple SDK to compile and link against. What is built with it must never ship.
//!
//! The system's symbols are macOS's, so the link cannot show that iOS has each of them.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::Shell;

use super::platforms::Platform;
use crate::tools;

const SYSTEM_SYMBOLS: &str = "/var/cache/framescore/apple/libSystem.tbd";
const REMEDY: &str = "on Debian 12, run .ci/setup-swift as root";

pub fn needs(sh: &Shell) -> Result<()> {
    ensure!(sh.path_exists(SYSTEM_SYMBOLS), "needs {SYSTEM_SYMBOLS}; {REMEDY}");
    ["clang", "llvm-ar", "llvm-nm", "llvm-objdump"].iter().try_for_each(|it| tools::program(sh, it, REMEDY))
}

/// Returns the folder for `SDKROOT`.
pub fn write(sh: &Shell, platform: &Platform) -> Result<PathBuf> {
    let root = sh.create_dir(format!("target/apple/stand-in/{}.sdk", platform.name))?;
    sh.write_file(root.join("usr/include/os/log.h"), sh.read_file("bindings/swift/StandIns/os/log.h")?)?;

    let target = format!("arm64-{}", platform.system);
    let system = sh
        .read_file(SYSTEM_SYMBOLS)?
        .replace("arm64e-macos", &target)
        // The linker does not know this architecture.
        .replace("arm64e.x1-", "arm64e-");
    for name in ["System", "c", "m", "dl", "pthread"] {
        sh.write_file(root.join(format!("usr/lib/lib{name}.tbd")), &system)?;
    }
    let objc = "_objc_autoreleasePoolPush, _objc_autoreleasePoolPop";
    for (name, version, symbols) in [("objc", "A", objc), ("iconv", "2", "_iconv")] {
        let text = format!(
            "--- !tapi-tbd\ntbd-version: 4\ntargets: [{target}]\n\
             install-name: /usr/lib/lib{name}.{version}.dylib\n\
             exports:\n- targets: [{target}]\n  symbols: [{symbols}]\n...\n"
        );
        sh.write_file(root.join(format!("usr/lib/lib{name}.tbd")), text)?;
    }
    Ok(root)
}
