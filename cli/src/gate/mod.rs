//! Whether a recording passes, and if not, where it fails.

mod empty;
mod evidence;
mod limits;

pub use limits::Gate;
