//! Running either kind of model on a slot, unless its picture is the one before.

use web_time::Instant;

use crate::error::guard;
use crate::model::Assessor;
use crate::motion::mean_difference;
use crate::sample::Pixels;
use crate::system::memory::Ledger;
use crate::{Flags, Result, Score, Timing};

pub(super) struct Inference {
    assessor: Box<dyn Assessor>,
    values: Vec<f32>,
    /// The last picture that was scored, if `has_previous`.
    previous: Pixels,
    has_previous: bool,
    /// Its score, unless a failed inference has spoilt the values since.
    standing: Option<Score>,
}

impl Inference {
    pub fn new(
        assessor: Box<dyn Assessor>,
        previous: Pixels,
        values: usize,
        ledger: &mut Ledger,
    ) -> Result<Self> {
        Ok(Self { assessor, values: ledger.buffer(values)?, previous, has_previous: false, standing: None })
    }

    /// Whether [`run`](Self::run) would answer without the model.
    pub fn knows(&self, pixels: &Pixels) -> bool {
        self.standing.is_some() && pixels.same_as(&self.previous)
    }

    /// The score, without its values and without saying which frame it is of.
    pub fn run(&mut self, pixels: &Pixels) -> Result<Score> {
        if let Some(score) = self.standing.as_ref().filter(|_| self.knows(pixels)) {
            return Ok(Score {
                change: Some(0.0),
                flags: Flags { unchanged: true, ..score.flags },
                ..score.clone()
            });
        }
        self.standing = None;
        let started = Instant::now();
        let score = guard(|| self.assessor.assess(pixels, &mut self.values))?;
        let timing = Timing { inference: score.timing.inference + started.elapsed(), ..Timing::default() };
        let change = self.has_previous.then(|| mean_difference(pixels, &self.previous));
        self.previous.copy_from(pixels);
        (self.has_previous, self.standing) = (true, Some(score.clone()));
        Ok(Score { change, timing, ..score })
    }

    /// An own model's values for the last frame; none for the default model.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// A picture of the shape that the model takes.
    pub fn view(&self) -> &Pixels {
        &self.previous
    }

    pub fn forget(&mut self) {
        (self.has_previous, self.standing) = (false, None);
    }
}
