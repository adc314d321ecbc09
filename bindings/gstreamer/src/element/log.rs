//! The JSONL log.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use framescore::Score;
use framescore_output::{Error, Kind, Outputs, Stream};
use gst::prelude::*;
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

const LOG: Kind = Kind {
    name: "a log of scores",
    describes: |file| {
        let first =
            BufReader::new(file.take(1 << 20)).lines().next().and_then(Result::ok).unwrap_or_default();
        let row: serde_json::Value = serde_json::from_str(&first).unwrap_or_default();
        ["source", "frame", "time_s", "quality"].iter().all(|field| row.get(field).is_some())
    },
};

/// Outlives a recording, so that a seek does not empty the file.
#[derive(Default)]
pub struct Log(Mutex<Option<Stream>>);

impl Log {
    /// An earlier log stays until there is a first row for this one.
    pub fn open(&self, path: &Path, element: &gst::Element, force: bool) -> Result<(), Error> {
        let mut stream = Outputs::new(files_in_use(element), force).stream(path, LOG)?;
        if !path.exists() {
            stream.append(&[])?;
        }
        *lock(&self.0) = Some(stream);
        Ok(())
    }

    pub fn close(&self) {
        *lock(&self.0) = None;
    }

    /// Writes a whole line at once, so that the file can be followed. A failure closes the log.
    pub fn write(&self, row: &Row) -> io::Result<()> {
        let mut log = lock(&self.0);
        let Some(stream) = log.as_mut() else { return Ok(()) };
        let mut line = serde_json::to_vec(row)?;
        line.push(b'\n');
        stream.append(&line).inspect_err(|_| *log = None)
    }
}

/// The element's model, and what the rest of its pipeline reads or records to.
fn files_in_use(element: &gst::Element) -> Vec<PathBuf> {
    let top = std::iter::successors(element.parent(), GstObjectExt::parent).last().and_downcast::<gst::Bin>();
    let inside = top.iter().flat_map(|bin| bin.iterate_recurse().into_iter().map_while(Result::ok));
    let others = inside.filter(|other| other != element).chain(top.clone().map(Cast::upcast));
    let text = |element: &gst::Element, name: &str| {
        element.find_property(name).filter(|spec| spec.flags().contains(gst::glib::ParamFlags::READABLE))?;
        element.property_value(name).get::<String>().ok()
    };
    let named = others.flat_map(|other| {
        let by_uri = text(&other, "uri").and_then(|uri| gst::glib::filename_from_uri(&uri).ok());
        text(&other, "location").map(PathBuf::from).into_iter().chain(by_uri.map(|(path, _)| path))
    });
    named.chain(text(element, "model").map(PathBuf::from)).collect()
}
