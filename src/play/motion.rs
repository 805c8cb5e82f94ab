//! How a body moves: it rides, slides over the plan, and rises or falls. `collision.rs` says where it fits.

use glam::{DVec2, Vec2, Vec3};

use super::body::{Body, CanHit, MAX_SINK};
use super::clearance::Clearance;
use super::colliders::lines_touched;
use super::collision::Surroundings;
use super::{ledges, riding};
use crate::math::{Fixed, Point, clamp_or};
use crate::scene::attachment::Attachment;
use crate::scene::{Hit, Scene, Target};

/// The longest step that a body or a walker takes, so that a slow frame does not cause a large jump.
pub const MAX_STEP_SECONDS: f32 = 0.25;
/// The speed at which a body sinks in water, in map units per second.
const MAX_SINKING_SPEED: f32 = 100.0;

impl Body {
    /// Moves it by its velocity for `seconds`, which is capped at 0.25. The scene's own time does not pass.
    ///
    /// Returns the first thing that it ran into or landed on. It slides on from there, so remove a missile that has hit.
    pub fn step(&mut self, scene: &mut Scene, seconds: f32) -> Option<Hit> {
        self.step_where(scene, seconds, |_| true)
    }

    /// As [`Body::step`], but it passes through each prop, sprite or walker for which `can_hit` is false. So a missile
    /// can ignore whoever fired it.
    pub fn step_where(
        &mut self,
        scene: &mut Scene,
        seconds: f32,
        can_hit: impl Fn(Target) -> bool,
    ) -> Option<Hit> {
        self.clamp_fields();
        scene.bodies.near_movers.remove(&self.to_occupant().key());

        let seconds = clamp_or(seconds, 0.0..=MAX_STEP_SECONDS, 0.0);
        let offset = Vec2::from_slice(&self.velocity).as_dvec2() * f64::from(seconds);
        let hit = self.travel(scene, offset, seconds, &can_hit);

        if self.is_near_mover(scene) {
            let occupant = self.to_occupant();
            scene.bodies.near_movers.insert(occupant.key(), occupant);
        }
        let link_turn = self.link_turn.take();
        self.place_models(scene, |yaw| link_turn.map_or(yaw, |turn| (yaw + turn.to_degrees()) % 360.0));
        hit
    }

    /// Whether a moving wall could reach it soon, or it touches a sector whose floor or ceiling has a mover.
    fn is_near_mover(&self, scene: &Scene) -> bool {
        /// How far a wall at the default speed goes in the longest step, in map units.
        const WALL_REACH: f32 = 48.0;

        let map = &scene.map;
        let area = self.place.square(Fixed::from_num(self.radius + WALL_REACH));
        if map.polyobjects_within(area).next().is_some() {
            return true;
        }
        if scene.script.movers.is_empty() {
            return false;
        }

        let sides = lines_touched(map, self.place, self.radius)
            .flat_map(|line| map.lines[line].sides.iter().flatten());
        let mut touched_sectors = sides.map(|side| side.sector).chain(self.sector);
        let planes = scene.script.movers.values().filter_map(|mover| mover.plane.as_ref());
        touched_sectors.any(|sector| planes.clone().any(|plane| plane.includes(sector)))
    }

    /// Moves by `offset` on the plan, and rises or falls, over `seconds`. No substep is longer than half a radius, so
    /// the body cannot tunnel through anything.
    pub(super) fn travel(
        &mut self,
        scene: &Scene,
        offset: DVec2,
        seconds: f32,
        can_hit: CanHit,
    ) -> Option<Hit> {
        self.ride(scene, true, can_hit);

        let greatest_fall = (self.velocity[2].abs() + self.gravity_here(scene) * seconds) * seconds;
        let substeps_across = offset.length() as f32 * 2.0 / self.radius;
        let substeps_down = greatest_fall / MAX_SINK.to_num::<f32>();
        let substeps = substeps_across.max(substeps_down).ceil().max(1.0);

        let start = Vec3::from(self.position());
        let mut first_hit = None;
        for _ in 0..substeps as u32 {
            let turned_offset = match self.link_turn {
                Some(turn) => DVec2::from_angle(f64::from(turn.to_degrees()).to_radians()).rotate(offset),
                None => offset,
            };
            let hit = self.substep(scene, turned_offset / f64::from(substeps), seconds / substeps, can_hit);
            if first_hit.is_none() {
                first_hit = hit.map(|hit| Hit { distance: start.distance(self.position().into()), ..hit });
            }
        }
        first_hit
    }

