//! In WebAssembly no thread can start, and `rten` computes on its caller.

use rten::RunOptions;

use crate::Result;

pub(super) struct Threads;

impl Threads {
    pub fn start(_: usize) -> Result<Self> {
        Ok(Self)
    }

    pub fn options(&self) -> RunOptions {
        RunOptions::default()
    }
}
