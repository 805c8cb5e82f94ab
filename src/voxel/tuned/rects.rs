//! The bounding rectangles of some boxes on the screen.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::boxes::{BoxLanes, BoxList, ByBox, MAX_BOXES};
use crate::math::Rect;
use crate::math::tuned::{Vec3s, store};
use crate::voxel::instance::VoxelInstance;

/// A corner is **close** if its depth is under this fraction of its box's distance. It cannot be projected accurately.
const CLOSE_FRACTION: f32 = 1.0 / 16.0;

/// Conservative screen rectangles: one may be too large, which only costs time, but never too small.
#[repr(C, align(64))]
pub struct ScreenRects {
    left: ByBox<u32>,
    right: ByBox<u32>,
    top: ByBox<u32>,
    bottom: ByBox<u32>,
    /// A bit for each rectangle that holds a pixel.
    pub not_empty: u64,
}

impl ScreenRects {
    /// Projects the boxes, and clips their rectangles to `window`.
    #[simd]
    #[inline(never)]
    pub fn new<S: Simd>(simd: S, instance: &VoxelInstance, boxes: &BoxList, window: &Rect) -> Self {
        let mut rects = Self { left: [0; _], right: [0; _], top: [0; _], bottom: [0; _], not_empty: 0 };
        for first in (0..boxes.count.min(MAX_BOXES)).step_by(S::f32s::LEN) {
            rects.project(simd, instance, boxes, first, window);
        }
        rects
    }

    /// Projects one vector of boxes, from the one at index `first`.
    #[inline(always)]
    fn project<S: Simd>(
        &mut self,
        simd: S,
        instance: &VoxelInstance,
        boxes: &BoxList,
        first: usize,
        window: &Rect,
    ) {
        let BoxLanes { low, high, .. } = boxes.unpack(simd, first, instance.eye);
        // A corner in clip space is a sum of three terms, each from one of the box's two ends along an axis.
        let x_axis = Vec3s::<S>::splat(simd, instance.to_clip.x_axis);
        let y_axis = Vec3s::<S>::splat(simd, instance.to_clip.y_axis);
        let z_axis = Vec3s::<S>::splat(simd, instance.to_clip.z_axis);
        let x_terms = [x_axis * low.x, x_axis * high.x];
        let y_terms = [y_axis * low.y, y_axis * high.y];
        let z_terms = [z_axis * low.z, z_axis * high.z];
        let mut corners = [low; 8];
        for (index, corner) in corners.iter_mut().enumerate() {
            *corner = x_terms[index & 1] + y_terms[(index >> 1) & 1] + z_terms[index >> 2];
        }

        let farthest = Vec3s::<S> { x: high.x.max(-low.x), y: high.y.max(-low.y), z: high.z.max(-low.z) };
        let distance = farthest.dot(Vec3s::<S>::splat(simd, instance.cell_size));
        let close_depth = distance * CLOSE_FRACTION;
        let least_depth =
            x_terms[0].z.min(x_terms[1].z) + y_terms[0].z.min(y_terms[1].z) + z_terms[0].z.min(z_terms[1].z);
        let is_in_use = (1 << (boxes.count - first).min(S::f32s::LEN)) - 1;
        let has_close_corner = least_depth.simd_le(close_depth).to_bitmask() & is_in_use != 0;

        let mut across = ScreenExtents::empty(simd);
        let mut down = ScreenExtents::empty(simd);
        let mut is_outside = S::mask32s::splat(simd, false);
        if has_close_corner {
            let close = CloseCorners {
                corners,
                close_depth,
                tolerance: distance * (instance.slack * CLOSE_FRACTION),
            };
            is_outside |= close.find_extents(simd, 0, instance.slack, &window.columns, &mut across);
            is_outside |= close.find_extents(simd, 1, instance.slack, &window.rows, &mut down);
        } else {
            for corner in corners {
                let inv_depth = corner.z.recip();
                across.include(corner.x * inv_depth);
                down.include(corner.y * inv_depth);
            }
            across.widen_and_clip(instance.slack, &window.columns);
            down.widen_and_clip(instance.slack, &window.rows);
        }

        let left = first_pixel_past::<S>(across.start);
        let right = first_pixel_past::<S>(across.end);
        let top = first_pixel_past::<S>(down.start);
        let bottom = first_pixel_past::<S>(down.end);
        let has_pixels =
            is_part_of::<S>(left, right, &window.columns) & is_part_of::<S>(top, bottom, &window.rows);

        store(left.cast_unsigned(), &mut self.left, first);
        store(right.cast_unsigned(), &mut self.right, first);
        store(top.cast_unsigned(), &mut self.top, first);
        store(bottom.cast_unsigned(), &mut self.bottom, first);
        self.not_empty |= ((has_pixels & !is_outside).to_bitmask() & is_in_use) << first;
    }

