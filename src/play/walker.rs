//! The character controller: a camera that walks, jumps, flies and presses switches.

use glam::{Vec2, Vec3};

use super::body::{Body, GRAVITY};
use super::colliders::lines_crossed;
use super::collision::Surroundings;
use super::specials::{self, Outcome};
use super::{Controls, cues, finish_step, is_not_visitor, substep, substeps};
use crate::map::{EYE_HEIGHT, Map};
use crate::math::{Angle, Fixed, Point, clamp_or};
use crate::scene::script::{By, Teleport};
use crate::scene::{Hit, Ray, Scene, SectorId, Target, ground};
use crate::view::Camera;

/// Doom's walking speed, in map units per second. Running doubles it.
const SPEED: f32 = 290.0;
/// The size of Doom's player, in map units.
const RADIUS: f32 = 16.0;
const HEIGHT: f32 = 56.0;
const JUMP_HEIGHT: f32 = 36.0;
/// How fast the player swims upwards, in map units per second.
const SWIMMING_SPEED: f32 = 200.0;
/// How far the player can reach to press something, in map units.
const USE_RANGE: i16 = 64;
/// The rate, per second, at which the velocity approaches what the controls ask for.
const FRICTION: f32 = 14.0;

/// A way out of a map. [`next_map`](super::next_map) says where it leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// To the next map.
    Normal,
    /// To the secret one.
    Secret,
}

/// A first-person character controller. In a map it walks. Without one, or on request, it flies with no collision.
#[doc(alias = "character controller", alias = "player")]
#[derive(Clone, Debug)]
pub struct Walker {
    camera: Camera,
    body: Body,
    is_flying: bool,
    /// Where the last step left the body. If it is elsewhere at the next, the program has moved it.
    last_place: Point,
    /// Forwards, rightwards and upwards, as fractions of `speed`.
    velocity: Vec3,
    /// The walking speed, in world units per second.
    speed: f32,
    /// How far the eye is below its usual height, in map units. This smooths the view after a step up.
    eye_lag: f32,
    pressed: Option<Hit>,
    entered: Vec<SectorId>,
}

impl Walker {
    /// A walker at this camera. It stands if there is a floor below, and otherwise flies.
    pub fn new(scene: &Scene, camera: Camera) -> Self {
        let bounds = scene.map.is_none().then(|| scene.bounds()).flatten();
        let speed = bounds.map_or(SPEED, |[low, high]| Vec3::from(low).distance(high.into()) / 6.0);
        let (velocity, eye_lag, pressed, entered) = Default::default();
        let body = Body::new([0.0; 3], RADIUS, HEIGHT);
        let mut walker = Self {
            camera,
            body,
            is_flying: true,
            last_place: body.place,
            velocity,
            speed,
            eye_lag,
            pressed,
            entered,
        };
        walker.set_flying(scene, false);
        walker
    }

    /// The walker's current camera.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Moves and turns it to another camera, and stops it. It stands if there is a floor below, and otherwise flies.
    #[doc(alias = "teleport", alias = "set_yaw")]
    pub fn set_camera(&mut self, scene: &Scene, camera: Camera) {
        (self.camera, self.velocity) = (camera, Vec3::ZERO);
        self.set_flying(scene, false);
    }

    /// Its body, which stays behind while it flies.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Its body, to move it or to change its size or gravity. The camera follows at the next step, at 41/56 of the
    /// body's height. A velocity that you give the body is a push, which friction soon stops.
    ///
    /// The body's prop and sprite follow it, and face the way that the camera does. If you put the body where there is
    /// no floor, the walker flies until you put it on one.
    pub fn body_mut(&mut self) -> &mut Body {
        &mut self.body
    }

