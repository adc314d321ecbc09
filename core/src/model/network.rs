//! One loaded model with everything between a slot and its values.

use super::metadata::{self, Packed};
use super::post::Finisher;
use super::resolve::resolve;
use super::runtime::{Bound, Interrupt, Session};
use super::tensor::Normaliser;
use super::{Accelerator, Description, Infer, Meaning, ModelInfo, Settings};
use crate::memory::Ledger;
use crate::preprocess::{Pixels, Sampling};
use crate::{Error, Options, Result};

pub(super) struct Network {
    bound: Bound,
    /// `None` for the default model, whose inputs are the slot's bytes as they are.
    normaliser: Option<Normaliser>,
    finisher: Finisher,
}

pub(super) struct Built {
    pub network: Network,
    pub sampling: Sampling,
    pub meaning: Meaning,
    pub shape: Vec<usize>,
    pub info: ModelInfo,
    pub ledger: Ledger,
}

pub(super) fn describe(session: &Session) -> Result<(Description, Option<Packed>)> {
    let packed = session.metadata(metadata::KEY).map(|json| Packed::parse(&json)).transpose()?;
    let description = Description {
        version: session.metadata(metadata::MODEL_VERSION_KEY),
        inputs: session.inputs(),
        outputs: session.outputs(),
        packed: packed.as_ref().map(|packed| packed.settings.clone()),
        runtime: session.runtime_version().to_owned(),
    };
    Ok((description, packed))
}

impl Network {
    pub fn build(options: &Options, accelerator: Accelerator, interrupt: &Interrupt) -> Result<Built> {
        let session = Session::open(options, accelerator)?;
        let (model, packed) = describe(&session)?;
        let mut ledger = Ledger::default();
        let mut info = ModelInfo { model, ..ModelInfo::default() };
        let (inputs, outputs) = (&info.model.inputs, &info.model.outputs);
        let base = info.model.packed.clone().unwrap_or_default();
        let (sampling, normaliser, shapes, output) = if options.model.is_embedded() {
            let shapes = inputs.iter().map(|input| input.shape.iter().flatten().copied().collect()).collect();
            (Sampling::Quality, None, shapes, outputs[0].clone())
        } else {
            let own = resolve(&options.settings.over(&base), inputs, outputs)?;
            info.warnings = own.settings.warnings();
            info.settings = Some(own.settings);
            (Sampling::Own(own.fitting), Some(own.normaliser), vec![own.input_shape], own.output)
        };
        let mut pixels = sampling.pixels(&mut Ledger::default())?;
        let mut bound = session.bind(&shapes, output, interrupt.clone())?;

        // A first run makes the runtime take its working memory, and shows the output's shape.
        let mut first_run = |level: u8| {
            pixels.bytes_mut().fill(level);
            feed(normaliser.as_ref(), &pixels, &mut bound);
            bound.warm_up()
        };
        let output_shape = first_run(0).or_else(|_| first_run(128)).map_err(|cause| match cause {
            Error::Inference(cause) => Error::Model(format!("{:?} cannot run: {cause}", options.model)),
            other => other,
        })?;
        let settings = info.settings.clone().unwrap_or_default();
        let finisher = Finisher::new(&settings, &output_shape, &mut ledger)?;
        let shape = finisher.shape.clone();
        let mut network = Self { bound, normaliser, finisher };
        let mut meaning = Meaning::Quality;
        if normaliser.is_some() {
            info.shape.clone_from(&shape);
            meaning = Meaning::Own { index: quality_index(&settings, info.values_len())? };
        }

        if let Some(check) = packed.and_then(|packed| packed.reference) {
            let as_packed = resolve(&base, inputs, outputs).map(|own| own.settings);
            if as_packed.is_ok_and(|as_packed| same_answer(&as_packed, &settings)) {
                let mut values = vec![0.0; info.values_len()];
                check.load(&mut pixels)?;
                network.infer(&pixels, &mut values)?;
                check.compare(&values, settings.post)?;
                info.reference_checked = true;
            } else {
                info.warnings
                    .push("the packed reference was not checked, because its settings are overridden".into());
            }
        }
        ledger.memory.buffers += network.bound.tensor_bytes();
        ledger.memory.working = network.bound.working_bytes();
        Ok(Built { network, sampling, meaning, shape, info, ledger })
    }
}

impl Infer for Network {
    fn infer(&mut self, pixels: &Pixels, values: &mut [f32]) -> Result<()> {
        feed(self.normaliser.as_ref(), pixels, &mut self.bound);
        let (element, raw) = self.bound.run()?;
        self.finisher.finish(element, raw, values)
    }
}

fn feed(normaliser: Option<&Normaliser>, pixels: &Pixels, bound: &mut Bound) {
    let mut rest = pixels.bytes();
    for tensor in bound.inputs_mut() {
        match normaliser {
            Some(normaliser) => normaliser.write(pixels, tensor),
            None => {
                let (bytes, after) = rest.split_at(tensor.len());
                tensor.copy_from_slice(bytes);
                rest = after;
            }
        }
    }
}

fn quality_index(settings: &Settings, values: usize) -> Result<Option<usize>> {
    match settings.index {
        Some(index) if index >= values => Err(Error::Settings(format!(
            "`index` is {index} but the model gives {values} value(s) after `post`; they are counted from 0"
        ))),
        index => Ok(index.or((values == 1).then_some(0))),
    }
}

/// Whether the two give the same values for a picture that is already fitted.
fn same_answer(a: &Settings, b: &Settings) -> bool {
    let Settings { fit, crop_fraction, pad, resize, index, .. } = *b;
    Settings { fit, crop_fraction, pad, resize, index, ..a.clone() } == *b
}
