//! The sparse voxel octree: a cube that is split into eight wherever it is not all one colour.
//!
//! The whole tree is one pool of 32-bit words. An [`OctreeNode`] stands for a cube:
//!
//! | Kind | In the pool |
//! | --- | --- |
//! | uniform | Nothing: the colour, or empty, is in the node itself |
//! | branch | A word with a mask and a fill colour in its low bytes, then a node for each child that is not the fill |
//! | brick | 12 to 64 bytes, in one of three [`Form`]s |
//! | dense | Every brick of the model, raw and in order, with no child nodes |
//!
//! A noisy model has no uniform cubes, so its branches would only add to its size. A model whose tree is larger than a
//! flat array is therefore stored *dense*, which bounds the size for any content. Its branches are then computed instead
//! of stored, and traversal code is the same for both layouts.

use glam::{UVec3, Vec3};

use super::brick::{self, Brick, Cells, Form};
use crate::math::set_bits;

/// A node's kind is in the bits above this many.
const PAYLOAD_BITS: u32 = 29;

/// A [`NodeKind`] in one word: three bits of kind, and a colour or an offset into the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OctreeNode(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A cube of one colour number. The number 0 is empty.
    Uniform(u8),
    /// Eight children, stored at this offset in the pool.
    Branch(usize),
    /// 4x4x4 cells, stored in some form at this offset in the pool.
    Brick(Form, usize),
    /// A cube of a model that is stored as an array of bricks.
    Dense,
}

impl OctreeNode {
    pub const EMPTY: Self = Self(0);

    #[inline]
    pub fn new(kind: NodeKind) -> Self {
        let (tag, payload) = match kind {
            NodeKind::Uniform(colour) => (0, colour.into()),
            NodeKind::Branch(offset) => (1, offset),
            NodeKind::Brick(Form::TwoColours, offset) => (2, offset),
            NodeKind::Brick(Form::Packed, offset) => (3, offset),
            NodeKind::Brick(Form::Raw, offset) => (4, offset),
            NodeKind::Dense => (5, 0),
        };
        Self((tag << PAYLOAD_BITS) | payload as u32)
    }

    #[inline]
    pub fn uniform(colour: u8) -> Self {
        Self::new(NodeKind::Uniform(colour))
    }

    #[inline(always)]
    pub fn kind(self) -> NodeKind {
        let payload = self.0 as usize % (1 << PAYLOAD_BITS);
        match self.0 >> PAYLOAD_BITS {
            0 => NodeKind::Uniform(payload as u8),
            1 => NodeKind::Branch(payload),
            2 => NodeKind::Brick(Form::TwoColours, payload),
            3 => NodeKind::Brick(Form::Packed, payload),
            4 => NodeKind::Brick(Form::Raw, payload),
            _ => NodeKind::Dense,
        }
    }
}

/// A cube of the tree. Its children are numbered by bits `zyx`, set for the upper half.
#[derive(Clone, Copy, Debug)]
pub struct Cube {
    /// The cube's lowest corner, in cells.
    pub corner: UVec3,
    /// The cube's side in cells, which is a power of two.
    pub side: u32,
}

impl Cube {
    #[inline]
    pub fn upper_corner(self) -> UVec3 {
        self.corner + self.side
    }

    #[inline]
    pub fn child(self, octant: usize) -> Self {
        let side = self.side / 2;
        let bits = octant as u32;
        let offset = UVec3::new(bits & 1, (bits >> 1) & 1, bits >> 2) * side;
        Self { corner: self.corner + offset, side }
    }

    /// The child that holds a cell.
    #[inline]
    pub fn octant_of(self, cell: UVec3) -> usize {
        let is_in_upper_half = (cell & (self.side / 2)).cmpne(UVec3::ZERO);
        is_in_upper_half.bitmask() as usize
    }
}

/// A cube that is all one colour, or empty.
#[derive(Clone, Copy)]
pub struct UniformCube {
    pub cube: Cube,
    /// The colour number of its cells.
    pub number: u8,
}

#[derive(Clone, Debug)]
pub struct Octree {
    /// The size in cells. Cells beyond it are always empty.
    pub size: UVec3,
    pub root: OctreeNode,
    pub pool: Vec<u32>,
    /// The number of words in the pool that edits have left unused. In a dense tree, it counts the cells edited.
    pub garbage: usize,
}

impl Octree {
    pub fn empty(size: UVec3) -> Self {
        Self { size, root: OctreeNode::EMPTY, pool: Vec::new(), garbage: 0 }
    }

    /// The cube that the root stands for.
    #[inline]
    pub fn cube(&self) -> Cube {
        Cube { corner: UVec3::ZERO, side: self.size.max_element().next_power_of_two().max(brick::SIDE) }
    }

    /// The middle of the model's base, which is the origin of a prop.
    pub fn base(&self) -> Vec3 {
        (self.size.as_vec3() / 2.0).with_z(0.0)
    }

    /// The model's size in bricks.
    pub fn bricks(&self) -> UVec3 {
        (self.size + (brick::SIDE - 1)) / brick::SIDE
    }

