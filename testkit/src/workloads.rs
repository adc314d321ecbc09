//! The workloads in which other libraries' memory crept, with stand-in models of the same shape.

use framescore::{Frame, Options, PixelFormat, Post, Rect, Scorer, Settings, Stream};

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
    let (model_bytes, options) = (model.len(), models::options(model, |s| s.post = Some(Post::Argmax)));
    let frame = RawFrame::new(&Picture::screen(360, 640, 1), PixelFormat::Bgra);
    let cycle = |_| {
        let (before, stream) = (resident_bytes() as f64, open(&options));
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
