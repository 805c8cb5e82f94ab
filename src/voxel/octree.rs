//! The sparse voxel octree: a cube that is split into eight wherever it is not all one colour.
//!
//! The whole tree is one pool of 32-bit words. A [`Node`] stands for a cube:
//!
//! | Kind | In the pool |
//! | --- | --- |
//! | uniform | Nothing: the colour, or empty, is in the node itself |
//! | branch | A word with a fill colour and a mask, then a node for each child that is not the fill |
//! | brick | 12 to 64 bytes, in one of three [`Form`]s |
//! | dense | Every brick of the model, raw and in order, with no child nodes |
//!
//! A noisy model has no uniform cubes, so its branches would only add to its size. A model whose tree is larger than a
//! flat array is therefore stored *dense*. Its branches are then computed instead of stored, and traversal code is the
//! same for both layouts.

use glam::{UVec3, Vec3};

use super::brick::{self, Brick, Form};

/// Three bits of kind, and a colour or an offset into the pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Uniform(u8),
    Branch(usize),
    Brick(Form, usize),
    Dense,
}

impl Node {
    pub const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn new(kind: Kind) -> Self {
        let (tag, rest) = match kind {
            Kind::Uniform(colour) => (0, colour.into()),
            Kind::Branch(offset) => (1, offset),
            Kind::Brick(Form::TwoColours, offset) => (2, offset),
            Kind::Brick(Form::Packed, offset) => (3, offset),
            Kind::Brick(Form::Raw, offset) => (4, offset),
            Kind::Dense => (5, 0),
        };
        Self(tag << 29 | rest as u32)
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        let offset = self.0 as usize % (1 << 29);
        match self.0 >> 29 {
            0 => Kind::Uniform(self.0 as u8),
            1 => Kind::Branch(offset),
            2 => Kind::Brick(Form::TwoColours, offset),
            3 => Kind::Brick(Form::Packed, offset),
            4 => Kind::Brick(Form::Raw, offset),
            _ => Kind::Dense,
        }
    }
}

/// A cube of the tree. Its children are numbered by bits `zyx`, set for the upper half.
#[derive(Clone, Copy, Debug)]
pub struct Cube {
    /// Its lowest corner, in cells.
    pub corner: UVec3,
    pub side: u32,
}

impl Cube {
    #[inline(always)]
    pub fn child(self, octant: usize) -> Self {
        let (side, octant) = (self.side / 2, octant as u32);
        Self { corner: self.corner + UVec3::new(octant & 1, octant >> 1 & 1, octant >> 2) * side, side }
    }

    /// The child that holds a cell.
    #[inline(always)]
    pub fn octant_of(self, cell: UVec3) -> usize {
        (cell & (self.side / 2)).cmpne(UVec3::ZERO).bitmask() as usize
    }
}

#[derive(Clone, Debug)]
pub struct Octree {
    /// The size in cells. Cells beyond it are always empty.
    pub size: UVec3,
    pub root: Node,
    pub pool: Vec<u32>,
    /// Words of the pool that edits have left unused. In a dense tree, a count of the cells edited.
    pub garbage: usize,
}

impl Octree {
    pub fn empty(size: UVec3) -> Self {
        Self { size, root: Node::EMPTY, pool: Vec::new(), garbage: 0 }
    }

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

    #[inline(always)]
    pub fn brick(&self, form: Form, offset: usize) -> Brick<'_> {
        Brick { form, bytes: bytemuck::cast_slice(&self.pool[offset..]) }
    }

    /// One child of a node. Within a brick, that is the brick again, until the cube is a single cell.
    #[inline(always)]
    pub fn child(&self, node: Node, cube: Cube, octant: usize) -> Node {
        match node.kind() {
            Kind::Branch(offset) => {
                let [mask, fill, ..] = self.pool[offset].to_le_bytes();
                if mask >> octant & 1 == 0 {
                    return Node::new(Kind::Uniform(fill));
                }
                Node(self.pool[offset + (mask << (7 - octant)).count_ones() as usize])
            }
            Kind::Brick(form, offset) if cube.side == 2 => Node::new(Kind::Uniform(
                self.brick(form, offset).colour(brick::number(cube.child(octant).corner)),
            )),
            Kind::Dense => self.dense(cube.child(octant)),
            Kind::Uniform(_) | Kind::Brick(..) => node,
        }
    }

    /// The node for a cube of a dense tree.
    pub fn dense(&self, cube: Cube) -> Node {
        let (at, bricks) = ((cube.corner / brick::SIDE).as_usizevec3(), self.bricks().as_usizevec3());
        if at.cmpge(bricks).any() {
            Node::EMPTY
        } else if cube.side > brick::SIDE {
            Node::new(Kind::Dense)
        } else {
            Node::new(Kind::Brick(Form::Raw, 16 * ((at.z * bricks.y + at.y) * bricks.x + at.x)))
        }
    }

    /// A mask of the children that may contain solid cells.
    #[inline(always)]
    pub fn occupied(&self, node: Node) -> u8 {
        match node.kind() {
            Kind::Branch(offset) if self.pool[offset] >> 8 == 0 => self.pool[offset] as u8,
            _ => u8::MAX,
        }
    }

    /// The uniform cube that holds a cell, and its colour.
    pub fn leaf(&self, cell: UVec3) -> (Cube, u8) {
        let mut node = if cell.cmplt(self.size).all() { self.root } else { Node::EMPTY };
        let mut cube = self.cube();
        loop {
            if let Kind::Uniform(colour) = node.kind() {
                return (cube, colour);
            }
            let octant = cube.octant_of(cell);
            (node, cube) = (self.child(node, cube, octant), cube.child(octant));
        }
    }

    /// Visits every solid leaf with its colour. Together they cover each solid cell once.
    pub fn each_solid(&self, visit: &mut impl FnMut(Cube, u8)) {
        self.each_solid_in(self.root, self.cube(), visit);
    }

    pub fn each_solid_in(&self, node: Node, cube: Cube, visit: &mut impl FnMut(Cube, u8)) {
        match node.kind() {
            Kind::Uniform(0) => {}
            Kind::Uniform(colour) => visit(cube, colour),
            Kind::Brick(form, offset) => {
                let brick = self.brick(form, offset);
                for number in crate::math::set_bits(brick.solid()) {
                    visit(Cube { corner: cube.corner + brick::place(number), side: 1 }, brick.colour(number));
                }
            }
            _ => (0..8).for_each(|octant| {
                self.each_solid_in(self.child(node, cube, octant), cube.child(octant), visit)
            }),
        }
    }
}
