//! The voxel ray caster, one ray at a time.
//!
//! A voxel model is a cube. Unless it is all one colour or all empty, it is split into eight smaller cubes, and so are
//! those: that tree is an **octree**. For each pixel, [`draw`] does four things:
//!
//! 1. It makes the pixel's **ray**, in the model's own space. So the model is never transformed, and any rotation and
//!    scale cost nothing.
//! 2. It **descends** the octree, nearest child first, and skips each cube that is empty or that the ray misses. The
//!    first solid cube is the hit.
//! 3. It **lights** the face that was hit, which gives a shade.
//! 4. It writes `colormap[shade][the voxel's colour number]`, an index into the palette, if that passes the z-buffer test.
//!
//! Three other files complete the way from a ray to a pixel's colour:
//!
//! - `voxel/instance.rs` works out the rays, and the sunlight on each face, once for a frame.
//! - `light/shade.rs` turns the light on a point into a shade.
//! - `palette/colours.rs` makes the colormap. In true colour, `light/colour.rs` takes its place.
//!
//! A [`Strip`] is the part of the frame and z-buffer that this thread draws. Its `overrides` and `trace` serve the course
//! and the X-ray views. By default they change nothing, so a first reading can ignore them.

use std::cell::Cell;

use glam::{IVec3, UVec3, Vec3};

use super::instance::{MIN_DEPTH, VoxelInstance};
use super::octree::{Cube, NodeKind, Octree, OctreeNode};
use crate::frame::{Fragment, Strip};
use crate::light::dither;
use crate::math::{Rect, transformed};
use crate::palette::Texel;

/// Casts a ray for every pixel of `window`. `cast` is [`VoxelRay::cast`], unless the switch `voxels=cells` replaces it.
pub fn draw(
    instance: &VoxelInstance,
    window: &Rect,
    strip: &mut Strip,
    cast: impl Fn(&VoxelRay, &Octree) -> Option<VoxelHit>,
) {
    for x in window.columns.clone() {
        for y in window.rows.clone() {
            // The direction advances one world unit along the view axis, so the distance to a hit is also its depth.
            let direction = instance.ray_direction(x, y);
            let ray = VoxelRay::new(instance.eye, direction);
            let hit = cast(&ray, instance.tree);
            if let Some(hit) = hit {
                shade_pixel(instance, direction, hit, x, y, strip);
            }
            strip.trace.add_ray(x, y, ray.cubes_tested.get(), hit.is_some());
        }
    }
}

/// A ray in model space, where a cell (one voxel) is one unit wide.
pub struct VoxelRay {
    pub origin: Vec3,
    pub direction: Vec3,
    /// 1 / direction, for each axis.
    pub inverse: Vec3,
    /// The number of cubes tested so far, which an X-ray view displays.
    pub cubes_tested: Cell<u32>,
}

/// Where a ray meets a [`Volume`](crate::Volume).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VoxelHit {
    /// The coordinates of the solid cell.
    pub cell: [u32; 3],
    /// The cell's colour number.
    pub number: u8,
    /// The outward normal of the face that was hit. Add it to `cell` for the neighbour in front.
    pub normal: [i32; 3],
    /// How far along the ray, in lengths of its direction.
    pub distance: f32,
}

/// A direction's components are at least this large, so that no distance is `0 * infinity`, which is NaN.
pub const MIN_DIRECTION: f32 = 1e-20;

impl VoxelRay {
    #[inline]
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        let direction = direction.map(|part| if part.abs() < MIN_DIRECTION { MIN_DIRECTION } else { part });
        Self { origin, direction, inverse: direction.recip(), cubes_tested: Cell::new(0) }
    }

    /// The first solid cell on the ray.
    pub fn cast(&self, tree: &Octree) -> Option<VoxelHit> {
        self.descend(tree, tree.root, tree.cube())
    }

    /// The first solid cell on the ray within one `cube`, whose contents are `node`.
    fn descend(&self, tree: &Octree, node: OctreeNode, cube: Cube) -> Option<VoxelHit> {
        if node == OctreeNode::EMPTY {
            return None;
        }
        self.cubes_tested.update(|count| count + 1);
        let low = cube.corner.as_vec3();
        let high = cube.upper_corner().as_vec3();
        let distance = ray_aabb(low.into(), high.into(), self.origin.into(), self.inverse.into())?;
        if let NodeKind::Uniform(number) = node.kind() {
            return Some(self.hit(cube, number, distance));
        }

        // The eight children, or octants, are numbered with a bit for each axis, which is set in the upper half. A ray can
        // cross the cube's three middle planes only away from its origin, and each crossing sets one bit of
        // `octant ^ nearest`. So counting that number upwards visits the children from near to far. If child 2 is
        // the nearest, the order is 2, 3, 0, 1, 6, 7, 4, 5.
        let nearest = nearest_octant(cube, self.origin);
        for rank in 0..8 {
            let octant = rank ^ nearest;
            let child = tree.child(node, cube, octant);
            if let Some(hit) = self.descend(tree, child, cube.child(octant)) {
                return Some(hit);
            }
        }
        None
    }

    /// Finds the face and the cell at which the ray enters a solid cube.
    pub fn hit(&self, cube: Cube, number: u8, distance: f32) -> VoxelHit {
        let to_low = (cube.corner.as_vec3() - self.origin) * self.inverse;
        let to_high = (cube.upper_corner().as_vec3() - self.origin) * self.inverse;
        // The face belongs to the slab that the ray enters last. On an edge, x wins over y, and y over z.
        let axis = to_low.min(to_high).max_position();
        let normal = if self.direction[axis] > 0.0 { -IVec3::AXES[axis] } else { IVec3::AXES[axis] };

        let point = self.origin + self.direction * distance;
        let cell = point.as_uvec3().clamp(cube.corner, cube.upper_corner() - 1);
        VoxelHit { cell: cell.into(), number, normal: normal.into(), distance }
    }
}

