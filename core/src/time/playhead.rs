//! Hands frames on at their settled times, to whatever follows a recording.

use std::time::Duration;

use super::clock::{FrameTime, Position};

/// A live frame whose time is in doubt waits this long for the next, and then stays where it arrived.
const PATIENCE: Duration = Duration::from_secs(1);

/// What a playhead passes on its way.
pub(crate) enum Step<T> {
    /// The timeline broke off at this time.
    Break(Duration),
    /// A frame whose time was in doubt lies here.
    Frame(T, Duration),
}

#[derive(Clone)]
pub(crate) struct Playhead<T> {
    /// The latest point that a frame or an end has fixed.
    reached: Position,
    /// A frame whose time is in doubt waits here for the next.
    doubted: Option<(T, FrameTime)>,
}

impl<T> Playhead<T> {
    pub fn new() -> Self {
        Self { reached: Position::default(), doubted: None }
    }

    pub fn now(&self) -> Duration {
        self.reached.time
    }

    /// Moves to `at`, never backwards, and returns what lay before it.
    pub fn reach(&mut self, at: Position) -> impl Iterator<Item = Step<T>> + use<T> {
        let doubted = self.doubted.take();
        let before = doubted.as_ref().and_then(|(_, when)| self.move_to(when.settled_by(at)));
        let frame = doubted.map(|(frame, _)| Step::Frame(frame, self.now()));
        [before, frame, self.move_to(at)].into_iter().flatten()
    }

    /// Gives back the frame that was just reached, unless it must wait for its time to be borne out.
    pub fn believe(&mut self, frame: T, when: FrameTime) -> Option<T> {
        if when.leap.is_none() {
            return Some(frame);
        }
        self.doubted = Some((frame, when));
        None
    }

    /// When a frame in doubt will have waited long enough.
    pub fn patience_ends(&self) -> Option<Duration> {
        self.doubted.as_ref().map(|(_, when)| when.at.plus(PATIENCE).time)
    }

    /// Where to [`reach`](Self::reach) for a frame in doubt that has waited long enough by `at`.
    pub fn overdue(&self, at: Position) -> Option<Position> {
        self.doubted.as_ref().filter(|_| self.patience_ends() <= Some(at.time)).map(|(_, when)| when.at)
    }

    /// Whether the last frame can be taken to hold until `at`.
    pub fn runs_to(&self, at: Position) -> bool {
        self.doubted.is_none() && at.break_since(self.reached).is_none()
    }

    fn move_to(&mut self, at: Position) -> Option<Step<T>> {
        let broken = at.break_since(self.reached).map(|end| Step::Break(end.max(self.now())));
        if at.time >= self.now() {
            self.reached = at;
        }
        broken
    }
}
