//! A hidden file beside a target, which is removed unless it takes the target's place.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub struct Draft {
    path: TempPath,
    target: PathBuf,
}

impl Draft {
    /// A link stays a link: the target is the file that it leads to, whether or not that exists yet.
    pub fn beside(path: &Path) -> io::Result<(File, Self)> {
        let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
        let targets = std::iter::successors(Some(std::path::absolute(path)?), follow);
        let target = targets.take(MOST_LINKS).last().unwrap_or_default();
        // Unlike a temporary file, it gets the permissions that any new file would.
        let create = |path: &Path| File::create_new(path);
        let draft =
            tempfile::Builder::new().prefix(".framescore-").make_in(target.with_file_name(""), create)?;
        let (file, path) = draft.into_parts();
        Ok((file, Self { path, target }))
    }

    pub fn replace(self, written: &File) -> io::Result<()> {
        if let Ok(old) = self.target.metadata() {
            // Some file systems have no permissions to set.
            _ = written.set_permissions(old.permissions());
            // Otherwise a power cut could leave neither file.
            written.sync_all()?;
        }
        Ok(self.path.persist(self.target)?)
    }

    pub fn add(self) -> io::Result<()> {
        Ok(self.path.persist_noclobber(self.target)?)
    }
}
