//! Where scores and statistics go.

use std::path::Path;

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

pub struct Sink {
    rows: Rows,
    maps: Option<Maps>,
}

impl Sink {
    pub fn new(format: Format, maps: Option<&Path>, model: &ModelInfo) -> Result<Self> {
        let maps = maps.map(|folder| Maps::new(folder, model)).transpose()?;
        Ok(Self { rows: Rows::new(format, model), maps })
    }

    pub fn take(&mut self, place: &Place, score: &Score) -> Result<()> {
        let file = self.maps.as_mut().map(|maps| maps.save(place, &score.values)).transpose()?;
        self.rows.print(&Row { place, score, file: file.as_deref() })
    }
}
