//! The picture's size over time.

use std::time::Duration;

use serde::Serialize;

use crate::seconds::seconds;

const MOST_SIZES: usize = 256;

/// The size of the cropped, upright picture from some time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SizeChange {
    /// When the first frame of this size came.
    #[serde(rename = "start_s", serialize_with = "seconds")]
    pub start: Duration,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
}

#[derive(Clone)]
pub(super) struct Sizes(pub Vec<SizeChange>);

impl Sizes {
    pub fn new() -> Self {
        Self(Vec::with_capacity(MOST_SIZES + 1))
    }

    pub fn see(&mut self, start: Duration, (width, height): (u32, u32)) {
        let sizes = &mut self.0;
        if sizes.last().is_some_and(|last| (last.width, last.height) == (width, height)) {
            return;
        }
        sizes.push(SizeChange { start, width, height });
        if sizes.len() > MOST_SIZES {
            // The briefest goes, but never the first, the last, or the lowest, which a gate looks for.
            let lowest = (0..sizes.len()).min_by_key(|&i| sizes[i].height);
            let spare = (1..MOST_SIZES).filter(|&i| Some(i) != lowest);
            let briefest = spare.min_by_key(|&i| sizes[i + 1].start.saturating_sub(sizes[i].start));
            sizes.remove(briefest.unwrap_or(1));
        }
    }
}
