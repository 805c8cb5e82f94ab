//! Setting up and drawing the columns of sprites and masked walls.
//!
//! They are set up as a solid wall's are, but the texture does not repeat vertically. So a column runs from its first opaque
//! texel to its last. In true colour, the columns are drawn as texels, and then all lit together as a wall is.

use std::ops::Range;

use glam::Vec2;

use super::sprite::VisSprite;
use crate::frame::{Compositor, KernelSet, OffscreenColumn, Strip};
use crate::math::tuned::dispatch;
use crate::math::{Rect, overlap, round_to_pixel, to_f32};
use crate::palette::{IDENTITY_COLORMAP, Opacity};
use crate::probe::Source;
use crate::sector::features::lights::surface::LitSurface;
use crate::sector::features::mipmap::{WallMips, at_level};
use crate::sector::frame::SectorFrame;
use crate::sector::kernels::LightKernels;
use crate::sector::parts::WallPart;
use crate::sector::pieces::{ColumnRows, DrawSeg, Pieces};
use crate::sector::plain::{self, column_shade, set_up_column};
use crate::sector::texturing::{Column, WallTexturing};
use crate::sector::tuned::{self, ColumnDrawer};

/// The working memory for masked columns.
#[derive(Default)]
pub struct MaskedBuffers {
    drawer: ColumnDrawer,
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
    fn push(&mut self, column: &Column, inv_depth: f32) {
        if self.tops.is_empty() {
            self.left = column.x;
        }
        // Any columns that were skipped get no rows.
        let count = column.x - self.left;
        self.tops.resize(count + 1, column.rows.start as u16);
        self.bottoms.resize(count, column.rows.start as u16);
        self.bottoms.push(column.rows.end as u16);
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

/// What all columns of one sprite or one masked wall share.
struct MaskedSurface<'a> {
    texturing: WallTexturing<'a>,
    mips: WallMips,
    opacity: Opacity,
    /// Whether the columns are drawn as texels, to be lit afterwards.
    is_true_colour: bool,
}

impl<'a> MaskedSurface<'a> {
    fn new(frame: &SectorFrame, mut texturing: WallTexturing<'a>, mips: WallMips, opacity: Opacity) -> Self {
        if !opacity.is_opaque() {
            texturing.colormap = &IDENTITY_COLORMAP;
        }
        Self { texturing, mips, opacity, is_true_colour: frame.is_true_colour || !opacity.is_opaque() }
    }
}

/// Where one column of a sprite or a masked wall is.
struct ColumnPlace {
    x: usize,
    /// The rows that the walls in front leave open.
    window: Range<usize>,
    /// The column of the texture.
    u: usize,
    inv_depth: f32,
    /// The 1 / depth to store in the z-buffer.
    stored_inv_depth: f32,
}

impl<'a, 'b> MaskedPass<'a, 'b> {
    pub fn new(
        frame: &'a SectorFrame<'a>,
        buffers: &'a mut MaskedBuffers,
        depth_rect: &'a Rect,
        compositor: &'a mut Compositor,
        strip: &'a mut Strip<'b>,
    ) -> Self {
        buffers.drawer.invalidate_cache();
        Self { frame, buffers, depth_rect, compositor, strip }
    }

    /// Draws a sprite, within the `windows` of its columns.
    ///
    /// Where it overlaps a nearer wall, it stores that wall's depth from `closing`, so that no prop shows through the wall.
    pub fn draw_sprite(&mut self, sprite: &VisSprite, windows: &[Range<usize>], closing: &[f32]) {
        let frame = self.frame;
        self.strip.trace.set_source(Source::Sprite { thing: sprite.thing });
        let density = Vec2::splat(sprite.density);
        let texturing = WallTexturing::new(frame, sprite.view.texture, density, sprite.top, sprite.light);
        let last_u = texturing.texture.width - 1;
        let mips = WallMips::on_sprite(frame, &texturing);
        let mut surface = MaskedSurface::new(frame, texturing, mips, sprite.opacity);

        let u_step = sprite.depth / frame.view.focal.x * sprite.density;
        let inv_depth = sprite.depth.recip();
        for (x, window) in sprite.columns.clone().zip(windows) {
            if window.is_empty() {
                continue;
            }
            let from_left = last_u.min(((x as f32 + 0.5 - sprite.left) * u_step) as usize);
            let u = if sprite.view.mirrored { last_u - from_left } else { from_left };
            let stored_inv_depth = inv_depth.max(closing[x - sprite.columns.start]);
            self.draw_column(
                &mut surface,
                ColumnPlace { x, window: window.clone(), u, inv_depth, stored_inv_depth },
            );
        }
        if !self.buffers.drawn.tops.is_empty() {
            self.light_texels(
                &surface,
                LitSurface::facing_eye(frame, sprite.view.texture, sprite.light, sprite.depth),
            );
        }
    }

