//! `score`: a row for every frame.

mod live;
mod sink;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use framescore::{Admission, ModelInfo, Options, Scorer};
use sink::{Sink, Sort, Totals};

use crate::args::{InputArgs, ModelArgs, ScopeArgs, heading, values};
use crate::input::{Feed, Reading, files_of};
use crate::outcome::WrongCall;
use crate::output::file::STATS;
use crate::output::{Files, Format, Maps};
use crate::process;
use crate::scoring::{Step, open_scorer, require_quality, score_input};

/// Rows that may wait for a slow reader of standard output. An own model's may be large, so it gets the
/// library's default.
const WAITING_ROWS: usize = 1024;
const LIVE: &str = "Score a live source";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Images, folders and videos; `-` is standard input
    ///
    /// A folder is read with its subfolders, in natural order. Videos need ffmpeg 5.1 or later.
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// How rows are written
    ///
    /// The table shows the quality and the main defect. JSON Lines and CSV have every field.
    #[arg(long, value_enum, default_value_t, help_heading = heading::OUTPUT)]
    format: Format,
    /// Print the rows worst first, once all are scored
    ///
    /// The rows of all inputs are sorted together, and wait in memory until then. After a bad file or Ctrl-C,
    /// those that were scored are still printed. It cannot be combined with --live.
    #[arg(long, value_name = "BY", help_heading = heading::OUTPUT)]
    sort: Option<Sort>,
    /// Also say where the picture is soft, under glare or broken, as a grid of tiles
    #[arg(long, help_heading = heading::OUTPUT)]
    tiles: bool,
    /// Write counts, latency percentiles and peak memory to this file, as JSON
    ///
    /// It has the counts submitted, scored, dropped, failed and inferences; percentiles under submit_ms, infer_ms
    /// and latency_ms; the engine, provider and memory; and on Linux peak_memory_bytes. With --live, each
    /// percentile is the worst of any input.
    #[arg(long, value_name = "FILE", help_heading = heading::OUTPUT)]
    stats: Option<PathBuf>,
    /// Replace a file that is not this command's own kind of output
    ///
    /// Without it, --stats replaces only earlier statistics, and an own model's maps only earlier maps. An input
    /// is never replaced.
    #[arg(long, help_heading = heading::OUTPUT)]
    force: bool,
    #[command(flatten)]
    scope: ScopeArgs,
    /// Score as an app's stream does, dropping frames when behind
    ///
    /// A file is played at its own pace, and standard input is taken as it arrives. Frames that come while the
    /// model is busy are dropped and counted in --stats. The last frame is always scored.
    #[arg(long, conflicts_with = "score_fps", help_heading = LIVE)]
    live: bool,
    /// With --live, score at most this many frames a second
    #[arg(long, value_name = "N", requires = "live", value_parser = values::rate, help_heading = LIVE)]
    max_fps: Option<f64>,
    /// With --live, refuse a new frame while one waits, rather than keep the latest
    #[arg(long, requires = "live", help_heading = LIVE)]
    drop_new: bool,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
    /// Save an own model's dense output in this folder, as a PNG for each frame
    ///
    /// The output must have one or three channels. Values from 0 to 1 become levels from 0 to 255; with
    /// --post argmax, a pixel's level is its class number.
    #[arg(long, value_name = "DIR", requires = "model", help_heading = heading::OWN_MODEL)]
    maps: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let message = "--sort waits for the last frame, but --live prints each row as it comes; \
                   leave out one of them, or save the live rows and sort that file";
    ensure!(!(args.live && args.sort.is_some()), WrongCall(message.into()));
    args.scope.suit_scores_of(&args.model)?;
    let options = args.model.options()?.best_frames(0).tiles(args.tiles);
    let (reading, options) = args.scope.apply(args.frames.reading()?, options);
    let inputs = files_of(&args.inputs, &reading);
    let files = Files::new(inputs.iter().chain(&args.model.model), args.force);
    args.stats.iter().try_for_each(|path| files.check(path, STATS))?;
    let sink = |model: &ModelInfo| {
        args.sort.map_or(Ok(()), |Sort::Quality| require_quality(model))?;
        let maps = args.maps.as_ref().map(|folder| Maps::new(folder, model, &inputs, &files));
        Ok(Sink::new(args.format, args.sort, maps.transpose()?, model))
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
            |_: &mut Scorer, step: Step| step.score.map_or(Ok(()), |score| sink.take(step.place, score));
        written = score_input(&mut feed, &source, &mut scorer, each).map(drop);
    }
    let written = written.and(sink.finish());
    let (stats, provider, memory) = (scorer.stats(), scorer.provider(), scorer.memory());
    Ok((Totals { stats, provider, memory, peak_memory_bytes: None }, written))
}
