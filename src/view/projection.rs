//! Projection from model space to the screen, for points and for whole boxes.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use super::View;
use crate::math::{Aabb, Rect, round_to_pixel};

/// A conservative screen rectangle for a box, and a bound on its nearest depth.
#[derive(Clone, Debug)]
pub struct ScreenBounds {
    pub rect: Rect,
    /// 1 / depth; infinite if the box reaches the plane of the eye.
    pub inv_depth: f32,
}

/// Takes a model's point to `(x, y, depth)`, where the screen position is `(x, y) / depth`.
#[derive(Clone, Copy, Debug)]
pub struct Projection(pub Affine3A);

impl Projection {
    /// Rounding and snapping move a projected point by less than this many pixels.
    pub const SLACK: f32 = 1.0 / 32.0;
    /// Allows for the rounding of depths interpolated across a thin triangle.
    pub const DEPTH_SLACK: f32 = 1.002;

    pub fn new(view: &View, model_to_world: &Affine3A) -> Self {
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
        let centre = self.0.transform_point3a(bounds.centre().into());
        let (half, matrix) = (bounds.size() / 2.0, &self.0.matrix3);
        let axes = [matrix.x_axis * half.x, matrix.y_axis * half.y, matrix.z_axis * half.z];
        let nearest = centre.z - (axes[0].abs() + axes[1].abs() + axes[2].abs()).z;
        if nearest <= centre.z.abs() / 1024.0 {
            return ScreenBounds { rect: window.clone(), inv_depth: f32::INFINITY };
        }
        let screen = centre / centre.z;
        let [a, b, c] = axes.map(|axis| (axis - screen * axis.z).abs());
        let half_size = (a + b + c) / nearest + Self::SLACK;
        let (low, high) = (screen - half_size, screen + half_size);
        let [left, top, right, bottom] = [low.x, low.y, high.x, high.y].map(round_to_pixel).map(usize::from);
        let rect = Rect { columns: left..right, rows: top..bottom };
        ScreenBounds { rect: rect.intersect(window), inv_depth: Self::DEPTH_SLACK / nearest }
    }

    /// Like [`Self::screen_bounds`], but slower, and tight even for a box that reaches behind the eye.
    pub fn clipped_bounds(&self, Aabb { min, max }: Aabb, window: &Rect) -> ScreenBounds {
        const NEAR: f32 = 1.0 / 64.0;
        let corner = |bits: usize| {
            self.0.transform_point3(Vec3::select([1, 2, 4].map(|axis| bits & axis != 0).into(), max, min))
        };
        let corners: [Vec3; 8] = std::array::from_fn(corner);
        // An edge joins two corners whose numbers differ in one bit. A corner that is too near moves along each of its edges.
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [corners[from], corners[from ^ axis]]));
        let ends = edges.filter(|[from, to]| from.z.max(to.z) > NEAR).map(|[from, to]| {
            if from.z < NEAR { from.lerp(to, (NEAR - from.z) / (to.z - from.z)).with_z(NEAR) } else { from }
        });
        let Aabb { min, max } = Aabb::around(ends.map(|end| (end / end.z).with_z(end.z)));
        let [left, top, right, bottom] =
            [min.x - 1.0, min.y - 1.0, max.x + 1.0, max.y + 1.0].map(round_to_pixel).map(usize::from);
        ScreenBounds {
            rect: Rect { columns: left..right, rows: top..bottom }.intersect(window),
            inv_depth: Self::DEPTH_SLACK / min.z,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use glam::{BVec3, Quat};

    use super::*;
    use crate::view::{Camera, Tilt};

    #[test]
    fn screen_bounds_hold_every_corner() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32());
        let view = View::new(&Camera::new([-6.0, 0.5, 0.5], 0.0), 400, 400, Tilt::Turn, &Default::default());
        for _ in 0..500 {
            let placement =
                Affine3A::from_rotation_translation(Quat::from_scaled_axis(vector() * 3.0), vector());
            let (projection, bounds) =
                (Projection::new(&view, &placement), Aabb { min: -vector(), max: vector() });
            let ScreenBounds { rect, inv_depth } =
                projection.screen_bounds(bounds, &Rect { columns: 0..400, rows: 0..400 });
            for corner in 0..8 {
                let far_sides = BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0);
                let point = projection.0.transform_point3(Vec3::select(far_sides, bounds.max, bounds.min));
                let holds = |range: &Range<usize>, at: f32| {
                    (range.start as f32 - 0.5..range.end as f32 + 0.5).contains(&at)
                };
                assert!(holds(&rect.columns, point.x / point.z) && holds(&rect.rows, point.y / point.z));
                assert!(1.0 / point.z <= inv_depth);
            }
        }
    }
}
