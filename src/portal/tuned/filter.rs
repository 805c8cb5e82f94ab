//! Rejecting walls sixteen at a time, before the exact tests see them.
//!
//! The tests here are in floats, with a margin for rounding. They may keep a wall that is not needed, but never reject
//! one that is, so they change no picture. Among 40 mirrored pillars, the walk is about twice as fast for them.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec2;

use crate::map::Map;
use crate::portal::rays::{ProjectedWall, Rays};

/// Rounding changes each result here by less than this share of the numbers that went into it.
const MARGIN: f32 = 1.0 / (1 << 20) as f32;

/// The wedge of the plan that the rays of a strip cover.
#[derive(Default)]
pub struct Wedge {
    eye: Vec2,
    first_ray: Vec2,
    last_ray: Vec2,
}

impl Wedge {
    pub fn new(rays: &Rays, columns: &Range<usize>) -> Self {
        let first_ray = rays.at(columns.start).as_vec2();
        let last_ray = rays.at(columns.end - 1).as_vec2();
        Self { eye: rays.eye.as_vec2(), first_ray, last_ray }
    }

    /// A bit for each of up to 64 walls of a region, from number `first`, that may face the eye and meet a ray.
    /// `rays.rs` has the formulas.
    #[simd]
    #[inline(never)]
    pub fn walls_in_view<S: Simd>(&self, simd: S, map: &Map, region: usize, walls: Range<usize>) -> u64 {
        let mut bits = 0;
        for first in walls.clone().step_by(16) {
            let [left_x, left_y, right_x, right_y] = map.regions.sixteen_ends(region, first);
            let left = [
                f32x16::from_slice(simd, left_x) - self.eye.x,
                f32x16::from_slice(simd, left_y) - self.eye.y,
            ];
            let right = [
                f32x16::from_slice(simd, right_x) - self.eye.x,
                f32x16::from_slice(simd, right_y) - self.eye.y,
            ];
            let first_ray = [f32x16::splat(simd, self.first_ray.x), f32x16::splat(simd, self.first_ray.y)];
            let last_ray = [f32x16::splat(simd, self.last_ray.x), f32x16::splat(simd, self.last_ray.y)];

            let past_left_end = greatest_cross(first_ray, left).max(greatest_cross(last_ray, left));
            let short_of_right_end = greatest_cross(right, first_ray).max(greatest_cross(right, last_ray));
            let least = greatest_cross(right, left).min(past_left_end).min(short_of_right_end);
            bits |= least.simd_ge(0.0).to_bitmask() << (first - walls.start);
        }
        bits & u64::MAX >> (64 - walls.len())
    }
}

/// A number that the exact cross product `a×b` is not above.
#[inline(always)]
fn greatest_cross<S: Simd>([a_x, a_y]: [f32x16<S>; 2], [b_x, b_y]: [f32x16<S>; 2]) -> f32x16<S> {
    let added = a_x * b_y;
    let subtracted = a_y * b_x;
    added - subtracted + added.abs() * MARGIN
}

/// A wall's 1 / depth across some columns, in floats.
#[derive(Clone, Copy)]
pub struct DepthLine {
    /// The first and the last of those columns.
    first: f32,
    last: f32,
    at_first: f32,
    /// What each column adds.
    step: f32,
    /// The exact value is within this of what the line gives.
    error: f32,
}

impl DepthLine {
    /// A line that is nearer than any wall.
    pub const AT_EYE: Self = Self { first: 0.0, last: 0.0, at_first: f32::MAX, step: 0.0, error: 0.0 };

    #[inline]
    pub fn new(wall: &ProjectedWall, columns: Range<usize>) -> Self {
        let scale = (wall.determinant as f32).recip();
        let at_first = wall.inv_depth.at(columns.start) as f32 * scale;
        let step = wall.inv_depth.step as f32 * scale;
        let first = columns.start as i32 as f32;
        let last = (columns.end - 1) as i32 as f32;
        let error = (at_first.abs() + step.abs() * (last - first)) * MARGIN;
        Self { first, last, at_first, step, error }
    }

    fn at_last(&self) -> f32 {
        self.at_first + self.step * (self.last - self.first)
    }

    /// The wall's 1 / depth is nowhere greater than this.
    pub fn nearest(&self) -> f32 {
        self.at_first.max(self.at_last()) + self.error
    }

    /// The wall's 1 / depth is nowhere less than this.
    pub fn farthest(&self) -> f32 {
        self.at_first.min(self.at_last()) - self.error
    }
}

/// The fields of the [`DepthLine`]s of up to sixteen walls.
#[derive(Clone)]
pub struct DepthLines {
    first: [f32; 16],
    last: [f32; 16],
    at_first: [f32; 16],
    step: [f32; 16],
    error: [f32; 16],
}

impl DepthLines {
    /// Lanes that cover no column.
    pub const EMPTY: Self =
        Self { first: [0.0; 16], last: [-1.0; 16], at_first: [0.0; 16], step: [0.0; 16], error: [0.0; 16] };

    pub fn set(&mut self, lane: usize, line: &DepthLine) {
        self.first[lane] = line.first;
        self.last[lane] = line.last;
        self.at_first[lane] = line.at_first;
        self.step[lane] = line.step;
        self.error[lane] = line.error;
    }

    /// Compares the walls with the `entry` of some `columns`, and returns two bounds of 1 / depth for each.
    ///
    /// The first is a value that the wall is nowhere nearer than in those columns. It is negative if the wall has none of
    /// them, or is before the entry. The second is a value that each column's next wall is at least as near as. It is
    /// known only if the wall is beyond the entry in every column, and is otherwise 0.
    #[inline(always)]
    pub fn bounds<S: Simd>(&self, simd: S, entry: &DepthLine, columns: &Range<usize>) -> [f32x16<S>; 2] {
        let first_column = columns.start as i32 as f32;
        let last_column = (columns.end - 1) as i32 as f32;
        let first = f32x16::load_array_ref(simd, &self.first);
        let left = first.max(first_column);
        let right = f32x16::load_array_ref(simd, &self.last).min(last_column);

        let at_first = f32x16::load_array_ref(simd, &self.at_first);
        let step = f32x16::load_array_ref(simd, &self.step);
        let error = f32x16::load_array_ref(simd, &self.error);
        let at_left = (left - first) * step + at_first;
        let at_right = (right - first) * step + at_first;
        let nearer_at_left = at_left - ((left - entry.first) * entry.step + entry.at_first);
        let nearer_at_right = at_right - ((right - entry.first) * entry.step + entry.at_first);
        let both_errors = error + entry.error;

        let may_be_next = left.simd_le(right) & nearer_at_left.min(nearer_at_right).simd_le(both_errors);
        let is_beyond = nearer_at_left.max(nearer_at_right).simd_lt(-both_errors);
        let has_all_columns = (right - left).simd_eq(last_column - first_column);
        let nearest = may_be_next.select(at_left.max(at_right) + error, f32x16::splat(simd, -1.0));
        let limit =
            (is_beyond & has_all_columns).select(at_left.min(at_right) - error, f32x16::splat(simd, 0.0));
        [nearest, limit]
    }
}
