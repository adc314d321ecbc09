//! The Rust side of the bindings' benchmarks: prints the median time of `submit`, in microseconds.
//!
//! It cycles through eight 1080×2400 RGBA frames, which together outgrow the cache, and waits for each
//! score before the next `submit`. The frames are read back to back from the file given, or else made here.

use std::error::Error;
use std::time::Instant;

use framescore::{Frame, Options, PixelFormat, Stream};
use framescore_testkit::{Picture, RawFrame};

const SUBMITS: usize = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let made = |seed| RawFrame::new(&Picture::screen(1080, 2400, seed), PixelFormat::Rgba).bytes();
    let frames = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read(path)?,
        None => (0..8).flat_map(made).collect(),
    };
    let stream = Stream::open(&Options::default())?;
    let mut times = Vec::new();
    for pixels in frames.chunks(1080 * 2400 * 4).cycle().take(SUBMITS) {
        let started = Instant::now();
        stream.submit(&Frame::packed(PixelFormat::Rgba, 1080, 2400, pixels)?)?;
        times.push(started.elapsed());
        stream.next().transpose()?;
    }
    times.sort();
    println!("{:.1}", times[SUBMITS / 2].as_secs_f64() * 1e6);
    Ok(())
}
