//! Bodies: upright cylinders that move, fall, and ride on whatever they stand on. `collision.rs` says where they fit.

use glam::{DVec2, Vec2, Vec3};

use super::collision::{Opening, Surroundings};
use super::platform::Platform;
use crate::math::{Angle, Fixed, Point, clamp_or};
use crate::scene::bodies::BodySize;
use crate::scene::script::TICS_PER_SECOND;
use crate::scene::{Cylinder, Hit, PropId, Scene, SpriteId, Target};

/// Doom's gravity of one map unit per tic squared, in map units per second squared.
pub const GRAVITY: f32 = TICS_PER_SECOND * TICS_PER_SECOND;
/// A body stays on a floor that sinks by up to this many map units in one substep.
pub const MAX_SINK: Fixed = Fixed::const_from_int(8);
/// The speed at which a body sinks in water, in map units per second.
const MAX_SINKING_SPEED: f32 = 100.0;

/// An upright cylinder that moves with the same collision as a [`Walker`](super::Walker), for a monster or a missile.
///
/// It slides along walls, slabs, solid props, solid sprites and the visitor. It climbs steps, stands on props, and rides on
/// whatever moves under it. It walks on slopes of up to 45°, wades through water at half speed, and goes through linked
/// portals, which turn its velocity, its sprite and its prop. A door does not shut on it. It works no switch or teleporter.
///
/// ```
/// use finesine::Target;
/// use finesine::play::Body;
///
/// let mut scene = finesine::load::built_in();
/// let mut ball = Body::new(scene.start().position, 4.0, 8.0);
/// let landing = (0..60).find_map(|_| ball.step(&mut scene, 1.0 / 60.0)).expect("it falls");
/// assert!(matches!(landing.target, Target::Floor(_)) && ball.is_on_ground());
/// ```
///
/// A step clamps each number that is out of range, and replaces NaN with the lowest value, or in the velocity with 0.
#[doc(alias = "monster", alias = "missile", alias = "collider", alias = "character controller")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Body {
    /// From 1 to 1,024.
    pub radius: f32,
    /// From 1 to 4,096.
    pub height: f32,
    /// The highest ledge that it climbs, from 0 to its height. By default it is 3/7 of its height, and at most 24.
    pub step_height: f32,
    /// In world units per second squared, from 0 to 100,000. By default it is Doom's 1,225. At 0 the body flies.
    pub gravity: f32,
    /// In world units per second, each part within ±16,000. Only gravity, water and linked portals change it, and a
    /// floor or a ceiling, which sets the vertical part to 0.
    pub velocity: [f32; 3],
    /// A sprite that each step moves to the body's position. If the sprite has a [`radius`](crate::Sprite::radius),
    /// other bodies collide with this body's cylinder.
    pub sprite: Option<SpriteId>,
    /// A prop that each step moves likewise. If the prop is [`solid`](crate::Prop::solid), other bodies collide with this
    /// body's cylinder, whatever shape the prop has.
    pub prop: Option<PropId>,
    pub(super) place: Point,
    /// The height of its base, in map units.
    pub(super) feet: Fixed,
    /// How far it crouches, from 0 to 1. At 1 it has half its height.
    pub(super) crouch: f32,
    /// The rotation that its platform has added, and the height of the steps that it has climbed. The walker reads and
    /// resets both.
    pub(super) turned: Angle,
    pub(super) climbed: f32,
    /// If it has gone through linked portals since this was last reset, the angle that they turned it by.
    pub(super) portal_turn: Option<Angle>,
    /// The sector that holds its centre.
    pub(super) sector: Option<usize>,
    is_on_ground: bool,
    platform: Option<Platform>,
    /// The sprite and the prop that the scene was last told show this body.
    known_sprite: Option<SpriteId>,
    known_prop: Option<PropId>,
}

