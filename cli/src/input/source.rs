//! What every kind of input offers.

use std::time::Duration;

use anyhow::Result;

use super::picture::Picture;

/// The pictures of one input.
pub trait Source {
    /// Overwrites the bytes, layout and time of `picture`. False after the last one.
    fn read(&mut self, picture: &mut Picture) -> Result<bool>;

    /// How long the input is expected to last, for the progress bar.
    fn expected(&self) -> Option<Duration> {
        None
    }

    /// When the last picture read stops showing.
    fn end(&self) -> Option<Duration>;
}
