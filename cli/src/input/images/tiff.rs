//! What the `image` crate leaves out of a TIFF: its later pages, its profile and its inks.

use std::collections::HashSet;
use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

/// The bits of `NewSubfileType` that mark a smaller copy of a page, and a mask.
const NO_PAGE: u32 = 0b101;

/// Where each page's directory is. One that cannot be read counts, so that decoding it reports the damage.
pub fn pages(file: &[u8]) -> Vec<u64> {
    let Ok(mut tiff) = Decoder::new(Cursor::new(file)) else { return Vec::new() };
    let (mut pages, mut seen, mut next) = (Vec::new(), HashSet::new(), tiff.ifd_pointer());
    while let Some(at) = next.filter(|at| seen.insert(at.0)) {
        let directory = tiff.read_directory(at).ok();
        next = directory.as_ref().and_then(|directory| directory.next());
        let kind =
            directory.and_then(|it| tiff.read_directory_tags(&it).get_tag_u32(Tag::NewSubfileType).ok());
        if kind.is_none_or(|kind| kind & NO_PAGE == 0) {
            pages.push(at.0);
        }
    }
    pages
}

/// Points the header at one of the [`pages`], which makes it the first.
pub fn turn_to(file: &mut [u8], page: u64) {
    match file[..4] {
        [b'I', _, 42, _] => file[4..8].copy_from_slice(&(page as u32).to_le_bytes()),
        [b'M', _, _, 42] => file[4..8].copy_from_slice(&(page as u32).to_be_bytes()),
        [b'I', ..] => file[8..16].copy_from_slice(&page.to_le_bytes()),
        _ => file[8..16].copy_from_slice(&page.to_be_bytes()),
    }
}

/// The first page's. The `image` crate drops one that is larger than a 32nd of the pixels.
pub fn icc_profile(file: &[u8]) -> Option<Vec<u8>> {
    Decoder::new(Cursor::new(file)).ok()?.get_tag_u8_vec(Tag::IccProfile).ok()
}

/// The first page's cyan, magenta, yellow and black, if that is what it holds.
pub fn inks(file: &[u8]) -> Option<Vec<u8>> {
    let mut tiff = Decoder::new(Cursor::new(file)).ok()?.with_limits(Limits::unlimited());
    let ColorType::CMYK(_) = tiff.colortype().ok()? else { return None };
    match tiff.read_image().ok()? {
        DecodingResult::U8(inks) => Some(inks),
        DecodingResult::U16(inks) => Some(inks.iter().map(|ink| (ink >> 8) as u8).collect()),
        _ => None,
    }
}
