//! Turns the user's paths into a list of files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::kind;
use crate::console::{self, STDIN};

/// Folders give their media, subfolders included, in natural order. With `raw`, every file is media.
pub fn expand(paths: &[PathBuf], raw: bool) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in paths {
        if path == STDIN || !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        files.extend(walk(path).filter(|file| raw || kind::is_media(file)));
        if files.len() == before {
            console::error(format_args!("{}: the folder has no images or videos", console::name(path)));
        }
    }
    files
}

fn walk(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let folded = |name: &OsStr| name.to_string_lossy().to_lowercase();
    // Hidden files include the `._photo.jpg` that macOS leaves on other file systems, which is no photo.
    let visible =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    WalkDir::new(folder)
        .sort_by(move |a, b| {
            let (a, b) = (a.file_name(), b.file_name());
            alphanumeric_sort::compare_str(folded(a), folded(b)).then(a.cmp(b))
        })
        .into_iter()
        .filter_entry(visible)
        .filter_map(|entry| entry.map_err(console::error).ok())
        .map(DirEntry::into_path)
        // A dangling link stays in, to be reported.
        .filter(|path| path.is_file() || !path.exists())
}
