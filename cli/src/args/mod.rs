//! The commands, and the flags that several of them share.

mod input;
mod model;
pub mod values;

use clap::{Parser, Subcommand, ValueEnum};
pub use input::{InputArgs, RawFormat};
pub use model::{EngineArgs, ModelArgs, SettingsArgs, open_scorer, opening};

use crate::commands::{bench, best, inspect, pack, report, score, soak, summary};

/// Scores the quality of images, videos and raw frames.
#[derive(Parser)]
#[command(name = "framescore", version)]
#[command(
    after_help = "Exit status: 0 done, 1 a bad input, 2 a wrong call, 3 a failed gate, 130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Score every frame of images, folders, videos or raw frames
    Score(score::Args),
    /// Save the best distinct frames of a video or folder as PNG
    Best(best::Args),
    /// Write a self-contained HTML report on a video or folder
    Report(report::Args),
    /// Sum up each recording as JSON, and fail those that miss a gate
    Summary(summary::Args),
    /// Write an own model's settings into its ONNX file
    Pack(pack::Args),
    /// Show a model's inputs, outputs, settings and memory
    Inspect(inspect::Args),
    /// Time models on frames that differ and are not in the CPU's cache
    Bench(bench::Args),
    /// Check that memory and threads stay flat over a million frames
    Soak(soak::Args),
    /// Fetch ONNX Runtime if it is missing, and print its version
    Runtime,
    /// Print the completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// How rows are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Jsonl,
    Csv,
}

/// Arguments that parse but cannot work. Like those that do not parse, they exit with 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl std::fmt::Display for WrongCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}
