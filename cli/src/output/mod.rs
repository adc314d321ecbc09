//! Rows on standard output, and files.

pub mod file;
mod maps;
mod rows;
mod table;

use anyhow::Result;
pub use maps::Maps;
pub use rows::{Place, Row, Rows};
use serde::Serialize;
pub use table::{clock, finding};

use crate::console;

pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    console::print(line)
}

pub fn print_csv<T: AsRef<[u8]>>(cells: impl IntoIterator<Item = T>) -> Result<()> {
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(cells)?;
    console::print(line.into_inner()?)
}

/// A path for a CSV cell. A spreadsheet would run `=cmd.png`, but not `./=cmd.png`, which is the same file.
pub fn csv_path(path: &str) -> String {
    let formula = path.trim_start().starts_with(['=', '+', '-', '@']) || path.starts_with(['\t', '\r']);
    if formula && path != crate::input::STDIN { format!("./{path}") } else { path.into() }
}

pub fn mebibytes(bytes: u64) -> String {
    format!("{:.2} MiB", bytes as f64 / f64::from(1 << 20))
}

/// "1×3×224×224".
pub fn shape(dims: &[usize]) -> String {
    dims.iter().map(usize::to_string).collect::<Vec<_>>().join("×")
}
