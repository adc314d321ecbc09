//! The workloads in which other libraries' memory crept, with stand-in models of the same shape.

use std::time::Duration;

use framescore::{
    Frame, MotionOptions, Options, PixelFormat, Post, Rect, Score, Scorer, Settings, Shutter, Stream,
};

use crate::{Picture, RawFrame, anonymous_bytes, models, resident_bytes, thread_count};

#[derive(Clone, Copy, Debug)]
pub enum Workload {
    /// A two-class model on a cropped screen, live, from RGBA and YUV in turn; the second score is taken.
    ScreenClassifier,
    /// A dense map for every camera frame, min-max normalised into a reused buffer.
    CameraDepth,
    /// Argmax per pixel over a stack of 16-bit grey slices, none dropped.
    SliceSegmentation,
}

/// What a run added to the process after its first tenth.
#[derive(Debug)]
pub struct Growth {
    pub bytes: i64,
    /// The part of `bytes` that is not pages of code or other files.
    pub anonymous: i64,
    pub threads: i64,
}

impl Workload {
    pub const ALL: [Self; 3] = [Self::ScreenClassifier, Self::CameraDepth, Self::SliceSegmentation];

    /// Panics unless the model really ran `inferences` times and every result was in range.
    pub fn run(self, inferences: usize) -> Growth {
        let frames = |formats: &[PixelFormat]| -> Vec<RawFrame> {
            (0..)
                .zip(formats.repeat(2))
                .map(|(seed, format)| RawFrame::new(&Picture::screen(180, 320, seed), format))
                .collect()
        };
        let (growth, stats) = match self {
            Self::ScreenClassifier => {
                let stream = open(&models::options(models::classifier(48, [3, 8, 2]), |settings| {
                    *settings = Settings::imagenet();
                    (settings.post, settings.index) = (Some(Post::Softmax), Some(1));
                }));
                let growth = measure(inferences, &frames(&[PixelFormat::Rgba, PixelFormat::Nv21]), |frame| {
                    stream
                        .submit(&frame.with_crop(Rect { x: 5, y: 21, width: 170, height: 280 }).unwrap())
                        .unwrap();
                    let score = stream.next().unwrap().unwrap();
                    assert!(
                        score.quality == Some(score.values[1])
                            && (score.values[0] + score.values[1] - 1.0).abs() < 1e-5
                    );
                });
                (growth, stream.stats())
            }
            Self::CameraDepth => {
                let stream =
                    open(&models::options(models::dense(48, [3, 8, 1]), |s| s.post = Some(Post::MinMax)));
                let mut map = vec![0.0; 48 * 48];
                let growth = measure(inferences, &frames(&[PixelFormat::Nv12]), |frame| {
                    stream.submit(&frame).unwrap();
                    stream.next_into(&mut map).unwrap().unwrap().unwrap();
                    assert!(map.contains(&0.0) && map.contains(&1.0));
                });
                (growth, stream.stats())
            }
            Self::SliceSegmentation => {
                let options = models::options(models::dense(48, [1, 8, 4]), |s| s.post = Some(Post::Argmax));
                let (mut scorer, mut classes) = (Scorer::open(&options).unwrap(), vec![0.0; 48 * 48]);
                let growth = measure(inferences, &frames(&[PixelFormat::Gray16]), |frame| {
                    scorer.score_into(&frame, &mut classes).unwrap();
                    assert!(classes.iter().all(|&class| class < 4.0));
                });
                (growth, scorer.stats())
            }
        };
        assert_eq!((stats.inferences, stats.dropped), (inferences as u64, 0));
        growth
    }
}

/// One of the two ways to have frames scored.
#[derive(Clone, Copy, Debug)]
pub enum WayIn {
    Scorer,
    Stream,
}

