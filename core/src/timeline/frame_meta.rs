//! What is known of a frame apart from its pixels.

use std::time::Duration;

use crate::time::FrameTime;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameMeta {
    pub sequence: u64,
    /// `None` for a still.
    pub when: Option<FrameTime>,
    /// Of the cropped, upright picture.
    pub size: (u32, u32),
}

impl FrameMeta {
    /// The one that its score carries.
    pub fn timestamp(&self) -> Duration {
        self.when.map_or(Duration::ZERO, |when| when.reported)
    }
}
