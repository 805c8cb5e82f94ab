//! Marching rays through a chunk whose faces outnumber them, with a ray in each lane.
//!
//! The chunk is stored as rows of 32 bits, which run along the axis that the rays follow most closely. That axis is called
//! `w` here, and the other two are `u` and `v`. A ray steps from row to row, as in `dda.rs` but in only two dimensions. One
//! mask then tests all the cells that it passes in a row.
//!
//! Most rays stop at once, and a few go a long way. So the rays are kept in lists, which are packed again after every few
//! steps. The vectors then stay full, and no branch depends on a ray.
//!
//! The steps are not rounded as `ray_aabb` is, so the masks have a margin. The cell that a ray stops at is then tested
//! with the arithmetic of `ray_aabb`. The rare ray that fails this, or that passes too near the corner of a row, is
//! traced alone.
//!
//! This draws a distant Menger sponge at 320x200 nine times as fast as testing the rays against its faces.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::{UVec3, Vec3};

use super::cells::{CHUNK_SIDE, SIDE};
use super::faces::VoxelFace;
use super::hit::{HitCode, hit_code, not_tiny, plane_codes};
use super::rays::{BLOCK_HEIGHT, BLOCK_WIDTH, OpenRays, RayBlock, blocks_of, ones_from, pack_pixel};
use super::rows::{CellRows, ROW_COUNT};
use super::single_ray;
use crate::frame::Strip;
use crate::math::tuned::{lane_numbers, load, store, store_kept};
use crate::math::{Rect, set_bits};
use crate::voxel::instance::VoxelInstance;

/// The most rays that are marched together.
const MAX_RAYS: usize = 2048;

/// The length of a list, which has room for a vector to overrun its end.
const LIST_LENGTH: usize = MAX_RAYS + 16;

/// The most steps that the rays take before their lists are packed again.
const MAX_STEPS: usize = 4;

/// A bound on the rounding errors, here and in `ray_aabb`, relative to the distance from the eye.
const RELATIVE_ERROR: f32 = 8.0 * f32::EPSILON;

/// A bound on the rounding errors that the steps through one chunk add up, in cells.
const STEPPING_ERROR: f32 = 1e-4;

/// A ray's **place** is one word. From the top, it has the pixel's column and row within the chunk's rectangle in ten bits
/// each, and then `v` and `u` in six bits each. These are the shifts of the first three.
const COLUMN_SHIFT: u32 = 22;
const ROW_SHIFT: u32 = 12;
const V_SHIFT: u32 = 6;

/// The widest and tallest rectangle whose pixels fit in a place.
const MAX_RECT_SIDE: usize = 1 << (COLUMN_SHIFT - ROW_SHIFT);

/// The top bits of `u` and `v` in a place. They are the signs of a difference between two places.
const SIGN_BITS: u32 = CHUNK_SIDE << V_SHIFT | CHUNK_SIDE;

/// Stands for the hit of a ray that must be traced alone.
const IN_DOUBT: HitCode = u32::MAX;

/// One of the model's axes, as the rays through a chunk see it.
#[derive(Clone, Copy)]
struct MarchAxis {
    /// The axis's number in the model.
    number: usize,
    /// The eye's coordinate in the model.
    eye: f32,
    /// The part of a ray's direction along the axis is this times the pixel's `(x, y, 1)`.
    rays: Vec3,
    /// The chunk's lowest coordinate in the model.
    corner: f32,
    /// The lowest plane of the solid cells, counted from the chunk's corner.
    low: f32,
    /// The highest plane of the solid cells, counted from the chunk's corner.
    high: f32,
}

/// How the rays of one rectangle pass through one chunk.
pub struct ChunkView<'a> {
    rect: &'a Rect,
    /// The axes `u` and `v`.
    sides: [MarchAxis; 2],
    /// The axis `w`.
    along: MarchAxis,
    /// 1 if `w` grows with the model's coordinate, and -1 if it runs against that.
    sign: f32,
    /// The model's coordinate where `w` is 0, which is the side of the chunk that faces the eye.
    near_side: f32,
    /// The `w` of the eye, which is negative.
    eye_w: f32,
    /// The `w` at which the solid cells begin.
    first_w: f32,
    /// The `w` at which the solid cells end.
    last_w: f32,
    /// The largest rounding error in a position, in cells.
    margin: f32,
}

