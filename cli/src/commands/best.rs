//! `best`: the best distinct frames, or the sharpest of each stretch, saved at full resolution.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use framescore::Scorer;

use crate::args::{InputArgs, ModelArgs, ScopeArgs, heading, values};
use crate::console;
use crate::frame_store::FrameStore;
use crate::input::{Feed, files_of};
use crate::output::{Files, Format, Row, Rows, Series};
use crate::scoring::{open_scorer, require_quality, score_input};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A video or folder; several inputs compete with each other
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// How many frames to save
    ///
    /// Near-duplicates are left out, so there can be fewer; a warning then says so.
    #[arg(short = 'n', long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000), help_heading = "Choose frames")]
    count: u16,
    /// Instead of a count, save the sharpest frame of each stretch of this length
    ///
    /// The pictures are named best-00001.png and so on, numbered through all the inputs.
    #[arg(long, value_name = "SECONDS", conflicts_with = "count", value_parser = values::seconds, help_heading = "Choose frames")]
    every: Option<Duration>,
    /// The folder for best-01.png and so on
    ///
    /// A second run into the same folder saves best-run2-01.png and so on.
    #[arg(short, long, value_name = "DIR", help_heading = heading::OUTPUT)]
    out: PathBuf,
    /// Replace the folder's first run
    ///
    /// That run's pictures are deleted, and the new ones are named best-01.png and so on. Any other file is
    /// replaced only if its name is needed.
    #[arg(long, help_heading = heading::OUTPUT)]
    force: bool,
    /// How rows are written
    #[arg(long, value_enum, default_value_t, help_heading = heading::OUTPUT)]
    format: Format,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: &Args) -> Result<()> {
    args.scope.suit_scores_of(&args.model)?;
    let (reading, options) = args.scope.apply(args.frames.reading()?, args.model.options()?);
    let (inputs, count) = (files_of(&args.inputs, &reading), usize::from(args.count));
    let (options, digits) = match args.every {
        Some(length) => (options.best_frames(0).best_every(length), 5),
        None => (options.best_frames(count), count.to_string().len().max(2)),
    };
    let scorer = open_scorer(&options)?;
    require_quality(scorer.info())?;
    let files = Files::new(inputs.iter().chain(&args.model.model), args.force);
    let series = Series::open(&args.out, "best", digits, files, args.force)?;
    let saver = Saver { series, rows: Rows::new(args.format, scorer.info()).with_files() };
    let feed = Feed::start(&inputs, reading);
    if args.every.is_some() {
        of_each_stretch(feed, scorer, saver)
    } else {
        of_all(feed, scorer, saver, count)
    }
}

struct Saver {
    series: Series,
    rows: Rows,
}

impl Saver {
    fn save(&mut self, store: &FrameStore, sequence: u64) -> Result<()> {
        let kept = store.get(sequence)?;
        let Some(path) = store.save(kept, &mut self.series)? else { return Ok(()) };
        self.rows.print(&Row { place: &kept.place, score: &kept.score, file: Some(&path) })
    }
}

fn picks(scorer: &mut Scorer) -> Vec<u64> {
    std::iter::from_fn(|| scorer.next_pick()).map(|pick| pick.sequence).collect()
}

/// Each frame is saved as its stretch ends, so neither memory nor scratch space grows with the input.
fn of_each_stretch(mut feed: Feed, mut scorer: Scorer, mut saver: Saver) -> Result<()> {
    while let Some(source) = feed.next_input() {
        scorer.restart();
        let (mut store, mut timed) = (FrameStore::new()?, false);
        score_input(&mut feed, &source, &mut scorer, |scorer, step| {
            timed |= step.place.time.is_some();
            let picks = picks(scorer);
            store.offer(scorer.contenders().chain(picks.iter().copied()), step)?;
            picks.into_iter().try_for_each(|pick| saver.save(&store, pick))
        })?;
        picks(&mut scorer).into_iter().try_for_each(|pick| saver.save(&store, pick))?;
        if !timed {
            console::error(format_args!(
                "{}: a still has no stretches; give --every a video",
                console::name(&source)
            ));
        }
    }
    if saver.series.saved() == 0 && !console::has_errors() {
        console::warn("saved no frame: all are blank or broken");
    }
    Ok(())
}

fn of_all(mut feed: Feed, mut scorer: Scorer, mut saver: Saver, count: usize) -> Result<()> {
    let mut store = FrameStore::new()?;
    while let Some(source) = feed.next_input() {
        score_input(&mut feed, &source, &mut scorer, |scorer, step| store.offer(scorer.contenders(), step))?;
    }
    console::end_progress();
    let summary = scorer.summary();
    summary.best.iter().try_for_each(|best| saver.save(&store, best.sequence))?;
    if summary.best.len() < count && summary.frames > 0 {
        console::warn(format_args!(
            "saved {} of {count} frames: the rest are blank, bare, broken, poor, in transition or alike",
            saver.series.saved()
        ));
    }
    Ok(())
}
