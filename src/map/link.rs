//! Links: mirrors, and portals that join two walls which are not next to each other.
//!
//! A link is a straight stretch of solid wall that leads out of another, its **exit**. A mirror is its own exit. Whatever
//! goes into a link, be it a ray, a body or the view, is moved by one [`Transform`] so that it comes out of the exit.
//!
//! `sector/features/subview.rs` and `render/subview.rs` draw these.

use std::fmt;

use glam::{Affine3A, DAffine3, DMat2, DMat3, DVec2, DVec3, Vec3};

use super::{Map, Sector, WallId};
use crate::math::{Aabb, Angle, Fixed, Point, nearest_on};

#[derive(Clone, Debug)]
pub struct Link {
    /// From left to right. The first is the link's key in the map.
    pub walls: Vec<WallId>,
    /// The key of the link that it leads out of.
    pub exit: WallId,
    /// The point of the floor at its middle, when it was made.
    pub middle: DVec3,
    /// The unit vector from it into its room.
    pub normal: DVec2,
    pub length: f64,
    /// The heights of its bottom edge and its top edge, unless the floor and the ceiling come first.
    pub heights: [Fixed; 2],
}

impl Link {
    /// The view and rays go through at most this many links in a row. The next is a plain wall.
    pub const MAX_DEPTH: usize = 16;

    pub fn is_mirror(&self) -> bool {
        self.exit == self.walls[0]
    }

    /// How far a point is in front of the link's line. It is negative behind it.
    pub fn distance_in_front(&self, point: DVec2) -> f64 {
        (point - self.middle.truncate()).dot(self.normal)
    }

    /// Its left end and its right end.
    pub fn ends(&self) -> [DVec2; 2] {
        [-0.5, 0.5].map(|part| self.middle.truncate() + self.normal.perp() * self.length * part)
    }

    /// The transform to a space in which x runs along the link from its middle, and y is the distance in front of it.
    pub fn to_link_space(&self) -> Affine3A {
        let rotation = DMat3::from_mat2(DMat2::from_cols(-self.normal.perp(), self.normal).transpose());
        DAffine3::from_mat3_translation(rotation, rotation * -self.middle.with_z(0.0)).as_affine3a()
    }

    /// Whether a point is in front of the link, and nearer to it than `radius`.
    pub fn is_near(&self, point: DVec2, radius: f64) -> bool {
        self.distance_in_front(point) >= 0.0 && nearest_on(self.ends(), point).distance(point) < radius
    }
}

/// The motion that takes the space behind a link to the space in front of its exit.
#[derive(Clone, Copy, Debug)]
pub struct Transform(DAffine3);

impl Transform {
    pub fn point(self, point: DVec3) -> DVec3 {
        self.0.transform_point3(point)
    }

    /// The same for a point of the plan.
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

    /// The direction that east becomes. For a portal, this is the angle that everything turns by.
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
pub struct PropInPortal {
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

impl Map {
    /// The link that a wall is part of, if any.
    pub fn link_of(&self, wall: WallId) -> Option<&Link> {
        self.links.get(&self.side(wall)?.link?)
    }

    pub fn exit_of(&self, link: &Link) -> &Link {
        &self.links[&link.exit]
    }

    /// The links that are not mirrors.
    pub fn portals(&self) -> impl Iterator<Item = &Link> {
        self.links.values().filter(|link| !link.is_mirror())
    }

    /// What goes into a link comes out along its exit's normal. A mirror keeps left and right, and a portal swaps them.
    pub fn transform_through(&self, link: &Link) -> Transform {
        let exit = self.exit_of(link);
        let across = if link.is_mirror() { exit.normal.perp() } else { -exit.normal.perp() };
        let to_link_space = DMat2::from_cols(link.normal.perp(), -link.normal).transpose();
        let matrix = DMat3::from_mat2(DMat2::from_cols(across, exit.normal) * to_link_space);
        Transform(DAffine3::from_mat3_translation(matrix, exit.middle - matrix * link.middle))
    }

    /// The place just behind a point of a link, which is just in front of its exit.
    pub fn place_behind(&self, link: &Link, point: DVec2) -> DVec2 {
        /// This keeps the place off the walls at the exit's two ends, in map units.
        const SIDE_MARGIN: f64 = 1.0 / 64.0;
        let exit = self.exit_of(link);
        let on_exit = nearest_on(exit.ends(), self.transform_through(link).place(point));
        on_exit.move_towards(exit.middle.truncate(), SIDE_MARGIN) + exit.normal * Self::IN_LINE
    }

