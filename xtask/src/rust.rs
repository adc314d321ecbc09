//! Placeholder.

use anyhow::{Result, bail};
use xshell::Shell;

pub fn test(_sh: &Shell) -> Result<()> {
    bail!("not written yet")
}

pub fn lint(_sh: &Shell) -> Result<()> {
    bail!("not written yet")
}

pub fn bench_memory(_sh: &Shell) -> Result<()> {
    bail!("not written yet")
}

pub fn runtime(_sh: &Shell) -> Result<()> {
    Ok(())
}
