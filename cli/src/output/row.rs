//! A scored frame, and where it is from.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use framescore::Score;

use crate::input::Picture;

/// Which frame of which input.
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Path>,
    pub frame: u64,
    /// `None` for a still.
    pub time: Option<Duration>,
}

impl Place {
    pub fn of(source: &Arc<Path>, picture: &Picture) -> Self {
        Self { source: source.clone(), frame: picture.index, time: picture.time }
    }
}

pub struct Row<'a> {
    pub place: &'a Place,
    pub score: &'a Score,
    /// The picture that was saved for it.
    pub file: Option<&'a Path>,
}
