//! One module for each command.

mod bench;
mod best;
mod capture;
mod inspect;
mod pack;
mod report;
mod score;
mod soak;
mod summary;

use anyhow::Result;
use clap::{Arg, CommandFactory, Parser, Subcommand};

use crate::args::heading;
use crate::outcome::Verdict;
use crate::{console, runtime};

/// Scores the quality of images, videos and raw frames.
#[derive(Parser)]
#[command(name = "framescore", version, max_term_width = 110, mut_subcommands(shorten_help))]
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
    ///
    /// Each row has a quality from 0 to 1, where higher is better, and says what is wrong with the frame.
    /// Rows go to standard output, and messages to standard error.
    #[command(after_help = examples(&["score photos --sort quality", "score clip.mp4 --format jsonl > scores.jsonl"]))]
    Score(score::Args),
    /// Save the best distinct frames of a video or folder as PNG
    ///
    /// From a video it takes frames that are sharp, settled and filled with content, and a new scene before a
    /// second take on the same one. It saves them at full resolution and prints their rows.
    #[command(after_help = examples(&["best clip.mp4 -n 5 --out thumbnails"]))]
    Best(best::Args),
    /// Run the auto-capture shutter over a video, and say why it waits
    ///
    /// Each frame's row has the shutter's hint, such as hold_still, or its progress through the hold, or says
    /// that it fired.
    #[command(after_help = examples(&["capture pages.mp4 --out taken"]))]
    Capture(capture::Args),
    /// Write one HTML page: a video's timeline, or a gallery of a folder, worst first
    ///
    /// A video's page has a verdict, its quality and picture rate over time, and its best and worst frames. A
    /// folder's page has every file with its quality and main fault, filters by fault, and the rejects' paths
    /// to copy. A reject has a quality below --poor-below, or misses a limit of the gate. The page needs no
    /// other file and no network.
    #[command(after_help = examples(&["report photos -o photos.html --poor-below 0.5", "report clip.mp4 -o clip.html --max-frozen 1"]))]
    Report(report::Args),
    /// Sum up each recording as JSON, and fail those that miss a gate
    ///
    /// Each file gives one line, with its quality, its black, blank, still and poor stretches, its freezes
    /// and its picture rate. A file that is damaged never passes.
    #[command(after_help = examples(&["summary recordings --max-frozen 1 --min-fps 20"]))]
    Summary(summary::Args),
    /// Write an own model's settings into its ONNX file
    ///
    /// The packed file then needs no flags, here or in an app.
    #[command(after_help = examples(&["pack model.onnx -o packed.onnx --mean 0.5 --std 0.5"]))]
    Pack(pack::Args),
    /// Show a model's inputs, outputs, settings and memory
    #[command(after_help = examples(&["inspect packed.onnx --image cat.jpg --save view.png"]))]
    Inspect(inspect::Args),
    /// Time models on frames that differ and are not in the CPU's cache
    #[command(after_help = examples(&["bench --raw nv12 --size 1920x1080"]))]
    Bench(bench::Args),
    /// Check that memory and threads stay flat over a million frames
    #[command(hide = true)]
    Soak(soak::Args),
    /// Fetch ONNX Runtime if it is missing, and print its version
    ///
    /// It is looked for in ORT_DYLIB_PATH, or else beside the executable, in the cache and on the system.
    /// Fetching needs Python and pip.
    Runtime,
    /// Print the completion script for a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

fn examples(calls: &[&str]) -> String {
    calls.iter().fold("For example:".into(), |text, call| text + "\n  framescore " + call)
}

/// Leaves an own model's flags to `--help`, except in `pack`, which is about nothing else.
fn shorten_help(command: clap::Command) -> clap::Command {
    let is_own = |flag: &Arg| flag.get_help_heading() == Some(heading::OWN_MODEL);
    if command.get_name() == "pack" || !command.get_arguments().any(is_own) {
        return command;
    }
    let examples = command.get_after_help().cloned().unwrap_or_default();
    command
        .mut_args(|flag| if is_own(&flag) { flag.hide_short_help(true) } else { flag })
        .after_help(format!("{examples}\n\n--help says more, and lists the flags for an own model."))
        .after_long_help(examples)
}

pub fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Summary(args) => return summary::run(&args),
        Command::Score(args) => score::run(&args),
        Command::Best(args) => best::run(&args),
        Command::Capture(args) => capture::run(&args),
        Command::Report(args) => return report::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Soak(args) => soak::run(&args),
        Command::Runtime => console::print(format!("{}\n", runtime::ensure()?)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "framescore", &mut script);
            console::print(script)
        }
    }?;
    Ok(Verdict::Done)
}
