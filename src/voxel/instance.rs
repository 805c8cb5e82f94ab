//! One placed copy of a voxel model, as the camera sees it in one frame.

use glam::{Affine3A, Mat3, Vec3};

use super::octree::Octree;
use crate::light::Lighting;
use crate::palette::Colormap;
use crate::view::{Projection, View};

/// The depth given to a voxel that the eye is inside.
pub const MIN_DEPTH: f32 = 1e-6;

/// A value for each face direction: +x, -x, +y, -y, +z, -z. Two more pad it to the size of a SIMD vector.
pub type ByFace = [f32; 8];

/// A volume with the transforms and the lighting that drawing it needs. Model space is measured in cells.
pub struct Instance<'a> {
    pub(super) tree: &'a Octree,
    pub(super) colormap: &'a Colormap,
    pub(super) lighting: Lighting<'a>,
    /// The camera's position in model space.
    pub(super) eye: Vec3,
    /// From an offset from the eye, in model space, to clip space: the linear part of the [`Projection`].
    pub(super) to_clip: Mat3,
    /// From a pixel's `(x, y, 1)` to the direction of the ray through its centre, in model space.
    pub(super) rays: Mat3,
    /// From an offset from the eye, in model space, to a point in world space.
    pub(super) to_world: Affine3A,
    /// Each face's unit normal in world space, as `[axis][face]`.
    pub(super) normals: [ByFace; 3],
    /// Each face's ambient and diffuse sunlight, from 0 to 1.
    pub(super) diffuse: ByFace,
    /// Each face's shade, if no point light or light diminishing varies it.
    pub(super) constant_shades: Option<ByFace>,
    /// The world length of a cell along each of the model's axes.
    pub(super) cell_size: Vec3,
    /// The largest rounding error between a ray and its projection, in pixels.
    pub(super) slack: f32,
}

impl<'a> Instance<'a> {
    pub fn new(
        tree: &'a Octree,
        colormap: &'a Colormap,
        to_world: &Affine3A,
        view: &View,
        lighting: Lighting<'a>,
    ) -> Self {
        let to_clip = Mat3::from(Projection::new(view, to_world).0.matrix3);
        let linear = Mat3::from(to_world.matrix3);
        let to_model = linear.as_dmat3().inverse();
        let eye = to_model * (view.eye.as_dvec3() - to_world.translation.as_dvec3()) + tree.base().as_dvec3();
        let mut rays = to_clip.as_dmat3().inverse();
        rays.z_axis += (rays.x_axis + rays.y_axis) / 2.0;
        let [x, y, z] = [0, 1, 2].map(|axis| to_model.row(axis).normalize_or_zero().as_vec3());
        let normals = [x, -x, y, -y, z, -z, z, z];
        let diffuse = normals.map(|normal| lighting.diffuse(normal));
        let is_constant = lighting.base_shade == 0.0 && lighting.lights.is_empty();
        Self {
            tree,
            colormap,
            lighting,
            eye: eye.as_vec3(),
            to_clip,
            rays: rays.as_mat3(),
            to_world: Affine3A::from_mat3_translation(linear, view.eye),
            normals: [0, 1, 2].map(|axis| normals.map(|normal| normal[axis])),
            diffuse,
            constant_shades: is_constant.then(|| diffuse.map(|diffuse| lighting.shade(diffuse, 0.0, 0.0))),
            cell_size: Vec3::from([0, 1, 2].map(|axis| linear.col(axis).length())),
            slack: Projection::SLACK + view.focal.max_element() * 2e-6,
        }
    }

    /// The ray through row 0 of a column.
    #[inline(always)]
    pub(super) fn top_ray(&self, x: usize) -> Vec3 {
        self.rays.z_axis + self.rays.x_axis * x as i32 as f32
    }
}
