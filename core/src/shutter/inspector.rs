//! What a preset finds in each frame: the subject's faults, whether it is steady, and whether the scene is new.

use std::time::Duration;

use super::hints::Faults;
use super::palette::Palette;
use super::subject::Subject;
use super::{Preset, Shutter};
use crate::motion::travel::{self, ContrastMap, Drift, Pose};
use crate::sample::{Overview, Pixels};
use crate::system::memory::Ledger;
use crate::{Defect, Hint, Region, Result, Score};

/// Below this likeness to the frame that was taken, a good frame shows something else.
const SAME_SCENE: f32 = 0.6;
/// A face also changes as it talks and turns, so the picture's colours must differ too, by this much.
const SAME_COLOURS: f32 = 0.1;
/// For this long, so that one odd frame makes no new scene.
const NEW_SCENE_AFTER: Duration = Duration::from_millis(130);
/// How far the camera may have wandered over the same scene, in pixels of a contrast map.
const WANDER: usize = 14;
/// Scatter beyond this, in short sides of the picture, is shaking and takes the blame for any blur.
const SHAKING: f32 = 0.012;

/// One frame, as a preset sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Findings {
    /// The app says so.
    pub lacks_subject: bool,
    pub faults: Faults,
    pub is_broken: bool,
    /// `None` while the subject moves.
    pub steady_since: Option<Duration>,
    /// It travels, though not yet so far as to rule out a sway.
    pub drifts: bool,
    /// Whether the scene has been another since the shutter last fired.
    pub is_new_scene: bool,
    /// The share of the subject that is out of focus.
    pub soft: f32,
}

enum Scene {
    New,
    /// The one that was taken, with the time since which good frames have been unlike it.
    Taken(Option<Duration>),
}

pub(super) struct Inspector {
    shutter: Shutter,
    preset: Preset,
    scratch: Vec<i16>,
    contrast_map: ContrastMap,
    drift: Drift,
    taken: ContrastMap,
    /// Of the picture in which a face was taken.
    taken_colours: Option<Palette>,
    scene: Scene,
}

impl Inspector {
    pub fn new(shutter: Shutter, preset: Preset, ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            shutter,
            preset,
            scratch: ledger.buffer(travel::SCRATCH)?,
            contrast_map: ContrastMap::new(ledger)?,
            drift: Drift::new(ledger)?,
            taken: ContrastMap::new(ledger)?,
            taken_colours: None,
            scene: Scene::New,
        })
    }

    /// `seen` is the frame's time and its picture's size, which a still lacks.
    pub fn inspect(
        &mut self,
        score: &Score,
        pixels: &Pixels,
        overview: &Overview,
        seen: Option<(Duration, (u32, u32))>,
    ) -> Findings {
        if overview.subject == Some(Region::EMPTY) {
            self.forget();
            return Findings { lacks_subject: true, is_new_scene: true, ..Findings::default() };
        }
        let subject = Subject::new(self.preset, overview, pixels);
        self.contrast_map.draw(
            overview,
            pixels,
            subject.part,
            seen.map_or((1, 1), |(_, size)| size),
            &mut self.scratch,
        );
        let mut faults = subject.faults(score, &self.shutter);
        // Blank paper is not soft, and is not worth taking either.
        if self.contrast_map.is_featureless() {
            faults.raise(Hint::OutOfFocus);
        }
        let mut findings = Findings {
            faults,
            is_broken: score.has(Defect::Broken),
            soft: subject.areas(score).soft,
            ..Findings::default()
        };
        let Some((now, _)) = seen else { return findings };

        let course = self.drift.push(&self.contrast_map, self.shutter.max_drift, now);
        (findings.steady_since, findings.drifts) = (course.steady_since, course.drifts);
        if course.scatter > SHAKING {
            findings.faults[Hint::HoldStill] = faults[Hint::OutOfFocus];
        }
        // A fault can make any scene look new, so only good frames are compared.
        if let Scene::Taken(unlike_since) = &mut self.scene
            && faults.first().is_none()
            && !findings.is_broken
        {
            let likeness =
                self.taken.find_in(&self.contrast_map, Pose::default(), WANDER).map(|found| found.likeness);
            let is_unlike = likeness.is_some_and(|likeness| likeness < SAME_SCENE)
                && self
                    .taken_colours
                    .as_ref()
                    .is_none_or(|taken| taken.distance(&Palette::of(pixels)) > SAME_COLOURS);
            *unlike_since = is_unlike.then(|| unlike_since.unwrap_or(now));
            if unlike_since.is_some_and(|since| now.saturating_sub(since) >= NEW_SCENE_AFTER) {
                self.scene = Scene::New;
            }
        }
        findings.is_new_scene = matches!(self.scene, Scene::New);
        findings
    }

    /// The shutter fired on the frame last inspected, which had these `pixels`.
    pub fn remember_scene(&mut self, pixels: &Pixels) {
        self.taken_colours = (self.preset == Preset::Face).then(|| Palette::of(pixels));
        self.taken.copy_from(&self.contrast_map);
        self.scene = Scene::Taken(None);
    }

    pub fn forget(&mut self) {
        self.drift.forget();
        self.scene = Scene::New;
    }
}
