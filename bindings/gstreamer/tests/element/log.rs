//! The log costs no other file.

use std::fs;

use framescore_testkit::models;
use gst::prelude::*;

use crate::rig::{GREY, Rig, grey};
use crate::support::{Pipeline, Scratch, rows};

#[test]
fn only_an_earlier_log_is_replaced_without_force_and_only_once_there_is_a_row() {
    let scratch = Scratch::new();
    let path = scratch.path("log");
    fs::write(&path, "a recording").unwrap();
    let mut rig = Rig::stopped(&format!("location={path}"));
    assert!(rig.element.set_state(gst::State::Paused).is_err());
    let error = &rig.heard.catch_up().errors[0];
    assert!(error.contains(&path) && error.contains("`force`"), "{error}");
    assert_eq!(fs::read(&path).unwrap(), b"a recording");

    for (force, frames, logged) in [(true, 2, 2), (false, 0, 2), (false, 1, 1)] {
        let mut rig = Rig::new(&format!("location={path} force={force}"), GREY);
        (0..frames).for_each(|frame| _ = rig.score(grey(50 * frame, 100 * u64::from(frame))));
        rig.element.set_state(gst::State::Null).unwrap();
        assert_eq!(rows(&path).len(), logged);
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
    }
}

#[test]
fn a_row_can_be_read_while_the_pipeline_runs() {
    let scratch = Scratch::new();
    let mut rig = Rig::new(&format!("location={}", scratch.path("log")), GREY);
    (0..2).for_each(|frame| _ = rig.score(grey(50 * frame, 100 * u64::from(frame))));
    assert!(fs::read_to_string(scratch.path("log")).unwrap().contains("\"frame\":0"));
}

#[test]
fn the_model_the_source_and_the_recording_are_never_replaced() {
    let scratch = Scratch::new();
    let path = scratch.model(models::mean(8));
    let before = fs::read(&path).unwrap();
    let element = format!("framescore force=true location={path}");
    for description in [
        format!("videotestsrc ! {element} model={path} ! fakesink"),
        format!("filesrc location={path} ! rawvideoparse ! {element} ! fakesink"),
        format!("uridecodebin uri=file://{path} ! {element} ! fakesink"),
        format!("videotestsrc ! {element} ! filesink append=true location={path}"),
    ] {
        let mut pipeline = Pipeline::new(&description);
        assert!(pipeline.bin.set_state(gst::State::Paused).is_err(), "{description}");
        assert!(pipeline.heard.catch_up().errors[0].contains("is an input"), "{description}");
        assert!(fs::read(&path).unwrap() == before, "{description}");
    }
}
