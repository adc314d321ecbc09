//! Events, and listeners that never block. One thread for each stream waits for them all.

use std::sync::Arc;

use framescore::{Event, Listener, Moment, Topic, Topics};

use crate::error::{NativeFault, Result};
use crate::motion::NativeMotionEvent;
use crate::nanos;
use crate::score::NativeScore;
use crate::summary::{NativeBestFrame, NativeInterval};

#[derive(uniffi::Enum)]
pub enum NativeEvent {
    Scored { score: NativeScore },
    Failed { sequence: i64, timestamp: i64, fault: NativeFault },
    IntervalStarted { kind: String, start: i64 },
    IntervalEnded { interval: NativeInterval },
    ShutterFired { sequence: i64, timestamp: i64 },
    Moved { motion: NativeMotionEvent },
    Picked { frame: NativeBestFrame },
}

impl NativeEvent {
    pub(crate) fn new(event: Event) -> Option<Self> {
        Some(match event {
            Event::Scored(score) => Self::Scored { score: score.into() },
            Event::Failed(failure) => Self::Failed {
                sequence: failure.sequence as i64,
                timestamp: nanos(failure.timestamp),
                fault: failure.error.into(),
            },
            Event::Moment(Moment::IntervalStarted { kind, start }) => {
                Self::IntervalStarted { kind: kind.to_string(), start: nanos(start) }
            }
            Event::Moment(Moment::IntervalEnded(interval)) => {
                Self::IntervalEnded { interval: interval.into() }
            }
            Event::Moment(Moment::Shutter { sequence, timestamp }) => {
                Self::ShutterFired { sequence: sequence as i64, timestamp: nanos(timestamp) }
            }
            Event::Motion(motion) => Self::Moved { motion: motion.into() },
            Event::Picked(frame) => Self::Picked { frame: frame.into() },
            _ => return None,
        })
    }
}

/// No `names` means all.
pub(crate) fn topics(names: &[String]) -> framescore::Result<Vec<Topic>> {
    if names.is_empty() { Ok(Topic::ALL.into()) } else { names.iter().map(|name| name.parse()).collect() }
}

/// Does not keep its stream open, and holds only unread events once that has closed.
#[derive(uniffi::Object)]
pub struct NativeTopics(pub(crate) Topics);

#[uniffi::export]
impl NativeTopics {
    /// To one `topic`, or to all.
    pub fn listen(&self, topic: Option<String>, keep: Option<i32>) -> Result<Arc<NativeListener>> {
        let topic = topic.map(|name| name.parse::<Topic>()).transpose()?;
        Ok(Arc::new(NativeListener(self.0.listen(topic, keep.map(|keep| keep.max(1) as usize)))))
    }

    /// The only call that waits for events. It blocks until there have been more than `seen`, from 0, and returns
    /// how many; or -1 once the stream has closed, after which listeners have only what is unread.
    pub fn wait_past(&self, seen: i64) -> i64 {
        self.0.wait_past(seen as u64).map_or(-1, |count| count as i64)
    }
}

#[derive(uniffi::Object)]
pub struct NativeListener(Listener);

#[uniffi::export]
impl NativeListener {
    /// The oldest unread event, if there is one now.
    pub fn take_event(&self) -> Option<NativeEvent> {
        std::iter::from_fn(|| self.0.try_next()).find_map(NativeEvent::new)
    }

    pub fn cancel(&self) {
        self.0.cancel();
    }
}
