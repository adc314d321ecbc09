//! An armed shutter, as it follows a recording.

use std::time::Duration;

use super::Shutter;
use super::inspector::Inspector;
use super::trigger::Trigger;
use crate::motion::Miniature;
use crate::sample::Slot;
use crate::system::memory::Ledger;
use crate::time::Position;
use crate::timeline::FrameMeta;
use crate::{Event, Guidance, Hint, Result, Score};

pub(crate) struct AutoCapture {
    pub trigger: Trigger,
    inspector: Option<Inspector>,
    /// The sequence number and place of the frame last judged.
    last: Option<(u64, Position)>,
}

impl AutoCapture {
    pub fn new(shutter: Shutter, ledger: &mut Ledger) -> Result<Self> {
        let inspector = shutter.preset.map(|preset| Inspector::new(shutter, preset, ledger)).transpose()?;
        Ok(Self { trigger: Trigger::new(shutter), inspector, last: None })
    }

    pub fn push(
        &mut self,
        frame: &FrameMeta,
        score: &Score,
        slot: &Slot,
        (miniature, is_relit): (&Miniature, bool),
        events: &mut Vec<Event>,
    ) -> Guidance {
        let findings = self.inspector.as_mut().zip(slot.overview.as_ref()).map(|(inspector, overview)| {
            let mut findings = inspector.inspect(
                score,
                &slot.pixels,
                overview,
                frame.when.map(|when| (when.at.time, frame.size)),
            );
            if is_relit {
                findings.faults.raise(Hint::Flicker);
            }
            findings
        });
        let Some(when) = frame.when else { return self.trigger.guidance_for_still(score, findings.as_ref()) };
        if self
            .last
            .replace((frame.sequence, when.at))
            .is_some_and(|(_, last)| when.at.break_since(last).is_some())
        {
            self.trigger.interrupt();
        }
        self.trigger.push(score, miniature, findings.as_ref(), when.at.time);
        self.trigger.advance(when.at.time, events);
        let guidance = self.trigger.guidance(score);
        if guidance.fired {
            self.inspector.iter_mut().for_each(|inspector| inspector.remember_scene(&slot.pixels));
        }
        guidance
    }

    /// Fires if that is due by `at`, and otherwise returns when it will be. Time alone shows that the picture is
    /// steady only if the `newest` frame was judged.
    pub fn advance(&mut self, at: Position, newest: u64, events: &mut Vec<Event>) -> Option<Duration> {
        self.last.filter(|&(sequence, last)| sequence == newest && at.break_since(last).is_none())?;
        self.trigger.advance(at.time, events)
    }

    pub fn restart(&mut self) {
        (self.trigger, self.last) = (Trigger::new(self.trigger.shutter), None);
        self.inspector.iter_mut().for_each(Inspector::forget);
    }
}
