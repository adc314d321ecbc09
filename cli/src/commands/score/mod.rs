//! `score`: a row for every frame.

mod live;
mod sink;

use std::path::PathBuf;

use anyhow::Result;
use framescore::{Admission, ModelInfo, Options, Scorer};
use sink::{Sink, Totals};

use crate::args::{InputArgs, ModelArgs, ScopeArgs, values};
use crate::input::{Feed, Reading, files_of};
use crate::output::file::STATS;
use crate::output::{Files, Format, Maps};
use crate::process;
use crate::scoring::{Step, open_scorer, score_input};

/// Rows that may wait for a slow reader of standard output. An own model's may be large, so it gets the
/// library's default.
const WAITING_ROWS: usize = 1024;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Images, folders and videos; `-` is standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// How rows are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also say where the picture is soft, under glare or broken, as a grid of tiles
    #[arg(long)]
    tiles: bool,
    /// Write counts, latency percentiles and peak memory to this file, as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Score as a live stream does, dropping frames when behind: a file at its own pace, standard input
    /// as it arrives
    #[arg(long, conflicts_with = "score_fps")]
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
    /// Let --stats and --maps replace a file that is not one of theirs
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.scope.suit_scores_of(&args.model)?;
    let options = args.model.options()?.best_frames(0).tiles(args.tiles);
    let (reading, options) = args.scope.apply(args.frames.reading()?, options);
    let inputs = files_of(&args.inputs, &reading);
    let files = Files::new(inputs.iter().chain(&args.model.model), args.force);
    args.stats.iter().try_for_each(|path| files.check(path, STATS))?;
    let sink = |model: &ModelInfo| {
        let maps = args.maps.as_ref().map(|folder| Maps::new(folder, model, &inputs, &files));
        Ok(Sink::new(args.format, maps.transpose()?, model))
    };
    let (mut totals, written) = if args.live {
        let options = args.max_fps.into_iter().fold(options, Options::max_fps);
        let admission = if args.drop_new { Admission::DropNew } else { Admission::KeepLatest };
        let options =
            if args.model.model.is_none() { options.result_capacity(WAITING_ROWS) } else { options };
        live::score(&inputs, reading, &options.admission(admission), sink)?
    } else {
        every_frame(&inputs, reading, &options, sink)?
    };
    if let Some(path) = &args.stats {
        totals.peak_memory_bytes = process::peak_resident_bytes();
        files.write(path, STATS, (serde_json::to_string_pretty(&totals)? + "\n").as_bytes())?;
    }
    written
}

/// The totals come back even if the rows could not all be written.
fn every_frame<'a>(
    inputs: &[PathBuf],
    reading: Reading,
    options: &Options,
    sink: impl FnOnce(&ModelInfo) -> Result<Sink<'a>>,
) -> Result<(Totals, Result<()>)> {
    let mut scorer = open_scorer(options)?;
    let mut sink = sink(scorer.info())?;
    let mut feed = Feed::start(inputs, reading);
    let mut written = Ok(());
    while written.is_ok()
        && let Some(source) = feed.next_input()
    {
        scorer.restart();
        let each =
            |_: &mut Scorer, step: Step| step.score.map_or(Ok(()), |score| sink.take(&step.place, &score));
        written = score_input(&mut feed, &source, &mut scorer, each).map(drop);
    }
    let (stats, provider, memory) = (scorer.stats(), scorer.provider(), scorer.memory());
    Ok((Totals { stats, provider, memory, peak_memory_bytes: None }, written))
}
