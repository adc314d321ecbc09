//! Where a video's bytes come from, and what they tell by themselves.

use std::fs::File;
use std::io::{self, Cursor, Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

use super::container::{mp4, transport, y4m};

/// As much of a pipe as is kept for reading the container's header.
const HEAD: usize = 1 << 20;

/// The thread that reads is not waited for, so its copy of a pipe is kept where the process's end can remove it.
static SPOOL: Mutex<Option<TempPath>> = Mutex::new(None);

pub fn remove_spool() {
    lock(&SPOOL).take();
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub enum Origin {
    File(PathBuf),
    Pipe(Passed),
}

/// What is kept of the bytes that have gone through a pipe.
#[derive(Clone, Default)]
pub struct Passed(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    head: Vec<u8>,
    len: u64,
    losses: transport::Losses,
}

impl Passed {
    pub fn head(&self) -> Vec<u8> {
        lock(&self.0).head.clone()
    }

    /// Copies all of `from` to `to`, with a look at each part before it goes.
    pub fn pass(&self, mut from: impl Read, mut to: impl Write, is_transport: bool) -> io::Result<()> {
        let mut buffer = vec![0; 1 << 16];
        while let len @ 1.. = from.read(&mut buffer)? {
            let (mut kept, part) = (lock(&self.0), &buffer[..len]);
            let room = HEAD - kept.head.len();
            kept.head.extend_from_slice(&part[..room.min(len)]);
            kept.len += len as u64;
            if is_transport {
                kept.losses.write_all(part)?;
            }
            drop(kept);
            to.write_all(part)?;
        }
        Ok(())
    }
}

impl Origin {
    /// A temporary copy of a pipe that cannot be read in order.
    pub fn spooled(mut bytes: impl Read) -> Result<Self> {
        let mut spool = || {
            let (mut file, path) = NamedTempFile::new()?.into_parts();
            let name = lock(&SPOOL).insert(path).to_path_buf();
            io::copy(&mut bytes, &mut file).map(|_| Self::File(name))
        };
        spool().context(
            "cannot copy it to the temporary folder; free some space there, set TMPDIR, or name the file",
        )
    }

    /// When the video of an MP4 ends.
    pub fn mp4_video_end(&self) -> Option<Duration> {
        match self {
            Self::File(path) => mp4::video_end(File::open(path).ok()?),
            Self::Pipe(passed) => mp4::video_end(Cursor::new(passed.head())),
        }
    }

    /// Whether a y4m file that has been read to its end stops within a frame.
    pub fn is_short_y4m(&self, head: &[u8]) -> io::Result<bool> {
        let len = match self {
            Self::File(path) => path.metadata()?.len(),
            Self::Pipe(passed) => lock(&passed.0).len,
        };
        Ok(y4m::is_cut_short(head, len))
    }

    /// Of a transport stream that has been read to its end.
    pub fn transport_losses(&self) -> io::Result<transport::Losses> {
        let mut losses = transport::Losses::default();
        match self {
            Self::File(path) => io::copy(&mut File::open(path)?, &mut losses).map(|_| losses),
            Self::Pipe(passed) => Ok(std::mem::replace(&mut lock(&passed.0).losses, losses)),
        }
    }
}
