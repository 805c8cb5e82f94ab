//! Drawing the faces in the leaves of a BSP tree.
//!
//! Most faces cover only a few pixels, and a mispredicted branch would cost more than drawing one. So the work is done in
//! short loops that have no branch on a face: one puts the faces in order, one finds their edges, and one closes their
//! rays.
//!
//! That is about 1.5 times as fast as walking the tree and drawing each face in turn.

use std::hint::select_unpredictable;

use bytemuck::Zeroable;
use fearless_simd::{prelude::*, u32x8};
use fearless_simd_macros::simd;
use glam::UVec3;

use super::boxes::{BoxList, MAX_BOXES};
use super::bsp::{BspNode, MAX_LEAF_NODES};
use super::edges::FaceEdges;
use super::eye_cell::EyeCell;
use super::rays::{BLOCK_HEIGHT, BLOCK_WIDTH, OpenRays, RayBlock, bits_between};
use super::rects::ScreenRects;
use super::single_ray;
use crate::frame::Strip;
use crate::math::Rect;
use crate::math::tuned::{load, store_kept};
use crate::voxel::instance::VoxelInstance;
use crate::voxel::octree::Cube;

/// Working memory.
pub struct FaceDrawer {
    /// The faces that wait to be drawn, from near to far.
    pub faces: BoxList,
    /// The words of the faces of one leaf, from near to far.
    sorted: [[u32; 2]; MAX_LEAF_NODES],
    /// The place in that order at which each subtree begins. The index is [`BspNode::slot`], and the root's entry stays 0.
    starts: [u8; 256],
    edges: FaceEdges,
}

impl Default for FaceDrawer {
    fn default() -> Self {
        Self {
            faces: BoxList::new(Cube { corner: UVec3::ZERO, side: 1 }),
            sorted: [[0; 2]; _],
            starts: [0; _],
            edges: FaceEdges::zeroed(),
        }
    }
}

impl FaceDrawer {
    /// Puts the faces of a leaf in order from near to far. Returns a bit for each place in that order whose face the eye
    /// sees.
    #[inline(always)]
    pub fn sort(&mut self, nodes: &[BspNode], eye: &EyeCell) -> u64 {
        // A node comes after its near subtree and before its far one. So counting those gives its place, with no recursion.
        let mut seen = 0;
        for (index, node) in nodes[..nodes.len().min(MAX_LEAF_NODES)].iter().enumerate() {
            let near_side = usize::from(eye.is_in_front(node.direction(), node.height));
            let start = self.starts[usize::from(node.slot)];
            let rank = start + node.descendants[near_side];
            self.starts[BspNode::child_slot(index, near_side)] = start;
            self.starts[BspNode::child_slot(index, 1 - near_side)] = rank + 1;
            self.sorted[usize::from(rank) % MAX_LEAF_NODES] = node.words;
            seen |= (near_side as u64).wrapping_shl(rank.into());
        }
        seen
    }

    /// Adds the sorted faces that are `seen` to those that wait. There must be room for them.
    #[inline(always)]
    pub fn queue<S: Simd>(&mut self, simd: S, seen: u64) {
        let lanes = S::u32s::LEN;
        let words = self.sorted.as_flattened();
        let mut count = self.faces.count;
        for first in (0..MAX_LEAF_NODES).step_by(lanes) {
            let bits = (seen >> first) & ((1 << lanes) - 1);
            let is_seen = S::mask32s::from_bitmask(simd, bits);
            let first_half: S::u32s = load(simd, words, 2 * first);
            let second_half: S::u32s = load(simd, words, 2 * first + lanes);
            let (low_words, high_words) = first_half.deinterleave(second_half);
            store_kept(low_words, is_seen, &mut self.faces.low_words, count);
            store_kept(high_words, is_seen, &mut self.faces.high_words, count);
            count += bits.count_ones() as usize;
        }
        self.faces.count = count;
    }

    /// Closes the open rays in `window` that hit the faces that wait, and empties their list.
    #[simd]
    #[inline(never)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        instance: &VoxelInstance,
        window: &Rect,
        rays: &mut OpenRays,
        strip: &mut Strip,
    ) {
        let rects = ScreenRects::new(simd, instance, &self.faces, window);
        self.edges.find(simd, instance, &self.faces, window);
        self.faces.count = 0;
        strip.trace.work.leaves += rects.not_empty.count_ones() as usize;

        // One loop goes through the faces and through each one's columns of blocks.
        let mut faces_left = rects.not_empty;
        let mut blocks_done = 0;
        while faces_left != 0 {
            let face = faces_left.trailing_zeros() as usize % MAX_BOXES;
            let rect = rects.of_box(face);
            let across = rect.columns.start / BLOCK_WIDTH + blocks_done;
            let is_last = BLOCK_WIDTH * (across + 1) >= rect.columns.end;
            blocks_done = select_unpredictable(is_last, 0, blocks_done + 1);
            faces_left &= faces_left - u64::from(is_last);

            let rows = self.edges.rows(simd, face, BLOCK_WIDTH * across, &rect);
            let has_doubt = rows.has_doubt();
            let values = rays.column_values(simd, instance, self.edges.codes[face]);
            let mut block = RayBlock { across, down: rect.rows.start / BLOCK_HEIGHT };
            loop {
                let hits = bits_between(rows.sure_top, rows.sure_bottom, block.down);
                let still_open = rays.close_block(block, hits, values, strip);
                if has_doubt {
                    let doubtful: u32x8<S> =
                        still_open & bits_between(rows.possible_top, rows.possible_bottom, block.down);
                    single_ray::trace_block(simd, instance, block, doubtful.to_array(), rays, strip);
                }
                block.down += 1;
                if BLOCK_HEIGHT * block.down >= rect.rows.end {
                    break;
                }
            }
        }
    }
}
