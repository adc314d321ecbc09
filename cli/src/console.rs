//! Standard error: messages and the progress bar.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{LazyLock, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

/// The path that stands for standard input.
pub const STDIN: &str = "-";

const STEPS: u64 = 1000;

static HAS_ERRORS: AtomicBool = AtomicBool::new(false);
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| ProgressBar::new(STEPS).with_style(style("{wide_msg}")));

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

/// Routes the library's warnings, and any panic, to plain messages.
pub fn install() {
    if log::set_logger(&Warnings).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    std::panic::set_hook(Box::new(|panic| {
        let cause = printable(panic.payload_as_str().unwrap_or_default());
        // Past the bar, whose lock the panicking thread may hold.
        _ = writeln!(std::io::stderr(), "error: framescore failed internally, please report it: {cause}");
    }));
}

struct Warnings;

impl log::Log for Warnings {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("framescore")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            warn(record.args());
        }
    }

    fn flush(&self) {}
}

pub fn say(message: impl Display) {
    let lines: String = message.to_string().lines().map(|line| printable(line) + "\n").collect();
    // With standard error gone there is nowhere left to complain.
    BAR.suspend(|| _ = std::io::stderr().write_all(lines.as_bytes()));
}

/// Says each warning once, since a model may be opened many times.
pub fn warn(warning: impl Display) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.to_string()) {
        say(format_args!("warning: {warning}"));
    }
}

/// Reports a fault, which makes the exit status 1 even if the command goes on.
pub fn error(error: impl Display) {
    HAS_ERRORS.store(true, SeqCst);
    say(format_args!("error: {error:#}"));
}

pub fn has_errors() -> bool {
    HAS_ERRORS.load(SeqCst)
}

/// `text` with whatever a terminal would obey, or that reverses the line, written as an escape.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// A path as a person should read it, on one line.
pub fn name(path: &Path) -> String {
    if path == STDIN { "standard input".into() } else { printable(&path.to_string_lossy()) }
}

/// Shows how far the work is, from 0 to 1 if that is known. Only a terminal sees it.
pub fn progress(share: Option<f64>, message: impl Display) {
    static HAS_BAR: AtomicBool = AtomicBool::new(false);
    if BAR.is_hidden() {
        return;
    }
    if let Some(share) = share {
        if !HAS_BAR.swap(true, SeqCst) {
            BAR.set_style(style("{bar:24} {percent:>3}% {wide_msg}"));
        }
        BAR.set_position((share.clamp(0.0, 1.0) * STEPS as f64) as u64);
    }
    BAR.set_message(message.to_string());
}

pub fn end_progress() {
    BAR.finish_and_clear();
}

/// Writes whole lines to standard output at once, clear of the bar.
pub fn print(lines: impl AsRef<[u8]>) -> anyhow::Result<()> {
    static SHARES_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::io::stdout().is_terminal());
    let write = || std::io::stdout().write_all(lines.as_ref());
    let written = if *SHARES_TERMINAL { BAR.suspend(write) } else { write() };
    anyhow::Context::context(written, "cannot write to standard output")
}

/// Whether the reader of standard output has seen enough, as `head` does.
pub fn is_closed_pipe(fault: &anyhow::Error) -> bool {
    fault.downcast_ref().map(std::io::Error::kind) == Some(std::io::ErrorKind::BrokenPipe)
}
