//! A frame with its thumbnail.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use framescore::Score;
use image::codecs::jpeg::JpegEncoder;
use maud::{Markup, html};

use crate::input::Picture;
use crate::output::{Place, finding};

#[derive(Clone, Copy)]
pub struct Thumbnails {
    /// The longest side, in pixels.
    pub side: u32,
    /// From 1 to 100.
    pub jpeg_quality: u8,
}

pub struct Card {
    pub place: Place,
    /// Without an own model's values, which may be large.
    pub score: Score,
    pub finding: Option<String>,
    /// The thumbnail's width and height.
    pub size: (u32, u32),
    jpeg: Box<[u8]>,
}

impl Card {
    pub fn new(place: &Place, score: &Score, picture: &Picture, thumbnails: Thumbnails) -> Result<Self> {
        let small = picture.shown(thumbnails.side)?;
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, thumbnails.jpeg_quality).encode_image(&small)?;
        let (finding, mut score) = (finding(score), score.clone());
        score.values = Vec::new();
        Ok(Self { place: place.clone(), score, finding, size: small.dimensions(), jpeg: jpeg.into() })
    }

    pub fn sequence(&self) -> u64 {
        self.score.sequence
    }

    pub fn quality(&self) -> f32 {
        self.score.quality.unwrap_or_default()
    }

    pub fn image(&self, alt: &str) -> Markup {
        html! { img src={ "data:image/jpeg;base64," (BASE64_STANDARD.encode(&self.jpeg)) } alt=(alt); }
    }
}
