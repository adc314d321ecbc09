//! Flags that say what counts as a finding in a recording.

use super::values;

#[derive(clap::Args)]
#[command(next_help_heading = "Findings")]
pub struct TimelineArgs {
    /// A stretch is poor below this quality [default: --min-quality, else 0.4]
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    pub poor_below: Option<f32>,
}
