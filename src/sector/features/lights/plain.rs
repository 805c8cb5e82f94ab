//! The light on a wall, a flat or a sprite, a pixel at a time.
//!
//! The sector gives a pixel the same shade as in `sector/plain.rs`, but here that is a brightness and not a row of a table.
//! Each point light that is not in a shadow adds its own colour. `Paint::pixel`, in `light/colour.rs`, then multiplies the
//! texel's colour by the sum, and fogs it.

use glam::Vec3;

use super::near::{SurfaceLight, SurfaceLights};
use super::surface::{LitSurface, SurfacePlane, columns_per_sample};
use crate::frame::Strip;
use crate::light::{brightness_of, falloff};
use crate::palette::{CLEAR, add_colour};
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
            } else if !surface.paint.opacity.is_opaque() {
                let (colours, _) = strip.colour_column(x);
                colours[y] = CLEAR;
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
    // A few neighbouring columns share the light of the middle one.
    let width = columns_per_sample(frame.view);
    let sample_x = x / width * width + width / 2;

    let inv_depth = surface.inv_depth_at(frame.view, sample_x, y);
    let shade = surface.shade_at(inv_depth);
    let sector_light = surface.tint * brightness_of(shade);

    let mut light = sector_light;
    let mut shadow_count = lights.hidden_count;
    for point_light in &lights.list {
        let strength = strength_at(frame, surface, point_light, sample_x, y);
        if !lights.is_in_shadow(frame.view, point_light, x, y) {
            light += point_light.colour * strength;
        } else if strength > 0.0 {
            shadow_count += 1;
        }
    }

    let pixel = match surface.colormap {
        None => surface.paint.pixel(texel, light, inv_depth),
        // A WAD's artists drew for its colormap. So the sector's part of the colour still comes from that, and the point
        // lights' part is added to it.
        Some(colormap) => {
            let exact_shade = surface.shade_at(surface.inv_depth_at(frame.view, x, y));
            let index = colormap[(exact_shade + 0.5) as usize][usize::from(texel)];
            let (sector_paint, light_paint) = surface.paint_in_two_parts(frame);
            let of_sector = sector_paint.pixel(index, surface.tint, inv_depth);
            let of_lights = light_paint.pixel(texel, light.min(Vec3::ONE) - sector_light, inv_depth);
            add_colour(of_sector, of_lights)
        }
    };

    let (colours, _) = strip.colour_column(x);
    colours[y] = pixel;
    if let Some(fragment) = strip.trace.last_fragment_at(x, y) {
        let mut explained = surface.explain(&fragment.sample, shade, light, inv_depth);
        if surface.paint.opacity.is_opaque() {
            explained.pixel = pixel;
        }
        fragment.true_colour = Some(explained);
        fragment.notes.shadows = shadow_count.min(u8::MAX.into()) as u8;
    }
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
        let distance = squared_distance * inv_distance;
        falloff(distance, light.inv_radius)
    } else {
        // A solid surface gets the falloff times Lambert's cosine, which is the light's height over it by its distance:
        //
        //     (1 - distance / radius) * height / distance = height * (1 / distance - 1 / radius)
        //
        // The height is the same for every pixel, so the light's `colour` has been multiplied by it already.
        (inv_distance - light.inv_radius).max(0.0)
    }
}
