//! The GStreamer element. Its bindings are slow to compile, so only the release profile is ever built.

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::{release, tools};

const PACKAGE: &str = "gst-plugin-framescore";
const REMEDY: &str = "install the packages that .ci/setup lists";

pub fn needs_headers(sh: &Shell) -> Result<()> {
    cmd!(sh, "pkg-config --atleast-version=1.18 gstreamer-video-1.0")
        .quiet()
        .run()
        .ok()
        .with_context(|| format!("needs the headers of GStreamer 1.18 or later; {REMEDY}"))
}

pub fn needs(sh: &Shell) -> Result<()> {
    needs_headers(sh)?;
    for program in ["gst-inspect-1.0", "gst-launch-1.0", "Xvfb", "ffmpeg"] {
        tools::program(sh, program, REMEDY)?;
    }
    for element in ["videotestsrc", "ximagesrc", "ximagesink", "x264enc", "mp4mux", "avdec_h264"] {
        cmd!(sh, "gst-inspect-1.0 --exists {element}")
            .quiet()
            .run()
            .ok()
            .with_context(|| format!("needs GStreamer's {element}; {REMEDY}"))?;
    }
    Ok(())
}

pub fn test(sh: &Shell) -> Result<()> {
    Ok(cargo(sh, "test").arg("--test=element").run()?)
}

/// For the element as a single file, which needs no ONNX Runtime.
pub fn cargo<'a>(sh: &'a Shell, verb: &str) -> Cmd<'a> {
    release::cargo(sh, verb).args([format!("--package={PACKAGE}"), format!("--features={PACKAGE}/builtin")])
}

pub fn lint(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo clippy --release --package {PACKAGE} --all-targets -- -D warnings").run()?)
}
