//! How a command can turn out, which decides the exit status.

/// How a command that ran to its end turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Done,
    GateFailed,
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

/// The flag that sets one of the library's options or limits.
pub fn flag(option: &str) -> String {
    match option {
        "best_every" => "--every".into(),
        "poor_quality" => "--poor-below".into(),
        _ => format!("--{}", option.replace('_', "-")),
    }
}

/// An error of the library's, with the flags of the options that it is about.
pub fn with_flags(error: &framescore::Error) -> String {
    let flags: Vec<_> = error.options().iter().map(|option| flag(option)).collect();
    if flags.is_empty() { error.to_string() } else { format!("{error} ({})", flags.join(", ")) }
}
