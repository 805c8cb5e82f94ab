//! Finds the columns of small triangles.
//!
//! A loop over the columns of one such triangle would be too short to fill a vector, or for the CPU to predict. So the
//! columns of many triangles are laid end to end, and each lane takes one of them:
//!
//! ```text
//! triangle   A A A B C C C C C D D E E E F F
//! column     0 1 2 0 0 1 2 3 4 0 1 0 1 2 0 1
//! ```
//!
//! Shuffles then give each lane the edges and the gradients of its triangle.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::CoveredRows;
use super::cull::{KeptList, KeptTriangles, LARGE_SIDE, LIST_LENGTH, MAX_KEPT};
use super::set_up::ScreenTriangles;
use super::shading::PendingColumns;
use crate::frame::Strip;
use crate::math::tuned::{LaneChoice, Limits, lane_numbers, load};
use crate::mesh::material::MeshSurface;

/// A triangle's columns are added to the sequence this many at a time.
const RUN: usize = 32;

/// The most columns in a sequence. It is a power of two.
const MAX_LENGTH: usize = MAX_KEPT * LARGE_SIDE.next_power_of_two();

/// The columns of some triangles, laid end to end.
pub struct ColumnSequence {
    /// The index of each column's triangle. There is room for the widest vector to overrun the end.
    triangles: [u8; MAX_LENGTH + 64],
    /// For each triangle, the index of its first column.
    starts: [i32; LIST_LENGTH],
}

impl Default for ColumnSequence {
    fn default() -> Self {
        Self { triangles: [0; _], starts: [0; _] }
    }
}

/// Lists the columns of the kept triangles from index `first`, up to the next large one. Returns the index of that, or
/// the number of triangles if there is none.
#[simd]
#[inline(never)]
#[expect(clippy::too_many_arguments, reason = "the compiler knows that separate arguments do not overlap")]
pub fn rasterise<S: Simd>(
    simd: S,
    first: usize,
    kept: &KeptTriangles,
    triangles: &ScreenTriangles,
    sequence: &mut ColumnSequence,
    surface: &MeshSurface,
    pending: &mut PendingColumns,
    strip: &mut Strip,
) -> usize {
    // The remainders here tell the compiler that the lists need no bounds check.
    let mut length = 0;
    let mut index = first;
    while index < kept.count && !kept.is_large(index % MAX_KEPT) {
        // Every small triangle that was kept has at least one column.
        let end = length + triangles.width[index % MAX_KEPT] as usize;
        sequence.starts[index % MAX_KEPT] = length as i32;
        loop {
            sequence.triangles[length % MAX_LENGTH..][..RUN].fill(index as u8);
            length += RUN;
            if length >= end {
                break;
            }
        }
        length = end;
        index += 1;
    }

    for vector in 0..length.div_ceil(S::f32s::LEN) {
        pending.make_room(simd, surface, strip);
        let first_column = vector * S::f32s::LEN % MAX_LENGTH;
        let numbers = &sequence.triangles[first_column..];
        let owners = Owners { first: numbers[0].into(), lanes: LaneChoice::relative_to_first(simd, numbers) };

        let indices = lane_numbers(simd) + first_column as i32;
        let columns = indices - owners.pick::<S::i32s>(simd, &sequence.starts);
        let mut rows = covered_rows(simd, triangles, owners, columns);
        rows.length &= indices.simd_lt(length as i32).to_vector();
        pending.list.add(
            rows,
            &triangles.gradients,
            #[inline(always)]
            |list: &KeptList| owners.pick::<S::f32s>(simd, list),
            *surface,
            strip,
        );
    }
    index
}

/// The triangles that a vector of columns belong to.
#[derive(Clone, Copy)]
struct Owners<S: Simd> {
    /// The index of the first column's triangle.
    first: usize,
    /// Each column's triangle, counted from that one.
    lanes: LaneChoice<S>,
}

impl<S: Simd> Owners<S> {
    /// Each column's value, from a `list` that has one for each triangle.
    #[inline(always)]
    fn pick<V: SimdBase<S, ByteVector = S::u8s>>(self, simd: S, list: &[V::Element; LIST_LENGTH]) -> V {
        self.lanes.pick(load(simd, list, self.first))
    }
}

/// The rows that are covered in some `columns`, each of which is counted from the left of its triangle's bounding box.
#[inline(always)]
fn covered_rows<S: Simd>(
    simd: S,
    triangles: &ScreenTriangles,
    owners: Owners<S>,
    columns: S::i32s,
) -> CoveredRows<S> {
    let height: S::f32s = owners.pick(simd, &triangles.height);
    let mut top = S::f32s::splat(simd, 0.0);
    let mut bottom = height;
    for edge in &triangles.edges {
        let across: S::f32s = owners.pick(simd, &edge.across);
        let offset: S::f32s = owners.pick(simd, &edge.offset);
        let scale: S::f32s = owners.pick(simd, &edge.scale);
        // The first product is exact, so it makes no difference whether it is fused with the addition.
        let row = across.mul_add(columns.to_float::<S::f32s>(), offset) * scale;
        let is_bottom_edge = scale.simd_gt(0.0);
        top = is_bottom_edge.select(top, top.at_least(row));
        bottom = is_bottom_edge.select(bottom.at_most(row), bottom);
    }
    let top: S::i32s = top.at_most(height).ceil().to_int();
    let bottom: S::i32s = bottom.at_least(0.0).ceil().to_int();
    CoveredRows {
        x: columns + owners.pick::<S::i32s>(simd, &triangles.left),
        top: top + owners.pick::<S::i32s>(simd, &triangles.top),
        length: bottom - top,
    }
}
