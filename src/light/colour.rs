//! Coloured light. Each of red, green and blue gets a shade of its own, by the same rule as for white light.
//!
//! The brightest of the three is then the pixel's shade, and their proportions are its [`Hue`].

use glam::Vec3;

use super::shade::{DARKEST, Lighting};
use crate::math::Sphere;
use crate::palette::{Colormap, Filter, Hue, Palette, SHADES};

/// The shade that has no light at all. It is just past the last row of a colormap.
pub const BLACK: f32 = SHADES as f32;

/// The shade of each channel, where a sector's own light has this `shade` and this `tint`.
#[inline(always)]
pub fn channel_shades(shade: f32, tint: Hue) -> Vec3 {
    BLACK - tint.shares() * (BLACK - shade)
}

/// The hue of light with these shades. A `threshold` from 0 to 1 rounds it.
#[inline(always)]
pub fn hue_of(shades: Vec3, threshold: f32) -> Hue {
    Hue::of_light(BLACK - shades.max(Vec3::ZERO), threshold)
}

/// One row of a prop's colormap.
#[derive(Clone, Copy)]
struct FilteredRow<'a> {
    /// The row of the white colormap that it starts from.
    shade: usize,
    filter: &'a Filter,
}

/// The coloured light on one prop.
///
/// The kernels for meshes and voxels know only white light. So a prop gets a colormap of its own, in which each row is
/// filtered by the hue that such a shade has: a dark row takes the sector's tint, and a bright one the point lights' colour.
pub struct PropColours<'a> {
    /// The row that takes the place of each shade of white light.
    rows: [FilteredRow<'a>; SHADES],
    /// The hue of the brightest row, for the X-ray.
    pub hue: Hue,
}

impl<'a> PropColours<'a> {
    /// `None` if all its light is white. `depth` is the depth of the middle of its bounding `sphere`.
    pub fn new(
        lighting: &Lighting,
        tint: Hue,
        sphere: Sphere,
        depth: f32,
        palette: &'a Palette,
    ) -> Option<Self> {
        if tint == Hue::WHITE && lighting.lights.iter().all(|light| light.colour == Vec3::ONE) {
            return None;
        }
        // The lights are sampled halfway to the rim of the sphere, each on the side that faces it.
        let mut white = f32::MIN_POSITIVE;
        let mut coloured = Vec3::ZERO;
        for light in lighting.lights.iter() {
            let sample_point = sphere.centre.move_towards(light.position, sphere.radius / 2.0);
            let strength = light.strength_at(sample_point) * DARKEST;
            white += strength;
            coloured += light.colour * strength;
        }

        let unlit = lighting.shade(lighting.ambient.midpoint(1.0), 0.0, depth.max(1.0).recip());
        let shades = |shade: usize| {
            let added = (unlit - shade as f32).clamp(0.0, white);
            channel_shades(shade as f32 + added, tint) - coloured / white * added
        };
        let row = |shade| FilteredRow {
            shade: shades(shade).min_element().clamp(0.0, DARKEST).round() as usize,
            filter: palette.filter(hue_of(shades(shade), 0.5)),
        };
        Some(Self { rows: std::array::from_fn(row), hue: hue_of(shades(0), 0.5) })
    }

    /// One colour's palette index at each shade, in this light.
    pub fn ramp(&self, ramp: &[u8; SHADES]) -> [u8; SHADES] {
        self.rows.map(|row| row.filter[usize::from(ramp[row.shade])])
    }

    /// Fills in the first `colours` entries of each row of `filtered`.
    pub fn colormap(&self, colormap: &Colormap, colours: usize, filtered: &mut Colormap) {
        for (row, entries) in self.rows.iter().zip(filtered) {
            for (entry, &index) in entries.iter_mut().zip(&colormap[row.shade][..colours]) {
                *entry = row.filter[usize::from(index)];
            }
        }
    }
}
