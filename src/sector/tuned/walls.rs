//! The tuned version of `draw_walls` and `draw_sky`, and the drawing of masked columns. All go a block of columns at a time.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::block::{ColumnBlock, ColumnSource};
use super::column::{ColumnDrawer, ColumnPaint};
use crate::frame::Strip;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::math::{Rect, overlap, set_bits, wrap};
use crate::sector::features::mipmap::{WallMips, at_level};
use crate::sector::features::subview::Subviews;
use crate::sector::frame::SectorFrame;
use crate::sector::masked::surface::{MaskedShape, MaskedSurface};
use crate::sector::pieces::{ColumnRows, ColumnWindows, Pieces};
use crate::sector::plain::wall_column;
use crate::sector::texturing::{Column, SkyTexturing, WallTexturing};

/// The working memory for walls, sprites and sky.
#[derive(Default)]
pub struct WallDrawer {
    /// The columns that are being drawn.
    block: ColumnBlock,
    columns: ColumnDrawer,
    /// For each column of the strip, the rows that a subview will cover. It is empty if there is no subview.
    covered: Vec<Range<u16>>,
    upper_sky: UpperSky,
}

/// The rows of the screen that are above a sky's top edge. The texture's row does not grow evenly there.
#[derive(Default)]
struct UpperSky {
    /// The texture's row for each of them.
    texture_rows: Vec<u16>,
    /// Their pixels in one column of the texture, which serves several columns of the screen.
    pixels: Vec<u8>,
    u: Option<usize>,
}

impl UpperSky {
    fn start(&mut self, texturing: &SkyTexturing, rows: usize) {
        self.texture_rows.clear();
        self.texture_rows.extend((0..rows).map(|y| texturing.row_at(y) as u16));
        self.u = None;
    }

    fn column(&mut self, texturing: &SkyTexturing, u: usize) -> &[u8] {
        if self.u != Some(u) {
            self.u = Some(u);
            let texels = texturing.texture.column(u);
            let index_at = |&row: &u16| texturing.colormap[0][usize::from(texels[usize::from(row)])];
            self.pixels.clear();
            self.pixels.extend(self.texture_rows.iter().map(index_at));
        }
        &self.pixels
    }
}

impl WallDrawer {
    /// Call this for each strip, before drawing anything in it.
    pub fn begin(&mut self, subviews: &Subviews, strip: &Strip) {
        self.columns.invalidate_cache();
        self.covered.clear();
        if !subviews.link_columns().is_empty() {
            self.covered.resize(strip.columns.len(), 0..0);
        }
        for column in subviews.link_columns() {
            self.covered[column.x - strip.columns.start] = column.rows.start as u16..column.rows.end as u16;
        }
    }

    /// Whether subviews will cover all of an area.
    pub fn is_covered(&self, area: ColumnRows, strip: &Strip) -> bool {
        let Some(covered) = self.covered.get(area.left - strip.columns.start..) else { return false };
        let mut is_covered = !covered.is_empty();
        for ((&top, &bottom), rows) in area.tops.iter().zip(area.bottoms).zip(covered) {
            is_covered &= (top >= bottom) | ((top >= rows.start) & (bottom <= rows.end));
        }
        is_covered
    }

    #[inline(never)]
    pub fn draw_walls(&mut self, level: SimdLevel, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        for piece in &pieces.walls {
            if self.is_covered(pieces.rows_of(&piece.area), strip) {
                continue;
            }
            let drawseg = &pieces.drawsegs[piece.drawseg];
            let setup = &drawseg.setup;
            let texturing = &WallTexturing::on_piece(frame, drawseg, piece);
            let paint =
                ColumnPaint { texture: texturing.texture, colormap: texturing.colormap, is_masked: false };
            for windows in pieces.windows_of(&piece.area).blocks() {
                if !self.set_up(level, frame, texturing, ColumnSource::Wall(setup), &windows) {
                    self.block.set_up_singly(&windows, |x, rows| {
                        Some(wall_column(frame, setup, texturing, x, rows))
                    });
                }
                if frame.settings.has_mipmaps {
                    let mips = WallMips::on_wall(frame, texturing, setup);
                    let mip_level_at = |x| mips.level_at(setup.inv_depth_at(frame.view, x).recip());
                    self.draw_mipmapped(level, frame, paint, mip_level_at, strip);
                } else {
                    self.draw(level, self.block.lanes, &paint, strip);
                }
            }
        }
    }

