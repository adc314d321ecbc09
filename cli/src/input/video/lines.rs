//! The messages in a line of ffmpeg's log.
//!
//! ffmpeg writes some lines in pieces, and tags a message only if it starts a line. So what another thread
//! says in between has no tag, and only its colour tells that it is a complaint.

const LEVELS: [(&str, &str); 3] =
    [("\x1b[0;33m", "warning"), ("\x1b[1;31m", "error"), ("\x1b[4;31m", "fatal")];

/// The line without its colours, and then any complaint that broke into it, as a tagged line of its own.
pub fn untangle(line: &str) -> impl Iterator<Item = String> {
    let (head, tail) = line.split_at(line.rfind('\x1b').unwrap_or_default());
    let complaint = LEVELS.iter().find_map(|(colour, level)| Some((*level, tail.strip_prefix(colour)?)));
    let head = plain(head);
    match complaint.filter(|(level, _)| split(&head).1 != Some(level)) {
        Some((level, text)) => [Some(head), Some(format!("[{level}] {text}"))],
        None => [Some(plain(line)), None],
    }
    .into_iter()
    .flatten()
}

/// ffmpeg replaces any escape in a name or a title, so those that are left are its own.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// The speaker, level and text of "[h264 @ 0x1] [error] text". Only tags up to the level count, since the
/// text may quote the file's name or metadata.
pub fn split(line: &str) -> (Option<&str>, Option<&str>, &str) {
    let (mut speaker, mut text) = (None, line);
    while let Some((tag, rest)) = text.strip_prefix('[').and_then(|tagged| tagged.split_once("] ")) {
        if !tag.contains(" @ ") {
            return (speaker, Some(tag), rest.trim_end());
        }
        (speaker, text) = (Some(tag), rest);
    }
    (speaker, None, text)
}
