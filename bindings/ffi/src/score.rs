//! One frame's result.

use framescore::{Areas, Score};

use crate::{named, nanos};

#[derive(uniffi::Record)]
pub struct NativeDefects {
    pub blur: f32,
    pub noise: f32,
    pub compression: f32,
    pub underexposure: f32,
    pub overexposure: f32,
}

#[derive(uniffi::Record)]
pub struct NativeAreas {
    pub soft: f32,
    pub glare: f32,
    pub broken: f32,
}

impl From<Areas> for NativeAreas {
    fn from(Areas { soft, glare, broken, .. }: Areas) -> Self {
        Self { soft, glare, broken }
    }
}

#[derive(uniffi::Record)]
pub struct NativeTiles {
    pub columns: i32,
    /// Row by row.
    pub areas: Vec<NativeAreas>,
}

/// The shape of the values is the same for every frame, so it is in `NativeInfo`.
#[derive(uniffi::Record)]
pub struct NativeScore {
    pub sequence: i64,
    pub timestamp: i64,
    pub quality: Option<f32>,
    pub defects: Option<NativeDefects>,
    pub main_defect: Option<String>,
    pub change: Option<f32>,
    pub blank: bool,
    pub unchanged: bool,
    /// Empty if there are more than 256, but in a scorer's events. `copy_frame_values` reads any number.
    pub values: Vec<f32>,
    pub areas: Option<NativeAreas>,
    pub tiles: Option<NativeTiles>,
    pub hint: Option<String>,
    pub progress: Option<f32>,
    pub awaits_new_scene: bool,
}

impl From<Score> for NativeScore {
    fn from(score: Score) -> Self {
        Self {
            sequence: score.sequence as i64,
            timestamp: nanos(score.timestamp),
            quality: score.quality,
            defects: score.defects.map(|defects| NativeDefects {
                blur: defects.blur,
                noise: defects.noise,
                compression: defects.compression,
                underexposure: defects.underexposure,
                overexposure: defects.overexposure,
            }),
            main_defect: named(score.main_defect()),
            change: score.change,
            blank: score.flags.blank,
            unchanged: score.flags.unchanged,
            values: score.values,
            hint: named(score.guidance.and_then(|guidance| guidance.hint)),
            progress: score.guidance.map(|guidance| guidance.progress),
            awaits_new_scene: score.guidance.is_some_and(|guidance| guidance.awaits_new_scene),
            areas: score.areas.map(Into::into),
            tiles: score.tiles.map(|tiles| NativeTiles {
                columns: tiles.columns() as i32,
                areas: tiles.iter().map(|(_, areas)| areas.into()).collect(),
            }),
        }
    }
}
