//! One module for each command.

pub mod bench;
pub mod best;
pub mod inspect;
mod live;
pub mod pack;
pub mod report;
pub mod score;
pub mod soak;
pub mod summary;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use clap::CommandFactory;
use framescore::{Score, Scorer};

use crate::args::{Cli, Command};
use crate::input::{Feed, Picture};
use crate::output::Place;
use crate::{Verdict, console, runtime, stop};

pub fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Summary(args) => return summary::run(&args),
        Command::Score(args) => score::run(&args),
        Command::Best(args) => best::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Soak(args) => soak::run(&args),
        Command::Runtime => console::print(format!("{}\n", runtime::ensure()?)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "framescore", &mut script);
            console::print(script)
        }
    }?;
    Ok(Verdict::Done)
}

/// Scores every picture of the feed's current input. A frame that the model fails on is reported, and the
/// rest go on.
fn score_input(
    feed: &mut Feed,
    source: &Arc<Path>,
    scorer: &mut Scorer,
    mut scored: impl FnMut(&Scorer, Place, Score, &Picture) -> Result<()>,
) -> Result<()> {
    while let Some(picture) = feed.next_picture() {
        match scorer.score(&picture.frame()?) {
            Ok(mut score) => {
                // One scorer may rank many files, but no file is a change from another.
                if picture.index == 0 {
                    (score.change, score.flags.unchanged) = (None, false);
                }
                scored(scorer, Place::of(source, picture), score, picture)?;
            }
            Err(_) if stop::requested() => break,
            Err(cause) => frame_failed(source, picture.index, &cause),
        }
    }
    scorer.end_at(feed.end().unwrap_or_default());
    Ok(())
}

fn frame_failed(source: &Path, frame: u64, cause: &framescore::Error) {
    console::error(format_args!("{}: frame {frame}: {cause}", console::name(source)));
}

/// Ranking and gating need one number for each frame.
fn require_quality(scorer: &Scorer) -> Result<()> {
    let (info, values) = (scorer.info(), scorer.info().values_len());
    if info.settings.as_ref().is_some_and(|settings| settings.index.is_none() && values > 1) {
        let message = format!("the model gives {values} values; say with --index which one is the quality");
        return Err(crate::args::WrongCall(message).into());
    }
    Ok(())
}
