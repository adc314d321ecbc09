//! Whatever timestamps arrive become one rising timeline.
//!
//! A timestamp that makes no sense after the last trusted one is a *stray*, and its frame is put one usual step
//! on. The next timestamp decides: if it is nearer the stray, the source really did leap or start again.

#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::system::choices;

/// A frame may be this far out of order and still belong to the same run of timestamps.
const LATEST: Duration = Duration::from_secs(1);
/// A step this much longer than the wait for it is believed only once the next frame bears it out.
const LEAP: Duration = Duration::from_secs(3600);
/// A live source's first timestamp of zero was a placeholder if the real ones begin this much later. In a file,
/// where no wait shows that the first picture stayed, they must begin a [`LEAP`] later.
const UPTIME: Duration = Duration::from_secs(600);
/// By how much the delay from capture to arrival may vary.
const JITTER: Duration = Duration::from_millis(100);
/// Frames captured before a pause can arrive after it, so this many may come before the one that shows it.
const STRAGGLERS: u8 = 3;

choices! {
    /// The timeline that a [`Stream`](crate::Stream) reports on.
    ///
    /// The timeline never runs backwards, whatever timestamps arrive:
    ///
    /// - A pause is cut out once, whether the timestamps include it or already leave it out.
    /// - A timestamp that is repeated, or out of order by up to a second, makes time stand still for that
    ///   frame. If the timestamps stay stuck, the timeline follows real time.
    /// - Timestamps that start again from an earlier time go on one usual step after the last frame. A lone
    ///   zero, missing or wild timestamp is placed there too.
    /// - A leap of over an hour is believed only once the next frame bears it out, so that frame's events
    ///   come late.
    /// - A first timestamp of zero is taken for a placeholder if the next is over ten minutes later than the
    ///   wait explains, or in a file over an hour later.
    ///
    /// With `Capture`, a pause ends any open interval.
    #[derive(Default)]
    Timebase {
        /// The frames' own timestamps. If those start again, scores and best frames follow them, while intervals
        /// go on from where the timeline was.
        #[default]
        Capture = "capture",
        /// A recording's: zero at the first frame, with pauses cut out.
        Recording = "recording",
    }
}

/// Real time since a stream opened.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Elapsed {
    pub running: Duration,
    pub paused: Duration,
}

/// A point on the timeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub time: Duration,
    /// The time before this that belongs to no frame: pauses that a `Capture` timeline keeps.
    cut: Duration,
    /// How often the timeline has been broken off before this.
    breaks: u32,
}

impl Position {
    /// Where the unbroken stretch of `earlier` ended, if this is not in it.
    pub fn break_since(self, earlier: Self) -> Option<Duration> {
        (self.breaks > earlier.breaks).then(|| self.time.saturating_sub(self.cut.saturating_sub(earlier.cut)))
    }

    pub fn plus(self, time: Duration) -> Self {
        Self { time: self.time.saturating_add(time), ..self }
    }
}

/// Where a frame lies in time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameTime {
    pub at: Position,
    /// The timestamp that its score carries.
    pub reported: Duration,
    /// How much later it lies if its timestamp, which is in doubt, proves true.
    pub leap: Option<Duration>,
    /// The running time at its arrival, if time passes while no frame comes.
    ticking_since: Option<Duration>,
    usual_step: Duration,
}

impl FrameTime {
    /// Where the frame lies, given a `later` point on the timeline.
    pub fn settled_by(&self, later: Position) -> Position {
        let leapt = self.leap.map(|leap| self.at.plus(leap).time).filter(|&time| time <= later.time);
        leapt.map_or(self.at, |time| Position { time, ..later })
    }

    /// Its time if its timestamp is true.
    pub fn claimed(&self) -> Position {
        self.at.plus(self.leap.unwrap_or_default())
    }

    /// The timeline's time by now, if this is the newest frame and real time tells.
    pub fn ticked(&self, running: Duration) -> Option<Position> {
        let since = self.ticking_since?;
        Some(self.at.plus(running.saturating_sub(since)))
    }

    /// Where the timeline would end now, if this is the newest frame.
    pub fn end(&self, running: Duration) -> Position {
        let held = self.ticking_since.map_or(self.usual_step, |since| running.saturating_sub(since));
        self.claimed().plus(held)
    }
}