    /// Sets the walking speed, from 0 to 8,000 world units per second. In a map it is 290 by default. NaN counts as 0.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = clamp_or(speed, 0.0..=8000.0, 0.0);
    }

    /// What was in the middle of the view and within 64 units, if the last step had [`Controls::press`].
    #[doc(alias = "use", alias = "interact")]
    pub fn pressed(&self) -> Option<Hit> {
        self.pressed
    }

    /// The sectors that it walked or was teleported into during the last step, in order.
    #[doc(alias = "trigger")]
    pub fn entered(&self) -> &[SectorId] {
        &self.entered
    }

    /// Whether it is flying.
    pub fn is_flying(&self) -> bool {
        self.is_flying
    }

    /// Starts or stops flying. It keeps flying if there is no room to stand.
    #[doc(alias = "noclip")]
    pub fn set_flying(&mut self, scene: &Scene, flying: bool) {
        self.body.clamp_fields();
        let (eye, body) = (Vec3::from(self.camera.position), &mut self.body);
        let map = scene.map.as_ref().filter(|_| !flying && eye.is_finite());
        let room = map.and_then(|map| {
            let place = Point::nearest(eye.truncate());
            let gaps = ground::gaps_at(map, place);
            let gap = gaps.iter().find(|gap| gap.ceiling > eye.z).or(gaps.last())?;
            Some((map.sector_at(place)?, *gap))
        });
        let room = room.filter(|(_, room)| room.ceiling > room.floor);
        if let Some((sector, room)) = room {
            let highest = room.ceiling.to_num::<f32>() - body.present_height();
            body.set_position(
                eye.with_z((eye.z - eye_height(body)).min(highest).max(room.floor.to_num())).into(),
            );
            (body.sector, body.velocity) = (Some(sector), [0.0; 3]);
        }
        (self.is_flying, self.eye_lag, self.last_place) = (room.is_none(), 0.0, body.place);
    }

    /// Advances the walker, and the scene's doors, lifts, lights and animations, by `seconds`.
    ///
    /// The result does not depend on how time is cut into steps. `seconds` is capped at 0.25, so that a slow frame does
    /// not cause a large jump.
    ///
    /// `scene` need not be the same as in the last call. If it has no floor at the walker's position, the walker flies.
    pub fn step(&mut self, scene: &mut Scene, controls: &Controls, seconds: f32) -> Option<Exit> {
        self.body.clamp_fields();
        self.is_flying &= self.body.place == self.last_place;
        self.is_flying |= scene.map.as_ref().and_then(|map| map.floor_at(self.body.place)).is_none();
        let (seconds, wish) = self.read_controls(scene, controls, seconds);
        self.pressed = None;
        self.entered.clear();
        let mut exit = if controls.press && !self.is_flying { self.press(scene) } else { None };
        let (count, seconds) = substeps(seconds, scene.script.top_speed);
        for _ in 0..count {
            let travel = self.accelerate(wish, finite(controls.turn) / count as f32, seconds);
            substep(
                scene,
                seconds,
                Some(self.camera.position),
                Some(&mut self.body).filter(|_| !self.is_flying),
            );
            if self.is_flying {
                self.fly(travel);
            } else {
                self.jump_and_crouch(scene, controls, seconds);
                exit = exit.or(self.walk(scene, travel.truncate(), seconds));
            }
        }
        scene.visitor = Some(self.body.cylinder()).filter(|_| !self.is_flying);
        scene.avatar = [self.body.prop.map(Target::Prop), self.body.sprite.map(Target::Sprite)];
        self.last_place = self.body.place;
        self.body.place_models(scene, |_| self.camera.yaw);
        finish_step(scene);
        exit
    }

    /// Flies without advancing the scene.
    pub(crate) fn drift(&mut self, scene: &Scene, controls: &Controls, seconds: f32) {
        self.is_flying = true;
        let (seconds, wish) = self.read_controls(scene, controls, seconds);
        let travel = self.accelerate(wish, finite(controls.turn), seconds);
        self.fly(travel);
    }

    /// Applies the change in pitch. Returns the capped time step and the requested velocity.
    fn read_controls(&mut self, scene: &Scene, controls: &Controls, seconds: f32) -> (f32, Vec3) {
        let max_pitch = if scene.map.is_some() { 40.0 } else { 89.0 };
        self.camera.pitch = (finite(self.camera.pitch) + finite(controls.look)).clamp(-max_pitch, max_pitch);
        let up = if self.is_flying() { controls.up } else { 0.0 };
        let wish = Vec3::new(controls.forward, controls.right, up).map(finite).clamp_length_max(1.0);
        (finite(seconds).clamp(0.0, 0.25), wish * if controls.run { 2.0 } else { 1.0 })
    }

    /// Turns, eases the velocity towards `wish`, and returns the distance to move forwards, rightwards and upwards.
    fn accelerate(&mut self, wish: Vec3, turn: f32, seconds: f32) -> Vec3 {
        self.camera.yaw = (finite(self.camera.yaw) + turn).rem_euclid(360.0);
        self.velocity = wish.lerp(self.velocity, (-FRICTION * seconds).exp());
        self.velocity * self.speed * seconds
    }

    fn fly(&mut self, travel: Vec3) {
        let [heading, pitch] =
            [self.camera.yaw, self.camera.pitch].map(|degrees| Vec2::from_angle(degrees.to_radians()));
        let way =
            (heading * pitch.x * travel.x - heading.perp() * travel.y).extend(pitch.y * travel.x + travel.z);
        self.camera.position = (Vec3::from(self.camera.position) + way).into();
    }

    fn jump_and_crouch(&mut self, scene: &Scene, controls: &Controls, seconds: f32) {
        const CROUCH_SECONDS: f32 = 0.15;
        let body = &mut self.body;
        if controls.jump && body.is_in_water(scene) {
            body.velocity[2] = body.velocity[2].max(SWIMMING_SPEED);
        } else if controls.jump && body.is_on_ground() {
            body.velocity[2] = body.velocity[2].max((2.0 * GRAVITY * JUMP_HEIGHT).sqrt());
        }
        if controls.crouch {
            body.crouch = (body.crouch + seconds / CROUCH_SECONDS).min(1.0);
        } else if body.crouch > 0.0 {
            // It stands up only as far as the ceiling allows.
            let opening = Surroundings::new(scene, body, &is_not_visitor).opening(body);
            let headroom = opening.map_or(0.0, |opening| opening.ceiling.saturating_sub(body.feet).to_num());
            let least = (2.0 - 2.0 * headroom / body.height).clamp(0.0, body.crouch);
            body.crouch = (body.crouch - seconds / CROUCH_SECONDS).max(least);
        }
    }

    /// Moves the body for one substep, and works the teleporters and the lines that it crosses.
    fn walk(&mut self, scene: &mut Scene, travel: Vec2, seconds: f32) -> Option<Exit> {
        if self.body.is_on_prop() {
            scene.seat_passengers();
        }
        self.body.ride(scene, true, &is_not_visitor);
        let turn = std::mem::take(&mut self.body.turned) + self.body.portal_turn.take().unwrap_or_default();
        self.camera.yaw = (self.camera.yaw + turn.to_degrees()) % 360.0;

        let (body, yaw) = (&mut self.body, Angle::from_degrees(self.camera.yaw));
        let (from, sector, travel) = (body.place, body.sector, travel * (1.0 - body.crouch / 2.0));
        let target = from
            .moved(yaw, Fixed::saturating_from_num(travel.x))
            .moved(yaw - Angle::QUARTER_TURN, Fixed::saturating_from_num(travel.y));
        let push = Vec2::from_slice(&body.velocity);
        if body.is_on_ground() {
            (push * (-FRICTION * seconds).exp()).write_to_slice(&mut body.velocity);
        }
        body.travel(
            scene,
            target.to_dvec2() - from.to_dvec2() + (push * seconds).as_dvec2(),
            seconds,
            &is_not_visitor,
        );
        self.eye_lag = (self.eye_lag + std::mem::take(&mut body.climbed)).min(body.step_height)
            * (-12.0 * seconds).exp();

        let portal_turn = body.portal_turn.take();
        self.camera.yaw =
            portal_turn.map_or(self.camera.yaw, |turn| (self.camera.yaw + turn.to_degrees()) % 360.0);

        let (map, script) = (scene.map.as_mut()?, &mut scene.script);
        self.place_camera(map);
        let crossed = if script.triggers.is_empty() || portal_turn.is_some() {
            Vec::new()
        } else {
            lines_crossed(map, from, self.body.place)
        };
        if let Some(entered) = self.body.sector.filter(|&now| Some(now) != sector) {
            self.entered.push(SectorId(entered));
            if let Some(&(place, facing)) = script.teleporters.get(&entered) {
                self.apply_outcome(map, Outcome::Teleport(Teleport::facing(place, facing.unwrap_or(yaw))));
            }
        }
        crossed.into_iter().fold(None, |exit, (line, _, is_front)| {
            let outcome = specials::activate(map, script, line, is_front, &[By::Walking]);
            exit.or(self.apply_outcome(map, outcome))
        })
    }

    /// Puts the camera at the body's eye.
    fn place_camera(&mut self, map: &Map) {
        let eye = self.body.feet.to_num::<f32>() + eye_height(&self.body);
        let eye = map.room_at(self.body.place).map_or(eye, |(_, room)| room.eye_under_ceiling(eye));
        let eye_lag = self.eye_lag.min(eye_height(&self.body) * 0.75);
        self.camera.position = self.body.place.to_vec2().extend(eye - eye_lag).into();
    }

    /// Works the first of these that is within reach: a switch, a mover that waits for a press, or a WAD's line.
    fn press(&mut self, scene: &mut Scene) -> Option<Exit> {
        let range = f32::from(USE_RANGE) / self.camera.pitch.to_radians().cos();
        let ray = Ray { range, through_holes: false, reflects: false, ..Ray::from_camera(&self.camera) };
        let is_water =
            |target| matches!(target, Target::Slab(id) if scene.slab(id).is_some_and(|slab| slab.water));
        self.pressed = scene.cast_ray(ray, |target| is_not_visitor(target) && !is_water(target));
        let wall = scene.cast_ray(ray, |target| matches!(target, Target::Wall(..))).and_then(|hit| hit.wall);
        let (place, facing) = (self.body.place, Angle::from_degrees(self.camera.yaw));
        if wall.is_some_and(|wall| scene.press_switch(wall)) || cues::press(scene, place, facing, USE_RANGE) {
            return None;
        }
        let map = scene.map.as_mut()?;
        let outcome = specials::press(map, &mut scene.script, place, facing, USE_RANGE);
        self.apply_outcome(map, outcome)
    }

    fn apply_outcome(&mut self, map: &Map, outcome: Outcome) -> Option<Exit> {
        match outcome {
            Outcome::Exit { is_secret } => return Some(if is_secret { Exit::Secret } else { Exit::Normal }),
            Outcome::Teleport(Teleport { to, angle, is_silent, from }) => {
                let (body, turn) = (&mut self.body, Vec2::from_angle(angle.to_degrees().to_radians()));
                let offset = from.map(|from| turn.rotate(body.place.to_vec2() - from.to_vec2()));
                let place = offset.map_or(to, |offset| Point::nearest(to.to_vec2() + offset));
                let (sector, mut lift) = (map.sector_at(place)?, 0.0);
                let floor = ground::standing_room(map, place, body.present_height())?.floor.to_num::<f32>();
                if is_silent {
                    lift = ground::gaps_at(map, body.place)
                        .iter()
                        .rfind(|gap| gap.floor <= body.feet)
                        .map_or(0.0, |gap| body.feet.saturating_sub(gap.floor).to_num());
                    turn.rotate(Vec2::from_slice(&body.velocity)).write_to_slice(&mut body.velocity);
                    self.camera.yaw = (self.camera.yaw + angle.to_degrees()) % 360.0;
                } else {
                    (self.camera.yaw, self.velocity, self.eye_lag) = (angle.to_degrees(), Vec3::ZERO, 0.0);
                    body.velocity = [0.0; 3];
                }
                body.set_position(place.to_vec2().extend(floor + lift).into());
                body.sector = Some(sector);
                self.entered.push(SectorId(sector));
                self.place_camera(map);
            }
            Outcome::Nothing | Outcome::Done => {}
        }
        None
    }
}

/// How far above its feet a body has its eye.
fn eye_height(body: &Body) -> f32 {
    body.present_height() / HEIGHT * EYE_HEIGHT
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
