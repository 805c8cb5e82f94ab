//! Draws the list of columns with the shader that suits their material.

use fearless_simd::prelude::*;

use super::columns::ColumnList;
use super::deferred::VisiblePixels;
use super::solid::draw_solid;
use super::textured::draw_textured_pixels;
use super::textured_blocks::{BlockQueue, draw_textured_blocks};
use super::true_colour::{Painter, draw_painted_blocks, draw_painted_pixels};
use crate::frame::Strip;
use crate::math::tuned::rarely;
use crate::mesh::material::{Material, MeshSurface};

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
    #[inline(never)]
    pub fn flush<S: Simd>(&mut self, simd: S, surface: &MeshSurface, strip: &mut Strip) {
        let Self { list, blocks, visible } = self;
        // Deferred shading is the faster if the columns fill less than this share of a block. It gains more if the lanes
        // that it saves would load texels.
        let share = if surface.is_textured() { 0.6 } else { 0.3 };
        let defers = || list.are_shorter_than(share * S::f32s::LEN as f32);
        match (surface.paint, surface.material) {
            _ if list.is_empty() => {}
            (None, Material::Solid(ramp)) => draw_solid(simd, list, ramp, strip),
            (None, Material::Textured(colormap)) if defers() => {
                draw_textured_pixels(simd, list, surface.texture, colormap, visible, strip)
            }
            (None, Material::Textured(colormap)) => {
                draw_textured_blocks(simd, list, surface.texture, colormap, blocks, strip)
            }
            (Some(paint), _) if defers() => {
                draw_painted_pixels(simd, list, &Painter::new(surface, paint), visible, strip)
            }
            (Some(paint), _) => draw_painted_blocks(simd, list, &Painter::new(surface, paint), strip),
        }
        list.clear();
    }
}
