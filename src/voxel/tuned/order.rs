//! The order in which to visit a cube's children, from a table.

use glam::Vec3;

use crate::math::set_bits;
use crate::voxel::octree::Cube;
use crate::voxel::plain::nearest_octant;

/// `RANKS[nearest][octants]` has bit `octant ^ nearest` set for each set bit `octant` of `octants`.
static RANKS: [[u8; 256]; 8] = {
    let mut ranks = [[0; 256]; 8];
    let mut nearest = 0;
    while nearest < 8 {
        let mut octants = 0;
        while octants < 256 {
            ranks[nearest][octants] = ranks_of(octants as u8, nearest);
            octants += 1;
        }
        nearest += 1;
    }
    ranks
};

const fn ranks_of(octants: u8, nearest: usize) -> u8 {
    let mut ranks = 0;
    let mut octant = 0;
    while octant < 8 {
        if (octants >> octant) & 1 == 1 {
            ranks |= 1 << (octant ^ nearest);
        }
        octant += 1;
    }
    ranks
}

/// The set bits of `octants`, from near to far as `VoxelRay::descend` takes them.
#[inline(always)]
pub fn near_to_far(cube: Cube, origin: Vec3, octants: u8) -> impl Iterator<Item = usize> {
    // The remainder tells the compiler that the table needs no bounds check.
    let nearest = nearest_octant(cube, origin) % 8;
    let ranks = RANKS[nearest][usize::from(octants)];
    set_bits(ranks.into()).map(move |rank| rank ^ nearest)
}
