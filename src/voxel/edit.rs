//! Changing an octree in place.
//!
//! An edit descends to the cubes that its shape cuts through, and encodes them again on the way back up. A node that
//! still fits is overwritten in place, so its parent does not change. One that grew is appended to the pool. When
//! enough of the pool is garbage, the tree is compacted, which takes amortised constant time for each edit.

use std::ops::Range;

use glam::UVec3;

use super::brick::{self, Cells, RAW_WORDS};
use super::octree::{Cube, NodeKind, Octree, OctreeNode};

/// What an edit does to a whole cube.
pub enum Effect {
    /// It leaves every cell as it is.
    Nothing,
    /// It gives every cell this colour number.
    Fills(u8),
    /// It may change only some cells, so the cube must be subdivided.
    Varies,
}

/// The cells from `start` up to `end` along each axis.
#[derive(Clone, Copy)]
pub struct CellBox {
    pub start: UVec3,
    pub end: UVec3,
}

impl CellBox {
    /// Whether the box has any cell of a cube.
    #[inline]
    pub fn overlaps(self, cube: Cube) -> bool {
        cube.corner.max(self.start).cmplt(cube.upper_corner().min(self.end)).all()
    }
}

impl Octree {
    /// Edits cell by cell wherever `effect` varies. `new_colour` returns `None` to leave a cell as it is.
    pub fn edit_cells(
        &mut self,
        effect: impl Fn(Cube) -> Effect,
        mut new_colour: impl FnMut(UVec3) -> Option<u8>,
    ) {
        let size = self.size;
        self.edit_bricks(effect, |corner, cells| {
            for (number, colour) in cells.iter_mut().enumerate() {
                let cell = corner + brick::place(number);
                if cell.cmplt(size).all() {
                    *colour = new_colour(cell).unwrap_or(*colour);
                }
            }
        });
    }

    /// Calls `edit` with the lowest corner and the cells of each brick in which `effect` varies.
    pub fn edit_bricks(&mut self, effect: impl Fn(Cube) -> Effect, mut edit: impl FnMut(UVec3, &mut Cells)) {
        self.root = self.edit_node(self.root, self.cube(), &effect, &mut edit);
        if self.needs_compacting() {
            self.compact();
        }
    }

    fn needs_compacting(&self) -> bool {
        let dense_words = self.dense_words();
        if self.is_dense() {
            // After so many edits, the model may have become simple enough for a sparse tree.
            return self.garbage > dense_words / 2;
        }
        // The constants added here keep a tiny tree from being compacted at every edit.
        let live_words = self.pool.len().saturating_sub(self.garbage);
        let has_much_garbage = self.garbage > live_words / 4 + 64;
        let has_outgrown_array = self.pool.len() > dense_words + dense_words / 11 + 32;
        has_much_garbage || has_outgrown_array
    }

    /// Edits one `cube`, whose contents are `node`, and returns its new node.
    fn edit_node(
        &mut self,
        node: OctreeNode,
        cube: Cube,
        effect: &impl Fn(Cube) -> Effect,
        edit: &mut impl FnMut(UVec3, &mut Cells),
    ) -> OctreeNode {
        let is_outside_model = cube.corner.cmpge(self.size).any();
        if is_outside_model {
            return node;
        }
        match effect(cube) {
            Effect::Nothing => return node,
            Effect::Fills(colour) if self.can_be_uniform(cube, colour) => {
                self.garbage += self.words_under(node, cube);
                return OctreeNode::uniform(colour);
            }
            Effect::Fills(_) | Effect::Varies => {}
        }

        if cube.side > brick::SIDE {
            let before: [OctreeNode; 8] = std::array::from_fn(|octant| self.child(node, cube, octant));
            let mut after = before;
            for (octant, child) in after.iter_mut().enumerate() {
                *child = self.edit_node(*child, cube.child(octant), effect, edit);
            }
            return if after == before { node } else { self.store_branch(node, &after) };
        }

        let before = self.cells(node);
        let mut after = before;
        edit(cube.corner, &mut after);
        if after == before { node } else { self.update_brick(node, &before, &after) }
    }

