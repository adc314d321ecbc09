//! Crops, scales, converts and turns a frame into small upright planes, in fixed memory.
//!
//! Filtering follows the buffer's rows whatever the rotation, so memory is always read in order. Colour
//! conversion and the quarter turn come afterwards, on the small picture.

use super::gather::Gather;
use super::kernels::{self, Ahead, Mix, Windows};
use super::taps::{Axis, Filter, Taps};
use super::tone::ToneMap;
use super::wide;
use crate::frame::{Affine, Depth, Family, View};
use crate::system::memory::{Ledger, lengthen};
use crate::{Frame, Result};

const RED_GREEN_BLUE: [Affine; 3] = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
/// About as many rows as memory delivers during the horizontal pass of an antialiased one.
const ROWS_AHEAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plan {
    pub x: Axis,
    pub y: Axis,
    pub transposed: bool,
    pub filter: Filter,
}

impl Plan {
    pub fn stretch(view: View, width: usize, height: usize, filter: Filter) -> Self {
        Self {
            x: Axis::whole(view.x, width),
            y: Axis::whole(view.y, height),
            transposed: view.transposed,
            filter,
        }
    }
}

/// Upright planes to write into. `data` starts at the first plane's top left pixel.
pub(super) struct Canvas<'a> {
    pub data: &'a mut [u8],
    pub row_stride: usize,
    pub plane_stride: usize,
    /// One plane of luma with these weights, in place of red, green and blue.
    pub luma: Option<[f32; 3]>,
}

impl<'a> Canvas<'a> {
    pub fn rgb(data: &'a mut [u8], width: usize, height: usize) -> Self {
        Self { data, row_stride: width, plane_stride: width * height, luma: None }
    }
}

/// The taps for one resolution of plane: full for luma and RGB, half for chroma.
struct Grid {
    columns: Taps,
    rows: Taps,
}

pub(super) struct Resampler {
    /// What the tables were built for: the plan, the kind of colour and the pixel stride of each plane.
    built: Option<(Plan, Family, [usize; 3])>,
    grids: [Grid; 2],
    windows: [Windows; 3],
    line: Vec<i16>,
    wide_line: Vec<f32>,
    wide_rows: Vec<f32>,
    /// Three filtered planes in buffer orientation, and a fourth for a converted one.
    planes: Vec<u8>,
}

impl Resampler {
    /// For outputs of up to `width`×`height`, with `filter` or a cheaper one.
    pub fn new(width: usize, height: usize, filter: Filter, ledger: &mut Ledger) -> Result<Self> {
        let (side, longest) = (width.max(height), Frame::RESERVED_SIDE as usize);
        let taps = filter.most_taps(side);
        let chroma_taps = taps / 2 + side;
        let mut grid =
            |taps| Ok(Grid { columns: Taps::new(side, taps, ledger)?, rows: Taps::new(side, taps, ledger)? });
        let grids = [grid(taps)?, grid(chroma_taps)?];
        let mut windows = |taps| Windows::new(side, taps, ledger);
        let windows = [windows(taps)?, windows(chroma_taps)?, windows(chroma_taps)?];
        // A window near the end of the line may reach a whole window further, with weights of zero.
        let overhang = if matches!(filter, Filter::Antialias | Filter::Bicubic) { longest } else { 0 } + 8;
        Ok(Self {
            built: None,
            grids,
            windows,
            line: ledger.buffer((longest + overhang) * Windows::MAX_STEP)?,
            wide_line: ledger.buffer(longest)?,
            wide_rows: ledger.buffer(3 * side)?,
            planes: ledger.buffer(4 * width * height)?,
        })
    }

    pub fn draw(&mut self, frame: &Frame, plan: Plan, canvas: Canvas) {
        let narrow = self.prepare(frame, plan);
        let (width, area) = (self.grids[0].columns.len(), plan.x.count * plan.y.count);
        if narrow {
            self.filter_narrow(frame, area);
            if frame.is_hdr() {
                ToneMap::new(frame.color, Depth::Eight).apply_in_place(three(&mut self.planes, area));
            }
        } else {
            self.filter_wide(frame, area);
        }
        let (filtered, spare) = self.planes[..4 * area].split_at_mut(3 * area);
        let source = |channel: usize| &filtered[channel % frame.anatomy.channels.len() * area..][..area];
        let yuv = narrow && frame.anatomy.family == Family::Yuv && !frame.is_hdr();
        let to_rgb = if yuv { frame.color.to_rgb(Depth::Eight) } else { RED_GREEN_BLUE };
        for channel in 0..if canvas.luma.is_some() { 1 } else { 3 } {
            let matrix = match canvas.luma {
                Some(_) if frame.anatomy.family == Family::Gray => None,
                Some(weights) => Some(luma_row(weights, to_rgb)),
                None => yuv.then_some(to_rgb[channel]),
            };
            let out = &mut canvas.data[channel * canvas.plane_stride..];
            let mix =
                |matrix, to: &mut [u8]| kernels::mix([source(0), source(1), source(2)], Mix::new(matrix), to);
            match matrix {
                None => place(source(channel), width, plan.transposed, out, canvas.row_stride),
                Some(matrix) if !plan.transposed && width == canvas.row_stride => {
                    mix(matrix, &mut out[..area])
                }
                Some(matrix) => {
                    mix(matrix, spare);
                    place(spare, width, plan.transposed, out, canvas.row_stride);
                }
            }
        }
    }

