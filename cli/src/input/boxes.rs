//! The boxes that MP4, HEIC and AVIF are made of (ISO/IEC 14496-12).

use std::iter;

/// A part of a file, which begins `at` this byte.
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    pub rest: &'a [u8],
    pub at: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(rest: &'a [u8]) -> Self {
        Self { rest, at: 0 }
    }

    pub fn take(&mut self, len: usize) -> Option<Self> {
        let taken = Self { rest: self.rest.split_off(..len)?, at: self.at };
        self.at += len;
        Some(taken)
    }

    pub fn wide_number(&mut self, len: usize) -> Option<u64> {
        Some(self.take(len)?.rest.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    pub fn number(&mut self, len: usize) -> Option<u32> {
        self.wide_number(len)?.try_into().ok()
    }

    /// The version of a "full box", and what follows its flags.
    pub fn full(mut self) -> Option<(u8, Self)> {
        Some((self.take(4)?.rest[0], self))
    }

    /// The type of the box that begins here, and the length of its contents.
    pub fn header(&mut self) -> Option<(&'a [u8], u64)> {
        let (size, kind) = (self.wide_number(4)?, self.take(4)?.rest);
        let len = match size {
            // It runs to the end.
            0 => u64::MAX,
            1 => self.wide_number(8)?.checked_sub(16)?,
            size => size.checked_sub(8)?,
        };
        Some((kind, len))
    }

    /// The type of each box, and as much of its contents as is here.
    pub fn boxes(mut self) -> impl Iterator<Item = (&'a [u8], Self)> {
        iter::from_fn(move || {
            let (kind, len) = self.header()?;
            Some((kind, self.take(len.min(self.rest.len() as u64) as usize)?))
        })
    }

    pub fn find(self, wanted: &[u8]) -> Option<Self> {
        self.boxes().find(|(kind, _)| *kind == wanted).map(|(_, contents)| contents)
    }
}