    /// Whether a cube may become one node of this colour. Cells beyond the model's size must stay empty.
    fn can_be_uniform(&self, cube: Cube, colour: u8) -> bool {
        let is_within_model = cube.upper_corner().cmple(self.size).all();
        !self.is_dense() && (colour == 0 || is_within_model)
    }

    /// Stores the changed cells of a brick, and returns its new node.
    fn update_brick(&mut self, node: OctreeNode, before: &Cells, after: &Cells) -> OctreeNode {
        if self.is_dense()
            && let NodeKind::Brick(_, offset) = node.kind()
        {
            self.garbage += before.iter().zip(after).filter(|(old, new)| old != new).count();
            self.store_raw(offset, after);
            return node;
        }
        self.store_brick(node, after)
    }

    /// Encodes a brick in place of `old`.
    pub fn store_brick(&mut self, old: OctreeNode, cells: &Cells) -> OctreeNode {
        if *cells == [cells[0]; 64] {
            self.discard(old);
            return OctreeNode::uniform(cells[0]);
        }
        let mut words = [0; RAW_WORDS];
        let (form, length) = brick::encode(cells, &mut words);
        let offset = self.replace(old, &words[..length]);
        OctreeNode::new(NodeKind::Brick(form, offset))
    }

    /// Encodes a branch in place of `old`. Children that are its fill need not be stored.
    pub fn store_branch(&mut self, old: OctreeNode, children: &[OctreeNode; 8]) -> OctreeNode {
        let fill = commonest_uniform(children);
        let mut mask = 0;
        let mut words = [0; 9];
        let mut length = 1;
        for (octant, &child) in children.iter().enumerate() {
            if child != fill {
                mask |= 1 << octant;
                words[length] = child.0;
                length += 1;
            }
        }
        if mask == 0 {
            self.discard(old);
            return fill;
        }
        words[0] = (fill.0 << 8) | mask;
        let offset = self.replace(old, &words[..length]);
        OctreeNode::new(NodeKind::Branch(offset))
    }

    fn store_raw(&mut self, offset: usize, cells: &Cells) {
        bytemuck::cast_slice_mut(&mut self.pool[offset..offset + RAW_WORDS]).copy_from_slice(cells);
    }

    /// Counts a node's words as garbage.
    fn discard(&mut self, node: OctreeNode) {
        self.garbage += self.words_of(node).len();
    }

    /// Puts `words` where `old` was if they fit, or else at the end, and returns their offset.
    fn replace(&mut self, old: OctreeNode, words: &[u32]) -> usize {
        let space = self.words_of(old);
        if words.len() <= space.len() {
            self.pool[space.start..][..words.len()].copy_from_slice(words);
            self.garbage += space.len() - words.len();
            return space.start;
        }
        self.garbage += space.len();
        let offset = self.pool.len();
        self.pool.extend_from_slice(words);
        offset
    }

    /// Where a node's words are in the pool. Those of its children are elsewhere.
    fn words_of(&self, node: OctreeNode) -> Range<usize> {
        match node.kind() {
            NodeKind::Branch(offset) => {
                let mask = self.pool[offset] as u8;
                offset..offset + 1 + mask.count_ones() as usize
            }
            NodeKind::Brick(form, offset) => offset..offset + self.brick(form, offset).words(),
            NodeKind::Uniform(_) | NodeKind::Dense => 0..0,
        }
    }

    /// The number of words in a whole subtree.
    fn words_under(&self, node: OctreeNode, cube: Cube) -> usize {
        let mut words = self.words_of(node).len();
        if let NodeKind::Branch(_) = node.kind() {
            for octant in 0..8 {
                words += self.words_under(self.child(node, cube, octant), cube.child(octant));
            }
        }
        words
    }

    fn is_dense(&self) -> bool {
        self.root.kind() == NodeKind::Dense
    }

    /// The number of words that the dense layout takes.
    fn dense_words(&self) -> usize {
        let words = RAW_WORDS as u64 * self.bricks().as_i64vec3().element_product().cast_unsigned();
        words.try_into().unwrap_or(usize::MAX / 2)
    }

