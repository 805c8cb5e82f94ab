//! The shader for true colour, with a solid colour or a texture.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::ColumnList;
use super::deferred::{VisiblePixels, find_visible};
use super::shader::{ColumnShader, TriangleColumn};
use super::texels::TextureSize;
use crate::frame::Strip;
use crate::light::Paint;
use crate::math::tuned::{Vec3s, load, store};
use crate::mesh::material::MeshSurface;
use crate::mesh::model::PACKET_SIZE;
use crate::mesh::triangle::Interpolants;
use crate::mesh::wrap::{FAR_EDGE, Wrap};
use crate::palette::TRANSPARENCY_SHIFT;

/// Draws long columns, a block at a time.
#[simd]
#[inline(never)]
pub fn draw_painted_blocks<S: Simd>(simd: S, list: &ColumnList, painter: &Painter, strip: &mut Strip) {
    list.draw(simd, &mut TrueColourShader { painter: *painter, strip: strip.borrowed() });
}

/// Draws short columns, by deferred shading.
#[simd]
#[inline(never)]
pub fn draw_painted_pixels<S: Simd>(
    simd: S,
    list: &ColumnList,
    painter: &Painter,
    visible: &mut VisiblePixels,
    strip: &mut Strip,
) {
    let painter = *painter;
    let is_solid = painter.surface.texture.hole.is_none() && painter.surface.alpha_test.is_none();
    find_visible(simd, list, is_solid, strip.z_buffer, visible);
    let count = visible.shade(
        simd,
        list,
        is_solid,
        #[inline(always)]
        |pixels| {
            let (colours, is_drawn) = painter.paint::<S>(&pixels.interpolants);
            // A hole gets a negative 1 / depth, so that it fails the depth test below.
            pixels.interpolants.inv_depth =
                is_drawn.select(pixels.interpolants.inv_depth, S::f32s::splat(simd, -1.0));
            colours
        },
    );
    store_pixels(visible, count, is_solid, strip.colours, strip.z_buffer);
}

/// Stores the first `count` pixels. They go in order, so that a nearer one still covers a farther one.
#[inline(never)]
fn store_pixels(
    visible: &VisiblePixels,
    count: usize,
    is_solid: bool,
    colours: &mut [u32],
    z_buffer: &mut [f32],
) {
    let pixels = visible.places[..count].iter().zip(&visible.results);
    if is_solid {
        for (&place, &colour) in pixels {
            colours[place as usize] = colour;
        }
        return;
    }
    for ((&place, &colour), &inv_depth) in pixels.zip(&visible.inv_depths) {
        if inv_depth > z_buffer[place as usize] {
            colours[place as usize] = colour;
            z_buffer[place as usize] = inv_depth;
        }
    }
}

struct TrueColourShader<'a> {
    painter: Painter<'a>,
    strip: Strip<'a>,
}

impl<S: Simd> ColumnShader<S> for TrueColourShader<'_> {
    #[inline(always)]
    fn draw_column(&mut self, mut column: TriangleColumn<S>) {
        let simd = column.dy.token();
        column.skip_hidden(self.strip.z_buffer);
        loop {
            let block = column.next_block();
            let place = block.places.start;
            let before: S::f32s = load(simd, self.strip.z_buffer, place);
            let is_nearer = block.tested_inv_depth.simd_gt(before);
            if !self.painter.is_textured || is_nearer.any_true() {
                let (colours, is_drawn) = self.painter.paint::<S>(&block.interpolants);
                let passes = is_nearer & is_drawn;
                store(passes.select(block.interpolants.inv_depth, before), self.strip.z_buffer, place);
                let old: S::u32s = load(simd, self.strip.colours, place);
                store(passes.select(colours, old), self.strip.colours, place);
            }
            if column.is_done() {
                break;
            }
        }
    }
}

/// All that gives a surface's pixels their colours. The compiler can keep a copy of it in registers.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    surface: MeshSurface<'a>,
    paint: Paint<'a>,
    size: TextureSize,
    is_textured: bool,
    has_vertex_alpha: bool,
    /// Whether the texture repeats along both axes.
    repeats: bool,
}

impl<'a> Painter<'a> {
    #[inline]
    pub fn new(surface: &MeshSurface<'a>, paint: &Paint<'a>) -> Self {
        Self {
            surface: *surface,
            paint: *paint,
            size: TextureSize::of(surface.texture),
            is_textured: surface.is_textured(),
            has_vertex_alpha: surface.flags.has_vertex_alpha,
            repeats: surface.flags.repeats(),
        }
    }

    /// The colours of some pixels, and which of them are not holes.
    #[inline(always)]
    fn paint<S: Simd>(&self, interpolants: &Interpolants<S::f32s>) -> (S::u32s, S::mask32s) {
        let inv_depth = interpolants.inv_depth;
        let simd = inv_depth.token();
        let depth = inv_depth.recip();
        let mut is_drawn = S::mask32s::splat(simd, true);

        let mut texels = [0; PACKET_SIZE];
        let mut entries = S::u32s::splat(simd, self.paint.colours.pixels[0]);
        if self.is_textured {
            let texture = self.surface.texture;
            let mut u = interpolants.u_over_depth * depth;
            let mut v = interpolants.v_over_depth * depth;
            if !self.repeats {
                let [across, down] = self.surface.flags.wraps;
                u = folded::<S>(across, u);
                v = folded::<S>(down, v);
            }
            let indices = self.size.indices::<S>(u, v);
            for lane in 0..S::f32s::LEN {
                texels[lane] = texture.texels[indices[lane] as usize];
                entries[lane] = self.paint.colours.pixels[usize::from(texels[lane])];
            }
            if let Some(hole) = texture.hole {
                is_drawn = S::u32s::from_fn(simd, |lane| texels[lane].into()).simd_ne(u32::from(hole));
            }
        }

        let mut vertex_alpha = S::f32s::splat(simd, 1.0);
        if self.has_vertex_alpha {
            vertex_alpha = (vertex_alpha - interpolants.transparency_over_depth * depth).max(0.0).min(1.0);
        }
        if let Some(test) = self.surface.alpha_test {
            let texel_alpha: S::i32s = (!entries >> TRANSPARENCY_SHIFT).bitcast();
            let alpha = texel_alpha.to_float::<S::f32s>() * vertex_alpha;
            is_drawn &= alpha.simd_ge(test.start) & alpha.simd_lt(test.end);
        }

        let [x, y, z] = interpolants.shades_over_depth;
        let shades = if self.surface.has_coloured_light {
            Vec3s::<S> { x, y, z } * depth
        } else {
            Vec3s::<S>::uniform(x * depth)
        };
        let colours =
            self.paint.prop_pixels(&texels[..S::f32s::LEN], entries, shades, vertex_alpha, inv_depth);
        (colours, is_drawn)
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
