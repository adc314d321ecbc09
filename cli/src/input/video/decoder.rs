//! Video, decoded by the user's ffmpeg and piped in the decoder's own YUV.
//!
//! ffmpeg also turns it upright: its log does not tell a mirrored display matrix from a plain one, and
//! `--crop` should count in the picture that a player shows.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossbeam_channel::Receiver;
use framescore::{ColorSpace, Matrix, PixelFormat, Transfer};

use super::complaints::Complaints;
use super::container::{Survey, mp4};
use super::ffmpeg;
use super::header::Header;
use super::log::{FrameNote, Log, PIXEL_FORMATS};
use super::origin::{self, Origin, Passed};
use super::probe::Probe;
use super::tags::Tags;
use super::times::Times;
use crate::input::picture::Picture;
use crate::input::source::Source;

/// A note is logged before its pixels are written, so this passes only if the log is not understood.
const NOTE_PATIENCE: Duration = Duration::from_secs(10);
/// A pipe may be live, and a screen at rest sends no further frame.
const PIPE_PATIENCE: Duration = Duration::from_millis(500);

/// Which of a file's pictures are the video.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Track {
    First,
    /// An animated AVIF or HEIC has a still as well, which ffmpeg lists first from version 7 on.
    Animation,
}

pub struct Video {
    origin: Origin,
    /// It goes on beside the decoding, and for a pipe it is what feeds ffmpeg.
    survey: Option<JoinHandle<io::Result<Survey>>>,
    ffmpeg: Child,
    pixels: BufReader<ChildStdout>,
    notes: Receiver<FrameNote>,
    /// The next frame's note, if it was needed early.
    ahead: Option<FrameNote>,
    /// It is there before the first note.
    header: Arc<OnceLock<Header>>,
    log: Option<JoinHandle<Complaints>>,
    probe: Option<Probe>,
    times: Times,
    whole: bool,
}

impl Video {
    pub fn from_file(path: &Path, head: Vec<u8>, track: Track) -> Result<Self> {
        let (file, mut video) = (File::open(path)?, Self::start(Origin::File(path.into()), track)?);
        video.survey = Some(thread::spawn(move || Survey::of(&head, file)));
        Ok(video)
    }

    /// `bytes` begin with the `head`.
    pub fn from_pipe(bytes: Box<dyn Read + Send>, head: Vec<u8>, track: Track) -> Result<Self> {
        if mp4::begins(&head) && !mp4::index_is_first(&head) {
            return Self::from_file(&origin::spool(bytes)?, head, track);
        }
        let passed = Passed::default();
        let mut video = Self::start(Origin::Pipe(passed.clone()), track)?;
        let stdin = video.ffmpeg.stdin.take().context("ffmpeg has no input")?;
        video.survey = Some(thread::spawn(move || Survey::of(&head, passed.tee(bytes, stdin))));
        Ok(video)
    }

