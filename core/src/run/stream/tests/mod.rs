//! A real stream, with a gate in place of the model and a virtual clock in place of time.
//!
//! With the feature `shuttle` its threads run in orders that the model checker chooses, and one that is never
//! woken fails the test. Without it they are the system's.

pub(crate) mod arbitrary;
#[cfg(test)]
mod events;
#[cfg(test)]
mod pacing;
#[cfg(test)]
mod races;
#[cfg_attr(not(test), allow(dead_code, reason = "the fuzzer uses only part of it"))]
mod rig;
#[cfg(test)]
mod time;

use rig::Rig;

use super::*;
use crate::{Admission, Event, IntervalKind, Moment, Shutter, Timebase, Topic};

fn drop_new() -> Options {
    Options::default().admission(Admission::DropNew)
}

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// For a test that lets the stream settle after each step, so that the order should not matter.
#[cfg(test)]
fn check(test: impl Fn() + Send + Sync + 'static) {
    check_in_orders(2, test);
}

/// The orders are seeded. Half change threads at random, and half in at most three places, which finds the
/// faults that need one thread to get far ahead.
#[cfg(all(test, feature = "shuttle"))]
fn check_in_orders(orders: usize, test: impl Fn() + Send + Sync + 'static) {
    use shuttle::scheduler::{PctScheduler, RandomScheduler};
    use shuttle::{Config, Runner};

    let test = Arc::new(test);
    let again = test.clone();
    Runner::new(RandomScheduler::new_from_seed(1, orders / 2), Config::new()).run(move || test());
    Runner::new(PctScheduler::new_from_seed(1, 4, orders / 2), Config::new()).run(move || again());
}

#[cfg(all(test, not(feature = "shuttle")))]
fn check_in_orders(_: usize, test: impl Fn()) {
    test();
}
