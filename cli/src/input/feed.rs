//! Reads the inputs on a thread of their own, so that decoding overlaps scoring.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use crossbeam_channel::{Receiver, Sender};

use super::picture::Picture;
use super::reading::Reading;
use crate::{console, stop};

enum Message {
    /// Sent only once the input has given a picture.
    Begin {
        file: usize,
        expected: Option<Duration>,
        is_timed: bool,
    },
    Picture(Picture),
    End {
        time: Option<Duration>,
        whole: bool,
    },
    Fault {
        file: usize,
        cause: anyhow::Error,
    },
}

/// The pictures of all inputs, in order. A bad input is reported here, and the rest go on.
pub struct Feed {
    files: Arc<[PathBuf]>,
    messages: Receiver<Message>,
    free: Sender<Picture>,
    /// Newest first. One more is being read, and they go round, so memory does not grow with the input.
    lent: VecDeque<Picture>,
    most_lent: usize,
    file: usize,
    expected: Option<Duration>,
    end: Option<Duration>,
    whole: bool,
    is_timed: bool,
    faults: Vec<(Arc<Path>, String)>,
}

impl Feed {
    pub fn start(files: &[PathBuf], reading: Reading) -> Self {
        let files: Arc<[PathBuf]> = files.into();
        // Under a rate, a frame's score may come only with the next frame.
        let most_lent = 1 + usize::from(reading.score_fps.is_some());
        let ((sender, messages), (free, empties)) =
            (crossbeam_channel::bounded(most_lent + 1), crossbeam_channel::bounded(most_lent + 1));
        (0..=most_lent).for_each(|_| _ = free.send(Picture::default()));
        let mut reader = Reader { reading, messages: sender, empties, spare: None };
        let all = files.clone();
        // Never joined: it may be blocked on a pipe that has nothing more to say.
        std::thread::spawn(move || {
            all.iter().enumerate().try_for_each(|(file, path)| reader.read(file, path))
        });
        Self {
            files,
            messages,
            free,
            lent: VecDeque::new(),
            most_lent,
            file: 0,
            expected: None,
            end: None,
            whole: false,
            is_timed: false,
            faults: Vec::new(),
        }
    }

    /// Moves on to the next input that has a picture.
    pub fn next_input(&mut self) -> Option<Arc<Path>> {
        loop {
            match stop::receive(&self.messages)? {
                Message::Begin { file, expected, is_timed } => {
                    self.is_timed = is_timed;
                    (self.file, self.expected, self.end, self.whole) = (file, expected, None, false);
                    return Some(self.files[file].as_path().into());
                }
                Message::Fault { file, cause } => {
                    let path = self.files[file].as_path();
                    self.faults.push((path.into(), format!("{cause:#}")));
                    console::error(cause.context(console::name(path)));
                }
                Message::Picture(unwanted) => _ = self.free.send(unwanted),
                Message::End { .. } => {}
            }
        }
    }

    pub fn next_picture(&mut self) -> Option<&Picture> {
        self.lent
            .drain(self.lent.len().min(self.most_lent - 1)..)
            .for_each(|picture| _ = self.free.send(picture));
        match stop::receive(&self.messages)? {
            Message::Picture(picture) => {
                self.show_progress(&picture);
                self.lent.push_front(picture);
                return self.lent.front();
            }
            Message::End { time, whole } => (self.end, self.whole) = (time, whole),
            Message::Begin { .. } | Message::Fault { .. } => {
                unreachable!("an input ends before anything else")
            }
        }
        None
    }

    /// The picture that came this many before the newest, if it is still here.
    pub fn lent(&self, back: u64) -> Option<&Picture> {
        self.lent.get(back as usize)
    }

    /// When the input that has just run out ends. `None` for a still, or if it was interrupted.
    pub fn end(&self) -> Option<Duration> {
        self.end
    }

    /// Whether the input that has just run out was read to its end, with no fault and no interruption.
    pub fn was_whole(&self) -> bool {
        self.whole
    }

    /// Whether the current input's pictures have times, as a video's do and a still's do not.
    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    /// The inputs that have been reported as bad, each with the cause.
    pub fn faults(&self) -> &[(Arc<Path>, String)] {
        &self.faults
    }

    fn show_progress(&self, picture: &Picture) {
        let within = picture.time.zip(self.expected).map(|(time, all)| time.div_duration_f64(all).min(1.0));
        let share = (self.file as f64 + within.unwrap_or(0.0)) / self.files.len() as f64;
        let name = console::name(&self.files[self.file]);
        let known = within.is_some() || self.files.len() > 1;
        console::progress(known.then_some(share), format_args!("frame {} of {name}", picture.index));
    }
}

struct Reader {
    reading: Reading,
    messages: Sender<Message>,
    empties: Receiver<Picture>,
    spare: Option<Picture>,
}

impl Reader {
    /// `None` once nobody is listening.
    fn read(&mut self, file: usize, path: &Path) -> Option<()> {
        let mut end = None;
        let read = catch_unwind(AssertUnwindSafe(|| self.send_pictures(file, path, &mut end)));
        self.messages.send(Message::End { time: end, whole: matches!(read, Ok(Ok(()))) }).ok()?;
        match read.unwrap_or_else(|_| Err(anyhow!("the decoder failed on it"))) {
            Ok(()) => Some(()),
            Err(cause) => self.messages.send(Message::Fault { file, cause }).ok(),
        }
    }

    fn send_pictures(&mut self, file: usize, path: &Path, end: &mut Option<Duration>) -> Result<()> {
        let mut source = self.reading.open(path)?;
        for index in 0.. {
            // It stays in `spare` until it is sent, so that a failed read does not lose it.
            let picture = match &mut self.spare {
                Some(picture) => picture,
                empty => empty.insert(self.empties.recv()?),
            };
            let more = self.reading.read(&mut *source, picture)?;
            *end = source.end();
            let Some(picture) = self.spare.take_if(|_| more) else { break };
            let begin = (index == 0).then(|| Message::Begin {
                file,
                expected: source.expected(),
                is_timed: picture.time.is_some(),
            });
            for message in begin.into_iter().chain([Message::Picture(Picture { index, ..picture })]) {
                self.messages.send(message).map_err(|_| anyhow!("nobody is listening"))?;
            }
        }
        Ok(())
    }
}
