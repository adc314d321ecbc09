//! The list of pictures in a HEIC or AVIF file (ISO/IEC 23008-12), and the colour tags of each. Its decoders tell
//! neither reliably.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::profile::ColorTags;
use crate::input::boxes::Bytes;

const PICTURES: [&[u8]; 10] =
    [b"av01", b"avc1", b"grid", b"hvc1", b"iden", b"iovl", b"j2k1", b"jpeg", b"unci", b"vvc1"];

/// A picture that a viewer would show: no thumbnail, tile, depth map or gain map.
#[derive(Default)]
pub struct Page {
    pub tags: ColorTags,
    /// What ffmpeg calls it, if there are others.
    pub stream: Option<String>,
    /// Bytes to overwrite that hide every picture, and take away its ICC profile.
    stripping: Rc<[(usize, u8)]>,
    /// Those that then show this one, and make it the primary.
    showing: Vec<(usize, u8)>,
}

impl Page {
    /// The file with no other page, for libheif's tools, which cannot be asked for one. It has no ICC profile either,
    /// since they fail on one that libpng dislikes.
    pub fn alone(&self, file: &[u8]) -> Vec<u8> {
        let mut file = file.to_vec();
        self.stripping.iter().chain(&self.showing).for_each(|&(at, byte)| file[at] = byte);
        file
    }
}

/// `None` if the file has no readable list, which is left for the decoder to explain.
pub fn pages(file: &[u8]) -> Option<Vec<Page>> {
    let meta = Bytes::new(file).find(b"meta")?.full()?.1;
    let (mut items, links) = (items(meta)?, links(meta).unwrap_or_default());
    let (version, pitm) = meta.find(b"pitm")?.full()?;
    let width = if version == 0 { 2 } else { 4 };
    let primary = { pitm }.number(width)?;

    let (mut parts, mut tiled) = (BTreeSet::<u32>::new(), BTreeMap::new());
    for Link { kind, from, to } in &links {
        match (*kind, items.get(from).map(|item| item.kind)) {
            (b"thmb" | b"auxl", _) => parts.extend([from]),
            // A tone map is made from the picture itself and then its gain map.
            (b"dimg", Some(b"tmap")) => parts.extend(to.get(1)),
            (b"dimg", made) => {
                parts.extend(to);
                if matches!(made, Some(b"grid" | b"iovl")) {
                    tiled.insert(from, (tiled.len(), to));
                }
            }
            _ => {}
        }
    }
    items.retain(|_, item| PICTURES.contains(&item.kind));
    let shown: Vec<_> =
        items.iter().filter(|&(id, item)| *id == primary || !item.hidden && !parts.contains(id)).collect();
    let mut edits: Vec<_> = items.values().map(|item| (item.flags_at, 1)).collect();
    let tags = color_tags(meta, &mut edits).unwrap_or_default();
    let stripping: Rc<[_]> = edits.into();
    let tags_of = |id| tags.get(id).cloned().unwrap_or_default();
    let pages = shown.iter().map(|&(id, item)| {
        let coded = tiled.get(id).and_then(|(_, tiles)| tiles.first()).unwrap_or(id);
        let stream = match tiled.get(id) {
            Some((group, tiles)) if tiles.len() > 1 => format!("[0:g:{group}]"),
            _ => format!("0:i:{coded}"),
        };
        let as_primary = (pitm.at..).zip(id.to_be_bytes().into_iter().skip(4 - width));
        Page {
            tags: tags_of(id).or(tags_of(coded)),
            stream: (shown.len() > 1).then_some(stream),
            stripping: stripping.clone(),
            showing: as_primary.chain([(item.flags_at, 0)]).collect(),
        }
    });
    (!shown.is_empty()).then(|| pages.collect())
}

struct Item<'a> {
    kind: &'a [u8],
    hidden: bool,
    /// The byte of the file that says so.
    flags_at: usize,
}

fn items(meta: Bytes<'_>) -> Option<BTreeMap<u32, Item<'_>>> {
    let (version, mut list) = meta.find(b"iinf")?.full()?;
    list.take(if version == 0 { 2 } else { 4 })?;
    let items = list.boxes().filter_map(|(_, entry)| {
        let (version, mut fields) = entry.full()?;
        let id = fields.number(if version == 2 { 2 } else { 4 })?;
        let kind = &fields.take(6)?.rest[2..];
        Some((id, Item { kind, hidden: entry.rest[3] & 1 == 1, flags_at: entry.at + 3 }))
    });
    Some(items.collect())
}

struct Link<'a> {
    kind: &'a [u8],
    from: u32,
    to: Vec<u32>,
}

fn links(meta: Bytes<'_>) -> Option<Vec<Link<'_>>> {
    let (version, list) = meta.find(b"iref")?.full()?;
    let width = if version == 0 { 2 } else { 4 };
    let links = list.boxes().filter_map(|(kind, mut fields)| {
        let (from, count) = (fields.number(width)?, fields.number(2)?);
        Some(Link { kind, from, to: (0..count).map_while(|_| fields.number(width)).collect() })
    });
    Some(links.collect())
}

/// By item. Adds the `edits` that leave no item with an ICC profile.
fn color_tags(meta: Bytes, edits: &mut Vec<(usize, u8)>) -> Option<BTreeMap<u32, ColorTags>> {
    let properties: Vec<_> = meta.find(b"iprp")?.find(b"ipco")?.boxes().collect();
    let owners = meta.find(b"iprp")?.find(b"ipma")?;
    let (version, mut fields) = owners.full()?;
    // The top bit of an index says whether the property is essential.
    let (width, mask) = if owners.rest[3] & 1 == 0 { (1, 0x7F) } else { (2, 0x7FFF) };
    // Every tile names the same profile, which is kept once.
    let (mut tags, mut profiles) = (BTreeMap::<_, ColorTags>::new(), BTreeMap::<_, Rc<[u8]>>::new());
    for _ in 0..fields.number(4)? {
        let tags = tags.entry(fields.number(if version == 0 { 2 } else { 4 })?).or_default();
        for _ in 0..fields.number(1)? {
            let index = (fields.number(width)? & mask) as usize;
            let Some((b"colr", color)) = properties.get(index.wrapping_sub(1)) else { continue };
            match color.rest.split_first_chunk()? {
                (b"prof" | b"rICC", icc) => {
                    tags.icc = Some(profiles.entry(index).or_insert_with(|| icc.into()).clone());
                    // It becomes a property that is unknown and not essential.
                    edits.extend((color.at - 4..).zip(*b"skip"));
                    edits.push((fields.at - width, (index >> (8 * (width - 1))) as u8));
                }
                // Two means unspecified.
                (b"nclx", &[0, primaries, 0, curve, ..]) if [primaries, curve] != [2, 2] => {
                    tags.codes = Some([primaries, curve]);
                }
                _ => {}
            }
        }
    }
    Some(tags)
}
