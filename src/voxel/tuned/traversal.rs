//! The walk from near to far: down the octree as far as the chunks, and then through each chunk's BSP tree.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u32x8};
use fearless_simd_macros::simd;

use super::boxes::FacesX8;
use super::bsp::{BspNode, FaceCache, SMALL_SUBTREE};
use super::edges::FaceEdges;
use super::eye_cell::EyeCell;
use super::faces::{CHUNK_SIDE, VoxelFace};
use super::hit::HitCode;
use super::order::near_to_far;
use super::rays::{BLOCK_HEIGHT, BLOCK_WIDTH, OpenRays, RayBlock, bits_between, blocks_of};
use super::rects::ScreenRects;
use super::single_ray;
use super::small_faces::{MAX_FACES, MAX_RAYS, SmallFaces};
use crate::frame::Strip;
use crate::math::{Rect, set_bits};
use crate::voxel::instance::VoxelInstance;
use crate::voxel::octree::{Cube, NodeKind, OctreeNode};

/// A subtree with this many faces for each open ray is so far away that tracing those rays singly is faster.
const FACES_PER_RAY: usize = 400;

/// Up to this many pairs of a ray and a face, testing them all is faster than finding the faces' edges.
const MAX_TESTS: usize = 2000;

/// A cube of up to this many pixels across and down has its rays traced singly. So a huge, distant model is never turned
/// into faces.
const MAX_TRACED_SIDE: usize = 4;

/// Up to eight faces and BSP subtrees, from near to far.
struct Batch<'a> {
    /// The [`VoxelFace::low_word`] of each face, or of a subtree's bounding box.
    low_words: [u32; 8],
    /// The [`VoxelFace::high_word`] of each face, or of a subtree's bounding box.
    high_words: [u32; 8],
    /// The nodes of each subtree. A face has none.
    subtrees: [&'a [BspNode]; 8],
    count: usize,
    /// The unit of the faces' coordinates. They start at this cube's corner, and count in its sides.
    unit: Cube,
    /// Whether the faces are seen from behind, by an eye inside their cube.
    is_inside: bool,
}

impl<'a> Batch<'a> {
    #[inline]
    fn new(unit: Cube, is_inside: bool) -> Self {
        Self { low_words: [0; 8], high_words: [0; 8], subtrees: [&[]; 8], count: 0, unit, is_inside }
    }

    /// Adds a face or a subtree if it `is_wanted`. A branch on that would often be mispredicted.
    #[inline]
    fn push(&mut self, face: VoxelFace, subtree: &'a [BspNode], is_wanted: bool) {
        let lane = self.count % 8;
        self.low_words[lane] = face.low_word();
        self.high_words[lane] = face.high_word();
        self.subtrees[lane] = subtree;
        self.count += usize::from(is_wanted);
    }
}

/// All that the walk over one prop in one strip works with.
pub struct Traversal<'a, 'b> {
    pub instance: &'a VoxelInstance<'a>,
    /// The pixels that the prop may cover.
    pub window: &'a Rect,
    pub rays: &'a mut OpenRays,
    pub small_faces: &'a mut SmallFaces,
    /// Where the eye is, in the coordinates of the chunk that is being drawn.
    pub eye: EyeCell,
    pub strip: &'a mut Strip<'b>,
}

