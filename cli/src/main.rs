//! The `framescore` command.

mod args;
mod commands;
mod console;
mod flags;
mod gate;
mod input;
mod outcome;
mod output;
mod process;
mod runtime;
mod scoring;
mod shelf;
mod stop;
mod synthetic;

use std::io;
use std::process::ExitCode;

use anyhow::anyhow;
use clap::{CommandFactory, Parser};

use crate::commands::Cli;
use crate::outcome::{Verdict, WrongCall};

fn main() -> ExitCode {
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet.
    unsafe {
        std::env::set_var("ORT_DISABLE_TELEMETRY", "1");
    }
    let cli = Cli::parse();
    flags::learn(&Cli::command());
    console::install();
    let result = std::panic::catch_unwind(|| {
        stop::on_ctrl_c()?;
        commands::run(cli.command)
    });
    console::end_progress();
    ExitCode::from(exit_status(result.unwrap_or_else(|_| Err(anyhow!("stopped early")))))
}

fn exit_status(result: anyhow::Result<Verdict>) -> u8 {
    match &result {
        _ if stop::interrupted() => return 130,
        Err(error) if error.is::<WrongCall>() => {
            console::error(error);
            return 2;
        }
        // Whoever read the rows has seen enough, as `head` does.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => {}
        Err(error) => console::error(error),
        Ok(_) => {}
    }
    match result {
        _ if console::has_errors() => 1,
        Ok(Verdict::GateFailed) => 3,
        _ => 0,
    }
}