impl<'a> ChunkView<'a> {
    /// `bounds` is a box around the solid cells of the chunk at `corner`. Returns `None` if the chunk is too near to march.
    pub fn new(instance: &VoxelInstance, corner: UVec3, bounds: VoxelFace, rect: &'a Rect) -> Option<Self> {
        let side = CHUNK_SIDE as f32;
        let to_middle = corner.as_vec3() + side / 2.0 - instance.eye;
        let is_too_near = to_middle.abs().max_element() < side;
        if is_too_near || rect.columns.len().max(rect.rows.len()) > MAX_RECT_SIDE {
            return None;
        }

        let axis = |number: usize| MarchAxis {
            number,
            eye: instance.eye[number],
            rays: instance.rays.row(number),
            corner: corner[number] as f32,
            low: bounds.low[number].into(),
            high: bounds.high[number].into(),
        };
        let along = axis(to_middle.abs().max_position());
        let sign = to_middle[along.number].signum();
        let near_side = if sign > 0.0 { along.corner } else { along.corner + side };
        Some(Self {
            rect,
            sides: [axis((along.number + 1) % 3), axis((along.number + 2) % 3)],
            along,
            sign,
            near_side,
            eye_w: (along.eye - near_side) * sign,
            first_w: if sign > 0.0 { along.low } else { side - along.high },
            last_w: if sign > 0.0 { along.high } else { side - along.low },
            margin: (to_middle.abs().max_element() + side) * RELATIVE_ERROR + STEPPING_ERROR,
        })
    }

    /// The direction of `w`, numbered +x, -x, +y, -y, +z, -z.
    pub fn direction(&self) -> usize {
        2 * self.along.number + usize::from(self.sign < 0.0)
    }

    /// The part along an `axis` of the directions of the rays with these `places`, as `VoxelRay::new` has it.
    #[inline(always)]
    fn directions<S: Simd>(&self, simd: S, axis: &MarchAxis, places: S::u32s) -> S::f32s {
        let x = to_float::<S>((places >> COLUMN_SHIFT) + self.rect.columns.start as u32);
        let y =
            to_float::<S>(((places >> ROW_SHIFT) & (MAX_RECT_SIDE as u32 - 1)) + self.rect.rows.start as u32);
        not_tiny(simd, x * axis.rays.x + axis.rays.z + y * axis.rays.y)
    }
}

/// Working memory: the rays that are on their way, and those that have stopped.
#[repr(C, align(64))]
pub struct Marcher {
    /// The place of each ray that is on its way.
    places: [u32; LIST_LENGTH],
    /// The `w` at which each ray came into its row.
    entries: [f32; LIST_LENGTH],
    /// For `u` and `v`, the `w` at which each ray crosses its next plane.
    crossings: [[f32; LIST_LENGTH]; 2],
    /// For `u` and `v`, the change in `w` from one plane to the next. It is negative for a ray that goes down that axis.
    spacings: [[f32; LIST_LENGTH]; 2],
    /// The place of each ray that has stopped. At the end it becomes the pixel alone.
    stop_places: [u32; LIST_LENGTH],
    /// The bit of the cell that each of those rays stopped at. It is 0 if the ray stopped at the corner of a row.
    stop_bits: [u32; LIST_LENGTH],
    /// What each of those rays hit, without its colour number.
    stop_codes: [HitCode; LIST_LENGTH],
    /// The number of rays that are on their way.
    count: usize,
    /// The number of rays that have stopped.
    stop_count: usize,
}

impl Default for Marcher {
    fn default() -> Self {
        Self {
            places: [0; _],
            entries: [0.0; _],
            crossings: [[0.0; _]; 2],
            spacings: [[0.0; _]; 2],
            stop_places: [0; _],
            stop_bits: [0; _],
            stop_codes: [0; _],
            count: 0,
            stop_count: 0,
        }
    }
}

