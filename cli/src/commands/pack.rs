//! `pack`: settings, and perhaps a reference, go into the model's file.

use std::path::PathBuf;

use anyhow::{Result, bail};
use framescore::internal::Reference;
use framescore::{Model, Options, Scorer};

use crate::args::{SettingsArgs, heading, values};
use crate::input::Reading;
use crate::outcome::WrongCall;
use crate::output::Files;
use crate::output::file::PACKED_MODEL;
use crate::scoring::opening;
use crate::{console, runtime};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The ONNX model
    #[arg(value_name = "IN.onnx")]
    model: PathBuf,
    /// Where the packed model goes
    ///
    /// It may be the model itself.
    #[arg(short, long, value_name = "OUT.onnx", help_heading = heading::OUTPUT)]
    out: PathBuf,
    /// Replace a file that is not a packed model, or a reference that the new settings do not fit
    #[arg(long, help_heading = heading::OUTPUT)]
    force: bool,
    /// An image to pack too; every load checks the model's answer to it
    #[arg(long, value_name = "IMAGE", help_heading = "Check the model against its training")]
    reference: Option<PathBuf>,
    /// What the training pipeline gives for the reference, after --post; packing fails on another answer
    #[arg(long, value_name = "V,V,...", requires = "reference", allow_hyphen_values = true, value_parser = values::numbers, help_heading = "Check the model against its training")]
    expect: Option<Box<[f32]>>,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let options = args.settings.options(Some(&args.model))?;
    // The model may be replaced, packed or not, since all of it is kept.
    let in_place = Files::new([&args.model], false).is_input(&args.out);
    let files = Files::new(&args.reference, args.force || in_place);
    files.check(&args.out, PACKED_MODEL)?;
    // Training pipelines apply no colour profile, and --expect is their answer to this very file.
    let reading = Reading { stored_colors: true, ..Reading::default() };
    let picture = args.reference.as_deref().map(|path| reading.first(path)).transpose()?;
    let frame = picture.as_ref().map(|picture| picture.frame()).transpose()?;
    let reference = frame.map(|frame| Reference { frame, expected: args.expect.as_deref() });
    runtime::ensure()?;
    let (packed, info) = opening(|| framescore::internal::pack(&options, reference))?;
    let had_reference = || {
        Scorer::open(&Options::default().model(Model::from_path(&args.model)))
            .is_ok_and(|it| it.info().reference_checked)
    };
    if in_place && !args.force && !info.reference_checked && had_reference() {
        let model = console::name(&args.model);
        let remedy = "give --reference again, name another file, or set --force to drop it";
        bail!(WrongCall(format!(
            "the new settings do not fit the reference that is packed in {model}; {remedy}"
        )));
    }
    files.write(&args.out, PACKED_MODEL, &packed)?;
    let reference = if info.reference_checked { "and a reference" } else { "but no reference" };
    console::say(format_args!("Wrote {} with its settings {reference}", console::name(&args.out)));
    Ok(())
}
