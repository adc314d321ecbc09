//! `cargo xtask`: the commands that people run and that CI runs.

mod android;
mod api;
mod apple;
mod arm;
mod bindings;
mod dist;
mod gstreamer;
mod imports;
mod install;
mod kotlin;
mod notices;
mod python;
mod release;
mod rust;
mod sources;
mod suites;
mod swift;
mod tools;
mod web;
mod webrtc;

use std::path::Path;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use xshell::Shell;

#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask")]
enum Task {
    /// Run the tests, and list any suite that is skipped for a missing tool
    Test {
        /// Run only these suites
        #[arg(value_parser = suites::names(suites::TESTS))]
        names: Vec<String>,
        /// Fail rather than skip a suite
        #[arg(long)]
        all: bool,
    },
    /// Run the linters and type checkers
    Lint {
        /// Run only these
        #[arg(value_parser = suites::names(suites::LINTS))]
        names: Vec<String>,
        /// Fail rather than skip one
        #[arg(long)]
        all: bool,
    },
    /// Measure, and print the tables of docs/benchmarks.md. Run it on a quiet machine
    Bench {
        #[arg(default_value = "speed")]
        what: Benchmark,
    },
    /// Fuzz frames, the clock, the timeline and the metadata reader under AddressSanitizer
    Fuzz {
        #[arg(long, default_value_t = 120)]
        seconds: u32,
    },
    /// Build the native library for this machine and generate its Kotlin and Swift into target/bindings
    Bindings,
    /// Write the test vectors that all three languages share into target/vectors
    Vectors,
    /// Build the Android libraries with the NDK and publish them to the local Maven repository
    Aar,
    /// Publish what `aar` built to a Maven repository
    ///
    /// Maven Central needs a registered namespace, signatures and the project's address. Set
    /// ORG_GRADLE_PROJECT_projectUrl to that address, ORG_GRADLE_PROJECT_signingKey to the output of `gpg
    /// --armor --export-secret-keys KEY`, and ORG_GRADLE_PROJECT_signingPassword. Then give
    /// "file://$PWD/target/central" as the URL, zip that folder, and upload it to Central's portal.
    UploadAar {
        /// Its credentials are the Gradle properties releaseUsername and releasePassword
        url: String,
    },
    /// Publish the desktop JVM library to the local Maven repository
    Jar,
    /// Build the package for browsers and Node into dist/
    Web {
        /// Also build the sample page into web-sample/dist
        #[arg(long)]
        sample: bool,
        /// Build that page and serve it on this machine
        #[arg(long)]
        serve: bool,
    },
    /// Build the XCFrameworks, on a Mac
    ///
    /// They go to dist/. FrameScoreNative holds the core, the default model and the built-in engine, and
    /// FrameScoreRuntime holds ONNX Runtime. Each slice of the runtime is kept in target/apple/onnxruntime,
    /// so a build that stops goes on from there.
    Xcframework {
        /// Leave out ONNX Runtime, which takes hours to build
        ///
        /// This writes Package@swift-6.swift, a copy of Package.swift without the runtime, so run it again
        /// after Package.swift has changed. Both products then use the built-in engine. A full build removes
        /// the copy.
        #[arg(long)]
        lite: bool,
    },
    /// Build one slice of ONNX Runtime ahead of `xcframework`, on a Mac
    AppleRuntime {
        /// As Rust names it, such as aarch64-apple-ios
        target: String,
    },
    /// Tag this version for Xcode, with the addresses and checksums of the XCFrameworks in Package.swift
    TagSwift {
        /// The folder that their zips will be uploaded to
        url: String,
    },
    /// Build all that this machine can into dist/, with checksums and third-party notices
    ///
    /// That is always the command line, the crates and the library for Swift on Linux. The GStreamer element
    /// needs GStreamer's headers, the JVM library Gradle, the Android libraries the NDK, and the XCFrameworks
    /// a Mac. `shasum -c SHA256SUMS` verifies the folder. The Linux binaries may need a glibc as new as this
    /// machine's.
    Dist,
    /// Install the Rust packages outside the checkout, from git and from their crates, and score a frame with each
    ///
    /// Run it before a release, since .ci/run does not. The install from git sees only what is committed.
    CheckInstall,
    /// Record the core's public API in core/api.txt
    Api,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// The frame path beside its peers
    Speed,
    /// Freezes and picture rates on damaged clips, beside ffmpeg's filters
    Motion,
    /// The shutter on hand-held clips of pages and faces, beside Tesseract
    Shutter,
    /// Soaks and open-close cycles
    Memory,
    /// The cost of calling from Kotlin
    Kotlin,
    /// Memory over a real call of ten minutes
    Webrtc,
    /// The cost of calling from Swift
    Swift,
    /// The browser's package beside the native built-in engine
    Web,
}

fn main() -> Result<()> {
    let task = Task::parse();
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace"));
    sh.set_var("ORT_DISABLE_TELEMETRY", "1");
    match task {
        Task::Test { names, all } => {
            rust::runtime(&sh)?;
            suites::run(&sh, suites::TESTS, &names, all)
        }
        Task::Lint { names, all } => suites::run(&sh, suites::LINTS, &names, all),
        Task::Bench { what: Benchmark::Speed } => python::bench_speed(&sh),
        Task::Bench { what: Benchmark::Motion } => python::bench_motion(&sh),
        Task::Bench { what: Benchmark::Shutter } => python::bench_shutter(&sh),
        Task::Bench { what: Benchmark::Memory } => rust::bench_memory(&sh),
        Task::Bench { what: Benchmark::Kotlin } => kotlin::bench(&sh),
        Task::Bench { what: Benchmark::Webrtc } => webrtc::bench(&sh),
        Task::Bench { what: Benchmark::Swift } => swift::bench(&sh),
        Task::Bench { what: Benchmark::Web } => web::bench(&sh),
        Task::Web { sample, serve } => web::build(&sh, sample, serve),
        Task::Fuzz { seconds } => rust::fuzz(&sh, seconds),
        Task::Dist => dist::build(&sh),
        Task::CheckInstall => install::check(&sh),
        Task::Api => api::record(&sh),
        Task::Bindings => bindings::generate(&sh),
        Task::Vectors => rust::runtime(&sh).and_then(|()| bindings::vectors(&sh)),
        Task::Aar => android::aar(&sh),
        Task::UploadAar { url } => android::upload(&sh, &url),
        Task::Jar => kotlin::jar(&sh),
        Task::Xcframework { lite: false } => apple::xcframework(&sh),
        Task::Xcframework { lite: true } => apple::lite_xcframework(&sh),
        Task::AppleRuntime { target } => apple::runtime::slice(&sh, &target).map(drop),
        Task::TagSwift { url } => apple::release::tag(&sh, &url),
    }
}
