//! Levels of detail: smaller copies of a volume, for when its cells are smaller than a pixel.
//!
//! They do for voxels what mipmaps do for textures. Each level has one cell for every 2x2x2 of the last. That cell is
//! solid if any of the eight is, so that thin parts do not vanish. It takes the colour of the one that has the most faces
//! open to the air, because a buried colour never showed. Every level is an ordinary volume, drawn in the usual way.

use glam::{IVec3, UVec3};

use super::edit::Effect;
use super::octree::{Cube, Octree};

/// The offsets to a cell's six neighbours.
const NEIGHBOURS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// Whether a cube of a coarse level must be made again. `has_changed` tells which cubes of the finer level were edited.
pub fn is_stale(cube: Cube, has_changed: &dyn Fn(Cube) -> bool) -> bool {
    // A cell's colour also depends on which of its neighbours are empty.
    for direction in NEIGHBOURS.into_iter().chain([IVec3::ZERO]) {
        let coarse_corner = cube.corner.as_ivec3() + direction * cube.side as i32;
        if let Ok(corner) = UVec3::try_from(coarse_corner * 2)
            && has_changed(Cube { corner, side: 2 * cube.side })
        {
            return true;
        }
    }
    false
}

/// What making a cube of a coarse level from the `finer` level does to it.
pub fn resampling_effect(finer: &Octree, cube: Cube) -> Effect {
    let leaf = finer.leaf(cube.corner * 2);
    if leaf.cube.side >= 2 * cube.side { Effect::Fills(leaf.number) } else { Effect::Varies }
}

/// The colour number of a `cell` of a coarse level, which stands for 2x2x2 cells of the `finer` level.
pub fn merged_number(finer: &Octree, cell: UVec3) -> u8 {
    let block = Cube { corner: cell * 2, side: 2 };
    let first_leaf = finer.leaf(block.corner);
    if first_leaf.cube.side > 1 {
        return first_leaf.number;
    }

    let leaves: [_; 8] = std::array::from_fn(|octant| finer.leaf(block.child(octant).corner));
    let solid = leaves.iter().filter(|leaf| leaf.number != 0);
    let first_number = solid.clone().next().map_or(0, |leaf| leaf.number);
    if solid.clone().all(|leaf| leaf.number == first_number) {
        return first_number;
    }
    let most_open = solid.max_by_key(|leaf| open_faces(finer, leaf.cube.corner));
    most_open.map_or(0, |leaf| leaf.number)
}

/// The number of a cell's neighbours that are empty.
fn open_faces(tree: &Octree, cell: UVec3) -> usize {
    let is_open = |&direction: &IVec3| tree.leaf(cell.wrapping_add_signed(direction)).number == 0;
    NEIGHBOURS.into_iter().filter(is_open).count()
}
