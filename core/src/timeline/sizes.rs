//! The picture's size over time.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stretches::MOST_LISTED;
use crate::time::seconds;

/// The size of the cropped, upright picture from some time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SizeChange {
    /// When the first frame of this size came.
    #[serde(rename = "start_s", with = "seconds")]
    pub start: Duration,
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// How many sizes it stands for: 1, unless the list passed 256 and merged some. It then has the lowest of them.
    pub parts: u32,
}

#[derive(Clone)]
pub(super) struct Sizes(pub Vec<SizeChange>);

impl Sizes {
    pub fn new() -> Self {
        Self(Vec::with_capacity(MOST_LISTED + 1))
    }

    pub fn see(&mut self, start: Duration, (width, height): (u32, u32)) {
        let sizes = &mut self.0;
        if sizes.last().is_some_and(|last| (last.width, last.height) == (width, height)) {
            return;
        }
        sizes.push(SizeChange { start, width, height, parts: 1 });
        if sizes.len() > MOST_LISTED {
            // The two that span the least, but never the first or the last.
            let span = |&later: &usize| sizes[later + 1].start.saturating_sub(sizes[later - 1].start);
            let at = (2..MOST_LISTED).min_by_key(span).unwrap_or(2);
            let (later, earlier) = (sizes.remove(at), &mut sizes[at - 1]);
            let lower = if later.height < earlier.height { later } else { *earlier };
            *earlier = SizeChange {
                start: earlier.start,
                parts: earlier.parts.saturating_add(later.parts),
                ..lower
            };
        }
    }
}
