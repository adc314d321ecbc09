//! Where scores and statistics go.

use std::path::PathBuf;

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

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Sort {
    Quality,
}

pub struct Sink<'a> {
    rows: Rows,
    maps: Option<Maps<'a>>,
    /// The rows that wait for the end, if they are to be sorted.
    held: Option<Vec<(Place, Score, Option<PathBuf>)>>,
}

impl<'a> Sink<'a> {
    pub fn new(format: Format, sort: Option<Sort>, maps: Option<Maps<'a>>, model: &ModelInfo) -> Self {
        let rows = Rows::new(format, model);
        let held = sort.map(|Sort::Quality| Vec::new());
        Self { rows: if maps.is_some() { rows.with_files() } else { rows }, maps, held }
    }

    pub fn take(&mut self, place: Place, score: Score) -> Result<()> {
        let file = self.maps.as_mut().map(|maps| maps.save(&place, &score.values)).transpose()?;
        match &mut self.held {
            Some(held) => held.push((place, score, file)),
            None => self.rows.print(&Row { place: &place, score: &score, file: file.as_deref() })?,
        }
        Ok(())
    }

    /// Prints the rows that were held, worst first. Equal ones keep their order.
    pub fn finish(mut self) -> Result<()> {
        let mut held = self.held.unwrap_or_default();
        let quality = |score: &Score| score.quality.unwrap_or(f32::INFINITY);
        held.sort_by(|a, b| quality(&a.1).total_cmp(&quality(&b.1)));
        held.iter().try_for_each(|(place, score, file)| {
            self.rows.print(&Row { place, score, file: file.as_deref() })
        })
    }
}
