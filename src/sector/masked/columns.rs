//! Drawing the columns of sprites and masked walls.
//!
//! In true colour, the columns are drawn as texels, and then all lit together as a wall is. What is translucent is drawn
//! off the screen.

use std::ops::Range;

use super::sprite::VisSprite;
use super::surface::MaskedSurface;
use super::veil::draw_veil;
use crate::frame::{Compositor, Fragment, KernelSet, OffscreenColumn, Strip};
use crate::math::Rect;
use crate::probe::Source;
use crate::sector::features::lights::surface::LitSurface;
use crate::sector::features::mipmap::at_level;
use crate::sector::features::subview::Subviews;
use crate::sector::frame::SectorFrame;
use crate::sector::kernels::LightKernels;
use crate::sector::pieces::{ColumnRows, ColumnWindows, DrawSeg, Pieces};
use crate::sector::texturing::Column;
use crate::sector::tuned::WallDrawer;

/// The working memory for masked columns.
#[derive(Default)]
pub struct MaskedBuffers {
    drawer: WallDrawer,
    lights: LightKernels,
    drawn: DrawnColumns,
}

/// The columns of one sprite or one masked wall that have been drawn as texels, from left to right.
#[derive(Default)]
struct DrawnColumns {
    left: usize,
    tops: Vec<u16>,
    bottoms: Vec<u16>,
    /// The 1 / depth that each has in the z-buffer.
    inv_depths: Vec<f32>,
}

impl DrawnColumns {
    fn push(&mut self, x: usize, rows: Range<usize>, inv_depth: f32) {
        if self.tops.is_empty() {
            self.left = x;
        }
        // Any columns that were skipped get no rows.
        let count = x - self.left;
        self.tops.resize(count + 1, rows.start as u16);
        self.bottoms.resize(count, rows.start as u16);
        self.bottoms.push(rows.end as u16);
        self.inv_depths.resize(count + 1, inv_depth);
    }
}

/// The state for drawing masked columns in one strip.
pub struct MaskedPass<'a, 'b> {
    frame: &'a SectorFrame<'a>,
    buffers: &'a mut MaskedBuffers,
    depth_rect: &'a Rect,
    compositor: &'a mut Compositor,
    strip: &'a mut Strip<'b>,
}

impl<'a, 'b> MaskedPass<'a, 'b> {
    pub fn new(
        frame: &'a SectorFrame<'a>,
        buffers: &'a mut MaskedBuffers,
        depth_rect: &'a Rect,
        compositor: &'a mut Compositor,
        strip: &'a mut Strip<'b>,
    ) -> Self {
        buffers.drawer.begin(&Subviews::default(), strip);
        Self { frame, buffers, depth_rect, compositor, strip }
    }

    /// Draws a sprite, within the `windows` of its columns. `closing` has 1 / depth of the wall that closed each.
    pub fn draw_sprite(&mut self, sprite: &VisSprite, windows: ColumnWindows, closing: &[f32]) {
        let frame = self.frame;
        self.strip.trace.set_source(Source::Sprite { thing: sprite.thing });
        let surface = MaskedSurface::of_sprite(frame, sprite, closing);
        self.compositor.mark_log(self.strip);
        self.draw_columns(&surface, windows);
        if !self.buffers.drawn.tops.is_empty() {
            let lit = LitSurface::facing_eye(frame, sprite.view.texture, sprite.light, sprite.depth);
            self.light_texels(&surface, lit);
        }
    }

    /// Draws some `runs` of the columns of a masked wall. They are in order from left to right.
    pub fn draw_wall(&mut self, pieces: &Pieces, drawseg: &DrawSeg, runs: &[Range<usize>]) {
        let frame = self.frame;
        let DrawSeg { wall, ref window, .. } = *drawseg;
        let Some(texture) = frame.map.side(wall).and_then(|side| side.middle) else { return };
        self.strip.trace.set_source(Source::MaskedWall { line: wall.line() });
        let surface = MaskedSurface::of_wall(frame, drawseg, texture);
        self.compositor.mark_log(self.strip);
        for columns in runs {
            self.draw_columns(&surface, pieces.windows_of(window).within(columns.clone()));
        }
        if !self.buffers.drawn.tops.is_empty() {
            let lit = LitSurface::masked_wall(frame, texture, surface.texturing.light, drawseg);
            self.light_texels(&surface, lit);
        }
    }

