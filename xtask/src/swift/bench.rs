//! Runs `bindings/swift/Benchmarks`, one process for each figure, and prints the table.

use anyhow::{Result, anyhow, ensure};
use xshell::{Shell, cmd};

use super::prepare::{SCRATCH, prepare};
use crate::bindings;

const MIB: f64 = 1024.0 * 1024.0;

fn measure<const N: usize>(sh: &Shell, arguments: &[&str]) -> Result<[f64; N]> {
    let line =
        cmd!(sh, "swift run --skip-build --configuration release --package-path bindings/swift/Benchmarks")
            .args(["--scratch-path", &format!("{SCRATCH}/benchmarks"), "Benchmarks"])
            .args(arguments)
            .read()?;
    let numbers = line.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    numbers.try_into().map_err(|_| anyhow!("{arguments:?} printed `{line}`, not {N} numbers"))
}

pub fn bench(sh: &Shell) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "the Swift benchmarks read memory from /proc; run them on Linux");
    let sh = &prepare(sh)?;
    cmd!(sh, "swift build --configuration release --package-path bindings/swift/Benchmarks")
        .args(["--scratch-path", &format!("{SCRATCH}/benchmarks")])
        .run()?;

    let [own, rust] = measure(sh, &["submit", bindings::rust_peer(sh)?])?;
    let [call] = measure(sh, &["call"])?;
    let [soak] = measure(sh, &["soak"])?;
    let [every] = measure(sh, &["soak", "target/vectors/mean.onnx"])?;
    let [cycles] = measure(sh, &["cycles"])?;
    let [peak, anonymous] = measure(sh, &["peak"])?;
    let [lite, _] = measure(sh, &["lite-peak"])?;
    let [listeners, threads] = measure(sh, &["listeners"])?;

    // Swift's own pool may start a thread for each core.
    let cores = std::thread::available_parallelism()?.get() as f64;
    let growth = |what, bytes: f64, most: f64| {
        (what, format!("{:+.2} MiB", bytes / MIB), format!("{most} MiB"), bytes <= most * MIB)
    };
    let level = |what, bytes: f64, most: f64| {
        (what, format!("{:.1} MB", bytes / 1e6), format!("{most} MB"), bytes <= most * 1e6)
    };
    let beside = format!("{:.2}× ({own:.0} and {rust:.0} µs)", own / rust);
    let rows = [
        ("`submit` against Rust's", beside, "20 µs more".into(), own - rust <= 20.0),
        ("`submit` while paused", format!("{call:.1} µs"), "none".into(), true),
        growth("100,000 frames, default model", soak, 1.0),
        growth("100,000 scores, tiny model", every, 1.0),
        growth("100 opens without `close`", cycles, 2.0),
        growth("10,000 listeners, cancelled or abandoned", listeners, 1.0),
        ("threads gained by them", format!("{threads}"), format!("{cores}"), threads <= cores),
        level("a broadcast extension's peak", peak, 35.0),
        ("its anonymous memory", format!("{:.1} MB", anonymous / 1e6), "none".into(), true),
        level("that peak, lite product", lite, 20.0),
    ];
    println!("\n| from Swift | measured | limit |\n|---|---|---|");
    for (what, measured, limit, met) in &rows {
        println!("| {what} | {measured} | {limit}{} |", if *met { "" } else { ", **missed**" });
    }
    ensure!(rows.iter().all(|row| row.3), "a limit was missed");
    Ok(())
}
