//! The `framescore` command.

mod args;
mod commands;
mod console;
mod frame_store;
mod gate;
mod input;
mod outcome;
mod output;
mod process;
mod runtime;
mod scoring;
mod stop;
mod synthetic;

use std::process::ExitCode;

use anyhow::anyhow;
use clap::Parser;

use crate::commands::Cli;
use crate::outcome::{Verdict, WrongCall};

fn main() -> ExitCode {
    #[allow(unsafe_code)]
    // SAFETY: no other thread exists yet.
    unsafe {
        std::env::set_var("ORT_DISABLE_TELEMETRY", "1");
    }
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: ignoring a signal installs no handler. A write past `ulimit -f` then fails, and is cleaned up.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    let cli = Cli::parse();
    console::install();
    let result = std::panic::catch_unwind(|| {
        stop::on_ctrl_c()?;
        commands::run(cli.command)
    });
    console::end_progress();
    input::remove_spool();
    ExitCode::from(exit_status(result.unwrap_or_else(|_| Err(anyhow!("stopped early")))))
}

fn exit_status(result: anyhow::Result<Verdict>) -> u8 {
    match &result {
        _ if stop::interrupted() => return 130,
        Err(error) if error.is::<WrongCall>() => {
            console::error(error);
            return 2;
        }
        Err(error) if console::is_closed_pipe(error) => {}
        Err(error) => console::error(error),
        Ok(_) => {}
    }
    match result {
        _ if console::has_errors() => 1,
        Ok(Verdict::GateFailed) => 3,
        _ => 0,
    }
}