impl<'a> Traversal<'a, '_> {
    /// Draws one `cube`, whose contents are `node` and whose faces are in `cache`.
    pub fn visit_cube<S: Simd>(&mut self, simd: S, node: OctreeNode, cube: Cube, cache: &'a FaceCache) {
        match node.kind() {
            NodeKind::Uniform(0) => {}
            NodeKind::Uniform(number) => self.draw_solid_cube(simd, cube, number, false),
            _ if cube.side <= CHUNK_SIDE => {
                let first_cell = Cube { corner: cube.corner, side: 1 };
                self.eye = EyeCell::new(self.instance.eye, first_cell);
                self.visit_bsp(simd, cache.chunk(self.instance.tree, node, cube), first_cell);
            }
            _ => self.visit_children(simd, node, cube, cache),
        }
    }

    /// Draws those children of a cube that have an open ray in their rectangles.
    #[simd]
    #[inline(never)]
    fn visit_children<S: Simd>(&mut self, simd: S, node: OctreeNode, cube: Cube, cache: &'a FaceCache) {
        /// Each child's lowest corner, with a byte for each axis.
        const CORNERS: [u32; 8] = [0, 0x1, 0x1_00, 0x1_01, 0x1_00_00, 0x1_00_01, 0x1_01_00, 0x1_01_01];
        let tree = self.instance.tree;
        let eye = self.instance.eye;
        let low_words = u32x8::load_array(simd, CORNERS);
        let children = FacesX8::new(low_words, low_words + CORNERS[7], cube.child(0), eye).boxes;
        let rects = ScreenRects::new(simd, self.instance, children, self.window);

        for octant in near_to_far(cube, eye, rects.not_empty & tree.occupied(node)) {
            let rect = rects.lane(octant);
            self.strip.trace.work.nodes += 1;
            if rect.columns.len().max(rect.rows.len()) <= MAX_TRACED_SIDE {
                self.trace_all(simd, &rect);
            } else if self.rays.has_open(simd, &rect) {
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
        let mut batch = Batch::new(cube, is_inside);
        for face in VoxelFace::of_unit_cube(number) {
            if is_inside {
                batch.push(VoxelFace { direction: face.direction | 1, ..face }, &[], true);
            } else {
                batch.push(face, &[], eye.sees(face));
            }
        }
        self.draw_batch(simd, &mut batch);
    }

    /// Cuts a BSP tree into its top faces and some subtrees, and draws those from near to far. `unit` is the first cell
    /// of the tree's chunk.
    fn visit_bsp<S: Simd>(&mut self, simd: S, nodes: &'a [BspNode], unit: Cube) {
        let mut batch = Batch::new(unit, false);
        let limit = if nodes.len() <= SMALL_SUBTREE { 0 } else { (nodes.len() / 8).max(SMALL_SUBTREE) };
        self.list_top(simd, nodes, limit, &mut batch);
        if batch.count > 0 {
            self.draw_batch(simd, &mut batch);
        }
    }

    /// Adds a tree to `batch` from near to far, with each subtree of up to `limit` faces as one entry. The batch is drawn
    /// whenever it is full.
    fn list_top<S: Simd>(&mut self, simd: S, nodes: &'a [BspNode], limit: usize, batch: &mut Batch<'a>) {
        let Some((root, descendants)) = nodes.split_first() else { return };
        let mut far_side: &[BspNode] = &[];
        if nodes.len() <= limit {
            batch.push(root.bounds, nodes, true);
        } else {
            let (below, above) = descendants.split_at(root.below as usize);
            let is_eye_above = self.eye.is_above(root.face);
            let is_seen = self.eye.sees(root.face);
            let near_side = select_unpredictable(is_eye_above, above, below);
            far_side = select_unpredictable(is_eye_above, below, above);
            self.list_top(simd, near_side, limit, batch);
            batch.push(root.face, &[], is_seen);
        }
        if batch.count == 8 {
            self.draw_batch(simd, batch);
        }
        self.list_top(simd, far_side, limit, batch);
    }

    /// Draws a batch, and empties it.
    #[simd]
    #[inline(never)]
    fn draw_batch<S: Simd>(&mut self, simd: S, batch: &mut Batch<'a>) {
        let low_words = u32x8::load_array(simd, batch.low_words);
        let high_words = u32x8::load_array(simd, batch.high_words);
        let mut faces = FacesX8::new(low_words, high_words, batch.unit, self.instance.eye);
        if batch.is_inside {
            faces.boxes = faces.boxes.mirrored_in_eye();
        }
        let rects = ScreenRects::new(simd, self.instance, faces.boxes, self.window);
        let in_use = (1 << batch.count) - 1;
        batch.count = 0;

        // The edges of all eight are found when the first face needs them.
        let mut edges = None;
        for lane in set_bits(u64::from(rects.not_empty) & in_use) {
            // The remainder tells the compiler that the lane needs no bounds check.
            let lane = lane % 8;
            let rect = rects.lane(lane);
            let subtree = batch.subtrees[lane];
            if !subtree.is_empty() {
                self.draw_subtree(simd, subtree, batch.unit, &rect);
                continue;
            }
            if edges.is_none() {
                edges = Some(FaceEdges::new(simd, self.instance, &faces, self.window));
            }
            if let Some(edges) = &edges {
                self.draw_face(simd, edges, lane, &rect, faces.codes[lane]);
            }
        }
    }

    /// Draws a BSP subtree in whichever way suits the number of open rays in its `rect`.
    #[inline(always)]
    fn draw_subtree<S: Simd>(&mut self, simd: S, subtree: &'a [BspNode], unit: Cube, rect: &Rect) {
        self.strip.trace.work.nodes += 1;
        let has_few_faces = subtree.len() <= MAX_FACES;
        let few_rays = if has_few_faces {
            (MAX_TESTS / subtree.len()).min(MAX_RAYS)
        } else {
            subtree.len() / FACES_PER_RAY
        };
        let open_count = self.rays.count_open(simd, rect, few_rays);
        if open_count == 0 {
            return;
        }
        if open_count > few_rays {
            self.visit_bsp(simd, subtree, unit);
        } else if has_few_faces {
            self.draw_small_faces(simd, subtree, unit, rect);
        } else {
            self.trace_all(simd, rect);
        }
    }

    /// Tests each of a few open rays in `rect` against each of a few faces.
    #[simd]
    #[inline(never)]
    fn draw_small_faces<S: Simd>(&mut self, simd: S, nodes: &[BspNode], unit: Cube, rect: &Rect) {
        let face_count = self.small_faces.load_faces(simd, nodes, unit, self.instance.eye, &self.eye);
        self.strip.trace.work.leaves += face_count;
        self.small_faces.draw(simd, self.instance, face_count, rect, self.rays, self.strip);
    }

    /// Closes the open rays that hit the face in one `lane` of `edges`.
    #[inline(always)]
    fn draw_face<S: Simd>(&mut self, simd: S, edges: &FaceEdges, lane: usize, rect: &Rect, code: HitCode) {
        self.strip.trace.work.leaves += 1;
        let blocks = blocks_of(rect);
        for across in blocks.columns {
            let rows = edges.rows(simd, lane, BLOCK_WIDTH * across, rect);
            let has_doubt = rows.has_doubt();
            for down in blocks.rows.clone() {
                let block = RayBlock { across, down };
                let open = self.rays.open_bits(block);
                let was_open = u32x8::load_array(simd, *open);
                let hits = was_open & bits_between(rows.sure_top, rows.sure_bottom, down);
                let still_open = was_open ^ hits;
                still_open.store_array(open);
                if hits.simd_ne(0).any_true() {
                    self.rays.record_block(self.instance, block, hits, code, self.strip);
                }
                if has_doubt {
                    let doubtful = still_open & bits_between(rows.possible_top, rows.possible_bottom, down);
                    if doubtful.simd_ne(0).any_true() {
                        self.trace(simd, block, doubtful.to_array());
                    }
                }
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
                let open = self.rays.open_in(simd, rect, block);
                self.trace(simd, block, open.to_array());
            }
        }
    }

    /// Traces some rays of a block one at a time, through the whole octree, and closes them.
    #[simd]
    #[inline(never)]
    fn trace<S: Simd>(&mut self, simd: S, block: RayBlock, rays: [u32; 8]) {
        let columns_with_rays = u32x8::load_array(simd, rays).simd_ne(0).to_bitmask();
        for column in set_bits(columns_with_rays) {
            for row in set_bits(rays[column].into()) {
                let x = BLOCK_WIDTH * block.across + column;
                let y = BLOCK_HEIGHT * block.down + row;
                let hit = single_ray::trace(simd, self.instance, x, y, &mut self.strip.trace.work);
                self.rays.close(self.instance, x, y, hit, self.strip);
            }
        }
    }
}
