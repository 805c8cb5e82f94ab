//! The character controller: a camera that walks, jumps, flies and presses switches.

use glam::{Vec2, Vec3};

use super::actions::TriggerOutcome;
use super::body::{Body, GRAVITY, is_not_walker};
use super::collision::Surroundings;
use super::controls::Controls;
use super::exits::Exit;
use super::motion::MAX_STEP_SECONDS;
use super::time::{TimeStep, place_objects};
use super::triggers;
use crate::map::{EYE_HEIGHT, Map};
use crate::math::{Angle, Fixed, Point, clamp_or};
use crate::scene::action::{Heading, Teleport};
use crate::scene::ground::{self, WALKER_HEIGHT};
use crate::scene::trigger::WalkerMove;
use crate::scene::{Hit, Scene, SectorId, Target};
use crate::view::Camera;

/// Doom's walking speed, in map units per second. Running doubles it.
const SPEED: f32 = 290.0;
/// The radius of the walker's body, in map units.
const RADIUS: f32 = 16.0;
const JUMP_HEIGHT: f32 = 36.0;
/// How fast the walker swims upwards, in map units per second.
const SWIMMING_SPEED: f32 = 200.0;
/// The rate, per second, at which the velocity approaches what the controls ask for.
const FRICTION: f32 = 14.0;
/// The rate, per second, at which the eye catches up after a step up.
const EYE_RECOVERY: f32 = 12.0;
/// How far the walker looks up or down in a map by default, in degrees.
const DEFAULT_SHEARED_PITCH: f32 = 40.0;
/// The farthest that it looks up or down in a scene with no map, in degrees.
const MAX_TURNED_PITCH: f32 = 89.0;

/// A first-person character controller. In a map it walks. Without one, or on request, it flies with no collision.
#[doc(alias = "character controller", alias = "player")]
#[derive(Clone, Debug)]
pub struct Walker {
    camera: Camera,
    body: Body,
    is_flying: bool,
    /// Where the last step left the body. If it is elsewhere at the next, the program has moved it.
    last_place: Point,
    /// The velocity forwards, rightwards and upwards, as fractions of `speed`.
    velocity: Vec3,
    /// The walking speed, in world units per second. The default is found at the first move, since it may take long.
    speed: Option<f32>,
    /// How far it may look up or down, in degrees, if the program has said.
    max_pitch: Option<f32>,
    /// How far the eye is below its usual height, in map units. This smooths the view after a step up.
    eye_lag: f32,
    pressed: Option<Hit>,
    entered: Vec<SectorId>,
}

