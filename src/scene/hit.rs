//! What a ray or a body can meet, and where it met it.

use glam::Vec3;

use super::ids::{PropId, SectorId, SlabId, SpriteId, WallId};

/// Where a ray or a [`Body`](crate::play::Body) meets a [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What was hit.
    pub target: Target,
    /// The distance along the ray, or that the body went, in world units. Through mirrors and linked portals, it is the
    /// whole way.
    pub distance: f32,
    /// The hit point, in world space.
    pub position: [f32; 3],
    /// The surface's outward unit normal, in world space.
    pub normal: [f32; 3],
    /// The cell that was hit, if the target is a voxel model.
    pub cell: Option<[u32; 3]>,
    /// Which wall was hit, if the target is a wall.
    pub wall: Option<WallId>,
}

/// What a ray or a body can meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A wall, with the sector in front of it and, if it is a step or a lintel, the one behind.
    Wall(SectorId, Option<SectorId>),
    /// A sector's floor.
    Floor(SectorId),
    /// A sector's ceiling.
    Ceiling(SectorId),
    /// Any face of a slab, be it solid or water. The surface of water is also hit from below.
    Slab(SlabId),
    /// A mesh or a voxel model.
    Prop(PropId),
    /// A sprite.
    Sprite(SpriteId),
    /// The body of the [`Walker`](crate::play::Walker) that last stepped in the scene, unless it flies. Rays and bodies hit this
    /// cylinder in place of the body's own prop or sprite.
    #[doc(alias = "player")]
    Visitor,
}

impl Hit {
    /// A hit whose position is not yet filled in.
    pub(crate) fn new(target: Target, distance: f32, normal: Vec3) -> Self {
        Self { target, distance, position: [0.0; 3], normal: normal.into(), cell: None, wall: None }
    }
}

/// An upright cylinder, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Cylinder {
    /// The middle of its base.
    pub base: Vec3,
    pub radius: f32,
    pub height: f32,
}
