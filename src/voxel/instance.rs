//! One placed copy of a voxel model, as the camera sees it in one frame.

use glam::{Affine3A, Mat3, Vec3};

use super::octree::Octree;
use crate::light::{Lighting, Paint};
use crate::palette::Colormap;
use crate::view::{CameraView, Projection};

/// The depth given to a voxel that the eye is inside.
pub const MIN_DEPTH: f32 = 1e-6;

/// A bound on the rounding error of a ray's direction, as a fraction of its length.
const DIRECTION_ERROR: f32 = 2e-6;

/// A value for each face direction: +x, -x, +y, -y, +z, -z.
pub type ByFace = [f32; 6];

/// A volume with the transforms and the lighting that drawing it needs. Model space is measured in cells.
pub struct VoxelInstance<'a> {
    pub(super) tree: &'a Octree,
    pub(super) colormap: &'a Colormap,
    /// In true colour, this takes the place of the colormap.
    pub(super) paint: Option<Paint<'a>>,
    pub(super) lighting: Lighting<'a>,
    /// The camera's position in model space.
    pub(super) eye: Vec3,
    /// The transform from an offset from the eye, in model space, to clip space: the linear part of the [`Projection`].
    pub(super) to_clip: Mat3,
    /// The transform from a pixel's `(x, y, 1)` to the direction of the ray through its centre, in model space.
    pub(super) rays: Mat3,
    /// The transform from an offset from the eye, in model space, to a point in world space.
    pub(super) to_world: Affine3A,
    /// Each face's unit normal in world space, as `[axis][face]`.
    pub(super) normals: [ByFace; 3],
    /// Each face's ambient and diffuse sunlight, from 0 to 1.
    pub(super) diffuse: ByFace,
    /// Each face's shade, if it is in white light that does not diminish.
    pub(super) constant_shades: Option<ByFace>,
    /// The world length of a cell along each of the model's axes.
    pub(super) cell_size: Vec3,
    /// The largest rounding error between a ray and its projection, in pixels.
    pub(super) slack: f32,
}

impl<'a> VoxelInstance<'a> {
    pub fn new(
        tree: &'a Octree,
        colormap: &'a Colormap,
        paint: Option<Paint<'a>>,
        to_world: &Affine3A,
        view: &CameraView,
        lighting: Lighting<'a>,
    ) -> Self {
        let rotation_and_scale = Mat3::from(to_world.matrix3);
        let to_model = rotation_and_scale.as_dmat3().inverse();
        let to_eye = view.eye.as_dvec3() - to_world.translation.as_dvec3();
        // The prop's position is the middle of the model's base, but cells are counted from a corner.
        let eye = to_model * to_eye + tree.base().as_dvec3();

        // The projection takes a direction to a point on the screen, so its inverse takes a point to a direction. Adding
        // half a column and half a row aims each ray at the centre of its pixel.
        let to_clip = Mat3::from(Projection::new(view, to_world).0.matrix3);
        let mut rays = to_clip.as_dmat3().inverse();
        rays.z_axis += (rays.x_axis + rays.y_axis) / 2.0;

        // Each row of `to_model` is at right angles to the faces on one axis, however the model is scaled.
        let [x, y, z] = [0, 1, 2].map(|axis| to_model.row(axis).normalize_or_zero().as_vec3());
        let normals = [x, -x, y, -y, z, -z];
        let diffuse = normals.map(|normal| lighting.diffuse(normal));
        let mut constant_shades = None;
        if lighting.base_shade == 0.0 && paint.is_none() {
            constant_shades = Some(diffuse.map(|sunlight| lighting.shades(sunlight, Vec3::ZERO, 0.0).x));
        }

        Self {
            tree,
            colormap,
            paint,
            lighting,
            eye: eye.as_vec3(),
            to_clip,
            rays: rays.as_mat3(),
            to_world: Affine3A::from_mat3_translation(rotation_and_scale, view.eye),
            normals: [0, 1, 2].map(|axis| normals.map(|normal| normal[axis])),
            diffuse,
            constant_shades,
            cell_size: Vec3::from([0, 1, 2].map(|axis| rotation_and_scale.col(axis).length())),
            slack: Projection::SLACK + view.focal.max_element() * DIRECTION_ERROR,
        }
    }

    /// The direction of the ray through pixel `(x, y)`, in model space. It is `rays * (x, y, 1)`.
    #[inline]
    pub(super) fn ray_direction(&self, x: usize, y: usize) -> Vec3 {
        self.rays.z_axis + self.rays.x_axis * x as i32 as f32 + self.rays.y_axis * y as i32 as f32
    }

    /// A face's unit normal in world space.
    pub(super) fn normal(&self, face: usize) -> Vec3 {
        let [x, y, z] = &self.normals;
        Vec3::new(x[face], y[face], z[face])
    }
}
