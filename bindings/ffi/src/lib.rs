//! The UniFFI surface behind the Kotlin and Swift packages: conversions only. Apps never see it.
//!
//! Numbers are signed because that is what the JVM has, and times are in nanoseconds. For what each call
//! and field means, see its namesake in the `framescore` crate.

mod error;
mod frame;
mod info;
mod listener;
mod logging;
mod motion;
mod options;
mod score;
mod scorer;
mod stats;
mod stream;
mod summary;

use std::time::Duration;

uniffi::setup_scaffolding!();

/// Declares an enum with the same variants as one of the core's, and the conversions both ways. It stops compiling
/// when the core gains a variant: the match must be exhaustive, or else as long as the core's list of them `all`.
macro_rules! mirror {
    ($name:ident = $core:ident { $($variant:ident),+ } $(, all: $all:ident)?) => {
        #[derive(Clone, Copy, Debug, uniffi::Enum)]
        pub enum $name { $($variant),+ }

        impl From<$name> for framescore::$core {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant),+ }
            }
        }

        impl From<framescore::$core> for $name {
            fn from(value: framescore::$core) -> Self {
                #[allow(dead_code)]
                const MIRRORED: usize = [$($name::$variant),+].len();
                match value {
                    $(framescore::$core::$variant => Self::$variant,)+
                    $(_ => {
                        const { assert!(MIRRORED == framescore::$core::$all.len(), "a variant is not mirrored") };
                        unreachable!()
                    })?
                }
            }
        }
    };
}
pub(crate) use mirror;

fn nanos(duration: Duration) -> i64 {
    i64::try_from(duration.as_nanos()).unwrap_or(i64::MAX)
}

/// A count, size or time from the app, which must not be negative.
fn unsigned<T: TryFrom<i64>>(what: &str, value: impl Into<i64>) -> framescore::Result<T> {
    let value = value.into();
    T::try_from(value).map_err(|_| {
        framescore::Error::InvalidArgument(format!("{what} cannot be {value}; it is negative or too large"))
    })
}

fn size(width: i32, height: i32) -> framescore::Result<(u32, u32)> {
    Ok((unsigned("a width", width)?, unsigned("a height", height)?))
}

fn duration(what: &str, nanos: i64) -> framescore::Result<Duration> {
    unsigned(what, nanos).map(Duration::from_nanos)
}

/// Copies values into a caller's buffer as floats in the machine's byte order.
fn copy_values(values: &[f32], out: &mut [u8]) -> framescore::Result<()> {
    let room = out.as_chunks_mut::<4>().0;
    if room.len() < values.len() {
        return Err(framescore::Error::InvalidArgument(format!(
            "the buffer holds {} values but the model gives {}; enlarge it",
            room.len(),
            values.len()
        )));
    }
    room.iter_mut().zip(values).for_each(|(bytes, value)| *bytes = value.to_ne_bytes());
    Ok(())
}
