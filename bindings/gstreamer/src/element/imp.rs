//! The element: which GStreamer state, event or buffer does what to the recording.

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use gst::glib;
use gst::subclass::prelude::*;
use gst_base::prelude::*;
use gst_base::subclass::BaseTransformMode;
use gst_base::subclass::prelude::*;
use gst_video::VideoInfo;

use super::log::Log;
use super::properties::Properties;
use super::recording::{Ending, Recording};
use super::{lock, messages, video, warn};

#[derive(Default)]
pub struct FrameScore {
    properties: Mutex<Properties>,
    video: Mutex<Option<VideoInfo>>,
    log: Arc<Log>,
    /// Cloned out for each use, so that one thread can cut short what another is waiting for.
    recording: Mutex<Option<Arc<Recording>>>,
}

impl FrameScore {
    fn element(&self) -> gst::Element {
        self.obj().clone().upcast()
    }

    fn recording(&self) -> Option<Arc<Recording>> {
        lock(&self.recording).clone()
    }

    fn begin(&self) -> framescore::Result<Arc<Recording>> {
        let properties = lock(&self.properties).clone();
        let recording = Arc::new(Recording::open(&self.element(), &properties, self.log.clone())?);
        *lock(&self.recording) = Some(recording.clone());
        // They may have changed while the model was loading.
        self.apply_cap();
        self.apply_subject();
        Ok(recording)
    }

    fn begin_again(&self) {
        if self.recording().is_none()
            && let Err(cause) = self.begin()
        {
            warn(&self.element(), format_args!("frames pass unscored from here: {cause}"));
        }
    }

    fn end(&self, ending: Ending) {
        if let Some(recording) = self.recording() {
            if let Some(summary) = recording.end(&self.element(), ending) {
                lock(&self.properties).summary = Some(summary.clone());
                messages::post(&self.element(), summary);
            }
            *lock(&self.recording) = None;
        }
    }

    fn apply_cap(&self) {
        let cap = lock(&self.properties).cap();
        if let Some(Err(cause)) = self.recording().map(|recording| recording.stream.set_max_fps(cap)) {
            warn(&self.element(), cause);
        }
    }

    fn apply_subject(&self) {
        let subject = lock(&self.properties).subject();
        match self.recording().zip(Some(subject)) {
            Some((recording, Ok(subject))) => *lock(&recording.subject) = subject,
            Some((_, Err(cause))) => warn(&self.element(), cause),
            None => {}
        }
    }

    /// `None` for a time outside the segment, which is never shown.
    fn running_time(&self, position: Option<gst::ClockTime>) -> Option<Duration> {
        let segment = self.obj().segment();
        let time = match segment.downcast_ref::<gst::ClockTime>().zip(position) {
            Some((segment, position)) => segment.to_running_time(position)?,
            None => self.obj().current_running_time().unwrap_or_default(),
        };
        Some(time.into())
    }

    fn is_live(&self) -> bool {
        let mut query = gst::query::Latency::new();
        self.obj().sink_pad().peer_query(&mut query) && query.result().0
    }
}

#[glib::object_subclass]
impl ObjectSubclass for FrameScore {
    const NAME: &'static str = "GstFrameScore";
    type Type = super::FrameScore;
    type ParentType = gst_base::BaseTransform;
}

impl ObjectImpl for FrameScore {
    fn constructed(&self) {
        self.parent_constructed();
        self.obj().set_passthrough(true);
    }

    fn properties() -> &'static [glib::ParamSpec] {
        static SPECS: LazyLock<Vec<glib::ParamSpec>> = LazyLock::new(Properties::specs);
        &SPECS
    }

    fn set_property(&self, _id: usize, value: &glib::Value, spec: &glib::ParamSpec) {
        lock(&self.properties).set(spec.name(), value);
        match spec.name() {
            "max-fps" => self.apply_cap(),
            "subject" => self.apply_subject(),
            _ => {}
        }
    }

    fn property(&self, _id: usize, spec: &glib::ParamSpec) -> glib::Value {
        lock(&self.properties).get(spec)
    }
}

impl GstObjectImpl for FrameScore {}