/// A timestamp and its place.
#[derive(Clone, Copy, Debug)]
struct Mark {
    timestamp: Duration,
    time: Duration,
    running: Duration,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    timebase: Timebase,
    pub live: bool,
    now: Position,
    /// When the last frame arrived.
    arrived: Option<Elapsed>,
    /// The newest timestamp that is trusted, and the one before it.
    trusted: Option<Mark>,
    before: Duration,
    stray: Option<Mark>,
    steps: [Option<Duration>; 2],
    /// Pauses that no timestamp has shown yet, and how many more frames may show them.
    unshown: (Duration, u8),
    repeated: bool,
    /// Frames in a row that came far more slowly than their timestamps say.
    lagging: u8,
}

impl Clock {
    /// Unless it is `live`, real time says nothing about the source's.
    pub fn new(timebase: Timebase, live: bool) -> Self {
        Self { timebase, live, ..Self::default() }
    }

    pub fn place(&mut self, timestamp: Option<Duration>, now: Elapsed) -> FrameTime {
        let leap = match self.arrived.replace(now) {
            Some(last) => self.go_on(timestamp, last, now),
            None => {
                if self.timebase == Timebase::Capture {
                    self.now.time = timestamp.unwrap_or(now.running + now.paused);
                }
                timestamp.inspect(|&timestamp| self.start_over(self.mark(timestamp, now.running)));
                None
            }
        };
        let own = timestamp.filter(|_| self.timebase == Timebase::Capture);
        FrameTime {
            at: self.now,
            reported: own.unwrap_or(self.now.time),
            leap,
            ticking_since: self.is_ticking().then_some(now.running),
            usual_step: self.usual_step().unwrap_or_default(),
        }
    }

    /// The end of a recording that is known to end at `timestamp`, on the timeline that scores are reported on.
    pub fn end_at(&mut self, timestamp: Duration) -> Position {
        let mut time = timestamp;
        if self.timebase == Timebase::Capture {
            if let Some(stray) = self.borne_out(timestamp) {
                self.believe(stray);
            }
            if let Some(trusted) = self.trusted {
                time = trusted.time.saturating_add(timestamp.saturating_sub(trusted.timestamp));
            }
        }
        self.reach(time);
        self.now
    }

    /// Places a frame after the first, and returns its leap.
    fn go_on(&mut self, timestamp: Option<Duration>, last: Elapsed, now: Elapsed) -> Option<Duration> {
        let (waited, paused) =
            (now.running.saturating_sub(last.running), now.paused.saturating_sub(last.paused));
        if !paused.is_zero() {
            self.now.breaks += u32::from(self.timebase == Timebase::Capture);
            match self.trusted {
                Some(_) => self.unshown = (self.unshown.0 + paused, STRAGGLERS),
                None => self.keep_pause(paused),
            }
        }
        if let Some(timestamp) = timestamp {
            self.settle_stray(timestamp);
        }
        // Without timestamps, real time is all there is.
        let waited = if self.is_ticking() || self.trusted.is_none() { waited } else { Duration::ZERO };
        let guess = waited.max(self.usual_step().unwrap_or_default().min(LATEST));
        let repeated = std::mem::take(&mut self.repeated);
        let (Some(timestamp), Some(trusted)) = (timestamp, self.trusted) else {
            self.now = self.now.plus(guess);
            timestamp.inspect(|&timestamp| self.start_over(self.mark(timestamp, now.running)));
            return None;
        };
        if timestamp == trusted.timestamp {
            // Once is a frame sent twice. More often, the source's clock has stuck.
            self.now = self.now.plus(if repeated { waited } else { Duration::ZERO });
            self.repeated = true;
            return None;
        }
        if timestamp < trusted.timestamp {
            if timestamp <= self.before || trusted.timestamp - timestamp > LATEST {
                self.doubt(timestamp, guess, now.running);
            }
            return None;
        }
        let waited = now.running.saturating_sub(trusted.running);
        let trusted = self.past_pauses(trusted, timestamp, waited);
        let step = timestamp - trusted.timestamp;
        let believable = if self.live && trusted.timestamp.is_zero() { UPTIME } else { LEAP };
        if step > waited + believable && self.usual_step().is_none_or(|usual| step / 30 > usual) {
            self.doubt(timestamp, guess, now.running);
            return Some(trusted.time.saturating_add(step).saturating_sub(self.now.time));
        }
        self.believe(self.mark(timestamp, now.running));
        None
    }