    /// Draws a grey frame without rounding it to 8 bits; white is 1.
    pub fn draw_deep(&mut self, frame: &Frame, plan: Plan, out: &mut [f32], stride: usize) {
        self.prepare(frame, plan);
        let Grid { columns, rows } = &self.grids[0];
        let (along, across) = if plan.transposed { (stride, 1) } else { (1, stride) };
        let row = &mut self.wide_rows[..columns.len()];
        // Whole numbers have no room for a filter's overshoot, in Pillow either. Floats may be anything.
        let clips = plan.filter == Filter::Bicubic && frame.anatomy.depth != Depth::Float;
        for (y, taps) in rows.iter().enumerate() {
            wide::filter_row(frame, 0, taps, columns, &mut self.wide_line, row);
            for (x, value) in row.iter().enumerate() {
                out[y * across + x * along] = if clips { value.clamp(0.0, 255.0) } else { *value } / 255.0;
            }
        }
    }

    /// Rebuilds the tables if the geometry changed, and says whether the 8-bit kernels can read the frame.
    fn prepare(&mut self, frame: &Frame, plan: Plan) -> bool {
        let steps = frame.planes.map(|plane| plane.pixel_stride);
        let key = (plan, frame.anatomy.family, steps);
        let close = steps.iter().all(|&step| step <= Windows::MAX_STEP);
        if self.built != Some(key) {
            self.built = None;
            let (columns, rows) = if plan.transposed { (plan.y, plan.x) } else { (plan.x, plan.y) };
            let [full, half] = &mut self.grids;
            full.columns.rebuild(columns, plan.filter);
            full.rows.rebuild(rows, plan.filter);
            if frame.anatomy.family == Family::Yuv {
                half.columns.rebuild_halved(&full.columns);
                half.rows.rebuild_halved(&full.rows);
            }
            for plane in (0..frame.anatomy.pixel_bytes.len()).filter(|_| close) {
                let columns = &self.grids[plane.min(1)].columns;
                let origin = columns.extent().start;
                let taps = columns.iter().map(|tap| (tap.first - origin, tap.units));
                if frame.anatomy.family == Family::Rgb && steps[plane] == 4 {
                    self.windows[plane].rebuild_for_pixels(taps);
                } else {
                    self.windows[plane].rebuild(taps, steps[plane]);
                }
                lengthen(&mut self.line, self.windows[plane].reach() + Windows::MAX_STEP);
            }
            lengthen(&mut self.wide_line, columns.run.len);
            self.built = Some(key);
        }
        close && frame.anatomy.depth == Depth::Eight
    }

    /// Fills the channels that need no weights: all, only chroma, or none. Returns how many planes are left.
    fn pick(&mut self, frame: &Frame, area: usize) -> usize {
        let (channels, family) = (frame.anatomy.channels, frame.anatomy.family);
        let [full, half] = &self.grids;
        let are_single = |grid: &Grid| grid.columns.are_single() && grid.rows.are_single();
        let are_pairs = full.columns.are_pairs() && full.rows.are_pairs();
        let strides = |channel: usize| {
            let plane = frame.planes[channels[channel].plane];
            (plane.row_stride, plane.pixel_stride)
        };
        let gather = |plane: usize| Gather {
            columns: self.windows[plane].starts(),
            rows: &self.grids[plane].rows,
            row_stride: frame.planes[plane].row_stride,
        };
        let from = |channel: usize| {
            let (at, plane) = (channels[channel], frame.planes[channels[channel].plane]);
            &plane.data[self.grids[at.plane.min(1)].columns.extent().start * plane.pixel_stride + at.offset..]
        };
        let (step, mut out) = (strides(0).1, three(&mut self.planes, area));
        if family == Family::Yuv {
            if !are_single(half) || strides(1) != strides(2) {
                return frame.planes.len();
            }
            let [_, u, v] = &mut out;
            gather(1).singles([from(1), from(2)], [u, v]);
        }
        match (family, step) {
            (Family::Rgb, _) if are_single(full) => gather(0).singles([from(0), from(1), from(2)], out),
            (Family::Rgb, 4) if are_pairs => {
                // Red is first or third.
                out.swap(0, channels[0].offset);
                gather(0).pixel_pairs(from(channels[0].offset), out);
            }
            (Family::Rgb, _) => return 1,
            _ if are_single(full) => gather(0).singles([from(0)], [out[0]]),
            (_, ..4) if are_pairs => gather(0).pairs(from(0), step, out[0]),
            _ => return 1,
        }
        0
    }

