//! The list of test suites and linters, and running them.

use std::time::Instant;

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use xshell::Shell;

use crate::{android, api, apple, arm, gstreamer, imports, kotlin, python, rust, swift, web, webrtc};

pub struct Suite {
    name: &'static str,
    /// Fails with what is missing from this machine.
    needs: fn(&Shell) -> Result<()>,
    run: fn(&Shell) -> Result<()>,
}

pub const TESTS: &[Suite] = &[
    Suite { name: "rust", needs: |_| Ok(()), run: rust::test },
    Suite { name: "video", needs: rust::needs_decoders, run: rust::test_video },
    Suite { name: "real-data", needs: rust::needs_real_data, run: rust::test_real_data },
    Suite { name: "arm", needs: arm::needs, run: arm::test },
    Suite { name: "training", needs: python::needs, run: python::test_training },
    Suite { name: "conformance", needs: python::needs_real_data, run: python::test_conformance },
    Suite { name: "gstreamer", needs: gstreamer::needs, run: gstreamer::test },
    Suite { name: "kotlin", needs: kotlin::needs, run: kotlin::test },
    Suite { name: "webrtc", needs: webrtc::needs, run: webrtc::test },
    Suite { name: "web", needs: web::needs_browsers, run: web::test },
    Suite { name: "android", needs: android::needs, run: android::test },
    Suite { name: "swift", needs: swift::needs, run: swift::test },
    Suite { name: "apple", needs: apple::needs, run: apple::test },
];

pub const LINTS: &[Suite] = &[
    Suite { name: "rust", needs: |_| Ok(()), run: rust::lint },
    Suite { name: "imports", needs: |_| Ok(()), run: imports::check },
    Suite { name: "api", needs: |_| Ok(()), run: api::check },
    Suite { name: "gstreamer", needs: gstreamer::needs_headers, run: gstreamer::lint },
    Suite { name: "python", needs: python::needs, run: python::lint },
    Suite { name: "kotlin", needs: kotlin::needs, run: kotlin::lint },
    Suite { name: "swift", needs: swift::needs, run: swift::lint },
    Suite { name: "web", needs: web::needs, run: web::lint },
];

pub fn names(suites: &[Suite]) -> PossibleValuesParser {
    PossibleValuesParser::new(suites.iter().map(|suite| suite.name))
}

/// Runs the suites named, or every one. Only one that was not asked for by name or by `all` may be skipped.
pub fn run(sh: &Shell, suites: &[Suite], names: &[String], all: bool) -> Result<()> {
    let (mut passed, mut failed, mut skipped, mut report) = (0, 0, 0, String::new());
    for suite in suites.iter().filter(|suite| names.is_empty() || names.iter().any(|name| name == suite.name))
    {
        eprintln!("\n=== {}", suite.name);
        let started = Instant::now();
        let (count, outcome) = match (suite.needs)(sh) {
            Err(missing) if names.is_empty() && !all => (&mut skipped, format!("skipped: {missing:#}")),
            ready => match ready.and_then(|()| (suite.run)(sh)) {
                Ok(()) => (&mut passed, format!("passed in {} s", started.elapsed().as_secs())),
                Err(cause) => (&mut failed, format!("FAILED: {cause:#}")),
            },
        };
        *count += 1;
        report += &format!("{:<12} {outcome}\n", suite.name);
    }
    println!("\n{report}suites: {passed} passed, {failed} failed, {skipped} skipped");
    if failed > 0 {
        bail!("{failed} suite(s) failed");
    }
    Ok(())
}
