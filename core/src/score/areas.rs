//! Faults that lie in a part of the picture: how much of it they take, and where.

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::Region;
use crate::sample::GRID;

/// The share of a picture or tile, from 0 to 1, that each local fault takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Areas {
    /// Out of focus or smeared. A background that is soft on purpose counts too.
    pub soft: f32,
    /// Burnt out by a reflection or a lamp.
    pub glare: f32,
    /// Lost to a decoding fault.
    pub broken: f32,
}

impl Areas {
    /// The name of each area, as in JSON.
    pub const NAMES: &[&str] = &["soft", "glare", "broken"];

    /// Each area's name and share, in the order of [`NAMES`](Self::NAMES).
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, f32)> + use<> {
        Self::NAMES.iter().copied().zip([self.soft, self.glare, self.broken])
    }

    /// The share of the area with one of the [`NAMES`](Self::NAMES).
    pub fn get(&self, name: &str) -> Option<f32> {
        self.iter().find_map(|(own, share)| (own == name).then_some(share))
    }

    pub(crate) fn new([soft, glare, broken]: [f32; 3]) -> Self {
        Self { soft, glare, broken }
    }
}

/// Where the [`Areas`] lie: a grid of equal tiles over the cropped, upright picture, black bars included.
///
/// What was not scored adds nothing to a tile: bars, wholly ignored tiles and all outside the frame's
/// [region](crate::Frame::with_region). The grid's size may change with the model.
///
/// It serialises as `columns`, `rows` and a list for each area, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Tiles([Areas; GRID * GRID]);

impl Tiles {
    /// Tiles across.
    pub fn columns(&self) -> usize {
        GRID
    }

    /// Tiles down.
    pub fn rows(&self) -> usize {
        GRID
    }

    /// One tile, counted from the top left; `None` outside the grid.
    pub fn get(&self, column: usize, row: usize) -> Option<Areas> {
        (column < GRID && row < GRID).then(|| self.0[row * GRID + column])
    }

    /// Each tile's place in the picture and its shares, row by row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Region, Areas)> + Clone {
        let side = 1.0 / GRID as f32;
        let place = move |tile: usize| Region {
            x: (tile % GRID) as f32 * side,
            y: (tile / GRID) as f32 * side,
            width: side,
            height: side,
        };
        self.0.iter().enumerate().map(move |(tile, &areas)| (place(tile), areas))
    }

    /// One area's share of each tile, row by row; nothing unless `name` is one of [`Areas::NAMES`].
    pub fn shares(&self, name: &str) -> impl Iterator<Item = f32> {
        self.0.iter().filter_map(move |tile| tile.get(name))
    }

    /// From the model's grids, one for each area, which cover only `scored`.
    pub(crate) fn placed(grids: &[[[f32; GRID]; GRID]; 3], scored: Region) -> Self {
        // The share of each of the picture's tiles that each of the model's takes, along one axis.
        let overlaps = |from: f32, share: f32| -> [[f32; GRID]; GRID] {
            let edge = |own: usize| from * GRID as f32 + share * own as f32;
            let overlap = |tile: f32, own| (edge(own + 1).min(tile + 1.0) - edge(own).max(tile)).max(0.0);
            std::array::from_fn(|tile| std::array::from_fn(|own| overlap(tile as f32, own)))
        };
        let (across, down) = (overlaps(scored.x, scored.width), overlaps(scored.y, scored.height));
        let weigh = |weights: &[f32; GRID], values: &[f32; GRID]| -> f32 {
            weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
        };
        Self(std::array::from_fn(|tile| {
            Areas::new(grids.each_ref().map(|grid| {
                let column = grid.each_ref().map(|row| weigh(&across[tile % GRID], row));
                weigh(&down[tile / GRID], &column).min(1.0)
            }))
        }))
    }
}

impl Serialize for Tiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Tiles", 2 + Areas::NAMES.len())?;
        fields.serialize_field("columns", &self.columns())?;
        fields.serialize_field("rows", &self.rows())?;
        for name in Areas::NAMES {
            fields.serialize_field(name, &self.0.map(|tile| tile.get(name))[..])?;
        }
        fields.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_inside_bars_is_placed_in_the_whole_picture() {
        let mut grids = [[[0.0; GRID]; GRID], [[0.0; GRID]; GRID], [[1.0; GRID]; GRID]];
        grids[1][0][6] = 0.8;
        let whole = Tiles::placed(&grids, Region { x: 0.0, y: 0.0, width: 1.0, height: 1.0 });
        assert_eq!((whole.get(6, 0), whole.get(7, 0)), (Some(Areas::new([0.0, 0.8, 1.0])), None));

        // Bars of a quarter each end 1.75 tiles in, and leave the model's tiles half as high.
        let boxed = Tiles::placed(&grids, Region { x: 0.0, y: 0.25, width: 1.0, height: 0.5 });
        let last_column: [Areas; GRID] = std::array::from_fn(|row| boxed.get(6, row).unwrap());
        assert_eq!(last_column.map(|tile| tile.broken), [0.0, 0.25, 1.0, 1.0, 1.0, 0.25, 0.0]);
        assert_eq!(last_column.map(|tile| tile.glare), [0.0, 0.2, 0.2, 0.0, 0.0, 0.0, 0.0]);
    }
}
