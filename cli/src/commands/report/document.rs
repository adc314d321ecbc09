//! What every report has: its head, verdict, figures and footer. The template escapes every value, so a file
//! name stays text.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::Job;
use crate::console::{self, name};
use crate::output::file::TITLE_END;
use crate::stop;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub struct Document<'a> {
    /// What is wrong, in a few words each.
    pub findings: Vec<String>,
    /// Sentences under the verdict.
    pub notes: Vec<String>,
    /// Each with its label first.
    pub figures: Vec<(&'static str, String)>,
    /// Follows the style sheet that all reports share. It is not escaped.
    pub style: &'a str,
    /// The only one that the browser will run.
    pub script: Option<&'static str>,
    pub body: Markup,
    pub footer: String,
}

impl Document<'_> {
    pub fn render(self, job: &Job) -> Markup {
        let allowed = self.script.map(|script| BASE64_STANDARD.encode(Sha256::digest(script)));
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy"
                        content={ (POLICY) @if let Some(hash) = allowed { "; script-src 'sha256-" (hash) "'" } };
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (name(job.input)) (TITLE_END) }
                    style { (PreEscaped(include_str!("style.css"))) (PreEscaped(self.style)) }
                    @if let Some(script) = self.script { script { (PreEscaped(script)) } }
                }
                body {
                    h1 { (name(job.input)) }
                    (self.verdict(job))
                    div.figures { @for (label, figure) in &self.figures { div { b { (figure) } " " (label) } } }
                    (self.body)
                    footer {
                        div { (self.footer) }
                        "framescore " (env!("CARGO_PKG_VERSION")) ", "
                        (job.model.map_or("default model: quality is from 0 to 1".into(), name)) "."
                    }
                }
            }
        }
    }

    fn verdict(&self, job: &Job) -> Markup {
        let is_incomplete = console::has_errors() || stop::requested();
        let (class, verdict) = match job.failures[..] {
            [_, ..] => ("bad", "Failed"),
            [] if is_incomplete => ("mixed", "Incomplete"),
            [] if job.gate.is_set() => ("good", "Passed"),
            [] if self.findings.is_empty() => ("good", "No faults found"),
            [] => ("mixed", "Faults found"),
        };
        let cause =
            if stop::requested() { "the run was interrupted" } else { "it is damaged or cannot be read" };
        html! {
            div class={ "verdict " (class) } {
                b { (verdict) } " " (self.findings.join(" · "))
                @if is_incomplete { div.muted { "Part of the input was not scored: " (cause) "." } }
                @for note in &self.notes { div.muted { (note) } }
            }
        }
    }
}