    /// Draws those `columns` of a masked wall that are not drawn yet, and marks them as drawn.
    pub fn draw_wall(
        &mut self,
        pieces: &Pieces,
        drawseg: &DrawSeg,
        columns: impl Iterator<Item = usize>,
        is_drawn: &mut [bool],
    ) {
        let frame = self.frame;
        let first_column = drawseg.window.columns.start;
        let mut new_columns =
            columns.filter(|x| !std::mem::replace(&mut is_drawn[x - first_column], true)).peekable();
        if new_columns.peek().is_none() {
            return;
        }
        let DrawSeg { wall, sectors, ref setup, ref window } = *drawseg;
        let Some(texture) = frame.map.side(wall).and_then(|side| side.middle) else { return };
        self.strip.trace.set_source(Source::MaskedWall { line: wall.line() });
        let texturing = WallTexturing::on_wall(frame, wall, sectors, WallPart::Middle, texture);
        let level_eye_row = texturing.eye_row;
        let mips = WallMips::on_wall(frame, &texturing, setup);
        let mut surface = MaskedSurface::new(frame, texturing, mips, opacity_of(frame, drawseg));

        let [left_rise, right_rise] = floor_rises(frame, drawseg);
        for x in new_columns {
            let inv_depth = setup.inv_depth_at(frame.view, x);
            let along = setup.along_at(frame, x, inv_depth.recip());
            let u = surface.texturing.u_at(along);
            if left_rise != 0.0 || right_rise != 0.0 {
                let rise = left_rise + (right_rise - left_rise) * along / setup.length;
                surface.texturing.eye_row = level_eye_row + rise * surface.texturing.density.y;
            }
            let window = pieces.rows_at(window, x);
            self.draw_column(
                &mut surface,
                ColumnPlace { x, window, u, inv_depth, stored_inv_depth: inv_depth },
            );
        }
        if !self.buffers.drawn.tops.is_empty() {
            self.light_texels(
                &surface,
                LitSurface::wall(frame, texture, surface.texturing.light, wall, setup),
            );
        }
    }

    /// Sets up a column from its first opaque texel to its last, and draws it.
    #[inline(always)]
    fn draw_column(&mut self, surface: &mut MaskedSurface, place: ColumnPlace) {
        let ColumnPlace { x, window, u, inv_depth, stored_inv_depth } = place;
        let texturing = &mut surface.texturing;
        let opaque = &texturing.texture.extents[u];
        let pixels_per_row = inv_depth / texturing.row_step;
        let screen_row = |texture_row: u16| {
            let below_eye = f32::from(texture_row) - texturing.eye_row;
            usize::from(round_to_pixel(texturing.horizon + below_eye * pixels_per_row))
        };
        let rows = overlap(&(screen_row(opaque.start)..screen_row(opaque.end)), &window);
        if rows.is_empty() {
            return;
        }

        let depth = inv_depth.recip();
        let shade = column_shade(texturing.light.base_shade, inv_depth);
        texturing.limits = i64::from(opaque.start) << 16..i64::from(opaque.end) << 16;
        let mut column = set_up_column(texturing, u, shade, depth, x, rows);
        // Drop any pixels that rounding has put below the last opaque texel.
        let remaining = texturing.limits.end - 1 - i64::from(column.v);
        let step = i64::from(column.step);
        if step * (column.rows.len() as i64 - 1) > remaining {
            column.rows.end = column.rows.start + (remaining / step) as usize + 1;
        }

        let level = surface.mips.level_at(depth);
        self.strip.trace.note(|notes| notes.mip_level = level as u8);
        let column = at_level(self.frame, column, level);
        if surface.is_true_colour {
            self.draw_texels(surface, &column, stored_inv_depth);
            return;
        }
        match self.frame.kernels {
            KernelSet::Plain => plain::draw_masked_column(&column, stored_inv_depth, self.strip),
            KernelSet::Tuned(level) => {
                let drawer = &mut self.buffers.drawer;
                dispatch!(level, simd => tuned::draw_masked_column(simd, drawer, self.strip, &column, stored_inv_depth, self.depth_rect));
            }
        }
    }

    /// Draws a column's texels, holes included. What is translucent goes off the screen.
    #[inline(never)]
    fn draw_texels(&mut self, surface: &MaskedSurface, column: &Column, inv_depth: f32) {
        let MaskedBuffers { drawer, drawn, .. } = &mut *self.buffers;
        let is_opaque = surface.opacity.is_opaque();
        if drawn.tops.is_empty() {
            self.compositor.mark_log(self.strip);
        }
        drawn.push(column, inv_depth);

        let strip =
            &mut if is_opaque { self.strip.reborrow() } else { self.compositor.offscreen(self.strip) };
        match self.frame.kernels {
            KernelSet::Plain => {
                strip.pixels(column.x)[column.rows.clone()].fill(column.texture.hole.unwrap_or(0));
                plain::draw_masked_column(column, inv_depth, strip);
            }
            KernelSet::Tuned(level) => {
                let depth_rect = if is_opaque { self.depth_rect } else { &Rect::default() };
                dispatch!(level, simd => tuned::draw_texel_column(simd, drawer, strip, column, inv_depth, depth_rect));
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

/// The opacity of a masked wall.
pub fn opacity_of(frame: &SectorFrame, drawseg: &DrawSeg) -> Opacity {
    let texture = frame.map.side(drawseg.wall).and_then(|side| side.middle);
    let has_soft_alpha = texture.is_some_and(|id| frame.texture(id).0.has_soft_alpha);
    frame.map.lines[drawseg.wall.line()].opacity.with_soft_alpha(has_soft_alpha)
}

/// How far the left and the right end of a masked wall are raised, so that one which stands on the floor follows a slope.
fn floor_rises(frame: &SectorFrame, drawseg: &DrawSeg) -> [f32; 2] {
    let map = frame.map;
    let wall = drawseg.wall;
    let has_fixed_anchor = map.side(wall).is_none_or(|side| side.anchor.is_some());
    let stands_on_floor = map.lines[wall.line()].lower_unpegged && !has_fixed_anchor;
    if !stands_on_floor {
        return [0.0; 2];
    }
    let (front, back) = drawseg.sectors.sectors(map);
    let back = back.unwrap_or(front);
    map.ends(wall).map(|end| {
        let front_floor = map.levelled(front, end.to_dvec2()).floor;
        let back_floor = map.levelled(back, end.to_dvec2()).floor;
        to_f32(front_floor.max(back_floor)) - to_f32(front.floor.max(back.floor))
    })
}
