//! The tuned version of `draw_flats` and of `draw_slopes`.
//!
//! The pieces are sorted, so that those of one visplane are drawn together.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::outline::{SpanExtent, SpanMaker};
use super::span::{MipSpan, SpanBuffer};
use crate::frame::Strip;
use crate::sector::features::mipmap::FlatMips;
use crate::sector::features::slope::spans::SpanCutter;
use crate::sector::frame::SectorFrame;
use crate::sector::parts::Visplane;
use crate::sector::pieces::{FlatPiece, Pieces};
use crate::sector::plain::set_up_span;
use crate::sector::texturing::FlatTexturing;

/// The working memory for floors and ceilings.
#[derive(Default)]
pub struct FlatDrawer {
    sorter: FlatSorter,
    span_maker: SpanMaker,
    /// One span for each extent of the plane that is being drawn.
    spans: Vec<MipSpan>,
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
        self.span_maker.fit(strip.height);
        self.buffer.fit(strip);
        self.sorter.sort(&mut pieces.flats);
        self.sorter.sort(&mut pieces.slopes);

        for flats in by_visplane(pieces) {
            let texturing = FlatTexturing::new(frame, flats[0].visplane);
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
            self.buffer.draw_spans(simd, frame, &texturing, extents, &self.spans);
        }
        self.buffer.transpose_into(simd, strip);
    }
}

/// The sorted flats and slopes, in groups that share a visplane.
#[inline(always)]
fn by_visplane(pieces: &Pieces) -> impl Iterator<Item = &[FlatPiece]> {
    let is_same = |a: &FlatPiece, b: &FlatPiece| a.visplane == b.visplane;
    pieces.flats.chunk_by(is_same).chain(pieces.slopes.chunk_by(is_same))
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
