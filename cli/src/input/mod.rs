//! From paths to pictures.

mod boxes;
mod feed;
mod folder;
mod images;
mod kind;
mod picture;
mod raw;
mod reading;
mod source;
mod video;

pub use feed::Feed;
pub use folder::files_of;
pub use picture::{Geometry, Layout, Picture};
pub use raw::RawFrames;
pub use reading::{ColorOverride, Reading};
pub use video::remove_spool;