    /// The opening that something finds if it goes into a link at `point`: a level sector, with its heights on this side.
    pub fn opening_behind(&self, link: &Link, point: DVec2) -> Option<Sector> {
        let (exit, transform) = (self.exit_of(link), self.transform_through(link));
        let place = nearest_on(exit.ends(), transform.place(point));
        let (_, room) = self
            .room_at(Point::nearest(place.move_towards(exit.middle.truncate(), 0.25) + exit.normal / 4.0))?;
        let [floor, ceiling] = [room.floor.max(exit.heights[0]), room.ceiling.min(exit.heights[1])]
            .map(|height| height.saturating_sub(transform.rise()));
        Some(Sector { floor, ceiling, ..room })
    }

    /// Makes a mirror of some walls, which [`Self::add_links`] can then add to the map.
    pub fn new_link(&self, mut walls: Vec<WallId>) -> Result<Link, LinkError> {
        /// How far a corner may be from where it should be, in map units.
        const TOLERANCE: f64 = 0.25;
        let refuse = |cause: &str| Err(LinkError(format!("a mirror or a portal {cause}")));
        let ends = |wall: WallId| self.ends(wall).map(Point::to_dvec2);
        if walls.is_empty() || walls.iter().any(|wall| self.lines[wall.line()].is_portal) {
            return refuse("must be on a solid wall: put it where no other room adjoins, or on a pillar");
        } else if walls.iter().any(|wall| wall.line() >= self.fixed_lines()) {
            return refuse(
                "cannot be on a slab, or on a room or a pillar that moves: put it on a fixed wall",
            );
        }
        let direction = ends(walls[0])[1] - ends(walls[0])[0];
        walls.sort_by(|&a, &b| ends(a)[0].dot(direction).total_cmp(&ends(b)[0].dot(direction)));
        let whole @ [left, right] = [ends(walls[0])[0], ends(walls[walls.len() - 1])[1]];
        let is_joined = |pair: &[WallId]| {
            let corner = ends(pair[0])[1];
            corner == ends(pair[1])[0] && nearest_on(whole, corner).distance(corner) <= TOLERANCE
        };
        if left == right || !walls.windows(2).all(is_joined) {
            return refuse("must be one straight stretch of wall, with no gap: make it shorter");
        }
        let (middle, normal) = (left.midpoint(right), (left - right).perp().normalize());
        let wall = walls.iter().find(|&&wall| (ends(wall)[1] - middle).dot(direction) >= 0.0);
        let side = wall.and_then(|&wall| self.side(wall));
        let floor = side.map_or(0.0, |side| self.height_at(self.sectors[side.sector].floor_plane(), middle));
        let (exit, length, heights) = (walls[0], left.distance(right), [Fixed::MIN, Fixed::MAX]);
        Ok(Link { walls, exit, middle: middle.extend(floor), normal, length, heights })
    }

    /// Adds two links, each as the other's exit. If they are the same, that is a mirror. It replaces any on their walls.
    pub fn add_links(&mut self, [mut a, mut b]: [Link; 2]) -> Result<(), LinkError> {
        if (a.length - b.length).abs() > 0.25 {
            let [a, b] = [a.length, b.length].map(|length| (length * 100.0).round() / 100.0);
            return Err(LinkError(format!(
                "the ends of a portal are {a} and {b} long: give both one length"
            )));
        } else if a.walls != b.walls && a.walls.iter().any(|wall| b.walls.contains(wall)) {
            return Err(LinkError("the ends of a portal overlap: move one of them".into()));
        }
        (a.exit, b.exit) = (b.walls[0], a.walls[0]);
        a.walls.iter().chain(&b.walls).for_each(|&wall| self.remove_link(wall));
        for link in [a, b] {
            self.mark_link(&link, Some(link.walls[0]));
            self.links.insert(link.walls[0], link);
        }
        Ok(())
    }

    /// Removes the link that a wall is part of, if any, and its exit.
    pub fn remove_link(&mut self, wall: WallId) {
        let keys = self.link_of(wall).map(|link| [link.walls[0], link.exit]);
        for key in keys.into_iter().flatten() {
            self.links.remove(&key).inspect(|link| self.mark_link(link, None));
        }
    }

    fn mark_link(&mut self, link: &Link, key: Option<WallId>) {
        for wall in &link.walls {
            self.lines[wall.line()].sides[wall.side()].iter_mut().for_each(|side| side.link = key);
        }
    }
}
