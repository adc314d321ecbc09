//! One row for each scored frame, written as soon as it is made.

use std::borrow::Cow;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use framescore::{Defect, ModelInfo, Score};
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
}

impl Rows {
    pub fn new(format: Format, model: &ModelInfo) -> Self {
        Self { format, own_model: model.settings.is_some(), has_header: false }
    }

    pub fn print(&mut self, row: &Row) -> Result<()> {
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
                let cells = csv_cells(&json);
                if first {
                    print_csv(cells.iter().map(|(column, _)| column))?;
                }
                print_csv(cells.iter().map(|(_, cell)| cell))
            }
            Format::Table => {
                let header = if first { table::header(self.own_model) } else { String::new() };
                console::print(header + &table::line(row))
            }
        }
    }
}

fn csv_cells(row: &Json) -> Vec<(&'static str, String)> {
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
    cells.extend(row.file.as_deref().map(|file| ("file", csv_path(file))));
    cells
}
