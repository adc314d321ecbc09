//! `summary`: each recording as one line of JSON, and a gate for build pipelines.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::Result;
use framescore::Summary;
use serde::Serialize;

use crate::args::{InputArgs, ModelArgs, ScopeArgs, TimelineArgs};
use crate::console;
use crate::gate::Gate;
use crate::input::{Feed, files_of};
use crate::outcome::Verdict;
use crate::output::print_json;
use crate::scoring::{open_scorer, score_input};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Videos, images and folders; each file is summed up on its own
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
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

#[derive(Serialize)]
struct Line<'a> {
    source: Cow<'a, str>,
    #[serde(flatten)]
    summary: &'a Summary,
    passed: bool,
    failures: &'a [String],
}

pub fn run(args: &Args) -> Result<Verdict> {
    let (gate, timeline) = (&args.gate, &args.timeline);
    let (reading, options) = gate.scope(&args.scope).apply(args.frames.reading()?, args.model.options()?);
    // ffmpeg starts while the model loads.
    let mut feed = Feed::start(&files_of(&args.inputs, &reading), reading);
    let mut scorer =
        open_scorer(&options.thresholds(gate.thresholds(timeline.poor_below)).motion(timeline.motion()))?;
    gate.suits(&scorer)?;
    let (mut verdict, mut printed) = (Verdict::Done, Ok(()));
    while let Some(source) = feed.next_input() {
        scorer.restart();
        let gap = score_input(&mut feed, &source, &mut scorer, |_, step| gate.admits(&step.place))?;
        let summary = scorer.summary();
        let mut failures = gate.failures(&summary);
        if !failures.is_empty() {
            verdict = Verdict::GateFailed;
        }
        // What was not seen cannot pass. Its exit status is that of the error or the interruption.
        failures.extend(gap.map(String::from));
        for failure in failures.iter().filter(|_| gate.is_set()) {
            console::say(format_args!("gate: {}: {failure}", console::name(&source)));
        }
        let (source, passed) = (source.to_string_lossy(), failures.is_empty());
        // A closed pipe must not let the later recordings through unjudged.
        printed = printed
            .and_then(|()| print_json(&Line { source, summary: &summary, passed, failures: &failures }));
    }
    if verdict == Verdict::GateFailed { Ok(verdict) } else { printed.map(|()| verdict) }
}