    /// Draws up to sixteen columns of a sprite or a masked wall. It stores their depth only within `depth_rect`.
    #[inline(never)]
    pub fn draw_masked(
        &mut self,
        level: SimdLevel,
        frame: &SectorFrame,
        surface: &MaskedSurface,
        windows: &ColumnWindows,
        depth_rect: &Rect,
        strip: &mut Strip,
    ) {
        let texturing = &surface.texturing;
        let source = match &surface.shape {
            MaskedShape::Sprite { setup, .. } => Some(ColumnSource::Sprite(setup)),
            MaskedShape::Wall { setup, rises: [0.0, 0.0] } => Some(ColumnSource::MaskedWall(setup)),
            MaskedShape::Wall { .. } => None,
            MaskedShape::RepeatingWall(setup) => Some(ColumnSource::Wall(setup)),
        };
        if !source.is_some_and(|source| self.set_up(level, frame, texturing, source, windows)) {
            self.block.set_up_singly(windows, |x, rows| surface.column_at(frame, x, rows));
        }

        let is_masked = !surface.is_true_colour;
        let paint = ColumnPaint { texture: texturing.texture, colormap: texturing.colormap, is_masked };
        if frame.settings.has_mipmaps {
            self.draw_mipmapped(level, frame, paint, |x| surface.mip_level_at(frame, x), strip);
        } else {
            self.draw(level, self.block.lanes, &paint, strip);
        }
        if !overlap(&windows.columns, &depth_rect.columns).is_empty() {
            frame.kernels.vectorise(
                #[inline(always)]
                || self.store_masked_depth(frame, surface, depth_rect, strip),
            );
        }
    }

    /// Stores the depth of the masked columns that have just been drawn, except in their holes.
    #[inline(always)]
    fn store_masked_depth(
        &self,
        frame: &SectorFrame,
        surface: &MaskedSurface,
        rect: &Rect,
        strip: &mut Strip,
    ) {
        for (x, all_rows) in self.columns_drawn() {
            let rows = overlap(&all_rows, &rect.rows);
            if !rect.columns.contains(&x) || rows.is_empty() {
                continue;
            }
            let texture = surface.texturing.texture.level(surface.mip_level_at(frame, x), frame.palette);
            let hole = texture.hole.unwrap_or(u8::MAX);
            let inv_depth = surface.stored_inv_depth_at(frame, x);
            let (pixels, z_buffer) = strip.column(x);
            if surface.is_true_colour {
                for (stored, &texel) in z_buffer[rows.clone()].iter_mut().zip(&pixels[rows]) {
                    *stored = select_unpredictable(texel == hole, *stored, inv_depth);
                }
                continue;
            }
            let column = self.block.column(x - self.block.left, texture, surface.texturing.colormap);
            let texels = texture.column(column.u);
            let height = (texture.height as u32) << 16;
            let skipped_rows = (rows.start - all_rows.start) as i64;
            let mut v =
                wrap(i64::from(column.v) + i64::from(column.step) * skipped_rows, height.into()) as u32;
            for stored in &mut z_buffer[rows] {
                *stored = select_unpredictable(texels[(v >> 16) as usize] == hole, *stored, inv_depth);
                v += column.step;
                if v >= height {
                    v -= height;
                }
            }
        }
    }

