//! Links: mirrors, and portals that join two walls which are not next to each other.
//!
//! A link is a straight stretch of solid wall that leads out of another, its **exit**. A mirror is its own exit. Whatever
//! goes into a link, be it a ray, a body or the view, is moved by one [`Transform`] so that it comes out of the exit.
//! The exit of a **one-way** portal does not lead back: it stays the wall or the opening that it was.
//!
//! `sector/features/subview/link.rs` and `render/subview.rs` draw these.

use std::fmt;

use glam::{Affine3A, DAffine3, DMat2, DMat3, DVec2, DVec3, Vec3};

use super::data::WallNumber;
use crate::math::{Aabb, Angle, Fixed, nearest_on};

/// A mirror, or one end of a linked portal.
#[derive(Clone, Debug)]
pub struct Link {
    /// The link's walls, from left to right. If it is an entrance, the first is the link's key in the map.
    pub walls: Vec<WallNumber>,
    /// The key of the link that this one leads out of.
    pub exit: WallNumber,
    /// The point of the floor at the link's middle, when the link was made.
    pub middle: DVec3,
    /// The unit vector from the link into its sector.
    pub normal: DVec2,
    pub length: f64,
    /// The heights of the link's bottom edge and top edge, unless the floor and the ceiling come first.
    pub heights: [Fixed; 2],
    /// Whether anything can go into the link. If not, it is the exit of a one-way portal.
    pub is_entrance: bool,
    /// Whether bodies can go into it, if it is a portal.
    pub is_passable: bool,
}

impl Link {
    /// The view and rays go through at most this many links in a row. The next is a plain wall.
    pub const MAX_DEPTH: usize = 16;

    /// How far a corner of a link may be from where it should be, in map units.
    pub const TOLERANCE: f64 = 0.25;

    pub fn is_mirror(&self) -> bool {
        self.exit == self.walls[0]
    }

    /// How far a point is in front of the link's line. It is negative behind it.
    pub fn distance_in_front(&self, point: DVec2) -> f64 {
        (point - self.middle.truncate()).dot(self.normal)
    }

    /// The link's left end and right end.
    pub fn ends(&self) -> [DVec2; 2] {
        let middle = self.middle.truncate();
        let to_right_end = self.normal.perp() * self.length * 0.5;
        [middle - to_right_end, middle + to_right_end]
    }

    /// The transform to a space in which x runs along the link from its middle, and y is the distance in front of it.
    pub fn to_link_space(&self) -> Affine3A {
        let rotation = DMat3::from_mat2(DMat2::from_cols(-self.normal.perp(), self.normal).transpose());
        let translation = rotation * -self.middle.with_z(0.0);
        DAffine3::from_mat3_translation(rotation, translation).as_affine3a()
    }

    /// Whether a point is in front of the link, and nearer to it than `radius`.
    pub fn is_near(&self, point: DVec2, radius: f64) -> bool {
        self.distance_in_front(point) >= 0.0 && nearest_on(self.ends(), point).distance(point) < radius
    }
}

/// The motion that takes the space behind a link, or any other window, to the space that shows there.
#[derive(Clone, Copy, Debug)]
pub struct Transform(pub(super) DAffine3);

impl Transform {
    pub fn translation(offset: DVec3) -> Self {
        Self(DAffine3::from_translation(offset))
    }

    /// The motion that takes one point to another, and turns all else about it.
    pub fn between(from: DVec3, to: DVec3, turn: Angle) -> Self {
        let rotation = DMat3::from_rotation_z(f64::from(turn.to_degrees()).to_radians());
        Self(DAffine3::from_mat3_translation(rotation, to - rotation * from))
    }

    /// Where a point goes.
    pub fn point(self, point: DVec3) -> DVec3 {
        self.0.transform_point3(point)
    }

    /// Where a point of the plan goes.
    pub fn place(self, point: DVec2) -> DVec2 {
        self.point(point.extend(0.0)).truncate()
    }

    pub fn direction(self, direction: Vec3) -> Vec3 {
        self.0.transform_vector3(direction.as_dvec3()).as_vec3()
    }

    /// How much higher the exit is.
    pub fn rise(self) -> Fixed {
        Fixed::saturating_from_num(self.0.translation.z)
    }

    /// The direction that east becomes. For a linked portal, this is the angle that everything turns by.
    pub fn turn(self) -> Angle {
        Angle::from_degrees(self.0.x_axis.truncate().to_angle().to_degrees() as f32)
    }

    pub fn inverse(self) -> Self {
        Self(self.0.inverse())
    }

    pub fn to_affine(self) -> Affine3A {
        self.0.as_affine3a()
    }
}

/// A prop that reaches into a linked portal. The part that has gone through the opening is cut off it, and a copy of that
/// part reaches out of the other end.
#[derive(Clone, Copy, Debug)]
pub struct PropInLink {
    /// The index of the prop.
    pub prop: usize,
    /// The motion that places the copy.
    pub transform: Transform,
    pub original_clip: ClipBox,
    pub copy_clip: ClipBox,
}

/// A box that cuts away either what is inside it or what is outside it.
#[derive(Clone, Copy, Debug)]
pub struct ClipBox {
    /// The transform from world space to the space of `bounds`.
    pub to_box_space: Affine3A,
    pub bounds: Aabb,
    pub keeps_inside: bool,
}

impl ClipBox {
    /// Whether a point of the world is left after the cut.
    #[inline]
    pub fn keeps(&self, point: Vec3) -> bool {
        let point = self.to_box_space.transform_point3(point);
        let is_inside = (point.cmpge(self.bounds.min) & point.cmple(self.bounds.max)).all();
        is_inside == self.keeps_inside
    }
}

/// Why two walls cannot be [linked](crate::Scene::link_walls).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkError(pub(crate) String);

impl fmt::Display for LinkError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for LinkError {}
