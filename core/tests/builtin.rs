//! The built-in engine keeps ONNX Runtime's scores and the library's promises.
//!
//! Most of this measures the whole process, so it runs in order in a single test.

#![cfg(target_os = "linux")]
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use framescore::{Accelerator, Engine, Error, Options, Region, Score, Scorer, Stream};
use framescore_testkit::{Picture, models, peak_resident_bytes, resident_bytes, thread_count, workloads};

static HELD: AtomicUsize = AtomicUsize::new(0);
static MOST_HELD: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        MOST_HELD.fetch_max(HELD.fetch_add(layout.size(), SeqCst) + layout.size(), SeqCst);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), SeqCst);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn builtin() -> Options {
    Options::default().engine(Engine::Builtin)
}

#[test]
fn it_can_stand_in_for_onnx_runtime() {
    // An emulator's own memory and threads would be measured too.
    if std::env::var_os("FRAMESCORE_TESTS_EMULATED").is_none() {
        a_first_stream_peaks_under_20_mb_and_loads_no_runtime();
        the_reported_memory_covers_what_is_allocated();
        it_starts_no_thread_and_takes_no_memory_to_score();
        closing_returns_what_opening_took();
        an_interrupted_scorer_scores_no_more();
        it_declines_an_accelerator_and_refuses_an_own_model();
    }
    its_scores_are_within_a_thousandth_of_onnx_runtimes();
}

fn score_twice(stream: &Stream) {
    for seed in 0..2 {
        stream.submit(&Picture::noise(64, 64, seed).frame()).unwrap();
        stream.next().unwrap().unwrap();
    }
}

fn a_first_stream_peaks_under_20_mb_and_loads_no_runtime() {
    let (before, stream) = (resident_bytes(), Stream::open(&builtin()).unwrap());
    (0..10).for_each(|_| score_twice(&stream));
    let peak = peak_resident_bytes() - before;
    println!("a first stream peaks at {peak} bytes");
    assert!(peak <= 20_000_000, "{peak} bytes");
    assert_eq!((stream.stats().engine, stream.stats().inferences), (Engine::Builtin, 20));
    assert!(!std::fs::read_to_string("/proc/self/maps").unwrap().contains("onnxruntime"));
}

fn the_reported_memory_covers_what_is_allocated() {
    let (before, stream) = (HELD.load(SeqCst), Stream::open(&builtin()).unwrap());
    MOST_HELD.store(0, SeqCst);
    score_twice(&stream);
    let (allocated, reported) = ((MOST_HELD.load(SeqCst) - before) as u64, stream.memory().total());
    assert!(
        (allocated..allocated * 5 / 4).contains(&reported),
        "{allocated} bytes were allocated and {reported} reported"
    );
    assert!(matches!(Scorer::open(&builtin().memory_budget(4_000_000)), Err(Error::MemoryBudget { .. })));
}

fn it_starts_no_thread_and_takes_no_memory_to_score() {
    let (threads, picture) = (thread_count(), Picture::noise(64, 64, 1));
    let mut scorer = Scorer::open(&builtin().threads(3)).unwrap();
    let (frame, before) = (picture.frame(), HELD.load(SeqCst));
    MOST_HELD.store(before, SeqCst);
    scorer.score(&frame).unwrap();
    assert_eq!(MOST_HELD.load(SeqCst), before);
    assert_eq!((thread_count(), scorer.stats().inferences), (threads, 1));
}

fn closing_returns_what_opening_took() {
    let cycles = workloads::cycles_of(&builtin(), 12);
    assert!(cycles.growth_after_five <= 2 << 20 && cycles.least_returned >= 0.9, "{cycles:?}");
}

fn an_interrupted_scorer_scores_no_more() {
    let mut scorer = Scorer::open(&builtin()).unwrap();
    scorer.interrupter().interrupt();
    assert_eq!(scorer.score(&Picture::noise(8, 8, 1).frame()).unwrap_err(), Error::Closed);
}

fn it_declines_an_accelerator_and_refuses_an_own_model() {
    let provider = Scorer::open(&builtin().accelerator(Accelerator::Xnnpack)).unwrap().provider();
    assert_eq!(provider.active, Accelerator::Cpu);
    assert!(provider.fallback.unwrap().contains("needs ONNX Runtime"));
    let refusal =
        Scorer::open(&models::options(models::mean(4), |_| {}).engine(Engine::Builtin)).unwrap_err();
    assert!(
        matches!(&refusal, Error::InvalidArgument(said) if said.contains("only the default")),
        "{refusal}"
    );
}

fn numbers(score: &Score) -> Vec<f32> {
    let tiles = score.tiles.as_ref().unwrap().iter().map(|(_, areas)| areas);
    let areas = score.areas.into_iter().chain(tiles).flat_map(|areas| areas.iter().map(|(_, share)| share));
    let defects = score.defects.unwrap().iter().map(|(_, level)| level);
    score.quality.into_iter().chain(defects).chain(areas).collect()
}

fn its_scores_are_within_a_thousandth_of_onnx_runtimes() {
    let options = Options::default().tiles(true).ignore(Region { x: 0.0, y: 0.0, width: 0.3, height: 0.2 });
    let mut scorers = [options.clone(), options.engine(Engine::Builtin)].map(|it| Scorer::open(&it).unwrap());
    assert_eq!(scorers.each_ref().map(|it| it.stats().engine), [Engine::OnnxRuntime, Engine::Builtin]);
    let [theirs, ours] = scorers.each_ref().map(|scorer| &scorer.info().model);
    assert_eq!((&theirs.version, &theirs.inputs), (&ours.version, &ours.inputs));

    let screen = Picture::screen(360, 640, 1);
    for picture in [screen.blurred(2), screen, Picture::noise(320, 240, 2), Picture::flat(64, 64, [255; 3])] {
        let [expected, found] = scorers.each_mut().map(|it| numbers(&it.score(&picture.frame()).unwrap()));
        let worst = found.iter().zip(&expected).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap();
        println!("the engines differ by up to {worst:e}");
        assert!(worst <= 1e-4, "{found:?} against {expected:?}");
    }
}
