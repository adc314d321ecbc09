//! Starts ffmpeg on one input, and on nothing that the input names.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::{Child, Command, Stdio};

use anyhow::{Result, anyhow};

use super::origin::Origin;

/// Containers that hold their own pictures. Playlists and scripts, which name other files or hosts, and
/// text, which ffmpeg would draw, are left out.
const DEMUXERS: &str = "asf,av1,avi,dv,flv,h264,hevc,ivf,jpeg_pipe,m4v,matroska,mjpeg,mov,mpeg,mpegts,\
                        mpegvideo,mxf,nut,obu,ogg,png_pipe,rm,yuv4mpegpipe";

/// An input as ffmpeg names it.
pub fn url(origin: &Origin) -> OsString {
    match origin {
        // The prefix keeps any name from being read as an option or another protocol.
        Origin::File(path) => ["file:".as_ref(), path.as_os_str()].into_iter().collect(),
        Origin::Pipe(_) => "pipe:0".into(),
    }
}

/// Its log and its output are piped, and its input too for [`Origin::Pipe`].
pub fn start(input_options: &[&str], origin: &Origin, output_options: &[&str]) -> Result<Child> {
    let (protocol, stdin) = match origin {
        Origin::File(_) => ("file", Stdio::null()),
        Origin::Pipe(_) => ("pipe", Stdio::piped()),
    };
    let mut command = Command::new("ffmpeg");
    command
        .args(["-hide_banner", "-nostdin", "-nostats", "-loglevel", "repeat+level+info"])
        .args(["-protocol_whitelist", protocol, "-format_whitelist", DEMUXERS])
        .args(input_options)
        .arg("-i")
        .arg(url(origin))
        .args(output_options)
        // The log's reader tells a complaint by its colour, out of the sixteen that a plain terminal has.
        .env("AV_LOG_FORCE_COLOR", "1")
        .env_remove("AV_LOG_FORCE_NOCOLOR")
        .env_remove("AV_LOG_FORCE_256COLOR")
        .env_remove("TERM")
        .stdin(stdin)
        .stderr(Stdio::piped());
    // Ctrl-C is ours to handle: if it reached ffmpeg too, the video would look truncated.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    spawn(command).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => anyhow!(
            "reading video takes ffmpeg, which is not on the PATH; install it \
             (`apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`)"
        ),
        _ => anyhow!("cannot start ffmpeg: {cause}"),
    })
}

/// Linux moves frames through a socket pair with less work than through a pipe, which it fills a page at a time.
#[cfg(target_os = "linux")]
fn spawn(mut command: Command) -> io::Result<Child> {
    use std::os::fd::OwnedFd;
    let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
    let mut child = command.stdout(OwnedFd::from(theirs)).spawn()?;
    child.stdout = Some(OwnedFd::from(ours).into());
    Ok(child)
}

#[cfg(not(target_os = "linux"))]
fn spawn(mut command: Command) -> io::Result<Child> {
    command.stdout(Stdio::piped()).spawn()
}
