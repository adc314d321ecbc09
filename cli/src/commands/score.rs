//! `score`: a row for every frame.

use std::path::PathBuf;

use anyhow::Result;
use framescore::{Admission, Memory, ModelInfo, Options, Provider, Score, Stats};
use serde::Serialize;

use super::{live, score_input};
use crate::args::{Format, InputArgs, ModelArgs, open_scorer, values};
use crate::input::{Feed, Reading};
use crate::output::{Maps, Place, Row, Rows, file};
use crate::process;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Images, folders and videos; `-` is standard input
    #[arg(value_name = "INPUT", required = true)]
    pub(super) inputs: Vec<PathBuf>,
    /// How rows are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write counts, latency percentiles and peak memory to this file, as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Score as a live stream does, dropping frames when behind: a file at its own pace, standard input
    /// as it arrives
    #[arg(long)]
    live: bool,
    /// With --live, score at most this many frames a second
    #[arg(long, value_name = "N", requires = "live", value_parser = values::rate)]
    max_fps: Option<f64>,
    /// With --live, refuse a new frame while one waits, rather than keep the latest
    #[arg(long, requires = "live")]
    drop_new: bool,
    /// Save an own model's dense output in this folder, as a PNG for each frame
    #[arg(long, value_name = "DIR", requires = "model")]
    maps: Option<PathBuf>,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    pub(super) model: ModelArgs,
}

/// What `--stats` writes.
#[derive(Serialize)]
pub(super) struct Totals {
    #[serde(flatten)]
    pub stats: Stats,
    pub provider: Provider,
    pub memory: Memory,
    pub peak_memory_bytes: Option<u64>,
}

/// Where scores go.
pub(super) struct Sink {
    rows: Rows,
    maps: Option<Maps>,
}

impl Sink {
    pub fn new(args: &Args, model: &ModelInfo) -> Result<Self> {
        let maps = args.maps.as_deref().map(|folder| Maps::new(folder, model)).transpose()?;
        Ok(Self { rows: Rows::new(args.format, model), maps })
    }

    pub fn take(&mut self, place: &Place, score: &Score) -> Result<()> {
        let file = self.maps.as_mut().map(|maps| maps.save(place, &score.values)).transpose()?;
        self.rows.print(&Row { place, score, file: file.as_deref() })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (reading, options) = (args.frames.reading()?, args.model.options()?.best_frames(0));
    args.stats.iter().try_for_each(|path| file::check(path, &args.inputs))?;
    let (mut totals, written) = if args.live {
        let options = args.max_fps.into_iter().fold(options, Options::max_fps);
        let admission = if args.drop_new { Admission::DropNew } else { Admission::KeepLatest };
        live::score(args, reading, options.admission(admission))?
    } else {
        every_frame(args, reading, &options)?
    };
    if let Some(path) = &args.stats {
        totals.peak_memory_bytes = process::peak_resident_bytes();
        file::write(path, (serde_json::to_string_pretty(&totals)? + "\n").as_bytes())?;
    }
    written
}

/// The totals come back even if the rows could not all be written.
fn every_frame(args: &Args, reading: Reading, options: &Options) -> Result<(Totals, Result<()>)> {
    let mut scorer = open_scorer(options)?;
    let mut sink = Sink::new(args, scorer.info())?;
    let mut feed = Feed::start(&args.inputs, reading);
    let mut written = Ok(());
    while written.is_ok()
        && let Some(source) = feed.next_input()
    {
        scorer.restart();
        written =
            score_input(&mut feed, &source, &mut scorer, |_, place, score, _| sink.take(&place, &score));
    }
    let (stats, provider, memory) = (scorer.stats(), scorer.provider(), scorer.memory());
    Ok((Totals { stats, provider, memory, peak_memory_bytes: None }, written))
}
