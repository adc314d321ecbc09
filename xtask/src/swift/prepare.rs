//! What must be in place before SwiftPM runs.

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::apple::HEADER;
use crate::bindings;

pub const SCRATCH: &str = "target/swift";
pub const BRIDGE: &str = "bindings/swift/Sources/FrameScoreBridge/FrameScoreBridge.swift";

/// Builds the native library and the vectors, and returns a shell in which SwiftPM finds them.
pub fn prepare(sh: &Shell) -> Result<Shell> {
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
    for committed in [BRIDGE, HEADER] {
        let name = committed.rsplit('/').next().unwrap_or_default();
        keep_current(sh, committed, &format!("target/bindings/swift/{name}"))?;
    }
    Ok(())
}

/// Fails if a `committed` file differs from the `fresh` one, unless asked to update it.
pub fn keep_current(sh: &Shell, committed: &str, fresh: &str) -> Result<()> {
    if sh.read_file(committed).ok() == Some(sh.read_file(fresh)?) {
        return Ok(());
    }
    ensure!(
        sh.var_os("FRAMESCORE_UPDATE").is_some(),
        "{committed} differs from {fresh}; update it with `FRAMESCORE_UPDATE=1 cargo xtask test swift`"
    );
    Ok(sh.copy_file(fresh, committed)?)
}
