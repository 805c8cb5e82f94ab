//! The light on a wall, a flat or a sprite, a pixel at a time.
//!
//! The sector gives a pixel the same shade as in `sector/plain.rs`, but here that is a brightness and not a row of a table.
//! Each point light that is not in a shadow adds its own colour. `Paint::pixel`, in `light/colour.rs`, then multiplies the
//! texel's colour by the sum, and fogs it.

use glam::Vec3;

use super::near::{SurfaceLight, SurfaceLights};
use super::surface::{LitSurface, SurfacePlane};
use crate::frame::Strip;
use crate::light::{brightness_of, falloff};
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::ColumnRows;

/// Turns the texels in an `area` of the strip into colours.
pub fn light_area(
    frame: &SectorFrame,
    surface: &LitSurface,
    lights: &SurfaceLights,
    area: ColumnRows,
    strip: &mut Strip,
) {
    for (x, rows) in area.iter() {
        for y in rows {
            let texel = strip.pixels(x)[y];
            if Some(texel) != surface.hole {
                light_pixel(frame, surface, lights, texel, x, y, strip);
            }
        }
    }
}

fn light_pixel(
    frame: &SectorFrame,
    surface: &LitSurface,
    lights: &SurfaceLights,
    texel: u8,
    x: usize,
    y: usize,
    strip: &mut Strip,
) {
    let inv_depth = surface.inv_depth_at(frame.view, x, y);
    let shade = surface.shade_at(inv_depth);
    let brightness = brightness_of(shade);
    let mut light = surface.tint * brightness;

    let mut shadow_count = lights.hidden_count();
    for point_light in &lights.list {
        let strength = strength_at(frame, surface, point_light, x, y);
        if !lights.is_in_shadow(frame.view, point_light, x, y) {
            light += point_light.colour * strength;
        } else if strength > 0.0 {
            shadow_count += 1;
        }
    }

    // A WAD's colormap does not dim a colour exactly. Adding the difference keeps the look that its artists saw.
    let mut offset = Vec3::ZERO;
    if let Some(colormap) = surface.colormap {
        let index = colormap[(shade + 0.5) as usize][usize::from(texel)];
        let exact = surface.paint.colours.colour(texel) * brightness;
        offset = (frame.palette.table.colour(index) - exact) * surface.tint;
    }

    let pixel = surface.paint.pixel(texel, light, offset, inv_depth);
    strip.set_colour(x, y, surface.paint.explained(pixel, texel, shade, light, inv_depth));
    strip.trace.note_shadows(x, y, shadow_count);
}

/// The share of a light's `colour` that falls on pixel `(x, y)`.
///
/// A screen column meets a surface in a straight line, and `t` is the place along that: the row on a wall, and the depth on a
/// flat. The squared distance to the light is a parabola in `t`, so a pixel needs no 3D position of its own.
fn strength_at(frame: &SectorFrame, surface: &LitSurface, light: &SurfaceLight, x: usize, y: usize) -> f32 {
    let (origin, direction) = surface.line_in_column(frame.view, x);
    let t = match surface.plane {
        SurfacePlane::Upright(_) => y as f32,
        SurfacePlane::Flat(horizon) => horizon.inv_depth_at(x, y).recip(),
    };

    let offset = origin - light.position;
    let squared_step = direction.dot(direction);
    let nearest_t = offset.dot(direction) * (-1.0 / squared_step);
    let nearest = offset + direction * nearest_t;
    let squared_distance = (t - nearest_t) * (t - nearest_t) * squared_step + nearest.dot(nearest);
    let inv_distance = frame.overrides.inv_sqrt(squared_distance);

    if surface.is_masked {
        // A sprite or a railing stands for something round, so it faces every light.
        falloff(squared_distance * inv_distance, 1.0, light.inv_radius)
    } else {
        // Lambert's cosine is the light's height over the surface, divided by its distance. `colour` has the height in it.
        falloff(1.0, inv_distance, light.inv_radius)
    }
}
