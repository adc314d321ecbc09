//! The JSONL log.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Mutex;

use framescore::Score;
use serde::Serialize;

use super::lock;

/// A score with the fields of the command line's rows.
#[derive(Serialize)]
pub struct Row<'a> {
    source: &'a str,
    frame: u64,
    time_s: f64,
    #[serde(flatten)]
    score: &'a Score,
}

impl<'a> Row<'a> {
    pub fn new(source: &'a str, score: &'a Score) -> Self {
        Self { source, frame: score.sequence, time_s: seconds(score.timestamp), score }
    }
}

/// To the microsecond, as the summary's times are.
pub fn seconds(time: std::time::Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// Outlives a recording, so that a seek does not empty the file.
#[derive(Default)]
pub struct Log(Mutex<Option<File>>);

impl Log {
    pub fn open(&self, location: Option<&str>) -> io::Result<()> {
        *lock(&self.0) = location.map(File::create).transpose()?;
        Ok(())
    }

    pub fn close(&self) {
        *lock(&self.0) = None;
    }

    /// Writes a whole line at once, so that the file can be followed. A failure closes the log.
    pub fn write(&self, row: &Row) -> io::Result<()> {
        let mut log = lock(&self.0);
        let Some(file) = log.as_mut() else { return Ok(()) };
        let mut line = serde_json::to_vec(row)?;
        line.push(b'\n');
        file.write_all(&line).inspect_err(|_| *log = None)
    }
}
