//! Times as people and JSON have them.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serializer};

pub(crate) fn serialize<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(duration.as_micros() as f64 / 1e6)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    f64::deserialize(deserializer).map(|seconds| Duration::from_micros((seconds * 1e6).round() as u64))
}

/// "1:02.500", or "1:01:02.500" from an hour on.
pub fn clock(time: Duration) -> String {
    let millis = (time.as_micros() + 500) / 1000;
    let (minutes, seconds) = (millis / 60_000, format!("{:02}.{:03}", millis / 1000 % 60, millis % 1000));
    match minutes / 60 {
        0 => format!("{minutes}:{seconds}"),
        hours => format!("{hours}:{:02}:{seconds}", minutes % 60),
    }
}
