//! The UniFFI surface behind the Kotlin and Swift packages: conversions only. Apps never see it.
//!
//! Numbers are signed because that is what the JVM has, and times are in nanoseconds. Choices cross by the
//! names that they have in JSON, so that a new one needs no change here. For what each call and field
//! means, see its namesake in the `framescore` crate.

mod error;
mod events;
mod frame;
mod info;
mod limits;
mod logging;
mod motion;
mod options;
mod score;
mod session;
mod stats;
mod summary;

use std::str::FromStr;
use std::time::Duration;

uniffi::setup_scaffolding!();

/// A choice that the app made by its name, if it made one.
fn chosen<T: FromStr<Err = framescore::Error>>(name: Option<String>) -> framescore::Result<Option<T>> {
    name.map(|name| name.parse()).transpose()
}

fn named(choice: Option<impl ToString>) -> Option<String> {
    choice.map(|choice| choice.to_string())
}

fn nanos(duration: Duration) -> i64 {
    i64::try_from(duration.as_nanos()).unwrap_or(i64::MAX)
}

/// A count, size or time from the app, which must not be negative.
fn unsigned<T: TryFrom<i64>>(what: &str, value: impl Into<i64>) -> framescore::Result<T> {
    let value = value.into();
    T::try_from(value).map_err(|_| {
        framescore::Error::argument(&[], format!("{what} cannot be {value}; it is negative or too large"))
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
        return Err(framescore::Error::argument(
            &[],
            format!(
                "the buffer holds {} values but the model gives {}; enlarge it",
                room.len(),
                values.len()
            ),
        ));
    }
    room.iter_mut().zip(values).for_each(|(bytes, value)| *bytes = value.to_ne_bytes());
    Ok(())
}
