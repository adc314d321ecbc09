//! The core as the workers in `lib/worker/` call it. It converts and decides nothing.
//!
//! All but pixels crosses as JSON, in the shapes of `lib/options.ts` and `lib/results.ts`.

#![cfg(target_family = "wasm")]

mod error;
mod frame;
mod options;
mod results;
mod scorer;
mod scoring;
mod stream;
