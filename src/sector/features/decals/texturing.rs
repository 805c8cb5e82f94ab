//! Where a decal's texture lies on the screen.
//!
//! A pixel shows the point `eye + ray * depth` of the surface. The texture's column and row are linear in that point, so the
//! eye and the rays are turned into texels once, and each pixel then needs only its depth.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::visible::VisDecal;
use crate::frame::Strip;
use crate::palette::{Colormap, Texel, Texture, mip_level};
use crate::probe::Sample;
use crate::sector::frame::SectorFrame;
use crate::sector::light::SectorLight;

/// What a decal has beyond its edges.
const OUTSIDE: Texel = Texel { number: 0, is_hole: true, place: [0; 3] };

/// What the surface under a decal has at one pixel.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub depth: f32,
    pub shade: usize,
}

/// Each vector here is in texels: across the texture, and down it.
pub struct DecalTexturing<'a> {
    texture: &'a Texture,
    colormap: &'a Colormap,
    size: Vec2,
    /// The eye's position, from the texture's top left corner.
    eye: Vec2,
    /// The ray of the frame's top left pixel.
    first_ray: Vec2,
    /// What each column adds to the ray.
    column_step: Vec2,
    /// What each row adds to the ray.
    row_step: Vec2,
}

impl<'a> DecalTexturing<'a> {
    pub fn new(frame: &SectorFrame<'a>, decal: &VisDecal, light: SectorLight) -> Self {
        let view = frame.view;
        let VisDecal { stored, placed, .. } = decal;
        let (mut texture, colormap) = frame.lit_texture(stored.texture, light);
        if frame.settings.has_mipmaps {
            let pixel_size = (placed.centre - view.eye).dot(view.forward) / view.focal.x;
            texture =
                texture.level(mip_level(pixel_size * texture.width as f32 / stored.size.x), frame.palette);
        }

        let size = Vec2::new(texture.width as f32, texture.height as f32);
        let density = size / stored.size;
        let in_texels = |vector: Vec3| Vec2::new(vector.dot(placed.right), -vector.dot(placed.up)) * density;
        Self {
            texture,
            colormap,
            size,
            eye: in_texels(view.eye - placed.centre) + size / 2.0,
            first_ray: in_texels(view.ray(Vec2::splat(0.5))),
            column_step: in_texels(view.right / view.focal.x),
            row_step: in_texels(-view.up / view.focal.y),
        }
    }

    /// Draws some `rows` of column `x`. In true colour the strip is off the screen, and its z-buffer is left 0 wherever the
    /// decal does not cover it.
    #[inline(always)]
    pub fn draw_decal_column(
        &self,
        x: usize,
        rows: Range<usize>,
        point_at: impl Fn(usize) -> SurfacePoint,
        strip: &mut Strip,
    ) {
        let ray_of_row_0 = self.first_ray + self.column_step * x as i32 as f32;
        let span = strip.span_of(x);
        let pixels = &mut strip.pixels[span.clone()][rows.clone()];
        let inv_depths = &mut strip.z_buffer[span];
        if strip.is_true_colour {
            inv_depths[rows.clone()].fill(0.0);
        }

        for (y, pixel) in rows.zip(pixels) {
            let SurfacePoint { depth, shade } = point_at(y);
            let ray = ray_of_row_0 + self.row_step * y as i32 as f32;
            let place = self.eye + ray * depth;
            let is_inside =
                place.x >= 0.0 && place.y >= 0.0 && place.x < self.size.x && place.y < self.size.y;
            let texel = if is_inside {
                self.texture.texel(place.x as i32 as usize, place.y as i32 as usize)
            } else {
                OUTSIDE
            };
            let index = self.colormap[shade][usize::from(texel.number)];
            if !texel.is_hole {
                *pixel = index;
                if strip.is_true_colour {
                    inv_depths[y] = depth.recip();
                }
            }
            if let Some(log) = &mut strip.trace.log {
                let Texel { number, is_hole, place } = texel;
                let sample = Sample {
                    inv_depth: depth.recip(),
                    place,
                    texel: number,
                    shade: shade as u8,
                    index,
                    is_hole,
                };
                log.add_fragment(x, y, sample, !is_hole);
            }
        }
    }
}
