//! What changes with time alone: paths, scrolling textures and flickering lights. This is only data, and
//! `play/animation.rs` runs it.

use glam::{DVec2, Vec3};

use super::attachment::Attachment;
use super::ground::Stance;
use super::ids::{LightId, PropId};
use crate::map::{TextureIndex, WallNumber};

/// A prop or a light that the scene moves: it follows a path, spins, or rides on the ground.
#[derive(Clone, Debug)]
pub struct Animated {
    pub object: AnimatedObject,
    /// The waypoints of a closed path, of which the last is the first again. If it stays in one place, there is one.
    pub path: Vec<Waypoint>,
    /// The speed along the path, in map units per second.
    pub speed: f32,
    /// The yaw before any spinning or steering, in degrees.
    pub yaw: f32,
    /// The rate of turning, in degrees per second.
    pub spin: f32,
    /// Whether it turns to face the way that it goes.
    pub steers: bool,
    /// What carries the whole path.
    pub attachment: Option<Attachment>,
    /// If it follows the ground that its path takes it over, how it stands on that.
    pub stance: Option<Stance>,
    /// Where it was last put. If it is elsewhere now, a program has moved it, and it is no longer animated.
    pub last_placed: ObjectPlacement,
}

#[derive(Clone, Copy, Debug)]
pub enum AnimatedObject {
    Prop(PropId),
    Light(LightId),
}

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub position: Vec3,
    /// The length of the path up to here.
    pub distance: f32,
}

/// Where a prop or a light is, and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectPlacement {
    pub position: Vec3,
    /// The yaw in degrees. It means nothing for a light.
    pub yaw: f32,
}

impl Animated {
    /// An object that does nothing yet.
    pub fn still(object: AnimatedObject, placement: ObjectPlacement) -> Self {
        Self {
            object,
            path: vec![Waypoint { position: placement.position, distance: 0.0 }],
            speed: 0.0,
            yaw: placement.yaw,
            spin: 0.0,
            steers: false,
            attachment: None,
            stance: None,
            last_placed: placement,
        }
    }

    /// Where its path has it at a time in seconds, before anything carries it.
    pub fn placement_at(&self, seconds: f64) -> ObjectPlacement {
        /// A prop faces from the point this far behind it on its path to the point this far ahead, which smooths its
        /// turns.
        const LOOK_AHEAD: f64 = 24.0;

        let travelled = seconds * f64::from(self.speed);
        let mut yaw = self.yaw + (seconds * f64::from(self.spin) % 360.0) as f32;
        if self.steers {
            let heading = self.along(travelled + LOOK_AHEAD) - self.along(travelled - LOOK_AHEAD);
            yaw += heading.y.atan2(heading.x).to_degrees();
        }
        ObjectPlacement { position: self.along(travelled), yaw }
    }

    /// The position at `distance` along the path.
    fn along(&self, distance: f64) -> Vec3 {
        let last = self.path[self.path.len() - 1];
        let distance = distance.rem_euclid(last.distance.into()) as f32;
        let next = self.path.partition_point(|waypoint| waypoint.distance <= distance);
        if next == 0 || next == self.path.len() {
            return last.position;
        }
        let from = self.path[next - 1];
        let to = self.path[next];
        from.position.lerp(to.position, (distance - from.distance) / (to.distance - from.distance))
    }
}

