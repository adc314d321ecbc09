//! The working tree's files, without what git ignores.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// The files that match git's `patterns` and that git does not ignore.
pub fn files(sh: &Shell, patterns: &[&str]) -> Result<Vec<String>> {
    let listed = cmd!(sh, "git ls-files --cached --others --exclude-standard -- {patterns...}").read()?;
    let mut files: Vec<_> = listed.lines().filter(|file| sh.path_exists(file)).map(str::to_owned).collect();
    // Git lists new files first, and the order shows in the record of an API.
    files.sort();
    ensure!(!files.is_empty(), "no file matches {patterns:?}");
    Ok(files)
}

pub fn copy(sh: &Shell, from: &str, to: &Path) -> Result<()> {
    for file in files(sh, &[from])? {
        sh.write_file(to.join(Path::new(&file).strip_prefix(from)?), sh.read_binary_file(&file)?)?;
    }
    Ok(())
}
