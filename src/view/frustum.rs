//! Frustum culling. The frustum is the pyramid of space that a rectangle of pixels shows.
//!
//! Four planes run through the eye and the rectangle's edges, and a fifth faces
//! forward. A sphere wholly outside any one of them cannot be seen. The test
//! is not exact, since a sphere beside a corner passes, but it never rejects
//! what is visible.

use std::ops::Range;

use glam::Vec3;

use super::camera::CameraView;
use crate::math::Sphere;

#[derive(Clone, Copy, Debug)]
pub struct Frustum {
    eye: Vec3,
    /// The unit normals of the left, right, top, bottom and front planes. They point inwards.
    normals: [[f32; 3]; 5],
}

impl Frustum {
    /// The frustum of some columns of the view, from the top row to the bottom one.
    ///
    /// The planes pass half a pixel outside the outermost pixel centres, which
    /// is far more than rounding can move a sphere.
    pub fn new(view: &CameraView, columns: Range<usize>) -> Self {
        // Each of these is the normal of the plane through the eye and one edge of a column or a row.
        let right_of = |x: usize| view.right * view.focal.x + view.forward * (view.centre.x - x as f32);
        let below = |y: usize| view.forward * (view.centre.y - y as f32) - view.up * view.focal.y;
        let left = right_of(columns.start);
        let right = -right_of(columns.end);
        let top = below(0);
        let bottom = -below(view.height);
        let normals = [left, right, top, bottom, view.forward].map(|normal| normal.normalize().to_array());
        Self { eye: view.eye, normals }
    }

    /// Whether a sphere in world space is wholly outside.
    #[inline]
    pub fn rejects(&self, sphere: Sphere) -> bool {
        is_outside(&self.normals, (sphere.centre - self.eye).into(), sphere.radius)
    }

    /// Whether a sphere is outside at every height. This is right only for a view that is sheared.
    pub fn rejects_on_plan(&self, Sphere { centre, radius }: Sphere) -> bool {
        let [left, right, .., front] = self.normals;
        is_outside(&[left, right, front], (centre - self.eye).into(), radius)
    }
}

/// Whether a sphere is wholly outside one of some planes through the origin.
///
/// A dot product with a unit normal is a signed distance.
#[inline]
pub fn is_outside(normals: &[[f32; 3]], centre: [f32; 3], radius: f32) -> bool {
    normals.iter().any(|&normal| Vec3::from(normal).dot(centre.into()) < -radius)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::Overrides;
    use crate::view::camera::{Camera, Tilt};

    fn rejects(pitch: f32, centre: [f32; 3], radius: f32) -> bool {
        let camera = Camera { pitch, ..Camera::new([0.0; 3], 0.0) };
        let view = CameraView::new(&camera, 200, 200, Tilt::Shear, &Overrides::default());
        Frustum::new(&view, 0..200).rejects(Sphere { centre: centre.into(), radius })
    }

    #[test]
    fn a_sphere_is_kept_until_it_clears_a_plane() {
        // Each of these centres is √2 outside one side of a 90° pyramid.
        for centre in [[10.0, 12.0, 0.0], [10.0, -12.0, 0.0], [10.0, 0.0, 12.0], [10.0, 0.0, -12.0]] {
            assert!(rejects(0.0, centre, 1.4) && !rejects(0.0, centre, 1.43), "{centre:?}");
        }
        assert!(rejects(0.0, [-5.0, 0.0, 0.0], 4.9) && !rejects(0.0, [-5.0, 0.0, 0.0], 5.1));
    }

    #[test]
    fn shear_moves_the_top_and_bottom_planes() {
        assert!(!rejects(45.0, [10.0, 0.0, 19.0], 0.1) && rejects(45.0, [10.0, 0.0, -1.0], 0.1));
    }
}
