//! Times framescore and its native peers, and prints milliseconds as JSON for `bench/speed.py`.
//!
//! `speed FOLDER [GROUP...]` reads `phone.rgb` (1080×2400), `4k.rgb` (3840×2160) and `mobilenet.onnx` there.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};
use framescore::{
    Admission, ColorSpace, Dropped, Engine, Frame, Matrix, Model, MotionOptions, Options, PixelFormat, Range,
    Resize, Rotation, Scorer, Settings, Shutter, Stream, Submitted, Transfer,
};
use framescore_bench::libyuv::Libyuv;
use framescore_bench::pool::Pool;
use framescore_testkit::{Picture, models};

type Case<'a> = (&'static str, Box<dyn FnMut() -> Duration + 'a>);

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    black_box(work());
    started.elapsed()
}

fn percentile(times: &mut [Duration], percent: usize) -> f64 {
    times.sort();
    times[times.len() * percent / 100].as_secs_f64() * 1e3
}

/// The median of each case. They take turns in short bursts, so that a slow spell falls on all alike.
fn race(mut cases: Vec<Case>, results: &mut BTreeMap<&str, f64>) {
    let mut times = vec![Vec::new(); cases.len()];
    for _ in 0..20 {
        for ((_, case), times) in cases.iter_mut().zip(&mut times) {
            times.extend((0..16).map(|_| case()).skip(1));
        }
    }
    results.extend(cases.iter().zip(&mut times).map(|((name, _), times)| (*name, percentile(times, 50))));
}

/// The whole `Stream::submit` call, with the scoring thread woken and running between calls.
fn submit<'a>(name: &'static str, options: &Options, frame: impl Fn() -> Frame<'a> + 'a) -> Case<'a> {
    let stream = Stream::open(options).expect("the model opens");
    let case = move || {
        let time = timed(|| stream.submit(&frame()).expect("an open stream"));
        assert!(!stream.next().expect("a result").expect("a score").flags.unchanged);
        time
    };
    (name, Box::new(case))
}

/// The same call on a stream that judges motion and whose rate cap refuses the frame. They are stamped at 60 Hz.
fn seen<'a>(name: &'static str, pool: &'a Pool) -> Case<'a> {
    let options = Options::default().motion(MotionOptions::default()).admission(Admission::DropNew);
    let (stream, mut time) =
        (Stream::open(&options.max_fps(0.001)).expect("the model opens"), Duration::ZERO);
    stream.submit(&pool.frame().with_timestamp(time)).expect("an open stream");
    let case = move || {
        time += Duration::from_secs(1) / 60;
        let frame = pool.frame().with_timestamp(time);
        timed(|| assert_eq!(stream.submit(&frame), Ok(Submitted::Dropped(Dropped::RateCap))))
    };
    (name, Box::new(case))
}

/// The mean `submit` of a 60 Hz recording, in real time, as the Android sample scores it: 15 frames a second, and
/// motion from all. No frame repeats.
fn recording<'a>(name: &'static str, options: &Options, pool: &'a Pool) -> Case<'a> {
    const FRAMES: u32 = 4;
    let options = options.clone().motion(MotionOptions::default()).admission(Admission::DropNew);
    let stream = Stream::open(&options.max_fps(15.0)).expect("the model opens");
    let once = move |_| {
        let time = timed(|| stream.submit(&pool.frame()).expect("an open stream"));
        std::thread::sleep((Duration::from_secs(1) / 60).saturating_sub(time));
        time
    };
    (name, Box::new(move || (0..FRAMES).map(&once).sum::<Duration>() / FRAMES))
}

/// Sampling alone, into the slot of a model that costs nothing.
fn shrink<'a>(name: &'static str, resize: Resize, pool: &'a Pool) -> Case<'a> {
    let mut scorer =
        Scorer::open(&models::options(models::mean(224), |s| s.resize = Some(resize))).expect("opens");
    (name, Box::new(move || scorer.score(&pool.frame()).expect("a score").timing.submit))
}

fn score<'a>(
    name: &'static str,
    options: &Options,
    unchanged: bool,
    frame: impl Fn() -> Frame<'a> + 'a,
) -> Case<'a> {
    let mut scorer = Scorer::open(options).expect("the model opens");
    scorer.score(&frame()).expect("a score");
    let case =
        move || timed(|| assert_eq!(scorer.score(&frame()).expect("a score").flags.unchanged, unchanged));
    (name, Box::new(case))
}

