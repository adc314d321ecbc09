//! Numbered pictures in a folder that other runs may have saved theirs in.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use framescore_output::write_new;
use image::RgbImage;

use super::file::{self, FRAME, Files};
use crate::console;
use crate::outcome::WrongCall;

/// `best-01.png` and so on. A second run is `best-run2-01.png` and so on, so that it neither replaces the first
/// nor reads as more of it.
pub struct Series {
    folder: PathBuf,
    stem: &'static str,
    digits: usize,
    run: u64,
    saved: u64,
    /// With `--force`, what writes over any file that has a name this run needs.
    forced: Option<Files>,
    /// With `--force`, the first run's pictures, which would read as part of this one.
    replaced: Vec<PathBuf>,
}

impl Series {
    /// With `force` it is the first run, whatever was there.
    pub fn open(folder: &Path, stem: &'static str, digits: usize, files: Files, force: bool) -> Result<Self> {
        let mut series = Self {
            folder: folder.into(),
            stem,
            digits,
            run: 1,
            saved: 0,
            forced: None,
            replaced: Vec::new(),
        };
        for name in file::open_folder(folder)? {
            let (Some(run), path) = (series.run_of(&name), folder.join(&name)) else { continue };
            ensure!(
                !files.is_input(&path),
                WrongCall(format!("{} is an input; save in another folder", console::name(&path)))
            );
            if !force {
                series.run = series.run.max(u64::from(run) + 1);
            } else if run == 1 && File::open(&path).is_ok_and(FRAME.describes) {
                series.replaced.push(path);
            }
        }
        Ok(Self { forced: force.then_some(files), ..series })
    }

    fn run_of(&self, name: &str) -> Option<u32> {
        let name = name.to_lowercase();
        let numbers = name.strip_prefix(self.stem)?.strip_prefix('-')?.strip_suffix(".png")?;
        let (run, number) = numbers.split_once('-').unwrap_or(("run1", numbers));
        number.parse::<u64>().ok().and(run.strip_prefix("run")?.parse().ok())
    }

    pub fn saved(&self) -> u64 {
        self.saved
    }

    pub fn save(&mut self, picture: &RgbImage) -> Result<PathBuf> {
        let png = file::png(picture.dimensions(), file::RGB, picture, FRAME)?;
        for old in self.replaced.drain(..) {
            std::fs::remove_file(&old).with_context(|| format!("cannot remove {}", console::name(&old)))?;
        }
        loop {
            let Self { stem, digits, run, .. } = *self;
            let run = if run == 1 { String::new() } else { format!("-run{run}") };
            let path = self.folder.join(format!("{stem}{run}-{:0digits$}.png", self.saved + 1));
            if let Some(files) = &self.forced {
                self.saved += 1;
                return files.write(&path, FRAME, &png).map(|()| path);
            }
            match write_new(&path, &png) {
                // Another run has begun to save since this one looked.
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists && self.saved == 0 => self.run += 1,
                Err(cause) => return Err(file::cannot_write(&path, cause.into())),
                Ok(()) => {
                    if self.saved == 0 && self.run > 1 {
                        let first = console::name(&path);
                        console::say(format_args!(
                            "An earlier run's pictures are kept; this one's start at {first}"
                        ));
                    }
                    self.saved += 1;
                    return Ok(path);
                }
            }
        }
    }
}
