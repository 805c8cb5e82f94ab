//! The tuned version of `draw_flats` and of `draw_slopes`.
//!
//! The pieces are sorted, so that those of one visplane are drawn together. Their spans are set up eight at a time.

use fearless_simd::{f32x8, f64x8, i32x8, prelude::*, u32x8, u64x8};
use fearless_simd_macros::simd;

use super::outline::{SpanExtent, SpanMaker, pack_extent, unpack_extent};
use super::span::{SpanBlock, SpanBuffer, load_extents};
use crate::frame::Strip;
use crate::light::DIMINISHING;
use crate::palette::SHADES;
use crate::sector::features::mipmap::FlatMips;
use crate::sector::features::slope::spans::SpanCutter;
use crate::sector::frame::SectorFrame;
use crate::sector::parts::Visplane;
use crate::sector::pieces::{FlatPiece, Pieces};
use crate::sector::texturing::FlatTexturing;

/// The working memory for floors and ceilings.
#[derive(Default)]
pub struct FlatDrawer {
    sorter: FlatSorter,
    span_maker: SpanMaker,
    /// One span for each extent of the plane that is being drawn.
    spans: Vec<SpanBlock>,
    /// On a slope, the shorter extents that the plane's own are cut into.
    short_extents: Vec<SpanExtent>,
    buffer: SpanBuffer,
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
        if pieces.flats.is_empty() && pieces.slopes.is_empty() {
            return;
        }
        self.span_maker.fit(strip.columns.len(), strip.height);
        self.buffer.fit(strip);
        self.sorter.sort(&mut pieces.flats);
        self.sorter.sort(&mut pieces.slopes);

        for flats in by_visplane(pieces) {
            let texturing = FlatTexturing::new(frame, flats[0].visplane);
            let mut extents = self.span_maker.make_spans(simd, pieces, flats);
            if texturing.visplane.plane.is_level() {
                // Set up every span before drawing any, so that the CPU can pipeline the divisions.
                let mips = FlatMips::new(frame, &texturing);
                self.spans.resize(self.spans.len().max(extents.len().div_ceil(8)), SpanBlock::default());
                for (block, extents) in self.spans.iter_mut().zip(extents.chunks(8)) {
                    *block = set_up_spans(simd, &texturing, mips, extents);
                }
            } else {
                cut_slope(simd, frame, &texturing, extents, &mut self.short_extents, &mut self.spans);
                extents = &self.short_extents;
            }
            self.buffer.draw_spans(simd, frame, &texturing, extents, &self.spans);
        }
        self.buffer.transpose_into(simd, self.span_maker.rows.clone(), strip);
    }
}

/// The sorted flats and slopes, in groups that share a visplane.
#[inline(always)]
fn by_visplane(pieces: &Pieces) -> impl Iterator<Item = &[FlatPiece]> {
    let is_same = |a: &FlatPiece, b: &FlatPiece| a.visplane == b.visplane;
    pieces.flats.chunk_by(is_same).chain(pieces.slopes.chunk_by(is_same))
}

/// `set_up_span` for up to eight `extents`, from column 0.
#[inline(always)]
fn set_up_spans<S: Simd>(
    simd: S,
    texturing: &FlatTexturing,
    mips: FlatMips,
    extents: &[SpanExtent],
) -> SpanBlock {
    /// The lowest bit of an `f64` of this size is worth 1, so an integer can be put into its bits.
    const WHOLE: f64 = (1u64 << 52) as f64;
    let rows = (load_extents(simd, extents) & 0xffff | WHOLE.to_bits()).bitcast::<f64x8<S>>() - WHOLE;
    let below_horizon = rows + 0.5 - f64::from(texturing.horizon);
    let depth = (f64x8::splat(simd, texturing.depth_scale.into()) / below_horizon).abs();
    let depth = depth.simd_lt(1e6).select(depth, f64x8::splat(simd, 1e6));

    // A division gives the same as the table of `span_shade`.
    let band = round_wrapping_x8(depth.min(2047.0) - 0.499_999).bitcast::<i32x8<S>>() >> 4;
    let brighter = f32x8::splat(simd, DIMINISHING / 16.0) / (band + 1).to_float::<f32x8<S>>();
    let shade = i32x8::splat(simd, texturing.base_shade) - brighter.to_int::<i32x8<S>>();

    let mut level = [0; 8];
    for (level, depth) in level.iter_mut().zip(*depth) {
        *level = mips.level_at(depth as f32) as u32;
    }
    SpanBlock {
        u: *round_wrapping_x8(depth * texturing.first_ray.x + texturing.eye.x),
        v: *round_wrapping_x8(depth * texturing.first_ray.y + texturing.eye.y),
        u_step: *round_wrapping_x8(depth * texturing.ray_step.x),
        v_step: *round_wrapping_x8(depth * texturing.ray_step.y),
        shade: *shade.max(0).min(SHADES as i32 - 1).bitcast::<u32x8<S>>(),
        level,
    }
}

/// `round_wrapping` of eight numbers.
#[inline(always)]
fn round_wrapping_x8<S: Simd>(values: f64x8<S>) -> u32x8<S> {
    let (low, high) = (values + (3i64 << 51) as f64).bitcast::<u64x8<S>>().split();
    low.narrow(high)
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
    spans: &mut Vec<SpanBlock>,
) {
    let cutter = SpanCutter::new(frame, texturing);
    short_extents.clear();
    spans.clear();
    for &extent in extents {
        let (y, columns) = unpack_extent(extent);
        cutter.cut_row(
            y,
            columns,
            #[inline(always)]
            |columns, span, level| {
                let index = short_extents.len();
                if index.is_multiple_of(8) {
                    spans.push(SpanBlock::default());
                }
                let at_column_0 = span.advanced((columns.start as u32).wrapping_neg());
                spans[index / 8].set(index % 8, at_column_0, level);
                short_extents.push(pack_extent(y, columns));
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
