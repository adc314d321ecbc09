//! The threads that `rten` computes on, since it cannot use its caller's.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use rten::{RunOptions, ThreadPool};

use crate::system::memory::release_to_system;
use crate::system::priority::become_scoring_thread;
use crate::{Error, Result};

thread_local! {
    /// Set before `rten`'s own thread-local buffers, and so dropped after them.
    static ALIVE: OnceCell<Alive> = const { OnceCell::new() };
}

struct Alive {
    _sender: Sender<()>,
}

impl Drop for Alive {
    /// Only a thread itself can return the free end of its own heap.
    fn drop(&mut self) {
        release_to_system();
    }
}

/// They sleep between inferences, and dropping this waits for them to end.
pub(super) struct Threads {
    pool: Arc<ThreadPool>,
    /// After the pool, whose drop tells them to stop but does not wait.
    _ending: Ending,
}

impl Threads {
    pub fn start(count: usize) -> Result<Self> {
        let (pool, (alive, ended)) = (ThreadPool::with_num_threads(count), crossbeam_channel::bounded(0));
        let enrol = |_: rayon::BroadcastContext| {
            become_scoring_thread();
            ALIVE.with(|cell| _ = cell.set(Alive { _sender: alive.clone() }));
            Some(Path::new("/proc").join(std::fs::read_link("/proc/thread-self").ok()?))
        };
        // A pool that could not start runs its work on the caller, from where it would reach rayon's global one.
        let caller = std::thread::current().id();
        let entries = pool.run(|| (std::thread::current().id() != caller).then(|| rayon::broadcast(enrol)));
        let entries = entries.ok_or_else(|| {
            Error::Runtime(format!(
                "the built-in engine cannot start {count} thread(s); allow this process more"
            ))
        })?;
        Ok(Self { pool: Arc::new(pool), _ending: Ending { ended, entries } })
    }

    /// They must not be kept past the run.
    pub fn options(&self) -> RunOptions {
        RunOptions::default().with_thread_pool(Some(self.pool.clone()))
    }
}

/// Stands in for joining, which rayon rules out by detaching its threads.
struct Ending {
    ended: Receiver<()>,
    /// Each thread's folder in `/proc`, on systems that have one.
    entries: Vec<Option<PathBuf>>,
}

impl Drop for Ending {
    fn drop(&mut self) {
        // Nothing is ever sent: this returns when the last sender is gone.
        _ = self.ended.recv();
        // All that is left is the system's own part, which a debugger could hold up for ever.
        let limit = Instant::now() + Duration::from_secs(1);
        while self.entries.iter().flatten().any(|entry| entry.exists()) && Instant::now() < limit {
            std::thread::sleep(Duration::from_micros(50));
        }
    }
}
