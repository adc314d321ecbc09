//! `report`: one HTML file that needs no network and runs no script.

mod chart;
mod page;
mod trace;
mod worst;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use framescore::Thresholds;
use page::{Card, Page};
use trace::Trace;
use worst::Worst;

use super::{require_quality, score_input};
use crate::args::{InputArgs, ModelArgs, open_scorer, values};
use crate::console;
use crate::input::Feed;
use crate::output::file;
use crate::shelf::Shelf;

/// Best frames shown, and worst.
const SHOWN: usize = 4;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A video or folder; `-` is standard input
    input: PathBuf,
    /// Where the report goes
    #[arg(short, long, value_name = "FILE.html")]
    out: PathBuf,
    /// A stretch is poor below this quality [default: 0.4]
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    poor_below: Option<f32>,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let (reading, inputs) = (args.frames.reading()?, std::slice::from_ref(&args.input));
    file::check(&args.out, inputs)?;
    let mut thresholds = Thresholds::default();
    thresholds.poor_quality = args.poor_below.unwrap_or(thresholds.poor_quality);
    let mut scorer = open_scorer(&args.model.options()?.thresholds(thresholds).best_frames(SHOWN))?;
    require_quality(&scorer)?;

    let (mut feed, mut shelf) = (Feed::start(inputs, reading), Shelf::new()?);
    let (mut trace, mut worst) = (Trace::new(feed.file_count() == 1), Worst::new(SHOWN));
    while let Some(source) = feed.next_input() {
        score_input(&mut feed, &source, &mut scorer, |scorer, place, score, picture| {
            trace.push(place.time, &score);
            worst.push(&place, &score);
            let wanted: Vec<_> = scorer.contenders().chain(worst.frames()).collect();
            shelf.offer(&wanted, place, score, picture)
        })?;
    }
    trace.end(feed.end());
    let summary = scorer.summary();
    ensure!(summary.frames > 0, "no frame was scored, so there is no report");

    let card = |sequence| shelf.get(sequence).and_then(|(kept, picture)| Card::new(kept, &picture));
    let mut best: Vec<_> = summary.best.iter().map(|best| card(best.sequence)).collect::<Result<_>>()?;
    let mut worst: Vec<_> = worst.frames().map(card).collect::<Result<_>>()?;
    // A short input has so few moments that the lists overlap. A frame stays at the end that it is nearer.
    if let Some((top, bottom)) =
        best.first().and_then(Card::quality).zip(worst.first().and_then(Card::quality))
    {
        let first = best[0].sequence();
        worst.retain(|card| {
            card.quality() <= Some(top.midpoint(bottom).max(bottom)) && card.sequence() != first
        });
    }
    best.retain(|card| worst.iter().all(|other| other.sequence() != card.sequence()));

    let page = Page {
        input: &args.input,
        model: args.model.model.as_deref(),
        summary: &summary,
        trace: &trace,
        poor_below: thresholds.poor_quality,
        incomplete: console::has_errors() || crate::stop::requested(),
        best,
        worst,
    };
    file::write(&args.out, page.render().into_string().as_bytes())?;
    console::say(format_args!("Wrote {}", console::name(&args.out)));
    Ok(())
}
