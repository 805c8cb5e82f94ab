//! Ray casting without an octree, for the switch `voxels=cells`. The ray steps through a flat array, one cell at a
//! time.
//!
//! This is the digital differential analyser (DDA) of Amanatides and Woo.

use glam::{IVec3, UVec3, Vec3};

use super::octree::{Cube, Octree};
use super::plain::{VoxelHit, VoxelRay, ray_aabb};

/// The most cells in a grid, which then takes 256 MB.
const MAX_CELLS: u64 = 1 << 28;

/// A byte for every cell. X varies fastest, then y, then z.
#[derive(Clone, Debug)]
pub struct Grid {
    size: UVec3,
    cells: Vec<u8>,
}

impl Grid {
    /// Returns `None` if the model has too many cells.
    pub fn new(tree: &Octree) -> Option<Self> {
        let count = tree.size.as_i64vec3().element_product().cast_unsigned();
        if count > MAX_CELLS {
            return None;
        }
        let mut grid = Self { size: tree.size, cells: vec![0; count as usize] };
        tree.each_solid(&mut |cube, number| grid.fill(cube, number));
        Some(grid)
    }

    fn fill(&mut self, cube: Cube, number: u8) {
        for z in 0..cube.side {
            for y in 0..cube.side {
                let start = self.index(cube.corner + UVec3::new(0, y, z));
                self.cells[start..][..cube.side as usize].fill(number);
            }
        }
    }

    fn index(&self, cell: UVec3) -> usize {
        ((cell.z * self.size.y + cell.y) * self.size.x + cell.x) as usize
    }

    /// Returns the same hit as [`VoxelRay::cast`]. It falls back on that for the rare ray which crosses two planes at once
    /// or starts in a solid cell.
    pub fn cast(&self, ray: &VoxelRay, tree: &Octree) -> Option<VoxelHit> {
        let size = tree.size.as_ivec3();
        let step = ray.direction.signum().as_ivec3();
        let distances_to = |planes: IVec3| (planes.as_vec3() - ray.origin) * ray.inverse;

        let mut distance = ray_aabb([0.0; 3], size.as_vec3().into(), ray.origin.into(), ray.inverse.into())?;
        let start = ray.origin + ray.direction * distance;
        let mut cell = start.floor().as_ivec3().clamp(IVec3::ZERO, size - 1);
        while cell.cmpge(IVec3::ZERO).all() && cell.cmplt(size).all() {
            ray.cubes_tested.update(|count| count + 1);
            // Along each axis, the ray enters the cell at one plane and leaves it at the next.
            let entries = distances_to(cell - step.min(IVec3::ZERO));
            let exits = distances_to(cell + step.max(IVec3::ZERO));
            let number = self.cells[self.index(cell.as_uvec3())];

            // Rounding can make the first cell one that the ray misses.
            let misses_cell = entries.max_element() > distance || exits.min_element() <= distance;
            let crosses_two_planes = is_tie(entries, distance) || is_tie(exits, exits.min_element());
            let starts_in_solid = number != 0 && distance == 0.0;
            if misses_cell || crosses_two_planes || starts_in_solid {
                return ray.cast(tree);
            }
            if number != 0 {
                return Some(ray.hit(Cube { corner: cell.as_uvec3(), side: 1 }, number, distance));
            }

            // Step through the nearest of the three planes.
            let axis = exits.min_position();
            cell[axis] += step[axis];
            distance = exits[axis];
        }
        None
    }
}

/// Whether more than one of three planes is at this `distance`.
fn is_tie(distances: Vec3, distance: f32) -> bool {
    distances.cmpeq(Vec3::splat(distance)).bitmask().count_ones() > 1
}
