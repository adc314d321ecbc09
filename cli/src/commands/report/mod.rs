//! `report`: one HTML file that needs no network and runs no script.

mod card;
mod chart;
mod heading;
mod page;
mod tiles;
mod trace;
mod worst;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use card::Card;
use framescore::{BestFrame, Score, Scorer, Summary};
use heading::Heading;
use page::Page;
use trace::Trace;
use worst::Worst;

use crate::args::{InputArgs, ModelArgs, ScopeArgs, TimelineArgs};
use crate::console;
use crate::frame_store::FrameStore;
use crate::gate::Gate;
use crate::input::{Feed, files_of};
use crate::outcome::{Verdict, WrongCall};
use crate::output::Files;
use crate::output::file::REPORT;
use crate::scoring::{open_scorer, require_quality, score_input};

/// Best frames shown, and worst.
const SHOWN: usize = 4;
/// Best frames asked for, since those from where motion faltered are left out.
const CANDIDATES: usize = 3 * SHOWN;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A video or folder; `-` is standard input
    input: PathBuf,
    /// Where the report goes
    #[arg(short, long, value_name = "FILE.html")]
    out: PathBuf,
    /// Replace a file that is not a report
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    timeline: TimelineArgs,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (reading, options) =
        args.gate.scope(&args.scope).apply(args.frames.reading()?, args.model.options()?);
    let (inputs, gate) = (files_of(std::slice::from_ref(&args.input), &reading), &args.gate);
    ensure!(
        !(gate.is_set() && args.input.is_dir()),
        WrongCall("a gate judges one recording; name a file, or gate a folder's files with `summary`".into())
    );
    let files = Files::new(inputs.iter().chain(&args.model.model), args.force);
    files.check(&args.out, REPORT)?;
    let thresholds = gate.thresholds(args.timeline.poor_below);
    let (mut feed, mut store) = (Feed::start(&inputs, reading), FrameStore::new()?);
    let one_file = inputs.len() == 1;
    let options = if one_file { options.motion(args.timeline.motion()) } else { options };
    let options = options.tiles(args.model.model.is_none());
    let mut scorer = open_scorer(&options.thresholds(thresholds).best_frames(CANDIDATES))?;
    require_quality(scorer.info())?;

    let (mut trace, mut rates, mut worst) =
        (Trace::new(one_file), Trace::new(true), Worst::new(SHOWN, thresholds.poor_quality));
    let (mut size, mut has_video) = (None, false);
    while let Some(source) = feed.next_input() {
        score_input(&mut feed, &source, &mut scorer, |scorer, step| {
            size = size.or_else(|| step.picture.upright_size());
            has_video |= step.place.time.is_some();
            gate.admits(&step.place)?;
            note_rates(scorer, &mut rates);
            trace.push(step.place.time, step.score.as_ref().unwrap_or(&Score::default()));
            step.score.iter().for_each(|score| worst.push(&step.place, score));
            store.offer(scorer.contenders().chain(worst.frames()), step)
        })?;
    }
    trace.end(feed.end());
    note_rates(&mut scorer, &mut rates);
    let summary = scorer.summary();
    ensure!(summary.frames > 0, "no frame was scored, so there is no report");
    let failures = if gate.is_set() { gate.failures(&summary) } else { Vec::new() };

    let card = |sequence| store.get(sequence).and_then(|kept| Card::new(kept, &store.picture(kept)?));
    let mut best: Vec<_> = smooth_best(&summary, &rates).take(SHOWN).map(card).collect::<Result<_>>()?;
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
        rates: &rates,
        heading: Heading {
            summary: &summary,
            failures: gate.is_set().then_some(&failures),
            incomplete: console::has_errors() || crate::stop::requested(),
            timed: trace.timed,
            motion_unchecked: has_video && !one_file,
            size: size.filter(|_| one_file),
            poor_below: thresholds.poor_quality,
        },
        best,
        worst,
    };
    files.write(&args.out, REPORT, page.render().into_string().as_bytes())?;
    console::say(format_args!("Wrote {}", console::name(&args.out)));
    for failure in &failures {
        console::say(format_args!("gate: {}: {failure}", console::name(&args.input)));
    }
    Ok(if failures.is_empty() { Verdict::Done } else { Verdict::GateFailed })
}

fn note_rates(scorer: &mut Scorer, rates: &mut Trace) {
    while let Some(event) = scorer.next_motion() {
        if let Some(fps) = event.fps {
            rates.add(event.start.as_secs_f64(), event.end.as_secs_f64(), fps as f32, Default::default());
        }
    }
}

/// A frame in a freeze or a stutter is held long enough to pass for a settled one, but it is no best moment.
/// Such frames are shown only if there are no others.
fn smooth_best(summary: &Summary, rates: &Trace) -> impl Iterator<Item = u64> {
    let fastest = rates.columns().map(|(_, _, column)| column.mean()).fold(0.0, f64::max);
    let falters = |best: &&BestFrame| {
        let mut freezes = summary.motion.iter().flat_map(|motion| &motion.freezes);
        let mut slow = rates.columns().filter(|(_, _, column)| column.mean() < 0.8 * fastest);
        freezes.any(|freeze| freeze.parts == 1 && (freeze.start..freeze.end).contains(&best.timestamp))
            || slow.any(|(from, to, _)| (from..to).contains(&best.timestamp.as_secs_f64()))
    };
    let (faltering, smooth): (Vec<&BestFrame>, Vec<_>) = summary.best.iter().partition(falters);
    if smooth.is_empty() { faltering } else { smooth }.into_iter().map(|best| best.sequence)
}