impl WayIn {
    /// A recording at 30 frames a second on a tiny model, with motion, best frames, a shutter and a black
    /// interval every few seconds. Panics unless the model really ran on each frame and gave its mean.
    pub fn record(self, inferences: usize) -> Growth {
        let levels: Vec<u8> = (0..20).map(|i| i % 2).chain((20..=250).step_by(2)).collect();
        let frames = levels.iter().zip([PixelFormat::Rgba, PixelFormat::Gray].iter().cycle());
        // Two halves either side of the level, since a flat picture is blank and never among the best.
        let picture = |level: u8| {
            let spread = level.min(255 - level).min(20);
            Picture::from_fn(16, 16, |x, _| [if x < 8 { level - spread } else { level + spread }; 3])
        };
        let frames: Vec<_> = frames.map(|(&level, &format)| RawFrame::new(&picture(level), format)).collect();
        let options = models::options(models::mean(4), |_| {}).live(false).thumbnails(8, 8);
        let options = options.motion(MotionOptions::default()).shutter(Shutter::default());
        let play = |score: &mut dyn FnMut(&Frame) -> Score| {
            let mut index = 0;
            measure(inferences, &frames, |frame| {
                let found = score(&frame.with_timestamp(Duration::from_secs(index as u64) / 30)).values[0];
                assert!((255.0 * found - f32::from(levels[index % levels.len()])).abs() < 0.5, "{found}");
                index += 1;
            })
        };
        let (growth, stats, summary) = match self {
            Self::Scorer => {
                let mut scorer = Scorer::open(&options).unwrap();
                (play(&mut |frame| scorer.score(frame).unwrap()), scorer.stats(), scorer.summary())
            }
            Self::Stream => {
                let stream = open(&options);
                let growth = play(&mut |frame| {
                    stream.submit(frame).unwrap();
                    stream.next().unwrap().unwrap()
                });
                (growth, stream.stats(), stream.summary())
            }
        };
        assert_eq!([stats.submitted, stats.inferences, summary.frames], [inferences as u64; 3]);
        assert!(!summary.intervals.is_empty() && !summary.best.is_empty(), "{summary:?}");
        growth
    }
}

fn open(options: &Options) -> Stream {
    Stream::open(options).expect("the stand-in model opens")
}

fn measure(count: usize, frames: &[RawFrame], mut score: impl FnMut(Frame)) -> Growth {
    let mut run = |range: std::ops::Range<usize>| {
        range.for_each(|i| score(frames[i % frames.len()].frame()));
        (resident_bytes() as i64, thread_count() as i64, anonymous_bytes() as i64)
    };
    let (warm, end) = (run(0..count / 10), run(count / 10..count));
    Growth { bytes: end.0 - warm.0, threads: end.1 - warm.1, anonymous: end.2 - warm.2 }
}

#[derive(Debug)]
pub struct Cycles {
    pub model_bytes: usize,
    /// Resident bytes after the last cycle, less those after the fifth.
    pub growth_after_five: i64,
    /// The smallest share of what opening took that closing gave back, from the second cycle on.
    pub least_returned: f64,
}

/// Loads a segmentation model of two layers `width` wide, scores a BGRA frame and releases it, `count` times.
pub fn cycles(width: i64, count: usize) -> Cycles {
    let model = models::dense(8, [3, width, width]);
    cycles_of(&models::options(model, |s| s.post = Some(Post::Argmax)), count)
}

/// As [`cycles`], for any model and engine.
pub fn cycles_of(options: &Options, count: usize) -> Cycles {
    let model_bytes = open(options).memory().model as usize;
    let frame = RawFrame::new(&Picture::screen(360, 640, 1), PixelFormat::Bgra);
    let cycle = |_| {
        let (before, stream) = (resident_bytes() as f64, open(options));
        stream.submit(&frame.frame()).unwrap();
        stream.next().unwrap().unwrap();
        let open = resident_bytes() as f64;
        drop(stream);
        let after = resident_bytes();
        (after as i64, (open - after as f64) / (open - before))
    };
    let cycles: Vec<_> = (0..count).map(cycle).collect();
    let least_returned = cycles[1..].iter().map(|cycle| cycle.1).fold(f64::MAX, f64::min);
    Cycles { model_bytes, growth_after_five: cycles[count - 1].0 - cycles[4].0, least_returned }
}