impl Marcher {
    /// Closes the open rays that hit a chunk.
    #[simd]
    #[inline(never)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        instance: &VoxelInstance,
        view: &ChunkView,
        rows: &CellRows,
        rays: &mut OpenRays,
        strip: &mut Strip,
    ) {
        let blocks = blocks_of(view.rect);
        for across in blocks.columns.clone() {
            for down in blocks.rows.clone() {
                self.list_open(simd, view.rect, RayBlock { across, down }, rays);
                let is_last = across + 1 == blocks.columns.end && down + 1 == blocks.rows.end;
                if is_last || self.count + BLOCK_WIDTH * BLOCK_HEIGHT > MAX_RAYS {
                    self.start(simd, view);
                    let mut steps = 1;
                    while self.count > 0 {
                        self.advance(simd, view, rows, steps);
                        steps = MAX_STEPS.min(steps + 1);
                    }
                    self.find_faces(simd, view);
                    self.close(simd, instance, view.rect, rows, rays, strip);
                }
            }
        }
    }

    /// Adds the pixels of a block's open rays to `places`.
    #[inline(always)]
    fn list_open<S: Simd>(&mut self, simd: S, rect: &Rect, block: RayBlock, rays: &OpenRays) {
        let open = rays.open_in(simd, rect, block);
        let words = open.to_array();
        let lane_rows = lane_numbers(simd).cast_unsigned() << ROW_SHIFT;
        // The block may begin before the rectangle does, but its open rays do not.
        let left = (BLOCK_WIDTH * block.across).wrapping_sub(rect.columns.start) as u32;
        let top = (BLOCK_HEIGHT * block.down).wrapping_sub(rect.rows.start) as u32;
        let corner = (left << COLUMN_SHIFT).wrapping_add(top << ROW_SHIFT);

        let mut count = self.count;
        for column in set_bits(open.simd_ne(0).to_bitmask()) {
            for part in 0..BLOCK_HEIGHT / S::u32s::LEN {
                let row = (part * S::u32s::LEN) as u32;
                let first = corner.wrapping_add((column as u32) << COLUMN_SHIFT | row << ROW_SHIFT);
                let bits = (words[column % BLOCK_WIDTH] >> row) & ((1 << S::u32s::LEN) - 1);
                let is_open = S::mask32s::from_bitmask(simd, bits.into());
                store_kept(lane_rows + first, is_open, &mut self.places, count);
                count += bits.count_ones() as usize;
            }
        }
        self.count = count;
    }

    /// Moves the listed rays to where they enter the box around the solid cells, and drops those that miss it.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, view: &ChunkView) {
        let mut kept = 0;
        for first in (0..self.count).step_by(S::u32s::LEN) {
            let mut places: S::u32s = load(simd, &self.places, first);
            let forward = view.directions(simd, &view.along, places) * view.sign;

            let mut entry = S::f32s::splat(simd, view.first_w);
            let mut exit = S::f32s::splat(simd, view.last_w);
            let mut spacings = [forward; 2];
            for (axis, spacing) in view.sides.iter().zip(&mut spacings) {
                *spacing = forward / view.directions(simd, axis, places);
                let at_low = *spacing * (axis.corner + axis.low - axis.eye) + view.eye_w;
                let at_high = *spacing * (axis.corner + axis.high - axis.eye) + view.eye_w;
                entry = entry.max(at_low.min(at_high));
                exit = exit.min(at_low.max(at_high));
            }
            entry -= view.margin;
            let meets_box =
                entry.simd_le(exit) & forward.simd_gt(0.0) & lanes_before(simd, self.count - first);

            for (side, (axis, spacing)) in view.sides.iter().zip(spacings).enumerate() {
                // A ray that is near a plane starts behind it, and crosses it at its first step.
                let position = (entry - view.eye_w) / spacing + (axis.eye - axis.corner);
                let lag = S::f32s::splat(simd, 2.0 * view.margin).copysign(spacing);
                let cell: S::i32s = (position - lag).max(axis.low).min(axis.high - 1.0).to_int();
                let next_plane: S::f32s = (cell - spacing.simd_gt(0.0).to_vector()).to_float();
                let crossing = (next_plane + axis.corner - axis.eye) * spacing + view.eye_w;
                places |= cell.cast_unsigned() << (V_SHIFT * side as u32);
                store_kept(crossing, meets_box, &mut self.crossings[side], kept);
                store_kept(spacing, meets_box, &mut self.spacings[side], kept);
            }
            store_kept(places, meets_box, &mut self.places, kept);
            store_kept(entry, meets_box, &mut self.entries, kept);
            kept += meets_box.to_bitmask().count_ones() as usize;
        }
        self.count = kept;
    }

    /// Takes each ray through some more rows. It then moves to the list of those that have stopped, or is dropped if it has
    /// left the box, or else stays.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, view: &ChunkView, rows: &CellRows, steps: usize) {
        let [u, v] = &view.sides;
        let first_row = (v.low as u32) << V_SHIFT | u.low as u32;
        let last_row = S::u32s::splat(simd, (v.high as u32 - 1) << V_SHIFT | (u.high as u32 - 1));
        let mut kept = 0;
        let mut stop_count = self.stop_count;
        for first in (0..self.count).step_by(S::u32s::LEN) {
            let mut places: S::u32s = load(simd, &self.places, first);
            let mut entry: S::f32s = load(simd, &self.entries, first);
            let mut u_crossing: S::f32s = load(simd, &self.crossings[0], first);
            let mut v_crossing: S::f32s = load(simd, &self.crossings[1], first);
            let u_spacing: S::f32s = load(simd, &self.spacings[0], first);
            let v_spacing: S::f32s = load(simd, &self.spacings[1], first);
            let u_step = signum::<S>(u_spacing);
            let v_step = signum::<S>(v_spacing) << V_SHIFT;

            let mut is_going = lanes_before(simd, self.count - first);
            let mut has_stopped = S::mask32s::splat(simd, false);
            let mut stop_places = places;
            let mut stop_bits = places;
            for _ in 0..steps {
                let row_numbers = cell_of::<S>(places, 1) * CHUNK_SIDE + cell_of::<S>(places, 0);
                let solid = S::u32s::from_fn(simd, |lane| rows.bits[row_numbers[lane] as usize % ROW_COUNT]);
                let exit = u_crossing.min(v_crossing);
                let passed =
                    cells_from::<S>(entry - view.margin) & !(cells_from::<S>(exit + view.margin) << 1);
                let is_at_corner = (u_crossing - v_crossing).abs().simd_lt(view.margin);
                let stops = is_going & ((solid & passed).simd_ne(0) | is_at_corner);
                stop_places = stops.select(places, stop_places);
                stop_bits = stops.select(solid & passed, stop_bits);
                has_stopped |= stops;

                let crosses_u = u_crossing.simd_lt(v_crossing);
                places += crosses_u.select(u_step, v_step);
                u_crossing = crosses_u.select(u_crossing + u_spacing.abs(), u_crossing);
                v_crossing = crosses_u.select(v_crossing, v_crossing + v_spacing.abs());
                entry = exit;
                let is_within_sides = (((places - first_row) | (last_row - places)) & SIGN_BITS).simd_eq(0);
                is_going = (is_going ^ stops) & is_within_sides & exit.simd_lt(view.last_w + view.margin);
            }

            store_kept(stop_places, has_stopped, &mut self.stop_places, stop_count);
            store_kept(stop_bits, has_stopped, &mut self.stop_bits, stop_count);
            stop_count += has_stopped.to_bitmask().count_ones() as usize;
            store_kept(places, is_going, &mut self.places, kept);
            store_kept(entry, is_going, &mut self.entries, kept);
            store_kept(u_crossing, is_going, &mut self.crossings[0], kept);
            store_kept(v_crossing, is_going, &mut self.crossings[1], kept);
            store_kept(u_spacing, is_going, &mut self.spacings[0], kept);
            store_kept(v_spacing, is_going, &mut self.spacings[1], kept);
            kept += is_going.to_bitmask().count_ones() as usize;
        }
        self.count = kept;
        self.stop_count = stop_count;
    }

    /// Tests each ray that has stopped against its cell, as `ray_aabb` would, and finds the face by which it enters.
    #[inline(always)]
    fn find_faces<S: Simd>(&mut self, simd: S, view: &ChunkView) {
        for first in (0..self.stop_count).step_by(S::u32s::LEN) {
            let places: S::u32s = load(simd, &self.stop_places, first);
            let bits: S::u32s = load(simd, &self.stop_bits, first);
            let first_bit = bits & (!bits + 1);
            // The exponent of a power of two is the number of its bit.
            let exponent = (to_float::<S>(first_bit).to_bits() >> 23) & 0xff;
            let w = to_float::<S>(exponent - 127);

            let plane = w * view.sign + view.near_side;
            let inverse = view.directions(simd, &view.along, places).recip();
            let mut entry = (plane - view.along.eye) * inverse;
            let mut exit = (plane + view.sign - view.along.eye) * inverse;
            let mut codes = plane_codes::<S>(plane) | hit_code(0, view.direction() ^ 1, 0);
            let mut is_sure = bits.simd_ne(0);
            for (side, axis) in view.sides.iter().enumerate() {
                let low_plane = to_float::<S>(cell_of::<S>(places, side)) + axis.corner;
                let high_plane = low_plane + 1.0;
                let inverse = view.directions(simd, axis, places).recip();
                let to_low = (low_plane - axis.eye) * inverse;
                let to_high = (high_plane - axis.eye) * inverse;
                let low_codes = plane_codes::<S>(low_plane) | hit_code(0, 2 * axis.number + 1, 0);
                let high_codes = plane_codes::<S>(high_plane) | hit_code(0, 2 * axis.number, 0);

                let slab_entry = to_low.min(to_high);
                let slab_codes = inverse.simd_gt(0.0).select(low_codes, high_codes);
                is_sure &= !slab_entry.simd_eq(entry);
                codes = slab_entry.simd_gt(entry).select(slab_codes, codes);
                entry = entry.max(slab_entry);
                exit = exit.min(to_low.max(to_high));
            }
            is_sure &= entry.simd_lt(exit);
            store(is_sure.select(codes, S::u32s::splat(simd, IN_DOUBT)), &mut self.stop_codes, first);
            store(first_bit, &mut self.stop_bits, first);
        }
    }

    /// Closes the rays that have stopped, and empties their list.
    #[simd]
    #[inline(never)]
    fn close<S: Simd>(
        &mut self,
        simd: S,
        instance: &VoxelInstance,
        rect: &Rect,
        rows: &CellRows,
        rays: &mut OpenRays,
        strip: &mut Strip,
    ) {
        let count = self.stop_count.min(MAX_RAYS);
        for index in 0..count {
            let place = self.stop_places[index] as usize;
            let x = rect.columns.start + (place >> COLUMN_SHIFT);
            let y = rect.rows.start + (place >> ROW_SHIFT) % MAX_RECT_SIDE;
            self.stop_places[index] = pack_pixel(x, y);
            if self.stop_codes[index] == IN_DOUBT {
                self.stop_codes[index] = single_ray::trace(simd, instance, x, y, &mut strip.trace.work);
            } else {
                let row = (place >> V_SHIFT) % SIDE * SIDE + place % SIDE;
                self.stop_codes[index] |= u32::from(rows.number(row, self.stop_bits[index]));
            }
        }
        rays.close_each(instance, &self.stop_places[..count], &self.stop_codes[..count], strip);
        strip.trace.work.leaves += self.stop_count;
        self.stop_count = 0;
    }
}

