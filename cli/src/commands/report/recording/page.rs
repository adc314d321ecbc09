//! The HTML of a video's report.

use framescore::{Defect, Summary};
use maud::{Markup, html};

use super::super::card::Card;
use super::super::document::Document;
use super::super::findings::{self, seconds};
use super::super::{Job, tiles};
use super::chart::{Chart, stretches};
use super::trace::Trace;
use crate::output::clock;

pub struct Page<'a> {
    pub job: &'a Job<'a>,
    pub summary: Summary,
    pub trace: Trace,
    /// Pictures a second.
    pub rates: Trace,
    /// The first picture's.
    pub size: Option<(u32, u32)>,
    pub failures: Vec<String>,
    pub best: Vec<Card>,
    pub worst: Vec<Card>,
}

/// Best frames are numbered and worst ones lettered, here and on the chart.
fn labelled(cards: &[Card], first: char) -> impl Iterator<Item = (char, &Card)> {
    (first..).zip(cards)
}

impl Page<'_> {
    pub fn render(&self) -> Markup {
        let body = html! {
            div.chart { (self.chart().render()) }
            h2 { "Best frames" }
            (self.cards(&self.best, '1', false))
            h2 { "Worst frames" }
            (tiles::legend(self.worst.iter()))
            (self.cards(&self.worst, 'A', true))
            div.tables {
                section { h2 { "Intervals" } (self.intervals()) }
                @if self.job.model.is_none() { section { h2 { "Defects" } (self.defects()) } }
            }
        };
        let (spread, limit) = (self.spread().unwrap_or_default(), self.job.poor_below);
        let faults = self.job.feed.faults().iter().map(|(_, cause)| cause);
        let document = Document {
            findings: findings::of(&self.summary),
            notes: faults.chain(&self.failures).cloned().collect(),
            figures: self.figures(),
            style: include_str!("style.css"),
            script: None,
            body,
            footer: format!("{spread} The dashed line is the poor threshold, {limit}."),
        };
        document.render(self.job)
    }

    fn figures(&self) -> Vec<(&'static str, String)> {
        let summary = &self.summary;
        let label = if summary.sizes.len() > 1 { "size at the start" } else { "size" };
        let mut figures =
            Vec::from_iter(self.size.map(|(width, height)| (label, format!("{width}×{height}"))));
        figures.push(("length", clock(summary.duration)));
        if let Some(motion) = summary.motion.as_ref() {
            figures.extend([
                ("pictures a second", motion.fps.map_or("at rest".into(), |fps| format!("{fps:.1}"))),
                ("frozen", seconds(motion.frozen)),
                ("idle", seconds(motion.idle.iter().map(|idle| idle.covered).sum())),
            ]);
        }
        figures.push(("content", summary.content.to_string()));
        figures.extend(summary.quality.map(|quality| ("mean quality", format!("{:.2}", quality.mean))));
        figures.extend(summary.model_version.clone().map(|version| ("model version", version)));
        figures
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
            (card.place.time.unwrap_or_default().as_secs_f64(), card.quality().into(), label.to_string())
        };
        let (lowest, highest) = self.summary.quality.map_or((0.0, 1.0), |quality| (quality.min, quality.max));
        Chart {
            trace: &self.trace,
            rates: &self.rates,
            summary: &self.summary,
            scale: (lowest.min(0.0).into(), highest.max(1.0).into()),
            poor_below: self.job.poor_below.into(),
            has_defects: self.job.model.is_none(),
            marks: labelled(&self.best, '1').chain(labelled(&self.worst, 'A')).map(mark).collect(),
        }
    }

    fn cards(&self, cards: &[Card], first_label: char, with_tiles: bool) -> Markup {
        html! {
            @if cards.is_empty() { p.muted { "None to show." } }
            div.cards {
                @for (label, card) in labelled(cards, first_label) {
                    figure {
                        div.picture {
                            (card.image(&format!("Frame {label}")))
                            @if with_tiles { (tiles::overlay(card)) }
                        }
                        figcaption {
                            span.label { (label) } " "
                            b { (format!("{:.2}", card.quality())) } " "
                            (card.finding.as_deref().unwrap_or_default())
                            div.muted { (clock(card.place.time.unwrap_or_default())) ", frame " (card.place.frame) }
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
        rows.extend(
            stretches(&self.summary).map(|(kind, it)| (it.start, it.end, kind, it.parts, it.covered)),
        );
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
        html! {
            table #defects {
                tr { th { "defect" } th { "seconds" } th { "share" } }
                @for (defect, amount) in Defect::ALL.iter().zip(self.trace.with_defect) {
                    tr {
                        td { (defect.name()) }
                        td { (format!("{amount:.2}")) }
                        td { (format!("{:.0}%", 100.0 * amount / self.trace.length.max(1e-9))) }
                    }
                }
            }
        }
    }
}
