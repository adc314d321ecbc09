//! The report's HTML. The template escapes every value, so a file name stays text.

use std::path::Path;

use framescore::{Defect, Summary};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::card::Card;
use super::chart::{Chart, stretches};
use super::heading::Heading;
use super::tiles;
use super::trace::Trace;
use crate::console::name;
use crate::output::file::TITLE_END;
use crate::output::{clock, finding};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub struct Page<'a> {
    pub input: &'a Path,
    /// An own model's file.
    pub model: Option<&'a Path>,
    pub summary: &'a Summary,
    pub trace: &'a Trace,
    /// Pictures a second.
    pub rates: &'a Trace,
    pub heading: Heading<'a>,
    pub best: Vec<Card<'a>>,
    pub worst: Vec<Card<'a>>,
}

/// Best frames are numbered and worst ones lettered, here and on the chart.
fn labelled<'a>(cards: &'a [Card<'a>], first: char) -> impl Iterator<Item = (char, &'a Card<'a>)> {
    (first..).zip(cards)
}

impl Page<'_> {
    pub fn render(&self) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (name(self.input)) (TITLE_END) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { (name(self.input)) }
                    (self.heading.render())
                    div.chart { (self.chart().render()) }
                    h2 { "Best frames" }
                    (self.cards(&self.best, '1', false))
                    h2 { "Worst frames" }
                    (tiles::legend(&self.worst))
                    (self.cards(&self.worst, 'A', true))
                    div.tables {
                        @if self.trace.timed { section { h2 { "Intervals" } (self.intervals()) } }
                        @if self.model.is_none() { section { h2 { "Defects" } (self.defects()) } }
                    }
                    footer {
                        @if let Some(spread) = self.spread() { div { (spread) } }
                        "framescore " (env!("CARGO_PKG_VERSION")) ", "
                        (self.model.map_or("default model: quality is from 0 to 1".into(), name))
                        ". The dashed line is the poor threshold, " (self.heading.poor_below) "."
                    }
                }
            }
        }
    }

    fn spread(&self) -> Option<String> {
        let quality = self.summary.quality?;
        Some(format!(
            "Frames scored: {}. Their quality is {:.2} at the median, {:.2} at the 10th percentile and {:.2} at its lowest.",
            self.summary.frames, quality.p50, quality.p10, quality.min
        ))
    }

    fn chart(&self) -> Chart<'_> {
        let mark = |(label, card): (char, &Card)| {
            let position = match card.kept.place.time {
                Some(time) if self.trace.timed => time.as_secs_f64(),
                _ => card.sequence() as f64 + 0.5,
            };
            (position, card.quality().unwrap_or_default().into(), label.to_string())
        };
        let (lowest, highest) = self.summary.quality.map_or((0.0, 1.0), |quality| (quality.min, quality.max));
        Chart {
            trace: self.trace,
            rates: self.rates,
            summary: self.summary,
            scale: (lowest.min(0.0).into(), highest.max(1.0).into()),
            poor_below: self.heading.poor_below.into(),
            has_defects: self.model.is_none(),
            marks: labelled(&self.best, '1').chain(labelled(&self.worst, 'A')).map(mark).collect(),
        }
    }

    fn cards(&self, cards: &[Card], first_label: char, with_tiles: bool) -> Markup {
        let place = |card: &Card| {
            let place = &card.kept.place;
            let file = place.source.strip_prefix(self.input).ok().filter(|file| !file.as_os_str().is_empty());
            let moment = place.time.map(|time| format!("{}, frame {}", clock(time), place.frame));
            file.map(name).into_iter().chain(moment).collect::<Vec<_>>().join(", ")
        };
        html! {
            @if cards.is_empty() { p.muted { "None to show." } }
            div.cards {
                @for (label, card) in labelled(cards, first_label) {
                    figure {
                        div.picture {
                            img src={ "data:image/jpeg;base64," (card.jpeg) } alt={ "Frame " (label) };
                            @if with_tiles { (tiles::overlay(card)) }
                        }
                        figcaption {
                            span.label { (label) } " "
                            b { (format!("{:.2}", card.quality().unwrap_or_default())) } " "
                            (finding(&card.kept.score).unwrap_or_default())
                            div.muted { (place(card)) }
                            @if with_tiles { (tiles::caption(card)) }
                        }
                    }
                }
            }
        }
    }

    fn intervals(&self) -> Markup {
        let intervals = self.summary.intervals.iter();
        let mut rows: Vec<_> =
            intervals.map(|it| (it.start, it.end, it.kind.name(), it.parts, it.covered)).collect();
        rows.extend(stretches(self.summary).map(|(kind, it)| (it.start, it.end, kind, it.parts, it.covered)));
        rows.sort_by_key(|row| row.0);
        html! {
            @if rows.is_empty() {
                p.muted { "No stretch is black, blank, still, poor, frozen or idle." }
            } @else {
                table #intervals {
                    tr { th { "kind" } th { "from" } th { "to" } th { "seconds" } }
                    @for (start, end, kind, parts, covered) in rows {
                        tr {
                            td {
                                span class={ "swatch " (kind) } {} (kind)
                                @if parts > 1 { " (" (parts) " stretches)" }
                            }
                            td { (clock(start)) }
                            td { (clock(end)) }
                            td { (format!("{:.2}", covered.as_secs_f64())) }
                        }
                    }
                }
            }
        }
    }

    fn defects(&self) -> Markup {
        let (unit, decimals) = if self.trace.timed { ("seconds", 2) } else { ("frames", 0) };
        html! {
            table #defects {
                tr { th { "defect" } th { (unit) } th { "share" } }
                @for (defect, amount) in Defect::ALL.iter().zip(self.trace.with_defect) {
                    tr {
                        td { (defect.name()) }
                        td { (format!("{amount:.decimals$}")) }
                        td { (format!("{:.0}%", 100.0 * amount / self.trace.length.max(1e-9))) }
                    }
                }
            }
        }
    }
}
