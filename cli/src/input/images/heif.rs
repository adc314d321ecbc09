//! HEIC and AVIF stills, through a decoder on the user's system: their codecs are large, and HEVC is patented.

use std::fs;
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::heif_items::Page;

const INSTALL: &str =
    "libheif's tools (`apt install libheif-examples` or `brew install libheif`) or ffmpeg 8.1 or later";

/// Each joins the tiles of `in.heic`, turns the picture upright and writes it to the file named last. libheif comes
/// first because ffmpeg drops transparency; `heif-convert` is its program's name before version 1.18.
const DECODERS: [(&str, &str); 3] = [
    ("heif-dec", "--quiet --png-compression-level 0 in.heic"),
    ("heif-convert", "--quiet in.heic"),
    ("ffmpeg", "-v error -xerror -f mov -i in.heic -frames:v 1 -compression_level 0 -pred none"),
];

/// The page as an upright PNG.
pub fn to_png(file: &[u8], page: &Page) -> Result<Vec<u8>> {
    let mut complaint = None;
    for (program, arguments) in DECODERS {
        if program == "ffmpeg" && !ffmpeg_joins_tiles() {
            continue;
        }
        let (file, stream) = if program == "ffmpeg" {
            (file.to_vec(), page.stream.as_deref())
        } else {
            (page.alone(file), None)
        };
        let scratch = tempfile::tempdir()
            .and_then(|scratch| fs::write(scratch.path().join("in.heic"), file).map(|()| scratch))
            .context("cannot decode it in the temporary folder; free some space there, or set TMPDIR")?;
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(scratch.path()).stdin(Stdio::null());
        command.args(stream.into_iter().flat_map(|stream| ["-map", stream]));
        let ran = match command.arg("out.png").output() {
            Err(cause) if cause.kind() == ErrorKind::NotFound => continue,
            ran => ran.with_context(|| format!("cannot start {program}"))?,
        };
        // ffmpeg carries on without the tiles that it complains of.
        if ran.status.success()
            && (program != "ffmpeg" || ran.stderr.is_empty())
            && let Ok(png) = fs::read(scratch.path().join("out.png"))
        {
            return Ok(png);
        }
        let said = String::from_utf8_lossy(&ran.stderr).lines().next().map(String::from);
        complaint.get_or_insert(format!("{program}: {}", said.unwrap_or(ran.status.to_string())));
    }
    match complaint {
        None => bail!("reading HEIC and AVIF takes a decoder, and none is on the PATH; install {INSTALL}"),
        Some(complaint) => bail!(
            "the HEIC or AVIF image is damaged, truncated or too new for its decoder ({complaint}); \
             copy it again, or update {INSTALL}"
        ),
    }
}

/// Earlier releases give one tile of a phone's photo as if it were the whole. The library's version is asked
/// for, since a build from git has no release number.
fn ffmpeg_joins_tiles() -> bool {
    const IN_RELEASE_8_1: (u32, u32) = (62, 12);
    let version = || {
        let said = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output().ok()?.stdout;
        let said = String::from_utf8_lossy(&said);
        let mut parts = said.lines().find_map(|line| line.strip_prefix("libavformat"))?.split('.');
        Some((parts.next()?.trim().parse().ok()?, parts.next()?.trim().parse().ok()?))
    };
    version() >= Some(IN_RELEASE_8_1)
}
