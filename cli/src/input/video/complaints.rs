//! Which of ffmpeg's complaints mean that pictures were lost or harmed.
//!
//! A complaint counts unless it is known to be harmless. The reasons are from the source of 5.1, 7.1 and 8.1.

/// About what travels beside the pictures; and about the raw output's times, of which it has none.
const HARMLESS: &[&str] = &["APP fields", "decode_app", "SEI", "ICC", "RPU", "monotonically"];
/// What H.264's decoder says of references to pictures before an open GOP that a cut begins with.
const FROM_BEFORE_A_CUT: &[&str] = &[
    "mmco: unref",
    "co located POCs",
    "reference picture missing",
    "Missing reference picture",
    "number of reference frames",
];
/// It is done with those by the time that it has shown this many pictures. Later, they tell of a loss.
const AFTER_A_CUT: u64 = 8;
/// These read an index when they open, and complain again of any packet that is at fault when it is wanted.
const INDEXED: [&str; 2] = ["mov", "nut"];

#[derive(Default)]
pub struct Complaints {
    /// The very first, which is the cause if no picture comes.
    pub first: Option<String>,
    /// From before the first picture that a player could start on.
    pub early: Option<String>,
    pub later: Option<String>,
    /// The count of an MPEG stream's packets broke, which a loss does and so does a join of segments.
    pub miscounted: bool,
    /// The demuxer's, from before its name is known.
    opening: Option<String>,
    format: Option<String>,
    pictures: u64,
}

impl Complaints {
    /// The input is open, with the demuxer of this name.
    pub fn opened(&mut self, format: &str) {
        self.later = self.opening.take().filter(|_| !INDEXED.contains(&format));
        self.format = Some(format.into());
    }

    pub fn count_picture(&mut self) {
        self.pictures += 1;
    }

    pub fn hear(&mut self, speaker: Option<&str>, level: &str, text: &str) {
        // Version 5.1 puts the input's name first, which may hold any word.
        let text =
            text.rsplit_once(": ").filter(|_| text.starts_with("file:")).map_or(text, |(_, said)| said);
        let is_among = |phrases: &[&str]| phrases.iter().any(|phrase| text.contains(phrase));
        if (level == "warning" && !text.contains("corrupt")) || is_among(HARMLESS) {
            return;
        }
        self.first.get_or_insert_with(|| text.into());
        let slot = match &self.format {
            // While it opens, ffmpeg decodes a little of every stream, and later decodes the video's part again.
            // Packets are not read again, so a short file's whole demuxing may be over by then.
            None if speaker.is_some_and(is_demuxer) && level != "warning" => &mut self.opening,
            None => return,
            // The demuxer says this of any stream, and the program repeats it if it is the video's.
            Some(_) if text.starts_with("Packet corrupt") => return,
            Some(format) if format.starts_with("mpeg") && text.contains("corrupt input packet") => {
                return self.miscounted = true;
            }
            Some(_) if self.pictures < AFTER_A_CUT && is_among(FROM_BEFORE_A_CUT) => return,
            Some(_) if self.pictures == 0 && !speaker.is_some_and(is_demuxer) => &mut self.early,
            Some(_) => &mut self.later,
        };
        slot.get_or_insert_with(|| text.into());
    }
}

/// From version 7 or 8 on a demuxer is "in#0", and before that it goes by its names.
fn is_demuxer(speaker: &str) -> bool {
    let name = speaker.split(['#', ',', ' ']).next().unwrap_or_default();
    ["in", "asf", "avi", "dv", "ivf", "matroska", "mov", "mpeg", "mpegts", "mxf", "nut", "ogg", "rm"]
        .contains(&name)
}
