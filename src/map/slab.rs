//! Slabs: blocks in the air, such as bridges, balconies and bodies of water. ZDoom's name is 3D floors.
//!
//! A slab is stored as a sector turned inside out, solid within its outline. Its floor is the slab's bottom, its ceiling is the
//! slab's top, and its lines face outwards. Those lines are in no region, so a slab can cross any sectors.
//!
//! `sector/features/slab/` draws these.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use crate::palette::{Opacity, Rgb};

/// A block in the air.
#[derive(Clone, Debug)]
pub struct MapSlab {
    /// The number of the slab's own sector.
    pub sector: usize,
    /// The slab's lines, which come after those of all fixed sectors and polyobjects. Each has a side only on the outside.
    pub lines: Range<usize>,
    /// The lowest and highest corner of the bounding box, on the lattice.
    pub bounds: [I64Vec2; 2],
    /// The outline cut into triangles, for shadows.
    pub triangles: Vec<[DVec2; 3]>,
    pub opacity: Opacity,
    pub kind: SlabKind,
    /// The colour that is blended into the screen while the eye is in this water, if any.
    pub tint: Option<Rgb>,
}

/// What a slab does to bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlabKind {
    Solid,
    /// Bodies pass through it at half speed, and can swim.
    Water,
    /// Bodies pass through it as through air.
    Passable,
}

impl MapSlab {
    /// Two faces that are closer than this, in map units, are in one place.
    pub const SEAM_WIDTH: f64 = 1.0 / 16.0;

    pub fn is_water(&self) -> bool {
        self.kind == SlabKind::Water
    }

    pub fn is_solid(&self) -> bool {
        self.kind == SlabKind::Solid
    }

    /// Whether two slabs look like one body where they meet: both are of one kind, and both are opaque, translucent
    /// or invisible.
    pub fn is_like(&self, neighbour: &Self) -> bool {
        self.kind == neighbour.kind
            && self.opacity.is_opaque() == neighbour.opacity.is_opaque()
            && (self.opacity.step() == 0) == (neighbour.opacity.step() == 0)
    }
}
