//! Flags that narrow what is judged, in the picture and in time.

use anyhow::{Result, ensure};
use framescore::{Content, Options, Region};

use super::{ModelArgs, heading, values};
use crate::input::Reading;
use crate::outcome::WrongCall;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = heading::JUDGED)]
pub struct ViewArgs {
    /// Judge the picture as it looks when fitted to this many pixels
    ///
    /// Faults too fine to see at that size do not count. By default a picture is judged at its own size, or
    /// at 1080p if it is far larger. Only the default model takes this flag.
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    display: Option<(u32, u32)>,
    /// Leave out a part, such as a clock, given in fractions of the picture
    ///
    /// The fractions are of the cropped, upright picture: 0.8,0,0.2,0.1 is its top right corner. Give the
    /// flag up to 16 times.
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
#[command(next_help_heading = heading::JUDGED)]
pub struct ScopeArgs {
    #[command(flatten)]
    pub view: ViewArgs,
    /// Score only this many frames a second of a video
    ///
    /// A frame that stays on screen for 1/N seconds is scored too. Motion, sizes and black, blank and still
    /// stretches still come from every frame. A gate's --min-quality or --max-poor has every frame scored in
    /// spite of this flag.
    #[arg(long, value_name = "N", value_parser = values::rate)]
    pub score_fps: Option<f64>,
    /// What is recorded [default: auto]
    ///
    /// A camera whose picture stops is frozen, while a screen whose picture stops may be resting. With auto,
    /// the pictures decide which it is.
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