impl Body {
    /// A body at rest, with the middle of its base at `position`. The visitor has a radius of 16 and a height of 56.
    pub fn new(position: [f32; 3], radius: f32, height: f32) -> Self {
        let (velocity, sprite, prop, place, feet) = Default::default();
        let (crouch, turned, climbed, portal_turn, sector, is_on_ground, platform) = Default::default();
        let (step_height, gravity) = ((height * 3.0 / 7.0).min(24.0), GRAVITY);
        #[rustfmt::skip]
        let mut body = Self {
            radius, height, step_height, gravity, velocity, sprite, prop,
            place, feet, crouch, turned, climbed, portal_turn, sector, is_on_ground, platform,
            known_sprite: None, known_prop: None,
        };
        body.set_position(position);
        body
    }

    /// The middle of its base, in world space.
    pub fn position(&self) -> [f32; 3] {
        self.place.to_vec2().extend(self.feet.to_num()).into()
    }

    /// Puts it somewhere else, with no collision on the way. Coordinates are kept within ±32,767, and NaN counts as 0.
    ///
    /// In a scene that has rooms, a body outside them cannot move.
    #[doc(alias = "teleport")]
    pub fn set_position(&mut self, position: [f32; 3]) {
        let [x, y, z] = position.map(|part| Fixed::from_num(clamp_or(part, -32_767.0..=32_767.0, 0.0)));
        (self.place, self.feet) = (Point { x, y }, z);
        (self.sector, self.is_on_ground, self.platform) = (None, false, None);
    }

    /// Whether its last step left it standing on a floor or a prop.
    #[doc(alias = "grounded")]
    pub fn is_on_ground(&self) -> bool {
        self.is_on_ground
    }

    /// Moves it by its velocity for `seconds`, which is capped at 0.25. The scene's own time does not pass.
    ///
    /// Returns the first thing that it ran into or landed on. It slides on from there, so remove a missile that has hit.
    pub fn step(&mut self, scene: &mut Scene, seconds: f32) -> Option<Hit> {
        self.step_where(scene, seconds, |_| true)
    }

    /// As [`Body::step`], but it passes through each prop, sprite or visitor for which `can_hit` is false. So a missile
    /// can ignore whoever fired it.
    pub fn step_where(
        &mut self,
        scene: &mut Scene,
        seconds: f32,
        can_hit: impl Fn(Target) -> bool,
    ) -> Option<Hit> {
        self.clamp_fields();
        let seconds = clamp_or(seconds, 0.0..=0.25, 0.0);
        let offset = Vec2::from_slice(&self.velocity).as_dvec2() * f64::from(seconds);
        let hit = self.travel(scene, offset, seconds, &can_hit);
        self.hold_doors(scene);
        let turn = self.portal_turn.take().map(Angle::to_degrees);
        self.place_models(scene, |yaw| turn.map_or(yaw, |turn| (yaw + turn) % 360.0));
        hit
    }

    /// Moves its sprite and its prop to it, and changes their yaws by a function.
    pub(super) fn place_models(&mut self, scene: &mut Scene, yaw: impl Fn(f32) -> f32) {
        self.register_size(scene);
        let position = self.position();
        if let Some(id) = self.sprite {
            scene.edit_sprite(id, |sprite| (sprite.position, sprite.yaw) = (position, yaw(sprite.yaw)));
        }
        if let Some(id) = self.prop {
            scene.edit_prop(id, |prop| (prop.position, prop.yaw) = (position, yaw(prop.yaw)));
        }
    }

    /// Tells the scene that the body's sprite and prop now collide as its cylinder, and that any former ones do not.
    fn register_size(&mut self, scene: &mut Scene) {
        let size = BodySize { radius: self.radius, height: self.present_height() };

        if let Some(index) = self.known_sprite.and_then(|id| scene.sprite_slots.index(id.0)) {
            scene.bodies.shown_by_sprites.remove(&index);
        }
        if let Some(index) = self.sprite.and_then(|id| scene.sprite_slots.index(id.0)) {
            scene.bodies.shown_by_sprites.insert(index, size);
            let map = scene.map_or_empty_mut();
            map.max_thing_radius = map.max_thing_radius.max(size.radius);
        }
        self.known_sprite = self.sprite;

        if let Some(index) = self.known_prop.and_then(|id| scene.prop_slots.index(id.0)) {
            scene.bodies.shown_by_props.remove(&index);
        }
        if let Some(index) = self.prop.and_then(|id| scene.prop_slots.index(id.0)) {
            scene.bodies.shown_by_props.insert(index, size);
        }
        self.known_prop = self.prop;
    }

