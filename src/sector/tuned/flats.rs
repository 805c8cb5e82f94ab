//! The tuned version of `draw_flats`, of `draw_slopes`, and of the lights on both.
//!
//! The pieces are sorted, so that those of one visplane are drawn together. The rows that a point light may reach are
//! left as texels, and `draw_lights` turns those into colours.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::depth::fill_by_row;
use super::lights::{ColumnLights, RowShades, apply_filter};
use super::lit_area::narrow_to;
use super::outline::{SpanExtent, SpanMaker};
use super::span::{MipSpan, SpanBuffer};
use crate::frame::Strip;
use crate::light::PointLights;
use crate::math::{Rect, overlap, union};
use crate::palette::Hue;
use crate::sector::features::lights::surface::SurfaceLights;
use crate::sector::features::mipmap::FlatMips;
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::features::slope::spans::{SpanCutter, slope_shade};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::Visplane;
use crate::sector::pieces::{FlatPiece, Pieces};
use crate::sector::plain::{set_up_span, span_shade};
use crate::sector::texturing::FlatTexturing;

/// The working memory for floors and ceilings.
#[derive(Default)]
pub struct FlatDrawer {
    /// Whether the flats that were drawn last may need [`Self::draw_lights`].
    pub has_unfinished_flats: bool,
    sorter: FlatSorter,
    span_maker: SpanMaker,
    /// One span for each extent of the plane that is being drawn.
    spans: Vec<MipSpan>,
    /// On a slope, the shorter extents that the plane's own are cut into.
    short_extents: Vec<SpanExtent>,
    buffer: SpanBuffer,
    /// The depth of each row of a plane that has point lights on it.
    row_depths: Vec<[f32; 8]>,
    /// The shade of each of those rows, before the lights.
    row_shades: Vec<[f32; 8]>,
    lights: ColumnLights,
}

impl FlatDrawer {
    #[simd]
    #[inline(never)]
    pub fn draw_flats<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        pieces: &mut Pieces,
        strip: &mut Strip,
    ) {
        self.span_maker.fit(strip.height);
        self.buffer.fit(strip);
        self.sorter.sort(&mut pieces.flats);
        self.sorter.sort(&mut pieces.slopes);
        let lights = frame.lights_in(strip);
        self.has_unfinished_flats = !lights.is_empty();

        for flats in by_visplane(pieces) {
            let texturing = FlatTexturing::new(frame, flats[0].visplane);
            self.has_unfinished_flats |= texturing.visplane.tint != [255; 3];
            let lit_rows =
                if lights.is_empty() { 0..0 } else { lights_on(frame, lights, &texturing, pieces, flats).1 };
            let mut extents = self.span_maker.make_spans(simd, pieces, flats);
            if texturing.visplane.plane.is_level() {
                // Set up every span before drawing any, so that the CPU can pipeline the divisions.
                let mips = FlatMips::new(frame, &texturing);
                self.spans.resize(self.spans.len().max(extents.len()), MipSpan::default());
                for (span, extent) in self.spans.iter_mut().zip(extents) {
                    span.span = set_up_span(&texturing, extent.y, extent.start);
                    span.level = mips.level_at(texturing.depth_at(extent.y) as f32) as u16;
                }
            } else {
                cut_slope(simd, frame, &texturing, extents, &mut self.short_extents, &mut self.spans);
                extents = &self.short_extents;
            }
            self.buffer.draw_spans(simd, frame.palette, &texturing, lit_rows, extents, &self.spans);
        }
        self.buffer.transpose_into(simd, strip);
    }

    /// Lights the rows that were left as texels, and gives the others their sector's tint.
    #[simd]
    #[inline(never)]
    pub fn draw_lights<S: Simd>(&mut self, simd: S, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        let lights = frame.lights_in(strip);
        // A vector may read two blocks past the last row.
        let blocks = strip.height.div_ceil(8) + 2;
        self.row_depths.resize(blocks, [0.0; 8]);
        self.row_shades.resize(blocks, [0.0; 8]);

        for flats in by_visplane(pieces) {
            let texturing = FlatTexturing::new(frame, flats[0].visplane);
            let (surface, lit_rows) = lights_on(frame, lights, &texturing, pieces, flats);
            let columns = || flats.iter().flat_map(|flat| pieces.columns(&flat.area));
            if surface.tint != Hue::WHITE {
                let filter = frame.palette.filter(surface.tint);
                for (x, rows) in columns() {
                    for unlit in [0..lit_rows.start, lit_rows.end..usize::MAX] {
                        apply_filter(simd, filter, strip.pixels(x), overlap(&rows, &unlit));
                    }
                }
            }
            if lit_rows.is_empty() {
                continue;
            }

            let mut bounds = Rect::default();
            for (x, rows) in columns() {
                bounds.columns = union(&bounds.columns, &(x..x + 1));
                bounds.rows = union(&bounds.rows, &overlap(&rows, &lit_rows));
            }
            self.lights.begin(&surface, frame.view, &bounds);
            let plane = texturing.visplane.plane;
            let horizon = if plane.is_level() { None } else { Some(Horizon::new(frame, plane)) };
            if horizon.is_none() {
                self.fill_level_rows(&texturing, bounds.rows);
            }
            for (x, rows) in columns() {
                let rows = overlap(&rows, &lit_rows);
                if rows.is_empty() {
                    continue;
                }
                if let Some(horizon) = horizon {
                    self.fill_sloped_rows(horizon, texturing.base_shade, x, rows.clone());
                }
                let shades = RowShades::Flat { depths: &self.row_depths, shades: &self.row_shades };
                self.lights.set_up(&surface, frame.view, x, &rows, 0.0, shades);
                self.lights.light(simd, frame, texturing.colormap, strip.pixels(x), rows, shades);
            }
        }
    }

    /// Finds the depths and the shades of some rows of a level plane. They serve all its columns.
    #[inline(always)]
    fn fill_level_rows(&mut self, texturing: &FlatTexturing, rows: Range<usize>) {
        for y in rows {
            let depth = texturing.depth_at(y as u16);
            self.row_depths[y / 8][y % 8] = depth as f32;
            self.row_shades[y / 8][y % 8] = span_shade(texturing.base_shade, depth) as f32;
        }
    }

    /// Finds the depths and the shades of some rows of column `x` of a slope.
    #[inline(always)]
    fn fill_sloped_rows(&mut self, horizon: Horizon, base_shade: i32, x: usize, rows: Range<usize>) {
        let depths = self.row_depths.as_flattened_mut();
        let shades = self.row_shades.as_flattened_mut();
        fill_by_row(depths, rows.clone(), move |y| horizon.inv_depth_at(x, y).recip());
        for (shade, &depth) in shades[rows.clone()].iter_mut().zip(&depths[rows]) {
            *shade = slope_shade(base_shade, depth);
        }
    }
}

