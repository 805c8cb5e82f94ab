//! Draws the list of columns with the shader that suits their material.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::ColumnList;
use super::solid::SolidShader;
use super::textured::{PixelQueue, TexturedShader};
use super::true_colour::TrueColourShader;
#[cfg(target_arch = "x86_64")]
use super::wide_textured::{self, BlockQueue};
use crate::frame::Strip;
use crate::math::tuned::rarely;
use crate::mesh::material::{Material, MeshSurface};

/// What has been rasterised but not yet drawn.
#[derive(Default)]
pub struct PendingColumns {
    pub list: ColumnList,
    queues: Queues,
}

#[derive(Default)]
struct Queues {
    pixels: PixelQueue,
    #[cfg(target_arch = "x86_64")]
    blocks: BlockQueue,
}

impl PendingColumns {
    /// Makes sure that the list can take another vector of columns.
    #[inline(always)]
    pub fn make_room<S: Simd>(&mut self, simd: S, surface: &MeshSurface, strip: &mut Strip) {
        if self.list.is_full() {
            rarely();
            self.flush(simd, surface, strip);
        }
    }

    /// Draws the list, and empties it.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S, surface: &MeshSurface, strip: &mut Strip) {
        if !self.list.is_empty() {
            draw_columns(simd, &self.list, surface, &mut self.queues, strip);
        }
        self.list.clear();
    }
}

#[simd]
#[inline(never)]
fn draw_columns<S: Simd>(
    simd: S,
    list: &ColumnList,
    surface: &MeshSurface,
    queues: &mut Queues,
    strip: &mut Strip,
) {
    match (surface.paint, surface.material) {
        (Some(paint), _) => list.draw(simd, &mut TrueColourShader::new(*surface, paint, strip)),
        (None, Material::Solid(ramp)) => list.draw(simd, &mut SolidShader::new(ramp, strip)),
        (None, Material::Textured(colormap)) => {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx512) = simd.level().as_avx512()
                && wide_textured::suits(list, surface.texture)
            {
                return wide_textured::draw_wide(
                    avx512,
                    list,
                    surface.texture,
                    colormap,
                    &mut queues.blocks,
                    strip,
                );
            }
            let mut shader = TexturedShader::new(surface.texture, colormap, &mut queues.pixels, strip);
            list.draw(simd, &mut shader);
            shader.empty_queue();
        }
    }
}
