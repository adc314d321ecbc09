//! What a container's own bytes tell, and ffmpeg does not.

pub mod mp4;
pub mod transport;
pub mod y4m;

use std::io::{self, Read};
use std::time::Duration;

/// Bytes that are read once, in order.
pub trait Skim: Read {
    /// Passes over up to `len` bytes, and returns how many there were.
    fn skim(&mut self, len: u64) -> io::Result<u64>;
}

#[derive(Default)]
pub struct Survey {
    /// When the video track ends.
    pub video_end: Option<Duration>,
    /// How long its last frame stays.
    pub hold: Option<Duration>,
    /// The bytes stop where the container says that more follow, of the video or of what goes with it.
    pub is_cut_short: bool,
    /// The video's packets are not numbered one after another.
    pub skips_packets: bool,
}

impl Survey {
    /// Goes through all the `bytes`, which begin with the `head`.
    pub fn of(head: &[u8], mut bytes: impl Skim) -> io::Result<Self> {
        let survey = if mp4::begins(head) {
            mp4::survey(&mut bytes)?
        } else if transport::begins(head) {
            transport::survey(&mut bytes)?
        } else {
            Self { is_cut_short: y4m::is_cut_short(head, bytes.skim(u64::MAX)?), ..Self::default() }
        };
        bytes.skim(u64::MAX).map(|_| survey)
    }
}
