//! The shader for true colour, with a solid colour or a texture.

use fearless_simd::prelude::*;

use super::shader::{ColumnShader, PixelBlock, TriangleColumn};
use super::textured::texel_indices;
use crate::frame::Strip;
use crate::light::Paint;
use crate::math::tuned::Vec3s;
use crate::mesh::material::MeshSurface;
use crate::mesh::model::PACKET_SIZE;
use crate::mesh::wrap::{FAR_EDGE, Wrap};
use crate::palette::{TRANSPARENCY_SHIFT, Texture};

pub struct TrueColourShader<'a> {
    texture: &'a Texture,
    paint: Paint<'a>,
    is_textured: bool,
    has_coloured_light: bool,
    /// Whether a pixel's alpha comes from the vertices too, or is tested.
    has_alpha_steps: bool,
    /// Whether the texture repeats along both axes.
    repeats: bool,
    surface: MeshSurface<'a>,
    strip: Strip<'a>,
}

impl<'a> TrueColourShader<'a> {
    #[inline(always)]
    pub fn new(surface: MeshSurface<'a>, paint: &Paint<'a>, strip: &'a mut Strip) -> Self {
        Self {
            texture: surface.texture,
            paint: *paint,
            is_textured: surface.is_textured(),
            has_coloured_light: surface.has_coloured_light,
            has_alpha_steps: surface.flags.has_vertex_alpha || surface.alpha_test.is_some(),
            repeats: surface.flags.repeats(),
            surface,
            strip: strip.borrowed(),
        }
    }

    #[inline(always)]
    fn draw_block<S: Simd>(&mut self, block: PixelBlock<S>) {
        let PixelBlock { places, interpolants, tested_inv_depth } = block;
        let inv_depth = interpolants.inv_depth;
        let simd = inv_depth.token();
        let stored = &mut self.strip.z_buffer[places.clone()];
        let before = S::f32s::from_slice(simd, stored);
        let mut passes = tested_inv_depth.simd_gt(before);
        let depth = inv_depth.recip();

        let mut texels = [0; PACKET_SIZE];
        let mut entries = S::u32s::splat(simd, self.paint.colours.pixels[0]);
        if self.is_textured {
            if !passes.any_true() {
                return;
            }
            let texture = self.texture;
            let mut u = interpolants.u_over_depth * depth;
            let mut v = interpolants.v_over_depth * depth;
            if !self.repeats {
                let [across, down] = self.surface.flags.wraps;
                u = folded::<S>(across, u);
                v = folded::<S>(down, v);
            }
            let indices = texel_indices::<S>(texture.width as i32, texture.height as i32, u, v);
            // A lane that is not covered can hold any index.
            let indices = indices.bitcast::<S::u32s>().min(texture.texels.len() as u32 - 1);
            for lane in 0..S::f32s::LEN {
                texels[lane] = texture.texels[indices[lane] as usize];
                entries[lane] = self.paint.colours.pixels[usize::from(texels[lane])];
            }
            if let Some(hole) = texture.hole {
                passes &= S::u32s::from_fn(simd, |lane| texels[lane].into()).simd_ne(u32::from(hole));
            }
        }

        let mut vertex_alpha = S::f32s::splat(simd, 1.0);
        if self.has_alpha_steps {
            if self.surface.flags.has_vertex_alpha {
                vertex_alpha =
                    (vertex_alpha - interpolants.transparency_over_depth * depth).max(0.0).min(1.0);
            }
            if let Some(test) = self.surface.alpha_test {
                let texel_alpha: S::i32s = (!entries >> TRANSPARENCY_SHIFT).bitcast();
                let alpha = texel_alpha.to_float::<S::f32s>() * vertex_alpha;
                passes &= alpha.simd_ge(test.start) & alpha.simd_lt(test.end);
                if !passes.any_true() {
                    return;
                }
            }
        }

        let [x, y, z] = interpolants.shades_over_depth;
        let shades = if self.has_coloured_light {
            Vec3s::<S> { x, y, z } * depth
        } else {
            Vec3s::<S>::uniform(x * depth)
        };
        let pixels =
            self.paint.prop_pixels(&texels[..S::f32s::LEN], entries, shades, vertex_alpha, inv_depth);

        passes.select(inv_depth, before).store_slice(stored);
        let stored = &mut self.strip.colours[places];
        passes.select(pixels, S::u32s::from_slice(simd, stored)).store_slice(stored);
    }
}

impl<S: Simd> ColumnShader<S> for TrueColourShader<'_> {
    #[inline(always)]
    fn draw_column(&mut self, mut column: TriangleColumn<S>) {
        column.skip_hidden(self.strip.z_buffer);
        loop {
            self.draw_block(column.next_block());
            if column.is_done() {
                break;
            }
        }
    }
}

/// The SIMD version of [`Wrap::fold`].
#[inline(always)]
fn folded<S: Simd>(wrap: Wrap, coordinates: S::f32s) -> S::f32s {
    match wrap {
        Wrap::Repeat => coordinates,
        Wrap::Mirror => (coordinates - (coordinates * 0.5).round_ties_even() * 2.0).abs().min(FAR_EDGE),
        Wrap::Clamp => coordinates.max(0.0).min(FAR_EDGE),
    }
}
