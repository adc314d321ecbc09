//! Motion: its options, its events and its part of the summary.

use framescore::{Motion, MotionEvent, MotionOptions, Result, Stretch};

use crate::{duration, nanos};

#[derive(uniffi::Record)]
pub struct NativeMotionOptions {
    pub sensitivity: Option<f32>,
    pub min_freeze: Option<i64>,
    pub min_idle: Option<i64>,
}

impl NativeMotionOptions {
    pub(crate) fn checked(self) -> Result<MotionOptions> {
        let mut motion = MotionOptions::default();
        motion.sensitivity = self.sensitivity.unwrap_or(motion.sensitivity);
        motion.min_freeze =
            self.min_freeze.map_or(Ok(motion.min_freeze), |time| duration("the shortest freeze", time))?;
        motion.min_idle =
            self.min_idle.map_or(Ok(motion.min_idle), |time| duration("the shortest idle time", time))?;
        Ok(motion)
    }
}

#[derive(uniffi::Record)]
pub struct NativeMotionEvent {
    /// By name, so that a new kind needs no change here and breaks no app.
    pub kind: String,
    pub start: i64,
    pub end: i64,
    pub fps: Option<f64>,
    pub width: Option<i32>,
    pub height: Option<i32>,
}

impl From<MotionEvent> for NativeMotionEvent {
    fn from(event: MotionEvent) -> Self {
        Self {
            kind: event.kind.name().into(),
            start: nanos(event.start),
            end: nanos(event.end),
            fps: event.fps,
            width: event.width.map(|width| width as i32),
            height: event.height.map(|height| height as i32),
        }
    }
}

#[derive(uniffi::Record)]
pub struct NativeStretch {
    pub start: i64,
    pub end: i64,
    pub parts: i32,
    pub covered: i64,
}

impl From<Stretch> for NativeStretch {
    fn from(Stretch { start, end, parts, covered, .. }: Stretch) -> Self {
        Self { start: nanos(start), end: nanos(end), parts: parts as i32, covered: nanos(covered) }
    }
}

#[derive(uniffi::Record)]
pub struct NativeMotion {
    pub fps: Option<f64>,
    pub freezes: Vec<NativeStretch>,
    pub idle: Vec<NativeStretch>,
    pub frozen: i64,
    pub flashes: i64,
    pub flickers: i64,
}

impl From<Motion> for NativeMotion {
    fn from(motion: Motion) -> Self {
        Self {
            fps: motion.fps,
            freezes: motion.freezes.into_iter().map(Into::into).collect(),
            idle: motion.idle.into_iter().map(Into::into).collect(),
            frozen: nanos(motion.frozen),
            flashes: motion.flashes as i64,
            flickers: motion.flickers as i64,
        }
    }
}
