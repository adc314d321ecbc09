//! Who gets a result. Every way of reading is a filter of one queue.

mod queue;

use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, PoisonError};

pub use queue::Topic;
pub(super) use queue::{Owner, Queue};

use crate::system::sync::{AtomicBool, Condvar, Mutex, MutexGuard, lock};
use crate::{Event, Failure, Result, Score};

/// A queue that other threads can wait on.
pub(super) struct SharedQueue {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl SharedQueue {
    pub fn new(queue: Queue) -> Self {
        Self { queue: Mutex::new(queue), changed: Condvar::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, Queue> {
        lock(&self.queue)
    }

    /// Has every blocked call look again afterwards. It never waits for one.
    pub fn change(&self, change: impl FnOnce(&mut Queue)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    /// Blocks until `look` finds something or `stops`. `None` if nothing more can come.
    fn wait<T>(&self, stops: impl Fn() -> bool, mut look: impl FnMut(&mut Queue) -> Option<T>) -> Option<T> {
        let mut queue = self.lock();
        while !stops() {
            match look(&mut queue) {
                None if !queue.is_closed => {
                    queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner)
                }
                found => return found,
            }
        }
        None
    }
}

/// Makes listeners, also after the stream has closed. It holds nothing but unread events by then, and does not
/// keep the stream open.
#[derive(Clone)]
pub struct Topics(pub(in crate::run) Arc<SharedQueue>);

impl Topics {
    /// Like [`Stream::events`](crate::Stream::events), for one `topic`, or for all if it is `None`. A listener that
    /// falls behind keeps its newest `keep` events of each; more than the default is allocated when it is needed.
    pub fn listen(&self, topic: impl Into<Option<Topic>>, keep: Option<usize>) -> Listener {
        let topics =
            topic.into().map_or(Topic::ALL, |topic| std::slice::from_ref(&Topic::ALL[topic as usize]));
        let owner = self.0.lock().attach(topics, keep);
        Listener { queue: self.0.clone(), owner, cancelled: AtomicBool::new(false) }
    }

    /// Blocks until there have been more than `seen` events, and returns how many; `None` once there can be no more.
    /// One thread that waits here can serve any number of listeners, which then need only `try_next`. Cancelling
    /// a listener counts as an event, so that the thread can end with the last one.
    #[doc(hidden)]
    pub fn wait_past(&self, seen: u64) -> Option<u64> {
        self.0.wait(|| false, |queue| Some(queue.published).filter(|&count| count > seen))
    }
}

/// Pulls a stream's [events](crate::Stream::events) in order. Dropping it cancels it.
pub struct Listener {
    queue: Arc<SharedQueue>,
    owner: Owner,
    cancelled: AtomicBool,
}

impl Listener {
    /// Blocks for the next event. `None` once cancelled, or when the stream has closed and all has been read.
    pub fn next(&self) -> Option<Event> {
        self.queue
            .wait(|| self.cancelled.load(SeqCst), |queue| queue.take_whole(self.owner, Topic::ALL, false))
    }

    /// The oldest unread event, if there is one now.
    pub fn try_next(&self) -> Option<Event> {
        self.queue.lock().take_whole(self.owner, Topic::ALL, false)
    }

    /// Stops listening, and makes blocked and later calls return. The stream goes on.
    pub fn cancel(&self) {
        self.cancelled.store(true, SeqCst);
        self.queue.change(|queue| {
            queue.detach(self.owner);
            queue.published += 1;
        });
    }
}

impl Iterator for Listener {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        Self::next(self)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Does what [`Stream::next`](crate::Stream::next) does, on another thread and without keeping the stream open.
///
/// Among those calls and all readers, each result goes to whichever asks first. Clones are cancelled together.
#[derive(Clone)]
pub struct Reader {
    queue: Arc<SharedQueue>,
    cancelled: Arc<AtomicBool>,
}

impl Reader {
    pub(super) fn new(queue: &Arc<SharedQueue>) -> Self {
        Self { queue: queue.clone(), cancelled: Arc::default() }
    }

    /// Blocks until a frame's result is ready. `None` once cancelled, or when the stream has closed and
    /// every result has been read.
    pub fn next(&self) -> Option<Result<Score, Failure>> {
        self.wait(|queue| queue.take_whole(Owner::Direct, Topic::RESULTS, true)).and_then(result)
    }

    /// Like [`next`](Self::next), with every other event as well, in order. It leaves out
    /// [dense](Score::DENSE_ABOVE) values; [`Stream::with_values`](crate::Stream::with_values) has those.
    pub fn next_event(&self) -> Option<Event> {
        self.wait(|queue| queue.take_whole(Owner::Direct, Topic::ALL, false))
    }

    /// Makes this reader's blocked and later calls return `None`. The stream goes on.
    pub fn cancel(&self) {
        self.queue.change(|_| self.cancelled.store(true, SeqCst));
    }

    pub(super) fn next_into(&self, room: &mut [f32]) -> Option<Result<Score, Failure>> {
        self.wait(|queue| {
            let (event, values) = queue.take(Owner::Direct, Topic::RESULTS)?;
            room[..values.len()].copy_from_slice(values);
            result(event)
        })
    }

    pub(super) fn try_next(&self) -> Option<Result<Score, Failure>> {
        self.queue.lock().take_whole(Owner::Direct, Topic::RESULTS, true).and_then(result)
    }

    fn wait<T>(&self, look: impl FnMut(&mut Queue) -> Option<T>) -> Option<T> {
        self.queue.wait(|| self.cancelled.load(SeqCst), look)
    }
}

fn result(event: Event) -> Option<Result<Score, Failure>> {
    match event {
        Event::Scored(score) => Some(Ok(score)),
        Event::Failed(failure) => Some(Err(failure)),
        _ => None,
    }
}

impl std::fmt::Debug for Topics {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Topics").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Listener").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for Reader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}
