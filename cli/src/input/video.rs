//! Video, decoded by the user's ffmpeg and piped in the decoder's own YUV.
//!
//! ffmpeg also turns it upright: its log does not tell a mirrored display matrix from a plain one, and
//! `--crop` should count in the picture that a player shows.

use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use crossbeam_channel::Receiver;

use super::ffmpeg_log::{FrameNote, Log, PIXEL_FORMATS};
use super::{Picture, Source};

/// Containers that hold their own pictures. Playlists and scripts, which name other files or hosts, and
/// text, which ffmpeg would draw, are left out.
const DEMUXERS: &str = "asf,av1,avi,dv,flv,h264,hevc,ivf,jpeg_pipe,m4v,matroska,mjpeg,mov,mpeg,mpegts,\
                        mpegvideo,mxf,nut,obu,ogg,rm,yuv4mpegpipe";
/// A note is logged before its pixels are written, so this passes only if the log is not understood.
const NOTE_PATIENCE: Duration = Duration::from_secs(10);
/// ffmpeg logs a container's duration in hundredths of a second.
const CLAIM_PRECISION: Duration = Duration::from_millis(10);
const USUAL_PERIOD: Duration = Duration::from_millis(40);

pub struct Video {
    ffmpeg: Child,
    pixels: BufReader<ChildStdout>,
    notes: Receiver<FrameNote>,
    log: Option<JoinHandle<Option<String>>>,
    clock: Clock,
}

/// Frame times from the first frame, never running backwards.
#[derive(Default)]
struct Clock {
    first_pts: Option<i64>,
    last: Option<Duration>,
    period: Option<Duration>,
    /// Where the container says that it ends.
    claimed_end: Option<Duration>,
    whole: bool,
}

impl Clock {
    fn time_of(&mut self, note: &FrameNote) -> Duration {
        let micros = |pts: i64| Duration::from_micros(pts.max(0) as u64);
        self.period = note.period;
        let time = match note.pts {
            Some(pts) => micros(pts.saturating_sub(*self.first_pts.get_or_insert(pts))),
            None => self.next().unwrap_or_default(),
        };
        self.claimed_end = note.duration.map(|end| end.saturating_sub(micros(self.first_pts.unwrap_or(0))));
        *self.last.insert(time.max(self.last.unwrap_or_default()))
    }

    fn next(&self) -> Option<Duration> {
        Some(self.last? + self.period.unwrap_or(USUAL_PERIOD))
    }
}

impl Video {
    pub fn from_file(path: &Path) -> Result<Self> {
        // The prefix keeps any name from being read as an option or another protocol.
        let mut url = OsString::from("file:");
        url.push(path);
        Self::start("file", &url, Stdio::null())
    }

    pub fn from_pipe(mut bytes: Box<dyn Read + Send>) -> Result<Self> {
        let mut video = Self::start("pipe", "pipe:0".as_ref(), Stdio::piped())?;
        let mut stdin = video.ffmpeg.stdin.take().context("ffmpeg has no input")?;
        // If ffmpeg stops reading, its log says why.
        thread::spawn(move || io::copy(&mut bytes, &mut stdin));
        Ok(video)
    }

    fn start(protocol: &str, url: &OsStr, stdin: Stdio) -> Result<Self> {
        let formats: Vec<_> = PIXEL_FORMATS.iter().map(|(name, _)| *name).collect();
        let filters = format!("format={},settb=AVTB,showinfo=checksum=0", formats.join("|"));
        let mut command = Command::new("ffmpeg");
        command
            .args(["-hide_banner", "-nostdin", "-nostats", "-loglevel", "repeat+level+info"])
            .args(["-protocol_whitelist", protocol, "-format_whitelist", DEMUXERS, "-i"])
            .arg(url)
            // Every decoded frame once, at whatever size it has.
            .args(["-map", "0:V:0", "-vf", &filters, "-fps_mode", "passthrough", "-noautoscale"])
            .args(["-threads", "1", "-f", "rawvideo", "-avioflags", "direct", "pipe:1"])
            .env("AV_LOG_FORCE_NOCOLOR", "1")
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // Ctrl-C is ours to handle: if it reached ffmpeg too, the video would look truncated.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut ffmpeg = command.spawn().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => anyhow!(
                "reading video takes ffmpeg, which is not on the PATH; install it \
                 (`apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`)"
            ),
            _ => anyhow!("cannot start ffmpeg: {cause}"),
        })?;
        let (stdout, stderr) =
            ffmpeg.stdout.take().zip(ffmpeg.stderr.take()).context("ffmpeg has no output")?;
        // With the usual 64 KB, one 1080p frame takes fifty context switches.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&stdout, 1 << 20);

        // The pixel pipe holds ffmpeg back, which bounds the notes too.
        let (sender, notes) = crossbeam_channel::unbounded();
        let mut log = Log::for_input(url.as_encoded_bytes());
        let log = thread::spawn(move || {
            for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                log.read(&String::from_utf8_lossy(&line)).into_iter().for_each(|note| _ = sender.send(note));
            }
            log.fault
        });
        Ok(Self { ffmpeg, pixels: BufReader::new(stdout), notes, log: Some(log), clock: Clock::default() })
    }

    /// Judges the input once ffmpeg has no more to give. It may exit with 0 on a truncated file.
    fn finish(&mut self) -> Result<()> {
        let status = self.ffmpeg.wait()?;
        let fault = self.log.take().and_then(|log| log.join().ok()?);
        let fault = fault.or((!status.success()).then(|| status.to_string()));
        match (fault, self.clock.last) {
            (None, Some(_)) => self.clock.whole = true,
            (None, None) => bail!("the video has no frames; record or copy it again"),
            (Some(fault), _) if fault.contains("Unrecognized option") => {
                bail!("this ffmpeg is too old ({fault}); install 5.1 or later")
            }
            (Some(fault), _) if fault.contains("matches no streams") => bail!("the file has no video track"),
            (Some(fault), None) => bail!(
                "it is damaged, truncated or not a video (ffmpeg: {fault}); record or copy it again{}",
                if fault.contains("partial file") { ", or name the file if it was piped" } else { "" }
            ),
            (Some(fault), Some(last)) => bail!(
                "the video is damaged or truncated (ffmpeg: {fault}); what could be decoded, up to {:.2} s, \
                 was scored",
                last.as_secs_f64()
            ),
        }
        Ok(())
    }
}

impl Source for Video {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        if self.pixels.fill_buf()?.is_empty() {
            return self.finish().map(|()| false);
        }
        let note = self.notes.recv_timeout(NOTE_PATIENCE).ok();
        let note = note.context("ffmpeg gave a frame without describing it; please report its version")?;
        let len = note.layout.len()?;
        if picture.fill(&mut self.pixels, len)? < len {
            self.finish()?;
        }
        ensure!(picture.bytes.len() == len, "ffmpeg stopped in the middle of a frame");
        (picture.layout, picture.time) = (note.layout, Some(self.clock.time_of(&note)));
        Ok(true)
    }

    fn expected(&self) -> Option<Duration> {
        self.clock.claimed_end
    }

    /// A screen recording's last frame may stay for long, which only the container knows.
    fn end(&self) -> Option<Duration> {
        let (last, next) = self.clock.last.zip(self.clock.next())?;
        let tells_more =
            |&end: &Duration| self.clock.whole && end > last && end.abs_diff(next) > CLAIM_PRECISION;
        Some(self.clock.claimed_end.filter(tells_more).unwrap_or(next))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}
