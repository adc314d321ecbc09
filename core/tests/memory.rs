//! Memory and threads stay flat. These are short runs of what `cargo xtask bench memory` does at length.
//!
//! They measure the whole process, so they run one after another in a single test.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::time::Duration;

use framescore::{Error, Fit, MotionOptions, Options, PixelFormat, Region, Resize, Rotation, Scorer, Stream};
use framescore_testkit::workloads::{self, Workload};
use framescore_testkit::{Picture, RawFrame, models, resident_bytes};

const MIB: i64 = 1 << 20;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });
thread_local!(static BYTES: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn memory_stays_flat() {
    // Under emulation, which is some fifty times slower, only growth in the runtime's own kernels is in question.
    if std::env::var_os("FRAMESCORE_TESTS_EMULATED").is_some() {
        return the_first_three_workloads_do_not_grow(600);
    }
    the_first_three_workloads_do_not_grow(2000);
    what_passes_the_budget_is_refused_before_it_is_allocated();
    submit_never_allocates_whatever_the_frame();
    ten_hours_of_motion_allocate_nothing();
    closing_returns_what_opening_took();
    the_reported_figure_is_close_to_resident_memory();
    memory_follows_the_largest_of_many_models();
}

fn what_passes_the_budget_is_refused_before_it_is_allocated() {
    let dense = models::options(models::dense(256, [3, 4, 4]), |_| {});
    for options in [Options::default().thumbnails(1920, 1920).best_frames(100), dense.result_capacity(1000)] {
        let before = BYTES.get();
        let refusal = Stream::open(&options.memory_budget(30_000_000)).unwrap_err();
        assert!(matches!(refusal, Error::MemoryBudget { needed: 1_000_000_000.., .. }), "{refusal}");
        assert!(BYTES.get() - before < 30_000_000);
    }
}

fn submit_never_allocates_whatever_the_frame() {
    let corner = Region { x: 0.7, y: 0.9, width: 0.3, height: 0.1 };
    let pictures =
        [(640, 360), (1, 1), (16_384, 3), (3, 16_384), (223, 1001)].map(|(w, h)| Picture::noise(w, h, 1));
    let frames: Vec<_> = pictures
        .iter()
        .flat_map(|p| PixelFormat::ALL.iter().map(|&format| RawFrame::new(p, format)))
        .collect();
    let own = |side, fit, resize| {
        models::options(models::mean(side), |s| (s.fit, s.resize) = (Some(fit), Some(resize)))
    };
    for options in [
        Options::default().thumbnails(100, 60).max_fps(0.01),
        Options::default().display(64, 900).ignore(corner).tiles(true).max_fps(0.01),
        own(2, Fit::Stretch, Resize::Bilinear).motion(MotionOptions::default()).ignore(corner),
        own(2, Fit::Stretch, Resize::Antialias),
        own(50, Fit::Stretch, Resize::Antialias),
        own(50, Fit::Letterbox, Resize::Antialias),
        own(50, Fit::Crop, Resize::Bilinear),
        own(2, Fit::Stretch, Resize::Bicubic),
        own(50, Fit::Letterbox, Resize::Bicubic),
    ] {
        let stream = Stream::open(&options).unwrap();
        for (raw, rotation) in
            frames.iter().flat_map(|raw| [(raw, Rotation::None), (raw, Rotation::Clockwise90)])
        {
            let (frame, before) = (raw.frame().with_rotation(rotation), ALLOCATIONS.get());
            stream.submit(&frame).unwrap();
            assert_eq!(ALLOCATIONS.get(), before, "{frame:?} with {options:?}");
        }
    }
}

/// Every ten seconds a pan freezes once, and then rests.
fn ten_hours_of_motion_allocate_nothing() {
    let wave =
        |x: usize, y: usize| [(128.0 + 90.0 * (x as f32 / 5.0).sin() * (y as f32 / 23.0).cos()) as u8; 3];
    let scene = Picture::from_fn(32, 140, wave);
    let pictures: Vec<_> =
        (0..35).map(|step| RawFrame::new(&scene.crop(0, 2 * step, 32, 64), PixelFormat::Gray)).collect();
    let frames: Vec<_> = pictures.iter().map(RawFrame::frame).collect();
    let mut scorer = Scorer::open(
        &models::options(models::mean(2), |_| {})
            .motion(MotionOptions::default())
            .content(framescore::Content::Screen),
    )
    .unwrap();
    let before = ALLOCATIONS.get();
    for round in 0..3600 {
        for step in (0..8).chain(27..35) {
            let time = Duration::from_millis(10_000 * round + 40 * step as u64);
            scorer.see(&frames[if round % 2 == 0 { step } else { 34 - step }].with_timestamp(time)).unwrap();
        }
    }
    assert_eq!(ALLOCATIONS.get(), before);
    scorer.end_at(Duration::from_secs(36_000));
    let motion = scorer.summary().motion.unwrap();
    for list in [&motion.freezes, &motion.idle] {
        assert_eq!((list.len(), list.iter().map(|stretch| stretch.parts).sum::<u32>()), (256, 3600));
    }
    assert_eq!(motion.frozen, 3600 * Duration::from_millis(800));
}

fn the_first_three_workloads_do_not_grow(inferences: usize) {
    for workload in Workload::ALL {
        let growth = workload.run(inferences);
        assert!(growth.anonymous <= MIB && growth.threads == 0, "{workload:?}: {growth:?}");
    }
}

fn closing_returns_what_opening_took() {
    let cycles = workloads::cycles(1100, 8);
    assert!(cycles.growth_after_five <= 2 * MIB && cycles.least_returned >= 0.9, "{cycles:?}");
}

fn the_reported_figure_is_close_to_resident_memory() {
    for model in [models::classifier(4, [3, 700, 700]), models::dense(256, [3, 64, 2])] {
        let options = models::options(model, |_| {});
        drop(Stream::open(&options).unwrap());
        let before = resident_bytes();
        let stream = Stream::open(&options).unwrap();
        let ratio = (resident_bytes() - before) as f64 / stream.memory().total() as f64;
        assert!((0.75..1.25).contains(&ratio), "resident memory is {ratio:.2} times {:?}", stream.memory());
    }
}

fn memory_follows_the_largest_of_many_models() {
    let picture = Picture::noise(8, 8, 1);
    let with = |width: i64| {
        let options = models::options(models::dense(4, [3, width, width]), |_| {});
        let mut scorer = Scorer::open(&options).unwrap();
        scorer.score(&picture.frame()).unwrap();
        resident_bytes() as i64
    };
    let alone = with(300);
    (3..300).step_by(7).for_each(|width| _ = with(width));
    assert!(with(300) - alone <= 2 * MIB);
}
