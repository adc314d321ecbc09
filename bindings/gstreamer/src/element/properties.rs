//! The element's properties, and the options that they stand for.

use framescore::{Admission, Model, Options};
use gst::glib;
use gst::prelude::*;

#[derive(Clone, Default)]
pub struct Properties {
    pub model: Option<String>,
    pub location: Option<String>,
    pub max_fps: f64,
    pub drop_new: bool,
    pub quiet: bool,
    pub summary: Option<gst::Structure>,
}

impl Properties {
    pub fn specs() -> Vec<glib::ParamSpec> {
        vec![
            glib::ParamSpecString::builder("model")
                .nick("Model")
                .blurb("An ONNX file made by `framescore pack`, in place of the embedded quality model")
                .mutable_ready()
                .build(),
            glib::ParamSpecString::builder("location")
                .nick("Log location")
                .blurb("A file to write, with one line of JSON for each score")
                .mutable_ready()
                .build(),
            glib::ParamSpecDouble::builder("max-fps")
                .nick("Rate cap")
                .blurb("The most frames to score in a second (0 = no cap). Every frame still passes")
                .minimum(0.0)
                .maximum(1e6)
                .mutable_playing()
                .build(),
            glib::ParamSpecBoolean::builder("drop-new")
                .nick("Drop new frames")
                .blurb("Do not read frames that come too soon. Cheaper, but the last one may go unscored")
                .mutable_ready()
                .build(),
            glib::ParamSpecBoolean::builder("quiet")
                .nick("Quiet")
                .blurb("Post intervals and the summary, but no message for each score")
                .mutable_ready()
                .build(),
            glib::ParamSpecBoxed::builder::<gst::Structure>("summary")
                .nick("Summary")
                .blurb("The summary of the last recording that ended, also once the bus has been flushed")
                .read_only()
                .build(),
        ]
    }

    /// GObject has checked the name and the value's type.
    pub fn set(&mut self, name: &str, value: &glib::Value) {
        match name {
            "model" => self.model = value.get().unwrap_or_default(),
            "location" => self.location = value.get().unwrap_or_default(),
            "max-fps" => self.max_fps = value.get().unwrap_or_default(),
            "drop-new" => self.drop_new = value.get().unwrap_or_default(),
            "quiet" => self.quiet = value.get().unwrap_or_default(),
            _ => {}
        }
    }

    pub fn get(&self, spec: &glib::ParamSpec) -> glib::Value {
        match spec.name() {
            "model" => self.model.to_value(),
            "location" => self.location.to_value(),
            "max-fps" => self.max_fps.to_value(),
            "drop-new" => self.drop_new.to_value(),
            "quiet" => self.quiet.to_value(),
            "summary" => self.summary.to_value(),
            _ => spec.default_value().clone(),
        }
    }

    pub fn cap(&self) -> Option<f64> {
        (self.max_fps > 0.0).then_some(self.max_fps)
    }

    pub fn options(&self) -> Options {
        let options = Options::default()
            .model(self.model.as_ref().map(Model::from_path).unwrap_or_default())
            .admission(if self.drop_new { Admission::DropNew } else { Admission::KeepLatest });
        match self.cap() {
            Some(fps) => options.max_fps(fps),
            None => options,
        }
    }
}
