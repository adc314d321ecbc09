//! An own model's dense output as one PNG for each frame.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use framescore::{Layout, ModelInfo, Post};
use png::{BitDepth, ColorType};

use super::file::{self, Files, MAP};
use super::row::Place;
use super::units::shape;
use crate::console;
use crate::outcome::WrongCall;

const ENDING: &str = ".map.png";

pub struct Maps<'a> {
    files: &'a Files,
    folder: PathBuf,
    size: (u32, u32),
    /// How far apart a pixel's red, green and blue are; `None` for grey.
    colour_step: Option<usize>,
    /// Class numbers are written as they are, and anything else from 0 to 1.
    classes: bool,
    /// Inputs from different folders can have the same name.
    stems: HashSet<String>,
    current: Option<(Arc<Path>, String)>,
}

impl<'a> Maps<'a> {
    pub fn new(folder: &Path, model: &ModelInfo, inputs: &[PathBuf], files: &'a Files) -> Result<Self> {
        let settings = model.settings.clone().unwrap_or_default();
        let mut dims = &model.shape[..];
        while let [1, rest @ ..] = dims
            && rest.len() >= 2
        {
            dims = rest;
        }
        let (height, width, colour_step) = match (dims, settings.layout) {
            (&[height, width], _) | (&[height, width, 1], _) => (height, width, None),
            (&[height, width, 3], Some(Layout::Nhwc)) => (height, width, Some(1)),
            (&[3, height, width], _) => (height, width, Some(height * width)),
            _ => (0, 0, None),
        };
        if height < 2 {
            let shape = shape(&model.shape);
            let message = format!(
                "--maps needs an output that is a picture of one or three channels, but it is {shape}; \
                 for a map of classes, give --post argmax"
            );
            return Err(WrongCall(message).into());
        }
        let stems: HashSet<_> = inputs.iter().map(|input| own_stem(input).to_lowercase()).collect();
        for name in file::open_folder(folder)? {
            // Any that is an input's stem, perhaps with the numbers of a copy and a frame.
            let Some(stem) = name.strip_suffix(ENDING).map(str::to_lowercase) else { continue };
            let mut ends = stem.match_indices(['~', '-']).map(|(end, _)| end).chain([stem.len()]);
            if ends.any(|end| stems.contains(&stem[..end])) {
                files.check(&folder.join(name), MAP)?;
            }
        }
        Ok(Self {
            files,
            folder: folder.to_owned(),
            size: (width as u32, height as u32),
            colour_step,
            classes: settings.post == Some(Post::Argmax),
            stems: HashSet::new(),
            current: None,
        })
    }

    pub fn save(&mut self, place: &Place, values: &[f32]) -> Result<PathBuf> {
        let stem = self.stem(&place.source);
        let name = match (place.time, place.frame) {
            (None, 0) => format!("{stem}{ENDING}"),
            (_, frame) => format!("{stem}-{frame:06}{ENDING}"),
        };
        let (path, (color, levels)) = (self.folder.join(name), self.levels(values));
        self.files.write(&path, MAP, &file::png(self.size, color, &levels, MAP)?)?;
        Ok(path)
    }

    fn levels(&self, values: &[f32]) -> ((ColorType, BitDepth), Vec<u8>) {
        if self.classes && values.iter().any(|&class| class > 255.0) {
            let levels = values.iter().flat_map(|&class| (class as u16).to_be_bytes()).collect();
            return ((ColorType::Grayscale, BitDepth::Sixteen), levels);
        }
        if !self.classes && values.iter().any(|value| !(-0.01..=1.01).contains(value)) {
            console::warn(
                "values outside 0 to 1 are clipped in the maps; --post minmax spreads them over that range",
            );
        }
        let level = |value: f32| (if self.classes { value } else { value * 255.0 }).round() as u8;
        let levels: Vec<u8> = match self.colour_step {
            None | Some(1) => values.iter().copied().map(level).collect(),
            Some(step) => (0..values.len()).map(|i| level(values[i % 3 * step + i / 3])).collect(),
        };
        let color = if self.colour_step.is_some() { ColorType::Rgb } else { ColorType::Grayscale };
        ((color, BitDepth::Eight), levels)
    }

    fn stem(&mut self, source: &Arc<Path>) -> String {
        if let Some((_, stem)) = self.current.as_ref().filter(|(current, _)| Arc::ptr_eq(current, source)) {
            return stem.clone();
        }
        let own = own_stem(source);
        let mut stem = own.clone();
        for copy in 2.. {
            if self.stems.insert(stem.to_lowercase()) {
                break;
            }
            stem = format!("{own}~{copy}");
        }
        self.current = Some((source.clone(), stem.clone()));
        stem
    }
}

fn own_stem(source: &Path) -> String {
    source
        .file_stem()
        .filter(|_| source != console::STDIN)
        .map_or("stdin".into(), |stem| stem.to_string_lossy().into())
}
