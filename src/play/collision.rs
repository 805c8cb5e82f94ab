//! Collision between a body and its surroundings.
//!
//! The body is moved, and then pushed out of every wall that it overlaps, along the wall's normal. The rest of the move
//! is parallel to the wall, so sliding needs no code of its own. Heights are handled apart from that: the body stands on
//! the highest floor that it touches.

use glam::{DVec2, Vec2};

use super::body::{Body, CanHit};
use super::clearance::{Clearance, TOLERANCE, touching_distance};
use super::colliders::{Collider, ColliderOwner, CollisionSegment, REACH_IN_RADII, segments_near};
use super::{links, solid_props, solid_slabs, solid_textures};
use crate::map::{SURROUNDING_SECTOR, WallNumber};
use crate::math::{Fixed, Point, crossing, nearest_on};
use crate::scene::bodies::BodySize;
use crate::scene::{Cylinder, Hit, Scene, SectorId, Target};

/// Everything that a body can touch while it moves by up to half its radius.
pub struct Surroundings<'a> {
    scene: &'a Scene,
    can_hit: CanHit<'a>,
    segments: Vec<CollisionSegment>,
    /// The indices of the solid props that collide by their own shapes.
    props: Vec<usize>,
    /// The indices of the solid slabs.
    slabs: Vec<usize>,
}

impl<'a> Surroundings<'a> {
    pub fn new(scene: &'a Scene, body: &Body, can_hit: CanHit<'a>) -> Self {
        let map = &scene.map;
        let range = Fixed::from_num(2.0 * body.radius);
        let mut segments = segments_near(map, body.place, range);
        solid_textures::narrow(map, &mut segments, body);
        links::open_portals(map, &mut segments, body, range);

        let mut surroundings =
            Self { scene, can_hit, segments, props: Vec::new(), slabs: solid_slabs::near(map, body) };
        for index in solid_props::near(scene, body) {
            if surroundings.is_obstacle(Target::Prop(scene.prop_id(index)), body) {
                surroundings.props.push(index);
            }
        }
        surroundings
    }

    /// Whether a body collides with a prop, a sprite or the walker. The walker's cylinder stands for its own models.
    fn is_obstacle(&self, target: Target, body: &Body) -> bool {
        let models_of_body = [body.prop.map(Target::Prop), body.sprite.map(Target::Sprite)];
        !models_of_body.contains(&Some(target))
            && !self.scene.avatar.contains(&Some(target))
            && (self.can_hit)(target)
    }

    /// The clearance that a body has. `None` outside the map.
    pub fn clearance(&self, body: &Body) -> Option<Clearance> {
        let mut clearance =
            if self.scene.has_sectors() { self.clearance_among_sectors(body)? } else { Clearance::among([]) };
        solid_slabs::narrow(&mut clearance, &self.scene.map, &self.slabs, body);
        for &index in &self.props {
            solid_props::narrow(&mut clearance, self.scene, index, body);
        }
        Some(clearance)
    }

    fn clearance_among_sectors(&self, body: &Body) -> Option<Clearance> {
        let map = &self.scene.map;
        let place = body.place.to_dvec2();
        let (index, sloped) = map.sloped_sector_at(body.place)?;
        let at_centre = map.levelled(sloped, place);

        let touched =
            self.segments.iter().filter(|segment| segment.collider.distance(place) < touching_distance(body));
        let at_rim = touched.filter_map(|segment| segment.sectors).flatten();
        // A polyobject can overlap the body before it pushes it away, so a floor that is too high to step onto is ignored.
        let at_rim = at_rim.filter(|sector| {
            map.polyobjects.is_empty() || sector.floor.saturating_sub(body.feet) <= body.step_height
        });

        let mut clearance = Clearance::among(at_rim.chain([at_centre]));
        clearance.sector = Some(index);
        if clearance.floor == at_centre.floor {
            clearance.floor_face.gradient = map.gradient(sloped.floor_plane());
        }
        if clearance.ceiling == at_centre.ceiling {
            clearance.ceiling_face.gradient = map.gradient(sloped.ceiling_plane());
        }
        Some(clearance)
    }

