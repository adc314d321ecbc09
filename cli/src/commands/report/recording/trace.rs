//! Scores or picture rates along the recording, in a fixed number of columns that widen as it goes on.

use std::time::Duration;

use framescore::{Defects, Score};

const COLUMNS: usize = 1024;
/// In seconds. A power of two, so that columns keep lining up with whole seconds.
const FIRST_WIDTH: f64 = 1.0 / 1024.0;

/// The scores that held during one column. Sums are weighted by how long each did.
#[derive(Clone, Copy)]
pub struct Column {
    pub weight: f64,
    pub lowest: f32,
    pub highest: f32,
    sum: f64,
    defects: [f64; 5],
}

impl Column {
    const EMPTY: Self =
        Self { weight: 0.0, lowest: f32::MAX, highest: f32::MIN, sum: 0.0, defects: [0.0; 5] };

    fn merged(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            sum: self.sum + other.sum,
            defects: std::array::from_fn(|i| self.defects[i] + other.defects[i]),
        }
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.weight
    }

    pub fn defect(&self, index: usize) -> f64 {
        self.defects[index] / self.weight
    }
}

pub struct Trace {
    pub width: f64,
    pub length: f64,
    /// For each defect, how much of the length had it.
    pub with_defect: [f64; 5],
    columns: Vec<Column>,
    held: Option<(f32, [f32; 5])>,
}

impl Trace {
    pub fn new() -> Self {
        let columns = vec![Column::EMPTY; COLUMNS];
        Self { width: FIRST_WIDTH, length: 0.0, with_defect: [0.0; 5], columns, held: None }
    }

    pub fn push(&mut self, time: Duration, score: &Score) {
        self.end(time);
        let mut levels = [0.0; 5];
        let defects = score.defects.filter(|_| !score.flags.blank).unwrap_or_default();
        levels.iter_mut().zip(defects.iter()).for_each(|(level, (_, found))| *level = found);
        self.held = score.quality.map(|quality| (quality, levels));
    }

    /// Lets the last score hold until `time`.
    pub fn end(&mut self, time: Duration) {
        let (held, from) = (self.held.take(), self.length);
        let to = time.as_secs_f64().max(from);
        self.length = to;
        if let Some((quality, defects)) = held {
            self.add(from, to, quality, defects);
        }
    }

    /// Lets a value hold from one position to another.
    pub fn add(&mut self, from: f64, to: f64, value: f32, defects: [f32; 5]) {
        self.length = self.length.max(to);
        while to > self.width * COLUMNS as f64 {
            self.columns = self.columns.chunks(2).map(|pair| pair[0].merged(pair[1])).collect();
            self.columns.resize(COLUMNS, Column::EMPTY);
            self.width *= 2.0;
        }
        for index in (from / self.width) as usize..(to / self.width).ceil() as usize {
            let weight = to.min((index + 1) as f64 * self.width) - from.max(index as f64 * self.width);
            self.columns[index] = self.columns[index].merged(Column {
                weight,
                lowest: value,
                highest: value,
                sum: weight * f64::from(value),
                defects: defects.map(|level| weight * f64::from(level)),
            });
        }
        for (total, level) in self.with_defect.iter_mut().zip(defects) {
            *total += if level > Defects::PRESENT { to - from } else { 0.0 };
        }
    }

    /// Each column that has scores, with where it starts and ends.
    pub fn columns(&self) -> impl DoubleEndedIterator<Item = (f64, f64, &Column)> {
        let filled = self.columns.iter().enumerate().filter(|(_, column)| column.weight > 0.0);
        filled.map(|(i, column)| {
            (i as f64 * self.width, ((i + 1) as f64 * self.width).min(self.length), column)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_bad_frame_in_an_hour_still_shows_where_it_was() {
        let mut trace = Trace::new();
        let mut score = Score::default();
        for frame in 0..108_000 {
            score.quality = Some(if frame == 54_321 { 0.125 } else { 0.75 });
            trace.push(Duration::from_secs(frame) / 30, &score);
        }
        trace.end(Duration::from_secs(3600));
        let dips: Vec<_> = trace.columns().filter(|(_, _, column)| column.lowest == 0.125).collect();
        assert!(matches!(dips[..], [(from, to, _)] if (from..to).contains(&(54_321.0 / 30.0))));
        assert!((COLUMNS / 2..=COLUMNS).contains(&trace.columns().count()));
        assert!((trace.columns().map(|(_, _, column)| column.weight).sum::<f64>() - 3600.0).abs() < 1e-6);
    }
}