    /// Each column of the last block that had any rows, with those rows.
    #[inline(always)]
    pub fn columns_drawn(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        set_bits(self.block.lanes).map(|lane| (self.block.left + lane, self.block.rows(lane)))
    }

    /// Sets up the block's lanes all at once. Returns `false` if they must be set up singly.
    fn set_up(
        &mut self,
        level: SimdLevel,
        frame: &SectorFrame,
        texturing: &WallTexturing,
        source: ColumnSource,
        windows: &ColumnWindows,
    ) -> bool {
        dispatch!(level, simd => self.block.set_up(simd, frame.view, texturing, source, windows))
    }

    /// Draws one solid column that has some rows.
    pub fn draw_column(&mut self, level: SimdLevel, column: &Column, strip: &mut Strip) {
        self.block.left = column.x;
        self.block.lanes = 0;
        self.block.set(column);
        let paint = ColumnPaint { texture: column.texture, colormap: column.colormap, is_masked: false };
        self.draw(level, self.block.lanes, &paint, strip);
    }

    /// Draws some `lanes` of the block.
    fn draw(&mut self, level: SimdLevel, lanes: u64, paint: &ColumnPaint, strip: &mut Strip) {
        dispatch!(level, simd => self.columns.draw_columns(simd, strip, &self.block, lanes, paint));
    }

    /// Draws each column of the block from the level of the texture that `mip_level_at` gives for its `x`.
    #[inline(always)]
    fn draw_mipmapped(
        &mut self,
        level: SimdLevel,
        frame: &SectorFrame,
        paint: ColumnPaint,
        mip_level_at: impl Fn(usize) -> usize,
        strip: &mut Strip,
    ) {
        let mip_levels: [u8; 16] = std::array::from_fn(|lane| mip_level_at(self.block.left + lane) as u8);
        let mut undrawn = self.block.lanes;
        while undrawn != 0 {
            let mip_level = mip_levels[undrawn.trailing_zeros() as usize];
            let mut lanes = 0;
            for lane in set_bits(undrawn).take_while(|&lane| mip_levels[lane] == mip_level) {
                lanes |= 1 << lane;
                if mip_level > 0 {
                    let column = self.block.column(lane, paint.texture, paint.colormap);
                    self.block.set(&at_level(frame, column, mip_level.into()));
                }
            }
            let texture = paint.texture.level(mip_level.into(), frame.palette);
            self.draw(level, lanes, &ColumnPaint { texture, ..paint }, strip);
            undrawn &= !lanes;
        }
    }

    #[inline(never)]
    pub fn draw_sky(&mut self, level: SimdLevel, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        for sky in &pieces.skies {
            let texturing = SkyTexturing::new(frame, sky.number);
            let SkyTexturing { texture, colormap, .. } = texturing;
            let height = (texture.height as i64) << 16;
            let step = wrap(texturing.step, height) as u32;
            // From this row down, the texture's row grows evenly.
            let even_from = if texturing.v_at(texturing.top) < 0 { texturing.top + 1 } else { texturing.top };
            self.upper_sky.start(&texturing, even_from.min(strip.height));
            for windows in pieces.windows_of(&sky.area).blocks() {
                self.block.set_up_singly(&windows, |x, rows| {
                    let u = texturing.u_at(frame, x);
                    let first = even_from.clamp(rows.start, rows.end);
                    if first > rows.start {
                        let upper = &self.upper_sky.column(&texturing, u)[rows.start..first];
                        strip.pixels(x)[rows.start..first].copy_from_slice(upper);
                    }
                    let v = wrap(texturing.v_at(first).max(0), height) as u32;
                    let column = Column { x, rows: first..rows.end, texture, colormap, shade: 0, u, v, step };
                    if column.rows.is_empty() { None } else { Some(column) }
                });
                self.draw(
                    level,
                    self.block.lanes,
                    &ColumnPaint { texture, colormap, is_masked: false },
                    strip,
                );
            }
        }
    }
}
