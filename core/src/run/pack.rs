//! Reading a model file, and writing settings into it.

use crate::error::guard;
use crate::model::own::{Check, Packed, with_weights_inside};
use crate::{Channels, Description, Error, Fit, Frame, ModelInfo, Options, PixelFormat, Result, Scorer};

/// Reads the model of `options` without running it, so its settings need not be known yet.
pub fn describe(options: &Options) -> Result<Description> {
    guard(|| options.model.describe())
}

/// A picture to pack with a model, so that every load checks the model's answer to it.
///
/// Choose a colourful one that does not have the input's shape, and whose top probability is middling: one
/// near 0 or 1 hides mistakes. Give it as training read it, without applying a colour profile. The check
/// costs one inference at open, and about 200 kB for a 224×224 colour input.
///
/// The tolerance is 3% of the largest expected magnitude plus 0.001. After softmax or sigmoid it is 15%, up
/// to 0.04. Of a long output, at most 4,096 evenly spaced values are kept.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    /// The picture.
    pub frame: Frame<'a>,
    /// What the training pipeline gives for it, after post-processing. Packing fails if framescore
    /// disagrees. Without it, framescore's own answer is recorded.
    pub expected: Option<&'a [f32]>,
}

/// Returns the model of `options` with its settings in its metadata, and what opening it showed.
///
/// The model is opened and run first, so a packed file is known to work. Settings already in it are kept
/// unless `options` overrides them; a reference already in it is kept if the model passes it with the new ones.
/// Weights in external files are brought inside, so the result can be saved anywhere.
pub fn pack(options: &Options, reference: Option<Reference>) -> Result<(Vec<u8>, ModelInfo)> {
    let mut scorer = Scorer::open(options)?;
    let mut info = scorer.info().clone();
    let Some(settings) = info.settings.clone() else {
        return Err(Error::argument(&[], "the default model takes no settings; give a model to pack"));
    };
    guard(|| {
        let source = &options.model.model;
        let model = with_weights_inside(&source.read()?, source.folder())?;
        let Some(Reference { frame, expected }) = reference else {
            let kept =
                Packed::of(&model)?.and_then(|packed| packed.reference).filter(|_| info.reference_checked);
            return Ok((Packed::new(settings, kept).write_into(&model)?, info));
        };
        // Scoring the 8-bit picture that is stored, rather than the frame, is what a later load does.
        let picture = scorer.preview(&frame)?;
        let mut exact = settings.clone();
        (exact.fit, exact.crop_fraction, exact.pad) = (Some(Fit::Stretch), None, None);
        drop(scorer);
        let fitted = Frame::packed(PixelFormat::Rgb, picture.width, picture.height, &picture.rgb)?;
        let values = Scorer::open(&options.clone().settings(exact))?.score(&fitted)?.values;
        let expected = expected.unwrap_or(&values);
        if expected.len() != values.len() || !expected.iter().all(|value| value.is_finite()) {
            return Err(Error::argument(
                &["post"],
                format!(
                    "{} expected value(s) were given but the model gives {}; give them all, finite and after `post`",
                    expected.len(),
                    values.len()
                ),
            ));
        }
        let planes = if settings.channels == Some(Channels::Gray) { 1 } else { 3 };
        let planes: Vec<u8> =
            (0..planes).flat_map(|channel| picture.rgb[channel..].iter().step_by(3)).copied().collect();
        let check = Check::new(&planes, expected, settings.post);
        let suspects = ["mean", "std", "channels", "fit", "post", "resize"];
        check
            .compare(&values, settings.post)
            .map_err(|cause| Error::settings(&suspects, cause.to_string()))?;
        info.reference_checked = true;
        Ok((Packed::new(settings, Some(check)).write_into(&model)?, info))
    })
}