    /// Draws some `runs` of the columns of the veil over a wall's opening.
    pub fn draw_veil(&mut self, pieces: &Pieces, drawseg: &DrawSeg, runs: &[Range<usize>]) {
        for columns in runs {
            let windows = pieces.windows_of(&drawseg.window).within(columns.clone());
            draw_veil(self.frame, drawseg, &windows, self.compositor, self.strip);
        }
    }

    fn draw_columns(&mut self, surface: &MaskedSurface, windows: ColumnWindows) {
        let frame = self.frame;
        let MaskedBuffers { drawer, drawn, .. } = &mut *self.buffers;
        let is_opaque = surface.opacity.is_opaque();
        let strip =
            &mut if is_opaque { self.strip.reborrow() } else { self.compositor.offscreen(self.strip) };
        match frame.kernels {
            KernelSet::Plain => draw_columns_plain(frame, surface, windows, drawn, strip),
            KernelSet::Tuned(level) => {
                let depth_rect = if is_opaque { self.depth_rect } else { &Rect::default() };
                for windows in windows.blocks() {
                    drawer.draw_masked(level, frame, surface, &windows, depth_rect, strip);
                    if surface.is_true_colour {
                        for (x, rows) in drawer.columns_drawn() {
                            drawn.push(x, rows, surface.stored_inv_depth_at(frame, x));
                        }
                    }
                }
            }
        }
    }

    /// Turns the texels that have been drawn into colours.
    #[inline(never)]
    fn light_texels(&mut self, surface: &MaskedSurface, mut lit: LitSurface) {
        let MaskedBuffers { lights, drawn, .. } = &mut *self.buffers;
        let area = ColumnRows { left: drawn.left, tops: &drawn.tops, bottoms: &drawn.bottoms };
        lit.is_masked = true;
        lit.hole = surface.texturing.texture.hole;
        lit.paint.opacity = surface.opacity;
        if surface.opacity.is_opaque() {
            lights.light_area(self.frame, &lit, area, self.strip);
        } else {
            lights.light_area(self.frame, &lit, area, &mut self.compositor.offscreen(self.strip));
            let column = |((x, rows), &inv_depth)| OffscreenColumn {
                x,
                rows,
                inv_depth: Some(inv_depth),
                near_limit: f32::INFINITY,
            };
            let columns = &mut area.iter().zip(&drawn.inv_depths).map(column);
            self.compositor.merge(self.frame.kernels, self.strip, surface.opacity, columns);
        }
        drawn.tops.clear();
        drawn.bottoms.clear();
        drawn.inv_depths.clear();
    }
}

/// Draws the columns of a surface. Those that are drawn as texels, holes included, are added to `drawn`.
fn draw_columns_plain(
    frame: &SectorFrame,
    surface: &MaskedSurface,
    windows: ColumnWindows,
    drawn: &mut DrawnColumns,
    strip: &mut Strip,
) {
    for x in windows.columns.clone() {
        let Some(column) = surface.column_at(frame, x, windows.rows_at(x)) else { continue };
        let level = surface.mip_level_at(frame, x);
        strip.trace.note(|notes| notes.mip_level = level as u8);
        let column = at_level(frame, column, level);
        let inv_depth = surface.stored_inv_depth_at(frame, x);
        if surface.is_true_colour {
            drawn.push(x, column.rows.clone(), inv_depth);
            strip.pixels(x)[column.rows.clone()].fill(column.texture.hole.unwrap_or(0));
        }
        draw_masked_column(&column, inv_depth, strip);
    }
}

/// `draw_column` for a sprite or a masked wall, whose holes show what is behind.
pub fn draw_masked_column(column: &Column, inv_depth: f32, strip: &mut Strip) {
    let Column { x, texture, colormap, shade, u, mut v, step, .. } = *column;
    let height = (texture.height as u32) << 16;
    for y in column.rows.clone() {
        let texel = texture.texel(u, (v >> 16) as usize);
        let index = colormap[shade][usize::from(texel.number)];
        strip.write_unless_hole(x, y, Fragment { index, inv_depth, texel, shade });
        v = (v + step) % height;
    }
}