    /// Moves a body as near to `target` as it can go, and updates its `clearance`. Returns what was in its way.
    pub fn slide(&self, body: &mut Body, target: Point, clearance: &mut Option<Clearance>) -> Option<Hit> {
        /// A push of less than this many map units comes from rounding.
        const MIN_PUSH: f64 = 1e-3;

        let from = body.place.to_dvec2();
        let radius = f64::from(body.radius);
        let colliders = self.colliders(body);
        let is_pushed = || {
            colliders.iter().any(|collider| collider.pushes && collider.distance(from) < radius - TOLERANCE)
        };
        if target == body.place && !is_pushed() {
            return None;
        }

        let target = target.to_dvec2();
        let to = pushed_out(&colliders, from, target, radius);
        let mut moved = *body;
        moved.place = Point::nearest(to);
        let beyond_link = links::pass_through(&self.scene.map, &self.segments, from, &moved);

        if is_way_clear(&colliders, from, to, radius) {
            let arrived = beyond_link.unwrap_or(moved);
            // Near a slope or a linked portal, the heights that were found for the old place do not hold at the new one.
            let new_clearance = if self.segments.iter().any(|segment| segment.has_local_heights) {
                Surroundings::new(self.scene, &arrived, self.can_hit).clearance(&arrived)
            } else {
                self.clearance(&arrived)
            };
            // A body may fit under a low ceiling and fit over a step, and yet not fit where it touches both.
            let old_height = clearance.map_or(Fixed::MIN, Clearance::height);
            let needed_height = old_height.min(Fixed::from_num(body.present_height()));
            if new_clearance.is_some_and(|new| new.height() >= needed_height) {
                *body = arrived;
                *clearance = new_clearance;
            }
        }

        // The obstacle is the collider that the target was deepest in, and the normal is the sum of all the pushes.
        let push = to - target;
        if push.length() <= MIN_PUSH || beyond_link.is_some() {
            return None;
        }
        let obstacle = colliders
            .iter()
            .min_by(|first, second| first.distance(target).total_cmp(&second.distance(target)))?;
        self.hit(obstacle, push.normalize(), body, clearance.and_then(|clearance| clearance.sector))
    }

    /// Whatever blocks a body at its present height, as seen from above.
    pub fn colliders(&self, body: &Body) -> Vec<Collider> {
        let walls = self.segments.iter().filter(|segment| is_wall_to(segment, body));
        let mut colliders: Vec<Collider> = walls.map(|segment| segment.collider).collect();
        self.add_cylinders(&mut colliders, body);
        for &index in &self.props {
            colliders.extend(solid_props::outline(self.scene, index, body));
        }
        for &index in &self.slabs {
            colliders.extend(solid_slabs::outline(&self.scene.map, index, body));
        }
        colliders
    }

    /// Adds the solid sprites, the other bodies and the walker. A cylinder has only a side, so nothing can climb onto one.
    fn add_cylinders(&self, colliders: &mut Vec<Collider>, body: &Body) {
        let scene = self.scene;
        let map = &scene.map;
        let reach = REACH_IN_RADII * body.radius;
        let Cylinder { base, height, .. } = body.cylinder();
        let mut add = |cylinder: Cylinder, target: Target, pushes: bool| {
            let is_near = (cylinder.base - base).truncate().length() < reach + cylinder.radius;
            let is_level = cylinder.base.z < base.z + height && base.z < cylinder.base.z + cylinder.height;
            if is_near && is_level && self.is_obstacle(target, body) {
                let centre = cylinder.base.truncate().as_dvec2();
                let owner = ColliderOwner::Object(target);
                colliders.push(Collider { ends: [centre; 2], radius: cylinder.radius.into(), pushes, owner });
            }
        };

        for index in map.things_within(body.place.square(Fixed::from_num(reach + map.max_thing_radius))) {
            let thing = &map.things[index];
            if thing.radius == 0.0 {
                continue;
            }
            let base = thing.position.to_vec2().extend(thing.feet(map));
            let cylinder = match scene.bodies.shown_by_sprites.get(index) {
                Some(size) => Cylinder { base, radius: size.radius, height: size.height },
                None => Cylinder { base, radius: thing.radius, height: thing.height(map) },
            };
            add(cylinder, Target::Sprite(scene.sprite_id(index)), thing.has_moved);
        }

        let place = base.truncate();
        let range = reach + scene.bodies.max_prop_radius;
        let is_in_range = |index: usize| {
            let prop = &scene.props[index].prop;
            prop.solid && Vec2::from_slice(&prop.position).distance(place) < range
        };
        for index in scene.prop_grid.list_within(place - range, place + range, &is_in_range) {
            if let Some(&BodySize { radius, height }) = scene.bodies.shown_by_props.get(index) {
                let base = scene.props[index].prop.position.into();
                add(Cylinder { base, radius, height }, Target::Prop(scene.prop_id(index)), true);
            }
        }

        if let Some(walker) = scene.walker {
            add(walker, Target::Visitor, true);
        }
    }

