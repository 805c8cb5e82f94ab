//! The tuned version of `draw_flats`.
//!
//! The walk gives a visplane as columns. From one column to the next, a span ends in each row that is no longer covered,
//! and one starts in each row that is newly covered. So the cost of making spans is proportional to the plane's outline.
//! Doom's counterpart is `R_MakeSpans`.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u16x16};
use fearless_simd_macros::simd;

use super::fill_by_row;
use super::lights::{ColumnLights, Rows, apply_filter};
use super::span::{Run, SpanBuffer};
use crate::frame::Strip;
use crate::light::{PointLights, slope_shade, span_shade};
use crate::math::{Rect, overlap, set_bits, union};
use crate::palette::Hue;
use crate::portal::Visplane;
use crate::sector::drawseg::{ColumnRange, DrawSegs};
use crate::sector::frame::SectorFrame;
use crate::sector::plain::{row_depth, set_up_span};
use crate::sector::slope::for_each_span;
use crate::sector::visplane::{PlaneProjection, Span};

#[derive(Default)]
pub struct Spans {
    keys: Vec<u64>,
    unsorted: Vec<(Visplane, ColumnRange)>,
    outline: Outline,
    /// One for each run of the outline.
    spans: Vec<Span>,
    /// On a slope, the shorter runs that those are cut into.
    short_runs: Vec<Run>,
    buffer: SpanBuffer,
    /// For a plane with point lights on it: see [`Rows::Plane`].
    by_row: [Vec<[f32; 8]>; 2],
    lights: ColumnLights,
}

impl Spans {
    #[simd]
    #[inline(never)]
    pub fn draw_flats<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        drawsegs: &DrawSegs,
        flats: &mut [(Visplane, ColumnRange)],
        strip: &mut Strip,
    ) {
        self.outline.starts.resize(strip.height + 2, 0);
        self.buffer.fit(strip);
        let lights = frame.lights_in(strip);
        // Sorting small keys is faster than sorting the pieces. Two planes with one hash would only get shorter spans.
        let key = |(index, (plane, range)): (u64, &(Visplane, ColumnRange))| {
            hash(*plane) << 44 | (range.columns.start as u64) << 31 | index
        };
        self.keys.clear();
        self.keys.extend((0..).zip(&*flats).map(key));
        self.keys.sort_unstable();
        self.unsorted.clear();
        self.unsorted.extend_from_slice(flats);
        flats
            .iter_mut()
            .zip(&self.keys)
            .for_each(|(piece, key)| piece.clone_from(&self.unsorted[*key as usize % (1 << 31)]));
        for pieces in flats.chunk_by(|a, b| a.0 == b.0) {
            let (plane, runs) =
                (project(frame, drawsegs, pieces, lights), self.outline.runs(simd, drawsegs, pieces));
            if let Some(horizon) = &plane.tilt {
                self.spans.clear();
                self.short_runs.clear();
                for &Run { y, start, end } in runs {
                    for_each_span(
                        &plane,
                        horizon,
                        y.into(),
                        start.into()..end.into(),
                        #[inline(always)]
                        |columns, span| {
                            self.short_runs.push(Run {
                                y,
                                start: columns.start as u16,
                                end: columns.end as u16,
                            });
                            self.spans.push(span);
                        },
                    );
                }
                self.buffer.draw_spans(simd, frame.palette, &plane, &self.short_runs, &self.spans);
                continue;
            }
            // Set up every span before drawing any, so that the CPU can pipeline the divisions.
            self.spans.resize(self.spans.len().max(runs.len()), Span::default());
            for (span, run) in self.spans.iter_mut().zip(runs) {
                *span = set_up_span(&plane, run.y, run.start);
            }
            self.buffer.draw_spans(simd, frame.palette, &plane, runs, &self.spans);
        }
        self.buffer.transpose_into(simd, strip);
        if !lights.is_empty() || flats.iter().any(|flat| flat.0.tint != [255; 3]) {
            self.add_point_lights(simd, frame, drawsegs, flats, strip, lights);
        }
    }

    /// Lights the rows that were left as texels, and gives the others their sector's tint.
    #[simd]
    #[inline(never)]
    fn add_point_lights<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        drawsegs: &DrawSegs,
        flats: &[(Visplane, ColumnRange)],
        strip: &mut Strip,
        lights: PointLights,
    ) {
        self.by_row.iter_mut().for_each(|list| list.resize(strip.height.div_ceil(8) + 2, [0.0; 8]));
        let [depths, shades] = &mut self.by_row;
        for pieces in flats.chunk_by(|a, b| a.0 == b.0) {
            let plane = project(frame, drawsegs, pieces, lights);
            if plane.lights.tint != Hue::WHITE {
                let (filter, lit) = (frame.palette.filter(plane.lights.tint), &plane.lights.rows);
                for (x, rows) in pieces.iter().flat_map(|(_, range)| drawsegs.rows(range)) {
                    for unlit in [0..lit.start, lit.end.max(lit.start)..usize::MAX] {
                        apply_filter(simd, filter, strip.pixels(x), overlap(&rows, &unlit));
                    }
                }
            }
            if plane.lights.rows.is_empty() {
                continue;
            }
            let columns = || {
                let all = pieces.iter().flat_map(|(_, range)| drawsegs.rows(range));
                all.map(|(x, rows)| (x, overlap(&rows, &plane.lights.rows)))
                    .filter(|(_, rows)| !rows.is_empty())
            };
            let all_rows =
                columns().map(|(_, rows)| rows).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            let all_columns = pieces.iter().fold(0..0, |all, (_, range)| union(&all, &range.columns));
            self.lights.begin(
                &plane.lights,
                frame.view,
                &Rect { columns: all_columns, rows: all_rows.clone().unwrap_or_default() },
            );
            for y in all_rows.filter(|_| plane.tilt.is_none()).unwrap_or_default() {
                let depth = row_depth(&plane, y as u16);
                (depths[y / 8][y % 8], shades[y / 8][y % 8]) =
                    (depth as f32, span_shade(plane.base_shade, depth) as f32);
            }
            for (x, rows) in columns() {
                if let Some(inv_depth_at) = plane.tilt.map(|horizon| horizon.inv_depth_by_row(x)) {
                    let (depths, shades) = (depths.as_flattened_mut(), shades.as_flattened_mut());
                    fill_by_row(depths, rows.clone(), |y| inv_depth_at(y).recip());
                    for (shade, &depth) in shades[rows.clone()].iter_mut().zip(&depths[rows.clone()]) {
                        *shade = slope_shade(plane.base_shade, depth);
                    }
                }
                let by_row = Rows::Plane { depths, shades };
                self.lights.set_up(&plane.lights, frame.view, (x, &rows), 0.0, by_row);
                self.lights.light(simd, frame, plane.colormap, strip.pixels(x), rows, by_row);
            }
        }
    }
}