    #[inline(always)]
    pub fn of_box(&self, index: usize) -> Rect {
        let index = index % MAX_BOXES;
        Rect {
            columns: self.left[index] as usize..self.right[index] as usize,
            rows: self.top[index] as usize..self.bottom[index] as usize,
        }
    }
}

/// Adding a half and truncating finds the first pixel whose centre is past an edge.
#[inline(always)]
fn first_pixel_past<S: Simd>(edges: S::f32s) -> S::i32s {
    (edges + 0.5).to_int()
}

/// Whether `start..end` is a part of `pixels`, and not an empty one. An end that came from NaN fails this.
#[inline(always)]
fn is_part_of<S: Simd>(start: S::i32s, end: S::i32s, pixels: &Range<usize>) -> S::mask32s {
    start.simd_lt(end) & start.simd_ge(pixels.start as i32) & end.simd_le(pixels.end as i32)
}

/// How far some boxes reach along one axis of the screen, in pixels.
struct ScreenExtents<S: Simd> {
    start: S::f32s,
    end: S::f32s,
}

impl<S: Simd> ScreenExtents<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        Self { start: S::f32s::splat(simd, f32::INFINITY), end: S::f32s::splat(simd, f32::NEG_INFINITY) }
    }

    #[inline(always)]
    fn include(&mut self, positions: S::f32s) {
        self.start = self.start.min(positions);
        self.end = self.end.max(positions);
    }

    #[inline(always)]
    fn widen_and_clip(&mut self, slack: f32, pixels: &Range<usize>) {
        let window_start = pixels.start as i32 as f32;
        let window_end = pixels.end as i32 as f32;
        self.start = (self.start - slack).max(window_start).min(window_end);
        self.end = (self.end + slack).min(window_end).max(window_start);
    }
}

/// The corners of a vector of boxes, of which some are close.
struct CloseCorners<S: Simd> {
    /// The corners in clip space.
    corners: [Vec3s<S>; 8],
    /// A corner is close if it is no deeper than this.
    close_depth: S::f32s,
    /// The largest rounding error in a corner's distance from a plane through the eye.
    tolerance: S::f32s,
}

impl<S: Simd> CloseCorners<S> {
    /// Finds the `extents` along screen axis 0 or 1. Returns the boxes that are wholly to one side of the `pixels`.
    #[inline(always)]
    fn find_extents(
        &self,
        simd: S,
        axis: usize,
        slack: f32,
        pixels: &Range<usize>,
        extents: &mut ScreenExtents<S>,
    ) -> S::mask32s {
        // Start with only the corners that can be projected.
        for corner in &self.corners {
            let position = (if axis == 0 { corner.x } else { corner.y }) * corner.z.recip();
            let is_ahead = corner.z.simd_gt(self.close_depth);
            extents.start = is_ahead.select(extents.start.min(position), extents.start);
            extents.end = is_ahead.select(extents.end.max(position), extents.end);
        }
        extents.widen_and_clip(slack, pixels);

        // Each end of an extent is a plane through the eye. It holds only if the close corners are on its inner side too.
        let window_start = S::f32s::splat(simd, pixels.start as i32 as f32);
        let window_end = S::f32s::splat(simd, pixels.end as i32 as f32);
        let mut is_before_window = S::mask32s::splat(simd, true);
        let mut is_after_window = S::mask32s::splat(simd, true);
        for corner in &self.corners {
            let undivided = if axis == 0 { corner.x } else { corner.y };
            let depth = corner.z;
            let is_close = depth.simd_le(self.close_depth);
            let is_before_start = (undivided - extents.start * depth).simd_lt(self.tolerance);
            let is_after_end = (extents.end * depth - undivided).simd_lt(self.tolerance);
            extents.start = (is_close & is_before_start).select(window_start, extents.start);
            extents.end = (is_close & is_after_end).select(window_end, extents.end);
            is_before_window &= (window_start * depth - undivided).simd_gt(self.tolerance);
            is_after_window &= (undivided - window_end * depth).simd_gt(self.tolerance);
        }
        is_before_window | is_after_window
    }
}
