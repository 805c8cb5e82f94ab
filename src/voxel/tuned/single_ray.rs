//! The SIMD version of `Ray::cast`, which tests one ray against all eight children of a cube at once.

use fearless_simd::{f32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::order::near_to_far;
use super::rays::HitCode;
use crate::math::tuned::LANES;
use crate::probe::Work;
use crate::voxel::brick;
use crate::voxel::instance::Instance;
use crate::voxel::octree::{Cube, Kind, Node, Octree};
use crate::voxel::plain::{Ray, face_of};

/// What the ray of a pixel hits.
#[simd]
#[inline(never)]
pub fn trace<S: Simd>(simd: S, instance: &Instance, [x, y]: [usize; 2], work: &mut Work) -> Option<HitCode> {
    let (tree, origin) = (instance.tree, instance.eye);
    let ray = Ray::new(origin, instance.top_ray(x) + instance.rays.y_axis * y as i32 as f32);
    let (cube, number) = match tree.root.kind() {
        Kind::Uniform(number) => ray.cast(tree).map(|_| (tree.cube(), number))?,
        _ => SingleRay { tree, origin, inverse: ray.inverse, work }.descend(simd, tree.root, tree.cube())?,
    };
    work.leaves += 1;
    let upper = cube.corner + cube.side;
    let planes = glam::UVec3::select(ray.inverse.cmpgt(Vec3::ZERO), cube.corner, upper);
    let axis = ((planes.as_ivec3().as_vec3() - origin) * ray.inverse).max_position();
    Some(planes[axis] << 16 | (face_of(axis, upper, origin) as u32) << 8 | u32::from(number))
}

struct SingleRay<'a> {
    tree: &'a Octree,
    origin: Vec3,
    /// 1 / direction.
    inverse: Vec3,
    work: &'a mut Work,
}

impl SingleRay<'_> {
    /// The first solid cube, and its colour number. `node` must not be uniform.
    #[simd]
    #[inline(never)]
    fn descend<S: Simd>(&mut self, simd: S, node: Node, cube: Cube) -> Option<(Cube, u8)> {
        self.work.nodes += 1;
        let hits = self.children_hit(simd, cube);
        let Kind::Brick(form, offset) = node.kind() else {
            for octant in near_to_far(cube, self.origin, hits & self.tree.occupied(node)) {
                let child = self.tree.child(node, cube, octant);
                let found = match child.kind() {
                    Kind::Uniform(0) => None,
                    Kind::Uniform(number) => Some((cube.child(octant), number)),
                    _ => self.descend(simd, child, cube.child(octant)),
                };
                if found.is_some() {
                    return found;
                }
            }
            return None;
        };
        let brick = self.tree.brick(form, offset);
        let solid = brick.solid().to_le_bytes();
        for octant in near_to_far(cube, self.origin, hits & brick::occupied(solid)) {
            let part = cube.child(octant);
            if let Some(cell) =
                near_to_far(part, self.origin, self.children_hit(simd, part) & solid[octant % 8]).next()
            {
                return Some((part.child(cell), brick.colour(8 * octant + cell)));
            }
        }
        None
    }

    /// The slab test, with a bit for each child.
    #[inline(always)]
    fn children_hit<S: Simd>(&self, simd: S, cube: Cube) -> u8 {
        let (corner, half) = (cube.corner.as_ivec3().as_vec3(), (cube.side / 2) as i32 as f32);
        let (mut entry, mut exit) =
            (f32x8::splat(simd, f32::NEG_INFINITY), f32x8::splat(simd, f32::INFINITY));
        for axis in 0..3 {
            let planes = f32x8::load_array(simd, LANES.map(|octant| (octant >> axis & 1) as f32)) * half
                + corner[axis];
            let (low, high) = (
                (planes - self.origin[axis]) * self.inverse[axis],
                (planes + half - self.origin[axis]) * self.inverse[axis],
            );
            (entry, exit) = (entry.max(low.min(high)), exit.min(low.max(high)));
        }
        (entry.simd_le(exit) & exit.simd_gt(0.0)).to_bitmask() as u8
    }
}
