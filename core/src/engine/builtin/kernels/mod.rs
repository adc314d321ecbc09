//! The two loops that all operators come down to. Each is given its source and its target from their first values on.

mod combine;
mod convolve;
#[cfg(test)]
mod tests;

pub(super) use combine::{Combine, Operation};
pub(super) use convolve::{Convolve, PANEL};
