//! The SIMD version of `VoxelRay::cast`, which tests one ray against all eight children of a cube at once.

use fearless_simd::{f32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;
use glam::{UVec3, Vec3};

use super::hit::{HitCode, MISS, hit_code};
use super::order::near_to_far;
use super::rays::{BLOCK_HEIGHT, BLOCK_WIDTH, OpenRays, RayBlock, pack_pixel};
use crate::frame::Strip;
use crate::math::set_bits;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::probe::Work;
use crate::voxel::brick::{self, Brick};
use crate::voxel::instance::VoxelInstance;
use crate::voxel::octree::{Cube, NodeKind, Octree, OctreeNode, UniformCube};
use crate::voxel::plain::{VoxelHit, VoxelRay, face_of, ray_aabb};

/// For each axis, 1 for the children that are in the upper half of their cube.
const IN_UPPER_HALF: [[f32; 8]; 3] = [
    [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0],
    [0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0],
    [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0],
];

/// Traces some rays of a block, and closes them. `chosen` has a word for each column.
#[simd]
#[inline(never)]
pub fn trace_block<S: Simd>(
    simd: S,
    instance: &VoxelInstance,
    block: RayBlock,
    chosen: [u32; BLOCK_WIDTH],
    rays: &mut OpenRays,
    strip: &mut Strip,
) {
    for column in set_bits(u32x8::load_array(simd, chosen).simd_ne(0).to_bitmask()) {
        for row in set_bits(chosen[column].into()) {
            let x = BLOCK_WIDTH * block.across + column;
            let y = BLOCK_HEIGHT * block.down + row;
            let code = trace(simd, instance, x, y, &mut strip.trace.work);
            rays.close_each(instance, &[pack_pixel(x, y)], &[code], strip);
        }
    }
}

/// What the ray of pixel `(x, y)` hits.
#[simd]
#[inline(never)]
pub fn trace<S: Simd>(simd: S, instance: &VoxelInstance, x: usize, y: usize, work: &mut Work) -> HitCode {
    let origin = instance.eye;
    let ray = VoxelRay::new(origin, instance.ray_direction(x, y));
    let Some(UniformCube { cube, number }) = first_solid(simd, instance.tree, &ray, work) else {
        return MISS;
    };
    work.leaves += 1;

    // The face is in the last of the three planes through which the ray enters.
    let entry_planes = UVec3::select(ray.inverse.cmpgt(Vec3::ZERO), cube.corner, cube.upper_corner());
    let distances = (entry_planes.as_ivec3().as_vec3() - origin) * ray.inverse;
    let axis = distances.max_position();
    hit_code(entry_planes[axis], face_of(axis, cube.upper_corner(), origin), number)
}

/// What [`VoxelRay::cast`] returns.
pub fn cast(tree: &Octree, ray: &VoxelRay) -> Option<VoxelHit> {
    let UniformCube { cube, number } =
        dispatch!(SimdLevel::best(), simd => first_solid(simd, tree, ray, &mut Work::default()))?;
    let low = cube.corner.as_vec3();
    let high = cube.upper_corner().as_vec3();
    let distance = ray_aabb(low.into(), high.into(), ray.origin.into(), ray.inverse.into())?;
    Some(ray.hit(cube, number, distance))
}

/// The first solid cube on a ray.
#[inline(always)]
fn first_solid<S: Simd>(simd: S, tree: &Octree, ray: &VoxelRay, work: &mut Work) -> Option<UniformCube> {
    if let NodeKind::Uniform(_) = tree.root.kind() {
        return Some(UniformCube { cube: tree.cube(), number: ray.cast(tree)?.number });
    }
    SingleRay { tree, origin: ray.origin, inverse: ray.inverse, work }.descend(simd, tree.root, tree.cube())
}

struct SingleRay<'a> {
    tree: &'a Octree,
    origin: Vec3,
    /// 1 / direction, for each axis.
    inverse: Vec3,
    work: &'a mut Work,
}

impl SingleRay<'_> {
    /// The first solid cube on the ray within `cube`, whose contents are `node`. That node must not be uniform.
    #[simd]
    #[inline(never)]
    fn descend<S: Simd>(&mut self, simd: S, node: OctreeNode, cube: Cube) -> Option<UniformCube> {
        self.work.nodes += 1;
        let hits = self.children_hit(simd, cube);
        if let NodeKind::Brick(form, offset) = node.kind() {
            return self.first_cell(simd, self.tree.brick(form, offset), cube, hits);
        }
        for octant in near_to_far(cube, self.origin, hits & self.tree.occupied(node)) {
            let child = self.tree.child(node, cube, octant);
            let found = match child.kind() {
                NodeKind::Uniform(0) => None,
                NodeKind::Uniform(number) => Some(UniformCube { cube: cube.child(octant), number }),
                _ => self.descend(simd, child, cube.child(octant)),
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// The first solid cell on the ray in a brick. `hits` has a bit for each of the brick's octants that the ray meets.
    #[inline(always)]
    fn first_cell<S: Simd>(&self, simd: S, brick: Brick, cube: Cube, hits: u8) -> Option<UniformCube> {
        let solid = brick.solid().to_le_bytes();
        for octant in near_to_far(cube, self.origin, hits & brick::occupied(solid)) {
            let eight_cells = cube.child(octant);
            let solid_hits = self.children_hit(simd, eight_cells) & solid[octant % 8];
            if let Some(cell) = near_to_far(eight_cells, self.origin, solid_hits).next() {
                return Some(UniformCube {
                    cube: eight_cells.child(cell),
                    number: brick.colour(8 * octant + cell),
                });
            }
        }
        None
    }

    /// The slab test, with a bit for each child.
    #[inline(always)]
    fn children_hit<S: Simd>(&self, simd: S, cube: Cube) -> u8 {
        let corner = cube.corner.as_ivec3().as_vec3();
        let half = (cube.side / 2) as i32 as f32;
        let mut entry = f32x8::splat(simd, f32::NEG_INFINITY);
        let mut exit = f32x8::splat(simd, f32::INFINITY);
        for axis in 0..3 {
            let low_planes = f32x8::load_array(simd, IN_UPPER_HALF[axis]) * half + corner[axis];
            let to_low = (low_planes - self.origin[axis]) * self.inverse[axis];
            let to_high = (low_planes + half - self.origin[axis]) * self.inverse[axis];
            entry = entry.max(to_low.min(to_high));
            exit = exit.min(to_low.max(to_high));
        }
        (entry.simd_le(exit) & exit.simd_gt(0.0)).to_bitmask() as u8
    }
}
