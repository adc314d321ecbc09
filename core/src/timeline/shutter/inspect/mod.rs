//! What a preset looks for in each frame.
//!
//! The model says where the picture is soft or under glare. Direct measures of the subject say whether anything
//! was there to be lost, and overrule the model where they are plain.

mod drift;
mod focus;
mod light;
mod palette;
mod relief;

use std::ops::Range;
use std::time::Duration;

use drift::Drift;
use focus::Focus;
use light::Light;
use palette::Palette;
use relief::{Pose, Relief};

use super::hints::Faults;
use super::{Preset, Shutter};
use crate::memory::Ledger;
use crate::preprocess::{CloseUps, Pixels};
use crate::timeline::best::is_broken;
use crate::{Areas, Hint, Region, Result, Score};

/// The side of the default model's thumbnail.
const SIDE: usize = 224;
/// Below this likeness to the frame that was taken, a good frame shows something else.
const SAME_SCENE: f32 = 0.6;
/// A face also changes as it talks and turns, so the picture's colours must differ too, by this much.
const SAME_COLOURS: f32 = 0.1;
/// For this long, so that one odd frame makes no new scene.
const NEW_SCENE_AFTER: Duration = Duration::from_millis(130);
/// How far the camera may have wandered over the same scene, in pixels of a relief.
const WANDER: usize = 14;
/// Scatter beyond this, in short sides of the picture, is shaking and takes the blame for any blur.
const SHAKING: f32 = 0.012;

/// One frame, as a preset sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::timeline) struct Findings {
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
    /// Ranks the frames of one hold.
    pub merit: f32,
}

/// A frame's subject, in the model's thumbnail.
struct Subject<'a> {
    luma: &'a [u8],
    close_ups: &'a CloseUps,
    score: &'a Score,
    pixels: &'a Pixels,
}

impl Subject<'_> {
    /// Its columns and rows in a grid of this `side` over the thumbnail. Neither is empty.
    fn cells(&self, side: usize) -> [Range<usize>; 2] {
        self.close_ups.part.cells(side)
    }

    /// What the thumbnail shows of the picture.
    fn shown(&self) -> Region {
        self.pixels.placement.as_ref().map_or(Region::WHOLE, |placement| placement.region)
    }

    fn is_ignored(&self, x: usize, y: usize) -> bool {
        self.pixels.placement.as_ref().is_some_and(|placement| placement.hidden.contains(x, y))
    }

    /// What the model says of the tile under a pixel of the thumbnail.
    fn areas_at(&self, x: usize, y: usize) -> Areas {
        let Region { x: left, y: top, width, height } = self.shown();
        let tile = |at: usize, from: f32, share: f32, tiles: usize| {
            ((from + share * (at as f32 + 0.5) / SIDE as f32) * tiles as f32) as usize
        };
        let tiles = self.score.tiles.as_ref();
        tiles
            .and_then(|tiles| {
                tiles.get(tile(x, left, width, tiles.columns()), tile(y, top, height, tiles.rows()))
            })
            .unwrap_or_default()
    }
}

enum Scene {
    New,
    /// The one that was taken, with the time since which good frames have been unlike it.
    Taken(Option<Duration>),
}

pub(in crate::timeline) struct Inspector {
    shutter: Shutter,
    preset: Preset,
    luma: Vec<u8>,
    scratch: Vec<i16>,
    light: Light,
    relief: Relief,
    drift: Drift,
    taken: Relief,
    /// Of the picture in which a face was taken.
    taken_colours: Option<Palette>,
    scene: Scene,
}

impl Inspector {
    pub fn new(shutter: Shutter, preset: Preset, ledger: &mut Ledger) -> Result<Self> {
        Ok(Self {
            shutter,
            preset,
            luma: ledger.buffer(SIDE * SIDE)?,
            scratch: ledger.buffer(relief::SCRATCH)?,
            light: Light::new(ledger)?,
            relief: Relief::new(ledger)?,
            drift: Drift::new(ledger)?,
            taken: Relief::new(ledger)?,
            taken_colours: None,
            scene: Scene::New,
        })
    }

    /// `seen` is the frame's time and its picture's size, which a still lacks.
    pub fn inspect(
        &mut self,
        score: &Score,
        pixels: &Pixels,
        close_ups: &CloseUps,
        seen: Option<(Duration, (u32, u32))>,
    ) -> Findings {
        if close_ups.lacks_subject {
            self.forget();
            return Findings { lacks_subject: true, is_new_scene: true, ..Findings::default() };
        }
        let colours = pixels.plane(0).iter().zip(pixels.plane(1)).zip(pixels.plane(2));
        for (luma, ((&red, &green), &blue)) in self.luma.iter_mut().zip(colours) {
            *luma = ((u16::from(red) + 2 * u16::from(green) + u16::from(blue) + 2) / 4) as u8;
        }
        let subject = Subject { luma: &self.luma, close_ups, score, pixels };
        let focus = Focus::of(&subject, self.preset);
        let mut faults = self.light.faults(&subject, &self.shutter, self.preset, focus.darkest);
        faults[Hint::OutOfFocus] = focus.soft / self.shutter.max_soft.max(f32::EPSILON);
        if focus.is_smeared {
            faults.raise(Hint::HoldStill);
        }
        let merit = focus.crispness + 0.1 * score.quality.unwrap_or_default();
        let mut findings = Findings { faults, is_broken: is_broken(score), merit, ..Findings::default() };
        let Some((now, (width, height))) = seen else { return findings };

        let (shown, short) = (subject.shown(), width.min(height) as f32);
        let sides = [shown.width * width as f32 / short, shown.height * height as f32 / short];
        self.relief.draw(&subject, sides, &mut self.scratch);
        let course = self.drift.push(&self.relief, self.shutter.max_drift, now);
        (findings.steady_since, findings.drifts) = (course.steady_since, course.drifts);
        if course.scatter > SHAKING {
            findings.faults[Hint::HoldStill] = faults[Hint::HoldStill].max(faults[Hint::OutOfFocus]);
        }
        // A fault can make any scene look new, so only good frames are compared.
        if let Scene::Taken(unlike_since) = &mut self.scene
            && faults.first().is_none()
            && !findings.is_broken
        {
            let likeness =
                self.taken.find_in(&self.relief, Pose::default(), WANDER).map(|found| found.likeness);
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
        self.taken.copy_from(&self.relief);
        self.scene = Scene::Taken(None);
    }

    pub fn forget(&mut self) {
        self.drift.forget();
        self.scene = Scene::New;
    }
}

/// The point `share` of the way from one number to another.
fn between(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share.clamp(0.0, 1.0)
}
