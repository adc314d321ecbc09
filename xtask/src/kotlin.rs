//! The Kotlin library on a desktop JVM: tests, lint, benchmark and jar.

use anyhow::Result;
use xshell::{Cmd, Shell, cmd};

use crate::{bindings, notices, sources, tools};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn needs(sh: &Shell) -> Result<()> {
    tools::program(sh, "java", "install JDK 17")?;
    tools::program(sh, "gradle", "install Gradle 9, as .ci/setup-kotlin does")
}

/// Gradle on the library's project, once [`bindings::generate`] has run.
pub fn gradle(sh: &Shell) -> Cmd<'_> {
    let library = bindings::library(sh);
    cmd!(sh, "gradle --quiet --console=plain --project-dir bindings/kotlin -PnativeLibrary={library}")
}

pub fn test(sh: &Shell) -> Result<()> {
    bindings::generate(sh)?;
    bindings::vectors(sh)?;
    let checks = ["test", "apiCheck", "checkOldestAndroid", "examplesClasses"];
    gradle(sh).args(checks).arg("publishDesktopPublicationToTestRepository").run()?;
    test_consumer(sh)?;
    // Memory and garbage do not depend on how busy the machine is, so a short run of them is a test.
    Ok(gradle(sh).args(["bench", "--args=quick"]).run()?)
}

/// Builds and runs an app outside the checkout, beside nothing but the published jar: as it is, and after R8.
fn test_consumer(sh: &Shell) -> Result<()> {
    const APP: &str = "bindings/kotlin/consumer";
    let published = format!("target/maven/dev/framescore/framescore-jvm/{VERSION}");
    let outside = sh.create_temp_dir()?;
    sources::copy(sh, APP, &outside.path().join(APP))?;
    let repository = sh.create_dir(outside.path().join(&published))?;
    sh.read_dir(&published)?.iter().try_for_each(|file| sh.copy_file(file, &repository))?;
    let _outside = sh.push_dir(outside.path());
    Ok(cmd!(sh, "gradle --quiet --console=plain --project-dir {APP} run runShrunk").run()?)
}

pub fn lint(sh: &Shell) -> Result<()> {
    Ok(gradle(sh).arg("ktlint").run()?)
}

pub fn bench(sh: &Shell) -> Result<()> {
    needs(sh)?;
    bindings::generate(sh)?;
    bindings::vectors(sh)?;
    let peer = bindings::rust_peer(sh)?;
    Ok(gradle(sh).args(["bench", &format!("--args=all {peer}")]).run()?)
}

pub fn jar(sh: &Shell) -> Result<()> {
    needs(sh)?;
    bindings::generate(sh)?;
    notices::write(sh)?;
    gradle(sh).arg("publishDesktopPublicationToMavenLocal").run()?;
    println!("published dev.framescore:framescore-jvm:{VERSION}");
    Ok(())
}
