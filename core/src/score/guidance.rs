//! What a score tells the user of an armed shutter.

use serde::Serialize;

use crate::system::choices;

choices! {
    /// Why a [`Shutter`](crate::Shutter) waits, in the order in which to act: poor light and shaking both blur.
    ///
    /// A hint stays for at least 0.6 seconds, and one odd frame neither raises nor ends it. The exception is
    /// `Glare`, which is never given for a frame that has none.
    Hint {
        /// The app has [found no subject](crate::Region::EMPTY).
        NoSubject = "no_subject",
        /// The subject needs more light, or is against it.
        TooDark = "too_dark",
        /// Over 40% of the subject is pure white, and it is overexposed or its ink has faded. A white scan passes.
        TooBright = "too_bright",
        /// The subject travels, grows or turns, jumps by over 2.5% of the picture's short side, or is blurred while
        /// it shakes. Tremor that leaves it sharp passes.
        HoldStill = "hold_still",
        /// The light keeps changing, or bands of it roll over the picture.
        Flicker = "flicker",
        /// A reflection hides a part of the subject.
        Glare = "glare",
        /// The subject is soft, in whole or in part, or there is nothing to focus on.
        OutOfFocus = "out_of_focus",
    }
}

/// What to show the user while a [`Shutter`](crate::Shutter) waits. It is steady enough to show as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Guidance {
    /// What to put right first, if anything.
    pub hint: Option<Hint>,
    /// From 0 to 1 through the hold. It is 0 while there is a hint, and 1 from firing until a reset.
    pub progress: f32,
    /// True on one score for each [`Moment::Shutter`](crate::Moment::Shutter): the first made once it has fired.
    pub fired: bool,
    /// The shutter was reset, and still sees what it last took.
    pub awaits_new_scene: bool,
}
