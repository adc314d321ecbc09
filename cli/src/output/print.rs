//! Lines of JSON and CSV on standard output.

use anyhow::Result;
use serde::Serialize;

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
    if formula && path != console::STDIN { format!("./{path}") } else { path.into() }
}
