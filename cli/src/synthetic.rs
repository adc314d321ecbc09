//! Made-up frames for `bench` and `soak`. Each differs from the one before in any model's view, or the
//! library would skip the inference.

use anyhow::{Context, Result};
use framescore::Frame;

use crate::input::Layout;

/// A prime, so that the texture does not line up with the rows.
const TEXTURE: usize = 65_521;

pub struct Synthetic {
    layout: Layout,
    frame_len: usize,
    bytes: Vec<u8>,
}

impl Synthetic {
    /// At least `count` frames.
    pub fn new(layout: Layout, count: usize) -> Result<Self> {
        // Brightness survives any downscaling. Steps are 37 or 60 levels, and plain from last to first too.
        let level = |frame: usize| (frame * 37 % 97) as u8;
        let count = (count.max(2)..).find(|count| level(count - 1) >= 16).unwrap_or(2);
        let frame_len = layout.len()?;
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(count * frame_len)
            .context("no memory for the frames; give a smaller --size")?;
        let mut noise = vec![0; TEXTURE.min(frame_len)];
        fastrand::Rng::with_seed(1).fill(&mut noise);
        for frame in 1..=count {
            let texture: Vec<u8> = noise.iter().map(|byte| 16 + level(frame - 1) + byte / 2).collect();
            while bytes.len() < frame * frame_len {
                bytes.extend_from_slice(&texture[..texture.len().min(frame * frame_len - bytes.len())]);
            }
        }
        if layout.format == framescore::PixelFormat::GrayF32 {
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .for_each(|pixel| *pixel = (f32::from(pixel[0]) / 255.0).to_le_bytes());
        }
        Ok(Self { layout, frame_len, bytes })
    }

    /// The frames go round.
    pub fn bytes(&self, index: u64) -> &[u8] {
        let count = (self.bytes.len() / self.frame_len) as u64;
        &self.bytes[(index % count) as usize * self.frame_len..][..self.frame_len]
    }

    pub fn frame(&self, index: u64) -> framescore::Result<Frame<'_>> {
        self.layout.frame(self.bytes(index))
    }
}
