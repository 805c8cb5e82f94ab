//! Collision between a body and its surroundings.
//!
//! The body is moved, and then pushed out of every wall that it overlaps, along the wall's normal. The rest of the move
//! is parallel to the wall, so sliding needs no code of its own. Heights are handled apart from that: the body stands on
//! the highest floor that it touches.

use glam::{DVec2, Vec3};

use super::body::Body;
use super::colliders::{Collider, CollisionSegment, Owner, edges_near};
use super::{portals, solid_props, solid_slabs};
use crate::map::{AROUND, Sector, Slope, WallId};
use crate::math::{Fixed, Point, crossing, nearest_on};
use crate::scene::{Cylinder, Hit, Scene, SectorId, Target};

/// Walls may be overlapped by this many map units, so that rounding cannot trap a body between two.
pub const TOLERANCE: f64 = 1.0 / 16.0;

/// The highest floor and the lowest ceiling that a body touches.
#[derive(Clone, Copy, Debug)]
pub struct Opening {
    pub floor: Fixed,
    pub ceiling: Fixed,
    /// The sector that holds the body's centre.
    pub sector: Option<usize>,
    pub floor_face: Face,
    pub ceiling_face: Face,
}

/// What the floor or the ceiling of an opening is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Face {
    /// A prop or a slab. `None` if it is a sector's.
    pub owner: Option<Target>,
    /// Its rise for each map unit to the east, and to the north. It is zero for a prop.
    pub gradient: DVec2,
}

impl Face {
    pub fn is_sloped(self) -> bool {
        self.gradient != DVec2::ZERO
    }

    /// Whether it is over 45°, which a body cannot climb.
    pub fn is_steep(self) -> bool {
        self.gradient.length() > 1.01
    }
}

impl Opening {
    /// The space between the floors and the ceilings of some sectors. With none, it is all of space.
    pub fn among(sectors: impl IntoIterator<Item = Sector>) -> Self {
        let (floor, ceiling) =
            sectors.into_iter().fold((Fixed::MIN, Fixed::MAX), |(floor, ceiling), sector| {
                (floor.max(sector.floor), ceiling.min(sector.ceiling))
            });
        Self { floor, ceiling, sector: None, floor_face: Face::default(), ceiling_face: Face::default() }
    }

    pub fn height(self) -> Fixed {
        self.ceiling.saturating_sub(self.floor)
    }

    /// The contact between a body and the floor, or else the ceiling.
    pub fn hit(self, body: &Body, is_floor: bool) -> Option<Hit> {
        let (face, level, up) = if is_floor {
            (self.floor_face, self.floor, 1.0)
        } else {
            (self.ceiling_face, self.ceiling, -1.0)
        };
        let target = face.owner.or(self.sector.map(SectorId).map(if is_floor {
            Target::Floor
        } else {
            Target::Ceiling
        }))?;
        let position: Vec3 = body.place.to_vec2().extend(level.to_num());
        Some(Hit { position: position.into(), ..Hit::new(target, 0.0, Slope::normal(face.gradient) * up) })
    }

    fn admits(self, body: &Body) -> bool {
        self.ceiling.saturating_sub(self.floor.max(body.feet)) >= body.present_height()
            && self.floor.saturating_sub(body.feet) <= body.step_height
    }
}

/// How far a body overlaps its surroundings.
#[derive(Clone, Copy)]
pub struct Penetration {
    /// The depth of its overlap with walls or solid sprites, in map units.
    overlap: f64,
    /// The height of the opening that it is in, capped at its own height.
    headroom: Fixed,
}

impl Penetration {
    pub fn of(scene: &Scene, body: &Body) -> Self {
        let near = Surroundings::new(scene, body, &|target| matches!(target, Target::Sprite(_)));
        // A floor that has risen under the body lifts it.
        let (opening, mut lifted) = (near.opening(body), *body);
        lifted.feet = opening.map_or(body.feet, |opening| opening.floor.max(body.feet));
        let overlap = |collider: Collider| f64::from(body.radius) - collider.distance(body.place.to_dvec2());
        Self {
            overlap: near.colliders(&lifted).into_iter().map(overlap).fold(0.0, f64::max),
            headroom: opening.map_or(Fixed::MIN, Opening::height).min(Fixed::from_num(body.present_height())),
        }
    }

    pub fn is_worse_than(self, before: Self) -> bool {
        self.overlap > before.overlap.max(TOLERANCE) || self.headroom < before.headroom
    }
}

/// Everything that a body can touch while it moves by up to half its radius.
pub struct Surroundings<'a> {
    scene: &'a Scene,
    can_hit: &'a dyn Fn(Target) -> bool,
    edges: Vec<CollisionSegment>,
    /// The indices of the solid props and slabs.
    props: Vec<usize>,
    slabs: Vec<usize>,
}

