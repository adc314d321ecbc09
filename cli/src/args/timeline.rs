//! Flags that say what counts as a finding in a recording.

use std::time::Duration;

use framescore::MotionOptions;

use super::values;

#[derive(clap::Args)]
#[command(next_help_heading = "Choose what counts as a fault")]
pub struct TimelineArgs {
    /// The quality below which a picture is poor [default: --min-quality, else 0.4]
    ///
    /// Poor frames make up a video's poor stretches, and a poor file is a reject in a folder's report. This
    /// flag alone fails no gate.
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    pub poor_below: Option<f32>,
    /// How faint a change counts as motion, from 0 to 1; higher takes fainter ones [default: 0.5]
    #[arg(long, value_name = "S", value_parser = values::number)]
    sensitivity: Option<f32>,
    /// The shortest freeze that counts [default: 0.2]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    min_freeze: Option<Duration>,
    /// The shortest idle stretch that counts [default: 2]
    ///
    /// A screen is idle while nothing moves but a caret, a spinner or a clock.
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    min_idle: Option<Duration>,
}

impl TimelineArgs {
    pub fn motion(&self) -> MotionOptions {
        let mut motion = MotionOptions::default();
        motion.sensitivity = self.sensitivity.unwrap_or(motion.sensitivity);
        motion.min_freeze = self.min_freeze.unwrap_or(motion.min_freeze);
        motion.min_idle = self.min_idle.unwrap_or(motion.min_idle);
        motion
    }
}
