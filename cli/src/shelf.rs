//! Whole frames that may be wanted at the end. They wait in a nameless scratch file, so memory depends
//! neither on the recording's length nor on how many frames are asked for.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use anyhow::{Context, Result};
use framescore::Score;

use crate::input::Picture;
use crate::output::Place;

const TROUBLE: &str = "cannot keep frames in the temporary folder; free some space there, or set TMPDIR";

pub struct Kept {
    pub place: Place,
    pub score: Score,
    /// Without its bytes.
    picture: Picture,
    len: usize,
}

struct Bay {
    offset: u64,
    room: usize,
    kept: Kept,
}

pub struct Shelf {
    file: File,
    bays: Vec<Bay>,
}

impl Shelf {
    pub fn new() -> Result<Self> {
        Ok(Self { file: tempfile::tempfile().context(TROUBLE)?, bays: Vec::new() })
    }

    /// Keeps the frame if its sequence number is `wanted`, in place of one whose number no longer is.
    pub fn offer(&mut self, wanted: &[u64], place: Place, score: Score, picture: &Picture) -> Result<()> {
        if !wanted.contains(&score.sequence) {
            return Ok(());
        }
        let len = picture.bytes.len();
        let kept = Kept { place, score, picture: Picture { bytes: Vec::new(), ..*picture }, len };
        let free = |bay: &&mut Bay| bay.room >= len && !wanted.contains(&bay.kept.score.sequence);
        let end = self.bays.last().map_or(0, |bay| bay.offset + bay.room as u64);
        let offset = match self.bays.iter_mut().find(free) {
            Some(bay) => {
                bay.kept = kept;
                bay.offset
            }
            None => {
                // Rounded up, so that pictures of ever larger sizes do not each need a new bay.
                self.bays.push(Bay { offset: end, room: len.next_power_of_two(), kept });
                end
            }
        };
        self.file
            .seek(SeekFrom::Start(offset))
            .and_then(|_| self.file.write_all(&picture.bytes))
            .context(TROUBLE)
    }

    pub fn get(&self, sequence: u64) -> Result<(&Kept, Picture)> {
        let bay = self.bays.iter().find(|bay| bay.kept.score.sequence == sequence);
        let bay = bay.with_context(|| format!("frame {sequence} was not kept; please report it"))?;
        let (mut file, mut picture) = (&self.file, Picture { bytes: Vec::new(), ..bay.kept.picture });
        file.seek(SeekFrom::Start(bay.offset))
            .and_then(|_| picture.fill(file, bay.kept.len))
            .context(TROUBLE)?;
        Ok((&bay.kept, picture))
    }
}
