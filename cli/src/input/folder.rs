//! Turns the user's paths into a list of files.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::kind;
use super::reading::Reading;
use crate::console::{self, STDIN};

/// Folders give their media, subfolders included, in natural order. To raw reading, every file is media.
pub fn files_of(paths: &[PathBuf], reading: &Reading) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in paths {
        if path == STDIN || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let mut is_empty = true;
        for found in walk(path) {
            match found {
                Ok(file) if reading.raw.is_some() || kind::is_media(&file) => files.push(file),
                Ok(_) => continue,
                Err(fault) => console::error(fault),
            }
            is_empty = false;
        }
        if is_empty {
            console::error(format_args!("{}: the folder has no images or videos", console::name(path)));
        }
    }
    files
}

/// Links are followed, but no folder is entered twice.
fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf, String>> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    // Hidden files include the `._photo.jpg` that macOS leaves on other file systems, which is no photo.
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut entered = HashSet::new();
    let is_wanted = move |entry: &DirEntry| {
        (entry.depth() == 0 || !is_hidden(entry.path()))
            && (!entry.file_type().is_dir()
                || entry.path().canonicalize().map_or(true, |it| entered.insert(it)))
    };
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by(move |a, b| {
            let (a, b) = (a.file_name(), b.file_name());
            alphanumeric_sort::compare_str(folded(a), folded(b)).then(a.cmp(b))
        })
        .into_iter()
        .filter_entry(is_wanted)
        .filter_map(move |entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(fault) => {
                // A link back to a folder that is being read has no cause, and loses nothing.
                let (path, cause) = (fault.path().unwrap_or(folder), fault.io_error()?);
                match path {
                    _ if fault.depth() > 0 && is_hidden(path) => None,
                    // A dangling link is reported if it has the name of media.
                    _ if cause.kind() == std::io::ErrorKind::NotFound => Some(Ok(path.into())),
                    _ => Some(Err(format!("{}: cannot read it: {cause}", console::name(path)))),
                }
            }
        })
}
