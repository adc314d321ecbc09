//! Everything that this machine can build for a release, with notices and checksums, in `dist/`.

use std::collections::BTreeSet;
use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{android, apple, bindings, gstreamer, install, kotlin, notices, release, web};

const VERSION: &str = env!("CARGO_PKG_VERSION");

type Step = fn(&Shell) -> Result<()>;

pub fn build(sh: &Shell) -> Result<()> {
    sh.remove_path("dist")?;
    notices::write(sh)?;
    sh.copy_file(notices::FILE, sh.create_dir("dist")?)?;
    sh.copy_file("core/models/operators.config", "dist")?;
    let parts: [(&str, Step, Step); 8] = [
        ("the command line", |_| Ok(()), command_line),
        ("the crates", |_| Ok(()), crates),
        (
            "the library for Swift on Linux",
            |_| (OS == "linux").then_some(()).context("needs Linux"),
            swift_linux,
        ),
        ("the GStreamer element", gstreamer::needs_headers, element),
        ("the package for browsers", web::needs, |sh| web::build(sh, false, false)),
        ("the desktop JVM library", kotlin::needs, |sh| maven(sh, kotlin::jar)),
        ("the Android library", android::needs_ndk, |sh| maven(sh, android::aar)),
        ("the XCFramework", |_| (OS == "macos").then_some(()).context("needs a Mac"), apple::xcframework),
    ];
    let mut left_out = String::new();
    for (what, needs, make) in parts {
        match needs(sh) {
            Ok(()) => make(sh)?,
            Err(missing) => left_out += &format!("left out {what}: {missing:#}\n"),
        }
    }
    let _inside = sh.push_dir("dist");
    let files = cmd!(sh, "find . -type f").read()?;
    let files: BTreeSet<&str> = files.lines().collect();
    let sums = cmd!(sh, "shasum --algorithm 256 {files...}").read()? + "\n";
    sh.write_file("SHA256SUMS", &sums)?;
    print!("{sums}{left_out}");
    Ok(())
}

/// Packs `files` with the licences into an archive for this platform.
fn archive(sh: &Shell, name: &str, files: &[PathBuf]) -> Result<()> {
    let (name, staging) = (format!("{name}-{VERSION}-{ARCH}-{OS}"), sh.create_temp_dir()?);
    let folder = sh.create_dir(staging.path().join(&name))?;
    for file in files
        .iter()
        .map(PathBuf::as_path)
        .chain(["LICENSE-MIT", "LICENSE-APACHE", notices::FILE].map(Path::new))
    {
        sh.copy_file(file, &folder)?;
    }
    let staging = staging.path();
    Ok(cmd!(sh, "tar --create --gzip --file dist/{name}.tar.gz --directory {staging} {name}").run()?)
}

fn command_line(sh: &Shell) -> Result<()> {
    release::cargo(sh, "build").arg("--bin=framescore").run()?;
    let tool = PathBuf::from(format!("target/release/framescore{EXE_SUFFIX}"));
    let mut files = vec![tool.clone()];
    for (shell, name) in [("bash", "framescore.bash"), ("zsh", "_framescore"), ("fish", "framescore.fish")] {
        let script = Path::new("target/completions").join(name);
        sh.write_file(&script, cmd!(sh, "{tool} completions {shell}").read()? + "\n")?;
        files.push(script);
    }
    archive(sh, "framescore", &files)
}

fn crates(sh: &Shell) -> Result<()> {
    Ok(install::package(sh)?
        .iter()
        .try_for_each(|name| sh.copy_file(format!("target/package/{name}.crate"), "dist"))?)
}

fn swift_linux(sh: &Shell) -> Result<()> {
    bindings::build(sh)?;
    archive(sh, "framescore-swift", &[bindings::library(sh), "bindings/swift/framescore.pc".into()])
}

fn element(sh: &Shell) -> Result<()> {
    gstreamer::cargo(sh, "build").arg("--lib").run()?;
    archive(
        sh,
        "gst-plugin-framescore",
        &[format!("target/release/{DLL_PREFIX}gstframescore{DLL_SUFFIX}").into()],
    )
}

/// Runs `publish` with `dist/maven` standing in for the local Maven repository.
fn maven(sh: &Shell, publish: Step) -> Result<()> {
    let repository = format!("-Dmaven.repo.local={}", sh.current_dir().join("dist/maven").display());
    let _redirected = sh.push_env("GRADLE_OPTS", repository);
    publish(sh)
}
