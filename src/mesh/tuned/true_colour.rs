//! The block shader for true colour, with a solid colour or a texture.

use fearless_simd::{f32x8, prelude::*, u8x16, u32x8};
use glam::Vec3;

use super::shader::{BlockShader, ColumnStepper, TriangleColumn};
use super::textured::{skip_occluded_rows, texel_indices};
use crate::frame::Strip;
use crate::light::Paint;
use crate::light::tuned::look_up_colours;
use crate::math::tuned::{Vec3x8, Vec3x16};
use crate::mesh::material::MeshSurface;
use crate::mesh::plain::texel_at;
use crate::mesh::triangle::Interpolants;
use crate::palette::Texture;
use crate::palette::tuned::{ByteTable, widened};

pub struct TrueColourShader<'a> {
    texture: &'a Texture,
    paint: Paint<'a>,
    /// The colour of a surface that has only one.
    solid_colour: Option<Vec3>,
    strip: Strip<'a>,
}

impl<'a> TrueColourShader<'a> {
    #[inline(always)]
    pub fn new(surface: MeshSurface<'a>, paint: &Paint<'a>, strip: &'a mut Strip) -> Self {
        let solid_colour = if surface.is_textured() { None } else { Some(paint.colours.colour(0)) };
        Self { texture: surface.texture, paint: *paint, solid_colour, strip: strip.borrowed() }
    }

    #[inline(always)]
    fn draw<S: Simd>(&mut self, place: usize, interpolants: Interpolants<f32x8<S>>) {
        let inv_depth = interpolants.inv_depth;
        let simd = inv_depth.simd;
        let stored = &mut self.strip.z_buffer[place..place + 8];
        let before = f32x8::from_slice(simd, stored);
        let mut passes = inv_depth.simd_gt(before);
        let depth = inv_depth.recip();

        let mut texels = u8x16::splat(simd, 0);
        let colours = match self.solid_colour {
            Some(colour) => Vec3x16::splat(simd, colour),
            None if !passes.any_true() => return,
            None => {
                let texture = self.texture;
                let u = interpolants.u_over_depth * depth;
                let v = interpolants.v_over_depth * depth;
                let indices = texel_indices(texture.width as i32, texture.height as i32, u, v);
                texels = ByteTable::new(simd, &texture.texels).bytes(indices.bitcast());
                if let Some(hole) = texture.hole {
                    passes &= widened(texels).split().0.simd_ne(i32::from(hole));
                }
                look_up_colours(self.paint.colours, texels)
            }
        };
        let [x, y, z] = interpolants.shades_over_depth;
        let pixels = self.paint.prop_pixels_x8(texels, colours, Vec3x8 { x, y, z } * depth, inv_depth);

        passes.select(inv_depth, before).store_slice(stored);
        let stored = &mut self.strip.colours[place..place + 8];
        passes.select(pixels, u32x8::from_slice(simd, stored)).store_slice(stored);
    }
}

impl BlockShader for TrueColourShader<'_> {
    #[inline(always)]
    fn draw_pixel(&mut self, x: usize, y: usize, interpolants: Interpolants) {
        let place = self.strip.span_of(x).start + y;
        let inv_depth = interpolants.inv_depth;
        if inv_depth > self.strip.z_buffer[place] {
            let depth = inv_depth.recip();
            let texel =
                texel_at(self.texture, interpolants.u_over_depth * depth, interpolants.v_over_depth * depth);
            if !texel.is_hole {
                let shades = Vec3::from(interpolants.shades_over_depth) * depth;
                self.strip.colours[place] = self.paint.prop_pixel(texel.number, shades, inv_depth).pixel;
                self.strip.z_buffer[place] = inv_depth;
            }
        }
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
