//! Placeholder.

use anyhow::{Result, bail};
use xshell::Shell;

pub fn needs(_sh: &Shell) -> Result<()> {
    bail!("not written yet")
}

pub fn test(_sh: &Shell) -> Result<()> {
    bail!("not written yet")
}

pub fn xcframework(_sh: &Shell) -> Result<()> {
    bail!("not written yet")
}
