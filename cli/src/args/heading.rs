//! The tasks under which the help lists flags.

pub const OUTPUT: &str = "Output";
pub const JUDGED: &str = "Choose what is judged";
pub const RAW: &str = "Read raw frames";
pub const COLOUR: &str = "Correct the colours of YUV frames";
pub const ENGINE: &str = "Speed and memory";
pub const OWN_MODEL: &str = "Use an own model (a flag overrides the setting packed in the model)";
