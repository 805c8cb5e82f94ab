//! The walk from near to far: down the octree as far as the chunks, and then through each chunk's BSP tree.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::boxes::{BoxList, MAX_BOXES};
use super::bsp::{BspNode, BspSubtree};
use super::cells::CHUNK_SIDE;
use super::chunk::{Chunk, ChunkCache};
use super::eye_cell::EyeCell;
use super::faces::VoxelFace;
use super::leaf::FaceDrawer;
use super::march::{ChunkView, Marcher};
use super::order::near_to_far;
use super::rays::{OpenRays, RayBlock, blocks_of};
use super::rects::ScreenRects;
use super::single_ray;
use crate::frame::Strip;
use crate::math::{Rect, set_bits};
use crate::voxel::instance::VoxelInstance;
use crate::voxel::octree::{Cube, NodeKind, OctreeNode};

/// A cube of up to this many pixels across and down has its rays traced singly. So the chunks of a huge, distant model are
/// never unpacked.
const MAX_TRACED_SIDE: usize = 4;

/// A chunk is marched if it has at least this many faces for each open ray in its rectangle.
const FACES_PER_RAY: usize = 2;

/// Faces wait until there are this many, to fill the vectors. Until they are drawn, they hide nothing.
const FACES_WORTH_DRAWING: usize = 32;

/// The most subtrees of a BSP tree that are projected together.
const MAX_SUBTREES: usize = 16;

/// The lowest corner of each child of a cube, with a byte for each axis.
const CHILD_CORNERS: [u32; 8] = [0, 0x1, 0x1_00, 0x1_01, 0x1_00_00, 0x1_00_01, 0x1_01_00, 0x1_01_01];

/// The chunk whose faces are being drawn.
struct ChunkFaces<'a> {
    /// The nodes of all the leaves of its BSP tree.
    nodes: &'a [BspNode],
    /// The chunk's first cell, from which its coordinates count.
    unit: Cube,
    /// Where the eye is, in those coordinates.
    eye: EyeCell,
}

/// Some subtrees of a BSP tree, from near to far.
struct Batch<'a> {
    bounds: BoxList,
    /// Each subtree, followed by those within it.
    subtrees: [&'a [BspSubtree]; MAX_SUBTREES],
}

/// All that the walk over one prop in one strip works with.
pub struct Traversal<'a, 'b> {
    pub instance: &'a VoxelInstance<'a>,
    /// The pixels that the prop may cover.
    pub window: &'a Rect,
    pub rays: &'a mut OpenRays,
    pub face_drawer: &'a mut FaceDrawer,
    pub marcher: &'a mut Marcher,
    pub strip: &'a mut Strip<'b>,
}

impl Traversal<'_, '_> {
    /// Draws one `cube`, whose contents are `node` and whose chunks are in `cache`.
    pub fn visit_cube<S: Simd>(&mut self, simd: S, node: OctreeNode, cube: Cube, cache: &ChunkCache) {
        match node.kind() {
            NodeKind::Uniform(0) => {}
            NodeKind::Uniform(number) => self.draw_solid_cube(simd, cube, number, false),
            _ if cube.side <= CHUNK_SIDE => {
                self.draw_chunk(simd, &mut Chunk::new(self.instance.tree, node, cube, cache), cube);
            }
            _ => self.visit_children(simd, node, cube, cache),
        }
    }

    /// Draws those children of a cube that have an open ray in their rectangles.
    fn visit_children<S: Simd>(&mut self, simd: S, node: OctreeNode, cube: Cube, cache: &ChunkCache) {
        let tree = self.instance.tree;
        let mut children = BoxList::new(cube.child(0));
        children.count = CHILD_CORNERS.len();
        for (octant, corner) in CHILD_CORNERS.into_iter().enumerate() {
            children.low_words[octant] = corner;
            children.high_words[octant] = corner + CHILD_CORNERS[7];
        }
        let rects = ScreenRects::new(simd, self.instance, &children, self.window);

        for octant in near_to_far(cube, self.instance.eye, rects.not_empty as u8 & tree.occupied(node)) {
            let rect = rects.of_box(octant);
            self.strip.trace.work.nodes += 1;
            if rect.columns.len().max(rect.rows.len()) <= MAX_TRACED_SIDE {
                self.trace_all(simd, &rect);
            } else if self.rays.has_more_open_than(simd, &rect, 0) {
                let child = tree.child(node, cube, octant);
                self.visit_cube(simd, child, cube.child(octant), cache.child(octant));
            }
        }
    }

