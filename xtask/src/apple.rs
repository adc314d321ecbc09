//! The dynamic frameworks for Apple's platforms: made with Xcode on a Mac, and linked and checked anywhere.

mod bundle;
mod inspect;
mod native;
mod platforms;
pub mod release;
mod runtime;
mod stand_in_sdk;

use anyhow::Result;
pub use native::HEADER;
use platforms::{IPHONE, PLATFORMS, SIMULATOR};
use xshell::{Shell, cmd};

use crate::{notices, tools};

const SCRATCH: &str = "target/apple";

pub fn needs(sh: &Shell) -> Result<()> {
    if !cfg!(target_os = "macos") {
        stand_in_sdk::needs(sh)?;
    }
    let source = cmd!(sh, "rustc --print sysroot").read()? + "/lib/rustlib/src";
    let installed = [IPHONE, SIMULATOR].iter().try_for_each(|it| tools::rust_target(sh, it.targets[0]));
    if sh.path_exists(source) { Ok(()) } else { installed }
}

/// Links our framework for an iPhone and for the simulator, without optimisation, and checks it.
pub fn test(sh: &Shell) -> Result<()> {
    for platform in [IPHONE, SIMULATOR] {
        let target = platform.targets[0];
        // Where rustup has no standard library for the target, it is built from `rust-src`, in a folder
        // of its own because build scripts watch these variables.
        let from_source = [
            ("RUSTC_BOOTSTRAP", "1"),
            ("CARGO_UNSTABLE_BUILD_STD", "std,panic_unwind"),
            ("CARGO_TARGET_DIR", "target/from-source"),
        ];
        let _variables =
            tools::rust_target(sh, target).is_err().then(|| from_source.map(|(k, v)| sh.push_env(k, v)));
        let library = native::link(sh, &platform, target, "tool")?;
        let folder = sh.create_dir(format!("{SCRATCH}/checked/{}", platform.sdk))?;
        let framework = bundle::make(sh, &folder, native::NAME, &platform, &library, &["LICENSE-MIT"])?;
        inspect::framework(sh, &framework, &native::exports(sh)?)?;
    }
    Ok(())
}

/// Writes both XCFrameworks into `dist/`, each also as the zip that a release holds.
pub fn xcframework(sh: &Shell) -> Result<()> {
    tools::program(sh, "xcodebuild", "the XCFrameworks are built on a Mac with Xcode 16 or later")?;
    PLATFORMS.iter().flat_map(|it| it.targets).try_for_each(|target| tools::rust_target(sh, target))?;
    notices::write(sh)?;
    let folder = sh.create_dir(format!("{SCRATCH}/shipped"))?;

    let (mut ours, mut runtimes) = (Vec::new(), Vec::new());
    for platform in &PLATFORMS {
        let folder = sh.create_dir(folder.join(platform.sdk))?;
        let library = native::universal(sh, platform, &folder)?;
        let licences = ["LICENSE-MIT", "LICENSE-APACHE", notices::FILE];
        ours.push(bundle::make(sh, &folder, native::NAME, platform, &library, &licences)?);
        let library = runtime::link(sh, platform, &folder)?;
        runtimes.push(bundle::make(sh, &folder, runtime::NAME, platform, &library, &runtime::LICENCES)?);
    }
    for (frameworks, exports) in [(ours, native::exports(sh)?), (runtimes, runtime::exports())] {
        frameworks.iter().try_for_each(|framework| inspect::framework(sh, framework, &exports))?;
        bundle::combine(sh, &frameworks)?;
    }
    Ok(())
}
