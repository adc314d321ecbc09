//! Arbitrary frames through every sampler, arbitrary recordings through the clock and the timeline, from a
//! file and live, and arbitrary bytes through the metadata reader.

#![no_main]

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use framescore::internal::packed_settings;
use framescore::{Fit, MotionOptions, Options, Resize, Scorer, Shutter};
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
        own(Fit::Crop, Resize::Bicubic),
        own(Fit::Letterbox, Resize::Bilinear),
    ];
    Mutex::new(options.map(|options| Scorer::open(&options).expect("ONNX Runtime is installed")))
});
static WATCHERS: LazyLock<Mutex<[Scorer; 2]>> = LazyLock::new(|| {
    let capturing = Options::default().shutter(Shutter::page()).best_every(Duration::from_secs(1));
    let options = [models::options(models::mean(19), |_| {}), capturing.thumbnails(16, 16)];
    let open = |options: Options| Scorer::open(&options.motion(MotionOptions::default()));
    Mutex::new(options.map(|options| open(options).expect("ONNX Runtime is installed")))
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match data {
        [5, model @ ..] => _ = packed_settings(model),
        [6, json @ ..] => {
            let json = format!(r#"{{"version":1,{}}}"#, String::from_utf8_lossy(json));
            _ = packed_settings(&Graph::default().metadata("framescore", &json).model());
        }
        [watcher @ 7..9, choices @ ..] => {
            arbitrary::record(choices, &PIXELS, &mut WATCHERS.lock().unwrap()[usize::from(watcher - 7)]);
        }
        #[cfg(fuzzing)]
        [9, choices @ ..] => _ = framescore::internal::play_live(choices),
        [sampler @ 0..5, choices @ ..] => {
            arbitrary::sample(choices, &PIXELS, &mut SCORERS.lock().unwrap()[usize::from(*sampler)]);
        }
        _ => {}
    }
});
