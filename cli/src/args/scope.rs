//! Flags that narrow what is judged, in the picture and in time.

use framescore::{Options, Region};

use super::values;
use crate::input::Reading;

#[derive(clap::Args)]
#[command(next_help_heading = "Frames")]
pub struct ScopeArgs {
    /// A part, such as a clock, that has no say in motion or in what is still or black; in fractions of the
    /// upright picture; may be repeated
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::region)]
    pub ignore: Vec<Region>,
    /// Score only this many frames a second of a video; motion and sizes still come from every frame
    #[arg(long, value_name = "N", value_parser = values::rate)]
    pub score_fps: Option<f64>,
}

impl ScopeArgs {
    pub fn apply(&self, reading: Reading, options: Options) -> (Reading, Options) {
        let options = self.ignore.iter().copied().fold(options, Options::ignore);
        (Reading { score_fps: self.score_fps, ..reading }, options)
    }
}
