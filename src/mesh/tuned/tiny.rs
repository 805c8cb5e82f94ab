//! Tiny triangles, of up to 4x4 pixel centres. Eight are tested against each pixel of their boxes at once.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

use super::packet::{EdgeFunctions, ScreenPacket};
use super::shader::BlockShader;
use super::solid::SolidShader;
use super::textured::{PixelQueue, TexturedShader};
use super::true_colour::TrueColourShader;
use crate::frame::Strip;
use crate::mesh::material::{Material, MeshSurface};
use crate::mesh::triangle::Gradients;

/// The most pixel centres across and down of a tiny triangle.
const TINY_SIDE: i32 = 4;

/// Whether every triangle that a packet has to draw is tiny.
#[inline(always)]
pub fn are_all_tiny<S: Simd>(packet: &ScreenPacket<S>) -> bool {
    let too_big = packet.width.max(packet.height).simd_gt(TINY_SIDE).to_bitmask();
    packet.large == 0 && too_big & packet.small == 0
}

/// The pixels that a packet covers. Bit `16 * lane + 4 * column + row` stands for a pixel of one triangle's box.
#[inline(always)]
pub fn coverage<S: Simd>(simd: S, packet: &ScreenPacket<S>, edges: &[EdgeFunctions<S>; 3]) -> u128 {
    let zero = i32x8::splat(simd, 0);
    let is_drawn = mask32x8::from_bitmask(simd, packet.small);
    let width = is_drawn.select(packet.width, zero);
    let height = is_drawn.select(packet.height, zero);

    // Always test a full 2x2 or 4x4 block. A loop of varying length would mispredict its branch.
    let outside = if width.max(height).simd_gt(2).any_true() {
        outside_pixels(simd, edges, TINY_SIDE)
    } else {
        outside_pixels(simd, edges, 2)
    };

    // Multiplying by 0x1111 repeats the bits of one column for all four.
    let ones = i32x8::splat(simd, 1);
    let in_rows = ((ones << height) - 1) * 0x1111;
    let in_columns = (ones << (width << 2)) - 1;
    let (low_lanes, high_lanes) = (in_rows & in_columns & !outside).split();
    bytemuck::cast(*low_lanes.narrow(high_lanes))
}

/// In each lane, a bit for each pixel of a square that some edge excludes.
#[inline(always)]
fn outside_pixels<S: Simd>(simd: S, edges: &[EdgeFunctions<S>; 3], side: i32) -> i32x8<S> {
    let mut outside = i32x8::splat(simd, 0);
    let mut at_top = [edges[0].first, edges[1].first, edges[2].first];
    for x in 0..side {
        let mut at_pixel = at_top;
        for y in 0..side {
            // The shift spreads the sign over all the bits.
            let is_any_negative = (at_pixel[0] | at_pixel[1] | at_pixel[2]) >> 31;
            outside |= is_any_negative & (1 << (TINY_SIDE * x + y));
            for (value, edge) in at_pixel.iter_mut().zip(edges) {
                *value += edge.down;
            }
        }
        for (value, edge) in at_top.iter_mut().zip(edges) {
            *value += edge.across;
        }
    }
    outside
}

/// Draws the `covered` pixels of a packet.
#[inline(always)]
pub fn fill<S: Simd>(
    packet: &ScreenPacket<S>,
    gradients: &Gradients<f32x8<S>>,
    covered: u128,
    surface: MeshSurface,
    queue: &mut PixelQueue,
    strip: &mut Strip,
) {
    match (surface.paint, surface.material) {
        (Some(paint), _) => {
            fill_with(packet, gradients, covered, TrueColourShader::new(surface, paint, strip))
        }
        (None, Material::Solid(ramp)) => fill_with(packet, gradients, covered, SolidShader::new(ramp, strip)),
        (None, Material::Textured(colormap)) => {
            fill_with(
                packet,
                gradients,
                covered,
                TexturedShader::new(surface.texture, colormap, queue, strip),
            );
        }
    }
}

/// The pixels are drawn one at a time, since there are too few to fill a vector.
#[inline(always)]
fn fill_with<S: Simd>(
    packet: &ScreenPacket<S>,
    gradients: &Gradients<f32x8<S>>,
    mut covered: u128,
    mut shader: impl BlockShader,
) {
    for _ in 0..covered.count_ones() {
        let bit = covered.trailing_zeros() as usize;
        covered &= covered.wrapping_sub(1);

        let lane = bit / 16 % 8;
        let x = packet.left[lane] as usize + bit / 4 % 4;
        let y = packet.top[lane] as usize + bit % 4;
        shader.draw_pixel(packet.left.simd, x, y, gradients.lane(lane).at(x, y));
    }
}
