//! `report`: one HTML file that needs no network and runs no script.

mod card;
mod chart;
mod page;
mod trace;
mod worst;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use card::Card;
use framescore::Score;
use page::Page;
use trace::Trace;
use worst::Worst;

use crate::args::{InputArgs, ModelArgs, TimelineArgs};
use crate::console;
use crate::gate::Gate;
use crate::input::Feed;
use crate::outcome::{Verdict, WrongCall};
use crate::output::file;
use crate::scoring::{Fate, open_scorer, require_quality, score_input};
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
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    timeline: TimelineArgs,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (reading, inputs, gate) = (args.frames.reading()?, std::slice::from_ref(&args.input), &args.gate);
    ensure!(
        !(gate.is_set() && args.input.is_dir()),
        WrongCall("a gate judges one recording; name a file, or gate a folder's files with `summary`".into())
    );
    file::check(&args.out, inputs)?;
    let thresholds = gate.thresholds(args.timeline.poor_below);
    let mut scorer = open_scorer(&args.model.options()?.thresholds(thresholds).best_frames(SHOWN))?;
    require_quality(&scorer)?;
    gate.suit(&scorer)?;

    let (mut feed, mut shelf, mut evidence) = (Feed::start(inputs, reading), Shelf::new()?, gate.evidence());
    let (mut trace, mut worst) = (Trace::new(feed.file_count() == 1), Worst::new(SHOWN));
    while let Some(source) = feed.next_input() {
        score_input(&mut feed, &source, &mut scorer, |scorer, step| {
            evidence.note(scorer, &step);
            match &step.fate {
                Fate::Scored(score) => {
                    trace.push(step.place.time, score);
                    worst.push(&step.place, score);
                }
                Fate::Failed => trace.push(step.place.time, &Score::default()),
            }
            shelf.offer(scorer.contenders().chain(worst.frames()), step)
        })?;
    }
    trace.end(feed.end());
    evidence.advance(&mut scorer, feed.end());
    let summary = scorer.summary();
    ensure!(summary.frames > 0, "no frame was scored, so there is no report");
    let failures = gate.failures(&summary, evidence);

    let card = |sequence| shelf.get(sequence).and_then(|kept| Card::new(kept, &shelf.picture(kept)?));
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
    for failure in &failures {
        console::say(format_args!("gate: {}: {failure}", console::name(&args.input)));
    }
    Ok(if failures.is_empty() { Verdict::Done } else { Verdict::GateFailed })
}
