//! Tells tremor, which stays about one place, from a pan or a shake, which do not.
//!
//! Lengths are in short sides of the picture.

mod contrast_map;

use std::time::Duration;

pub(crate) use contrast_map::{ContrastMap, Pose, SCRATCH};

use crate::Result;
use crate::system::memory::Ledger;

/// Speed is the slope of a line through the places of this last while.
const WINDOW: Duration = Duration::from_millis(600);
/// Places are kept no closer than this in time, which bounds their number at any frame rate.
const SPACING: Duration = Duration::from_millis(15);
const PLACES: usize = 44;
/// Tremor reaches no further than this from its middle: 27 pixels in 1080p.
const TREMOR: f32 = 0.025;
/// After a movement, it takes this long to see that it is over.
const SETTLING: Duration = Duration::from_millis(330);
/// One jump is a knock or a cut, and only starts the stillness afresh. Another within this time is movement.
const RESTLESS: Duration = Duration::from_secs(1);
/// Pixels of a contrast map within which the subject is looked for, from where it last was.
const REACH: usize = 5;
/// Below this likeness the subject is gone, or has changed.
const LOST: f32 = 0.3;
/// Frames are compared with one no older than this. Comparing each with the last would add up the errors.
const KEY_LASTS: Duration = Duration::from_millis(500);

/// Across, down, zoom and roll.
type Place = [f32; 4];

fn distance(a: Place, b: Place) -> f32 {
    (0..4).map(|part| (a[part] - b[part]).powi(2)).sum::<f32>().sqrt()
}

pub(crate) struct Course {
    /// `None` while the subject moves.
    pub steady_since: Option<Duration>,
    /// Whether it is faster than the limit.
    pub drifts: bool,
    /// The root mean square of its distance from its middle.
    pub scatter: f32,
}

/// The subject's recent places.
#[derive(Default)]
pub(crate) struct Path {
    places: Vec<(Duration, Place)>,
    steady_since: Option<Duration>,
    /// Where it was when it began to exceed the limit.
    drifting_from: Option<Place>,
    jumped: Option<Duration>,
}

impl Path {
    /// Without a `place`, the subject was lost, and the next place is measured from here.
    pub fn push(&mut self, place: Option<Place>, limit: f32, now: Duration) -> Course {
        if self.places.is_empty() {
            self.steady_since = Some(now);
        }
        let Some(place) = place else { return self.jump(Place::default(), now) };
        let old = self.places.iter().filter(|(time, _)| now.saturating_sub(*time) > WINDOW).count();
        self.places.drain(..old.min(self.places.len().saturating_sub(1)));
        if let [.., (before, _), (last, _)] = self.places[..]
            && last.saturating_sub(before) < SPACING
        {
            self.places.pop();
        }
        self.places.push((now, place));

        let (first, count) = (self.places[0].0, self.places.len() as f32);
        let places =
            || self.places.iter().map(|&(time, place)| (time.saturating_sub(first).as_secs_f32(), place));
        let mean_time = places().map(|(time, _)| time).sum::<f32>() / count;
        let middle: Place =
            std::array::from_fn(|part| places().map(|(_, place)| place[part]).sum::<f32>() / count);
        if distance(place, middle) > TREMOR {
            return self.jump(place, now);
        }
        let spread = places().map(|(time, _)| (time - mean_time).powi(2)).sum::<f32>().max(1e-9);
        let velocity = std::array::from_fn(|part| {
            places().map(|(time, place)| (time - mean_time) * (place[part] - middle[part])).sum::<f32>()
                / spread
        });
        let speed = distance(velocity, Place::default());
        let scatter =
            (places().map(|(_, place)| distance(place, middle).powi(2)).sum::<f32>() / count).sqrt();

        self.drifting_from = (speed > limit).then(|| self.drifting_from.unwrap_or(middle));
        if self.drifting_from.is_some_and(|from| distance(place, from) > TREMOR) {
            self.steady_since = None;
        } else if speed < 0.7 * limit && now.saturating_sub(first) >= SETTLING {
            self.steady_since.get_or_insert(first);
        }
        Course { steady_since: self.steady_since, drifts: speed > limit, scatter }
    }

    fn jump(&mut self, place: Place, now: Duration) -> Course {
        self.places.clear();
        self.places.push((now, place));
        let is_lone = self.jumped.replace(now).is_none_or(|last| now.saturating_sub(last) > RESTLESS);
        (self.steady_since, self.drifting_from) = (self.steady_since.and(is_lone.then_some(now)), None);
        Course { steady_since: self.steady_since, drifts: true, scatter: TREMOR }
    }
}

