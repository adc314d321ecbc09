//! `bench`: times one model after another, holding only one at a time.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use framescore::{Accelerator, Engine, Error, Scorer};
use serde::Serialize;

use crate::args::{EngineArgs, RawFormat, SettingsArgs, heading, values};
use crate::input::Layout;
use crate::outcome::with_flags;
use crate::output::{Format, csv_path, mebibytes, print_csv, print_json};
use crate::synthetic::Synthetic;
use crate::{console, process, stop};

/// Three times the last-level cache of a large desktop processor.
const POOL_BYTES: usize = 96 << 20;
const CACHE_LINE: usize = 64;
const WARM_UP: u32 = 3;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// ONNX files [default: the default model]
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Timed runs of each model
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=10_000_000), help_heading = "Choose what is timed")]
    runs: u32,
    /// The frames' pixel format
    #[arg(
        long,
        value_name = "FORMAT",
        default_value = "rgba",
        ignore_case = true,
        help_heading = "Choose what is timed"
    )]
    raw: RawFormat,
    /// The frames' size
    #[arg(long, value_name = "WxH", default_value = "1080x2400", value_parser = values::size, help_heading = "Choose what is timed")]
    size: (u32, u32),
    /// How rows are written
    #[arg(long, value_enum, default_value_t, help_heading = heading::OUTPUT)]
    format: Format,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Debug, PartialEq, Serialize)]
struct Spread {
    mean: f64,
    stdev: f64,
    p50: f64,
    p99: f64,
}

impl Spread {
    /// The sample's standard deviation, and percentiles by nearest rank.
    fn of(mut times: Vec<f64>) -> Self {
        times.sort_by(f64::total_cmp);
        let count = times.len();
        let mean = times.iter().sum::<f64>() / count as f64;
        let squares = times.iter().map(|time| (time - mean).powi(2)).sum::<f64>();
        let at = |percent: usize| times[(count * percent).div_ceil(100) - 1];
        Self { mean, stdev: (squares / (count - 1).max(1) as f64).sqrt(), p50: at(50), p99: at(99) }
    }
}

#[derive(Serialize)]
struct Row {
    model: String,
    runs: u32,
    inferences: u64,
    submit_ms: Spread,
    infer_ms: Spread,
    total_ms: Spread,
    provider: Accelerator,
    memory_bytes: u64,
    peak_memory_bytes: Option<u64>,
    engine: Engine,
}

pub fn run(args: &Args) -> Result<()> {
    let mut models: Vec<_> = args.models.iter().map(|model| Some(model.as_path())).collect();
    if models.is_empty() {
        _ = args.settings.options(None)?;
        models.push(None);
    }
    let engine = args.engine.settle(!args.models.is_empty())?;
    let layout = Layout::tight(args.raw.into(), args.size);
    let frames = Synthetic::new(layout, POOL_BYTES.div_ceil(layout.len()?))?;
    let (mut next_frame, mut first) = (0, true);
    for (index, &model) in models.iter().enumerate() {
        let name = model.map_or("default".into(), console::name);
        console::progress(Some(index as f64 / models.len() as f64), &name);
        match time(args, engine, model, &frames, &mut next_frame).context(name) {
            _ if stop::requested() => break,
            Ok(row) => print(&row, args.format, std::mem::take(&mut first))?,
            Err(fault) => console::error(fault),
        }
    }
    Ok(())
}

fn open(args: &Args, engine: Engine, model: Option<&Path>) -> Result<Scorer> {
    let options = args.engine.apply(args.settings.options(model)?).engine(engine);
    let mut settings = args.settings.settings();
    let opened = match Scorer::open(&options) {
        // No score leaves this command, and these two do not change the time.
        Err(Error::Settings(_)) if settings.mean.or(settings.std).is_none() => {
            (settings.mean, settings.std) = (Some([0.0; 3]), Some([1.0; 3]));
            Scorer::open(&options.settings(settings))
        }
        opened => opened,
    };
    opened.map_err(|cause| anyhow!(with_flags(&cause)))
}

