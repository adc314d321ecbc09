//! Scores some frames on one engine, so that `inference.sh` can count its instructions.

use framescore::{Engine, Frame, Options, PixelFormat, Scorer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let engine = if arguments[1] == "builtin" { Engine::Builtin } else { Engine::OnnxRuntime };
    let mut scorer = Scorer::open(&Options::default().engine(engine))?;
    let frames = arguments[2].parse()?;
    for frame in 0..frames {
        // Each differs from the last, or the model would not be run again.
        let pixels: Vec<u8> = (0..64 * 64 * 4).map(|at| (at * (37 + frame)) as u8).collect();
        scorer.score(&Frame::packed(PixelFormat::Rgba, 64, 64, &pixels)?)?;
    }
    assert_eq!(scorer.stats().inferences, frames);
    Ok(())
}
