//! What a container says of each frame's time, and of when the last one ends.

use std::time::Duration;

use framescore::internal::FileClock;

/// ffmpeg logs a container's duration in hundredths of a second.
const CLAIM_PRECISION: Duration = Duration::from_millis(10);
const USUAL_PERIOD: Duration = Duration::from_millis(40);

/// What is known of one frame's time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// Microseconds from the container's start, if the container has a time for the frame.
    pub pts: Option<i64>,
    /// How long the frame shows, which ffmpeg 5.1 does not say.
    pub shown: Option<Duration>,
    /// The time from one frame to the next at the nominal rate.
    pub period: Option<Duration>,
}

/// The video's stated duration. Whether it counts from `start` or from zero depends on the container, on what
/// wrote it and on ffmpeg's version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim {
    pub duration: Duration,
    /// The container's.
    pub start: Duration,
}

#[derive(Default)]
pub struct Times {
    pub claim: Option<Claim>,
    /// How long the last frame stays, if the container says just that.
    pub hold: Option<Duration>,
    /// From the frame before the last to the last.
    step: Duration,
    clock: FileClock,
    last: Option<(Duration, Timing)>,
}

impl Times {
    /// The frame's time, which never runs backwards. `following` waits for the next frame's timestamp.
    pub fn time_of(&mut self, timing: Timing, following: impl FnOnce() -> Option<i64>) -> Duration {
        let (last, next) = (self.last().unwrap_or_default(), self.next().unwrap_or_default());
        let time = self.clock.place(timing.pts, next, following);
        (self.step, self.last) = (time - last, Some((time, timing)));
        time
    }

    pub fn last(&self) -> Option<Duration> {
        Some(self.last?.0)
    }

    /// When another frame would follow the last.
    pub fn next(&self) -> Option<Duration> {
        self.last.map(|(time, timing)| time + timing.period.unwrap_or(USUAL_PERIOD))
    }

    /// The readings of the stated duration that leave room for the frames so far, the earlier first.
    fn claimed_ends(&self) -> impl Iterator<Item = Duration> + Clone {
        let ends = self.last.zip(self.clock.origin()).and_then(|((last, _), origin)| {
            let Claim { duration, start } = self.claim?;
            let length = duration.saturating_sub(Duration::from_micros(origin.max(0) as u64));
            Some(
                [length.saturating_sub(start), length]
                    .into_iter()
                    .filter(move |&end| end + CLAIM_PRECISION > last),
            )
        });
        ends.into_iter().flatten()
    }

    /// Whether there is no room for another frame before the end.
    pub fn reaches_its_end(&self) -> bool {
        self.end() <= self.next().map(|next| next + CLAIM_PRECISION)
    }

    /// When a video that was read to its end stops. A screen recording's last frame may stay for long, which
    /// only the container knows.
    pub fn end(&self) -> Option<Duration> {
        let ((last, timing), next) = self.last.zip(self.next())?;
        if let Some(hold) = self.hold {
            return Some(last + hold);
        }
        // ffmpeg guesses the rate from the first frames, and guesses low if there is a gap among them.
        let next = if !self.step.is_zero() && self.step + CLAIM_PRECISION < next - last {
            last + self.step
        } else {
            next
        };
        let mut ends = self.claimed_ends();
        let claimed = |time: &Duration| ends.clone().any(|end| end.abs_diff(*time) <= CLAIM_PRECISION);
        let confirmed = [next].into_iter().chain(timing.shown.map(|shown| last + shown)).find(claimed);
        let stated = ends.next().filter(|&end| end > last + CLAIM_PRECISION);
        // Of a frame that has no duration of its own, ffmpeg repeats the step to it.
        let own =
            timing.shown.filter(|shown| self.claim.is_none() && shown.abs_diff(self.step) > CLAIM_PRECISION);
        Some(confirmed.or(stated).unwrap_or(next.max(last + own.unwrap_or_default())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MISSING: i64 = i64::MIN;

    fn read(millis: &[i64], like: Timing, claim: Option<Claim>) -> (Vec<u128>, u128) {
        let pts = |at: usize| millis.get(at).filter(|&&pts| pts != MISSING).map(|pts| pts * 1000);
        let (mut times, like) = (
            Times { claim, ..Times::default() },
            Timing { period: Some(Duration::from_millis(100)), ..like },
        );
        let each = (0..millis.len()).map(|at| times.time_of(Timing { pts: pts(at), ..like }, || pts(at + 1)));
        (each.map(|time| time.as_millis()).collect(), times.end().unwrap().as_millis())
    }

    #[test]
    fn resets_strays_and_disorder_leave_the_timeline_as_long_as_the_frames_are() {
        for stamps in [
            [10_000, 10_100, 10_200, 0, 100, 200],
            [0, 100, 200, 0, 100, 200],
            [5_000_000, 5_000_100, 0, 5_000_300, 5_000_400, 5_000_500],
            [5_000_000, 5_000_100, MISSING, 5_000_300, 5_000_400, 0],
            [MISSING, 5_000_100, 5_000_200, 5_000_300, 5_000_400, 5_000_500],
            [0, 5_000_100, 5_000_200, 5_000_300, 5_000_400, 5_000_500],
            [0, 100, 9_000_000, 300, 400, 500],
            [9_000_000, 100, 200, 300, 400, 500],
        ] {
            assert_eq!(
                read(&stamps, Timing::default(), None),
                (vec![0, 100, 200, 300, 400, 500], 600),
                "{stamps:?}"
            );
        }
        for stamps in [[0, 200, 100, 300, 400, 500], [0, 300, 100, 200, 400, 500]] {
            let (times, end) = read(&stamps, Timing::default(), None);
            assert!(times.is_sorted() && end == 600, "{times:?}");
        }
        assert_eq!(read(&[0, 100, 60_000, 60_100], Timing::default(), None).0, [0, 100, 60_000, 60_100]);
    }

    #[test]
    fn a_duration_is_read_as_a_length_or_as_an_end_whichever_the_frames_bear_out() {
        let end = |duration, start, shown: Option<u64>| {
            let [duration, start] = [duration, start].map(Duration::from_millis);
            let (claim, shown) = (Some(Claim { duration, start }), shown.map(Duration::from_millis));
            read(&[0, 100, 200], Timing { shown, ..Timing::default() }, claim).1
        };
        assert_eq!([end(300, 9000, None), end(9300, 9000, None), end(9200, 9000, None)], [300; 3]);
        assert_eq!([end(300, 50, None), end(350, 50, None)], [300; 2]);
        // The last frame stays for 20 seconds.
        assert_eq!(
            [end(20_200, 0, None), end(29_200, 9000, None), end(20_200, 9000, Some(20_000))],
            [20_200; 3]
        );
    }
}
