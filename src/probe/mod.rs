//! Ways to change the renderer for an experiment, and to watch it work.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`switches`] | Choose between an old trick and its alternatives, or turn on a classic fault |
//! | [`log`] | Record every wall that is crossed and every fragment that is made |
//! | [`clock`] | Time each stage |
//!
//! The renderers call [`Overrides`] wherever a switch can replace a step. By default, each of its methods
//! does just what its name says. The log and most switches need the plain kernels.

mod clock;
pub(crate) mod log;
mod switches;

pub use clock::set_clock;
pub(crate) use clock::{Clock, Stage, now};
pub(crate) use log::{Crossing, Log, Notes, Sample, Source};
pub(crate) use switches::SwitchId;
pub use switches::{Switch, SwitchError, Switches};

use glam::I64Vec2;

use crate::math::{self, Angle, Fixed, LOMONT_MAGIC, QUAKE_MAGIC, inv_sqrt_with};

/// The switches that a frame is drawn with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Overrides {
    pub switches: Switches,
}

impl Overrides {
    /// Whether the tuned kernels support all of these switches.
    pub fn suit_tuned_kernels(&self) -> bool {
        self.switches.suit_tuned_kernels()
    }

    /// Whether a switch is set to anything but its default.
    #[inline]
    pub fn is_flipped(&self, switch: SwitchId) -> bool {
        self.switches.position(switch) != 0
    }

    /// The colour of a lamp or the tint of a room, or white under `colour=off`.
    #[inline]
    pub fn colour(&self, colour: [u8; 3]) -> [u8; 3] {
        if self.is_flipped(SwitchId::Colour) { [255; 3] } else { colour }
    }

    #[inline]
    pub fn has_mipmaps(&self) -> bool {
        !self.is_flipped(SwitchId::Mipmaps)
    }

    /// Whether walls must be measured again, because the map's stored lengths came from `point_to_dist`.
    pub fn changes_distance(&self) -> bool {
        self.is_flipped(SwitchId::Distance)
    }

    #[inline]
    pub fn inv_sqrt(&self, x: f32) -> f32 {
        match self.switches.position(SwitchId::InvSqrt) {
            0 => math::inv_sqrt(x),
            position @ 1..=2 => inv_sqrt_with(x, QUAKE_MAGIC, 2 * u32::from(position - 1)),
            position @ 3..=5 => inv_sqrt_with(x, LOMONT_MAGIC, u32::from(position - 3)),
            // Like the fast version, it must be finite at 0, so that a zero vector stays zero when normalised.
            _ => x.max(f32::MIN_POSITIVE).sqrt().recip(),
        }
    }

    pub fn distance(&self, dx: Fixed, dy: Fixed) -> Fixed {
        match self.switches.position(SwitchId::Distance) {
            0 => math::point_to_dist(dx, dy),
            1 => math::approx_distance(dx, dy),
            _ => Fixed::saturating_from_num((dx.to_num::<f64>().powi(2) + dy.to_num::<f64>().powi(2)).sqrt()),
        }
    }

    /// `length` times the cosine and the sine of an angle.
    pub fn polar(&self, angle: Angle, length: Fixed) -> [Fixed; 2] {
        if self.is_flipped(SwitchId::Sine) {
            return exact_cos_sin(angle)
                .map(|part| Fixed::saturating_from_num(part * length.to_num::<f64>()));
        }
        [length.wrapping_mul(angle.cos()), length.wrapping_mul(angle.sin())]
    }

    /// Cosine and sine, from the table's nearest entries.
    pub fn cos_sin(&self, angle: Angle) -> [f32; 2] {
        if self.is_flipped(SwitchId::Sine) {
            exact_cos_sin(angle).map(|part| part as f32)
        } else {
            [angle.cos(), angle.sin()].map(Fixed::to_num)
        }
    }

    #[inline]
    pub fn tan(&self, angle: Angle) -> f32 {
        if self.is_flipped(SwitchId::Sine) {
            (exact_cos_sin(angle)[1] / exact_cos_sin(angle)[0]) as f32
        } else {
            angle.tan().to_num()
        }
    }

    /// Cosine and sine, interpolated between the table's entries.
    pub fn direction(&self, angle: Angle) -> [f32; 2] {
        if self.is_flipped(SwitchId::Sine) {
            self.cos_sin(angle)
        } else {
            <[Fixed; 2]>::from(angle.unit_vector()).map(Fixed::to_num)
        }
    }

    /// A vertex's screen position, in 256ths of a pixel. `subpixel=off` rounds it to whole pixels.
    #[inline]
    pub fn subpixel(&self, position: I64Vec2) -> I64Vec2 {
        if self.is_flipped(SwitchId::Subpixel) { (position + 128i64) >> 8 << 8 } else { position }
    }

    /// The factor that makes texture coordinates linear on the screen. It is `inv_depth`, or 1 under `textures=affine`.
    #[inline]
    pub fn perspective(&self, inv_depth: f32) -> f32 {
        if self.is_flipped(SwitchId::Textures) { 1.0 } else { inv_depth }
    }

    /// Returns `uv` unchanged. Under `textures=affine`, it divides by depth, to cancel the caller's multiplication by depth.
    pub fn affine_to_perspective(&self, uv: [f32; 2], inv_depth: f32) -> [f32; 2] {
        if self.is_flipped(SwitchId::Textures) { uv.map(|part| part * inv_depth) } else { uv }
    }
}

#[cold]
fn exact_cos_sin(angle: Angle) -> [f64; 2] {
    let (sin, cos) = (f64::from(angle.to_bits()) * (std::f64::consts::TAU / 4_294_967_296.0)).sin_cos();
    [cos, sin]
}

/// The counters behind [`Stats`](crate::Stats).
#[derive(Default)]
pub(crate) struct Work {
    pub triangles: usize,
    pub walls: usize,
    pub rays: usize,
    pub nodes: usize,
    pub leaves: usize,
}

/// What one thread records while it draws.
#[derive(Default)]
pub(crate) struct Trace {
    pub clock: Clock,
    pub work: Work,
    pub log: Option<Box<Log>>,
}

impl Trace {
    /// Ends the stage that was running, and begins another.
    #[inline]
    pub fn begin(&mut self, stage: Stage) {
        self.clock.switch(Some(stage));
        if let Some(log) = &mut self.log {
            (log.stage, log.notes) = (stage, Notes::default());
        }
    }

    /// Counts a pixel's voxel ray, and the cubes or cells that it has tested.
    pub fn add_ray(&mut self, x: usize, y: usize, work: u32, has_hit: bool) {
        self.work.rays += 1;
        self.work.nodes += work as usize;
        self.work.leaves += usize::from(has_hit);
        if let Some(log) = &mut self.log {
            log.add_work(x, y, work);
        }
    }

    /// Changes what the log, if there is one, notes about the next fragments.
    #[inline]
    pub fn note(&mut self, change: impl FnOnce(&mut Notes)) {
        if let Some(log) = &mut self.log {
            change(&mut log.notes);
        }
    }

    /// The number of fragments in the log so far.
    pub fn log_mark(&self) -> usize {
        self.log.as_ref().map_or(0, |log| log.fragments.len())
    }

    /// Tells the log, if there is one, the source of the next fragments.
    #[inline]
    pub fn set_source(&mut self, source: Source) {
        if let Some(log) = &mut self.log {
            log.source = Some(source);
        }
    }
}
