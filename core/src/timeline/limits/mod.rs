//! Whether a recording passes, and if not, where it fails.

mod evidence;
mod words;

use std::time::Duration;

pub use evidence::Evidence;
pub(super) use evidence::MotionEvidence;

use super::Interval;

/// What a recording must keep to, for [`Summary::check`](crate::Summary::check). The default sets no limit.
///
/// A limit on a stretch holds whatever the [thresholds](crate::Thresholds) for the shortest interval are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The lowest mean quality that passes. Of stills, each must reach it.
    pub min_quality: Option<f32>,
    /// The longest stretch of black or blank frames, in any mix. With an own model it needs
    /// [motion](crate::Options::motion).
    pub max_blank: Option<Duration>,
    /// The longest still stretch. Without `max_blank`, a black or blank one counts too.
    pub max_still: Option<Duration>,
    /// The longest [poor](crate::Thresholds::poor_quality) stretch. Without `max_blank`, a black or blank one counts too.
    pub max_poor: Option<Duration>,
    /// The fewest different pictures a second while the picture moves. Only a screen may never move. It needs [motion](crate::Options::motion).
    pub min_fps: Option<f64>,
    /// The most time that may be frozen, in all. It needs [motion](crate::Options::motion).
    pub max_frozen: Option<Duration>,
    /// The lowest height of the cropped, upright picture, at any time.
    pub min_height: Option<u32>,
}

/// A limit that a recording broke or that could not be judged. It displays as a sentence that says where.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Violation {
    /// The field of [`Limits`]; `None` if frames are missing that any limit would need.
    pub limit: Option<&'static str>,
    /// When it was broken, in order of time: at most the 16 longest stretches.
    pub intervals: Vec<Interval>,
    /// The sentence before and after the limit's name.
    words: [String; 2],
}

impl Violation {
    /// The sentence, with the limit spelled as a command line or another language has it.
    #[doc(hidden)]
    pub fn naming(&self, spell: impl FnOnce(&str) -> String) -> String {
        self.words.join(&self.limit.map(spell).unwrap_or_default())
    }
}

impl std::fmt::Display for Violation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.naming(str::to_owned))
    }
}
