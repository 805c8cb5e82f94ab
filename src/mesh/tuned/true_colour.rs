//! The block shader for true colour, with a solid colour or a texture.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::{Vec2, Vec3};

use super::shader::{BlockShader, ColumnStepper, TriangleColumn};
use super::textured::{skip_occluded_rows, texel_indices};
use crate::frame::Strip;
use crate::light::Paint;
use crate::math::tuned::Vec3x8;
use crate::mesh::material::MeshSurface;
use crate::mesh::plain::texel_at;
use crate::mesh::triangle::Interpolants;
use crate::mesh::wrap::{FAR_EDGE, Wrap};
use crate::palette::tuned::ByteTable;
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
    fn draw<S: Simd>(&mut self, place: usize, interpolants: Interpolants<f32x8<S>>) {
        let inv_depth = interpolants.inv_depth;
        let simd = inv_depth.simd;
        let stored = &mut self.strip.z_buffer[place..place + 8];
        let before = f32x8::from_slice(simd, stored);
        let mut passes = inv_depth.simd_gt(before);
        let depth = inv_depth.recip();

        let mut texels = [0; 8];
        let mut entries = u32x8::splat(simd, self.paint.colours.pixels[0]);
        if self.is_textured {
            if !passes.any_true() {
                return;
            }
            let texture = self.texture;
            let mut u = interpolants.u_over_depth * depth;
            let mut v = interpolants.v_over_depth * depth;
            if !self.repeats {
                let [across, down] = self.surface.flags.wraps;
                u = folded(across, u);
                v = folded(down, v);
            }
            let indices = texel_indices(texture.width as i32, texture.height as i32, u, v);
            ByteTable::new(simd, &texture.texels).each(indices.bitcast(), |lane, texel| {
                texels[lane] = texel;
                entries[lane] = self.paint.colours.pixels[usize::from(texel)];
            });
            if let Some(hole) = texture.hole {
                passes &= u32x8::from_fn(simd, |lane| texels[lane].into()).simd_ne(u32::from(hole));
            }
        }

        let mut vertex_alpha = f32x8::splat(simd, 1.0);
        if self.has_alpha_steps {
            if self.surface.flags.has_vertex_alpha {
                vertex_alpha =
                    (vertex_alpha - interpolants.transparency_over_depth * depth).max(0.0).min(1.0);
            }
            if let Some(test) = self.surface.alpha_test {
                let texel_alpha: i32x8<S> = (!entries >> TRANSPARENCY_SHIFT).bitcast();
                let alpha = texel_alpha.to_float::<f32x8<S>>() * vertex_alpha;
                passes &= alpha.simd_ge(test.start) & alpha.simd_lt(test.end);
                if !passes.any_true() {
                    return;
                }
            }
        }

        let [x, y, z] = interpolants.shades_over_depth;
        let shades =
            if self.has_coloured_light { Vec3x8 { x, y, z } * depth } else { Vec3x8::uniform(x * depth) };
        let pixels = self.paint.prop_pixels_x8(&texels, entries, shades, vertex_alpha, inv_depth);

        passes.select(inv_depth, before).store_slice(stored);
        let stored = &mut self.strip.colours[place..place + 8];
        passes.select(pixels, u32x8::from_slice(simd, stored)).store_slice(stored);
    }
}

/// The SIMD version of [`Wrap::fold`].
#[inline(always)]
fn folded<S: Simd>(wrap: Wrap, coordinates: f32x8<S>) -> f32x8<S> {
    match wrap {
        Wrap::Repeat => coordinates,
        Wrap::Mirror => (coordinates - (coordinates * 0.5).round_ties_even() * 2.0).abs().min(FAR_EDGE),
        Wrap::Clamp => coordinates.max(0.0).min(FAR_EDGE),
    }
}

impl BlockShader for TrueColourShader<'_> {
    #[inline(always)]
    fn draw_pixel<S: Simd>(&mut self, simd: S, x: usize, y: usize, interpolants: Interpolants) {
        let place = self.strip.span_of(x).start + y;
        let inv_depth = interpolants.inv_depth;
        let depth = inv_depth.recip();
        let mut passes = inv_depth > self.strip.z_buffer[place];
        let mut number = 0;
        if self.is_textured {
            let mut uv = Vec2::new(interpolants.u_over_depth, interpolants.v_over_depth) * depth;
            if !self.repeats {
                uv = self.surface.flags.fold(uv);
            }
            let texel = texel_at(self.texture, uv.x, uv.y);
            number = texel.number;
            passes &= !texel.is_hole;
        }
        let mut vertex_alpha = 1.0;
        if self.has_alpha_steps {
            vertex_alpha = interpolants.vertex_alpha(depth);
            passes &= !self.surface.fails_alpha_test(&self.paint, number, vertex_alpha);
        }
        let mut shades = Vec3::from(interpolants.shades_over_depth) * depth;
        if !self.has_coloured_light {
            shades = Vec3::splat(shades.x);
        }

        // The same pixel in every lane takes less time than its three channels do one by one.
        let entries = u32x8::splat(simd, self.paint.colours.pixels[usize::from(number)]);
        let pixels = self.paint.prop_pixels_x8(
            &[number; 8],
            entries,
            Vec3x8::splat(simd, shades),
            f32x8::splat(simd, vertex_alpha),
            f32x8::splat(simd, inv_depth),
        );
        self.strip.colours[place] = select_unpredictable(passes, pixels[0], self.strip.colours[place]);
        self.strip.z_buffer[place] = select_unpredictable(passes, inv_depth, self.strip.z_buffer[place]);
    }

    #[inline(always)]
    fn draw_block<S: Simd>(
        &mut self,
        place: usize,
        interpolants: Interpolants<f32x8<S>>,
        _thresholds: f32x8<S>,
    ) {
        self.draw(place, interpolants);
    }

    #[inline(always)]
    fn draw_column<S: Simd>(&mut self, simd: S, mut column: TriangleColumn) {
        let top = self.strip.span_of(column.x).start;
        skip_occluded_rows(simd, &self.strip.z_buffer[top..], &mut column);
        let mut stepper = ColumnStepper::new(simd, &column);
        for row in column.rows.step_by(8) {
            self.draw(top + row as usize, stepper.next_block());
        }
    }

    #[inline(always)]
    fn finish(&mut self) {}
}
