//! Compares the Swift API, with its Apple layer, with the first release's.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::prepare::SCRATCH;

/// From `swift api-digester -dump-sdk -avoid-location -avoid-tool-args`, without the white space.
const RELEASED: &str = "compatibility/0.1.0/swift-api.json";

/// `search` lets the digester import the module.
pub fn check(sh: &Shell, search: &[String]) -> Result<()> {
    let broken = breaks(sh, search, RELEASED)?;
    ensure!(broken.is_empty(), "these changes break programs written against 0.1.0:\n{broken}");

    // The digester succeeds whatever it finds, so make sure that its findings still reach us.
    let altered = format!("{SCRATCH}/altered-api.json");
    sh.write_file(&altered, sh.read_file(RELEASED)?.replace("takeMoments", "goneMoments"))?;
    let noticed = breaks(sh, search, &altered)?;
    ensure!(noticed.contains("goneMoments() has been removed"), "a removed member was missed: {noticed}");
    eprintln!("The Swift API keeps all of 0.1.0's");
    Ok(())
}

fn breaks(sh: &Shell, search: &[String], baseline: &str) -> Result<String> {
    let report = format!("{SCRATCH}/api-breaks.txt");
    sh.remove_path(&report)?;
    cmd!(sh, "swift api-digester -diagnose-sdk -abort-on-module-fail -module FrameScore {search...}")
        .args(["-baseline-path", baseline, "-o", &report])
        .quiet()
        .run()?;
    let report = sh.read_file(report)?;
    let findings = report.lines().filter(|line| !line.is_empty() && !line.starts_with("/*"));
    // Apps set a filter rather than switch over it, so `Resize` may gain cases.
    let is_new_filter = |line: &str| {
        line.contains(" ModelSettings.Resize.") && line.ends_with("has been added as a new enum case")
    };
    Ok(findings.filter(|line| !is_new_filter(line)).map(|line| format!("  {line}\n")).collect())
}
