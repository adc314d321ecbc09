//! The recording is the same with and without the element, whatever the model does.

use std::hash::{DefaultHasher, Hasher};
use std::sync::mpsc::{Receiver, channel};

use framescore_testkit::models;
use gst::prelude::*;

use crate::rig::{GREY, Rig, grey};
use crate::support::{PATIENCE, Pipeline, Scratch};

const FRAMES: usize = 180;

/// Three seconds of live, moving 1080p at 60 fps, and each buffer's offset, duration and hash as it arrives.
fn live_1080p(between: &str) -> (Pipeline, Receiver<(u64, Option<gst::ClockTime>, u64)>) {
    let pipeline = Pipeline::new(&format!(
        "videotestsrc is-live=true num-buffers={FRAMES} pattern=smpte100 horizontal-speed=7 \
         ! video/x-raw,format=NV12,width=1920,height=1080,framerate=60/1 {between} ! fakesink name=sink"
    ));
    let (sender, receiver) = channel();
    pipeline.watch(move |buffer| {
        let mut hasher = DefaultHasher::new();
        hasher.write(&buffer.map_readable().unwrap());
        _ = sender.send((buffer.offset(), buffer.duration(), hasher.finish()));
    });
    pipeline.play();
    (pipeline, receiver)
}

#[test]
fn a_1080p_pipeline_at_60_fps_is_byte_identical_and_complete_with_any_model() {
    let all = |buffers: &Receiver<_>| -> Vec<_> {
        (0..FRAMES).map(|_| buffers.recv_timeout(PATIENCE).expect("no buffer is lost or held")).collect()
    };
    let (_pipeline, buffers) = live_1080p("");
    let plain = all(&buffers);
    assert!(plain.windows(2).all(|pair| pair[0].2 != pair[1].2), "the frames differ");

    // The bars' mean is over a half, so this takes over 30,000 steps: a second or more.
    let scratch = Scratch::new();
    for model in [String::new(), format!("model={}", scratch.model(models::slow(8, 60_000.0)))] {
        let (mut pipeline, buffers) = live_1080p(&format!("! framescore {model}"));
        assert_eq!(all(&buffers), plain, "{model}");
        let heard = pipeline.heard.until(|heard| heard.eos);
        assert_eq!(buffers.try_iter().count(), 0);
        assert_eq!(heard.stat("submitted"), FRAMES as u64);
        assert_eq!(heard.stat("scored") + heard.stat("dropped"), FRAMES as u64);
        assert_eq!(heard.scores().last().unwrap().get("frame"), Ok(FRAMES as u64 - 1));
    }

    // That no buffer waits for the model is shown without a clock, by a model that never answers.
    let (mut pipeline, buffers) = live_1080p(&format!("! framescore model={}", scratch.endless_model()));
    assert_eq!(all(&buffers), plain);
    pipeline.bin.set_state(gst::State::Ready).unwrap();
    let heard = pipeline.heard.catch_up();
    assert_eq!((heard.stat("scored"), heard.stat("dropped")), (0, FRAMES as u64));
}

#[test]
fn the_very_same_buffer_comes_out_and_no_reference_to_it_is_kept() {
    let scratch = Scratch::new();
    let rig = Rig::new(&format!("model={}", scratch.endless_model()), GREY);
    for i in 0..4 {
        let sent = grey(100 + i, 100 * u64::from(i));
        let (address, description) = (sent.as_ptr(), format!("{sent:?}"));
        // With a second reference, an element that wanted to write would have to copy.
        rig.push(sent.clone());
        drop(sent);
        let mut passed = rig.passed.lock().unwrap().pop().unwrap();
        assert_eq!((passed.as_ptr(), format!("{passed:?}")), (address, description));
        assert!(passed.get_mut().is_some_and(|only| only.is_all_memory_writable()));
    }
    assert_eq!(rig.element.static_pad("src").unwrap().current_caps(), Some(GREY.parse().unwrap()));
}
