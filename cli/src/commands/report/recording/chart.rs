//! The timeline as SVG: quality on top, then the picture rate, then lanes for sizes, intervals and defects.

use std::fmt::Write;
use std::time::Duration;

use framescore::{Defect, Defects, Interval, IntervalKind, Summary};
use maud::{Markup, html};

use super::trace::{Column, Trace};
use crate::output::clock;

const LEFT: f64 = 110.0;
const WIDTH: f64 = 870.0;
const TOP: f64 = 10.0;
const HEIGHT: f64 = 150.0;
const RATE_TOP: f64 = TOP + HEIGHT + 20.0;
const RATE_HEIGHT: f64 = 80.0;
const LANE: f64 = 22.0;

pub struct Chart<'a> {
    pub trace: &'a Trace,
    /// Pictures a second.
    pub rates: &'a Trace,
    pub summary: &'a Summary,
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
        let hours = (0..16).flat_map(|power| [1.0, 2.0, 5.0].map(|step| 3600.0 * step * 10_f64.powi(power)));
        let mut steps = seconds.into_iter().chain(hours);
        let step = steps.find(|step| step * 11.0 >= self.trace.length).unwrap_or(self.trace.length);
        let positions =
            (0..).map(|i| f64::from(i) * step).take_while(|&position| position <= self.trace.length);
        let label = |position| {
            clock(Duration::from_secs_f64(position)).trim_end_matches('0').trim_end_matches('.').into()
        };
        positions.map(|position| (self.x(position), label(position))).collect()
    }

    pub fn render(&self) -> Markup {
        let is_resized = self.summary.sizes.len() > 1;
        let plots_bottom = RATE_TOP + RATE_HEIGHT;
        let size_lane = plots_bottom + 12.0;
        let first_lane = size_lane + if is_resized { LANE } else { 0.0 };
        let defects_top = first_lane + LANE;
        let defects =
            &Defect::ALL[..if self.has_defects { Defects::<f32>::default().iter().count() } else { 0 }];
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
            svg role="img" aria-label="Quality, picture rate and defects along the input" viewBox={ "0 0 1000 " (bottom + 20.0) } {
                @for quarter in 0..=4 {
                    @let quality = self.scale.0 + (self.scale.1 - self.scale.0) * f64::from(quarter) / 4.0;
                    line.grid x1=(LEFT) x2=(LEFT + WIDTH) y1=(self.y(quality)) y2=(self.y(quality)) {}
                    text.end x=(LEFT - 8.0) y=(self.y(quality) + 4.0) { (format!("{quality:.2}")) }
                }
                text x="0" y=(TOP + HEIGHT / 2.0 + 4.0) { "quality" }
                @for (x, label) in self.ticks() {
                    line.grid x1=(x) x2=(x) y1=(TOP) y2=(plots_bottom) {}
                    text.middle x=(x) y=(bottom + 12.0) { (label) }
                }
                @if (self.scale.0..=self.scale.1).contains(&self.poor_below) {
                    line.limit x1=(LEFT) x2=(LEFT + WIDTH) y1=(self.y(self.poor_below)) y2=(self.y(self.poor_below)) {}
                }
                polygon.band points=(listed(band)) {}
                polyline.quality points=(listed(self.steps(|column| self.y(column.mean())))) {}
                @for (position, quality, label) in &self.marks {
                    circle.mark cx=(self.x(*position)) cy=(self.y(*quality)) r="8" {}
                    text.middle.marked x=(self.x(*position)) y=(self.y(*quality) + 4.0) { (label) }
                }
                @if is_resized { (lane(size_lane, "size")) (self.sizes(size_lane)) }
                (self.rate())
                (lane(first_lane, "intervals"))
                @for interval in &self.summary.intervals { (self.interval(interval, first_lane)) }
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

    /// The left edge and the width of a stretch of time.
    fn across(&self, start: Duration, end: Duration) -> (f64, f64) {
        let left = self.x(start.as_secs_f64());
        (left, tidy(self.x(end.as_secs_f64()) - left).max(1.0))
    }

    /// The picture rate where the picture moves, with freezes and idle time over it.
    fn rate(&self) -> Markup {
        let fastest = self.rates.columns().map(|(_, _, column)| column.mean()).fold(1.0, f64::max);
        let most = (fastest.round() / 30.0).ceil() * 30.0;
        let y = |fps: f64| tidy(RATE_TOP + RATE_HEIGHT * (1.0 - fps / most).max(0.0));
        let mut outline: Vec<(f64, f64)> = Vec::new();
        for (from, to, column) in self.rates.columns() {
            let (left, right, top) = (self.x(from), self.x(to), y(column.mean()));
            // It comes down to the floor only where the next column does not follow on.
            if outline.pop_if(|floor| floor.0 == left).is_none() {
                outline.push((left, y(0.0)));
            }
            if outline.pop_if(|corner| *corner == (left, top)).is_none() {
                outline.push((left, top));
            }
            outline.extend([(right, top), (right, y(0.0))]);
        }
        html! {
            @for fps in [0.0, most / 2.0, most] {
                line.grid x1=(LEFT) x2=(LEFT + WIDTH) y1=(y(fps)) y2=(y(fps)) {}
                text.end x=(LEFT - 8.0) y=(y(fps) + 4.0) { (fps) }
            }
            text x="0" y=(y(most / 2.0) - 3.0) { "pictures" }
            text x="0" y=(y(most / 2.0) + 11.0) { "a second" }
            polygon.rate points=(listed(outline)) {}
            @for (kind, stretch) in stretches(self.summary) {
                @let (left, width) = self.across(stretch.start, stretch.end);
                rect class=(kind) x=(left) y=(RATE_TOP) width=(width) height=(RATE_HEIGHT) {
                    title { (kind) " from " (clock(stretch.start)) " to " (clock(stretch.end)) }
                }
                @if width > 42.0 { text.middle.inside x=(tidy(left + width / 2.0)) y=(y(most / 2.0) + 4.0) { (kind) } }
            }
        }
    }

    fn sizes(&self, top: f64) -> Markup {
        let sizes = &self.summary.sizes;
        let ends = sizes.iter().skip(1).map(|next| next.start).chain([Duration::MAX]);
        html! {
            @for (size, end) in sizes.iter().zip(ends) {
                @let ((left, width), name) = (self.across(size.start, end), format!("{}×{}", size.width, size.height));
                rect.size x=(left) y=(top) width=(width) height=(LANE - 4.0) { title { (name) " from " (clock(size.start)) } }
                @if width > 72.0 { text.middle x=(tidy(left + width / 2.0)) y=(top + 13.0) { (name) } }
            }
        }
    }

    fn interval(&self, interval: &Interval, top: f64) -> Markup {
        let (left, width) = self.across(interval.start, interval.end);
        // A stretch can be both poor and still, so those two share the lane's height.
        let half = (LANE - 4.0) / 2.0;
        let (top, height) = match interval.kind {
            IntervalKind::Still => (top, half),
            IntervalKind::Poor => (top + half, half),
            _ => (top, 2.0 * half),
        };
        html! {
            rect class=(interval.kind.name()) x=(left) y=(top) width=(width) height=(height) {
                title { (interval.kind.name()) " from " (clock(interval.start)) " to " (clock(interval.end)) }
            }
        }
    }
}

/// The freezes and the idle stretches, each with its name, which is also its class in the style sheet.
pub fn stretches(summary: &Summary) -> impl Iterator<Item = (&'static str, &Interval)> {
    let lists =
        summary.motion.iter().flat_map(|motion| [("frozen", &motion.freezes), ("idle", &motion.idle)]);
    lists.flat_map(|(kind, list)| list.iter().map(move |stretch| (kind, stretch)))
}

fn listed(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    points.into_iter().fold(String::new(), |mut text, (x, y)| {
        _ = write!(text, "{x},{y} ");
        text
    })
}