fn pictures(path: &Path, width: usize, height: usize) -> Result<Vec<Picture>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes
        .chunks_exact(3 * width * height)
        .map(|rgb| Picture { width, height, rgb: rgb.to_vec() })
        .collect())
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("give the folder of frames")?);
    let wanted = |group: &str| std::env::args().len() == 2 || std::env::args().any(|name| name == group);
    let (phone, default) = (pictures(&folder.join("phone.rgb"), 1080, 2400)?, Options::default());
    let mut results = BTreeMap::new();
    let (rgba, nv12) = (Pool::new(&phone, PixelFormat::Rgba), Pool::new(&phone, PixelFormat::Nv12));

    // First, while the runtime has yet to be loaded.
    for name in ["first_open", "later_open"] {
        results.insert(name, percentile(&mut [timed(|| Scorer::open(&default)?.score(&rgba.frame()))], 50));
    }
    if wanted("submit") {
        let large = Pool::new(&pictures(&folder.join("4k.rgb"), 3840, 2160)?, PixelFormat::Rgba);
        let (mut copy, camera) = (vec![1; 1080 * 2400 * 4], ColorSpace::new(Matrix::Bt601, Range::Full));
        let mut copy_nv12 = vec![1; 1080 * 2400 * 3 / 2];
        let (p010, thumbnails) = (Pool::new(&phone, PixelFormat::P010), default.clone().thumbnails(480, 480));
        let hlg = ColorSpace::new(Matrix::Bt2020, Range::Limited).with_transfer(Transfer::Hlg);
        let page = default.clone().shutter(Shutter::page());
        let cases = vec![
            ("copy", Box::new(|| timed(|| black_box(&mut copy).copy_from_slice(rgba.bytes()))) as _),
            submit("submit_rgba", &default, || rgba.frame()),
            submit("submit_rotated", &default, || rgba.frame().with_rotation(Rotation::Clockwise90)),
            submit("submit_nv12", &default, || nv12.frame()),
            submit("submit_android", &default, || nv12.android_frame().with_color(camera)),
            submit("submit_page", &page, || nv12.android_frame().with_color(camera)),
            submit("submit_4k", &default, || large.frame()),
            submit("submit_hlg", &default, || p010.frame().with_color(hlg)),
            submit("submit_thumbnails", &thumbnails, || rgba.frame()),
            recording("recording_thumbnails", &thumbnails, &rgba),
            seen("seen_rgba", &rgba),
            (
                "copy_nv12",
                Box::new(|| timed(|| black_box(&mut copy_nv12).copy_from_slice(nv12.bytes()))) as _,
            ),
            seen("seen_nv12", &nv12),
        ];
        race(cases, &mut results);
    }
    if wanted("shrink") {
        let (mut for_rgba, mut for_nv12, mut resizer) = (Libyuv::load()?, Libyuv::load()?, Resizer::new());
        let mut small = Image::new(224, 224, PixelType::U8x4);
        let triangle =
            ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear)).use_alpha(false);
        let mut fir = || {
            let source = ImageRef::new(1080, 2400, rgba.bytes(), PixelType::U8x4).expect("a tight frame");
            resizer.resize(&source, &mut small, &triangle).expect("a resize");
        };
        let cases = vec![
            shrink("bilinear_rgba", Resize::Bilinear, &rgba),
            ("libyuv_rgba", Box::new(|| timed(|| for_rgba.shrink(&rgba))) as _),
            shrink("bilinear_nv12", Resize::Bilinear, &nv12),
            ("libyuv_nv12", Box::new(|| timed(|| for_nv12.shrink(&nv12))) as _),
            shrink("antialias_rgba", Resize::Antialias, &rgba),
            ("fast_image_resize", Box::new(|| timed(&mut fir)) as _),
        ];
        race(cases, &mut results);
    }
    if wanted("score") {
        let mut settings = Settings::imagenet();
        settings.resize = Some(Resize::Bilinear);
        let mobilenet =
            default.clone().model(Model::from_path(folder.join("mobilenet.onnx"))).settings(settings);
        let same = Pool::new(&phone[..1], PixelFormat::Rgba);
        let cases = vec![
            score("score_default", &default, false, || rgba.frame()),
            score("score_builtin", &default.clone().engine(Engine::Builtin), false, || rgba.frame()),
            score("score_unchanged", &default, true, || same.frame()),
            score("score_mobilenet", &mobilenet, false, || rgba.frame()),
        ];
        race(cases, &mut results);
    }
    if wanted("load") {
        for (names, steps) in
            [(["fast_model_p50", "fast_model_p99"], 0.0), (["slow_model_p50", "slow_model_p99"], 4e4)]
        {
            let options = models::options(models::slow(224, steps), |s| s.resize = Some(Resize::Bilinear));
            results.extend(names.into_iter().zip(under_load(&options, &rgba)?));
        }
        results.extend(["loaded_p50", "loaded_p99"].into_iter().zip(under_load(&default, &rgba)?));
        results.insert("idle_cpu", idle_cpu(&default, &rgba)?);
    }
    println!("{}", serde_json::to_string(&results)?);
    Ok(())
}

/// `submit` at 500 frames a second, which is more than the default model keeps up with.
fn under_load(options: &Options, pool: &Pool) -> Result<[f64; 2]> {
    let stream = Stream::open(options)?;
    let once = |_| {
        std::thread::sleep(Duration::from_millis(2));
        timed(|| stream.submit(&pool.frame()).expect("an open stream"))
    };
    let mut times: Vec<_> = (0..1500).map(once).collect();
    ensure!(stream.stats().inferences > 0, "the model never ran");
    Ok([50, 99].map(|percent| percentile(&mut times, percent)))
}

/// Milliseconds that the scoring thread runs in three seconds, once its last interval event is out.
fn idle_cpu(options: &Options, pool: &Pool) -> Result<f64> {
    let stream = Stream::open(options)?;
    stream.submit(&pool.frame())?;
    let run_time_after = |seconds| -> Result<f64> {
        std::thread::sleep(Duration::from_secs(seconds));
        let mut tasks = std::fs::read_dir("/proc/self/task")?.flatten().map(|task| task.path());
        let thread =
            tasks.find(|task| std::fs::read(task.join("comm")).is_ok_and(|name| name == b"framescore\n"));
        let stats = std::fs::read_to_string(thread.context("no scoring thread")?.join("schedstat"))?;
        Ok(stats.split(' ').next().unwrap_or_default().parse::<f64>()? / 1e6)
    };
    let before = run_time_after(2)?;
    Ok(run_time_after(3)? - before)
}
