//! MPEG transport streams.

use std::io::{self, Write};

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

/// Finds packets of video that were lost from the stream written to it.
///
/// ffmpeg says the same of a loss and of segments that were joined, and its HEVC decoder notices neither. A new
/// segment begins with a table of programmes and then a whole frame.
#[derive(Default)]
pub struct Losses {
    unread: Vec<u8>,
    /// The video's stream, and the counter of its last packet.
    video: Option<(u16, u8)>,
    after_table: bool,
    found: bool,
}

impl Losses {
    /// Whether the stream stops within a packet of video, or skips some. A stream can declare that its count
    /// starts again, so a skip needs ffmpeg to have `miscounted` too.
    pub fn are_real(&self, miscounted: bool) -> bool {
        let last =
            self.unread.iter().position(|&byte| byte == SYNC).and_then(|at| self.unread[at..].first_chunk());
        (self.found && miscounted)
            || last.zip(self.video).is_some_and(|(last, (video, _))| stream_of(*last) == video)
    }

    fn take(&mut self, packet: &[u8; PACKET]) {
        let (stream, counter) = (stream_of([packet[0], packet[1], packet[2]]), packet[3] & 0x0F);
        let (starts, has_payload) = (packet[1] & 0x40 != 0, packet[3] & 0x10 != 0);
        let payload = packet.get(if packet[3] & 0x20 == 0 { 4 } else { 5 + usize::from(packet[4]) }..);
        match self.video {
            _ if stream == 0 => return self.after_table = true,
            Some((video, last)) if video == stream && has_payload => {
                // A packet may be sent twice.
                self.found |= counter.wrapping_sub(last) & 0x0F > 1 && !(starts && self.after_table);
            }
            None if starts && matches!(payload, Some([0, 0, 1, 0xE0..=0xEF, ..])) => {}
            _ => return,
        }
        (self.video, self.after_table) = (Some((stream, counter)), false);
    }
}

fn stream_of([_, high, low]: [u8; 3]) -> u16 {
    u16::from_be_bytes([high & 0x1F, low])
}

impl Write for Losses {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (all, mut at) = ([&self.unread, bytes].concat(), 0);
        while let Some(packet) = all[at..].first_chunk() {
            if packet[0] == SYNC {
                self.take(packet);
            }
            at += if packet[0] == SYNC { PACKET } else { 1 };
        }
        self.unread = all[at..].to_vec();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
