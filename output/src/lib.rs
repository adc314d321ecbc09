//! The one way in which the command line and the GStreamer element write a file.
//!
//! A file is written beside its target and renamed, so a failure leaves the old file or none. An input is never
//! replaced, and any other file only if it is an earlier output of the same [`Kind`].

mod draft;
mod identity;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use draft::Draft;
use identity::Identity;

/// Why a file was not written. The caller names the file.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is a folder; name a file")]
    Folder,
    #[error("it is an input; name another file")]
    Input,
    #[error("it exists and is not {0}; name another file, or set `force` to replace it")]
    Foreign(&'static str),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A kind of output.
#[derive(Clone, Copy)]
pub struct Kind {
    /// As it follows "it is not".
    pub name: &'static str,
    /// Whether a file is of this kind.
    pub describes: fn(File) -> bool,
}

/// Writes the files of one run.
pub struct Outputs {
    inputs: HashSet<Identity>,
    force: bool,
}

impl Outputs {
    /// Standard input always counts among the `inputs`. With `force`, a file of another kind is replaced too.
    pub fn new(inputs: impl IntoIterator<Item: AsRef<Path>>, force: bool) -> Self {
        let inputs = inputs.into_iter().filter_map(|input| Identity::of(input.as_ref()));
        Self { inputs: inputs.chain(Identity::of_stream(io::stdin())).collect(), force }
    }

    /// Whether the file is one of the inputs, under any name.
    pub fn is_input(&self, path: &Path) -> bool {
        Identity::of(path).is_some_and(|file| self.inputs.contains(&file))
    }

    /// Fails now, rather than after the work, if [`write`](Self::write) would.
    pub fn check(&self, path: &Path, kind: Kind) -> Result<(), Error> {
        // Opening a named pipe and closing it would end its reader.
        if self.admit(path, kind)? == Way::Rename {
            Draft::beside(path)?;
        }
        Ok(())
    }

    /// Writes a whole file.
    pub fn write(&self, path: &Path, kind: Kind, bytes: &[u8]) -> Result<(), Error> {
        Ok(self.stream(path, kind)?.append(bytes)?)
    }

    /// Starts a file that others may read while it grows. An earlier one stays until the first part is written.
    pub fn stream(&self, path: &Path, kind: Kind) -> Result<Stream, Error> {
        let (file, draft) = match self.admit(path, kind)? {
            Way::Append => (File::options().append(true).open(path)?, None),
            Way::Rename => Draft::beside(path).map(|(file, draft)| (file, Some(draft)))?,
        };
        Ok(Stream { file, draft })
    }

    fn admit(&self, path: &Path, kind: Kind) -> Result<Way, Error> {
        let Ok(old) = path.metadata() else { return Ok(Way::Rename) };
        if old.is_dir() {
            return Err(Error::Folder);
        }
        if self.is_input(path) {
            return Err(Error::Input);
        }
        // As with `--stats /dev/stdout > rows`, where a rename would take the rows with it.
        let ours = [Identity::of_stream(io::stdout()), Identity::of_stream(io::stderr())];
        if !old.is_file() || Identity::of(path).is_some_and(|file| ours.contains(&Some(file))) {
            return Ok(Way::Append);
        }
        // A rename would pass over the file's own permissions.
        if old.permissions().readonly() {
            return Err(io::Error::from(io::ErrorKind::PermissionDenied).into());
        }
        if self.force || old.len() == 0 || (kind.describes)(File::open(path)?) {
            Ok(Way::Rename)
        } else {
            Err(Error::Foreign(kind.name))
        }
    }
}

#[derive(PartialEq)]
enum Way {
    Rename,
    /// To a device, a pipe, or the file behind standard output.
    Append,
}

/// Writes a file where there is none, or fails with [`io::ErrorKind::AlreadyExists`].
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (mut file, draft) = Draft::beside(path)?;
    file.write_all(bytes)?;
    draft.add()
}

/// A file that is being written, part by part.
pub struct Stream {
    file: File,
    /// Until the file has taken its place.
    draft: Option<Draft>,
}

impl Stream {
    /// Adds the part whole, or not at all.
    pub fn append(&mut self, part: &[u8]) -> io::Result<()> {
        let before = self.file.metadata()?.len();
        self.file.write_all(part).inspect_err(|_| _ = self.file.set_len(before))?;
        self.draft.take().map_or(Ok(()), |draft| draft.replace(&self.file))
    }
}
