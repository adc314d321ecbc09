//! The third-party notices of a release.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

const SHIPPED: [&str; 3] = ["framescore-cli", "framescore-ffi", "gst-plugin-framescore"];
const VENDOR: &str = "target/vendor";

/// Where [`write`] puts them. Gradle packs this file into the jar and the AAR.
pub const FILE: &str = "target/THIRD-PARTY-NOTICES.md";

pub fn write(sh: &Shell) -> Result<()> {
    let text = format!(
        "# Third-party notices\n\n\
         ONNX Runtime (MIT, Microsoft) is not included; it comes from its maker's own packages.\n\
         Rust's standard library (MIT or Apache-2.0, the Rust Project Developers) is.\n\n{}\n{}",
        model(sh)?,
        crates(sh)?
    );
    Ok(sh.write_file(FILE, text)?)
}

fn model(sh: &Shell) -> Result<String> {
    let card = sh.read_file("core/models/README.md")?;
    let (_, credits) = card.split_once("## Data and credit").context("the model card has no credits")?;
    Ok(format!(
        "## What the embedded model was trained on{}\n### LIVE's notice\n\n````\n{}````\n",
        credits.replace("(LIVE-NOTICE.txt)", "(#lives-notice)"),
        sh.read_file("core/models/LIVE-NOTICE.txt")?
    ))
}

/// Every crate that is linked into something shipped, then their licence files, each text once.
fn crates(sh: &Shell) -> Result<String> {
    let tree = cmd!(sh, "cargo tree --edges normal,no-proc-macro --target all --prefix none")
        .arg("--format={p}|{l}|{r}|")
        .args(SHIPPED.map(|name| format!("--package={name}")))
        .read()?;
    cmd!(sh, "cargo vendor --quiet --locked --versioned-dirs {VENDOR}").read()?;
    let (mut listed, mut texts) = (BTreeSet::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for line in tree.lines().filter(|line| !line.is_empty() && !line.contains("framescore")) {
        let [package, licence, source, _] = line.split('|').collect::<Vec<_>>()[..] else {
            bail!("cannot read `{line}` from cargo tree")
        };
        let package = package.replacen(" v", "-", 1);
        listed.insert(format!("| {package} | {licence} | {source} |\n"));
        for file in sh.read_dir(Path::new(VENDOR).join(&package))?.iter().filter(|file| is_licence(file)) {
            texts.entry(sh.read_file(file)?.trim().into()).or_default().insert(package.clone());
        }
    }
    let mut text = format!(
        "## Crates\n\nEach is unmodified, and its source is published under this name and version. \
         The licence files that their packages hold follow the table.\n\n\
         | crate | licence | source |\n|---|---|---|\n{}",
        String::from_iter(listed)
    );
    for (licence, packages) in texts {
        text += &format!("\n### {}\n\n````\n{licence}\n````\n", Vec::from_iter(packages).join(", "));
    }
    Ok(text)
}

fn is_licence(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    file.is_file()
        && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE"]
            .iter()
            .any(|start| name.starts_with(start))
}