impl Walker {
    /// A walker at this camera. It stands if there is a floor below, and otherwise flies.
    pub fn new(scene: &Scene, camera: Camera) -> Self {
        let body = Body::new([0.0; 3], RADIUS, WALKER_HEIGHT);
        let mut walker = Self {
            camera,
            body,
            is_flying: true,
            last_place: body.place,
            velocity: Vec3::ZERO,
            speed: None,
            max_pitch: None,
            eye_lag: 0.0,
            pressed: None,
            entered: Vec::new(),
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
        self.camera = camera;
        self.velocity = Vec3::ZERO;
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
        self.speed = Some(clamp_or(speed, 0.0..=8000.0, 0.0));
    }

    /// Sets how far it can look up or down, in degrees. NaN counts as 0.
    ///
    /// In a map the default is 40, and the most is the camera's own limit of 80. With no map, both are 89.
    #[doc(alias = "pitch limit")]
    pub fn set_max_pitch(&mut self, degrees: f32) {
        self.max_pitch = Some(clamp_or(degrees, 0.0..=MAX_TURNED_PITCH, 0.0));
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
        self.is_flying = flying || !self.put_body_under_camera(&scene.map);
        self.eye_lag = 0.0;
        self.last_place = self.body.place;
    }

    /// Returns false if there is no room for the body there.
    fn put_body_under_camera(&mut self, map: &Map) -> bool {
        let eye = Vec3::from(self.camera.position);
        if !eye.is_finite() {
            return false;
        }
        let place = Point::nearest(eye.truncate());
        let gaps = ground::gaps_at(map, place);
        let Some(gap) = gaps.iter().find(|gap| gap.ceiling > eye.z).or(gaps.last()) else { return false };
        if gap.ceiling <= gap.floor {
            return false;
        }

        let highest_feet = gap.ceiling.to_num::<f32>() - self.body.present_height();
        let feet = (eye.z - self.eye_height()).min(highest_feet).max(gap.floor.to_num());
        self.body.set_position(eye.with_z(feet).into());
        self.body.sector = map.sector_at(place);
        self.body.velocity = [0.0; 3];
        true
    }

    /// Advances the walker, and the scene's doors, lifts, lights and animations, by `seconds`.
    ///
    /// The result does not depend on how time is cut into steps. `seconds` is capped at 0.25, so that a slow frame does
    /// not cause a large jump.
    ///
    /// `scene` need not be the same as in the last call. If it has no floor at the walker's position, the walker flies.
    pub fn step(&mut self, scene: &mut Scene, controls: &Controls, seconds: f32) -> Option<Exit> {
        self.body.clamp_fields();
        if scene.map.floor_at(self.body.place).is_none() {
            self.is_flying = true;
        } else if self.body.place != self.last_place {
            self.is_flying = false;
        }
        self.pressed = None;
        self.entered.clear();

        self.look(scene, controls);
        let wish = self.wished_velocity(controls);
        let mut exit = None;
        if controls.press && !self.is_flying {
            exit = self.press(scene);
        }

        let mut step = TimeStep::begin(scene, capped(seconds), scene.script.top_speed);
        let seconds = step.substep_seconds;
        let turn = finite(controls.turn) / step.substeps as f32;
        for _ in 0..step.substeps {
            let travel = self.accelerate(scene, wish, turn, seconds);
            let eye = Some(Vec3::from(self.camera.position));
            if self.is_flying {
                step.run_substep(scene, eye, None);
                self.fly(travel);
            } else {
                step.run_substep(scene, eye, Some(&mut self.body));
                self.jump(scene, controls);
                self.crouch(scene, controls, seconds);
                exit = exit.or(self.walk(scene, travel.truncate(), seconds));
            }
        }

        self.last_place = self.body.place;
        self.show_in(scene);
        step.finish(scene);
        exit
    }

    /// Puts the walker's body and its models in the scene, for rays and other bodies to meet.
    fn show_in(&mut self, scene: &mut Scene) {
        scene.walker = if self.is_flying { None } else { Some(self.body.cylinder()) };
        scene.avatar = [self.body.prop.map(Target::Prop), self.body.sprite.map(Target::Sprite)];
        self.body.place_models(scene, |_| self.camera.yaw);
    }

    /// Flies without advancing the scene.
    pub(crate) fn drift(&mut self, scene: &Scene, controls: &Controls, seconds: f32) {
        self.is_flying = true;
        self.look(scene, controls);
        let travel =
            self.accelerate(scene, self.wished_velocity(controls), finite(controls.turn), capped(seconds));
        self.fly(travel);
    }

    /// Looks up or down. Among sectors the view is sheared, which looks wrong at a steep pitch.
    fn look(&mut self, scene: &Scene, controls: &Controls) {
        let max_pitch = if scene.has_sectors() {
            self.max_pitch.unwrap_or(DEFAULT_SHEARED_PITCH).min(Camera::MAX_SHEAR_PITCH)
        } else {
            self.max_pitch.unwrap_or(MAX_TURNED_PITCH)
        };
        self.camera.pitch = (finite(self.camera.pitch) + finite(controls.look)).clamp(-max_pitch, max_pitch);
    }

    /// The velocity that the controls ask for.
    fn wished_velocity(&self, controls: &Controls) -> Vec3 {
        let up = if self.is_flying { controls.up } else { 0.0 };
        let direction = Vec3::new(controls.forward, controls.right, up).map(finite).clamp_length_max(1.0);
        if controls.run { direction * 2.0 } else { direction }
    }

    /// Turns, eases the velocity towards `wish`, and returns the distance to move forwards, rightwards and upwards.
    fn accelerate(&mut self, scene: &Scene, wish: Vec3, turn: f32, seconds: f32) -> Vec3 {
        self.camera.yaw = (finite(self.camera.yaw) + turn).rem_euclid(360.0);
        self.velocity = wish.lerp(self.velocity, (-FRICTION * seconds).exp());
        if self.velocity == Vec3::ZERO {
            return Vec3::ZERO;
        }
        let speed = *self.speed.get_or_insert_with(|| default_speed(scene));
        self.velocity * speed * seconds
    }

    fn turn_by(&mut self, angle: Angle) {
        self.camera.yaw = (self.camera.yaw + angle.to_degrees()) % 360.0;
    }

    fn fly(&mut self, travel: Vec3) {
        let heading = Vec2::from_angle(self.camera.yaw.to_radians());
        let (pitch_sin, pitch_cos) = self.camera.pitch.to_radians().sin_cos();
        let on_plan = heading * pitch_cos * travel.x - heading.perp() * travel.y;
        let rise = pitch_sin * travel.x + travel.z;
        self.camera.position = (Vec3::from(self.camera.position) + on_plan.extend(rise)).into();
    }

    fn jump(&mut self, scene: &Scene, controls: &Controls) {
        let body = &mut self.body;
        if controls.jump && body.is_in_water(scene) {
            body.velocity[2] = body.velocity[2].max(SWIMMING_SPEED);
        } else if controls.jump && body.is_on_ground() {
            let take_off_speed = (2.0 * GRAVITY * JUMP_HEIGHT).sqrt();
            body.velocity[2] = body.velocity[2].max(take_off_speed);
        }
    }

    fn crouch(&mut self, scene: &Scene, controls: &Controls, seconds: f32) {
        /// The time that it takes to crouch or to stand up.
        const CROUCH_SECONDS: f32 = 0.15;

        let body = &mut self.body;
        if controls.crouch {
            body.crouch = (body.crouch + seconds / CROUCH_SECONDS).min(1.0);
        } else if body.crouch > 0.0 {
            // It stands up only as far as the ceiling allows.
            let clearance = Surroundings::new(scene, body, &is_not_walker).clearance(body);
            let headroom =
                clearance.map_or(0.0, |clearance| clearance.ceiling.saturating_sub(body.feet).to_num());
            let least_crouch = (2.0 - 2.0 * headroom / body.height).clamp(0.0, body.crouch);
            body.crouch = (body.crouch - seconds / CROUCH_SECONDS).max(least_crouch);
        }
    }

    /// Walks for one substep, and sets off the triggers on its way.
    fn walk(&mut self, scene: &mut Scene, travel: Vec2, seconds: f32) -> Option<Exit> {
        self.ride(scene);
        let walker_move = self.move_body(scene, travel, seconds);
        self.place_camera(&scene.map);

        if let Some(sector) = walker_move.entered() {
            self.entered.push(SectorId(sector));
        }
        let mut exit = None;
        for (site, event) in triggers::events_of_move(scene, walker_move) {
            let outcome = triggers::fire(scene, site, event);
            exit = exit.or(self.take_outcome(&scene.map, outcome));
        }
        exit
    }

    /// Moves and turns with whatever it stands on.
    fn ride(&mut self, scene: &mut Scene) {
        // Props are placed only once in a step, which is too seldom for one that carries the walker.
        if self.body.attachment.is_some_and(|attachment| attachment.prop.is_some()) {
            place_objects(scene);
        }
        self.body.ride(scene, true, &is_not_walker);
        let carrier_turn = std::mem::take(&mut self.body.turned);
        let link_turn = self.body.link_turn.take().unwrap_or_default();
        self.turn_by(carrier_turn + link_turn);
    }

    /// Moves the body forwards and rightwards by `travel`, and by any push that it has been given.
    fn move_body(&mut self, scene: &Scene, travel: Vec2, seconds: f32) -> WalkerMove {
        let body = &mut self.body;
        let from = body.place;
        let from_sector = body.sector;

        let forwards = Angle::from_degrees(self.camera.yaw);
        let rightwards = forwards - Angle::QUARTER_TURN;
        let travel = travel * (1.0 - body.crouch / 2.0);
        let target = from
            .moved(forwards, Fixed::saturating_from_num(travel.x))
            .moved(rightwards, Fixed::saturating_from_num(travel.y));

        let push = Vec2::from_slice(&body.velocity);
        if body.is_on_ground() {
            (push * (-FRICTION * seconds).exp()).write_to_slice(&mut body.velocity);
        }
        let offset = target.to_dvec2() - from.to_dvec2() + (push * seconds).as_dvec2();
        body.travel(scene, offset, seconds, &is_not_walker);

        let eye_lag = (self.eye_lag + std::mem::take(&mut body.climbed)).min(body.step_height);
        self.eye_lag = eye_lag * (-EYE_RECOVERY * seconds).exp();

        let link_turn = body.link_turn.take();
        let to_sector = body.sector;
        if let Some(turn) = link_turn {
            self.turn_by(turn);
        }
        WalkerMove { from, to: self.body.place, from_sector, to_sector, is_through_link: link_turn.is_some() }
    }

    /// How far above its feet the walker has its eye.
    fn eye_height(&self) -> f32 {
        self.body.present_height() / WALKER_HEIGHT * EYE_HEIGHT
    }

    /// Puts the camera at the body's eye.
    fn place_camera(&mut self, map: &Map) {
        let mut eye = self.body.feet.to_num::<f32>() + self.eye_height();
        if let Some((_, sector)) = map.level_sector_at(self.body.place) {
            eye = sector.eye_under_ceiling(eye);
        }
        let eye_lag = self.eye_lag.min(self.eye_height() * 0.75);
        self.camera.position = self.body.place.to_vec2().extend(eye - eye_lag).into();
    }

    /// Notes what is in reach for the program, and sets off whatever waits for a press.
    fn press(&mut self, scene: &mut Scene) -> Option<Exit> {
        let is_passable = |target| matches!(target, Target::Slab(id) if !scene.map.slabs[id.0].is_solid());
        let ray = triggers::press_ray(&self.camera);
        self.pressed = scene.cast_ray(ray, |target| is_not_walker(target) && !is_passable(target));

        let outcome = triggers::press(scene, &self.camera, self.body.place);
        self.take_outcome(&scene.map, outcome)
    }

    /// Makes any teleport that a trigger asks for, and returns any exit.
    fn take_outcome(&mut self, map: &Map, outcome: TriggerOutcome) -> Option<Exit> {
        if let Some(teleport) = outcome.teleport {
            self.teleport(map, teleport);
        }
        outcome.exit
    }

    /// It stays where it is if the destination is in no sector, or is filled by slabs.
    fn teleport(&mut self, map: &Map, teleport: Teleport) {
        let turn = match teleport.heading {
            Heading::Face(yaw) => yaw - Angle::from_degrees(self.camera.yaw),
            Heading::TurnBy(turn) => turn,
        };
        let rotation = Vec2::from_angle(turn.to_degrees().to_radians());
        let place = match teleport.from {
            Some(from) => Point::nearest(
                teleport.to.to_vec2() + rotation.rotate(self.body.place.to_vec2() - from.to_vec2()),
            ),
            None => teleport.to,
        };
        let Some(sector) = map.sector_at(place) else { return };
        let Some(gap) = ground::standing_room(map, place, self.body.present_height()) else { return };

        let mut feet = gap.floor.to_num::<f32>();
        if teleport.is_silent {
            feet += self.height_over_ground(map);
            rotation.rotate(Vec2::from_slice(&self.body.velocity)).write_to_slice(&mut self.body.velocity);
        } else {
            self.velocity = Vec3::ZERO;
            self.body.velocity = [0.0; 3];
            self.eye_lag = 0.0;
        }
        match teleport.heading {
            Heading::Face(yaw) => self.camera.yaw = yaw.to_degrees(),
            Heading::TurnBy(turn) => self.turn_by(turn),
        }

        self.body.set_position(place.to_vec2().extend(feet).into());
        self.body.sector = Some(sector);
        self.entered.push(SectorId(sector));
        self.place_camera(map);
    }

    /// The height of its feet over the floor or the slab below them.
    fn height_over_ground(&self, map: &Map) -> f32 {
        let gaps = ground::gaps_at(map, self.body.place);
        let gap = gaps.iter().rfind(|gap| gap.floor <= self.body.feet);
        gap.map_or(0.0, |gap| self.body.feet.saturating_sub(gap.floor).to_num())
    }
}

/// In empty space, the speed suits the size of the props.
fn default_speed(scene: &Scene) -> f32 {
    /// The time that it takes to fly past all the props.
    const CROSSING_SECONDS: f32 = 6.0;

    if scene.has_sectors() {
        return SPEED;
    }
    scene.bounds().map_or(SPEED, |[low, high]| Vec3::from(low).distance(high.into()) / CROSSING_SECONDS)
}

/// The length of a step, within its limits.
fn capped(seconds: f32) -> f32 {
    finite(seconds).clamp(0.0, MAX_STEP_SECONDS)
}

fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}