pub(crate) struct Drift {
    key: ContrastMap,
    /// The key frame's time and place, and the pose in which it was last found.
    since: Option<Duration>,
    origin: Place,
    pose: Pose,
    path: Path,
}

impl Drift {
    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        ledger.charge::<(Duration, Place)>(PLACES)?;
        let path = Path { places: Vec::with_capacity(PLACES), ..Path::default() };
        Ok(Self {
            key: ContrastMap::new(ledger)?,
            since: None,
            origin: Place::default(),
            pose: Pose::default(),
            path,
        })
    }

    pub fn push(&mut self, contrast_map: &ContrastMap, limit: f32, now: Duration) -> Course {
        let found = self.since.and_then(|_| self.key.find_in(contrast_map, self.pose, REACH));
        let is_lost = found.as_ref().is_some_and(|found| found.likeness < LOST);
        self.pose = found.as_ref().map_or(self.pose, |found| found.pose);
        let travel = self.key.travel(self.pose);
        let place = (!is_lost).then(|| std::array::from_fn(|part| self.origin[part] + travel[part]));
        let is_stale = self.since.is_none_or(|since| now.saturating_sub(since) >= KEY_LASTS);
        if is_lost || is_stale || distance(travel, Place::default()) > 2.0 * TREMOR {
            self.key.copy_from(contrast_map);
            (self.since, self.origin, self.pose) = (Some(now), place.unwrap_or_default(), Pose::default());
        }
        self.path.push(place, limit, now)
    }

    pub fn forget(&mut self) {
        (self.since, self.origin, self.pose) = (None, Place::default(), Pose::default());
        self.path.places.clear();
        (self.path.drifting_from, self.path.jumped) = (None, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The courses over two seconds, with the page's limit. `place` gives pixels of 1080p for a time.
    fn follow(fps: u32, mut place: impl FnMut(f32) -> [f32; 2]) -> Vec<(f32, Course)> {
        let mut path = Path::default();
        let course = |frame: u32| {
            let now = Duration::from_secs(frame.into()) / fps;
            let [x, y] = place(now.as_secs_f32()).map(|pixels| pixels / 1080.0);
            let course = path.push(Some([x, y, 0.0, 0.0]), 0.03, now);
            assert!(path.places.len() <= PLACES);
            (now.as_secs_f32(), course)
        };
        (0..2 * fps).map(course).collect()
    }

    fn may_fire(&(now, ref course): &(f32, Course)) -> bool {
        !course.drifts && course.steady_since.is_some_and(|since| now - since.as_secs_f32() >= 0.5)
    }

    #[test]
    fn tremor_and_sway_are_steady_at_any_frame_rate() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (fps, hertz) in
            [5, 15, 30, 240].into_iter().flat_map(|fps| [0.0, 0.5, 1.0, 2.0, 9.0].map(|hertz| (fps, hertz)))
        {
            let courses = follow(fps, |time| match hertz {
                0.0 => [(); 2].map(|()| 16.0 * rng.f32() - 8.0),
                _ => [8.0 * (std::f32::consts::TAU * hertz * time).cos(); 2],
            });
            assert!(courses.iter().all(|(_, course)| course.steady_since.is_some()), "{fps}, {hertz}");
            assert!(courses.iter().any(|course| course.0 <= 1.0 && may_fire(course)), "{fps}, {hertz}");
        }
    }

    #[test]
    fn one_knock_is_no_movement_and_starts_the_stillness_afresh() {
        let courses = follow(20, |time| [if time < 1.0 { 0.0 } else { 200.0 }, 0.0]);
        let since: Vec<_> = courses.iter().map(|(_, course)| course.steady_since).collect();
        assert_eq!(since, [[Some(Duration::ZERO); 20], [Some(Duration::from_secs(1)); 20]].concat());
    }

    #[test]
    fn a_pan_is_movement_until_it_stops() {
        for (fps, speed) in [5, 30].into_iter().flat_map(|fps| [45.0, 100.0, 900.0].map(|speed| (fps, speed)))
        {
            let pan = follow(fps, |time| [speed * time, 0.0]);
            assert!(!pan.iter().any(may_fire));
            assert!(
                pan.iter().all(|(time, course)| *time < 0.8 || course.steady_since.is_none()),
                "{fps}, {speed}"
            );
            let stopping = follow(fps, |time| [speed * time.min(1.0), 0.0]);
            assert!(stopping.iter().find(|course| may_fire(course)).is_some_and(|course| course.0 > 1.2));
        }
    }
}
