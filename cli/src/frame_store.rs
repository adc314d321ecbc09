//! Whole frames that may be wanted at the end. They wait in a nameless scratch file, so memory depends
//! neither on the recording's length nor on how many frames are asked for.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use framescore::{Frame, Score};

use crate::console;
use crate::input::Picture;
use crate::output::{Place, Series};
use crate::scoring::Step;

const TROUBLE: &str = "cannot keep frames in the temporary folder; free some space there, or set TMPDIR";

/// A part of the file.
#[derive(Clone, Copy)]
struct Extent {
    offset: u64,
    room: usize,
}

pub struct Kept {
    pub place: Place,
    pub score: Score,
    /// Without its bytes.
    picture: Picture,
    len: usize,
    extent: Extent,
}

pub struct FrameStore {
    file: File,
    end: u64,
    /// By sequence number.
    kept: BTreeMap<u64, Kept>,
}

impl FrameStore {
    pub fn new() -> Result<Self> {
        Ok(Self { file: tempfile::tempfile().context(TROUBLE)?, end: 0, kept: BTreeMap::new() })
    }

    /// Keeps the frame if its sequence number is `wanted`, in place of one whose number no longer is.
    pub fn offer(
        &mut self,
        wanted: impl Iterator<Item = u64>,
        Step { place, picture, score }: Step,
    ) -> Result<()> {
        let Some(score) = score else { return Ok(()) };
        let wanted: HashSet<_> = wanted.collect();
        if !wanted.contains(&score.sequence) {
            return Ok(());
        }
        let len = picture.bytes.len();
        let unwanted = self
            .kept
            .extract_if(.., |sequence, kept| kept.extent.room >= len && !wanted.contains(sequence))
            .next();
        let extent = unwanted.map(|(_, kept)| kept.extent).unwrap_or_else(|| {
            // Rounded up, so that pictures of ever larger sizes do not each need a new extent.
            let extent = Extent { offset: self.end, room: len.next_power_of_two() };
            self.end += extent.room as u64;
            extent
        });
        let kept = Kept { place, score, picture: Picture { bytes: Vec::new(), ..*picture }, len, extent };
        self.kept.insert(kept.score.sequence, kept);
        self.file
            .seek(SeekFrom::Start(extent.offset))
            .and_then(|_| self.file.write_all(&picture.bytes))
            .context(TROUBLE)
    }

    pub fn get(&self, sequence: u64) -> Result<&Kept> {
        self.kept.get(&sequence).with_context(|| format!("frame {sequence} was not kept; please report it"))
    }

    /// Adds a frame to the series, as a player shows it. `None` if that frame cannot be made, which is reported.
    pub fn save(&self, kept: &Kept, series: &mut Series) -> Result<Option<PathBuf>> {
        let shown = self.picture(kept).and_then(|picture| picture.shown(Frame::MAX_SIDE));
        let shown = shown.with_context(|| format!("{}: cannot save it", console::name(&kept.place.source)));
        shown.map_err(console::error).ok().map(|shown| series.save(&shown)).transpose()
    }

    pub fn picture(&self, kept: &Kept) -> Result<Picture> {
        let (mut file, mut picture) = (&self.file, Picture { bytes: Vec::new(), ..kept.picture });
        file.seek(SeekFrom::Start(kept.extent.offset))
            .and_then(|_| picture.fill(file, kept.len))
            .context("cannot read it back from the temporary folder")?;
        Ok(picture)
    }
}
