//! Rust's side of the Kotlin and Swift benchmarks, which start it and take turns with it frame by frame.
//!
//! Its input is eight 1080×2400 RGBA frames, and then a byte for each turn. In a turn it submits the next frame, waits
//! for the score, and prints how many nanoseconds `submit` took.

use std::io::{Read, stdin};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use framescore::{Frame, Options, PixelFormat, Stream};

const WIDTH: u32 = 1080;
const HEIGHT: u32 = 2400;

fn main() -> Result<()> {
    let mut frames = vec![vec![0; (4 * WIDTH * HEIGHT) as usize]; 8];
    frames.iter_mut().try_for_each(|frame| stdin().read_exact(frame)).context("give it eight frames")?;
    let stream = Stream::open(&Options::default())?;
    for (turn, bytes) in stdin().lock().bytes().zip(frames.iter().cycle()) {
        turn?;
        let started = Instant::now();
        stream.submit(&Frame::packed(PixelFormat::Rgba, WIDTH, HEIGHT, bytes)?)?;
        let took = started.elapsed();
        ensure!(!stream.next().context("the stream closed")??.flags.unchanged, "the frames must differ");
        println!("{}", took.as_nanos());
    }
    Ok(())
}
