//! Shadow volumes: the space that a wall, a step or a face of a slab hides from a point light.
//!
//! That space is bounded by the planes through the light and the face's edges, and by the face's own plane. So a point
//! is in the shadow if it is on the inner side of all of those. `portal/shadow.rs` finds the faces.
//!
//! A volume's edges are exact at any distance, and on a flat surface its shadow is one range of rows in each column.

use glam::{Vec3, Vec4};

/// A convex part of space that a light does not reach. Its points are measured from the light.
#[derive(Clone, Copy, Debug)]
pub struct ShadowVolume {
    /// A point `p` is on the inner side of a plane if `plane · (p, 1)` is not negative.
    pub planes: [Vec4; 5],
}

impl ShadowVolume {
    /// A plane that has every point on its inner side. It fills the places that are not in use.
    const NO_PLANE: Vec4 = Vec4::W;

    /// All of space. [`Self::within`] cuts it down.
    pub const EVERYWHERE: Self = Self { planes: [Self::NO_PLANE; 5] };

    /// The space that is at least a little behind a plane, as seen from the light. So a face does not shadow itself.
    pub fn behind(point: Vec3, normal: Vec3) -> Self {
        /// How far behind the plane the shadow starts.
        const BIAS: f32 = 0.25;
        let away = normal.normalize_or_zero() * normal.dot(point).signum();
        Self::EVERYWHERE.cut(away.extend(-away.dot(point) - BIAS))
    }

    /// The part of the volume that is on the same side as `inside` of the plane through the light and two points.
    pub fn within(self, a: Vec3, b: Vec3, inside: Vec3) -> Self {
        /// Neighbouring volumes overlap by this many units, so that no light leaks between them.
        const OVERLAP: f32 = 1.0 / 64.0;
        let normal = a.cross(b).normalize_or_zero();
        let inwards = normal * normal.dot(inside).signum();
        self.cut(inwards.extend(OVERLAP))
    }

    /// The part of the volume that is on the inner side of one more plane.
    fn cut(mut self, plane: Vec4) -> Self {
        let unused = self.planes.iter().position(|&slot| slot == Self::NO_PLANE);
        self.planes[unused.expect("a volume has at most five planes")] = plane;
        self
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.planes.iter().all(|plane| plane.dot(point.extend(1.0)) >= 0.0)
    }
}
