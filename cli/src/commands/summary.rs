//! `summary`: each recording as one line of JSON, and a gate for build pipelines.

use std::borrow::Cow;
use std::collections::BTreeMap;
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
use crate::scoring::{Fate, motion_events, open_scorer, score_input};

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
    frames: InputArgs,
    #[command(flatten)]
    scope: ScopeArgs,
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
    let (reading, options) = args.scope.apply(args.frames.reading()?, args.model.options()?);
    let (gate, timeline) = (&args.gate, &args.timeline);
    // ffmpeg starts while the model loads.
    let mut feed = Feed::start(&files_of(&args.inputs, &reading), gate.reading(reading));
    let mut scorer =
        open_scorer(&options.thresholds(gate.thresholds(timeline.poor_below)).motion(timeline.motion()))?;
    let (mut verdict, mut printed) = (Verdict::Done, Ok(()));
    while let Some(source) = feed.next_input() {
        scorer.restart();
        // Sequence numbers count only the frames that are scored, but a best frame is named by its place.
        let (mut evidence, mut places) = (gate.evidence(&scorer, &args.scope)?, BTreeMap::new());
        let gap = score_input(&mut feed, &source, &mut scorer, |scorer, step| {
            evidence.note(scorer, &step)?;
            evidence.note_motion(&motion_events(scorer));
            if let Fate::Scored(score) = step.fate {
                places.insert(score.sequence, step.place.frame);
                places.retain(|&sequence, _| scorer.contenders().any(|contender| contender == sequence));
            }
            Ok(())
        })?;
        evidence.advance(feed.end());
        evidence.note_motion(&motion_events(&mut scorer));
        let mut summary = scorer.summary();
        for best in &mut summary.best {
            best.sequence = places.get(&best.sequence).copied().unwrap_or(best.sequence);
        }
        let mut failures = gate.failures(&summary, evidence);
        if !failures.is_empty() {
            verdict = Verdict::GateFailed;
        }
        // What was not seen cannot pass. Its exit status is that of the error or the interruption.
        failures.extend(gap);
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
