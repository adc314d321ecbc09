//! Rows for people. The source comes last, so that columns line up without knowing the rows to come.

use framescore::Score;

use super::row::Row;
use super::units::{clock, shape};
use crate::console;

const METER: usize = 10;
/// Longer outputs are summed up rather than listed.
const LISTED: usize = 4;

fn columns(quality: &str, finding: &str, frame: &str, time: &str, source: &str) -> String {
    format!("{quality:<15}  {finding:<20}  {frame:>6}  {time:>9}  {source}\n")
}

pub(super) fn header(own_model: bool) -> String {
    columns("quality", if own_model { "values" } else { "main defect" }, "frame", "time", "source")
}

pub(super) fn line(&Row { place, score, file }: &Row) -> String {
    let quality = match (score.quality, score.defects) {
        (Some(quality), Some(_)) => {
            let filled = (quality * METER as f32).round() as usize;
            format!("{quality:.2} {:·<METER$}", "█".repeat(filled))
        }
        // An own model's scale is unknown, so it gets no meter.
        (Some(quality), None) => format!("{quality:.4}"),
        (None, _) => "-".into(),
    };
    let mut source = console::printable(&place.source.to_string_lossy());
    source.extend(file.map(|file| format!(" → {}", console::name(file))));
    let finding = finding(score).unwrap_or("-".into());
    columns(&quality, &finding, &place.frame.to_string(), &place.time.map_or("-".into(), clock), &source)
}

/// What is most worth saying about a frame: its main defect, or an own model's values.
pub fn finding(score: &Score) -> Option<String> {
    let values = &score.values;
    if score.flags.blank {
        return Some("blank".into());
    }
    if let Some(defects) = score.defects {
        let (defect, level) = defects.iter().find(|(defect, _)| Some(*defect) == score.main_defect())?;
        return Some(format!("{} {level:.2}", defect.name()));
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
