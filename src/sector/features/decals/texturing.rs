//! Where a decal's texture lies on the screen.
//!
//! A pixel shows the point `eye + ray * depth` of the surface. The texture's column and row are linear in that point, so the
//! eye and the rays are turned into texels once, and each pixel then needs only its depth.

use glam::{Vec2, Vec3};

use super::visible::VisDecal;
use crate::frame::Strip;
use crate::palette::{Colormap, Texel, Texture, mip_level};
use crate::probe::Sample;
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::frame::SectorFrame;
use crate::sector::light::SectorLight;
use crate::sector::pieces::ColumnRows;
use crate::sector::plain::{column_shade, span_shade};
use crate::sector::setup::WallSetup;

/// What gives the depth of the surface under a decal.
#[derive(Clone, Copy)]
pub enum DecalPlane {
    Wall(WallSetup),
    Flat(Horizon),
}

/// Each vector here is in texels: across the texture, and down it.
pub struct DecalTexturing<'a> {
    pub texture: &'a Texture,
    pub colormap: &'a Colormap,
    pub plane: DecalPlane,
    /// The surface's shade when it is far away.
    pub base_shade: i32,
    pub size: Vec2,
    /// The eye's position, from the texture's top left corner.
    pub eye: Vec2,
    /// The ray of the frame's top left pixel.
    first_ray: Vec2,
    /// What each column adds to the ray.
    column_step: Vec2,
    /// What each row adds to the ray.
    pub row_step: Vec2,
}

impl<'a> DecalTexturing<'a> {
    pub fn new(frame: &SectorFrame<'a>, decal: &VisDecal, plane: DecalPlane, light: SectorLight) -> Self {
        let view = frame.view;
        let VisDecal { stored, placed, .. } = decal;
        let (mut texture, colormap) = frame.lit_texture(stored.texture, light);
        if frame.settings.has_mipmaps {
            let pixel_size = (placed.centre - view.eye).dot(view.forward) / view.focal.x;
            let level = mip_level(pixel_size * texture.width as f32 / stored.size.x);
            texture = texture.level(level, frame.palette);
        }

        let size = Vec2::new(texture.width as f32, texture.height as f32);
        let density = size / stored.size;
        let in_texels = |vector: Vec3| Vec2::new(vector.dot(placed.right), -vector.dot(placed.up)) * density;
        Self {
            texture,
            colormap,
            plane,
            base_shade: light.base_shade,
            size,
            eye: in_texels(view.eye - placed.centre) + size / 2.0,
            first_ray: in_texels(view.ray(Vec2::splat(0.5))),
            column_step: in_texels(view.right / view.focal.x),
            row_step: in_texels(-view.up / view.focal.y),
        }
    }

    /// The ray of the top pixel of column `x`.
    #[inline(always)]
    pub fn ray_of_row_0(&self, x: usize) -> Vec2 {
        self.first_ray + self.column_step * x as i32 as f32
    }

    /// The texel that a pixel shows, if the surface has this depth there. Beyond the decal's edges it is a hole.
    fn texel_at(&self, x: usize, y: usize, depth: f32) -> Texel {
        let ray = self.ray_of_row_0(x) + self.row_step * y as f32;
        let place = self.eye + ray * depth;
        if place.cmpge(Vec2::ZERO).all() && place.cmplt(self.size).all() {
            self.texture.texel(place.x as usize, place.y as usize)
        } else {
            Texel { number: 0, is_hole: true, place: [0; 3] }
        }
    }
}

/// Draws a decal within an `area`, at the depths and the shades of its surface.
///
/// In true colour the strip is off the screen, and its z-buffer is left 0 wherever the decal does not cover it.
pub fn draw_decal(frame: &SectorFrame, texturing: &DecalTexturing, area: ColumnRows, strip: &mut Strip) {
    for (x, rows) in area.iter() {
        for y in rows {
            let inv_depth = match texturing.plane {
                DecalPlane::Wall(setup) => setup.inv_depth_at(frame.view, x),
                DecalPlane::Flat(horizon) => horizon.inv_depth_at(x, y),
            };
            let depth = inv_depth.recip();
            let shade = match texturing.plane {
                DecalPlane::Wall(_) => column_shade(texturing.base_shade, inv_depth),
                DecalPlane::Flat(_) => span_shade(texturing.base_shade, depth.into()),
            };
            let Texel { number, is_hole, place } = texturing.texel_at(x, y, depth);
            let index = texturing.colormap[shade][usize::from(number)];

            if !is_hole {
                strip.pixels(x)[y] = index;
            }
            if strip.is_true_colour {
                let (_, stored_inv_depth) = strip.pixel(x, y);
                *stored_inv_depth = if is_hole { 0.0 } else { inv_depth };
            }
            if let Some(log) = &mut strip.trace.log {
                let sample = Sample { inv_depth, place, texel: number, shade: shade as u8, index, is_hole };
                log.add_fragment(x, y, sample, !is_hole);
            }
        }
    }
}
