//! Levels of detail: smaller copies of a volume, for when its cells are smaller than a pixel.
//!
//! They do for voxels what mipmaps do for textures. Each level has one cell for every 2x2x2 of the last. That cell is
//! solid if any of the eight is, so that thin parts do not vanish. It takes the colour of the one that has the most faces
//! open to the air, because a buried colour never showed. Every level is an ordinary volume, drawn in the usual way.

use glam::{IVec3, UVec3};

use super::brick::{self, Cells};
use super::edit::{CellBox, Effect};
use super::octree::{Cube, Octree};

/// The offsets to a cell's six neighbours.
const NEIGHBOURS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// The cells of a coarse level that must be made again after an edit to some cells of the finer level.
pub fn stale_cells(edited: CellBox) -> CellBox {
    // A cell's colour also depends on which of its neighbours are empty.
    let start = edited.start.saturating_sub(UVec3::ONE);
    let end = edited.end + 1;
    CellBox { start: start / 2, end: (end + 1) / 2 }
}

/// What making a cube of a coarse level from the `finer` level does to it.
pub fn resampling_effect(finer: &Octree, cube: Cube) -> Effect {
    let leaf = finer.leaf(cube.corner * 2);
    if leaf.cube.side >= 2 * cube.side { Effect::Fills(leaf.number) } else { Effect::Varies }
}

/// The cells of the brick at `corner` in a coarse level. It stands for 2x2x2 bricks of the `finer` level.
pub fn merged_brick(finer: &Octree, corner: UVec3) -> Cells {
    let mut merged = [0; 64];
    let finer_bricks = Cube { corner: corner * 2, side: 2 * brick::SIDE };
    // In Morton order, every eight cells of a brick are one 2x2x2 block.
    for (octant, block) in merged.chunks_exact_mut(8).enumerate() {
        let mut finer_brick = FinerBrick::new(finer, finer_bricks.child(octant).corner);
        for (index, number) in block.iter_mut().enumerate() {
            *number = finer_brick.merged_number(index);
        }
    }
    merged
}

/// A brick of the finer level.
struct FinerBrick<'a> {
    tree: &'a Octree,
    corner: UVec3,
    cells: Cells,
    /// For each of the [`NEIGHBOURS`], a bit for each cell that has an empty one there. They are found when first needed.
    open_faces: Option<[u64; 6]>,
}

impl<'a> FinerBrick<'a> {
    fn new(tree: &'a Octree, corner: UVec3) -> Self {
        Self { tree, corner, cells: tree.cells(tree.brick_node(corner)), open_faces: None }
    }

    /// The colour number that stands for one of the eight blocks.
    fn merged_number(&mut self, block: usize) -> u8 {
        let cells = 8 * block..8 * block + 8;
        let numbers = &self.cells[cells.clone()];
        let highest = numbers.iter().copied().max().unwrap_or(0);
        if numbers.iter().all(|&number| number == highest || number == 0) {
            return highest;
        }

        let open_faces = self.open_faces.get_or_insert_with(|| open_faces(self.tree, self.corner));
        let solid_cells = cells.filter(|&cell| self.cells[cell] != 0);
        let open_count = |&cell: &usize| open_faces.iter().map(|is_open| (is_open >> cell) & 1).sum::<u64>();
        solid_cells.max_by_key(open_count).map_or(0, |cell| self.cells[cell])
    }
}

/// For each of the [`NEIGHBOURS`], a bit for each cell of the brick at `corner` that has an empty cell there.
fn open_faces(tree: &Octree, corner: UVec3) -> [u64; 6] {
    let solid = tree.solid_cells(tree.brick_node(corner));
    let mut open_faces = [0; 6];
    for (is_open, direction) in open_faces.iter_mut().zip(NEIGHBOURS) {
        let next_corner = corner.wrapping_add_signed(direction * brick::SIDE as i32);
        let next_solid = tree.solid_cells(tree.brick_node(next_corner));
        *is_open = !brick::neighbours(solid, next_solid, direction);
    }
    open_faces
}
