//! Arbitrary frames through every sampler, and arbitrary bytes through the metadata reader.

#![no_main]

use std::sync::{LazyLock, Mutex};

use framescore::{Fit, Options, Resize, Scorer, packed_settings};
use framescore_testkit::onnx::Graph;
use framescore_testkit::{Picture, arbitrary, models};

static PIXELS: LazyLock<Box<[u8]>> = LazyLock::new(|| Picture::noise(512, 512, 1).rgb.into());
static SCORERS: LazyLock<Mutex<[Scorer; 5]>> = LazyLock::new(|| {
    let own =
        |fit, resize| models::options(models::mean(19), |s| (s.fit, s.resize) = (Some(fit), Some(resize)));
    let options = [
        Options::default(),
        own(Fit::Stretch, Resize::Antialias),
        own(Fit::Stretch, Resize::Bilinear),
        own(Fit::Crop, Resize::Antialias),
        own(Fit::Letterbox, Resize::Bilinear),
    ];
    Mutex::new(options.map(|options| Scorer::open(&options).expect("ONNX Runtime is installed")))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match data {
        [5, model @ ..] => _ = packed_settings(model),
        [6, json @ ..] => {
            let json = format!(r#"{{"version":1,{}}}"#, String::from_utf8_lossy(json));
            _ = packed_settings(&Graph::default().metadata("framescore", &json).model());
        }
        [sampler @ 0..5, choices @ ..] => {
            arbitrary::sample(choices, &PIXELS, &mut SCORERS.lock().unwrap()[usize::from(*sampler)]);
        }
        _ => {}
    }
});
