//! `inspect`: what a model takes, gives and needs.

use std::path::PathBuf;

use anyhow::Result;
use framescore::{Description, Engine, Error, Memory, ModelInfo, Provider, Settings, Stream};
use serde_json::{Value, json};

use crate::args::{EngineArgs, InputArgs, SettingsArgs, ViewArgs, heading};
use crate::console;
use crate::outcome::with_flags;
use crate::output::file::{self, VIEW};
use crate::output::{Files, mebibytes, print_json, shape};
use crate::scoring::{open_scorer, opening};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// An ONNX file, packed or not [default: the default model]
    model: Option<PathBuf>,
    /// A picture to show as the model sees it, before normalisation
    #[arg(long, value_name = "IMAGE", requires = "save", help_heading = "See a picture as the model does")]
    image: Option<PathBuf>,
    /// Where the model's view of --image goes
    #[arg(
        long,
        value_name = "FILE.png",
        requires = "image",
        help_heading = "See a picture as the model does"
    )]
    save: Option<PathBuf>,
    /// Let --save replace a file that is not such a view
    #[arg(long, help_heading = "See a picture as the model does")]
    force: bool,
    /// Print the description as JSON
    #[arg(long, help_heading = heading::OUTPUT)]
    json: bool,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    frames: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

enum Findings {
    Ready {
        info: Box<ModelInfo>,
        memory: Memory,
        provider: Provider,
    },
    /// A model fresh from export, whose shapes are just what is needed to choose its settings.
    Unsettled {
        model: Box<Description>,
        missing: String,
    },
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.view.apply(args.engine.apply(args.settings.options(args.model.as_deref())?));
    let (reading, files) =
        (args.frames.reading()?, Files::new(args.image.iter().chain(&args.model), args.force));
    args.save.iter().try_for_each(|save| files.check(save, VIEW))?;
    let options = options.engine(args.engine.settle(args.model.is_some())?);
    let findings = opening(|| match Stream::open(&options) {
        Ok(stream) => Ok(Findings::Ready {
            info: stream.info().clone().into(),
            memory: stream.memory(),
            provider: stream.provider(),
        }),
        Err(missing @ Error::Settings(_)) => Ok(Findings::Unsettled {
            model: framescore::internal::describe(&options)?.into(),
            missing: with_flags(&missing),
        }),
        Err(other) => Err(other),
    })?;
    if args.json { print_json(&findings.json()?) } else { console::print(findings.text()?) }?;
    if let Findings::Unsettled { model, missing } = findings
        && (model.packed.is_some() || args.settings.settings() != Settings::default())
    {
        return Err(anyhow::anyhow!(missing));
    }
    if let Some((image, save)) = args.image.as_ref().zip(args.save.as_ref()) {
        let view = open_scorer(&options)?.preview(&reading.first(image)?.frame()?)?;
        files.write(save, VIEW, &file::png((view.width, view.height), file::RGB, &view.rgb, VIEW)?)?;
        console::say(format_args!("Wrote the model's view to {}", console::name(save)));
    }
    Ok(())
}

/// Through text, so that an `f32` keeps its short spelling.
fn to_json(value: &impl serde::Serialize) -> Result<Value> {
    Ok(serde_json::from_str(&serde_json::to_string(value)?)?)
}

impl Findings {
    fn json(&self) -> Result<Value> {
        let mut json;
        match self {
            Self::Ready { info, memory, provider } => {
                json = to_json(info)?;
                json["memory"] = json!(memory);
                json["memory"]["total"] = json!(memory.total());
                json["provider"] = json!(provider);
            }
            Self::Unsettled { model, missing } => {
                json = to_json(model)?;
                json["missing"] = json!(missing);
            }
        }
        Ok(json)
    }

    fn text(&self) -> Result<String> {
        let model = match self {
            Self::Ready { info, .. } => &info.model,
            Self::Unsettled { model, .. } => model,
        };
        let mut lines: Vec<(&str, String)> = Vec::new();
        lines.extend(model.version.clone().map(|version| ("version", version)));
        lines.extend(model.inputs.iter().map(|input| ("input", input.to_string())));
        lines.extend(model.outputs.iter().map(|output| ("output", output.to_string())));
        match self {
            Self::Unsettled { missing, .. } => {
                lines.push(("settings", format!("incomplete: {missing}")));
                lines.push(("memory", "known once the settings are complete".into()));
            }
            Self::Ready { info, memory, provider } => {
                if let Some(settings) = &info.settings {
                    lines.push((
                        "settings",
                        if model.packed.is_some() { "packed" } else { "not packed" }.into(),
                    ));
                    lines.extend(as_flags(settings)?.into_iter().map(|flag| ("", flag)));
                    lines.push(("values", shape(&info.shape)));
                    lines.push((
                        "reference",
                        if info.reference_checked { "passed" } else { "none checked" }.into(),
                    ));
                }
                let [total, weights, working, buffers] =
                    [memory.total(), memory.model, memory.working, memory.buffers].map(mebibytes);
                let parts = format!("model {weights}, working {working}, buffers {buffers}");
                lines.push(("memory", format!("{total} for a stream ({} bytes): {parts}", memory.total())));
                lines.push(("runs on", provider.active.to_string()));
            }
        }
        let engine = if model.engine == Engine::Builtin { "the built-in engine" } else { "ONNX Runtime" };
        lines.push(("runtime", format!("{engine} {}", model.runtime)));
        Ok(lines.iter().map(|(label, text)| format!("{label:<10} {}\n", console::printable(text))).collect())
    }
}

/// The settings as the flags that would give them.
fn as_flags(settings: &Settings) -> Result<Vec<String>> {
    let Value::Object(fields) = to_json(settings)? else { return Ok(Vec::new()) };
    let flag = |(name, value): (String, Value)| {
        let value = match value {
            Value::Null => return None,
            Value::String(text) => text,
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(Value::to_string).collect();
                items.join(if name == "input_size" { "x" } else { "," })
            }
            other => other.to_string(),
        };
        Some(format!("--{} {value}", name.replace('_', "-")))
    };
    Ok(fields.into_iter().filter_map(flag).collect())
}
