//! Measures memory over long runs, prints a table and fails if a figure misses its limit.

use anyhow::{Result, ensure};
use framescore::{Options, Stream};
use framescore_testkit::workloads::{Workload, cycles};
use framescore_testkit::{Picture, models, peak_resident_bytes, resident_bytes};

const MIB: f64 = (1 << 20) as f64;

fn main() -> Result<()> {
    let mut missed = 0;
    let mut row = |what: &str, measured: String, limit: &str, met: bool| {
        println!("| {what} | {measured} | {limit}{} |", if met { "" } else { ": **missed**" });
        missed += usize::from(!met);
    };
    println!("| what | measured | limit |\n|---|---|---|");

    // First, while the runtime has yet to be loaded.
    let pictures = [1, 2].map(|seed| Picture::screen(1080, 2400, seed));
    let (before, stream) = (resident_bytes(), Stream::open(&Options::default())?);
    for picture in pictures.iter().cycle().take(50) {
        stream.submit(&picture.frame())?;
        stream.next().transpose()?;
    }
    let [added, peak, reported] =
        [resident_bytes() - before, peak_resident_bytes() - before, stream.memory().total()]
            .map(|bytes| bytes as f64 / 1e6);
    let measured = format!("{added:.1} MB, peak {peak:.1} MB; reports {reported:.1} MB");
    row("a first stream with the default model, runtime included", measured, "35 MB", peak <= 35.0);
    drop(stream);

    for (what, options) in [
        ("the default model", Options::default()),
        ("44 MB of weights", models::options(models::classifier(4, [3, 1100, 1100]), |_| {})),
        ("a 512×512 dense output", models::options(models::dense(512, [3, 32, 4]), |_| {})),
    ] {
        drop(Stream::open(&options)?);
        let (before, stream) = (resident_bytes(), Stream::open(&options)?);
        let [added, reported] =
            [resident_bytes() - before, stream.memory().total()].map(|bytes| bytes as f64 / 1e6);
        let measured = format!("{added:.1} MB resident, {reported:.1} MB reported");
        row(&format!("a later stream with {what}"), measured, "", true);
    }
    for workload in Workload::ALL {
        let growth = workload.run(100_000);
        let measured = format!(
            "{:+} KiB ({:+} anonymous), {:+} threads",
            growth.bytes / 1024,
            growth.anonymous / 1024,
            growth.threads
        );
        let met = growth.bytes as f64 <= MIB && growth.threads == 0;
        row(&format!("{workload:?}, 100,000 inferences"), measured, "1 MiB", met);
    }
    let cycles = cycles(1100, 100);
    let what = format!("100 cycles of open, run and close, {} MB model", cycles.model_bytes / 1_000_000);
    let growth = cycles.growth_after_five;
    row(&what, format!("{:+} KiB from cycle 5", growth / 1024), "2 MiB", growth as f64 <= 2.0 * MIB);
    let share = cycles.least_returned;
    row(
        "the least that closing returned of what opening took",
        format!("{:.1}%", share * 100.0),
        "90%",
        share >= 0.9,
    );
    ensure!(missed == 0, "{missed} figure(s) missed their limit");
    Ok(())
}
