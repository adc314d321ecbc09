//! Upright luma patches of the picture at its viewing size, without scaling all of it.

use super::luma::{BLOCK, Block, LumaReader};
use super::places::Places;
use super::scale::Scaler;
use super::viewing::Axis;
use super::{PATCH, TILES};
use crate::sample::resample::place;
use crate::system::memory::Ledger;
use crate::{Frame, Result};

pub(super) struct Patcher {
    pub reader: LumaReader,
    scaler: Scaler,
}

impl Patcher {
    pub fn new(ledger: &mut Ledger) -> Result<Self> {
        Ok(Self { reader: LumaReader::new(ledger)?, scaler: Scaler::new(ledger)? })
    }

    /// A tile without a place gets a patch of zeros.
    pub fn gather(
        &mut self,
        frame: &Frame,
        axes: [Axis; 2],
        transposed: bool,
        places: &Places,
        out: &mut [u8],
    ) {
        // From here on, the first of a pair runs along the buffer's rows.
        let order = if transposed { [1, 0] } else { [0, 1] };
        let [across, down] = order.map(|axis| axes[axis]);
        let places = places.map(|place| place.map(|place| order.map(|axis| place[axis])));
        let reaches: [Block; TILES] = places.map(|place| {
            place.map_or_else(Block::default, |[x, y]| Block {
                columns: across.reach_in_buffer(x),
                rows: down.reach_in_buffer(y),
            })
        });
        self.reader.prepare(frame);
        let [is_native, is_halved] = [Axis::is_native, Axis::is_halved].map(|is| is(across) && is(down));
        let mut patch = [[0; PATCH]; PATCH];
        for (tile, out) in out.chunks_exact_mut(PATCH * PATCH).enumerate() {
            let mut next = reaches.get(tile + 1).cloned().unwrap_or_default();
            next.columns.end = next.columns.end.min(next.columns.start + BLOCK);
            match places[tile] {
                None => out.fill(0),
                Some(_) if is_native || is_halved => {
                    let mut read = |to: &mut [u8]| self.reader.read(frame, &reaches[tile], &next, to);
                    if is_native {
                        read(patch.as_flattened_mut());
                    } else {
                        self.scaler.halve(read, &mut patch);
                    }
                    flip(&mut patch, across.run.reversed, down.run.reversed);
                    place(patch.as_flattened(), PATCH, transposed, out, PATCH);
                }
                Some([x, y]) => {
                    let mut next = Some(next);
                    let read = |block: &Block, to: &mut [u8]| {
                        self.reader.read(frame, block, &next.take().unwrap_or_default(), to);
                    };
                    self.scaler.scale((across, x), (down, y), read, &mut patch);
                    place(patch.as_flattened(), PATCH, !transposed, out, PATCH);
                }
            }
        }
    }
}

fn flip(patch: &mut [[u8; PATCH]; PATCH], columns: bool, rows: bool) {
    if rows {
        patch.reverse();
    }
    for row in patch.iter_mut().filter(|_| columns) {
        let words: [u64; PATCH / 8] = bytemuck::cast(*row);
        let mut flipped = words.map(u64::swap_bytes);
        flipped.reverse();
        *row = bytemuck::cast(flipped);
    }
}
