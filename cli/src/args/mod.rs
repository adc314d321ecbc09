//! The flags that several commands share.

pub mod heading;
mod input;
mod model;
mod scope;
mod timeline;
pub mod values;

pub use input::{InputArgs, RawFormat};
pub use model::{EngineArgs, ModelArgs, SettingsArgs};
pub use scope::{ScopeArgs, ViewArgs};
pub use timeline::TimelineArgs;