    /// The contact between a body and a collider, halfway up the body. `sector` is the one that the body is in.
    fn hit(&self, collider: &Collider, normal: DVec2, body: &Body, sector: Option<usize>) -> Option<Hit> {
        let place = body.place.to_dvec2();
        let cylinder = body.cylinder();
        let contact = place - normal * f64::from(cylinder.radius);
        let position = contact.as_vec2().extend(cylinder.base.z + cylinder.height / 2.0).into();
        let hit_on = |target| Hit { position, ..Hit::new(target, 0.0, normal.as_vec2().extend(0.0)) };

        let line = match collider.owner {
            ColliderOwner::Object(target) => return Some(hit_on(target)),
            ColliderOwner::Line(line) => line,
        };
        let [from, to] = collider.ends;
        let is_behind_line = (to - from).perp_dot(place - from) > 0.0;
        let wall = WallNumber::new(line, usize::from(is_behind_line));
        let sector_of = |wall| self.scene.map.sector_of(wall).filter(|&sector| sector != SURROUNDING_SECTOR);
        let back = sector_of(wall.twin());
        let front = sector_of(wall).or(sector).or(back)?;
        Some(Hit {
            wall: self.scene.wall_id(wall),
            ..hit_on(Target::Wall(SectorId(front), back.map(SectorId)))
        })
    }
}

/// Whether a segment of a line stops a body.
fn is_wall_to(segment: &CollisionSegment, body: &Body) -> bool {
    let passes_under =
        segment.foot.is_some_and(|foot| foot.saturating_sub(body.feet) >= body.present_height());
    let fits_through = segment.sectors.is_some_and(|sectors| Clearance::among(sectors).admits(body));
    (segment.is_blocking && !passes_under) || !fits_through
}

/// Where a circle that goes `from` one point to a `target` ends up, once the colliders have pushed it out of themselves.
fn pushed_out(colliders: &[Collider], from: DVec2, target: DVec2, radius: f64) -> DVec2 {
    /// One collider can push the circle into another, so they all take several turns.
    const MAX_PASSES: usize = 6;

    let mut centre = target;
    for _ in 0..MAX_PASSES {
        let before = centre;
        for collider in colliders {
            let distance = collider.distance(centre);
            if distance >= radius {
                continue;
            }
            // A body that starts too close to a fixed wall, as it may at a map's start, is pushed out gradually.
            let greatest_gain = if collider.pushes { radius / 2.0 } else { TOLERANCE };
            let wanted_distance = radius.min(collider.distance(from) + greatest_gain);
            if distance < wanted_distance {
                let nearest = nearest_on(collider.ends, centre);
                centre =
                    nearest + (centre - nearest).normalize_or_zero() * (wanted_distance + collider.radius);
            }
        }
        if centre.abs_diff_eq(before, 1e-6) {
            break;
        }
    }
    centre
}

/// Whether a circle can go from one point to another without crossing a collider or getting deeper into one.
fn is_way_clear(colliders: &[Collider], from: DVec2, to: DVec2, radius: f64) -> bool {
    let path = [from, Point::nearest(to).to_dvec2()];
    colliders.iter().all(|collider| {
        // A prop's outline is many small segments, among which the pushes do not fully converge.
        let tolerance = if collider.pushes { 8.0 * TOLERANCE } else { TOLERANCE };
        let least_distance = (radius - tolerance).min(collider.distance(from));
        collider.distance(to) >= least_distance && crossing(collider.ends, path).is_none()
    })
}
