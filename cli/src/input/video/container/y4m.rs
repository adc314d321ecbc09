//! YUV4MPEG2, whose last frame ffmpeg drops without a word if it is short.

pub const SIGNATURE: &[u8] = b"YUV4MPEG2";

/// Whether a file of `len` bytes that begins with `head` stops within a frame.
pub fn is_cut_short(head: &[u8], len: u64) -> bool {
    let remainder = || {
        let mut lines = head.strip_prefix(SIGNATURE)?.split_inclusive(|&byte| byte == b'\n');
        let (header, frame_header) = (str::from_utf8(lines.next()?).ok()?, lines.next()?);
        let frame = pixel_bytes(header)? + frame_header.len() as u64;
        Some(len.checked_sub((SIGNATURE.len() + header.len()) as u64)? % frame)
    };
    remainder().is_some_and(|bytes| bytes > 0)
}

/// From " W1280 H720 F30:1 C420p10".
fn pixel_bytes(header: &str) -> Option<u64> {
    let tag = |name: &str| header.split_whitespace().find_map(|word| word.strip_prefix(name));
    let side = |name| tag(name)?.parse::<u16>().ok().map(u64::from);
    let (width, height) = (side("W")?, side("H")?);
    let colour = tag("C").or(tag("XYSCSS=")).unwrap_or("420").to_lowercase();
    let (chroma, rest) = match colour.split_at_checked(3)? {
        ("420", rest) => (2 * width.div_ceil(2) * height.div_ceil(2), rest),
        ("422", rest) => (2 * width.div_ceil(2) * height, rest),
        ("411", rest) => (2 * width.div_ceil(4) * height, rest),
        ("444", "alpha") => (3 * width * height, ""),
        ("444", rest) => (2 * width * height, rest),
        ("mon", rest) => (0, rest),
        _ => return None,
    };
    let is_deep = rest.get(1..).is_some_and(|bits| bits.parse::<u8>().is_ok());
    Some((width * height + chroma) * if is_deep { 2 } else { 1 })
}
