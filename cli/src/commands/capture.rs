//! `capture`: the shutter over a video, with a row for each frame.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;
use framescore::{Region, Scorer, Shutter};

use crate::args::{InputArgs, ModelArgs, ScopeArgs, heading, values};
use crate::console;
use crate::frame_store::FrameStore;
use crate::input::{Feed, files_of};
use crate::output::{Files, Format, Row, Rows, Series};
use crate::scoring::{Step, open_scorer, score_input};

#[derive(Clone, Copy, Default, ValueEnum)]
enum Preset {
    /// A document, all of whose writing must be legible
    #[default]
    Page,
    /// A face, whose surroundings may be soft or bright
    Face,
    /// Only that the whole frame is sharp and still; it fires once, and suits an own model
    Plain,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A video; `-` is standard input
    input: PathBuf,
    /// What the shutter expects to see
    #[arg(long, value_enum, default_value_t, help_heading = "Say what to capture")]
    preset: Preset,
    /// The part that must be sharp and well lit, in fractions of the upright picture
    ///
    /// `none` says that there is no subject in view, so the shutter waits with the hint no_subject.
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::subject, help_heading = "Say what to capture")]
    subject: Option<Region>,
    /// Save the best frame of each hold in this folder, as capture-001.png and so on
    ///
    /// A second run into the same folder saves capture-run2-001.png and so on.
    #[arg(short, long, value_name = "DIR", help_heading = heading::OUTPUT)]
    out: Option<PathBuf>,
    /// Replace the folder's first run
    ///
    /// That run's pictures are deleted, and the new ones are named capture-001.png and so on. Any other file
    /// is replaced only if its name is needed.
    #[arg(long, help_heading = heading::OUTPUT)]
    force: bool,
    /// How rows are written
    #[arg(long, value_enum, default_value_t, help_heading = heading::OUTPUT)]
    format: Format,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    scope: ScopeArgs,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Change when the shutter fires (defaults depend on --preset)")]
struct Limits {
    /// How long the picture must stay good [default: 0.5]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    hold: Option<Duration>,
    /// The share of the subject that may be out of focus [default: 0.2]
    #[arg(long, value_name = "SHARE", value_parser = values::number)]
    max_soft: Option<f32>,
    /// The share of the subject that glare may hide [page: 0.005, face: 0.08]
    #[arg(long, value_name = "SHARE", value_parser = values::number)]
    max_glare: Option<f32>,
    /// From 0 to 1, what the brightest tenth of the subject must reach [page: 0.28, face: 0.22]
    #[arg(long, value_name = "LEVEL", value_parser = values::number)]
    min_brightness: Option<f32>,
    /// How fast the subject may travel, in short sides of the picture a second [page: 0.03, face: 0.05]
    #[arg(long, value_name = "SPEED", value_parser = values::number)]
    max_drift: Option<f32>,
    /// The least quality of the whole frame [plain: 0.5, else 0]
    #[arg(long, value_name = "Q", allow_negative_numbers = true, value_parser = values::number)]
    min_quality: Option<f32>,
    /// The most blur of the whole frame [plain: 0.4, else 1]
    #[arg(long, value_name = "B", value_parser = values::number)]
    max_blur: Option<f32>,
    /// The most change during the hold, as a mean difference from 0 to 1 [plain: 0.02, else 1]
    #[arg(long, value_name = "M", value_parser = values::number)]
    max_motion: Option<f32>,
}

impl Args {
    fn shutter(&self) -> Shutter {
        let limits = &self.limits;
        let mut shutter = match self.preset {
            Preset::Page => Shutter::page(),
            Preset::Face => Shutter::face(),
            Preset::Plain => Shutter::default(),
        };
        shutter.hold = limits.hold.unwrap_or(shutter.hold);
        for (limit, given) in [
            (&mut shutter.max_soft, limits.max_soft),
            (&mut shutter.max_glare, limits.max_glare),
            (&mut shutter.min_brightness, limits.min_brightness),
            (&mut shutter.max_drift, limits.max_drift),
            (&mut shutter.min_quality, limits.min_quality),
            (&mut shutter.max_blur, limits.max_blur),
            (&mut shutter.max_motion, limits.max_motion),
        ] {
            *limit = given.unwrap_or(*limit);
        }
        shutter
    }
}

pub fn run(args: &Args) -> Result<()> {
    let (shutter, mut reading) = (args.shutter(), args.frames.reading()?);
    if shutter.preset.is_none() && args.subject.is_some() {
        console::warn("the plain shutter judges the whole frame; --subject needs --preset page or face");
    }
    reading.geometry.subject = args.subject;
    let (reading, options) = args.scope.apply(reading, args.model.options()?);
    let mut scorer = open_scorer(&options.best_frames(0).shutter(shutter))?;
    let inputs = files_of(std::slice::from_ref(&args.input), &reading);
    let files = Files::new(inputs.iter().chain(&args.model.model), args.force);
    let open =
        |out: &PathBuf| anyhow::Ok((Series::open(out, "capture", 3, files, args.force)?, FrameStore::new()?));
    let mut album = args.out.as_ref().map(open).transpose()?;
    let (mut feed, mut rows) = (Feed::start(&inputs, reading), Rows::new(args.format, scorer.info()));
    if album.is_some() {
        rows = rows.with_files();
    }
    let mut taken = 0;
    while let Some(source) = feed.next_input() {
        scorer.restart();
        score_input(&mut feed, &source, &mut scorer, |scorer: &mut Scorer, step: Step| {
            let Some(score) = &step.score else { return Ok(()) };
            let (place, score, mut saved) = (step.place.clone(), score.clone(), None);
            let fired = score.guidance.is_some_and(|guidance| guidance.fired);
            taken += u32::from(fired);
            if let Some((series, store)) = &mut album {
                // A model that gives no quality has no best frame, which leaves the one that it fired on.
                let best = fired.then(|| scorer.captured().map_or(score.sequence, |frame| frame.sequence));
                store.offer(scorer.contenders().chain(best), step)?;
                if let Some(best) = best {
                    saved = store.save(store.get(best)?, series)?;
                }
            }
            if fired && shutter.preset.is_some() {
                scorer.reset_shutter();
            }
            rows.print(&Row { place: &place, score: &score, file: saved.as_deref() })
        })?;
    }
    if taken == 0 && scorer.stats().scored > 0 {
        console::warn("the shutter never fired");
    }
    Ok(())
}