impl<'a> Surroundings<'a> {
    pub fn new(scene: &'a Scene, body: &Body, can_hit: &'a dyn Fn(Target) -> bool) -> Self {
        let (map, range) = (scene.map_or_empty(), Fixed::from_num(2.0 * body.radius));
        let mut edges = edges_near(map, body.place, range);
        portals::open_portals(map, &mut edges, body, range);
        let is_obstacle = |id| {
            Some(id) != body.prop
                && !scene.avatar.contains(&Some(Target::Prop(id)))
                && can_hit(Target::Prop(id))
        };
        let props =
            solid_props::near(scene, body).filter(|&index| is_obstacle(scene.prop_id(index))).collect();
        Self { scene, can_hit, edges, props, slabs: solid_slabs::near(map, body).collect() }
    }

    /// The opening that a body is in. `None` outside the map.
    pub fn opening(&self, body: &Body) -> Option<Opening> {
        let mut opening = Opening::among([]);
        if let Some(map) = &self.scene.map {
            let ((index, sloped), reach) =
                (map.sloped_room_at(body.place)?, f64::from(body.radius) - 2.0 * TOLERANCE);
            let own = map.levelled(sloped, body.place.to_dvec2());
            let touched =
                self.edges.iter().filter(|edge| edge.collider.distance(body.place.to_dvec2()) < reach);
            // A polyobject can overlap the body before it pushes it away. Ignore floors that are too high to step onto.
            let fits = |sector: &Sector| {
                map.polyobjects.is_empty() || sector.floor.saturating_sub(body.feet) <= body.step_height
            };
            let sectors = touched.filter_map(|edge| edge.sectors).flatten().filter(fits);
            opening = Opening { sector: Some(index), ..Opening::among(sectors.chain([own])) };
            let gradient = |is_own: bool, plane| if is_own { map.gradient(plane) } else { DVec2::ZERO };
            opening.floor_face.gradient = gradient(opening.floor == own.floor, sloped.floor_plane());
            opening.ceiling_face.gradient = gradient(opening.ceiling == own.ceiling, sloped.ceiling_plane());
            solid_slabs::narrow(&mut opening, map, &self.slabs, body);
        }
        self.props.iter().for_each(|&index| solid_props::narrow(&mut opening, self.scene, index, body));
        Some(opening)
    }

