//! Projection from model space to the screen, for points and for whole boxes.

use glam::{Affine3A, BVec3, Mat3A, Vec3, Vec3A};

use super::camera::CameraView;
use crate::math::{Aabb, Rect, round_to_pixel};

/// A conservative screen rectangle for a box, and a bound on its nearest depth.
#[derive(Clone, Debug)]
pub struct ScreenBounds {
    pub rect: Rect,
    /// 1 / the least depth. It is infinite if the box reaches the plane of the eye.
    pub inv_depth: f32,
}

/// Takes a model's point to `(x, y, depth)`, where the screen position is `(x, y) / depth`.
#[derive(Clone, Copy, Debug)]
pub struct Projection(pub Affine3A);

impl Projection {
    /// Rounding and snapping move a projected point by less than this many pixels.
    pub const SLACK: f32 = 1.0 / 32.0;
    /// A factor that allows for the rounding of depths interpolated across a thin triangle.
    pub const DEPTH_SLACK: f32 = 1.002;

    pub fn new(view: &CameraView, model_to_world: &Affine3A) -> Self {
        let across = view.right * view.focal.x + view.forward * view.centre.x;
        let down = view.forward * view.centre.y - view.up * view.focal.y;
        let view_matrix = Mat3A::from_cols(across.into(), down.into(), view.forward.into()).transpose();
        // The eye is subtracted first, so that a model far from the origin keeps its precision.
        let translation = view_matrix * (model_to_world.translation - Vec3A::from(view.eye));
        Self(Affine3A { matrix3: view_matrix * model_to_world.matrix3, translation })
    }

    #[inline]
    pub fn depth(&self, point: Vec3) -> f32 {
        self.0.transform_point3a(point.into()).z
    }

    /// The screen bounds of a box, clipped to `window`. They are found without projecting its eight corners.
    ///
    /// If the centre lands at `s`, a corner at offset `o` lands at
    /// `s + (o.xy - s * o.z) / its depth`. The numerator is at most the sum of the largest
    /// contributions of the box's three axes, and the depth is at least that of the nearest corner.
    #[inline(always)]
    pub fn screen_bounds(&self, bounds: Aabb, window: &Rect) -> ScreenBounds {
        /// A box whose least depth is under this fraction of its centre's counts as reaching the eye.
        const LEAST_DEPTH_RATIO: f32 = 1.0 / 1024.0;
        let centre = self.0.transform_point3a(bounds.centre().into());
        let half = bounds.size() / 2.0;
        let matrix = &self.0.matrix3;
        let axes = [matrix.x_axis * half.x, matrix.y_axis * half.y, matrix.z_axis * half.z];
        let nearest = centre.z - (axes[0].abs() + axes[1].abs() + axes[2].abs()).z;
        if nearest <= centre.z.abs() * LEAST_DEPTH_RATIO {
            return ScreenBounds { rect: window.clone(), inv_depth: f32::INFINITY };
        }

        let on_screen = centre / centre.z;
        let contribution = |axis: Vec3A| (axis - on_screen * axis.z).abs();
        let numerator = contribution(axes[0]) + contribution(axes[1]) + contribution(axes[2]);
        let half_size = numerator / nearest + Self::SLACK;
        let rect = pixels_between(on_screen - half_size, on_screen + half_size);
        ScreenBounds { rect: rect.intersect(window), inv_depth: Self::DEPTH_SLACK / nearest }
    }

    /// Like [`Self::screen_bounds`], but slower, and tight even for a box that reaches behind the eye.
    pub fn clipped_bounds(&self, bounds: Aabb, window: &Rect) -> ScreenBounds {
        /// The depth at which the box is cut off.
        const NEAR: f32 = 1.0 / 64.0;
        /// The pixels that are added on each side, for rounding.
        const MARGIN: f32 = 1.0;
        let corners: [Vec3; 8] =
            std::array::from_fn(|number| self.0.transform_point3(corner_of(bounds, number)));

        // An edge joins two corners whose numbers differ in one bit. A corner that is too near moves along each of its edges.
        let mut projected = Aabb::EMPTY;
        for (number, &from) in corners.iter().enumerate() {
            for bit in [1, 2, 4] {
                let to = corners[number ^ bit];
                let reaches_past_near = from.z.max(to.z) > NEAR;
                if !reaches_past_near {
                    continue;
                }
                let mut end = from;
                if from.z < NEAR {
                    let fraction = (NEAR - from.z) / (to.z - from.z);
                    end = from.lerp(to, fraction).with_z(NEAR);
                }
                let on_screen = (end / end.z).with_z(end.z);
                projected = projected.merge(Aabb { min: on_screen, max: on_screen });
            }
        }
        let rect = pixels_between((projected.min - MARGIN).into(), (projected.max + MARGIN).into());
        ScreenBounds { rect: rect.intersect(window), inv_depth: Self::DEPTH_SLACK / projected.min.z }
    }
}

/// The pixels whose centres are between two points of the screen.
#[inline(always)]
fn pixels_between(low: Vec3A, high: Vec3A) -> Rect {
    let pixel = |position: f32| usize::from(round_to_pixel(position));
    Rect { columns: pixel(low.x)..pixel(high.x), rows: pixel(low.y)..pixel(high.y) }
}

/// One corner of a box. Its `number` has a bit for each axis, which is set for the high side.
fn corner_of(bounds: Aabb, number: usize) -> Vec3 {
    let is_high = BVec3::new(number & 1 != 0, number & 2 != 0, number & 4 != 0);
    Vec3::select(is_high, bounds.max, bounds.min)
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use glam::Quat;

    use super::*;
    use crate::probe::Overrides;
    use crate::view::camera::{Camera, Tilt};

    #[test]
    fn screen_bounds_hold_every_corner() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32());
        let view =
            CameraView::new(&Camera::new([-6.0, 0.5, 0.5], 0.0), 400, 400, Tilt::Turn, &Overrides::default());
        for _ in 0..500 {
            let placement =
                Affine3A::from_rotation_translation(Quat::from_scaled_axis(vector() * 3.0), vector());
            let projection = Projection::new(&view, &placement);
            let bounds = Aabb { min: -vector(), max: vector() };
            let ScreenBounds { rect, inv_depth } =
                projection.screen_bounds(bounds, &Rect { columns: 0..400, rows: 0..400 });
            for corner in 0..8 {
                let point = projection.0.transform_point3(corner_of(bounds, corner));
                let holds = |range: &Range<usize>, position: f32| {
                    (range.start as f32 - 0.5..range.end as f32 + 0.5).contains(&position)
                };
                assert!(holds(&rect.columns, point.x / point.z) && holds(&rect.rows, point.y / point.z));
                assert!(1.0 / point.z <= inv_depth);
            }
        }
    }
}