    fn substep(&mut self, scene: &Scene, offset: DVec2, seconds: f32, can_hit: CanHit) -> Option<Hit> {
        let surroundings = Surroundings::new(scene, self, can_hit);
        let mut clearance = surroundings.clearance(self);
        let is_standing = self.is_on_ground && self.velocity[2] <= 0.0;

        // A floor that has risen or sunk a little takes the body with it.
        if is_standing
            && let Some(clearance) = clearance
            && clearance.floor.saturating_dist(self.feet) <= MAX_SINK
        {
            self.feet = clearance.floor;
        }

        let is_wading = self.is_in_water(scene);
        if is_wading && self.gravity > 0.0 {
            self.velocity[2] = self.velocity[2].max(-MAX_SINKING_SPEED);
        }
        let slowed_offset = if is_wading { offset / 2.0 } else { offset };
        let before = *self;
        let clearance_before = clearance;
        let mut wall_hit = self.slide_by(&surroundings, slowed_offset, &mut clearance);
        if is_standing && ledges::is_too_deep(scene, &before, self, offset.length(), can_hit) {
            *self = before;
            clearance = clearance_before;
            wall_hit = clearance.and_then(|clearance| ledges::hit_at_edge(self, clearance, offset));
        }
        let Some(clearance) = clearance else { return wall_hit };

        // A body that walks down a ramp of up to 45° stays on it.
        let drop = self.feet.saturating_sub(clearance.floor).to_num::<f64>();
        if is_standing && self.gravity > 0.0 && (0.0..offset.length()).contains(&drop) {
            self.feet = clearance.floor;
        }

        let floor_or_ceiling_hit = self.fall(clearance, self.gravity_here(scene), seconds);
        self.sector = clearance.sector;
        self.attachment = self.attachment_in(scene, clearance);
        wall_hit.or(floor_or_ceiling_hit)
    }

    /// Its own gravity, times any factor that its sector has.
    fn gravity_here(&self, scene: &Scene) -> f32 {
        let factor = self.sector.and_then(|sector| scene.script.gravity_factors.get(sector));
        self.gravity * factor.unwrap_or(&1.0)
    }

    /// Whether water comes up to a quarter of its height.
    pub(super) fn is_in_water(&self, scene: &Scene) -> bool {
        let knees = Vec3::from(self.position()) + Vec3::Z * self.height / 4.0;
        scene.map.water_at(knees).is_some()
    }

    /// Moves on the plan. If that would take it up a steep slope, it slides along the slope instead.
    fn slide_by(
        &mut self,
        surroundings: &Surroundings,
        offset: DVec2,
        clearance: &mut Option<Clearance>,
    ) -> Option<Hit> {
        /// This much more than the uphill part of the move is taken away, so that rounding cannot leave any of it.
        const MARGIN: f64 = 1e-3;

        let slope = match self.slide_unless_steep(surroundings, offset, clearance) {
            Slide::Done(hit) => return hit,
            Slide::TooSteep(slope) => slope,
        };
        let uphill = slope.floor_face.gradient.normalize();
        let level_offset = offset - uphill * (offset.dot(uphill).max(0.0) + MARGIN);
        self.slide_unless_steep(surroundings, level_offset, clearance);
        slope.floor_hit(self)
    }

    fn slide_unless_steep(
        &mut self,
        surroundings: &Surroundings,
        offset: DVec2,
        clearance: &mut Option<Clearance>,
    ) -> Slide {
        let mut moved = *self;
        let mut new_clearance = *clearance;
        let target = Point::nearest(self.place.to_dvec2() + offset);
        let hit = surroundings.slide(&mut moved, target, &mut new_clearance);

        if let Some(new) = new_clearance
            && new.floor_face.is_steep()
            && new.floor > moved.feet
            && moved.place != self.place
        {
            return Slide::TooSteep(new);
        }
        *self = moved;
        *clearance = new_clearance;
        Slide::Done(hit)
    }