    pub(super) fn clamp_fields(&mut self) {
        self.radius = clamp_or(self.radius, 1.0..=1024.0, 1.0);
        self.height = clamp_or(self.height, 1.0..=4096.0, 1.0);
        self.step_height = clamp_or(self.step_height, 0.0..=self.height, 0.0);
        self.gravity = clamp_or(self.gravity, 0.0..=1e5, 0.0);
        self.velocity = self.velocity.map(|part| clamp_or(part, -16_000.0..=16_000.0, 0.0));
    }

    /// Its shape at present, which is lower while it crouches.
    pub(super) fn cylinder(&self) -> Cylinder {
        Cylinder { base: self.position().into(), radius: self.radius, height: self.present_height() }
    }

    pub(super) fn present_height(&self) -> f32 {
        self.height * (1.0 - self.crouch / 2.0)
    }

    pub(super) fn is_on_prop(&self) -> bool {
        matches!(self.platform, Some(Platform::Prop { .. }))
    }

    /// Moves by `offset` on the plan, and rises or falls, over `seconds`. No substep is longer than half a radius, so
    /// the body cannot tunnel through anything.
    pub(super) fn travel(
        &mut self,
        scene: &Scene,
        offset: DVec2,
        seconds: f32,
        can_hit: &dyn Fn(Target) -> bool,
    ) -> Option<Hit> {
        self.ride(scene, true, can_hit);
        let fall = (self.velocity[2].abs() + self.gravity * seconds) * seconds;
        let count =
            (offset.length() as f32 * 2.0 / self.radius).max(fall / MAX_SINK.to_num::<f32>()).ceil().max(1.0);
        let (start, mut first) = (Vec3::from(self.position()), None);
        for _ in 0..count as u32 {
            let turn =
                self.portal_turn.map(|turn| DVec2::from_angle(f64::from(turn.to_degrees()).to_radians()));
            let offset = turn.map_or(offset, |turn| turn.rotate(offset));
            let hit = self.substep(scene, offset / f64::from(count), seconds / count, can_hit);
            first = first.or(hit.map(|hit| Hit { distance: start.distance(self.position().into()), ..hit }));
        }
        first
    }

    fn substep(
        &mut self,
        scene: &Scene,
        offset: DVec2,
        seconds: f32,
        can_hit: &dyn Fn(Target) -> bool,
    ) -> Option<Hit> {
        let near = Surroundings::new(scene, self, can_hit);
        let (mut opening, is_standing) = (near.opening(self), self.is_on_ground && self.velocity[2] <= 0.0);
        // A floor that has risen or sunk a little takes the body with it.
        if let Some(opening) =
            opening.filter(|opening| is_standing && opening.floor.saturating_dist(self.feet) <= MAX_SINK)
        {
            self.feet = opening.floor;
        }
        let is_wading = self.is_in_water(scene);
        if is_wading && self.gravity > 0.0 {
            self.velocity[2] = self.velocity[2].max(-MAX_SINKING_SPEED);
        }
        let hit = self.slide_by(&near, if is_wading { offset / 2.0 } else { offset }, &mut opening);
        let Some(opening) = opening else { return hit };

        // A body that walks down a ramp of up to 45° stays on it.
        if is_standing
            && (0.0..offset.length()).contains(&self.feet.saturating_sub(opening.floor).to_num::<f64>())
        {
            self.feet = if self.gravity > 0.0 { opening.floor } else { self.feet };
        }
        let landing = self.fall(opening, seconds);
        self.sector = opening.sector;
        self.platform = Platform::under(scene, opening, self.feet).filter(|_| self.is_on_ground);
        hit.or(landing)
    }

    /// Whether water comes up to a quarter of its height.
    pub(super) fn is_in_water(&self, scene: &Scene) -> bool {
        scene.map_or_empty().water_at(Vec3::from(self.position()) + Vec3::Z * self.height / 4.0).is_some()
    }