    fn start(origin: Origin, track: Track) -> Result<Self> {
        let formats: Vec<_> = PIXEL_FORMATS.iter().map(|(name, _)| *name).collect();
        let filters = format!("format={},settb=AVTB,showinfo=checksum=0", formats.join("|"));
        // Only tracks have a language, and a filter takes the first that matches, which is not the transparency.
        let of_first_track = format!("[0:m:language]{filters}");
        let chosen: &[&str] = match track {
            Track::First => &["-map", "0:V:0", "-vf", &filters],
            Track::Animation => &["-filter_complex", &of_first_track],
        };
        // Left to itself, ffmpeg closes the gaps of a transport stream, and gives up on a long lead-in.
        let input = ["-copyts", "-start_at_zero", "-max_error_rate", "1"];
        // Every decoded frame once, at whatever size it has.
        let frames = ["-fps_mode", "passthrough", "-noautoscale"];
        let output = ["-threads", "1", "-f", "rawvideo", "-avioflags", "direct", "pipe:1"];
        let untitled = ["-map_metadata", "-1", "-map_chapters", "-1"];
        let mut ffmpeg = ffmpeg::start(&input, &origin, &[chosen, &frames, &untitled, &output].concat())?;
        let (stdout, stderr) =
            ffmpeg.stdout.take().zip(ffmpeg.stderr.take()).context("ffmpeg has no output")?;

        // The pixel pipe holds ffmpeg back, which bounds the notes too.
        let (sender, notes) = crossbeam_channel::unbounded();
        let mut log = Log::for_input(ffmpeg::url(&origin).as_encoded_bytes());
        let header = log.header.clone();
        let log = thread::spawn(move || {
            for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                log.read(&String::from_utf8_lossy(&line)).into_iter().for_each(|note| _ = sender.send(note));
            }
            log.complaints
        });
        Ok(Self {
            origin,
            survey: None,
            ffmpeg,
            pixels: BufReader::new(stdout),
            notes,
            ahead: None,
            header,
            log: Some(log),
            probe: None,
            times: Times::default(),
            whole: false,
        })
    }

    fn format(&self) -> &str {
        self.header.get().map_or("", |header| &header.format)
    }

    /// It takes a second process, so it is asked only where there is a doubt.
    fn probe(&mut self) -> Result<Probe> {
        let probe = self.probe.map_or_else(|| Probe::of(&self.origin, self.format()), Ok)?;
        Ok(*self.probe.insert(probe))
    }

    /// Reads the next frame's pixels, and returns its note.
    fn decode(&mut self, picture: &mut Picture) -> Result<Option<FrameNote>> {
        if self.pixels.fill_buf()?.is_empty() {
            return self.finish().map(|()| None);
        }
        let note = self.ahead.take().or_else(|| self.notes.recv_timeout(NOTE_PATIENCE).ok());
        let note = note.context("ffmpeg gave a frame without describing it; please report its version")?;
        let len = note.layout.len()?;
        if picture.fill(&mut self.pixels, len)? < len {
            self.finish()?;
            bail!("ffmpeg stopped in the middle of a frame");
        }
        Ok(Some(note))
    }

    fn color(&mut self, note: &FrameNote) -> Result<ColorSpace> {
        let may_be_hdr = note.layout.format == PixelFormat::P010 && note.tags.transfer.is_none();
        let Tags { matrix, transfer } = if may_be_hdr { note.tags.or(self.probe()?.tags) } else { note.tags };
        // Untagged video is BT.601 to ffmpeg, so a frame scores like the PNG that ffmpeg makes of it.
        let color = ColorSpace::new(matrix.unwrap_or(Matrix::Bt601), note.layout.color.range);
        Ok(color.with_transfer(transfer.unwrap_or(Transfer::Sdr)))
    }

    /// What the container shows to be wrong. It also tells the times when the video is said to end.
    fn flaw(&mut self, miscounted: bool) -> Result<Option<&'static str>> {
        let survey =
            self.survey.take().and_then(|survey| survey.join().ok()).context("the decoder failed on it")?;
        let Survey { video_end, hold, is_cut_short, skips_packets } = survey.context("cannot read it")?;
        (self.times.claim, self.times.hold) =
            (self.header.get().and_then(|header| header.claim(video_end)), hold);
        // An MP4 whose frames reach its stated end has lost only sound.
        let has_every_frame = video_end.is_some() && hold.is_none() && self.times.reaches_its_end();
        Ok(if is_cut_short && !has_every_frame {
            Some("it stops short of its end")
        } else {
            // A stream can declare that its count starts again, which ffmpeg reads.
            (skips_packets && miscounted).then_some("packets are missing")
        })
    }

    /// Judges the input once ffmpeg has no more to give. It may exit with 0 on a truncated file.
    fn finish(&mut self) -> Result<()> {
        let status = self.ffmpeg.wait()?;
        let complaints = self.log.take().and_then(|log| log.join().ok()).unwrap_or_default();
        let failure = (!status.success()).then(|| status.to_string());
        let Some(last) = self.times.last() else {
            match complaints.first.or(failure) {
                None => bail!("the video has no frames that a player could show; record or copy it again"),
                Some(fault) if fault.contains("Unrecognized option") => {
                    bail!("this ffmpeg is too old ({fault}); install 5.1 or later")
                }
                Some(_) if complaints.early.is_some_and(|fault| fault.contains("matches no streams")) => {
                    bail!("the file has no video track")
                }
                Some(fault) => {
                    bail!(
                        "it is damaged, truncated or not a video (ffmpeg: {fault}); record or copy it again"
                    )
                }
            }
        };
        let fault = match (complaints.early, complaints.later.or(failure)) {
            (Some(fault), _) if !self.probe()?.starts_without_key_frame => format!("ffmpeg: {fault}"),
            (_, Some(fault)) => format!("ffmpeg: {fault}"),
            _ => match self.flaw(complaints.miscounted)? {
                Some(flaw) => flaw.into(),
                None => {
                    self.whole = true;
                    return Ok(());
                }
            },
        };
        let last = last.as_secs_f64();
        bail!(
            "the video is damaged or truncated ({fault}); what could be decoded, up to {last:.2} s, was scored"
        )
    }
}

impl Source for Video {
    fn read(&mut self, picture: &mut Picture) -> Result<bool> {
        let note = loop {
            match self.decode(picture)? {
                Some(note) if note.precedes_key_frame && self.probe()?.starts_without_key_frame => {}
                Some(note) => break note,
                None => return Ok(false),
            }
        };
        picture.layout = note.layout;
        picture.layout.color = self.color(&note)?;
        picture.time = Some(self.times.time_of(note.timing, || {
            let patience = if matches!(self.origin, Origin::Pipe(_)) { PIPE_PATIENCE } else { NOTE_PATIENCE };
            self.ahead = self.notes.recv_timeout(patience).ok();
            self.ahead?.timing.pts
        }));
        Ok(true)
    }

    fn expected(&self) -> Option<Duration> {
        self.header.get()?.length()
    }

    fn end(&self) -> Option<Duration> {
        if self.whole { self.times.end() } else { self.times.next() }
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}
