//! The gallery's HTML. Its filters are radio buttons and a style sheet, so they work where scripts do not run.

use std::collections::BTreeSet;
use std::path::Path;

use framescore::Defect;
use maud::{Markup, html};

use super::super::document::Document;
use super::super::findings::counted;
use super::super::{Job, tiles};
use super::entry::{BLANK, Entry, NO_FAULT, OTHER_FAULT, UNREADABLE};
use crate::console::name;

pub fn render(job: &Job, entries: &[Entry]) -> Markup {
    let count = |wanted: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| wanted(entry)).count();
    let groups =
        Defect::ALL.iter().map(|defect| defect.name()).chain([BLANK, OTHER_FAULT, NO_FAULT, UNREADABLE]);
    // An own model names no faults, so it clears no picture of them.
    let groups = groups.filter(|&group| group != NO_FAULT || job.model.is_none());
    let groups: Vec<_> =
        groups.map(|group| (group, count(&|entry| entry.group() == group))).filter(|it| it.1 > 0).collect();
    let (all, rejected) = (entries.len(), count(&|entry| entry.is_reject));
    let unreadable = count(&|entry| entry.scored.is_none());
    let faulty = count(&|entry| !entry.is_reject && ![NO_FAULT, UNREADABLE].contains(&entry.group()));
    let rejects = files(entries.iter().filter(|entry| entry.is_reject));

    let findings = [
        counted(rejects.len() as u64, "reject", "rejects"),
        (faulty > 0).then(|| format!("{faulty} {}with a fault", if rejected > 0 { "more " } else { "" })),
        (unreadable > 0).then(|| format!("{unreadable} could not be read")),
    ];
    let reached = files(entries.iter()).len();
    let qualities: Vec<_> = entries.iter().filter_map(Entry::quality).collect();
    let median = qualities[(qualities.len() - 1) / 2].midpoint(qualities[qualities.len() / 2]);
    let mut figures = vec![
        (if job.files == 1 { "file" } else { "files" }, job.files.to_string()),
        ("median quality", format!("{median:.2}")),
        ("lowest", format!("{:.2}", qualities[0])),
        ("highest", format!("{:.2}", qualities[qualities.len() - 1])),
    ];
    figures.extend(job.scorer.summary().model_version.map(|version| ("model version", version)));

    let hide = |(group, _): &(&str, _)| {
        format!("body:has(#{group}:checked) figure:not([data-fault={group}]) {{ display: none; }}\n")
    };
    let body = html! {
        (reject_list(job, &rejects, unreadable > 0))
        h2 #gallery { "Worst first" }
        (tiles::legend(entries.iter().filter_map(Entry::tiled)))
        div.filters role="radiogroup" aria-label="Filter by main fault" {
            (filter("all", all))
            @if rejected > 0 { (filter("rejects", rejected)) }
            @for &(group, count) in &groups { (filter(group, count)) }
        }
        div.gallery { @for entry in entries { (entry.render(job)) } }
    };
    let document = Document {
        findings: findings.into_iter().flatten().collect(),
        notes: Vec::from_iter(
            (reached < job.files).then(|| format!("Shown are {reached} of {} files.", job.files)),
        ),
        figures,
        style: &(include_str!("style.css").to_owned() + &groups.iter().map(hide).collect::<String>()),
        script: Some(include_str!("script.js")),
        body,
        footer: match job.model {
            None => "Under each picture are its quality, and its main fault with a level from 0 to 1.".into(),
            Some(_) => "Under each picture are its quality and the model's values.".into(),
        },
    };
    document.render(job)
}

/// Each file once, though it may have several pages.
fn files<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<&'a Path> {
    let mut seen = BTreeSet::new();
    entries.map(|entry| &*entry.source).filter(|&source| seen.insert(source)).collect()
}

fn filter(id: &str, count: usize) -> Markup {
    html! {
        label { input id=(id) type="radio" name="filter" checked[id == "all"]; (id.replace('-', " ")) " " span { (count) } }
    }
}

fn reject_list(job: &Job, rejects: &[&Path], has_unreadable: bool) -> Markup {
    html! {
        section.rejects {
            div {
                h2 { @if rejects.is_empty() { "No rejects" } @else { "Rejects" } }
                p.muted {
                    "A reject has a quality below " (job.poor_below) " (" code { "--poor-below" } ")"
                    @if job.gate.is_set() { ", or misses a limit of the gate" } "."
                    @if has_unreadable { " A file that could not be read was not judged, so it is not listed." }
                    @if rejects.iter().any(|path| path.to_str() != Some(&name(path))) {
                        " Some names hold characters that cannot be shown; their lines are not exact paths."
                    }
                }
                @if !rejects.is_empty() {
                    button #copy type="button" { "Copy " (counted(rejects.len() as u64, "path", "paths").unwrap_or_default()) }
                    " " span #copied .muted role="status" {}
                }
            }
            @if !rejects.is_empty() {
                textarea #paths readonly wrap="off" rows="5" aria-label="The rejects' paths, one on each line" {
                    @for path in rejects { (name(path)) "\n" }
                }
            }
        }
    }
}