    /// Leaves the frame's own channels (RGB, YUV or grey) in `planes`.
    fn filter_narrow(&mut self, frame: &Frame, area: usize) {
        let channels = frame.anatomy.channels;
        let planes = frame.planes.iter().zip(frame.anatomy.pixel_bytes).enumerate();
        for (index, (plane, &pixel_bytes)) in planes.take(self.pick(frame, area)) {
            let (Grid { columns, rows }, windows) = (&self.grids[index.min(1)], &self.windows[index]);
            let (extent, width, stride) = (columns.extent(), columns.len(), plane.row_stride);
            let data = &plane.data[extent.start * plane.pixel_stride..];
            let len = (extent.len() - 1) * plane.pixel_stride + pixel_bytes;
            for (y, taps) in rows.iter().enumerate() {
                // The vertical pass fetches the next output's rows, and the horizontal one starts on those after.
                let [next, later] = [y + 1, y + 2].map(|y| rows.get(y.min(rows.len() - 1)));
                let to_next = (next.first as isize - taps.first as isize) * stride as isize;
                kernels::blend(
                    &data[taps.first * stride..],
                    stride,
                    taps.units,
                    to_next,
                    &mut self.line[..len],
                );

                // It fetches one stretch of memory, which must not run on into rows that are skipped.
                let fetched = if stride >= 2 * len { 1 } else { ROWS_AHEAD.min(later.units.len()) };
                let first =
                    later.first + if later.first < next.first { 0 } else { later.units.len() - fetched };
                let pairs = fetched * len / 128 / width.div_ceil(8);
                let mut ahead = Ahead { at: data[first * stride..].as_ptr(), pairs };
                let mut out = three(&mut self.planes, area).map(|plane| &mut plane[y * width..][..width]);
                if windows.is_for_pixels() {
                    out.swap(0, channels[0].offset);
                    kernels::reduce_pixels(&self.line, windows, ahead, out);
                    continue;
                }
                for (at, out) in channels.iter().zip(out).filter(|(at, _)| at.plane == index) {
                    kernels::reduce(&self.line[at.offset..], windows, ahead, out);
                    ahead.pairs = 0;
                }
            }
        }
    }

    /// Leaves 8-bit SDR red, green and blue (or grey) in `planes`.
    fn filter_wide(&mut self, frame: &Frame, area: usize) {
        let (width, channels) = (self.grids[0].columns.len(), frame.anatomy.channels);
        let to_rgb = frame.color.to_rgb(frame.anatomy.depth);
        for y in 0..self.grids[0].rows.len() {
            for (channel, (at, out)) in channels.iter().zip(self.wide_rows.chunks_mut(width)).enumerate() {
                let Grid { columns, rows } = &self.grids[at.plane.min(1)];
                wide::filter_row(frame, channel, rows.get(y), columns, &mut self.wide_line, out);
            }
            if frame.is_hdr() {
                let yuv = [0, 1, 2].map(|channel| &self.wide_rows[channel * width..][..width]);
                let rgb = three(&mut self.planes, area).map(|plane| &mut plane[y * width..][..width]);
                ToneMap::new(frame.color, frame.anatomy.depth).apply(yuv, rgb);
                continue;
            }
            for x in 0..width {
                let mut pixel = [0, 1, 2].map(|channel| self.wide_rows[channel * width + x]);
                if frame.anatomy.family == Family::Yuv {
                    pixel =
                        to_rgb.map(|[y, u, v, offset]| y * pixel[0] + u * pixel[1] + v * pixel[2] + offset);
                }
                for (channel, value) in pixel[..channels.len()].iter().enumerate() {
                    self.planes[channel * area + y * width + x] = (value + 0.5) as u8;
                }
            }
        }
    }
}

/// The first three planes of this `area`.
fn three(planes: &mut [u8], area: usize) -> [&mut [u8]; 3] {
    let (first, rest) = planes.split_at_mut(area);
    let (second, rest) = rest.split_at_mut(area);
    [first, second, &mut rest[..area]]
}

/// Luma straight from a frame's channels, given how those make red, green and blue.
pub(super) fn luma_row(weights: [f32; 3], to_rgb: [Affine; 3]) -> Affine {
    std::array::from_fn(|i| weights.iter().zip(to_rgb).map(|(weight, row)| weight * row[i]).sum())
}

/// Copies a tight plane that is `width` across, with the quarter turn if one is due.
pub(super) fn place(plane: &[u8], width: usize, transposed: bool, out: &mut [u8], stride: usize) {
    if transposed {
        kernels::transpose(plane, width, out, stride);
    } else if width == stride {
        out[..plane.len()].copy_from_slice(plane);
    } else {
        for (row, out) in plane.chunks(width).zip(out.chunks_mut(stride)) {
            out[..width].copy_from_slice(row);
        }
    }
}