    /// Moves on the plan. If that would take it up a steep slope, it slides along the slope instead.
    fn slide_by(&mut self, near: &Surroundings, offset: DVec2, opening: &mut Option<Opening>) -> Option<Hit> {
        let before = (*self, *opening);
        let try_offset = |body: &mut Self, opening: &mut Option<Opening>, offset: DVec2| {
            let hit = near.slide(body, Point::nearest(body.place.to_dvec2() + offset), opening);
            let steep = opening.filter(|new| {
                new.floor_face.is_steep() && new.floor > body.feet && body.place != before.0.place
            });
            if steep.is_some() {
                (*body, *opening) = before;
            }
            (hit, steep)
        };
        let (hit, steep) = try_offset(self, opening, offset);
        let Some(steep) = steep else { return hit };
        // A little more than the uphill part is taken away, so that rounding cannot leave any of it.
        let uphill = steep.floor_face.gradient.normalize();
        try_offset(self, opening, offset - uphill * (offset.dot(uphill).max(0.0) + 1e-3));
        steep.hit(self, true)
    }

    /// Applies gravity and the vertical velocity, or lifts the body onto a step. Returns the floor or ceiling that it hits.
    fn fall(&mut self, opening: Opening, seconds: f32) -> Option<Hit> {
        let rise = Fixed::saturating_from_num((self.velocity[2] - self.gravity * seconds / 2.0) * seconds);
        let (wanted, height) = (self.feet.saturating_add(rise), Fixed::from_num(self.present_height()));
        let feet = wanted.min(opening.ceiling.saturating_sub(height)).max(opening.floor);
        // A body can also fly straight into a slope.
        let is_falling = rise < 0 && feet <= self.feet;
        let has_landed = feet <= opening.floor
            && !self.is_on_ground
            && (is_falling || opening.floor_face.is_sloped() && feet > wanted);
        let has_bumped = feet < wanted && (rise > 0 || opening.ceiling_face.is_sloped());

        self.climbed += opening.floor.saturating_sub(self.feet).to_num::<f32>().max(0.0);
        self.is_on_ground = feet <= opening.floor && rise <= 0;
        self.velocity[2] =
            if self.is_on_ground || has_bumped { 0.0 } else { self.velocity[2] - self.gravity * seconds };
        self.feet = feet;
        (has_landed || has_bumped).then(|| opening.hit(self, has_landed))?
    }

    /// Moves with the polyobject or the prop that it stands on.
    ///
    /// A program can move those any distance at once. With `may_teleport`, the body follows even through walls.
    pub(super) fn ride(&mut self, scene: &Scene, may_teleport: bool, can_hit: &dyn Fn(Target) -> bool) {
        let Some((now, carried, turn)) = self.platform.and_then(|platform| platform.carry(scene, self.place))
        else {
            return;
        };
        if let (Some(Platform::Prop { position: before, .. }), Platform::Prop { position, .. }) =
            (self.platform, now)
        {
            self.feet = self.feet.saturating_add(Fixed::saturating_from_num(position.z - before.z));
        }
        (self.platform, self.turned) = (Some(now), self.turned + turn);
        if carried.is_within(Fixed::from_num(self.radius / 2.0), self.place) {
            self.slide_towards(scene, carried, can_hit);
        } else if may_teleport && scene.map.as_ref().is_none_or(|map| map.sector_at(carried).is_some()) {
            self.place = carried;
        }
    }

    /// Moves as near to `target` as it can, and out of whatever has moved into it.
    pub(super) fn slide_towards(&mut self, scene: &Scene, target: Point, can_hit: &dyn Fn(Target) -> bool) {
        let near = Surroundings::new(scene, self, can_hit);
        let mut opening = near.opening(self);
        near.slide(self, target, &mut opening);
    }

    /// Tells the movers of the sectors that it touches how much room it needs.
    fn hold_doors(&self, Scene { map, script, .. }: &mut Scene) {
        let Some(map) = map.as_ref().filter(|_| !script.movers.is_empty()) else { return };
        let lines = super::colliders::lines_touched(map, self.place, self.radius);
        let sectors = lines.flat_map(|line| map.lines[line].sides.iter().flatten().map(|side| side.sector));
        for sector in sectors.chain(self.sector).filter(|sector| script.movers.contains_key(sector)) {
            let needed = script.occupied.entry(sector).or_default();
            *needed = Fixed::from_num(self.height).max(*needed);
        }
    }
}