/// The sorted flats and slopes, in groups that share a visplane.
#[inline(always)]
fn by_visplane(pieces: &Pieces) -> impl Iterator<Item = &[FlatPiece]> {
    let is_same = |a: &FlatPiece, b: &FlatPiece| a.visplane == b.visplane;
    pieces.flats.chunk_by(is_same).chain(pieces.slopes.chunk_by(is_same))
}

/// The lights that may shine on some `flats` of one visplane, and the rows that they may reach.
#[inline(never)]
fn lights_on<'a>(
    frame: &SectorFrame,
    lights: PointLights<'a>,
    texturing: &FlatTexturing,
    pieces: &Pieces,
    flats: &[FlatPiece],
) -> (SurfaceLights<'a>, Range<usize>) {
    let mut surface = SurfaceLights::on_flat(frame, lights, texturing);
    if surface.lights.is_empty() {
        return (surface, 0..0);
    }
    let mut bounds = Rect::default();
    for flat in flats {
        bounds = bounds.merge(pieces.bounds(&flat.area));
    }
    let lit_rows = narrow_to(&mut surface, frame.view, &bounds);
    (surface, lit_rows)
}

/// Cuts the `extents` of a slope into short ones, and sets up the span of each.
#[simd]
#[inline(never)]
fn cut_slope<S: Simd>(
    _: S,
    frame: &SectorFrame,
    texturing: &FlatTexturing,
    extents: &[SpanExtent],
    short_extents: &mut Vec<SpanExtent>,
    spans: &mut Vec<MipSpan>,
) {
    let cutter = SpanCutter::new(frame, texturing);
    short_extents.clear();
    spans.clear();
    for &SpanExtent { y, start, end } in extents {
        cutter.cut_row(
            y.into(),
            start.into()..end.into(),
            #[inline(always)]
            |columns, span, level| {
                short_extents.push(SpanExtent { y, start: columns.start as u16, end: columns.end as u16 });
                spans.push(MipSpan { span, level: level as u16 });
            },
        );
    }
}

/// Sorts flats by visplane, and then from left to right. Sorting small keys is faster than sorting the pieces.
#[derive(Default)]
struct FlatSorter {
    /// From the top bit down, each key has a hash of the visplane, the first column, and the piece's index.
    keys: Vec<u64>,
    unsorted: Vec<FlatPiece>,
}

impl FlatSorter {
    const HASH_SHIFT: u32 = 44;
    const COLUMN_SHIFT: u32 = 31;

    #[inline(never)]
    fn sort(&mut self, flats: &mut [FlatPiece]) {
        if flats.len() < 2 {
            return;
        }
        let key_of = |(index, flat): (usize, &FlatPiece)| {
            let hash = Self::hash(flat.visplane) << Self::HASH_SHIFT;
            hash | (flat.area.columns.start as u64) << Self::COLUMN_SHIFT | index as u64
        };
        self.keys.clear();
        self.keys.extend(flats.iter().enumerate().map(key_of));
        self.keys.sort_unstable();

        self.unsorted.clear();
        self.unsorted.extend_from_slice(flats);
        for (flat, key) in flats.iter_mut().zip(&self.keys) {
            let index = key % (1 << Self::COLUMN_SHIFT);
            flat.clone_from(&self.unsorted[index as usize]);
        }
    }

    /// A hash of twenty bits. Two planes with one hash would only get shorter spans.
    #[inline(always)]
    fn hash(Visplane { plane, texture, light, .. }: Visplane) -> u64 {
        /// 2⁶⁴ divided by the golden ratio. Multiplying by it mixes all bits into the top ones.
        const FIBONACCI: u64 = 0x9e37_79b9_7f4a_7c15;
        let shape = u64::from(plane.height.to_bits() as u32 ^ plane.slope);
        let look = u64::from(texture) << 8 | u64::from(light);
        (shape << 32 ^ look).wrapping_mul(FIBONACCI) >> Self::HASH_SHIFT
    }
}