impl ElementImpl for FrameScore {
    fn metadata() -> Option<&'static gst::subclass::ElementMetadata> {
        static METADATA: LazyLock<gst::subclass::ElementMetadata> = LazyLock::new(|| {
            gst::subclass::ElementMetadata::new(
                "Frame quality scorer",
                "Filter/Analyzer/Video",
                "Scores frames on another thread and posts scores, intervals and a summary on the bus. \
                 Buffers pass through untouched",
                "The framescore authors",
            )
        });
        Some(&METADATA)
    }

    fn pad_templates() -> &'static [gst::PadTemplate] {
        static TEMPLATES: LazyLock<Vec<gst::PadTemplate>> = LazyLock::new(|| {
            [("sink", gst::PadDirection::Sink), ("src", gst::PadDirection::Src)]
                .into_iter()
                .flat_map(|(name, direction)| {
                    gst::PadTemplate::new(name, direction, gst::PadPresence::Always, &video::caps())
                })
                .collect()
        });
        &TEMPLATES
    }

    fn change_state(
        &self,
        transition: gst::StateChange,
    ) -> Result<gst::StateChangeSuccess, gst::StateChangeError> {
        if let Some(recording) = self.recording() {
            match transition {
                // Running time stands still now, and the last picture must not count as frozen meanwhile.
                gst::StateChange::PlayingToPaused => recording.set_paused(true),
                gst::StateChange::PausedToPlaying => recording.set_paused(false),
                // The base class waits for the streaming thread, which at end of stream waits for the model.
                gst::StateChange::PausedToReady => recording.stream.close(),
                _ => {}
            }
        }
        self.parent_change_state(transition)
    }
}

impl BaseTransformImpl for FrameScore {
    const MODE: BaseTransformMode = BaseTransformMode::AlwaysInPlace;
    // Passthrough is always on; this would turn it off whenever the next element adds a field to the caps.
    const PASSTHROUGH_ON_SAME_CAPS: bool = false;
    const TRANSFORM_IP_ON_PASSTHROUGH: bool = true;

    fn start(&self) -> Result<(), gst::ErrorMessage> {
        let recording =
            self.begin().map_err(|cause| gst::error_msg!(gst::LibraryError::Init, ("{cause}")))?;
        let Properties { location, force, .. } = lock(&self.properties).clone();
        if let Some(path) = location
            && let Err(cause) = self.log.open(path.as_ref(), &self.element(), force)
        {
            self.end(Ending::Stop);
            let text = format!("check `location`, since the log cannot be written to {path}: {cause}");
            return Err(gst::error_msg!(gst::ResourceError::OpenWrite, ("{text}")));
        }
        recording.stream.info().warnings.iter().for_each(|warning| warn(&self.element(), warning));
        Ok(())
    }

    fn stop(&self) -> Result<(), gst::ErrorMessage> {
        self.end(Ending::Stop);
        self.log.close();
        *lock(&self.video) = None;
        Ok(())
    }

    fn set_caps(&self, caps: &gst::Caps, _outgoing: &gst::Caps) -> Result<(), gst::LoggableError> {
        *lock(&self.video) = Some(VideoInfo::from_caps(caps)?);
        Ok(())
    }

    fn sink_event(&self, event: gst::Event) -> bool {
        let begun = self.recording().filter(|recording| recording.has_begun());
        match (event.view(), begun) {
            // Before the event goes on: an application stops reading the bus at end of stream.
            (gst::EventView::Eos(_), _) => {
                self.end(if self.is_live() { Ending::LiveEos } else { Ending::Eos })
            }
            (gst::EventView::FlushStart(_), Some(recording)) => recording.stream.close(),
            (gst::EventView::FlushStop(_), Some(_)) => {
                self.end(Ending::Flush);
                self.begin_again();
            }
            (gst::EventView::FlushStop(_) | gst::EventView::StreamStart(_), None) => self.begin_again(),
            (gst::EventView::Gap(gap), Some(recording)) => {
                let (start, length) = gap.get();
                let end = self.running_time(Some(start.saturating_add(length.unwrap_or_default())));
                recording.reach(end.unwrap_or_default());
            }
            _ => {}
        }
        self.parent_sink_event(event)
    }

    fn transform_ip_passthrough(&self, buffer: &gst::Buffer) -> Result<gst::FlowSuccess, gst::FlowError> {
        let video = lock(&self.video).clone();
        if let Some((recording, video)) = self.recording().zip(video)
            && let Some(time) = self.running_time(buffer.pts())
        {
            if !recording.has_begun() {
                // Unless the source is live, a wait for the next buffer is back-pressure and no time of the video's.
                recording.stream.set_live(self.is_live());
            }
            recording.submit(self.obj().upcast_ref(), buffer, &video, time);
        }
        Ok(gst::FlowSuccess::Ok)
    }
}