fn time(
    args: &Args,
    engine: Engine,
    model: Option<&Path>,
    frames: &Synthetic,
    next_frame: &mut u64,
) -> Result<Row> {
    let mut scorer = open(args, engine, model)?;
    stop::watch(&scorer);
    let mut times = [(); 3].map(|()| Vec::with_capacity(args.runs as usize));
    for run in 0..WARM_UP + args.runs {
        let frame = frames.frame(*next_frame)?.with_timestamp(Duration::from_secs(run.into()) / 30);
        let timing = scorer.score_borrowed(&frame)?.0.timing;
        // Sampling reads few of a frame's rows. Reading the rest is what pushes older frames out of the cache.
        std::hint::black_box(
            frames.bytes(*next_frame).iter().step_by(CACHE_LINE).fold(0, |sum, byte| sum ^ byte),
        );
        *next_frame += 1;
        if run >= WARM_UP {
            for (times, time) in times.iter_mut().zip([timing.submit, timing.inference, timing.total]) {
                times.push(time.as_secs_f64() * 1e3);
            }
        }
    }
    let inferences = scorer.stats().inferences.saturating_sub(WARM_UP.into());
    ensure!(
        inferences == u64::from(args.runs),
        "only {inferences} of {} runs reached the model, so their times would mislead; give a larger --size",
        args.runs
    );
    let [submit_ms, infer_ms, total_ms] = times.map(Spread::of);
    Ok(Row {
        model: model.map_or("default".into(), |path| path.to_string_lossy().into_owned()),
        runs: args.runs,
        inferences,
        submit_ms,
        infer_ms,
        total_ms,
        provider: scorer.provider().active,
        memory_bytes: scorer.memory().total(),
        peak_memory_bytes: process::peak_resident_bytes(),
        engine: scorer.stats().engine,
    })
}

fn print(row: &Row, format: Format, first: bool) -> Result<()> {
    let spreads = [("submit_ms", &row.submit_ms), ("infer_ms", &row.infer_ms), ("total_ms", &row.total_ms)];
    let figures = |spread: &Spread| {
        [("mean", spread.mean), ("stdev", spread.stdev), ("p50", spread.p50), ("p99", spread.p99)]
    };
    match format {
        Format::Jsonl => print_json(row),
        Format::Csv => {
            let mut cells =
                vec![("model".into(), csv_path(&row.model)), ("runs".into(), row.runs.to_string())];
            for (stage, spread) in spreads {
                cells.extend(
                    figures(spread).map(|(name, ms)| (format!("{stage}_{name}"), format!("{ms:.6}"))),
                );
            }
            cells.push(("provider".into(), row.provider.to_string()));
            cells.push(("memory_bytes".into(), row.memory_bytes.to_string()));
            cells.push(("engine".into(), row.engine.to_string()));
            if first {
                print_csv(cells.iter().map(|(column, _)| column))?;
            }
            print_csv(cells.iter().map(|(_, cell)| cell))
        }
        Format::Table => {
            let (model, memory) = (console::printable(&row.model), mebibytes(row.memory_bytes));
            let mut text = format!(
                "{model}: {} runs on {} with {}, holding {memory}\n",
                row.runs, row.provider, row.engine
            );
            text += &format!(
                "  {:9} {}\n",
                "",
                figures(&row.total_ms).map(|(name, _)| format!("{name:>9}")).concat()
            );
            for (stage, spread) in spreads {
                text +=
                    &format!("  {stage:9} {}\n", figures(spread).map(|(_, ms)| format!("{ms:9.3}")).concat());
            }
            console::print(text)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_follows_the_textbook() {
        // For 1 to n, the sample variance is n(n + 1) / 12.
        let spread = Spread::of((1..=200).rev().map(f64::from).collect());
        assert_eq!(spread, Spread { mean: 100.5, stdev: 3350_f64.sqrt(), p50: 100.0, p99: 198.0 });
        assert_eq!(Spread::of(vec![2.0]), Spread { mean: 2.0, stdev: 0.0, p50: 2.0, p99: 2.0 });
    }
}
