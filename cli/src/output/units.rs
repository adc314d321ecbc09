//! Sizes, shapes and times as people read them.

use std::time::Duration;

pub fn mebibytes(bytes: u64) -> String {
    format!("{:.2} MiB", bytes as f64 / f64::from(1 << 20))
}

/// "1×3×224×224".
pub fn shape(dims: &[usize]) -> String {
    dims.iter().map(usize::to_string).collect::<Vec<_>>().join("×")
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
