//! `report`: one HTML file that needs no network. A video gets a timeline, and anything else a gallery.

mod card;
mod document;
mod findings;
mod gallery;
mod recording;
mod tiles;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use framescore::{Scorer, Summary};

use crate::args::{InputArgs, ModelArgs, ScopeArgs, TimelineArgs, heading};
use crate::console;
use crate::gate::Gate;
use crate::input::{Feed, files_of};
use crate::outcome::Verdict;
use crate::output::Files;
use crate::output::file::REPORT;
use crate::scoring::{open_scorer, require_quality};

const NOTHING_SCORED: &str = "no frame was scored, so there is no report";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A video, a folder or an image; `-` is standard input
    input: PathBuf,
    /// Where the report goes
    ///
    /// An earlier report there is replaced. An input never is.
    #[arg(short, long, value_name = "FILE.html", help_heading = heading::OUTPUT)]
    out: PathBuf,
    /// Replace a file that is not a report
    #[arg(long, help_heading = heading::OUTPUT)]
    force: bool,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    timeline: TimelineArgs,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

/// What either kind of page is made from.
struct Job<'a> {
    input: &'a Path,
    /// How many files the input is.
    files: usize,
    /// An own model's file.
    model: Option<&'a Path>,
    gate: &'a Gate,
    poor_below: f32,
    feed: Feed,
    scorer: Scorer,
    /// Each limit that was missed, with the file that missed it.
    failures: Vec<(Arc<Path>, String)>,
}

impl Job<'_> {
    /// Holds a file to the gate, and returns the limits that it misses.
    fn judge(&mut self, source: &Arc<Path>, summary: &Summary) -> Vec<String> {
        let missed = if self.gate.is_set() { self.gate.failures(summary) } else { Vec::new() };
        self.failures.extend(missed.iter().map(|failure| (source.clone(), failure.clone())));
        missed
    }
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (gate, model) = (&args.gate, args.model.model.as_deref());
    let (reading, options) = gate.scope(&args.scope).apply(args.frames.reading()?, args.model.options()?);
    let inputs = files_of(std::slice::from_ref(&args.input), &reading);
    let files = Files::new(inputs.iter().chain(&args.model.model), args.force);
    files.check(&args.out, REPORT)?;
    let thresholds = gate.thresholds(args.timeline.poor_below);
    let feed = Feed::start(&inputs, reading);
    let options = options.motion(args.timeline.motion()).tiles(model.is_none()).thresholds(thresholds);
    let scorer = open_scorer(&options.best_frames(recording::CANDIDATES))?;
    require_quality(scorer.info())?;

    let (input, poor_below, failures) = (&args.input, thresholds.poor_quality, Vec::new());
    let mut job = Job { input, files: inputs.len(), model, gate, poor_below, feed, scorer, failures };
    let first = job.feed.next_input().context(NOTHING_SCORED)?;
    let page = match job.files == 1 && job.feed.is_timed() {
        true => recording::report(&mut job, &first)?,
        false => gallery::report(&mut job, first)?,
    };
    files.write(&args.out, REPORT, page.into_string().as_bytes())?;
    console::say(format_args!("Wrote {}", console::name(&args.out)));
    for (source, failure) in &job.failures {
        console::say(format_args!("gate: {}: {failure}", console::name(source)));
    }
    Ok(if job.failures.is_empty() { Verdict::Done } else { Verdict::GateFailed })
}
