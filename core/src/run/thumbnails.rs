//! A picture of each frame that may yet be among the best.

use crate::sample::Thumbnail;
use crate::system::memory::Ledger;
use crate::{Image, Result};

pub(super) struct Thumbnails {
    /// Each with its frame's sequence number.
    pictures: Vec<(Option<u64>, Thumbnail)>,
    /// Room for sorting the contenders.
    wanted: Vec<u64>,
}

impl Thumbnails {
    pub fn new(size: Option<(u32, u32)>, count: usize, ledger: &mut Ledger) -> Result<Self> {
        let pictures =
            size.into_iter().cycle().take(count).map(|size| Ok((None, Thumbnail::new(size, ledger)?)));
        Ok(Self {
            pictures: pictures.collect::<Result<_>>()?,
            wanted: ledger.list(size.map_or(0, |_| count))?,
        })
    }

    /// Keeps `picture` if its frame is among the `contenders`, in the place of one that is not.
    pub fn offer(&mut self, sequence: u64, picture: &Thumbnail, contenders: impl Iterator<Item = u64>) {
        self.wanted.clear();
        self.wanted.extend(contenders);
        self.wanted.sort_unstable();
        let contends =
            |owner: Option<u64>| owner.is_some_and(|owner| self.wanted.binary_search(&owner).is_ok());
        if contends(Some(sequence))
            && let Some((owner, place)) = self.pictures.iter_mut().find(|(owner, _)| !contends(*owner))
        {
            *owner = Some(sequence);
            place.copy_from(picture);
        }
    }

    pub fn get(&self, sequence: u64) -> Option<Image> {
        self.pictures
            .iter()
            .find(|(owner, _)| *owner == Some(sequence))
            .map(|(_, picture)| picture.to_image())
    }

    pub fn clear(&mut self) {
        self.pictures.iter_mut().for_each(|(owner, _)| *owner = None);
    }
}
