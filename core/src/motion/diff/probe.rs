//! A few samples of the last three frames, for what the size of a difference cannot tell.

use std::array::from_fn;

use super::signature::Layout;

const SIDE: usize = 24;
/// A darker sample does not show a change in the light.
const LIT: u8 = 24;

type Samples = [[u8; SIDE]; SIDE];

/// How the light changed, each from 0 to 1. A lamp moves all samples one way, while a scroll or a pan moves as many up
/// as down.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Relit {
    pub whole: f32,
    /// The same within each row or each column: a rolling shutter draws a flickering lamp as bands.
    pub bands: f32,
    /// The brightness of the middle row.
    pub middle: f32,
}

#[derive(Default)]
pub(super) struct Probe([Samples; 3]);

impl Probe {
    pub fn push(&mut self, samples: &[u8], &Layout { columns, rows, .. }: &Layout) {
        let place = |at: usize, len: usize| (2 * at + 1) * len / (2 * SIDE);
        let across: [usize; SIDE] = from_fn(|x| place(x, columns));
        self.0.copy_within(..2, 1);
        self.0[0] = from_fn(|y| across.map(|x| samples[place(y, rows) * columns + x]));
    }

    /// Whether the picture has gone most of the way back to the one before the last.
    pub fn goes_back(&self) -> bool {
        let distance = |a: usize, b: usize| -> u32 {
            let pairs = self.0[a].as_flattened().iter().zip(self.0[b].as_flattened());
            pairs.map(|(a, b)| u32::from(a.abs_diff(*b).saturating_sub(2))).sum()
        };
        let step = distance(1, 2);
        step > (SIDE * SIDE / 4) as u32 && 4 * distance(0, 2) < 3 * step
    }

    pub fn relit(&self) -> Relit {
        let (mut lit, mut rows, mut columns) = (0, [0_i16; SIDE], [0_i16; SIDE]);
        for ((now, before), row) in self.0[0].iter().zip(&self.0[1]).zip(&mut rows) {
            for ((&now, &before), column) in now.iter().zip(before).zip(&mut columns) {
                // Counted by multiplying, since no branch here could be predicted.
                let is_lit = i16::from(now.min(before) > LIT);
                let lead = is_lit
                    * (i16::from(now > before.saturating_add(1)) - i16::from(before > now.saturating_add(1)));
                (lit, *row, *column) = (lit + is_lit, *row + lead, *column + lead);
            }
        }
        let share = |lead: i16| f32::from(lead.abs()) / f32::from(lit.max(58));
        let agreement = |lines: [i16; SIDE]| share(lines.iter().map(|lead| lead.abs()).sum());
        Relit {
            whole: share(rows.iter().sum()),
            bands: agreement(rows).max(agreement(columns)),
            middle: self.0[0][SIDE / 2].iter().map(|&level| f32::from(level)).sum::<f32>() / SIDE as f32,
        }
    }
}