    #[inline]
    pub fn brick(&self, form: Form, offset: usize) -> Brick<'_> {
        Brick { form, bytes: bytemuck::cast_slice(&self.pool[offset..]) }
    }

    /// One child of a node. Within a brick, that is the brick again, until the cube is a single cell.
    #[inline(always)]
    pub fn child(&self, node: OctreeNode, cube: Cube, octant: usize) -> OctreeNode {
        match node.kind() {
            NodeKind::Branch(offset) => {
                let [mask, fill, ..] = self.pool[offset].to_le_bytes();
                if (mask >> octant) & 1 == 0 {
                    return OctreeNode::uniform(fill);
                }
                // The shift drops the bits of the later children, so this child is the last that is counted.
                let place = (mask << (7 - octant)).count_ones() as usize;
                OctreeNode(self.pool[offset + place])
            }
            NodeKind::Brick(form, offset) if cube.side == 2 => {
                let cell = brick::number(cube.child(octant).corner);
                OctreeNode::uniform(self.brick(form, offset).colour(cell))
            }
            NodeKind::Dense => self.dense(cube.child(octant)),
            NodeKind::Uniform(_) | NodeKind::Brick(..) => node,
        }
    }

    /// The node for a cube of a dense tree.
    pub fn dense(&self, cube: Cube) -> OctreeNode {
        let place = (cube.corner / brick::SIDE).as_usizevec3();
        let bricks = self.bricks().as_usizevec3();
        if place.cmpge(bricks).any() {
            OctreeNode::EMPTY
        } else if cube.side > brick::SIDE {
            OctreeNode::new(NodeKind::Dense)
        } else {
            let index = (place.z * bricks.y + place.y) * bricks.x + place.x;
            OctreeNode::new(NodeKind::Brick(Form::Raw, brick::RAW_WORDS * index))
        }
    }

    /// A mask of the children that may contain solid cells.
    #[inline]
    pub fn occupied(&self, node: OctreeNode) -> u8 {
        let NodeKind::Branch(offset) = node.kind() else { return u8::MAX };
        let [mask, fill, ..] = self.pool[offset].to_le_bytes();
        if fill == 0 { mask } else { u8::MAX }
    }

    /// The uniform cube that holds a cell.
    pub fn leaf(&self, cell: UVec3) -> UniformCube {
        let mut node = if cell.cmplt(self.size).all() { self.root } else { OctreeNode::EMPTY };
        let mut cube = self.cube();
        loop {
            if let NodeKind::Uniform(number) = node.kind() {
                return UniformCube { cube, number };
            }
            let octant = cube.octant_of(cell);
            node = self.child(node, cube, octant);
            cube = cube.child(octant);
        }
    }

    /// The node of the 4x4x4 cells around a cell. It is a brick, or uniform.
    pub fn brick_node(&self, cell: UVec3) -> OctreeNode {
        let mut node = if cell.cmplt(self.size).all() { self.root } else { OctreeNode::EMPTY };
        let mut cube = self.cube();
        while matches!(node.kind(), NodeKind::Branch(_) | NodeKind::Dense) && cube.side > brick::SIDE {
            let octant = cube.octant_of(cell);
            node = self.child(node, cube, octant);
            cube = cube.child(octant);
        }
        node
    }

    /// The cells of a cube that is the size of a brick.
    pub fn cells(&self, node: OctreeNode) -> Cells {
        match node.kind() {
            NodeKind::Brick(form, offset) => self.brick(form, offset).cells(),
            NodeKind::Uniform(colour) => [colour; 64],
            NodeKind::Branch(_) | NodeKind::Dense => {
                unreachable!("a cube the size of a brick has no branches")
            }
        }
    }

    /// A bit for each solid cell of a cube that is the size of a brick.
    pub fn solid_cells(&self, node: OctreeNode) -> u64 {
        match node.kind() {
            NodeKind::Brick(form, offset) => self.brick(form, offset).solid(),
            NodeKind::Uniform(0) => 0,
            _ => u64::MAX,
        }
    }

    /// Visits every solid leaf with its colour number. Together they cover each solid cell once.
    pub fn each_solid(&self, visit: &mut impl FnMut(Cube, u8)) {
        self.each_solid_in(self.root, self.cube(), visit);
    }

    /// Visits the solid leaves within one `cube`, whose contents are `node`.
    fn each_solid_in(&self, node: OctreeNode, cube: Cube, visit: &mut impl FnMut(Cube, u8)) {
        match node.kind() {
            NodeKind::Uniform(0) => {}
            NodeKind::Uniform(colour) => visit(cube, colour),
            NodeKind::Brick(form, offset) => {
                let brick = self.brick(form, offset);
                for number in set_bits(brick.solid()) {
                    let cell = Cube { corner: cube.corner + brick::place(number), side: 1 };
                    visit(cell, brick.colour(number));
                }
            }
            NodeKind::Branch(_) | NodeKind::Dense => {
                for octant in 0..8 {
                    self.each_solid_in(self.child(node, cube, octant), cube.child(octant), visit);
                }
            }
        }
    }
}
