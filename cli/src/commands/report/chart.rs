//! The timeline as SVG: quality on top, then a lane for the intervals and one for each defect.

use std::fmt::Write;
use std::time::Duration;

use framescore::{Defect, Interval, IntervalKind};
use maud::{Markup, html};

use super::trace::{Column, Trace};
use crate::output::clock;

const LEFT: f64 = 110.0;
const WIDTH: f64 = 870.0;
const TOP: f64 = 10.0;
const HEIGHT: f64 = 170.0;
const LANE: f64 = 22.0;

pub struct Chart<'a> {
    pub trace: &'a Trace,
    pub intervals: &'a [Interval],
    /// The quality at the bottom and at the top.
    pub scale: (f64, f64),
    pub poor_below: f64,
    pub has_defects: bool,
    /// The position, quality and label of each frame that has a thumbnail.
    pub marks: Vec<(f64, f64, String)>,
}

/// A tenth of a unit is finer than any screen shows it.
fn tidy(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}

impl Chart<'_> {
    fn x(&self, position: f64) -> f64 {
        tidy(LEFT + WIDTH * (position / self.trace.length.max(1e-9)).min(1.0))
    }

    fn y(&self, quality: f64) -> f64 {
        tidy(TOP + HEIGHT * (self.scale.1 - quality) / (self.scale.1 - self.scale.0))
    }

    /// The corners of a line that holds each column's value, from left to right.
    fn steps(&self, y: impl Fn(&Column) -> f64) -> Vec<(f64, f64)> {
        let mut points: Vec<(f64, f64)> = Vec::new();
        for (from, to, column) in self.trace.columns() {
            let y = tidy(y(column));
            if points.pop_if(|last| last.1 == y).is_none() {
                points.push((self.x(from), y));
            }
            points.push((self.x(to), y));
        }
        points
    }

    /// Round positions, at most a dozen, with their labels.
    fn ticks(&self) -> Vec<(f64, String)> {
        let seconds =
            [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0];
        let unit = if self.trace.timed { 3600.0 } else { 1.0 };
        let decades = (0..16).flat_map(|power| [1.0, 2.0, 5.0].map(|step| unit * step * 10_f64.powi(power)));
        let mut steps = seconds.into_iter().filter(|_| self.trace.timed).chain(decades);
        let step = steps.find(|step| step * 11.0 >= self.trace.length).unwrap_or(self.trace.length);
        let positions =
            (0..).map(|i| f64::from(i) * step).take_while(|&position| position <= self.trace.length);
        let label = |position: f64| match self.trace.timed {
            true => {
                clock(Duration::from_secs_f64(position)).trim_end_matches('0').trim_end_matches('.').into()
            }
            false => position.to_string(),
        };
        positions.map(|position| (self.x(position), label(position))).collect()
    }

    pub fn render(&self) -> Markup {
        let first_lane = TOP + HEIGHT + 12.0;
        let defects_top = first_lane + if self.trace.timed { LANE } else { 0.0 };
        let defects = if self.has_defects { Defect::ALL } else { &[] };
        let bottom = defects_top + LANE * defects.len() as f64;
        let mut band = self.steps(|column| self.y(column.highest.into()));
        band.extend(self.steps(|column| self.y(column.lowest.into())).into_iter().rev());
        let lane = |top: f64, name: &str| {
            html! {
                rect.lane x=(LEFT) y=(top) width=(WIDTH) height=(LANE - 4.0) {}
                text.end x=(LEFT - 8.0) y=(top + 13.0) { (name) }
            }
        };
        html! {
            svg role="img" aria-label="Quality and defects along the input" viewBox={ "0 0 1000 " (bottom + 20.0) } {
                @for quarter in 0..=4 {
                    @let quality = self.scale.0 + (self.scale.1 - self.scale.0) * f64::from(quarter) / 4.0;
                    line.grid x1=(LEFT) x2=(LEFT + WIDTH) y1=(self.y(quality)) y2=(self.y(quality)) {}
                    text.end x=(LEFT - 8.0) y=(self.y(quality) + 4.0) { (format!("{quality:.2}")) }
                }
                text x="0" y=(TOP + HEIGHT / 2.0 + 4.0) { "quality" }
                @for (x, label) in self.ticks() {
                    line.grid x1=(x) x2=(x) y1=(TOP) y2=(TOP + HEIGHT) {}
                    text.middle x=(x) y=(bottom + 12.0) { (label) }
                }
                @if (self.scale.0..=self.scale.1).contains(&self.poor_below) {
                    line.limit x1=(LEFT) x2=(LEFT + WIDTH) y1=(self.y(self.poor_below)) y2=(self.y(self.poor_below)) {}
                }
                polygon.band points=(listed(band)) {}
                polyline.quality points=(listed(self.steps(|column| self.y(column.quality())))) {}
                @for (position, quality, label) in &self.marks {
                    circle.mark cx=(self.x(*position)) cy=(self.y(*quality)) r="8" {}
                    text.middle.marked x=(self.x(*position)) y=(self.y(*quality) + 4.0) { (label) }
                }
                @if self.trace.timed {
                    (lane(first_lane, "intervals"))
                    @for interval in self.intervals { (self.interval(interval, first_lane)) }
                }
                @for (index, defect) in defects.iter().enumerate() {
                    @let top = defects_top + LANE * index as f64;
                    @let floor = top + LANE - 4.0;
                    @let levels = self.steps(|column| floor - (LANE - 4.0) * column.defect(index));
                    (lane(top, defect.name()))
                    polygon.defect points=(listed([(LEFT, floor)].into_iter().chain(levels).chain([(LEFT + WIDTH, floor)]))) {}
                }
            }
        }
    }

    fn interval(&self, interval: &Interval, top: f64) -> Markup {
        let (left, right) = (self.x(interval.start.as_secs_f64()), self.x(interval.end.as_secs_f64()));
        // A stretch can be both poor and still, so those two share the lane's height.
        let half = (LANE - 4.0) / 2.0;
        let (top, height) = match interval.kind {
            IntervalKind::Still => (top, half),
            IntervalKind::Poor => (top + half, half),
            _ => (top, 2.0 * half),
        };
        html! {
            rect class=(interval.kind.name()) x=(left) y=(top) width=(tidy(right - left).max(1.0)) height=(height) {
                title { (interval.kind.name()) " from " (clock(interval.start)) " to " (clock(interval.end)) }
            }
        }
    }
}

fn listed(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    points.into_iter().fold(String::new(), |mut text, (x, y)| {
        _ = write!(text, "{x},{y} ");
        text
    })
}
