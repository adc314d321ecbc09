//! A real libwebrtc call on the JVM, watched through the Kotlin library, in a network that has only loopback.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{bindings, kotlin, rust, tools};

/// A talking face, at the size that `ClipCamera.kt` expects.
const CLIP: &str = "../shared/data/talking/bbaf2n.mpg";

pub fn needs(sh: &Shell) -> Result<()> {
    ensure!(sh.path_exists(CLIP), "needs the real clips in ../shared/data/talking");
    rust::needs_ffmpeg(sh)?;
    kotlin::needs(sh)?;
    tools::isolated(sh).map(drop)
}

pub fn test(sh: &Shell) -> Result<()> {
    run(sh, "CallCheckKt")
}

pub fn bench(sh: &Shell) -> Result<()> {
    needs(sh)?;
    run(sh, "CallBenchKt")
}

fn run(sh: &Shell, program: &str) -> Result<()> {
    bindings::generate(sh)?;
    let folder = sh.create_temp_dir()?;
    let (folder, clip) = (folder.path(), folder.path().join("clip.yuv"));
    kotlin::gradle(sh).arg("prepareCall").arg(format!("-PcallFolder={}", folder.display())).run()?;
    cmd!(sh, "ffmpeg -nostdin -v error -i {CLIP} -s 360x288 -pix_fmt yuv420p {clip}").run()?;
    let arguments = format!("@{}/arguments", folder.display());
    let main = format!("dev.framescore.webrtc.call.{program}");
    Ok(tools::isolated(sh)?.args(["java", &arguments, &main]).arg(clip).run()?)
}