/// An animation that some textures show in place of their own pictures.
#[derive(Clone, Debug)]
pub struct TextureCycle {
    pub animated: Vec<AnimatedTexture>,
    pub frames: Vec<TextureIndex>,
    /// The order in which the frames show. There is at least one step, and the first follows the last.
    pub steps: Vec<CycleStep>,
    /// The length of a beat, which is the unit that the steps are timed in.
    pub tics_per_beat: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct AnimatedTexture {
    pub texture: TextureIndex,
    /// How many frames it is ahead of the step's frame.
    pub lead: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct CycleStep {
    /// An index into the cycle's frames.
    pub frame: usize,
    /// The time from the start of the cycle to the end of this step, in beats. It is over 0.
    pub end: f64,
}

impl TextureCycle {
    /// Frames that all show for the same time. A surface can start at any of them, and keeps that lead.
    pub fn even(frames: Vec<TextureIndex>, tics_per_frame: f64) -> Self {
        let mut animated = Vec::new();
        let mut steps = Vec::new();
        for (index, &texture) in frames.iter().enumerate() {
            animated.push(AnimatedTexture { texture, lead: index });
            steps.push(CycleStep { frame: index, end: (index + 1) as f64 });
        }
        Self { animated, frames, steps, tics_per_beat: tics_per_frame }
    }

    /// Sets the texture that is `shown` in place of each animated one, at a tic.
    pub fn show(&self, tic: u64, shown: &mut [TextureIndex]) {
        let period = self.steps[self.steps.len() - 1].end;
        let beat = (tic as f64 / self.tics_per_beat) % period;
        let steps_ended = self.steps.partition_point(|step| step.end <= beat);
        for animated in &self.animated {
            let frame = (self.steps[steps_ended].frame + animated.lead) % self.frames.len();
            shown[animated.texture as usize] = self.frames[frame];
        }
    }
}

/// A texture that slides over its surface.
#[derive(Clone, Copy, Debug)]
pub struct Scroller {
    pub surface: ScrolledSurface,
    /// The velocity in map units per tic: to the right and upwards on a wall, and east and north on a flat.
    pub velocity: DVec2,
}

#[derive(Clone, Copy, Debug)]
pub enum ScrolledSurface {
    /// The front of the line with this index.
    Line(usize),
    /// The upper, middle or lower part of a wall, by the index of its style.
    WallPart(WallNumber, usize),
    /// The floors and the ceilings that have the flat style with this index.
    FlatStyle(usize),
    /// Every surface that shows this texture.
    Texture(TextureIndex),
}

/// A light level that varies between `dim` and `bright`.
#[derive(Clone, Copy, Debug)]
pub struct LightFlicker {
    pub light: FlickeringLight,
    pub pattern: FlickerPattern,
    /// Flickers that have the same seed are synchronised.
    pub seed: usize,
    pub bright: u8,
    pub dim: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FlickeringLight {
    /// The light level of the sector with this index.
    Sector(usize),
    /// A point light, which has its `full_brightness` at level 255.
    Point { id: LightId, full_brightness: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlickerPattern {
    /// Mostly on, like a failing tube.
    Faulty,
    /// Five tics on, then `dark_tics` off. All that are `in_step` flash together.
    Strobe {
        dark_tics: u8,
        in_step: bool,
    },
    Glow,
    Fire,
    /// Hexen's pulse, which starts this many tics into its period. In a row of sectors it runs along as a wave.
    Phased {
        phase: u8,
    },
}

impl LightFlicker {
    /// The light level of a phased light, some tics after a period began. It is dim, and then brightens and dims again.
    pub fn phased_level(&self, tics: u64) -> u8 {
        const PERIOD: u64 = 64;
        const PEAK_TIC: u64 = 52;
        const FADE_TICS: u64 = 12;

        let tics_from_peak = (tics % PERIOD).abs_diff(PEAK_TIC).min(FADE_TICS);
        let dip = u64::from(self.bright - self.dim) * tics_from_peak / FADE_TICS;
        self.bright - dip as u8
    }

    /// Doom's flicker, between a sector's light level and its dimmest neighbour's. A strobe that has no dimmer neighbour
    /// goes down to 0.
    pub fn of_sector(
        sector: usize,
        pattern: FlickerPattern,
        bright: u8,
        dimmest_neighbour: Option<u8>,
    ) -> Self {
        let dim = match (dimmest_neighbour, pattern) {
            (Some(dim), _) if dim < bright => dim,
            (_, FlickerPattern::Strobe { .. }) => 0,
            _ => bright,
        };
        Self { light: FlickeringLight::Sector(sector), pattern, seed: sector, bright, dim }
    }
}
