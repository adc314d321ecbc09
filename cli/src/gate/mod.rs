//! Whether a recording passes, and if not, where it fails.

mod empty;
mod evidence;
mod limits;
mod slow;
mod words;

pub use evidence::Evidence;
pub use limits::Gate;
