//! Draws the list of columns with the shader that suits their material.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::columns::ColumnList;
use super::deferred::VisiblePixels;
use super::solid::draw_solid;
use super::textured::draw_textured_pixels;
use super::textured_blocks::{BlockQueue, draw_textured_blocks};
use super::true_colour::{Painter, draw_painted_blocks, draw_painted_pixels};
use crate::frame::Strip;
use crate::math::tuned::rarely;
use crate::mesh::material::{Material, MeshSurface};

/// Columns count as long if they have more blocks than this on average.
const LONG_MEAN: f32 = 2.0;

/// Deferred shading is the faster for a texture if the columns fill less than this share of a block on average.
const DEFERRED_TEXTURED_MEAN: f32 = 0.9;

/// The same for one colour, where a wasted lane loads no texel. With palette indices it is never the faster.
const DEFERRED_SOLID_MEAN: f32 = 0.3;

/// What has been rasterised but not yet drawn.
#[derive(Default)]
pub struct PendingColumns {
    pub list: ColumnList,
    blocks: BlockQueue,
    visible: VisiblePixels,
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
    #[simd]
    #[inline(never)]
    pub fn flush<S: Simd>(&mut self, simd: S, surface: &MeshSurface, strip: &mut Strip) {
        let Self { list, blocks, visible } = self;
        let Some(mean_length) = list.pack(simd) else {
            list.clear();
            return;
        };
        let mean_blocks = mean_length / S::f32s::LEN as f32;
        let are_long = mean_blocks > LONG_MEAN;
        let defers =
            mean_blocks < if surface.is_textured() { DEFERRED_TEXTURED_MEAN } else { DEFERRED_SOLID_MEAN };
        match (surface.paint, surface.material) {
            (None, Material::Solid(ramp)) => draw_solid(simd, list, are_long, ramp, strip),
            (None, Material::Textured(colormap)) if defers => {
                draw_textured_pixels(simd, list, surface.texture, colormap, visible, strip)
            }
            (None, Material::Textured(colormap)) => {
                draw_textured_blocks(simd, list, surface.texture, colormap, blocks, strip)
            }
            (Some(paint), _) if defers => {
                draw_painted_pixels(simd, list, &Painter::new(surface, paint), visible, strip)
            }
            (Some(paint), _) => draw_painted_blocks(simd, list, &Painter::new(surface, paint), strip),
        }
        list.clear();
    }
}