    /// Applies gravity and the vertical velocity, or lifts the body onto a step. Returns the floor or ceiling that it hits.
    fn fall(&mut self, clearance: Clearance, gravity: f32, seconds: f32) -> Option<Hit> {
        let mean_velocity = self.velocity[2] - gravity * seconds / 2.0;
        let rise = Fixed::saturating_from_num(mean_velocity * seconds);
        let wanted_feet = self.feet.saturating_add(rise);
        let highest_feet = clearance.ceiling.saturating_sub(Fixed::from_num(self.present_height()));
        let feet = wanted_feet.min(highest_feet).max(clearance.floor);

        let is_falling = rise < 0 && feet <= self.feet;
        let flies_into_slope = clearance.floor_face.is_sloped() && feet > wanted_feet;
        let has_landed = feet <= clearance.floor && !self.is_on_ground && (is_falling || flies_into_slope);
        let has_bumped = feet < wanted_feet && (rise > 0 || clearance.ceiling_face.is_sloped());

        self.climbed += clearance.floor.saturating_sub(self.feet).to_num::<f32>().max(0.0);
        self.feet = feet;
        self.is_on_ground = feet <= clearance.floor && rise <= 0;
        if self.is_on_ground || has_bumped {
            self.velocity[2] = 0.0;
        } else {
            self.velocity[2] -= gravity * seconds;
        }

        if has_landed {
            clearance.floor_hit(self)
        } else if has_bumped {
            clearance.ceiling_hit(self)
        } else {
            None
        }
    }

    /// An attachment to the prop or the polyobject that it stands on, if any.
    fn attachment_in(&self, scene: &Scene, clearance: Clearance) -> Option<Attachment> {
        if !self.is_on_ground {
            return None;
        }
        if let Some(Target::Prop(id)) = clearance.floor_face.owner {
            return Some(Attachment {
                place: self.place,
                prop: riding::carrying_prop(scene, id),
                ..Attachment::default()
            });
        }
        let sector = &scene.map.sectors[clearance.sector?];
        if self.feet > sector.floor {
            return None;
        }
        Some(Attachment::to_polyobject(&scene.map, riding::polyobject_of(sector)?, self.place))
    }

    /// Moves with the polyobject or the prop that it stands on.
    ///
    /// A program can move those any distance at once. With `may_teleport`, the body follows even through walls.
    pub(super) fn ride(&mut self, scene: &Scene, may_teleport: bool, can_hit: CanHit) {
        let Some(attachment) = self.attachment else { return };
        let renewed = riding::renewed(scene, attachment);
        if renewed == attachment {
            return;
        }
        let ride = riding::carry(scene, attachment, self.place.to_dvec2());
        self.attachment = Some(renewed);
        self.feet = self.feet.saturating_add(Fixed::saturating_from_num(ride.rise));
        self.turned = self.turned + ride.turn;

        let target = Point::nearest(ride.place);
        if target.is_within(Fixed::from_num(self.radius / 2.0), self.place) {
            self.slide_towards(scene, target, can_hit);
        } else if may_teleport && (!scene.has_sectors() || scene.map.sector_at(target).is_some()) {
            self.place = target;
        }
    }

    /// Moves as near to `target` as it can, and out of whatever has moved into it.
    pub(super) fn slide_towards(&mut self, scene: &Scene, target: Point, can_hit: CanHit) {
        let surroundings = Surroundings::new(scene, self, can_hit);
        let mut clearance = surroundings.clearance(self);
        surroundings.slide(self, target, &mut clearance);
    }
}

/// How an attempt to move on the plan ended.
enum Slide {
    /// The body has moved as far as it could, and this was in its way.
    Done(Option<Hit>),
    /// The body has not moved, since it would have climbed into this clearance.
    TooSteep(Clearance),
}
