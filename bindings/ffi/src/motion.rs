//! Motion: its options and its events.

use framescore::{MotionEvent, MotionOptions, Result};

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
