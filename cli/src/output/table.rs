//! Rows for people. The source comes last, so that columns line up without knowing the rows to come.

use framescore::{Areas, Guidance, Score, Tiles};

use super::row::Row;
use super::{clock, shape};
use crate::console;

const METER: usize = 10;
/// Longer outputs are summed up rather than listed.
const LISTED: usize = 4;
fn columns(quality: &str, finding: &str, frame: &str, time: &str, source: &str) -> String {
    format!("{quality:<15}  {finding:<20}  {frame:>6}  {time:>9}  {source}\n")
}

pub(super) fn header(first: &Row, own_model: bool) -> String {
    let finding = if own_model { "values" } else { "main defect" };
    columns(
        "quality",
        if first.score.guidance.is_some() { "shutter" } else { finding },
        "frame",
        "time",
        "source",
    )
}

pub(super) fn line(&Row { place, score, file }: &Row) -> String {
    let quality = match (score.quality, score.defects) {
        (Some(quality), Some(_)) => meter(quality),
        // An own model's scale is unknown, so it gets no meter.
        (Some(quality), None) => format!("{quality:.4}"),
        (None, _) => "-".into(),
    };
    let mut source = console::printable(&place.source.to_string_lossy());
    source.extend(file.map(|file| format!(" → {}", console::name(file))));
    let finding = score.guidance.map(shutter).or_else(|| finding(score)).unwrap_or("-".into());
    columns(&quality, &finding, &place.frame.to_string(), &place.time.map_or("-".into(), clock), &source)
        + &score.tiles.as_ref().map(grids).unwrap_or_default()
}

fn meter(share: f32) -> String {
    format!("{share:.2} {:·<METER$}", "█".repeat((share * METER as f32).round() as usize))
}

fn shutter(guidance: Guidance) -> String {
    match guidance.hint {
        Some(hint) => hint.to_string(),
        None if guidance.fired => "fired".into(),
        None if guidance.awaits_new_scene => "same scene".into(),
        None => meter(guidance.progress),
    }
}

/// A grid for each area, side by side, with each tile's share in tenths.
fn grids(tiles: &Tiles) -> String {
    let line = |cell: &dyn Fn(&str) -> String| {
        let cells = Areas::NAMES.iter().map(|name| format!("  {:<1$}", cell(name), 2 * tiles.columns()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    let tenths = |share: f32| match (share * 10.0) as u8 {
        0 => "· ".into(),
        tenths => format!("{} ", tenths.min(9)),
    };
    let row = |row: usize| {
        line(&|name| {
            tiles.shares(name).skip(row * tiles.columns()).take(tiles.columns()).map(tenths).collect()
        })
    };
    std::iter::once(line(&|name| name.into())).chain((0..tiles.rows()).map(row)).collect()
}

/// What is most worth saying about a frame: its main defect, or an own model's values.
pub fn finding(score: &Score) -> Option<String> {
    let values = &score.values;
    if score.flags.blank {
        return Some("blank".into());
    }
    if let Some(defect) = score.main_defect() {
        return Some(format!("{defect} {:.2}", score.level(defect)?));
    }
    let (top, highest) = values.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
    Some(if values.len() <= LISTED {
        values.iter().map(|value| format!("{value:.3}")).collect::<Vec<_>>().join(" ")
    } else if score.shape.contains(&values.len()) {
        format!("top #{top} {highest:.3}")
    } else {
        format!("map {}", shape(&score.shape))
    })
}
