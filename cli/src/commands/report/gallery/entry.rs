//! One place in the gallery: a photo, a page, a video, or a file that has no score.

use std::path::Path;
use std::sync::Arc;

use framescore::Areas;
use maud::{Markup, html};

use super::super::card::Card;
use super::super::{Job, tiles};
use crate::console::name;

/// The groups that are no defect of the model's.
pub const BLANK: &str = "blank";
pub const OTHER_FAULT: &str = "other-fault";
pub const NO_FAULT: &str = "no-clear-fault";
pub const UNREADABLE: &str = "unreadable";

pub struct Entry {
    pub source: Arc<Path>,
    pub scored: Option<Scored>,
    pub is_reject: bool,
    pub notes: Vec<String>,
}

pub struct Scored {
    pub card: Card,
    /// A video's is its mean.
    pub quality: f32,
    /// What is wrong with the file as a whole, such as a freeze.
    pub findings: Vec<String>,
}

impl Entry {
    pub fn unscored(source: &Arc<Path>, cause: String) -> Self {
        Self { source: source.clone(), scored: None, is_reject: false, notes: vec![cause] }
    }

    pub fn quality(&self) -> Option<f32> {
        self.scored.as_ref().map(|scored| scored.quality)
    }

    /// The one filter by fault that shows it.
    pub fn group(&self) -> &'static str {
        let Some(Scored { card, findings, .. }) = &self.scored else { return UNREADABLE };
        match card.score.main_defect() {
            _ if card.score.flags.blank => BLANK,
            Some(defect) => defect.name(),
            None if findings.is_empty() => NO_FAULT,
            None => OTHER_FAULT,
        }
    }

    /// Its card, if its main fault lies in a part of the picture.
    pub fn tiled(&self) -> Option<&Card> {
        self.scored.as_ref().map(|scored| &scored.card).filter(|_| Areas::NAMES.contains(&self.group()))
    }

    pub fn render(&self, job: &Job) -> Markup {
        let within = self.source.strip_prefix(job.input).ok().filter(|file| !file.as_os_str().is_empty());
        html! {
            figure.reject[self.is_reject] data-fault=(self.group()) {
                div.picture {
                    @match &self.scored {
                        Some(scored) => (scored.card.image("")),
                        None => span.missing { "Could not be read" },
                    }
                    @if let Some(card) = self.tiled() { (tiles::overlay(card)) }
                    @if self.is_reject { span.badge { "reject" } }
                }
                figcaption {
                    @if let Some(Scored { card, quality, findings }) = &self.scored {
                        // Two decimals would round a near miss up to the limit.
                        @let decimals = if (0.0..0.005).contains(&(job.poor_below - quality)) { 3 } else { 2 };
                        div {
                            b { (format!("{quality:.decimals$}")) } " "
                            @if let Some(finding) = &card.finding { (finding) }
                            @else if findings.is_empty() { span.muted { "no clear fault" } }
                        }
                        @if !findings.is_empty() { div { (findings.join(" · ")) } }
                    }
                    div.name { (name(within.unwrap_or(&self.source))) }
                    @for note in &self.notes { div.muted { (note) } }
                }
            }
        }
    }
}
