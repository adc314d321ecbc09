//! MPEG transport streams.

use std::io::{self, BufRead, BufReader, Read};

use super::Survey;

const PACKET: usize = 188;
const SYNC: u8 = 0x47;

/// Whether these are the first bytes of a stream, which may have been joined in the middle of a packet. Blu-ray
/// and camcorders put four more bytes before each packet.
pub fn begins(head: &[u8]) -> bool {
    [PACKET, PACKET + 4].into_iter().any(|step| {
        let is_in_step = |first: usize| head[first..].iter().step_by(step).all(|&byte| byte == SYNC);
        (0..step).any(|first| first + 2 * step < head.len() && is_in_step(first))
    })
}

/// ffmpeg says the same of lost packets and of segments that were joined, and its HEVC decoder notices neither. A
/// new segment begins with a table of programmes and then a whole frame, and counts the packets of each anew.
pub fn survey(stream: impl Read) -> io::Result<Survey> {
    let (mut stream, mut packet) = (BufReader::with_capacity(1 << 16, stream), Vec::new());
    // The video's identifier, and the count in its last packet.
    let (mut survey, mut video, mut after_new_table) = (Survey::default(), None::<(u16, u8)>, false);
    while let skipped @ 1.. = stream.skip_until(SYNC)? {
        packet.clear();
        (&mut stream).take(PACKET as u64 - 1).read_to_end(&mut packet)?;
        let [high, low, control, ref body @ ..] = packet[..] else { break };
        // Only a packet that follows on from the last counts, since stray bytes may look like the start of one.
        survey.is_cut_short = packet.len() + 1 < PACKET && matches!(skipped, 1 | 5);
        let (id, count) = (u16::from_be_bytes([high & 0x1F, low]), control & 0x0F);
        let (starts_frame, has_payload, is_anew) = (high & 0x40 != 0, control & 0x10 != 0, count <= 1);
        let padding = body.first().filter(|_| control & 0x20 != 0).map_or(0, |&len| 1 + usize::from(len));
        match video {
            Some((video, last)) if video == id && has_payload => {
                let skips = count != (last + 1) % 16;
                survey.skips_packets |= skips && !(after_new_table && starts_frame && is_anew);
            }
            None if starts_frame && matches!(body.get(padding..), Some([0, 0, 1, 0xE0..=0xEF, ..])) => {}
            _ => {
                after_new_table |= id == 0 && is_anew;
                continue;
            }
        }
        (video, after_new_table) = (Some((id, count)), false);
    }
    Ok(survey)
}