    /// Moves a body as near to `target` as it can go, and updates its `opening`. Returns what was in its way.
    pub fn slide(&self, body: &mut Body, target: Point, opening: &mut Option<Opening>) -> Option<Hit> {
        const MAX_PASSES: usize = 6;
        let (from, radius, colliders) = (body.place.to_dvec2(), f64::from(body.radius), self.colliders(body));
        let is_pushing =
            |collider: &Collider| collider.pushes && collider.distance(from) < radius - TOLERANCE;
        if target == body.place && !colliders.iter().any(is_pushing) {
            return None;
        }
        let mut to = target.to_dvec2();
        for _ in 0..MAX_PASSES {
            let before = to;
            for collider in colliders.iter() {
                let distance = collider.distance(to);
                if distance >= radius {
                    continue;
                }
                // A body that starts too close to a fixed wall, as it may at a map's start, is pushed out gradually.
                let wanted = radius
                    .min(collider.distance(from) + if collider.pushes { radius / 2.0 } else { TOLERANCE });
                if distance < wanted {
                    let nearest = nearest_on(collider.ends, to);
                    to = nearest + (to - nearest).normalize_or_zero() * (wanted + collider.radius);
                }
            }
            if to.abs_diff_eq(before, 1e-6) {
                break;
            }
        }
        let mut moved = *body;
        moved.place = Point::nearest(to);
        let is_clear = colliders.iter().all(|collider| {
            // A prop's outline is many small segments, among which the iteration does not fully converge.
            let tolerance = if collider.pushes { 8.0 * TOLERANCE } else { TOLERANCE };
            collider.distance(to) >= (radius - tolerance).min(collider.distance(from))
                && crossing(collider.ends, [from, moved.place.to_dvec2()]).is_none()
        });
        // A body may fit under a low ceiling and fit over a step, and yet not fit where it touches both.
        let needed = opening.map_or(Fixed::MIN, Opening::height).min(Fixed::from_num(body.present_height()));
        let passed = portals::pass_through(self.scene.map_or_empty(), &self.edges, from, &moved);
        let new = || match &passed {
            Some(passed) => Surroundings::new(self.scene, passed, self.can_hit).opening(passed),
            None => self.opening(&moved),
        };
        if let Some(new) = is_clear.then(new).flatten().filter(|new| new.height() >= needed) {
            (*body, *opening) = (passed.unwrap_or(moved), Some(new));
        }
        // The obstacle is the collider that the target was deepest in, and the normal is the sum of all the pushes.
        let (target, push) = (
            target.to_dvec2(),
            Some(to - target.to_dvec2()).filter(|push| push.length() > 1e-3 && passed.is_none())?,
        );
        let obstacle = colliders.iter().min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))?;
        self.hit(obstacle, push.normalize(), body, opening.and_then(|opening| opening.sector))
    }

    /// Whatever blocks a body at its present height, as seen from above.
    fn colliders(&self, body: &Body) -> Vec<Collider> {
        let is_wall = |edge: &&CollisionSegment| {
            let is_under =
                edge.foot.is_some_and(|foot| foot.saturating_sub(body.feet) >= body.present_height());
            (edge.is_blocking && !is_under)
                || !edge.sectors.is_some_and(|sectors| Opening::among(sectors).admits(body))
        };
        let mut colliders = Vec::from_iter(self.edges.iter().filter(is_wall).map(|edge| edge.collider));

        let (own, map) = (body.cylinder(), self.scene.map_or_empty());
        let mut add = |other: Cylinder, target: Target, pushes: bool| {
            let is_level = other.base.z < own.base.z + own.height && own.base.z < other.base.z + other.height;
            let (ends, radius) = ([other.base.truncate().as_dvec2(); 2], other.radius.into());
            if is_level
                && body.sprite.map(Target::Sprite) != Some(target)
                && !self.scene.avatar.contains(&Some(target))
                && (self.can_hit)(target)
            {
                colliders.push(Collider { ends, radius, pushes, owner: Owner::Object(target) });
            }
        };
        let reach = 1.75 * own.radius;
        let is_near = |other: &Cylinder| (other.base - own.base).truncate().length() < reach + other.radius;
        for index in map.things_within(body.place.square(Fixed::from_num(reach + map.max_thing_radius))) {
            let thing = &map.things[index];
            if thing.radius == 0.0 {
                continue;
            }
            let base = thing.position.to_vec2().extend(thing.feet(map));
            let cylinder = match self.scene.bodies.shown_by_sprites.get(&index) {
                Some(size) => Cylinder { base, radius: size.radius, height: size.height },
                None => Cylinder { base, radius: thing.radius, height: thing.height(map) },
            };
            if is_near(&cylinder) {
                add(cylinder, Target::Sprite(self.scene.sprite_id(index)), thing.has_moved);
            }
        }
        for (&index, size) in &self.scene.bodies.shown_by_props {
            let instance = &self.scene.props[index];
            let id = self.scene.prop_id(index);
            let cylinder =
                Cylinder { base: instance.prop.position.into(), radius: size.radius, height: size.height };
            if instance.is_shown && instance.prop.solid && body.prop != Some(id) && is_near(&cylinder) {
                add(cylinder, Target::Prop(id), true);
            }
        }
        self.scene
            .visitor
            .filter(is_near)
            .into_iter()
            .for_each(|visitor| add(visitor, Target::Visitor, true));

        self.props
            .iter()
            .for_each(|&index| colliders.append(&mut solid_props::outline(self.scene, index, body)));
        colliders.extend(self.slabs.iter().flat_map(|&index| solid_slabs::outline(map, index, body)));
        colliders
    }

    /// The contact between a body and a collider, halfway up the body.
    fn hit(&self, collider: &Collider, normal: DVec2, body: &Body, sector: Option<usize>) -> Option<Hit> {
        let (place, own) = (body.place.to_dvec2(), body.cylinder());
        let (target, wall) = match collider.owner {
            Owner::Object(target) => (target, None),
            Owner::Line(line) => {
                let ([from, to], map) = (collider.ends, self.scene.map_or_empty());
                let wall = WallId::new(line, usize::from((to - from).perp_dot(place - from) > 0.0));
                let beside = |wall| map.side(wall).map(|side| side.sector).filter(|&sector| sector != AROUND);
                let (front, back) = (beside(wall).or(sector).or(beside(wall.twin()))?, beside(wall.twin()));
                (Target::Wall(SectorId(front), back.map(SectorId)), self.scene.wall_id(wall))
            }
        };
        let position =
            (place - normal * f64::from(own.radius)).as_vec2().extend(own.base.z + own.height / 2.0);
        Some(Hit { position: position.into(), wall, ..Hit::new(target, 0.0, normal.as_vec2().extend(0.0)) })
    }
}
