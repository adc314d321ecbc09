//! The third-party notices of a release.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use bundle_licenses_lib::bundle::BundleBuilder;
use bundle_licenses_lib::finalized_license::LICENSE_NOT_FOUNT_TEXT;
use xshell::Shell;

const SHIPPED: [&str; 3] = ["cli", "bindings/ffi", "bindings/gstreamer"];

/// Where [`write`] puts them. Gradle packs this file into the jar and the AAR.
pub const FILE: &str = "target/THIRD-PARTY-NOTICES.md";

pub fn write(sh: &Shell) -> Result<()> {
    Ok(sh.write_file(FILE, of(sh, &SHIPPED)?)?)
}

/// For the packages in these `folders`.
pub fn of(sh: &Shell, folders: &[&str]) -> Result<String> {
    Ok(format!(
        "# Third-party notices\n\n\
         ONNX Runtime (MIT, Microsoft) is not included; it comes from its maker's own packages.\n\
         Rust's standard library (MIT or Apache-2.0, the Rust Project Developers) is.\n\n{}\n{}",
        model(sh)?,
        crates(sh, folders)?
    ))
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

/// Every crate that something shipped depends on, then their licences, each text once.
fn crates(sh: &Shell, folders: &[&str]) -> Result<String> {
    let (mut listed, mut texts) = (BTreeSet::new(), BTreeMap::<String, BTreeSet<String>>::new());
    for folder in folders {
        // It bundles for the package in the process's own folder, which the shell does not depend on.
        std::env::set_current_dir(sh.current_dir().join(folder))?;
        let bundle = BundleBuilder::new().exec();
        std::env::set_current_dir(sh.current_dir())?;
        for it in bundle?.third_party_libraries().iter().filter(|it| !it.package_name.contains("framescore"))
        {
            let package = format!("{}-{}", it.package_name, it.package_version);
            listed.insert(format!("| {package} | {} | {} |\n", it.license, it.repository));
            for licence in it.licenses.iter().filter(|licence| licence.text != LICENSE_NOT_FOUNT_TEXT) {
                texts.entry(licence.text.trim().into()).or_default().insert(package.clone());
            }
        }
    }
    let mut text = format!(
        "## Crates\n\nEach is unmodified, and its source is published under this name and version. \
         The licences that their packages hold follow the table.\n\n\
         | crate | licence | source |\n|---|---|---|\n{}",
        String::from_iter(listed)
    );
    for (licence, packages) in texts {
        text += &format!("\n### {}\n\n````\n{licence}\n````\n", Vec::from_iter(packages).join(", "));
    }
    Ok(text)
}

#[test]
fn the_shipped_crates_are_listed_with_their_licences_and_the_tools_are_not() {
    let sh = Shell::new().unwrap();
    sh.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let text = crates(&sh, &SHIPPED).unwrap();
    for wanted in ["| rten-simd-0", "| uniffi-0", "| gstreamer-0", "| clap-4", "Permission is hereby granted"]
    {
        assert!(text.contains(wanted), "{wanted}");
    }
    assert!(!text.contains("xshell") && !text.contains("framescore"));
}
