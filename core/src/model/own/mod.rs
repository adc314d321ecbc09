//! An app's own model: settings, metadata and post-processing around its graph.

mod external;
mod metadata;
mod normalise;
mod post;
mod reference;
mod resolve;

use std::sync::Arc;

pub(crate) use external::with_weights_inside;
pub(crate) use metadata::Packed;
pub use metadata::packed_settings;
use normalise::Normaliser;
use post::Finisher;
pub(crate) use reference::Check;
use resolve::resolve;

use super::assessor::{Assessor, Ready, warm_up};
use super::info::{Description, ModelInfo};
use super::settings::Settings;
use crate::engine::{Graph, Loaded, Model, Session};
use crate::sample::{Fitted, Pixels, Sampling};
use crate::system::memory::Ledger;
use crate::{Error, Result, Score};

struct Own {
    session: Box<dyn Session>,
    normaliser: Normaliser,
    finisher: Finisher,
    shape: Arc<[usize]>,
    /// Which value is reported as quality.
    index: Option<usize>,
}

impl Assessor for Own {
    fn assess(&mut self, pixels: &Pixels, values: &mut [f32]) -> Result<Score> {
        self.normaliser.write(pixels, self.session.input(0));
        self.session.run()?;
        let (element, raw) = self.session.output(0);
        self.finisher.finish(element, raw, values)?;
        Ok(Score {
            quality: self.index.map(|index| values[index]),
            shape: self.shape.clone(),
            ..Score::default()
        })
    }
}

/// The description with its packed settings, and the packed reference.
pub(super) fn describe(graph: &dyn Graph) -> Result<(Description, Option<Check>)> {
    let packed = graph.metadata(metadata::KEY).map(|json| Packed::parse(&json)).transpose()?;
    let (packed, reference) = packed.map(|packed| (packed.settings, packed.reference)).unzip();
    Ok((Description { packed, ..Description::of(graph) }, reference.flatten()))
}

pub(super) fn open(loaded: Loaded, model: &Model, given: &Settings, ledger: &mut Ledger) -> Result<Ready> {
    let (description, reference) = describe(&*loaded.graph)?;
    let (inputs, outputs) = (&description.inputs, &description.outputs);
    let packed = description.packed.clone().unwrap_or_default();
    let resolve::Resolved { settings, fitting, normaliser, input_shape, output } =
        resolve(&given.over(&packed), inputs, outputs)?;
    let as_packed = resolve(&packed, inputs, outputs).is_ok_and(|own| same_answer(&own.settings, &settings));

    let sampling = Fitted::new(fitting, ledger)?;
    // This one is gone before the slots are made.
    let mut pixels = sampling.pixels(&mut ledger.clone())?;
    let mut session = loaded.bind(&[input_shape], &[output])?;
    let output_shapes = warm_up(&mut *session, model, ledger, |session, level| {
        pixels.bytes_mut().fill(level);
        normaliser.write(&pixels, session.input(0));
    })?;
    let finisher = Finisher::new(&settings, &output_shapes[0], ledger)?;
    let (shape, warnings) = (finisher.shape.clone(), settings.warnings());
    let mut info = ModelInfo { model: description, shape, warnings, ..ModelInfo::default() };
    let index = quality_index(&settings, info.values_len())?;
    let mut own = Own { session, normaliser, finisher, shape: info.shape[..].into(), index };

    match reference {
        Some(check) if as_packed => {
            let mut values = vec![0.0; info.values_len()];
            check.load(&mut pixels)?;
            own.assess(&pixels, &mut values)?;
            check.compare(&values, settings.post)?;
            info.reference_checked = true;
            ledger.memory.working = own.session.working_bytes();
        }
        Some(_) => info
            .warnings
            .push("the packed reference was not checked, because its settings are overridden".into()),
        None => {}
    }
    info.settings = Some(settings);
    Ok(Ready { sampling: Box::new(sampling), assessor: Box::new(own), info })
}

fn quality_index(settings: &Settings, values: usize) -> Result<Option<usize>> {
    match settings.index {
        Some(index) if index >= values => Err(Error::settings(
            &["index"],
            format!(
                "`index` is {index} but the model gives {values} value(s) after `post`; they are counted from 0"
            ),
        )),
        index => Ok(index.or((values == 1).then_some(0))),
    }
}

/// Whether the two give the same values for a picture that is already fitted.
fn same_answer(a: &Settings, b: &Settings) -> bool {
    let Settings { fit, crop_fraction, pad, resize, index, .. } = *b;
    Settings { fit, crop_fraction, pad, resize, index, ..a.clone() } == *b
}
