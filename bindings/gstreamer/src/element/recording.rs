//! One unbroken run of frames: its stream, and the thread that carries the results to the bus and the log.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use framescore::{Error, Event, Reader, Result, Stream};
use gst::glib;
use gst::prelude::*;
use gst_video::{VideoFrameRef, VideoInfo};

use super::log::{Log, Row};
use super::messages::Messages;
use super::properties::Properties;
use super::{lock, video, warn};

#[derive(Clone, Copy)]
pub enum Ending {
    /// A live source may have been silent for a while, and its last picture held until now.
    LiveEos,
    Eos,
    Flush,
    Stop,
}

/// Every method may be called from any thread, and no lock is held while a message is posted.
pub struct Recording {
    pub stream: Stream,
    /// The running time of the first frame.
    origin: Arc<OnceLock<Duration>>,
    /// The running time that frames and gaps have reached.
    reached: Mutex<Duration>,
    unreadable: AtomicU64,
    reporter: Mutex<Option<JoinHandle<()>>>,
}

impl Recording {
    pub fn open(element: &gst::Element, properties: &Properties, log: Arc<Log>) -> Result<Self> {
        let stream = Stream::open(&properties.options())?;
        let origin = Arc::<OnceLock<Duration>>::default();
        let reporter =
            Reporter { element: element.downgrade(), origin: origin.clone(), log, quiet: properties.quiet };
        let reader = stream.reader();
        let reporter = std::thread::Builder::new()
            .name("framescore-bus".into())
            .spawn(move || reporter.run(&reader))
            .map_err(|cause| Error::Runtime(format!("cannot start the reporting thread: {cause}")))?;
        Ok(Self {
            stream,
            origin,
            reached: Mutex::default(),
            unreadable: AtomicU64::new(0),
            reporter: Mutex::new(Some(reporter)),
        })
    }

    pub fn has_begun(&self) -> bool {
        self.origin.get().is_some()
    }

    /// Samples the buffer and lets go of it.
    pub fn submit(&self, element: &gst::Element, buffer: &gst::BufferRef, info: &VideoInfo, time: Duration) {
        let origin = *self.origin.get_or_init(|| time);
        self.reach(time + buffer.duration().map_or(Duration::ZERO, Duration::from));
        let submitted = VideoFrameRef::from_buffer_ref_readable(buffer, info)
            .map_err(|_| {
                let (found, needed) = (buffer.size(), info.size());
                Error::InvalidFrame(format!("cannot map a buffer of {found} bytes as a frame of {needed}"))
            })
            .and_then(|mapped| {
                self.stream.submit(&video::frame(&mapped)?.with_timestamp(time.saturating_sub(origin)))
            });
        match submitted {
            // A flush or a change of state on another thread got there first.
            Ok(_) | Err(Error::Closed) => {}
            Err(cause) => {
                if self.unreadable.fetch_add(1, Relaxed) == 0 {
                    warn(element, format_args!("a frame passed unscored: {cause}"));
                }
            }
        }
    }

    pub fn reach(&self, time: Duration) {
        let mut reached = lock(&self.reached);
        *reached = time.max(*reached);
    }

    /// Returns once every result, and then the summary, is on the bus.
    pub fn end(&self, element: &gst::Element, ending: Ending) {
        let origin = self.origin.get().copied().unwrap_or_default();
        let length = lock(&self.reached).saturating_sub(origin);
        match ending {
            Ending::LiveEos => self.stream.finish(),
            Ending::Eos => self.stream.finish_at(length),
            Ending::Flush | Ending::Stop => self.stream.close(),
        }
        let Some(reporter) = lock(&self.reporter).take() else { return };
        if reporter.join().is_err() {
            warn(element, "the reporting thread failed, so some results are missing; please report it");
        }
        let reason = match ending {
            Ending::LiveEos | Ending::Eos => "eos",
            _ if !self.has_begun() => return,
            Ending::Flush => "flush",
            Ending::Stop => "stop",
        };
        let (summary, stats) = (self.stream.summary(), self.stream.stats());
        Messages { element, origin }.summary(&summary, &stats, self.unreadable.load(Relaxed), reason);
    }
}

/// Has a thread of its own, so that a slow disk or bus handler delays neither the frames nor the model.
struct Reporter {
    element: glib::WeakRef<gst::Element>,
    origin: Arc<OnceLock<Duration>>,
    log: Arc<Log>,
    quiet: bool,
}

impl Reporter {
    fn run(&self, reader: &Reader) {
        let mut warned = false;
        while let Some(event) = reader.next_event() {
            let Some(element) = &self.element.upgrade() else { return };
            let messages = Messages { element, origin: self.origin.get().copied().unwrap_or_default() };
            match event {
                Event::Scored(score) => {
                    let name = element.name();
                    let row = Row::new(&name, &score);
                    if let Err(cause) = self.log.write(&row) {
                        warn(element, format_args!("cannot write the log, so it ends here: {cause}"));
                    }
                    if !self.quiet {
                        messages.score(&row, score.timestamp);
                    }
                }
                Event::Moment(moment) => messages.moment(moment),
                // A broken model fails on every frame. The summary counts them all.
                Event::Failed(failure) if !warned => {
                    warned = true;
                    warn(element, failure);
                }
                _ => {}
            }
        }
    }
}