    /// Draws the faces of a cube of one colour.
    ///
    /// From inside a cube, a ray hits the face that it would have entered by. That is always shaded as the lower one.
    pub fn draw_solid_cube<S: Simd>(&mut self, simd: S, cube: Cube, number: u8, is_inside: bool) {
        let eye = EyeCell::new(self.instance.eye, cube);
        let faces = &mut self.face_drawer.faces;
        faces.unit = cube;
        faces.is_inside = is_inside;
        for face in VoxelFace::of_unit_cube(number) {
            if is_inside {
                faces.push(VoxelFace { direction: face.direction | 1, ..face });
            } else if eye.sees(face) {
                faces.push(face);
            }
        }
        self.draw_faces(simd);
    }

    /// Draws the faces that wait.
    #[inline]
    fn draw_faces<S: Simd>(&mut self, simd: S) {
        self.face_drawer.draw(simd, self.instance, self.window, self.rays, self.strip);
    }

    /// Draws a chunk's faces, or marches its open rays through it if those are few.
    fn draw_chunk<S: Simd>(&mut self, simd: S, chunk: &mut Chunk, cube: Cube) {
        let summary = chunk.summary();
        let unit = Cube { corner: cube.corner, side: 1 };
        let mut bounds = BoxList::new(unit);
        bounds.push(summary.bounds);
        let rects = ScreenRects::new(simd, self.instance, &bounds, self.window);
        // A chunk of a dense tree may be empty.
        if summary.face_count == 0 || rects.not_empty == 0 {
            return;
        }

        let rect = rects.of_box(0);
        let few_rays = summary.face_count / FACES_PER_RAY;
        if !self.rays.has_more_open_than(simd, &rect, few_rays)
            && let Some(view) = ChunkView::new(self.instance, cube.corner, summary.bounds, &rect)
        {
            let rows = chunk.rows(view.direction());
            self.marcher.draw(simd, self.instance, &view, rows, self.rays, self.strip);
        } else {
            let tree = chunk.faces();
            let faces = ChunkFaces { nodes: &tree.nodes, unit, eye: EyeCell::new(self.instance.eye, unit) };
            self.face_drawer.faces.unit = unit;
            self.face_drawer.faces.is_inside = false;
            self.visit_bsp(simd, &faces, &tree.subtrees);
            self.draw_faces(simd);
        }
    }

    /// Draws the first of some `subtrees`. The rest are those within it.
    #[simd]
    #[inline(never)]
    fn visit_bsp<S: Simd>(&mut self, simd: S, faces: &ChunkFaces, subtrees: &[BspSubtree]) {
        if let [leaf] = subtrees {
            let seen = self.face_drawer.sort(&faces.nodes[leaf.nodes()], &faces.eye);
            if self.face_drawer.faces.count + seen.count_ones() as usize > MAX_BOXES {
                self.draw_faces(simd);
            }
            self.face_drawer.queue(simd, seen);
            if self.face_drawer.faces.count >= FACES_WORTH_DRAWING {
                self.draw_faces(simd);
            }
            return;
        }

        let mut batch = Batch { bounds: BoxList::new(faces.unit), subtrees: [&[]; _] };
        batch.add(subtrees, MAX_SUBTREES, &faces.eye);
        let rects = ScreenRects::new(simd, self.instance, &batch.bounds, self.window);
        for index in set_bits(rects.not_empty) {
            self.strip.trace.work.nodes += 1;
            if self.rays.has_more_open_than(simd, &rects.of_box(index), 0) {
                self.visit_bsp(simd, faces, batch.subtrees[index]);
            }
        }
    }

    /// Traces all the open rays in `rect` one at a time.
    #[simd]
    #[inline(never)]
    pub fn trace_all<S: Simd>(&mut self, simd: S, rect: &Rect) {
        let blocks = blocks_of(rect);
        for across in blocks.columns {
            for down in blocks.rows.clone() {
                let block = RayBlock { across, down };
                let open = self.rays.open_in(simd, rect, block).to_array();
                single_ray::trace_block(simd, self.instance, block, open, self.rays, self.strip);
            }
        }
    }
}

impl<'a> Batch<'a> {
    /// Cuts the first of some `subtrees` into at most `parts` smaller ones, and adds those from near to far.
    fn add(&mut self, subtrees: &'a [BspSubtree], parts: usize, eye: &EyeCell) {
        let Some((root, within)) = subtrees.split_first() else { return };
        if parts == 1 || within.is_empty() {
            self.subtrees[self.bounds.count % MAX_SUBTREES] = subtrees;
            self.bounds.push(root.bounds);
            return;
        }
        let (in_front, behind) = within.split_at(root.in_front as usize);
        let is_eye_in_front = eye.sees(root.divider);
        self.add(select_unpredictable(is_eye_in_front, in_front, behind), parts / 2, eye);
        self.add(select_unpredictable(is_eye_in_front, behind, in_front), parts / 2, eye);
    }
}
