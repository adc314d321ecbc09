//! Measures memory over long runs, prints rows of the tables in docs/benchmarks.md, and fails if one misses its limit.
//!
//! `memory PART ENGINE` measures one part, since a process can have only one first stream. Memory is what Linux's
//! `/proc` says is resident. The workloads use small stand-in models of the real ones' shape, and their growth counts
//! from the first tenth of the run.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use framescore::{Engine, Options, Stream};
use framescore_testkit::workloads::{Cycles, Growth, WayIn, Workload, cycles, cycles_of};
use framescore_testkit::{Picture, models, peak_resident_bytes, resident_bytes};

const MIB: f64 = (1 << 20) as f64;

fn main() -> Result<()> {
    let argument = |at| std::env::args().nth(at).context("run it with `cargo xtask bench memory`");
    let (engine, mut table) = (argument(2)?.parse::<Engine>()?, Table::default());
    let (default, is_builtin) = (Options::default().engine(engine), engine == Engine::Builtin);
    let name = if is_builtin { "built-in engine" } else { "ONNX Runtime" };
    match argument(1)?.as_str() {
        "first" => table.first_stream(name, &default, if is_builtin { 20.0 } else { 40.0 })?,
        "later" => {
            table.later_stream("default model", &default)?;
            let (heavy, dense) = (models::classifier(4, [3, 1100, 1100]), models::dense(512, [3, 32, 4]));
            table.later_stream("44 MB of weights", &models::options(heavy, |_| {}))?;
            table.later_stream("512×512 dense output", &models::options(dense, |_| {}))?;
        }
        "inferences" => {
            for (way, what) in [(WayIn::Scorer, "a scorer"), (WayIn::Stream, "a stream")] {
                table.growth(&format!("1,000,000 inferences in {what}"), &way.record(1_000_000));
            }
            for workload in Workload::ALL {
                let what = match workload {
                    Workload::ScreenClassifier => "screens classified",
                    Workload::CameraDepth => "depth maps",
                    Workload::SliceSegmentation => "slices segmented",
                };
                table.growth(&format!("100,000 {what}"), &workload.run(100_000));
            }
        }
        "cycles" if is_builtin => table.cycles(name, &cycles_of(&default, 100)),
        "cycles" => {
            let cycles = cycles(1100, 100);
            table.cycles(&format!("{} MB model", cycles.model_bytes / 1_000_000), &cycles);
        }
        "soak" => table.soak(name, engine)?,
        part => bail!("there is no part `{part}`"),
    }
    ensure!(table.missed == 0, "{} figure(s) missed their limit", table.missed);
    Ok(())
}

#[derive(Default)]
struct Table {
    missed: usize,
}

impl Table {
    fn row(&mut self, what: &str, measured: &str, limit: &str, met: bool) {
        println!("| {what} | {measured} | {limit}{} |", if met { "" } else { ", **missed**" });
        self.missed += usize::from(!met);
    }

    /// It must come first, while the engine has yet to be loaded.
    fn first_stream(&mut self, engine: &str, options: &Options, most_mb: f64) -> Result<()> {
        let pictures = [1, 2].map(|seed| Picture::screen(1080, 2400, seed));
        let (before, stream) = (resident_bytes(), Stream::open(options)?);
        for picture in pictures.iter().cycle().take(50) {
            stream.submit(&picture.frame())?;
            stream.next().transpose()?;
        }
        let [peak, reported] = [peak_resident_bytes() - before, stream.memory().total()].map(megabytes);
        let library = runtime_bytes()?.map_or("none".into(), |bytes| format!("{:.1} MB", megabytes(bytes)));
        let what = format!("{engine} | {library} | {reported:.1} MB");
        self.row(&what, &format!("{peak:.1} MB"), &format!("{most_mb} MB"), peak <= most_mb);
        Ok(())
    }

    fn later_stream(&mut self, what: &str, options: &Options) -> Result<()> {
        drop(Stream::open(options)?);
        let (before, stream) = (resident_bytes(), Stream::open(options)?);
        let [added, reported] = [resident_bytes() - before, stream.memory().total()].map(megabytes);
        let measured = format!("{added:.1} MB; reports {reported:.1}");
        self.row(&format!("a second stream, {what}"), &measured, "none", true);
        Ok(())
    }

    fn growth(&mut self, what: &str, growth: &Growth) {
        // Pages of code that the system takes back would hide a leak in the total.
        let grown = growth.bytes.max(growth.anonymous) as f64 / MIB;
        let threads =
            if growth.threads == 0 { String::new() } else { format!(", {:+} threads", growth.threads) };
        self.row(what, &format!("{grown:+.2} MiB{threads}"), "1 MiB", grown <= 1.0 && growth.threads == 0);
    }

    fn cycles(&mut self, what: &str, cycles: &Cycles) {
        let (grown, share) = (cycles.growth_after_five as f64 / MIB, cycles.least_returned * 100.0);
        let measured = format!("{grown:+.2} MiB; {share:.0}% returned");
        self.row(
            &format!("100 opens and closes, {what}"),
            &measured,
            "2 MiB; 90%",
            grown <= 2.0 && share >= 90.0,
        );
    }

    /// The command says itself which of its checks failed.
    fn soak(&mut self, what: &str, engine: Engine) -> Result<()> {
        let mut soak = Command::new(std::env::current_exe()?.with_file_name("framescore"));
        let run =
            soak.args(["soak", "--json", "--engine", engine.name()]).stderr(Stdio::inherit()).output()?;
        let seen: serde_json::Value = serde_json::from_slice(&run.stdout)?;
        let mib = |of: &str| seen[format!("resident_{of}_bytes")].as_f64().unwrap_or(f64::NAN) / MIB;
        let (grown, by_size) = (mib("highest") - mib("warm"), mib("4k") - mib("720p"));
        let measured = format!("{grown:+.2} MiB; 4K {by_size:+.2}");
        self.row(&format!("`soak`, {what}"), &measured, "1 MiB; 0.25", run.status.success());
        Ok(())
    }
}

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}

/// The size of ONNX Runtime's file, if this process has loaded it.
fn runtime_bytes() -> Result<Option<u64>> {
    let maps = std::fs::read_to_string("/proc/self/maps")?;
    let line = maps.lines().find(|line| line.contains("libonnxruntime.so"));
    let path = line.and_then(|line| Some(&line[line.find('/')?..]));
    Ok(path.map(std::fs::metadata).transpose()?.map(|file| file.len()))
}
