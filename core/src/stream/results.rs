//! The bounded ring that results are pulled from.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::error::lock;
use crate::memory::Ledger;
use crate::stats::Counters;
use crate::timeline::{Moments, Timeline};
use crate::{Failure, Moment, Result, Score};

type Outcome = Result<Score, Failure>;

/// Anything that a stream has to tell.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A frame was scored.
    Scored(Score),
    /// The model failed on a frame.
    Failed(Failure),
    /// An interval started or ended, or the shutter fired.
    Moment(Moment),
}

struct Entry {
    outcome: Option<Outcome>,
    values: Vec<f32>,
}

impl Entry {
    fn score(&self) -> Option<&Score> {
        self.outcome.as_ref()?.as_ref().ok()
    }
}

struct Ring {
    /// Oldest first. Entries stay after they are read, until their turn to be overwritten.
    entries: VecDeque<Entry>,
    unread: usize,
    /// Apart from the scores, so that a flood of those cannot push one out.
    moments: Moments,
    /// Kept apart too, so that a run of failures cannot push it out. Without its values if dense.
    latest: Entry,
    closed: bool,
}

impl Ring {
    fn pop(&mut self, mut take_values: impl FnMut(&[f32], &mut Score)) -> Option<Outcome> {
        let entry = self.entries.get(self.entries.len() - self.unread)?;
        self.unread -= 1;
        let mut outcome = entry.outcome.clone()?;
        outcome.iter_mut().for_each(|score| take_values(&entry.values, score));
        Some(outcome)
    }
}

pub(super) struct Results {
    ring: Mutex<Ring>,
    changed: Condvar,
}

impl Results {
    pub fn new(capacity: Option<usize>, values: usize, ledger: &mut Ledger) -> Result<Self> {
        let dense = values > Score::DENSE_ABOVE;
        let capacity = capacity.unwrap_or(if dense { 4 } else { 64 });
        ledger.memory.buffers += (capacity * size_of::<Entry>()) as u64;
        let mut entry = |values| Ok(Entry { outcome: None, values: ledger.buffer(values)? });
        let ring = Ring {
            entries: (0..capacity).map(|_| entry(values)).collect::<Result<_>>()?,
            unread: 0,
            moments: Moments::new(),
            latest: entry(if dense { 0 } else { values })?,
            closed: false,
        };
        Ok(Self { ring: Mutex::new(ring), changed: Condvar::new() })
    }

    pub fn push(&self, outcome: Outcome, values: &[f32], counters: &Counters) {
        let mut guard = lock(&self.ring);
        let ring = &mut *guard;
        if ring.unread == ring.entries.len() {
            counters.overwritten.fetch_add(1, SeqCst);
        } else {
            ring.unread += 1;
        }
        ring.entries.rotate_left(1);
        for entry in ring.entries.back_mut().into_iter().chain(outcome.is_ok().then_some(&mut ring.latest)) {
            entry.outcome = Some(outcome.clone());
            let len = entry.values.len();
            entry.values.copy_from_slice(&values[..len]);
        }
        drop(guard);
        self.changed.notify_all();
    }

    /// Passes on what the timeline has to tell.
    pub fn announce(&self, timeline: &mut Timeline) {
        while let Some(moment) = timeline.next_moment() {
            lock(&self.ring).moments.push(moment);
            self.changed.notify_all();
        }
    }

    /// Wakes readers, and frees every entry that was read but the newest.
    pub fn close(&self) {
        let mut ring = lock(&self.ring);
        let spent = ring.entries.len() - ring.unread.max(1);
        ring.entries.drain(..spent);
        ring.closed = true;
        self.changed.notify_all();
    }

    pub fn latest(&self) -> Option<Score> {
        let ring = lock(&self.ring);
        ring.latest.score().map(|score| Score { values: ring.latest.values.clone(), ..score.clone() })
    }

    pub fn with_values<T>(&self, sequence: u64, read: impl FnOnce(&[f32]) -> T) -> Option<T> {
        let ring = lock(&self.ring);
        let entry =
            ring.entries.iter().find(|entry| entry.score().is_some_and(|score| score.sequence == sequence));
        entry.map(|entry| read(&entry.values))
    }

    pub fn try_next(&self) -> Option<Outcome> {
        lock(&self.ring).pop(own_values)
    }

    pub fn next(&self, cancelled: &AtomicBool) -> Option<Outcome> {
        self.wait(cancelled, |ring| ring.pop(own_values))
    }

    pub fn next_into(&self, cancelled: &AtomicBool, room: &mut [f32]) -> Option<Outcome> {
        self.wait(cancelled, |ring| ring.pop(|values, _| room.copy_from_slice(values)))
    }

    fn wait<T>(&self, cancelled: &AtomicBool, mut take: impl FnMut(&mut Ring) -> Option<T>) -> Option<T> {
        let mut ring = lock(&self.ring);
        while !cancelled.load(SeqCst) {
            match take(&mut ring) {
                None if !ring.closed => {
                    ring = self.changed.wait(ring).unwrap_or_else(PoisonError::into_inner)
                }
                taken => return taken,
            }
        }
        None
    }
}

fn own_values(values: &[f32], score: &mut Score) {
    score.values = values.to_vec();
}

/// Pulls a stream's results on another thread without keeping the stream open.
///
/// Each result goes to one caller, whichever asks first. Clones are cancelled together.
#[derive(Clone)]
pub struct Reader {
    pub(super) results: Arc<Results>,
    pub(super) cancelled: Arc<AtomicBool>,
}

impl Reader {
    /// Blocks until a frame's result is ready. `None` once cancelled, or when the stream has closed and
    /// every result has been read.
    pub fn next(&self) -> Option<Result<Score, Failure>> {
        self.results.next(&self.cancelled)
    }

    /// Like [`next`](Self::next), with interval and shutter events as well. It leaves out
    /// [dense](Score::DENSE_ABOVE) values; [`Stream::with_values`](super::Stream::with_values) has those.
    pub fn next_event(&self) -> Option<Event> {
        self.results.wait(&self.cancelled, |ring| {
            // Moments go first, so that a reader that never catches up with the scores still hears of them.
            if let Some(moment) = ring.moments.pop() {
                return Some(Event::Moment(moment));
            }
            let outcome = ring.pop(|values, score| {
                if values.len() <= Score::DENSE_ABOVE {
                    own_values(values, score);
                }
            });
            outcome.map(|outcome| outcome.map_or_else(Event::Failed, Event::Scored))
        })
    }

    /// Makes this reader's blocked and later calls return `None`. The stream goes on.
    pub fn cancel(&self) {
        let _ring = lock(&self.results.ring);
        self.cancelled.store(true, SeqCst);
        self.results.changed.notify_all();
    }
}

impl std::fmt::Debug for Reader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}