/// The `u` of some `places` if `side` is 0, and their `v` if it is 1.
#[inline(always)]
fn cell_of<S: Simd>(places: S::u32s, side: usize) -> S::u32s {
    (places >> (V_SHIFT * side as u32)) & (CHUNK_SIDE - 1)
}

/// A bit for the cell of a row that holds `w`, and for each after it. A `w` outside the row counts as its nearer end.
#[inline(always)]
fn cells_from<S: Simd>(w: S::f32s) -> S::u32s {
    let cells: S::i32s = w.max(0.0).min(SIDE as f32 - 1.0).to_int();
    ones_from::<S, S::f32s, _>(cells).cast_unsigned()
}

/// 1 for each positive lane, and -1 in two's complement for each negative one.
#[inline(always)]
fn signum<S: Simd>(values: S::f32s) -> S::u32s {
    (values.to_bits().cast_signed() >> 31).cast_unsigned() | 1
}

/// Converts numbers as if they were signed, which is faster.
#[inline(always)]
fn to_float<S: Simd>(numbers: S::u32s) -> S::f32s {
    numbers.cast_signed().to_float()
}

/// The first `count` lanes.
#[inline(always)]
fn lanes_before<S: Simd>(simd: S, count: usize) -> S::mask32s {
    lane_numbers(simd).simd_lt(count as i32)
}
