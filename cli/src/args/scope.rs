//! Flags that narrow what is judged, in the picture and in time.

use anyhow::{Result, ensure};
use framescore::{Content, Options, Region};

use super::{ModelArgs, values};
use crate::input::Reading;
use crate::outcome::WrongCall;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Frames")]
pub struct ViewArgs {
    /// Judge the picture as it looks when fitted to this many pixels [default: its own size, or 1080p if it is far
    /// larger]
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    display: Option<(u32, u32)>,
    /// A part to leave out, such as a clock, in fractions of the upright picture; may be repeated
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region)]
    ignore: Vec<Region>,
}

impl ViewArgs {
    pub fn apply(&self, options: Options) -> Options {
        let options = self.ignore.iter().copied().fold(options, Options::ignore);
        self.display.into_iter().fold(options, |options, (width, height)| options.display(width, height))
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Frames")]
pub struct ScopeArgs {
    #[command(flatten)]
    pub view: ViewArgs,
    /// Score only this many frames a second of a video; motion, sizes and black, blank and still
    /// stretches still come from every frame
    #[arg(long, value_name = "N", value_parser = values::rate)]
    pub score_fps: Option<f64>,
    /// What is recorded: a camera that stops is frozen, and a screen that stops is resting [default: auto]
    #[arg(long, value_parser = values::choice(Content::ALL, Content::name))]
    pub content: Option<Content>,
}

impl ScopeArgs {
    pub fn apply(&self, reading: Reading, options: Options) -> (Reading, Options) {
        let options = options.content(self.content.unwrap_or_default());
        (
            Reading { score_fps: self.score_fps, ..reading },
            self.view.apply(self.score_fps.into_iter().fold(options, Options::max_fps)),
        )
    }

    /// For commands that tell neither motion nor intervals, which is all that `--ignore` does for an own model.
    pub fn suit_scores_of(&self, model: &ModelArgs) -> Result<()> {
        let message = "--ignore belongs to the default model; to hide a part from an own one, give --crop";
        ensure!(model.model.is_none() || self.view.ignore.is_empty(), WrongCall(message.into()));
        Ok(())
    }
}
