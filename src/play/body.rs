//! Bodies: upright cylinders that move, fall, and ride on whatever they stand on. `motion.rs` moves them.

use crate::math::{Angle, Fixed, Point, clamp_or};
use crate::scene::attachment::Attachment;
use crate::scene::bodies::{BodySize, Occupant};
use crate::scene::script::TICS_PER_SECOND;
use crate::scene::{Cylinder, PropId, Scene, SpriteId, Target};

/// Doom's gravity of one map unit per tic squared, in map units per second squared.
pub const GRAVITY: f32 = TICS_PER_SECOND * TICS_PER_SECOND;
/// A body stays on a floor that sinks by up to this many map units in one substep.
pub const MAX_SINK: Fixed = Fixed::const_from_int(8);

/// Says whether a body collides with a prop, a sprite or the walker.
pub type CanHit<'a> = &'a dyn Fn(Target) -> bool;

/// The walker's own body collides with everything else.
pub fn is_not_walker(target: Target) -> bool {
    target != Target::Visitor
}

/// An upright cylinder that moves with the same collision as a [`Walker`](super::Walker), for a monster or a missile.
///
/// It slides along walls, slabs, solid props, solid sprites and the walker. It climbs steps, stands on props, and rides on
/// whatever moves under it. It walks on slopes of up to 45°, wades through water at half speed, and goes through linked
/// portals, which turn its velocity, its sprite and its prop. No door, lift or moving wall crushes it. It works no switch or teleporter.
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
    /// The deepest drop that it walks off, from 0. By default it is infinite. At a deeper one the body stops with its middle
    /// on the edge, and its step returns a hit on the ground whose normal points back. It can still jump off.
    #[doc(alias = "ledge", alias = "dropoff")]
    pub max_drop: f32,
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
    /// Its position on the plan.
    pub(super) place: Point,
    /// The height of its base, in map units.
    pub(super) feet: Fixed,
    /// How far it crouches, from 0 to 1. At 1 it has half its height.
    pub(super) crouch: f32,
    /// The angle by which its carrier has turned it. The walker reads this and resets it.
    pub(super) turned: Angle,
    /// The height of the steps that it has climbed. The walker reads this and resets it.
    pub(super) climbed: f32,
    /// If it has gone through linked portals since this was last reset, the angle that they turned it by.
    pub(super) link_turn: Option<Angle>,
    /// The sector that holds its centre.
    pub(super) sector: Option<usize>,
    pub(super) is_on_ground: bool,
    /// The polyobject or the prop that it stands on. A floor needs none, since the body keeps to whatever floor it has.
    pub(super) attachment: Option<Attachment>,
    /// The sprite that the scene was last told shows this body.
    known_sprite: Option<SpriteId>,
    /// The prop that the scene was last told shows this body.
    known_prop: Option<PropId>,
}

impl Body {
    /// A body at rest, with the middle of its base at `position`. The walker has a radius of 16 and a height of 56.
    pub fn new(position: [f32; 3], radius: f32, height: f32) -> Self {
        let mut body = Self {
            radius,
            height,
            step_height: (height * 3.0 / 7.0).min(24.0),
            max_drop: f32::INFINITY,
            gravity: GRAVITY,
            velocity: [0.0; 3],
            sprite: None,
            prop: None,
            place: Point::default(),
            feet: Fixed::ZERO,
            crouch: 0.0,
            turned: Angle::ZERO,
            climbed: 0.0,
            link_turn: None,
            sector: None,
            is_on_ground: false,
            attachment: None,
            known_sprite: None,
            known_prop: None,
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
        self.place = Point { x, y };
        self.feet = z;
        self.sector = None;
        self.is_on_ground = false;
        self.attachment = None;
    }

    /// Whether its last step left it standing on a floor or a prop.
    #[doc(alias = "grounded")]
    pub fn is_on_ground(&self) -> bool {
        self.is_on_ground
    }

    pub(super) fn clamp_fields(&mut self) {
        self.radius = clamp_or(self.radius, 1.0..=1024.0, 1.0);
        self.height = clamp_or(self.height, 1.0..=4096.0, 1.0);
        self.step_height = clamp_or(self.step_height, 0.0..=self.height, 0.0);
        self.max_drop = clamp_or(self.max_drop, 0.0..=f32::INFINITY, 0.0);
        self.gravity = clamp_or(self.gravity, 0.0..=1e5, 0.0);
        self.velocity = self.velocity.map(|part| clamp_or(part, -16_000.0..=16_000.0, 0.0));
    }

    /// Its height at present, which is less while it crouches.
    pub(super) fn present_height(&self) -> f32 {
        self.height * (1.0 - self.crouch / 2.0)
    }

    pub(super) fn cylinder(&self) -> Cylinder {
        Cylinder { base: self.position().into(), radius: self.radius, height: self.present_height() }
    }

    fn size(&self) -> BodySize {
        BodySize { radius: self.radius, height: self.present_height() }
    }

    /// What the movers need to know of it.
    pub(super) fn to_occupant(self) -> Occupant {
        let Self { place, feet, step_height, sprite, prop, attachment, .. } = self;
        Occupant { place, feet, size: self.size(), step_height, sprite, prop, attachment }
    }

    /// A stand-in for the body that an occupant came from.
    pub(super) fn from_occupant(occupant: Occupant) -> Self {
        let Occupant { place, feet, size, step_height, sprite, prop, attachment } = occupant;
        Self {
            place,
            feet,
            step_height,
            sprite,
            prop,
            attachment,
            ..Self::new([0.0; 3], size.radius, size.height)
        }
    }

    /// Moves its sprite and its prop to it, and changes the yaw of each by a function.
    pub(super) fn place_models(&mut self, scene: &mut Scene, new_yaw: impl Fn(f32) -> f32) {
        self.register_size(scene);
        let position = self.position();
        if let Some(id) = self.sprite {
            scene.edit_sprite(id, |sprite| {
                sprite.position = position;
                sprite.yaw = new_yaw(sprite.yaw);
            });
        }
        if let Some(id) = self.prop {
            scene.edit_prop(id, |prop| {
                prop.position = position;
                prop.yaw = new_yaw(prop.yaw);
            });
        }
    }

    /// Tells the scene that the body's sprite and prop now collide as its cylinder, and that any former ones do not.
    fn register_size(&mut self, scene: &mut Scene) {
        let sprite_index = |id: Option<SpriteId>| scene.sprite_slots.index(id?.0);
        if let Some(index) = sprite_index(self.known_sprite) {
            scene.bodies.shown_by_sprites.remove(index);
        }
        if let Some(index) = sprite_index(self.sprite) {
            scene.bodies.shown_by_sprites.insert(index, self.size());
            scene.map.max_thing_radius = scene.map.max_thing_radius.max(self.radius);
        }
        self.known_sprite = self.sprite;

        let prop_index = |id: Option<PropId>| scene.prop_slots.index(id?.0);
        if let Some(index) = prop_index(self.known_prop) {
            scene.bodies.shown_by_props.remove(index);
        }
        if let Some(index) = prop_index(self.prop) {
            scene.bodies.shown_by_props.insert(index, self.size());
            scene.bodies.max_prop_radius = scene.bodies.max_prop_radius.max(self.radius);
        }
        self.known_prop = self.prop;
    }
}
