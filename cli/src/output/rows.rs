//! One row for each scored frame, written as soon as it is made.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use framescore::{Areas, Defect, ModelInfo, Score};
use serde::Serialize;

use super::print::{csv_path, print_csv, print_json};
use super::row::Row;
use super::table;
use crate::console;

/// How rows are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Jsonl,
    Csv,
}

#[derive(Serialize)]
struct Json<'a> {
    source: Cow<'a, str>,
    frame: u64,
    time_s: Option<f64>,
    #[serde(flatten)]
    score: &'a Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
}

pub struct Rows {
    format: Format,
    own_model: bool,
    has_header: bool,
    has_files: bool,
    /// Standard output has failed, and the work goes on for the files' sake.
    is_cut_off: bool,
}

impl Rows {
    pub fn new(format: Format, model: &ModelInfo) -> Self {
        Self {
            format,
            own_model: model.settings.is_some(),
            has_header: false,
            has_files: false,
            is_cut_off: false,
        }
    }

    /// For a command that saves files. CSV has its `file` column though only some rows have one, and a reader
    /// that has seen enough, as `head` does, costs none of the files.
    pub fn with_files(self) -> Self {
        Self { has_files: true, ..self }
    }

    pub fn print(&mut self, row: &Row) -> Result<()> {
        if self.is_cut_off {
            return Ok(());
        }
        match self.write(row) {
            Err(fault) if self.has_files => {
                self.is_cut_off = true;
                if !console::is_closed_pipe(&fault) {
                    console::error(fault);
                }
                Ok(())
            }
            written => written,
        }
    }

    fn write(&mut self, row: &Row) -> Result<()> {
        let Row { place, score, file } = *row;
        let first = !std::mem::replace(&mut self.has_header, true);
        let json = Json {
            source: place.source.to_string_lossy(),
            frame: place.frame,
            time_s: place.time.map(|time| time.as_nanos() as f64 / 1e9),
            score,
            file: file.map(Path::to_string_lossy),
        };
        match self.format {
            Format::Jsonl => print_json(&json),
            Format::Csv => {
                let cells = csv_cells(&json, self.has_files);
                if first {
                    print_csv(cells.iter().map(|(column, _)| column))?;
                }
                print_csv(cells.iter().map(|(_, cell)| cell))
            }
            Format::Table => {
                let header = if first { table::header(row, self.own_model) } else { String::new() };
                console::print(header + &table::line(row))
            }
        }
    }
}

fn csv_cells(row: &Json, has_files: bool) -> Vec<(String, String)> {
    fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
        items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
    }
    let score = row.score;
    let mut cells = vec![
        ("source", csv_path(&row.source)),
        ("frame", row.frame.to_string()),
        ("time_s", spaced(row.time_s)),
        ("quality", spaced(score.quality)),
    ];
    let levels = score.defects.unwrap_or_default().iter().map(|(_, level)| score.defects.and(Some(level)));
    cells.extend(Defect::ALL.iter().zip(levels).map(|(defect, level)| (defect.name(), spaced(level))));
    cells.extend([
        ("change", spaced(score.change)),
        ("flags", spaced(score.flags.names())),
        ("values", spaced(&score.values)),
        ("shape", spaced(score.shape.iter())),
    ]);
    cells.extend(row.file.as_deref().or(has_files.then_some("")).map(|file| ("file", csv_path(file))));
    // Scripts count columns, so each release's come after those of the one before.
    let shares =
        Areas::NAMES.iter().map(|&name| (name, spaced(score.areas.and_then(|areas| areas.get(name)))));
    let mut cells: Vec<_> =
        cells.into_iter().chain(shares).map(|(column, cell)| (column.into(), cell)).collect();
    if let Some(tiles) = &score.tiles {
        let size = [("columns", tiles.columns().to_string()), ("rows", tiles.rows().to_string())];
        let grids = Areas::NAMES.iter().map(|&name| (name, spaced(tiles.shares(name))));
        cells.extend(size.into_iter().chain(grids).map(|(name, cell)| (format!("tiles_{name}"), cell)));
    }
    if let Some(guidance) = score.guidance {
        cells.extend([
            ("hint".into(), spaced(guidance.hint)),
            ("progress".into(), guidance.progress.to_string()),
            ("fired".into(), guidance.fired.to_string()),
            ("awaits_new_scene".into(), guidance.awaits_new_scene.to_string()),
        ]);
    }
    cells
}
