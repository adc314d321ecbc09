//! What makes two names the same file. Only regular files have one, since a terminal can be input and output at once.

use std::path::Path;

#[cfg(unix)]
#[derive(PartialEq, Eq, Hash)]
pub struct Identity {
    device: u64,
    inode: u64,
}

#[cfg(unix)]
impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        Self::from(path.metadata().ok()?)
    }

    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        Self::from(std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()?)
    }

    fn from(file: std::fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        file.is_file().then(|| Self { device: file.dev(), inode: file.ino() })
    }
}

#[cfg(not(unix))]
#[derive(PartialEq, Eq, Hash)]
pub struct Identity(std::path::PathBuf);

#[cfg(not(unix))]
impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        path.canonicalize().ok().filter(|real| real.is_file()).map(Self)
    }

    /// Windows itself refuses to replace a file that a shell has redirected.
    pub fn of_stream<T>(_: T) -> Option<Self> {
        None
    }
}
