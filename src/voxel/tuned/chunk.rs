//! What is kept about each chunk of a model. None of it depends on the camera.
//!
//! Each part is made when it is first needed, and again after an edit to its chunk.

use std::sync::OnceLock;

use super::bsp::FaceTree;
use super::cells::ChunkCells;
use super::faces::{VoxelFace, merged_faces};
use super::rows::CellRows;
use crate::voxel::edit::Effect;
use crate::voxel::octree::{Cube, Octree, OctreeNode};

/// Enough about a chunk to choose how to draw it.
#[derive(Clone, Debug)]
pub struct ChunkSummary {
    /// A box around the solid cells.
    pub bounds: VoxelFace,
    pub face_count: usize,
}

/// The chunks that have been seen so far. It has the shape of the octree's top levels.
#[derive(Clone, Debug, Default)]
pub struct ChunkCache {
    children: OnceLock<Box<[Self; 8]>>,
    summary: OnceLock<ChunkSummary>,
    faces: OnceLock<FaceTree>,
    /// The rows that run in each direction.
    rows: [OnceLock<Box<CellRows>>; 6],
}

impl ChunkCache {
    #[inline]
    pub fn child(&self, octant: usize) -> &Self {
        &self.children.get_or_init(Box::default)[octant]
    }

    /// Drops the chunks within `cube` that an edit changes.
    pub fn invalidate(&mut self, cube: Cube, effect: &impl Fn(Cube) -> Effect) {
        match (effect(cube), self.children.get_mut()) {
            (Effect::Nothing, _) => {}
            (Effect::Varies, Some(children)) => {
                for (octant, child) in children.iter_mut().enumerate() {
                    child.invalidate(cube.child(octant), effect);
                }
            }
            _ => *self = Self::default(),
        }
    }
}

/// A cube of an octree that is no larger than a chunk.
pub struct Chunk<'a> {
    tree: &'a Octree,
    node: OctreeNode,
    cube: Cube,
    cache: &'a ChunkCache,
    /// The unpacked cells, if anything has had to be made from them.
    cells: Option<Box<ChunkCells>>,
    /// The faces, if they have just been made for the summary.
    faces: Option<Vec<VoxelFace>>,
}

impl<'a> Chunk<'a> {
    #[inline]
    pub fn new(tree: &'a Octree, node: OctreeNode, cube: Cube, cache: &'a ChunkCache) -> Self {
        Self { tree, node, cube, cache, cells: None, faces: None }
    }

    pub fn summary(&mut self) -> &'a ChunkSummary {
        self.cache.summary.get_or_init(|| {
            let faces = merged_faces(self.cells());
            let summary = ChunkSummary { bounds: VoxelFace::around(&faces), face_count: faces.len() };
            self.faces = Some(faces);
            summary
        })
    }

    pub fn faces(&mut self) -> &'a FaceTree {
        self.cache.faces.get_or_init(|| {
            let faces = self.faces.take().unwrap_or_else(|| merged_faces(self.cells()));
            FaceTree::new(faces)
        })
    }

    /// The rows that run in a `direction`, which is numbered +x, -x, +y, -y, +z, -z.
    pub fn rows(&mut self, direction: usize) -> &'a CellRows {
        self.cache.rows[direction].get_or_init(|| Box::new(CellRows::new(self.cells(), direction)))
    }

    fn cells(&mut self) -> &ChunkCells {
        self.cells.get_or_insert_with(|| ChunkCells::new(self.tree, self.node, self.cube))
    }
}
