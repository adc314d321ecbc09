//! `best`: the best distinct frames, saved at full resolution.

use std::path::PathBuf;

use anyhow::{Context, Result};
use framescore::Frame;
use image::ExtendedColorType;

use crate::args::{InputArgs, ModelArgs, ScopeArgs};
use crate::console;
use crate::input::Feed;
use crate::output::{Format, Row, Rows, file};
use crate::scoring::{open_scorer, require_quality, score_input};
use crate::shelf::Shelf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A video or folder; several inputs compete with each other
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// How many frames to save
    #[arg(short = 'n', long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    /// The folder for best-01.png, best-02.png and so on
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// How rows are written
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (reading, options) = args.scope.apply(args.frames.reading()?, args.model.options()?);
    let count = usize::from(args.count);
    let mut scorer = open_scorer(&options.best_frames(count))?;
    require_quality(&scorer)?;
    file::create_folder(&args.out)?;
    let (mut feed, mut shelf) = (Feed::start(&args.inputs, reading), Shelf::new()?);
    while let Some(source) = feed.next_input() {
        score_input(&mut feed, &source, &mut scorer, |scorer, step| shelf.offer(scorer.contenders(), step))?;
    }

    let (summary, digits) = (scorer.summary(), count.to_string().len().max(2));
    let mut saved = Vec::new();
    for (rank, best) in (1..).zip(&summary.best) {
        let kept = shelf.get(best.sequence)?;
        let path = args.out.join(format!("best-{rank:0digits$}.png"));
        let shown = shelf.picture(kept).and_then(|picture| picture.shown(Frame::MAX_SIDE));
        match shown.with_context(|| format!("{}: cannot save it", console::name(&kept.place.source))) {
            Ok(shown) => file::write_png(&path, shown.dimensions(), ExtendedColorType::Rgb8, &shown)?,
            Err(fault) => {
                console::error(fault);
                continue;
            }
        }
        saved.push((kept, path));
    }
    if summary.best.len() < count && summary.frames > 0 {
        console::warn(format_args!(
            "saved {} of {count} frames: the rest are blank, poor, in transition or alike",
            saved.len()
        ));
    }
    // After the pictures, so that a closed pipe costs none of them.
    console::end_progress();
    let mut rows = Rows::new(args.format, scorer.info());
    saved.iter().try_for_each(|(kept, path)| {
        rows.print(&Row { place: &kept.place, score: &kept.score, file: Some(path) })
    })
}
