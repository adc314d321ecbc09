//! A frame with its thumbnail.

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;

use crate::frame_store::Kept;
use crate::input::Picture;

const THUMBNAIL_SIDE: u32 = 480;

pub struct Card<'a> {
    pub kept: &'a Kept,
    /// In Base64.
    pub jpeg: String,
    /// The thumbnail's width and height.
    pub size: (u32, u32),
}

impl<'a> Card<'a> {
    pub fn new(kept: &'a Kept, picture: &Picture) -> Result<Self> {
        let small = picture.shown(THUMBNAIL_SIDE)?;
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, 85).encode_image(&small)?;
        Ok(Self { kept, jpeg: STANDARD.encode(jpeg), size: small.dimensions() })
    }

    pub fn sequence(&self) -> u64 {
        self.kept.score.sequence
    }

    pub fn quality(&self) -> Option<f32> {
        self.kept.score.quality
    }
}
