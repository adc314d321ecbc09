//! The element between two pads that a test drives by hand, one buffer or event at a time.

use std::sync::{Arc, Mutex};

use framescore_testkit::{Picture, models};
use gst::prelude::*;

use crate::support::{Heard, Scratch, init};

pub const GREY: &str = "video/x-raw,format=GRAY8,width=16,height=16";

pub struct Rig {
    pub element: gst::Element,
    pub source: gst::Pad,
    pub heard: Heard,
    pub passed: Arc<Mutex<Vec<gst::Buffer>>>,
    _sink: gst::Pad,
}

impl Rig {
    /// `properties` are written as for `gst-launch-1.0`.
    pub fn stopped(properties: &str) -> Self {
        init();
        let element = gst::parse::launch(&format!("framescore {properties}")).unwrap();
        let (bus, passed) = (gst::Bus::new(), Arc::<Mutex<Vec<_>>>::default());
        element.set_bus(Some(&bus));
        let kept = passed.clone();
        let sink = gst::Pad::builder(gst::PadDirection::Sink)
            .chain_function(move |_, _, buffer| {
                kept.lock().unwrap().push(buffer);
                Ok(gst::FlowSuccess::Ok)
            })
            .event_function(|_, _, _| true)
            // Left alone, a pad accepts only the caps that it already has.
            .query_function(|_, _, query| {
                match query.view_mut() {
                    gst::QueryViewMut::Caps(query) => {
                        query.set_result(&query.filter_owned().unwrap_or_else(gst::Caps::new_any));
                    }
                    gst::QueryViewMut::AcceptCaps(query) => query.set_result(true),
                    _ => return false,
                }
                true
            })
            .build();
        let source = gst::Pad::new(gst::PadDirection::Src);
        source.link(&element.static_pad("sink").unwrap()).unwrap();
        element.static_pad("src").unwrap().link(&sink).unwrap();
        [&source, &sink].iter().for_each(|pad| pad.set_active(true).unwrap());
        Self { element, source, heard: Heard::new(bus), passed, _sink: sink }
    }

    pub fn new(properties: &str, caps: &str) -> Self {
        let rig = Self::stopped(properties);
        rig.element.set_state(gst::State::Playing).unwrap();
        rig.event(gst::event::StreamStart::new("test"));
        rig.caps(caps);
        rig.segment();
        rig
    }

    /// With a model that gives the mean of red, green and blue.
    pub fn with_means(scratch: &Scratch, caps: &str) -> Self {
        Self::new(&format!("model={}", scratch.model(models::channel_means(16))), caps)
    }

    /// Has the source say that it is live.
    pub fn make_live(&self) {
        self.source.add_probe(gst::PadProbeType::QUERY_UPSTREAM, |_, probe| {
            let Some(gst::QueryViewMut::Latency(query)) = probe.query_mut().map(|query| query.view_mut())
            else {
                return gst::PadProbeReturn::Ok;
            };
            query.set(true, gst::ClockTime::ZERO, gst::ClockTime::NONE);
            gst::PadProbeReturn::Handled
        });
    }

    pub fn event(&self, event: gst::Event) {
        assert!(self.source.push_event(event));
    }

    pub fn caps(&self, caps: &str) {
        self.event(gst::event::Caps::new(&caps.parse().unwrap()));
    }

    pub fn segment(&self) {
        self.event(gst::event::Segment::new(&gst::FormattedSegment::<gst::ClockTime>::new()));
    }

    pub fn flush(&self) {
        self.event(gst::event::FlushStart::new());
        self.event(gst::event::FlushStop::new(true));
        self.segment();
    }

    pub fn push(&self, buffer: gst::Buffer) {
        assert_eq!(self.source.push(buffer), Ok(gst::FlowSuccess::Ok));
    }

    /// Pushes a buffer and waits for its score.
    pub fn score(&mut self, buffer: gst::Buffer) -> gst::Structure {
        let before = self.heard.catch_up().scores().len();
        self.push(buffer);
        self.heard.until(|heard| heard.scores().len() > before).scores()[before].clone()
    }

    pub fn finish(&mut self) -> &Heard {
        self.event(gst::event::Eos::new());
        self.heard.catch_up()
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        _ = self.element.set_state(gst::State::Null);
    }
}

/// A buffer that lasts a tenth of a second.
pub fn buffer(bytes: Vec<u8>, millis: u64) -> gst::Buffer {
    init();
    let mut buffer = gst::Buffer::from_mut_slice(bytes);
    buffer.make_mut().set_pts(gst::ClockTime::from_mseconds(millis));
    buffer.make_mut().set_duration(gst::ClockTime::from_mseconds(100));
    buffer
}

/// A flat frame for [`GREY`].
pub fn grey(level: u8, millis: u64) -> gst::Buffer {
    buffer(vec![level; 256], millis)
}

pub fn rgb_caps(picture: &Picture) -> String {
    format!("video/x-raw,format=RGB,width={},height={}", picture.width, picture.height)
}

/// A score's values on the 0 to 255 scale.
pub fn levels(score: &gst::Structure) -> Vec<f64> {
    let values = score.get::<gst::Array>("values").unwrap();
    values.iter().map(|value| value.get::<f64>().unwrap() * 255.0).collect()
}

#[track_caller]
pub fn assert_levels(score: &gst::Structure, expected: &[f64], case: &str) {
    let found = levels(score);
    assert_eq!(found.len(), expected.len(), "{case}");
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 3.0),
        "{case}: {found:?}, not {expected:?}"
    );
}