    /// Copies the tree without its garbage, in the sparse or the dense layout, whichever is smaller.
    pub fn compact(&mut self) {
        let mut fresh = Self::empty(self.size);
        fresh.root = fresh.copy_sparse(self, self.root, self.cube());
        *self = fresh.into_smaller_layout();
    }

    /// Converts a sparse tree that has no garbage to the dense layout, if that is smaller.
    pub fn into_smaller_layout(mut self) -> Self {
        if self.pool.len() <= self.dense_words() {
            self.pool.shrink_to_fit();
            return self;
        }
        let root = OctreeNode::new(NodeKind::Dense);
        let mut dense = Self { size: self.size, root, pool: vec![0; self.dense_words()], garbage: 0 };
        dense.copy_dense(&self, self.root, self.cube());
        dense
    }

    /// Appends a copy of one cube of the tree `from` to this sparse tree, and returns the copy's node.
    fn copy_sparse(&mut self, from: &Self, node: OctreeNode, cube: Cube) -> OctreeNode {
        match node.kind() {
            NodeKind::Uniform(_) => node,
            NodeKind::Brick(..) if from.is_dense() => self.store_brick(OctreeNode::EMPTY, &from.cells(node)),
            NodeKind::Brick(form, _) => {
                let offset = self.replace(OctreeNode::EMPTY, &from.pool[from.words_of(node)]);
                OctreeNode::new(NodeKind::Brick(form, offset))
            }
            NodeKind::Branch(_) | NodeKind::Dense => {
                let children = std::array::from_fn(|octant| {
                    self.copy_sparse(from, from.child(node, cube, octant), cube.child(octant))
                });
                self.store_branch(OctreeNode::EMPTY, &children)
            }
        }
    }

    /// A copy in which each cell's colour is replaced by its entry in `new_colours`. The entry for 0 must be 0.
    pub fn recoloured(&self, new_colours: &[u8; 256]) -> Self {
        let mut copy = Self::empty(self.size);
        copy.root = copy.copy_recoloured(self, self.root, self.cube(), new_colours);
        copy.into_smaller_layout()
    }

    /// As [`Self::copy_sparse`], but replaces each cell's colour.
    fn copy_recoloured(
        &mut self,
        from: &Self,
        node: OctreeNode,
        cube: Cube,
        new_colours: &[u8; 256],
    ) -> OctreeNode {
        let new_colour = |colour: u8| new_colours[usize::from(colour)];
        match node.kind() {
            NodeKind::Uniform(colour) => OctreeNode::uniform(new_colour(colour)),
            NodeKind::Brick(..) => self.store_brick(OctreeNode::EMPTY, &from.cells(node).map(new_colour)),
            NodeKind::Branch(_) | NodeKind::Dense => {
                let children = std::array::from_fn(|octant| {
                    self.copy_recoloured(
                        from,
                        from.child(node, cube, octant),
                        cube.child(octant),
                        new_colours,
                    )
                });
                self.store_branch(OctreeNode::EMPTY, &children)
            }
        }
    }

    /// Copies one cube of the tree `from` to its place in this dense tree.
    fn copy_dense(&mut self, from: &Self, node: OctreeNode, cube: Cube) {
        match self.dense(cube).kind() {
            // The cube is outside the model.
            NodeKind::Uniform(_) => {}
            NodeKind::Brick(_, offset) => self.store_raw(offset, &from.cells(node)),
            NodeKind::Branch(_) | NodeKind::Dense => {
                for octant in 0..8 {
                    self.copy_dense(from, from.child(node, cube, octant), cube.child(octant));
                }
            }
        }
    }
}

/// The most common of those children that are uniform. Empty wins a tie, and is also the answer if none is uniform.
fn commonest_uniform(children: &[OctreeNode; 8]) -> OctreeNode {
    let uniform = children.iter().copied().filter(|child| matches!(child.kind(), NodeKind::Uniform(_)));
    let commonest = uniform.max_by_key(|&candidate| {
        let count = children.iter().filter(|&&child| child == candidate).count();
        (count, candidate == OctreeNode::EMPTY)
    });
    commonest.unwrap_or(OctreeNode::EMPTY)
}