/// The slab test: the distance at which a ray enters an axis-aligned box, or 0 if it starts inside. The box runs from
/// `low` to `high`, and `inverse` is 1 over each component of the ray's direction.
///
/// A **slab** is the space between two parallel planes, and the box is where three slabs overlap. So the ray is inside
/// the box from its last entry into a slab until its first exit from one. Neighbouring cubes compute the distance to the
/// plane between them from the same numbers, and so no ray can slip between them.
pub fn ray_aabb(low: [f32; 3], high: [f32; 3], origin: [f32; 3], inverse: [f32; 3]) -> Option<f32> {
    let origin = Vec3::from(origin);
    let inverse = Vec3::from(inverse);
    let to_low = (Vec3::from(low) - origin) * inverse;
    let to_high = (Vec3::from(high) - origin) * inverse;
    let entry = to_low.min(to_high).max_element();
    let exit = to_low.max(to_high).min_element();
    if entry <= exit && exit > 0.0 { Some(entry.max(0.0)) } else { None }
}

/// The child that is on the origin's side of all three middle planes. Its number has a bit for each axis, as `zyx`.
#[inline]
pub fn nearest_octant(cube: Cube, origin: Vec3) -> usize {
    let middle = (cube.corner + cube.side / 2).as_ivec3().as_vec3();
    origin.cmpge(middle).bitmask() as usize
}

/// Lights a hit, and writes its colour if it passes the z-buffer test.
fn shade_pixel(
    instance: &VoxelInstance,
    direction: Vec3,
    hit: VoxelHit,
    x: usize,
    y: usize,
    strip: &mut Strip,
) {
    let depth = hit.distance.max(MIN_DEPTH);
    let inv_depth = depth.recip();
    // The faces are numbered, so that each one's sunlight can be looked up. The hit is on the one that faces the eye.
    // Asking where the eye is, and not which way the normal points, also gives a face when the eye is inside a voxel.
    let axis = IVec3::from(hit.normal).abs().max_position();
    let face = face_of(axis, UVec3::from(hit.cell) + 1, instance.eye);

    // Sunlight depends only on the normal, so Lambert's law was applied once for each of the six face directions.
    let sunlight = instance.diffuse[face];
    // Each point light adds `colour * brightness * max(1 - distance / radius, 0)`, times Lambert's cosine, unless the
    // point is in its shadow. They are in world space. `to_world` takes an offset from the eye, and adds the eye's
    // position itself.
    let position = transformed(direction * depth, &instance.to_world);
    let point_light = instance.lighting.lights.on_prop(position, instance.normal(face), strip.overrides);
    // The sector's light level and the depth give a `sector_light` from 0 to 1. The shade of each of red, green and blue
    // is then `31 * max(1 - sunlight * sector_light * tint - point_light, 0)`, so 0 is full light and 31 is darkness.
    let shades = instance.lighting.shades(sunlight, point_light, inv_depth);
    let texel = Texel { number: hit.number, is_hole: false, place: hit.cell.map(|part| part as u16) };

    // With point lights, tints or fog there is no table. The voxel's own colour is multiplied by the light.
    if let Some(paint) = &instance.paint {
        strip.z_test_and_paint(x, y, inv_depth, texel, shades, paint);
        return;
    }

    // In white light the three shades are equal. The colormap has only whole ones, so an ordered dither rounds some pixels
    // up and others down.
    let shade = dither(shades.x, x, y, strip.overrides);
    // The colormap holds the palette entry nearest to each of the model's colours at each shade.
    let index = instance.colormap[shade][usize::from(hit.number)];
    // This writes the index and `inv_depth`, if that is greater than the z-buffer's.
    strip.z_test_and_write(x, y, Fragment { index, inv_depth, texel, shade });
}

/// Which of a cube's two faces on an axis the eye sees, numbered +x, -x, +y, -y, +z, -z. From inside, it is the lower one.
#[inline]
pub fn face_of(axis: usize, upper_corner: UVec3, eye: Vec3) -> usize {
    let upper_plane = upper_corner[axis] as i32 as f32;
    if eye[axis] < upper_plane { 2 * axis + 1 } else { 2 * axis }
}
