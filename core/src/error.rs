//! What can go wrong, sorted by what the caller can do about it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Every message gives the fact, the numbers and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The frame's size, strides, buffers or crop do not fit together.
    #[error("{0}")]
    InvalidFrame(String),
    /// An option or argument is out of range.
    #[error("{0}")]
    InvalidArgument(Message),
    /// The model cannot be read or run, or it fails its reference check.
    #[error("{0}")]
    Model(String),
    /// A setting is missing, or contradicts the model or another setting.
    #[error("{0}")]
    Settings(Message),
    /// The model and its buffers need more memory than the budget allows.
    #[error(
        "scoring needs at least {needed} bytes but the memory budget is {budget} bytes; \
         raise the budget, or use a smaller model or input size, or fewer or smaller thumbnails"
    )]
    MemoryBudget {
        /// Bytes needed, as [`Memory::total`](crate::Memory::total) counts them.
        needed: u64,
        /// Bytes allowed.
        budget: u64,
    },
    /// The engine is missing or too old, or cannot start.
    #[error("{0}")]
    Runtime(String),
    /// The model failed on one frame. The next frame may succeed.
    #[error("{0}")]
    Inference(String),
    /// The scorer or stream was closed.
    #[error("this scorer is closed; open a new one to score more frames")]
    Closed,
    /// A fault in framescore itself.
    #[error("framescore failed internally, please report it: {0}")]
    Internal(String),
}

/// The text of an [`Error`] that may be about [options](Error::options).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    text: String,
    options: Vec<&'static str>,
}

impl std::ops::Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl std::fmt::Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.fmt(f)
    }
}

impl Error {
    /// The options or settings to change, by their names in this crate, such as `input_size`.
    pub fn options(&self) -> &[&'static str] {
        match self {
            Self::InvalidArgument(message) | Self::Settings(message) => &message.options,
            Self::MemoryBudget { .. } => &["memory_budget"],
            _ => &[],
        }
    }

    #[doc(hidden)]
    pub fn argument(options: &[&'static str], text: impl Into<String>) -> Self {
        Self::InvalidArgument(Message { text: text.into(), options: options.into() })
    }

    #[doc(hidden)]
    pub fn settings(options: &[&'static str], text: impl Into<String>) -> Self {
        Self::Settings(Message { text: text.into(), options: options.into() })
    }

    pub(crate) fn untimed() -> Self {
        Self::InvalidFrame(
            "a frame that is only seen has no timestamp; give it the time of its capture".into(),
        )
    }
}

/// A frame that was submitted, and on which the model failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("frame {sequence} failed: {error}")]
#[non_exhaustive]
pub struct Failure {
    /// The frame's sequence number.
    pub sequence: u64,
    /// The frame's timestamp.
    pub timestamp: Duration,
    /// The cause.
    pub error: Error,
}

/// Runs `work`, turning a panic into [`Error::Internal`].
pub(crate) fn guard<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic without a message");
        Err(Error::Internal(text.to_owned()))
    })
}

/// Locks through poisoning: after a caught panic, `close` and the statistics must still work.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes 215007 as "215,007".
pub(crate) fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}
