//! One small BSP tree of faces for each chunk.
//!
//! A binary space partition (BSP) gives the faces from near to far for any eye, so it does not depend on the camera. The
//! top of the tree has only planes and bounding boxes, which serve to skip what is hidden. Each of its **leaves** has a few
//! dozen faces, which divide one another in turn and are drawn together.

use std::ops::Range;

use super::divide::{DividedFaces, DividingPlane, divide};
use super::faces::VoxelFace;

/// The most faces in a leaf, once they have cut one another. Each has a bit of a `u64`.
pub const MAX_LEAF_NODES: usize = 64;

/// The most faces that a leaf is made from.
const MAX_LEAF_FACES: usize = 56;

/// The [`BspNode::slot`] of a leaf's first node.
const ROOT_SLOT: usize = 255;

#[derive(Clone, Debug, Default)]
pub struct FaceTree {
    /// The top of the tree. Each subtree is followed by those in front of its plane, and then by those behind.
    pub subtrees: Vec<BspSubtree>,
    /// The faces of all the leaves.
    pub nodes: Vec<BspNode>,
}

/// A leaf, or a plane with a subtree on each side.
#[derive(Clone, Copy, Debug, Default)]
pub struct BspSubtree {
    /// The bounding box of all its faces.
    pub bounds: VoxelFace,
    /// Any face that lies in the plane.
    pub divider: VoxelFace,
    /// The number of entries in [`FaceTree::subtrees`] that are in front of the plane.
    pub in_front: u32,
    /// Where a leaf's faces are in [`FaceTree::nodes`].
    first_node: u32,
    node_count: u32,
}

impl BspSubtree {
    /// The indices of a leaf's faces.
    #[inline]
    pub fn nodes(&self) -> Range<usize> {
        self.first_node as usize..(self.first_node + self.node_count) as usize
    }
}

/// A face of a leaf. Its plane divides its descendants, which come after it.
#[derive(Clone, Copy, Debug)]
pub struct BspNode {
    /// The face's [`VoxelFace::low_word`] and [`VoxelFace::high_word`].
    pub words: [u32; 2],
    /// The face's [`VoxelFace::height`].
    pub height: i8,
    /// The [`Self::child_slot`] of its parent that it fills.
    pub slot: u8,
    /// The number of descendants on each side of the face. Side 0 is behind it, and side 1 is in front.
    pub descendants: [u8; 2],
}

impl BspNode {
    fn new(face: VoxelFace, slot: usize) -> Self {
        let words = [face.low_word(), face.high_word()];
        Self { words, height: face.height(), slot: slot as u8, descendants: [0; 2] }
    }

    /// The direction of the face's normal.
    #[inline(always)]
    pub fn direction(&self) -> u8 {
        (self.words[0] >> 24) as u8
    }

    /// A number for one `side` of the node at an `index` in its leaf.
    #[inline(always)]
    pub fn child_slot(index: usize, side: usize) -> usize {
        2 * index + side
    }
}

impl FaceTree {
    pub fn new(mut faces: Vec<VoxelFace>) -> Self {
        let mut tree = Self::default();
        let all = 0..faces.len();
        tree.add_subtree(&mut faces, all);
        tree.subtrees.shrink_to_fit();
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Appends the subtree of some `faces` of a `stack`.
    fn add_subtree(&mut self, stack: &mut Vec<VoxelFace>, faces: Range<usize>) {
        let bounds = VoxelFace::around(&stack[faces.clone()]);
        let first_node = self.nodes.len();
        if faces.len() <= MAX_LEAF_FACES {
            let node_count = self.add_nodes(stack, faces.clone(), first_node, ROOT_SLOT);
            if node_count <= MAX_LEAF_NODES {
                let first_node = first_node as u32;
                let node_count = node_count as u32;
                self.subtrees.push(BspSubtree { bounds, first_node, node_count, ..BspSubtree::default() });
                return;
            }
            self.nodes.truncate(first_node);
        }

        // Only the leaves hold faces, so the divider joins the smaller side. That side may have had none.
        let top = stack.len();
        let plane = DividingPlane::best(&stack[faces.clone()]);
        let DividedFaces { mut in_front, divider, mut behind } = divide(stack, faces, plane);
        let smaller_side = if in_front.len() < behind.len() { &mut in_front } else { &mut behind };
        stack[smaller_side.end] = divider;
        smaller_side.end += 1;

        let index = self.subtrees.len();
        self.subtrees.push(BspSubtree { bounds, divider, ..BspSubtree::default() });
        self.add_subtree(stack, in_front);
        self.subtrees[index].in_front = (self.subtrees.len() - index - 1) as u32;
        self.add_subtree(stack, behind);
        stack.truncate(top);
    }

    /// Appends some `faces` of a `stack` to the leaf that starts at `first_node`. Returns the number of nodes that they
    /// take.
    fn add_nodes(
        &mut self,
        stack: &mut Vec<VoxelFace>,
        faces: Range<usize>,
        first_node: usize,
        slot: usize,
    ) -> usize {
        let list = &stack[faces.clone()];
        if list.len() <= 1 {
            self.nodes.extend(list.iter().map(|&face| BspNode::new(face, slot)));
            return list.len();
        }

        // A leaf is always drawn whole, so its balance matters less than its number of faces.
        let top = stack.len();
        let plane = DividingPlane::without_cuts(list).unwrap_or_else(|| DividingPlane::best(list));
        let DividedFaces { in_front, divider, behind } = divide(stack, faces, plane);
        let index = self.nodes.len();
        self.nodes.push(BspNode::new(divider, slot));
        for (side, faces) in [behind, in_front].into_iter().enumerate() {
            let slot = BspNode::child_slot(index - first_node, side);
            self.nodes[index].descendants[side] = self.add_nodes(stack, faces, first_node, slot) as u8;
        }
        stack.truncate(top);
        self.nodes.len() - index
    }
}
