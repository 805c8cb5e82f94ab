//! Making an octree from voxels that come in any order, as they do from a file.
//!
//! They are first put into an uncompressed tree, with eight children for every branch and a byte for every cell. That
//! is encoded once at the end.

use glam::UVec3;

use super::brick::{self, Cells};
use super::octree::{Cube, Octree, OctreeNode};

/// The cache has an entry for each brick of a cube with this many along its side. That cube repeats across the model.
const CACHE_SIDE: u32 = 32;

/// The index that stands for an empty child.
const EMPTY: u32 = 0;

/// The index of the root among the branches.
const ROOT: u32 = 1;

/// Where a brick that was used lately is kept.
#[derive(Clone, Copy)]
struct CacheEntry {
    /// The brick's three coordinates, in ten bits each.
    key: u32,
    /// The brick's index in `bricks`.
    index: u32,
}

pub struct OctreeBuilder {
    /// The tree that is being made. It stays empty until the end.
    tree: Octree,
    /// Each child is an index into `branches`, or into `bricks` at the lowest level.
    branches: Vec<[u32; 8]>,
    bricks: Vec<Cells>,
    /// A direct-mapped cache, which spares most voxels the way down from the root.
    cache: Vec<CacheEntry>,
}

impl OctreeBuilder {
    /// The most bricks that a model may touch: 134 million cells, in 128 MB.
    pub const MAX_BRICKS: usize = 1 << 21;

    pub fn new(size: UVec3) -> Self {
        let unused_entry = CacheEntry { key: u32::MAX, index: EMPTY };
        Self {
            tree: Octree::empty(size),
            // The first branch and the first brick only take up the index `EMPTY`.
            branches: vec![[EMPTY; 8]; 2],
            bricks: vec![[0; 64]],
            cache: vec![unused_entry; CACHE_SIDE.pow(3) as usize],
        }
    }

    /// The cube that `ROOT` stands for. It is never so small as to be a brick itself.
    fn cube(&self) -> Cube {
        Cube { corner: UVec3::ZERO, side: self.tree.cube().side.max(2 * brick::SIDE) }
    }

    /// Whether the model is past [`Self::MAX_BRICKS`]. A branch takes half the memory of a brick.
    pub fn is_overfull(&self) -> bool {
        self.bricks.len() + self.branches.len() / 2 > Self::MAX_BRICKS
    }

    /// Gives a cell its colour number. The cell must lie within the size.
    #[inline]
    pub fn set(&mut self, cell: UVec3, colour: u8) {
        let place = cell / brick::SIDE;
        let key = place.x | (place.y << 10) | (place.z << 20);
        let wrapped = place % CACHE_SIDE;
        let slot = ((wrapped.z * CACHE_SIDE + wrapped.y) * CACHE_SIDE + wrapped.x) as usize;
        if self.cache[slot].key != key {
            self.cache[slot] = CacheEntry { key, index: self.find_brick(cell) };
        }
        let index = self.cache[slot].index as usize;
        self.bricks[index][brick::number(cell)] = colour;
    }

    /// The index of the brick that holds a cell. It adds that brick, and the branches above it, if they are missing.
    #[inline(never)]
    fn find_brick(&mut self, cell: UVec3) -> u32 {
        let mut index = ROOT;
        let mut cube = self.cube();
        while cube.side > brick::SIDE {
            let octant = cube.octant_of(cell);
            cube = cube.child(octant);
            if self.branches[index as usize][octant] == EMPTY {
                self.branches[index as usize][octant] = self.add_node(cube.side);
            }
            index = self.branches[index as usize][octant];
        }
        index
    }

    /// Adds an empty branch or brick for a cube of this side, and returns its index.
    fn add_node(&mut self, side: u32) -> u32 {
        if side > brick::SIDE {
            self.branches.push([EMPTY; 8]);
            self.branches.len() as u32 - 1
        } else {
            self.bricks.push([0; 64]);
            self.bricks.len() as u32 - 1
        }
    }

    pub(super) fn finish(mut self) -> Octree {
        let side = self.tree.cube().side;
        // A model of one brick is the first child of the root here.
        let root = if side > brick::SIDE { ROOT } else { self.branches[ROOT as usize][0] };
        self.tree.root = self.encode(root, side);
        self.tree.into_smaller_layout()
    }

    fn encode(&mut self, index: u32, side: u32) -> OctreeNode {
        if index == EMPTY {
            OctreeNode::EMPTY
        } else if side == brick::SIDE {
            self.tree.store_brick(OctreeNode::EMPTY, &self.bricks[index as usize])
        } else {
            let children = self.branches[index as usize].map(|child| self.encode(child, side / 2));
            self.tree.store_branch(OctreeNode::EMPTY, &children)
        }
    }
}
