//! Motion is judged from every buffer, however few are scored.

use framescore_testkit::{Picture, models};
use gst::prelude::*;

use crate::rig::{Rig, buffer, rgb_caps};
use crate::support::{Heard, Scratch};

/// Four seconds of a scroll above a toolbar at 25 frames a second, frozen from 2 to 2.8 seconds. One frame comes during
/// a pause.
fn scroll<'a>(rig: &'a mut Rig, page: &Picture) -> &'a Heard {
    for frame in 0..100 {
        let top = 6 * if (50..70).contains(&frame) { 50 } else { frame };
        let rows = |top: usize, count: usize| &page.rgb[3 * 320 * top..][..3 * 320 * count];
        let frame_at = || buffer([rows(top, 180), rows(0, 60)].concat(), 5000 + 40 * frame as u64);
        if frame == 10 {
            rig.element.set_state(gst::State::Paused).unwrap();
            rig.push(frame_at());
            rig.element.set_state(gst::State::Playing).unwrap();
        }
        rig.push(frame_at());
    }
    rig.finish()
}

#[test]
fn a_freeze_is_on_the_bus_and_in_the_summary_unless_it_is_ignored() {
    let (page, caps) = (Picture::screen(320, 900, 1), rgb_caps(&Picture::flat(320, 240, [0; 3])));
    let properties = "motion=true drop-new=true max-fps=0.001";
    let mut rig = Rig::new(properties, &caps);
    let heard = scroll(&mut rig, &page);
    let mut freezes = heard.named("framescore-motion");
    freezes.retain(|message| message.get("kind") == Ok("freeze"));
    let spans: Vec<_> = freezes.iter().map(|freeze| (freeze.get("start_s"), freeze.get("end_s"))).collect();
    assert_eq!(spans, [(Ok(2.0), Ok(2.8))]);
    assert_eq!(freezes[0].get("running-time"), Ok(gst::ClockTime::from_seconds(7)));
    let motion = heard.summary().get::<gst::Structure>("motion").unwrap();
    assert_eq!((motion.get("frozen_s"), heard.stat("scored")), (Ok(0.8), 1));

    let scratch = Scratch::new();
    let model = scratch.model(models::mean(8));
    let mut rig = Rig::new(&format!("{properties} model={model} ignore=\"0,0,1,0.5; 0,0.5,1,0.25\""), &caps);
    let motion = scroll(&mut rig, &page).summary().get::<gst::Structure>("motion").unwrap();
    assert!(motion.get("frozen_s") == Ok(0.0) && !motion.has_field("fps"), "{motion}");
}

#[test]
fn the_content_can_be_given_and_the_summary_says_what_was_taken() {
    let (page, caps) = (Picture::screen(320, 900, 1), rgb_caps(&Picture::flat(320, 240, [0; 3])));
    for (property, taken) in [("", "screen"), ("content=camera", "camera")] {
        let mut rig = Rig::new(&format!("motion=true max-fps=2 {property}"), &caps);
        assert_eq!(scroll(&mut rig, &page).summary().get("content"), Ok(taken));
    }
}

#[test]
fn a_rectangle_that_is_not_one_stops_the_start_and_says_why() {
    for rectangle in ["0,0,1", "0,0,320,240"] {
        let mut rig = Rig::stopped(&format!("ignore=\"{rectangle}\""));
        assert!(rig.element.set_state(gst::State::Paused).is_err());
        let errors = &rig.heard.catch_up().errors;
        assert!(errors[0].contains("`ignore`") && errors[0].contains("fractions"), "{errors:?}");
    }
}
