//! Opening the library, and taking an input's frames through it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use framescore::{Error, Event, ModelInfo, Options, Score, Scorer, Topic};

use crate::input::{Feed, Picture};
use crate::outcome::{WrongCall, with_flags};
use crate::output::Place;
use crate::{console, stop};

/// A frame that the model was run on.
pub struct Step<'a> {
    pub place: Place,
    pub picture: &'a Picture,
    /// `None` if the model failed on it, which has been reported.
    pub score: Option<Score>,
}

/// Runs `open`, and blames the call for what is the call's fault.
pub fn opening<T>(open: impl FnOnce() -> framescore::Result<T>) -> Result<T> {
    open().map_err(|error| match error {
        Error::InvalidArgument(_) => WrongCall(with_flags(&error)).into(),
        _ => anyhow!(with_flags(&error)),
    })
}

/// A scorer that Ctrl-C can interrupt.
pub fn open_scorer(options: &Options) -> Result<Scorer> {
    opening(|| Scorer::open(options)).inspect(stop::watch)
}

/// Ranking and gating need one number for each frame.
pub fn require_quality(info: &ModelInfo) -> Result<()> {
    let values = info.values_len();
    if info.settings.as_ref().is_some_and(|settings| settings.index.is_none() && values > 1) {
        let message = format!("the model gives {values} values; say with --index which one is the quality");
        return Err(WrongCall(message).into());
    }
    Ok(())
}

/// Takes every picture of the feed's current input through the scorer. A frame that the model fails on is reported,
/// and the rest go on. Returns why the input was not taken to its end, if that is so.
pub fn score_input(
    feed: &mut Feed,
    source: &Arc<Path>,
    scorer: &mut Scorer,
    mut each: impl FnMut(&mut Scorer, Step) -> Result<()>,
) -> Result<Option<&'static str>> {
    let mut take_results = |scorer: &mut Scorer, feed: &Feed, newest: u64| {
        while let Some(event) = scorer.next_of(&[Topic::Scores, Topic::Failures]) {
            let picture = |sequence| {
                feed.lent(newest - sequence).context("a frame was let go too soon; please report it")
            };
            let (picture, mut score) = match event {
                Event::Scored(score) => (picture(score.sequence)?, Some(score)),
                Event::Failed(failure) => {
                    let picture = picture(failure.sequence)?;
                    frame_failed(source, picture.index, &failure.error);
                    (picture, None)
                }
                _ => continue,
            };
            // One scorer may rank many files, but no file is a change from another.
            if let (Some(score), 0) = (&mut score, picture.index) {
                (score.change, score.flags.unchanged) = (None, false);
            }
            each(scorer, Step { place: Place::of(source, picture), picture, score })?;
        }
        anyhow::Ok(())
    };
    let mut newest = 0;
    while let Some(picture) = feed.next_picture() {
        newest = match scorer.submit(&picture.frame()?) {
            Err(_) if stop::requested() => break,
            submitted => submitted?,
        };
        take_results(scorer, feed, newest)?;
    }
    scorer.end_at(feed.end().unwrap_or_default());
    if feed.was_whole() || !stop::requested() {
        take_results(scorer, feed, newest)?;
    }
    Ok(match feed.was_whole() {
        false if stop::requested() => Some("the run was interrupted before its end"),
        false => Some("it could not be read whole"),
        true => None,
    })
}

pub fn frame_failed(source: &Path, frame: u64, cause: &Error) {
    console::error(format_args!("{}: frame {frame}: {cause}", console::name(source)));
}
