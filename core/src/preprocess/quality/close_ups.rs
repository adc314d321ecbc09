//! Patches of a frame's subject alone, for the shutter. The model's own go to the most detail in each tile,
//! which around a soft face is the room.

use super::overview::Overview;
use super::places::Places;
use super::{GRID, PATCH, SIDE, TILES};
use crate::memory::Ledger;
use crate::preprocess::pixels::Placement;
use crate::{Region, Result};

/// Which part of a frame to take close-ups of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Framing {
    /// The subject of a frame that names none, in fractions of what is scored.
    pub usual: Region,
    /// The share of the subject's width and height, about its middle, that counts.
    pub core: f32,
}

pub(crate) struct CloseUps {
    framing: Framing,
    /// The subject's core, in fractions of the thumbnail.
    pub part: Region,
    /// The app found no subject, and the rest means nothing.
    pub lacks_subject: bool,
    /// Mean luma over all that the thumbnail shows, at half its side. Ignored parts are not left out.
    pub overview: Overview,
    pub(super) places: Places,
    pub(super) patches: Vec<u8>,
}

impl CloseUps {
    pub const COUNT: usize = TILES;

    pub fn new(framing: Framing, ledger: &mut Ledger) -> Result<Self> {
        let patches = ledger.buffer(TILES * PATCH * PATCH)?;
        let overview = Overview::new(ledger)?;
        Ok(Self {
            framing,
            part: Region::WHOLE,
            lacks_subject: false,
            overview,
            places: [None; TILES],
            patches,
        })
    }

    /// Each patch with its column and row in the thumbnail.
    pub fn iter(&self) -> impl Iterator<Item = ([usize; 2], &[u8])> {
        let patches = self.places.iter().zip(self.patches.chunks_exact(PATCH * PATCH));
        patches.filter_map(|(place, patch)| Some(((*place)?, patch)))
    }

    /// Puts a patch at the most detail in each part of a grid over the subject.
    pub(super) fn aim(
        &mut self,
        subject: Option<Region>,
        green: &[u8],
        Placement { region, hidden }: &Placement,
    ) {
        let Framing { usual, core } = self.framing;
        self.lacks_subject = subject == Some(Region::EMPTY);
        let in_thumbnail = |subject: Region| Region {
            x: (subject.x - region.x) / region.width,
            y: (subject.y - region.y) / region.height,
            width: subject.width / region.width,
            height: subject.height / region.height,
        };
        let Region { x, y, width, height } =
            subject.map(in_thumbnail).and_then(Region::clipped).unwrap_or(usual);
        let margin = (1.0 - core) / 2.0;
        self.part = Region {
            x: x + margin * width,
            y: y + margin * height,
            width: core * width,
            height: core * height,
        };

        let cells = self.part.cells(SIDE - 1);
        self.places = std::array::from_fn(|tile| {
            let [columns, rows] = [(0, tile % GRID), (1, tile / GRID)].map(|(axis, step)| {
                let edge = |step: usize| cells[axis].start + cells[axis].len() * step / GRID;
                edge(step)..edge(step + 1)
            });
            // Detail above and the column below, so that one maximum finds both.
            let best_in = |y: usize| {
                let [own, right, below] = [0, 1, SIDE].map(|by| &green[y * SIDE + by..][columns.clone()]);
                let details = own
                    .iter()
                    .zip(right)
                    .zip(below)
                    .map(|((own, right), below)| own.abs_diff(*right).max(own.abs_diff(*below)));
                details.zip(columns.clone()).map(|(detail, x)| u16::from(detail) << 8 | x as u16).max()
            };
            let (best, y) = rows.filter_map(|y| Some((best_in(y)?, y))).max()?;
            let x = usize::from(best & 0xff);
            (!hidden.contains(x, y) && !hidden.contains(x + 1, y) && !hidden.contains(x, y + 1))
                .then_some([x, y])
        });
    }
}