/// The plane of some pieces, with only the lights that may shine on them.
#[inline(always)]
fn project<'a>(
    frame: &SectorFrame<'a>,
    drawsegs: &DrawSegs,
    pieces: &[(Visplane, ColumnRange)],
    lights: PointLights<'a>,
) -> PlaneProjection<'a> {
    let mut plane = PlaneProjection::new(frame, pieces[0].0, lights);
    if !plane.lights.rows.is_empty() {
        let bounds =
            pieces.iter().map(|(_, range)| drawsegs.bounds(range)).fold(Rect::default(), Rect::merge);
        plane.lights.narrow_to(frame.view, &bounds);
    }
    plane
}

/// Turns the columns of a plane into runs of rows.
#[derive(Default)]
struct Outline {
    /// For each row, the column at which its unfinished run began. The last entry is unused.
    starts: Vec<u16>,
    /// Only the first `count` are in use.
    runs: Vec<Run>,
    count: usize,
}

impl Outline {
    #[inline(always)]
    fn runs<S: Simd>(&mut self, simd: S, drawsegs: &DrawSegs, pieces: &[(Visplane, ColumnRange)]) -> &[Run] {
        let (mut before, mut end) = ([0; 2], 0);
        self.count = 0;
        for (_, range) in pieces {
            // Runs continue from one piece of a plane into the piece beside it.
            if end != range.columns.start {
                self.move_to(end, std::mem::take(&mut before), [0; 2]);
            }
            let [tops, bottoms] = drawsegs.ends(range);
            self.move_to(range.columns.start, before, [tops[0], bottoms[0]]);
            // Most columns are the same as the last one, and are skipped sixteen at a time.
            let all = drawsegs.clip_rows.as_flattened();
            for first in (1..tops.len()).step_by(16) {
                let differs = |list: usize| {
                    let rows = &all[8 * list + first - 1..][..17];
                    (&rows[..16], &rows[1..])
                };
                let ((a, b), (c, d)) = (differs(range.top), differs(range.bottom));
                let changes = u16x16::from_slice(simd, a).simd_ne(u16x16::from_slice(simd, b))
                    | u16x16::from_slice(simd, c).simd_ne(u16x16::from_slice(simd, d));
                for lane in set_bits(changes.to_bitmask() & 0xffff >> (first + 16).saturating_sub(tops.len()))
                    .map(|lane| lane % 16)
                {
                    self.move_to(range.columns.start + first + lane, [a[lane], c[lane]], [b[lane], d[lane]]);
                }
            }
            (before, end) = ([tops[tops.len() - 1], bottoms[tops.len() - 1]], range.columns.end);
        }
        self.move_to(end, before, [0; 2]);
        &self.runs[..self.count]
    }

    /// Moves on to column `x`, given the plane's top and bottom in the column before and in this one.
    ///
    /// An edge usually moves by one row or by none. So the first row of each change is handled without a branch.
    #[inline(always)]
    fn move_to(&mut self, x: usize, before: [u16; 2], now: [u16; 2]) {
        let only_in = |[top, bottom]: [u16; 2], other: [u16; 2]| {
            [(top, bottom.min(other[0])), (top.max(other[1]), bottom)]
        };
        if self.runs.len() < self.count + self.starts.len() {
            self.runs.resize(2 * (self.count + self.starts.len()), Run::default());
        }
        let (starts, runs, end, mut count) = (&mut self.starts[..], &mut self.runs[..], x as u16, self.count);
        for (top, bottom) in only_in(before, now) {
            runs[count] = Run { y: top, start: starts[usize::from(top)], end };
            count += usize::from(top < bottom);
            for y in top + 1..bottom {
                runs[count] = Run { y, start: starts[usize::from(y)], end };
                count += 1;
            }
        }
        for (top, bottom) in only_in(now, before) {
            starts[select_unpredictable(top < bottom, top.into(), starts.len() - 1)] = end;
            if top + 1 < bottom {
                starts[top.into()..bottom.into()].fill(end);
            }
        }
        self.count = count;
    }
}

/// Twenty bits.
#[inline(always)]
fn hash(Visplane { plane, texture, light, .. }: Visplane) -> u64 {
    let others = u64::from(texture) << 8 | u64::from(light);
    (u64::from(plane.height.to_bits() as u32 ^ plane.slope) << 32 ^ others)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        >> 44
}
