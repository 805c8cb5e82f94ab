//! Bursts of particles.
//!
//! A particle has no state that changes. Its place is a formula of its age, `start + velocity * age - gravity * age² / 2`, so
//! time passes at no cost, however it is cut into steps. The price: a particle cannot collide. `render/particles/` draws these.

use std::collections::VecDeque;

use glam::Vec3;

use super::ids::{TextureId, TextureOwner};
use super::world::Scene;
use crate::map::{Map, TextureIndex};
use crate::math::{Point, Sphere, clamp_or};

/// A burst of small, short-lived squares, such as sparks or chips of stone, for [`Scene::add_particles`].
///
/// ```
/// use finesine::{Particles, Picture};
///
/// let mut scene = finesine::load::built_in();
/// let yellow_to_red = Picture::from_fn(8, 1, |[x, _]| [255, 240 - 30 * x as u8, 0, 255])?;
/// let mut sparks = Particles::new(scene.add_texture(&yellow_to_red), [0.0, -200.0, 40.0], 200);
/// sparks.bright = true;
/// scene.add_particles(sparks);
/// # Ok::<(), finesine::SizeError>(())
/// ```
///
/// The scene clamps a number that is out of range, and counts NaN as 0.
#[doc(alias = "sparks", alias = "emitter", alias = "explosion")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particles {
    /// Their colours. Each particle takes a row of this texture at random, and goes along it from left to right as it ages.
    /// It is unseen while it is at a hole, and otherwise opaque.
    pub colours: TextureId,
    /// Where they start, in world space, within ±32,767.
    pub position: [f32; 3],
    /// How many there are, up to 65,536.
    pub count: usize,
    /// The velocity that all of them start with, in world units per second, each part within ±16,000.
    pub velocity: [f32; 3],
    /// The greatest speed that each adds to that, in a random direction, up to 16,000. By default it is 100.
    pub spread: f32,
    /// In world units per second squared, within ±100,000. By default it is 400. If it is negative, they rise.
    pub gravity: f32,
    /// The longest life, up to an hour. Each lives for between half of this and all of it. By default it is 1.
    pub seconds: f32,
    /// The side of each square, in world units, up to 64. By default it is 1. A particle always covers at least a pixel.
    pub size: f32,
    /// Whether they are always at full brightness, as sparks are.
    #[doc(alias = "fullbright", alias = "unlit", alias = "emissive")]
    pub bright: bool,
}

impl Particles {
    /// Particles that fly in all directions from a position, and fall.
    pub fn new(colours: TextureId, position: [f32; 3], count: usize) -> Self {
        Self {
            colours,
            position,
            count,
            velocity: [0.0; 3],
            spread: 100.0,
            gravity: 400.0,
            seconds: 1.0,
            size: 1.0,
            bright: false,
        }
    }

    fn clamped(self) -> Self {
        Self {
            position: self.position.map(|part| clamp_or(part, -32_767.0..=32_767.0, 0.0)),
            count: self.count.min(Bursts::MAX_PARTICLES),
            velocity: self.velocity.map(|part| clamp_or(part, -16_000.0..=16_000.0, 0.0)),
            spread: clamp_or(self.spread, 0.0..=16_000.0, 0.0),
            gravity: clamp_or(self.gravity, -1e5..=1e5, 0.0),
            seconds: clamp_or(self.seconds, 0.0..=3600.0, 0.0),
            size: clamp_or(self.size, 0.0..=64.0, 0.0),
            ..self
        }
    }
}

/// What is chosen at random for one particle.
#[derive(Clone, Copy)]
pub struct Particle {
    /// Its velocity relative to the middle of its burst.
    pub velocity: Vec3,
    /// 1 / the length of its life, in seconds.
    pub inv_life: f32,
    /// Its row of the texture.
    pub row: u16,
}

/// The particles of one call.
#[derive(Clone)]
pub struct Burst {
    pub settings: Particles,
    pub texture: TextureIndex,
    /// The scene's time when it was added, in seconds.
    pub start: f64,
    /// A point at or beside its start, which is inside the room that lights it.
    pub home: Vec3,
    pub particles: Vec<Particle>,
}

impl Burst {
    /// A sphere that holds the centres of all the particles, when the burst has this age in seconds.
    pub fn sphere_at(&self, age: f32) -> Sphere {
        let Particles { position, velocity, spread, gravity, .. } = self.settings;
        let fall = gravity * age * age / 2.0;
        Sphere {
            centre: Vec3::from(position) + Vec3::from(velocity) * age - Vec3::Z * fall,
            radius: spread * age,
        }
    }
}

#[derive(Clone, Default)]
pub struct Bursts {
    /// The bursts, from the oldest.
    pub list: VecDeque<Burst>,
    particle_count: usize,
    random: RandomNumbers,
}

impl Bursts {
    const MAX_PARTICLES: usize = 65_536;

    /// Drops the bursts whose particles have all died by a time, in seconds.
    pub fn remove_dead(&mut self, now: f64) {
        self.list.retain(|burst| now - burst.start < f64::from(burst.settings.seconds));
        self.particle_count = self.list.iter().map(|burst| burst.particles.len()).sum();
    }

    fn push(&mut self, burst: Burst) {
        self.particle_count += burst.particles.len();
        self.list.push_back(burst);
        while self.particle_count > Self::MAX_PARTICLES
            && let Some(oldest) = self.list.pop_front()
        {
            self.particle_count -= oldest.particles.len();
        }
    }
}

impl Scene {
    /// Starts a burst of particles. They move as the scene's time passes, and vanish by themselves. They pass through
    /// everything, and are lit by the room that they start in, and by point lights.
    ///
    /// A scene keeps at most 65,536 particles, and past that drops the oldest bursts. A mesh's texture gives no particles.
    pub fn add_particles(&mut self, particles: Particles) {
        let settings = particles.clamped();
        let TextureOwner::Map(texture) = settings.colours.0 else { return };
        let Some(colours) = self.map.textures.get(texture as usize) else { return };
        if settings.count == 0 || settings.seconds == 0.0 {
            return;
        }

        let random = &mut self.bursts.random;
        let new_particle = |_| Particle {
            velocity: random.point_in_unit_ball() * settings.spread,
            inv_life: (settings.seconds * (1.0 - random.fraction() / 2.0)).recip(),
            row: (random.fraction() * colours.height as f32) as u16,
        };
        let particles = (0..settings.count).map(new_particle).collect();
        let home = home_of(&self.map, &settings);
        self.bursts.push(Burst { settings, texture, start: self.script.seconds(), home, particles });
    }
}

/// A burst often starts exactly on a wall. So its room is looked for a little way along its flight, and then all round it.
fn home_of(map: &Map, settings: &Particles) -> Vec3 {
    let start = Vec3::from(settings.position);
    let ahead = Vec3::from(settings.velocity).normalize_or_zero();
    let mut places = [ahead, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].into_iter().map(|step| start + step);
    places.find(|place| map.sector_at(Point::nearest(place.truncate())).is_some()).unwrap_or(start)
}

/// A linear congruential generator, with Knuth's constants. A scene gives the same particles in every run.
#[derive(Clone, Default)]
struct RandomNumbers(u64);

impl RandomNumbers {
    /// A number that is at least 0 and less than 1.
    fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        // The high bits are the most random. An `f32` holds 24 of them exactly.
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Tries points of a cube until one is in the ball, which about half of them are.
    fn point_in_unit_ball(&mut self) -> Vec3 {
        loop {
            let point = Vec3::new(self.fraction(), self.fraction(), self.fraction()) * 2.0 - 1.0;
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }
}
