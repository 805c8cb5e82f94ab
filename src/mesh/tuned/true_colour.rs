//! The block shader for true colour, with a solid colour or a texture.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::Vec3;

use super::shader::{BlockShader, ColumnStepper, TriangleColumn};
use super::textured::{skip_occluded_rows, texel_indices};
use crate::frame::Strip;
use crate::light::Paint;
use crate::math::tuned::Vec3x8;
use crate::mesh::material::MeshSurface;
use crate::mesh::plain::texel_at;
use crate::mesh::triangle::Interpolants;
use crate::palette::Texture;
use crate::palette::tuned::ByteTable;

pub struct TrueColourShader<'a> {
    texture: &'a Texture,
    paint: Paint<'a>,
    is_textured: bool,
    has_coloured_light: bool,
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
            let u = interpolants.u_over_depth * depth;
            let v = interpolants.v_over_depth * depth;
            let indices = texel_indices(texture.width as i32, texture.height as i32, u, v);
            ByteTable::new(simd, &texture.texels).each(indices.bitcast(), |lane, texel| {
                texels[lane] = texel;
                entries[lane] = self.paint.colours.pixels[usize::from(texel)];
            });
            if let Some(hole) = texture.hole {
                passes &= u32x8::from_fn(simd, |lane| texels[lane].into()).simd_ne(u32::from(hole));
            }
        }
        let [x, y, z] = interpolants.shades_over_depth;
        let shades =
            if self.has_coloured_light { Vec3x8 { x, y, z } * depth } else { Vec3x8::uniform(x * depth) };
        let pixels = self.paint.prop_pixels_x8(&texels, entries, shades, inv_depth);

        passes.select(inv_depth, before).store_slice(stored);
        let stored = &mut self.strip.colours[place..place + 8];
        passes.select(pixels, u32x8::from_slice(simd, stored)).store_slice(stored);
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
            let texel =
                texel_at(self.texture, interpolants.u_over_depth * depth, interpolants.v_over_depth * depth);
            number = texel.number;
            passes &= !texel.is_hole;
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
