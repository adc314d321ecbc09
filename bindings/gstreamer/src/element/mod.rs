//! The element's type.
//!
//! - **Formats.** Caps may change at any time. `video.rs` lists the formats that are read in place; any other
//!   is converted into one reused buffer. Strides, offsets and the crop come from the buffer's metas, the
//!   colour space from the caps, and the rotation from an `image-orientation` tag.
//! - **Flags.** A buffer flagged `CORRUPTED` or `GAP` is no new picture. It counts as dropped under
//!   `rate_cap`, and the picture before it holds.
//! - **Time** is the buffers' running time. If the source is live, time also passes while no buffer comes, so
//!   a screen that sends only changes is found still. Waiting for an element downstream never counts.
//! - **A message's `running-time`** is that of its frame, or of the start of what it reports. For an interval
//!   that has ended it is the end, and for the summary the first frame.
//! - **Pause.** The intervals' clock stops, and frames pass unscored. An interval that spans a pause is
//!   reported as two.
//! - **End of stream** is delayed by up to two inferences, while the waiting frame is scored and the summary
//!   is posted. The summary also comes as JSON, in the details of an info message.
//! - **A flush** interrupts the model and posts the summary so far. The next recording keeps the model and
//!   the log, and counts `frame` and `time_s` from 0.
//! - **The log** replaces an earlier log once it has a first row. It never replaces the model, or a file that
//!   another element uses. An output of over 256 values is left out of both the log and the messages.
//! - **Properties.** `max-fps` and `subject` can change while playing. A `subject` that is no part of the
//!   picture fails the start; later it is refused with a warning.
//! - **Faults** after the start give one warning for each kind: an unreadable buffer, a frame on which the
//!   model fails, and a log that cannot be written. The summary counts the first two.

mod imp;
mod log;
mod messages;
mod properties;
mod recording;
mod upstream;
mod video;

use gst::glib;
use gst::prelude::*;

glib::wrapper! {
    pub struct FrameScore(ObjectSubclass<imp::FrameScore>)
        @extends gst_base::BaseTransform, gst::Element, gst::Object;
}

pub fn register(plugin: &gst::Plugin) -> Result<(), glib::BoolError> {
    gst::Element::register(Some(plugin), "framescore", gst::Rank::NONE, FrameScore::static_type())
}

/// Locks through poisoning: after a caught panic the element must still shut down.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Once it runs, the element only warns: an error would stop the recording that it is there to watch.
fn warn(element: &gst::Element, text: impl std::fmt::Display) {
    gst::element_warning!(element, gst::LibraryError::Failed, ("{}", text.to_string()));
}
