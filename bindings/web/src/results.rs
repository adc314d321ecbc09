//! What the core reports, in the shapes of `lib/results.ts`.

use std::time::Duration;

use framescore::internal::Evidence;
use framescore::{Event, Image, Moment, Score, Stats, Summary};
use heck::ToLowerCamelCase;
use serde::Serialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::error::{Result, describe, parse, spelt};

pub fn millis(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// The core's own JSON with TypeScript's names and units: `start_s: 1.5` becomes `startMillis: 1500`.
pub fn renamed(value: impl Serialize) -> Value {
    fn convert(value: Value, in_seconds: bool) -> Value {
        let field = |(name, value): (String, Value)| {
            let stem = name.strip_suffix("_s");
            let own = match &name[..] {
                "frame" => "sequence".into(),
                "time_s" => "timestampMillis".into(),
                "submit_ms" => "submitMillis".into(),
                "infer_ms" => "inferenceMillis".into(),
                "latency_ms" => "latencyMillis".into(),
                _ => stem.map_or(name.clone(), |stem| format!("{stem}_millis")).to_lower_camel_case(),
            };
            (own, convert(value, in_seconds || stem.is_some()))
        };
        match value {
            Value::Object(fields) => Value::from_iter(fields.into_iter().map(field)),
            Value::Array(items) => Value::from_iter(items.into_iter().map(|item| convert(item, in_seconds))),
            _ if in_seconds => json!(value.as_f64().map(|seconds| (seconds * 1e6).round() / 1e3)),
            _ => value,
        }
    }
    convert(json!(value), false)
}

fn with(mut value: Value, name: &str, field: impl Serialize) -> Value {
    value[name] = json!(field);
    value
}

pub fn score(score: &Score) -> Value {
    let guidance = score.guidance;
    json!({
        "type": "score",
        "sequence": score.sequence,
        "timestampMillis": millis(score.timestamp),
        "quality": score.quality,
        "mainDefect": score.main_defect(),
        "defects": score.defects,
        "areas": score.areas,
        "tiles": score.tiles,
        "change": score.change,
        "isBlank": score.flags.blank,
        "isUnchanged": score.flags.unchanged,
        "hint": guidance.and_then(|it| it.hint),
        "progress": guidance.map(|it| it.progress),
        "awaitsNewScene": guidance.is_some_and(|it| it.awaits_new_scene),
    })
}

/// `None` for a kind that TypeScript does not know.
pub fn event(event: Event) -> Option<Value> {
    Some(match event {
        Event::Scored(scored) => score(&scored),
        Event::Failed(it) => json!({
            "type": "failure", "sequence": it.sequence, "timestampMillis": millis(it.timestamp),
            "message": describe(&it.error)["message"],
        }),
        Event::Moment(Moment::IntervalStarted { kind, start }) => {
            json!({ "type": "interval_started", "kind": kind, "startMillis": millis(start) })
        }
        Event::Moment(Moment::IntervalEnded(it)) => {
            json!({ "type": "interval_ended", "interval": renamed(it) })
        }
        Event::Moment(Moment::Shutter { sequence, timestamp }) => {
            json!({ "type": "shutter_fired", "sequence": sequence, "timestampMillis": millis(timestamp) })
        }
        Event::Motion(motion) => with(renamed(motion), "type", "motion"),
        Event::Picked(frame) => with(renamed(frame), "type", "pick"),
        _ => return None,
    })
}

pub fn summary(summary: &Summary) -> String {
    with(renamed(summary), "evidence", json!(summary.evidence).to_string()).to_string()
}

pub fn stats(stats: &Stats) -> String {
    let mut value =
        with(with(renamed(stats), "maxFps", stats.back_off.max_fps), "isPaused", stats.back_off.paused);
    value.as_object_mut().map(|fields| (fields.remove("backOff"), fields.remove("engine")));
    value.to_string()
}

/// `evidence` is a summary's.
#[wasm_bindgen]
pub fn check(evidence: &str, limits: &str) -> Result<String> {
    let violations = parse::<Evidence>("the summary", evidence)?.check(&crate::options::limits(limits)?);
    // The sentence gives times in seconds, so it names a limit without `Millis`.
    let named = |limit: &str| limit.to_lower_camel_case();
    let each = violations.iter().map(|it| {
        json!({ "limit": it.limit.map(spelt), "message": it.naming(named), "intervals": renamed(&it.intervals) })
    });
    Ok(Value::from_iter(each).to_string())
}

#[wasm_bindgen]
pub struct Thumbnail(Image);

impl From<Image> for Thumbnail {
    fn from(image: Image) -> Self {
        Self(image)
    }
}

#[wasm_bindgen]
impl Thumbnail {
    pub fn width(&self) -> u32 {
        self.0.width
    }

    pub fn height(&self) -> u32 {
        self.0.height
    }

    /// Fills four bytes for each pixel.
    #[wasm_bindgen(js_name = intoRgba)]
    pub fn into_rgba(self, rgba: &mut [u8]) {
        for (to, &[red, green, blue]) in rgba.as_chunks_mut().0.iter_mut().zip(self.0.rgb.as_chunks().0) {
            *to = [red, green, blue, 255];
        }
    }
}
