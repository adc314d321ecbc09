//! What a container's own bytes tell, and ffmpeg does not.

pub mod mp4;
pub mod transport;
pub mod y4m;
