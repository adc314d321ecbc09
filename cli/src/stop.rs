//! Ending early, on Ctrl-C or a closed pipe, so that every wait can be cut short.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender};
use framescore::Scorer;
use framescore::internal::Interrupter;

/// Nothing ever takes the one message, so it wakes every waiter, now and later.
static REQUEST: LazyLock<(Sender<()>, Receiver<()>)> = LazyLock::new(|| crossbeam_channel::bounded(1));
static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static RUNNING: Mutex<Option<Interrupter>> = Mutex::new(None);

/// The first signal asks the command to wrap up; a second ends it on the spot.
pub fn on_ctrl_c() -> Result<()> {
    let handler = || {
        if INTERRUPTED.swap(true, SeqCst) {
            std::process::exit(130);
        }
        request();
    };
    ctrlc::set_handler(handler).context("cannot listen for Ctrl-C")
}

/// Has a request cut short this scorer's inference, which may be long.
pub fn watch(scorer: &Scorer) {
    *RUNNING.lock().unwrap_or_else(PoisonError::into_inner) = Some(scorer.interrupter());
}

pub fn request() {
    _ = REQUEST.0.try_send(());
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(Interrupter::interrupt);
}

pub fn requested() -> bool {
    !REQUEST.1.is_empty()
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(SeqCst)
}

/// The next message, or `None` if the channel has ended or a stop is requested.
pub fn receive<T>(channel: &Receiver<T>) -> Option<T> {
    let mut select = crossbeam_channel::Select::new();
    select.recv(&REQUEST.1);
    select.recv(channel);
    while !requested() {
        match channel.try_recv() {
            Err(crossbeam_channel::TryRecvError::Empty) => _ = select.ready(),
            received => return received.ok(),
        }
    }
    None
}

/// Sleeps until `deadline` or a request to stop.
pub fn sleep_until(deadline: Instant) {
    receive(&crossbeam_channel::at(deadline));
}
