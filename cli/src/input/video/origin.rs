//! Where a video's bytes come from.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::ChildStdin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};

use super::container::Skim;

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

/// The first bytes that have gone through a pipe.
#[derive(Clone, Default)]
pub struct Passed(Arc<Mutex<Vec<u8>>>);

impl Passed {
    pub fn head(&self) -> Vec<u8> {
        lock(&self.0).clone()
    }

    /// Whatever is read from the result also goes to ffmpeg.
    pub fn tee(self, from: Box<dyn Read + Send>, to: ChildStdin) -> impl Skim {
        BufReader::with_capacity(1 << 16, Tee { from, to, passed: self })
    }
}

struct Tee {
    from: Box<dyn Read + Send>,
    to: ChildStdin,
    passed: Passed,
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (len, mut head) = (self.from.read(buffer)?, lock(&self.passed.0));
        let room = HEAD - head.len();
        head.extend_from_slice(&buffer[..room.min(len)]);
        drop(head);
        // ffmpeg stops reading once it has all of the video, and otherwise its log says why.
        _ = self.to.write_all(&buffer[..len]);
        Ok(len)
    }
}

impl Skim for BufReader<Tee> {
    fn skim(&mut self, len: u64) -> io::Result<u64> {
        io::copy(&mut self.take(len), &mut io::sink())
    }
}

impl Skim for File {
    fn skim(&mut self, len: u64) -> io::Result<u64> {
        let at = self.stream_position()?;
        let len = len.min(self.metadata()?.len().saturating_sub(at));
        self.seek(SeekFrom::Start(at + len)).map(|_| len)
    }
}

/// Copies a pipe that cannot be read in order to a temporary file.
pub fn spool(mut bytes: impl Read) -> Result<PathBuf> {
    let mut spool = || {
        let (mut file, path) = NamedTempFile::new()?.into_parts();
        let name = lock(&SPOOL).insert(path).to_path_buf();
        io::copy(&mut bytes, &mut file).map(|_| name)
    };
    spool().context(
        "cannot copy it to the temporary folder; free some space there, set TMPDIR, or name the file",
    )
}