    /// Moves the trusted mark over the pauses, if the step to `timestamp` includes them.
    fn past_pauses(&mut self, mut trusted: Mark, timestamp: Duration, waited: Duration) -> Mark {
        let ((paused, chances), step) = (std::mem::take(&mut self.unshown), timestamp - trusted.timestamp);
        if self.live && step + (paused / 2).min(JITTER) >= waited + paused {
            let paused = paused.min(step);
            trusted.timestamp += paused;
            if self.timebase == Timebase::Capture {
                trusted.time = trusted.time.saturating_add(paused);
            }
            self.trusted = Some(trusted);
            self.keep_pause(paused);
        } else if chances > 0 {
            self.unshown = (paused, chances - 1);
        }
        trusted
    }

    /// A `Capture` timeline runs on through a pause, which no frame covers.
    fn keep_pause(&mut self, paused: Duration) {
        if self.timebase == Timebase::Capture {
            self.now = Position { cut: self.now.cut.saturating_add(paused), ..self.now.plus(paused) };
        }
    }

    fn doubt(&mut self, timestamp: Duration, guess: Duration, running: Duration) {
        self.now = self.now.plus(guess);
        self.stray = Some(self.mark(timestamp, running));
    }

    /// Takes the stray, and returns it if `next` follows on from it.
    fn borne_out(&mut self, next: Duration) -> Option<Mark> {
        let (stray, trusted) = (self.stray.take()?, self.trusted?.timestamp);
        let follows =
            if stray.timestamp > trusted { next >= stray.timestamp } else { next > stray.timestamp };
        (follows && next.abs_diff(stray.timestamp) <= next.abs_diff(trusted)).then_some(stray)
    }

    fn settle_stray(&mut self, next: Duration) {
        let (Some(stray), Some(trusted)) = (self.borne_out(next), self.trusted) else { return };
        let step = next - stray.timestamp;
        let after_placeholder =
            trusted.timestamp.is_zero() && stray.timestamp > UPTIME.max(step.saturating_mul(1000));
        if after_placeholder {
            self.start_over(Mark { time: stray.time.max(trusted.time.saturating_add(step)), ..stray });
        } else {
            self.believe(stray);
        }
    }

    fn believe(&mut self, mark: Mark) {
        let Some(trusted) = self.trusted.filter(|trusted| trusted.timestamp <= mark.timestamp) else {
            return self.start_over(mark);
        };
        let (step, waited) =
            (mark.timestamp - trusted.timestamp, mark.running.saturating_sub(trusted.running));
        let lags = waited > step.saturating_mul(2).saturating_add(JITTER);
        self.lagging = if lags { self.lagging.saturating_add(1) } else { 0 };
        (self.steps, self.before) = ([Some(step), self.steps[0]], trusted.timestamp);
        let time = trusted.time.saturating_add(step);
        self.trusted = Some(Mark { time, ..mark });
        self.reach(time);
    }

    /// Trusts a timestamp that says nothing about those before it.
    fn start_over(&mut self, mut mark: Mark) {
        // Where it can, a `Capture` timeline breaks off to agree with the timestamps.
        if self.timebase == Timebase::Capture && mark.timestamp > mark.time {
            self.now.cut = self.now.cut.saturating_add(mark.timestamp - mark.time);
            self.now.breaks += 1;
            mark.time = mark.timestamp;
        }
        (self.trusted, self.before) = (Some(mark), mark.timestamp);
        self.reach(mark.time);
    }

    fn mark(&self, timestamp: Duration, running: Duration) -> Mark {
        Mark { timestamp, time: self.now.time, running }
    }

    fn reach(&mut self, time: Duration) {
        self.now.time = self.now.time.max(time);
    }

    fn usual_step(&self) -> Option<Duration> {
        self.steps.into_iter().flatten().min()
    }

    /// One late frame is a hiccup. Two are a source that is slower than real time.
    fn is_ticking(&self) -> bool {
        self.live && self.lagging < 2
    }
}
