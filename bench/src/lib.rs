//! What the benchmarks share.

pub mod libyuv;
pub mod pool;
