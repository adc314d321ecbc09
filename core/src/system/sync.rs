//! The locks, atomics and threads of a stream: the standard library's, except in this crate's own unit tests with
//! the feature `shuttle`, where that model checker decides which thread runs at each use of one.

#[cfg(not(all(test, feature = "shuttle")))]
use std as provider;
use std::sync::{PoisonError, TryLockError};

pub(crate) use provider::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
pub(crate) use provider::sync::{Condvar, Mutex, MutexGuard};
pub(crate) use provider::thread;
#[cfg(all(test, feature = "shuttle"))]
use shuttle as provider;

/// Locks through poisoning: after a caught panic, `close` and the statistics must still work.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As [`lock`], but `None` rather than a wait.
pub(crate) fn try_lock<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    match mutex.try_lock() {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

/// An atomic operation that the checker cannot see for itself, before which it may run another thread.
pub(crate) fn step<T>(operation: impl FnOnce() -> T) -> T {
    #[cfg(all(test, feature = "shuttle"))]
    thread::sleep(std::time::Duration::ZERO);
    operation()
}
