//! Rows on standard output, and files.

pub mod file;
mod maps;
mod print;
mod row;
mod rows;
mod series;
mod table;
mod units;

pub use file::Files;
pub use framescore::internal::clock;
pub use maps::Maps;
pub use print::{csv_path, print_csv, print_json};
pub use row::{Place, Row};
pub use rows::{Format, Rows};
pub use series::Series;
pub use table::finding;
pub use units::{mebibytes, shape};
