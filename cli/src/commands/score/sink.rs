//! Where scores and statistics go.

use anyhow::Result;
use framescore::{Memory, ModelInfo, Provider, Score, Stats};
use serde::Serialize;

use crate::output::{Format, Maps, Place, Row, Rows};

/// What `--stats` writes.
#[derive(Serialize)]
pub struct Totals {
    #[serde(flatten)]
    pub stats: Stats,
    pub provider: Provider,
    pub memory: Memory,
    pub peak_memory_bytes: Option<u64>,
}

pub struct Sink<'a> {
    rows: Rows,
    maps: Option<Maps<'a>>,
}

impl<'a> Sink<'a> {
    pub fn new(format: Format, maps: Option<Maps<'a>>, model: &ModelInfo) -> Self {
        let rows = Rows::new(format, model);
        Self { rows: if maps.is_some() { rows.with_files() } else { rows }, maps }
    }

    pub fn take(&mut self, place: &Place, score: &Score) -> Result<()> {
        let file = self.maps.as_mut().map(|maps| maps.save(place, &score.values)).transpose()?;
        self.rows.print(&Row { place, score, file: file.as_deref() })
    }
}
