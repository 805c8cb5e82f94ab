//! The bounding rectangles of eight boxes on the screen.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::boxes::BoxesX8;
use crate::math::Rect;
use crate::math::tuned::Vec3x8;
use crate::voxel::instance::VoxelInstance;

/// A corner is **close** if its depth is under this fraction of its box's distance. It cannot be projected accurately.
const CLOSE_FRACTION: f32 = 1.0 / 16.0;

/// Conservative screen rectangles: one may be too large, which only costs time, but never too small.
pub struct ScreenRects {
    left: [i32; 8],
    right: [i32; 8],
    top: [i32; 8],
    bottom: [i32; 8],
    /// A bit for each rectangle that holds a pixel.
    pub not_empty: u8,
}

impl ScreenRects {
    /// Projects the boxes, and clips their rectangles to `window`.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, instance: &VoxelInstance, boxes: BoxesX8<S>, window: &Rect) -> Self {
        let BoxesX8 { low, high } = boxes;
        // A corner in clip space is a sum of three terms, each from one of the box's two ends along an axis.
        let x_axis = Vec3x8::splat(simd, instance.to_clip.x_axis);
        let y_axis = Vec3x8::splat(simd, instance.to_clip.y_axis);
        let z_axis = Vec3x8::splat(simd, instance.to_clip.z_axis);
        let x_terms = [x_axis * low.x, x_axis * high.x];
        let y_terms = [y_axis * low.y, y_axis * high.y];
        let z_terms = [z_axis * low.z, z_axis * high.z];
        let mut corners = [low; 8];
        for (index, corner) in corners.iter_mut().enumerate() {
            *corner = x_terms[index & 1] + y_terms[(index >> 1) & 1] + z_terms[index >> 2];
        }

        let farthest = Vec3x8 { x: high.x.max(-low.x), y: high.y.max(-low.y), z: high.z.max(-low.z) };
        let distance = farthest.dot(Vec3x8::splat(simd, instance.cell_size));
        let close_depth = distance * CLOSE_FRACTION;
        let least_depth =
            x_terms[0].z.min(x_terms[1].z) + y_terms[0].z.min(y_terms[1].z) + z_terms[0].z.min(z_terms[1].z);
        let has_close_corner = least_depth.simd_le(close_depth).any_true();

        let mut across = ScreenExtents::empty(simd);
        let mut down = ScreenExtents::empty(simd);
        let mut is_outside = mask32x8::splat(simd, false);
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

        let left = first_pixel_past(across.start);
        let right = first_pixel_past(across.end);
        let top = first_pixel_past(down.start);
        let bottom = first_pixel_past(down.end);
        let has_pixels = is_part_of(left, right, &window.columns) & is_part_of(top, bottom, &window.rows);
        Self {
            left: left.to_array(),
            right: right.to_array(),
            top: top.to_array(),
            bottom: bottom.to_array(),
            not_empty: (has_pixels & !is_outside).to_bitmask() as u8,
        }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Rect {
        let lane = lane % 8;
        Rect {
            columns: self.left[lane] as usize..self.right[lane] as usize,
            rows: self.top[lane] as usize..self.bottom[lane] as usize,
        }
    }
}

/// Adding a half and truncating finds the first pixel whose centre is past an edge.
#[inline(always)]
fn first_pixel_past<S: Simd>(edges: f32x8<S>) -> i32x8<S> {
    (edges + 0.5).to_int()
}

/// Whether `start..end` is a part of `pixels`, and not an empty one. An end that came from NaN fails this.
#[inline(always)]
fn is_part_of<S: Simd>(start: i32x8<S>, end: i32x8<S>, pixels: &Range<usize>) -> mask32x8<S> {
    start.simd_lt(end) & start.simd_ge(pixels.start as i32) & end.simd_le(pixels.end as i32)
}

/// How far eight boxes reach along one axis of the screen, in pixels.
struct ScreenExtents<S: Simd> {
    start: f32x8<S>,
    end: f32x8<S>,
}

impl<S: Simd> ScreenExtents<S> {
    #[inline(always)]
    fn empty(simd: S) -> Self {
        Self { start: f32x8::splat(simd, f32::INFINITY), end: f32x8::splat(simd, f32::NEG_INFINITY) }
    }

    #[inline(always)]
    fn include(&mut self, positions: f32x8<S>) {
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

/// The corners of eight boxes, of which some are close.
struct CloseCorners<S: Simd> {
    /// The corners in clip space.
    corners: [Vec3x8<S>; 8],
    /// A corner is close if it is no deeper than this.
    close_depth: f32x8<S>,
    /// The largest rounding error in a corner's distance from a plane through the eye.
    tolerance: f32x8<S>,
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
    ) -> mask32x8<S> {
        // Start with only the corners that can be projected.
        for corner in &self.corners {
            let position = (if axis == 0 { corner.x } else { corner.y }) * corner.z.recip();
            let is_ahead = corner.z.simd_gt(self.close_depth);
            extents.start = is_ahead.select(extents.start.min(position), extents.start);
            extents.end = is_ahead.select(extents.end.max(position), extents.end);
        }
        extents.widen_and_clip(slack, pixels);

        // Each end of an extent is a plane through the eye. It holds only if the close corners are on its inner side too.
        let window_start = f32x8::splat(simd, pixels.start as i32 as f32);
        let window_end = f32x8::splat(simd, pixels.end as i32 as f32);
        let mut is_before_window = mask32x8::splat(simd, true);
        let mut is_after_window = mask32x8::splat(simd, true);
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
