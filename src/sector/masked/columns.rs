//! Setting up and drawing the columns of sprites and masked walls.
//!
//! They are set up as a solid wall's are, with two differences. The texture does not repeat vertically, so a column runs
//! from its first opaque texel to its last. And point lights are sampled once for each column.

use std::ops::Range;

use glam::Vec2;

use super::sprite::VisSprite;
use crate::frame::{Compositor, KernelSet, Strip};
use crate::light::{DARKEST, PointLights, channel_shades, hue_of};
use crate::math::tuned::dispatch;
use crate::math::{Rect, overlap, round_to_pixel, to_f32};
use crate::palette::{Colormap, Hue, Opacity};
use crate::probe::Source;
use crate::sector::features::mipmap::{WallMips, at_level};
use crate::sector::frame::SectorFrame;
use crate::sector::parts::WallPart;
use crate::sector::pieces::{DrawSeg, Pieces};
use crate::sector::plain::{self, column_shade, set_up_column};
use crate::sector::texturing::{Column, WallTexturing};
use crate::sector::tuned::{self, ColumnDrawer};

/// The working memory for masked columns.
#[derive(Default)]
pub struct MaskedBuffers {
    drawer: ColumnDrawer,
    /// The colormap of a column in coloured light. Only the row that the column needs is filled in.
    filtered: Option<Box<Colormap>>,
}

/// The state for drawing masked columns in one strip.
pub struct MaskedPass<'a, 'b> {
    frame: &'a SectorFrame<'a>,
    lights: PointLights<'a>,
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
        Self { frame, lights: frame.lights_in(strip), buffers, depth_rect, compositor, strip }
    }

    /// Draws a sprite, within the `windows` of its columns.
    ///
    /// Where it overlaps a nearer wall, it stores that wall's depth from `closing`, so that no prop shows through the wall.
    pub fn draw_sprite(&mut self, sprite: &VisSprite, windows: &[Range<usize>], closing: &[f32]) {
        let frame = self.frame;
        self.strip.trace.set_source(Source::Sprite { thing: sprite.thing });
        let density = Vec2::splat(sprite.density);
        let mut texturing =
            WallTexturing::new(frame, sprite.view.texture, density, sprite.top, sprite.base_shade);
        texturing.tint = sprite.tint;
        let last_u = texturing.texture.width - 1;
        let mips = WallMips::on_sprite(frame, &texturing);
        let mut surface = MaskedSurface { texturing, mips, opacity: frame.map.things[sprite.thing].opacity };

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
        let mut surface = MaskedSurface { texturing, mips, opacity: frame.map.lines[wall.line()].opacity };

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
        let (shade, hue) = self.light_of_column(texturing, x, inv_depth);
        texturing.limits = i64::from(opaque.start) << 16..i64::from(opaque.end) << 16;
        let mut column = set_up_column(texturing, u, shade, depth, x, rows);
        // Drop any pixels that rounding has put below the last opaque texel.
        let remaining = texturing.limits.end - 1 - i64::from(column.v);
        let step = i64::from(column.step);
        if step * (column.rows.len() as i64 - 1) > remaining {
            column.rows.end = column.rows.start + (remaining / step) as usize + 1;
        }

        let level = surface.mips.level_at(depth);
        self.strip.trace.note(|notes| {
            notes.hue = hue.colour();
            notes.mip_level = level as u8;
        });
        let column = at_level(self.frame, column, level);
        if hue == Hue::WHITE && surface.opacity.is_opaque() {
            let drawer = &mut self.buffers.drawer;
            run_kernel(self.frame.kernels, drawer, &column, stored_inv_depth, self.depth_rect, self.strip);
        } else {
            self.draw_tinted_or_translucent(column, stored_inv_depth, hue, surface.opacity);
        }
    }

    /// The shade of column `x`, and the hue of its light. The point lights are sampled halfway up the texture.
    #[inline(always)]
    fn light_of_column(&self, texturing: &WallTexturing, x: usize, inv_depth: f32) -> (usize, Hue) {
        let shade = column_shade(texturing.base_shade, inv_depth);
        if self.lights.is_empty() {
            return (shade, texturing.tint);
        }
        let view = self.frame.view;
        let above_eye = (texturing.eye_row - texturing.texture.height as f32 / 2.0) / texturing.density.y;
        let position = view.eye + (view.column_ray(x) * inv_depth.recip() + view.up * above_eye);
        let brighter = (self.lights.on_sprite(position) * DARKEST).floor();
        let shades = channel_shades(shade as f32, texturing.tint) - brighter;
        (shades.min_element() as usize, hue_of(shades, 0.5))
    }

    #[inline(never)]
    fn draw_tinted_or_translucent(&mut self, column: Column, inv_depth: f32, hue: Hue, opacity: Opacity) {
        let kernels = self.frame.kernels;
        let MaskedBuffers { drawer, filtered } = &mut *self.buffers;
        let mut colormap = column.colormap;
        if hue != Hue::WHITE {
            let filter = self.frame.palette.filter(hue);
            let filtered = filtered.get_or_insert_with(|| Box::new([[0; _]; _]));
            let in_white_light = &column.colormap[column.shade][..column.texture.colours];
            for (entry, &index) in filtered[column.shade].iter_mut().zip(in_white_light) {
                *entry = filter[usize::from(index)];
            }
            drawer.invalidate_cache();
            colormap = filtered;
        }
        let column = Column { colormap, ..column };

        if opacity.is_opaque() {
            run_kernel(kernels, drawer, &column, inv_depth, self.depth_rect, self.strip);
        } else {
            let rect = Rect { columns: column.x..column.x + 1, rows: column.rows.clone() };
            let offscreen = &mut self.compositor.begin(self.strip, &rect);
            run_kernel(kernels, drawer, &column, inv_depth, self.depth_rect, offscreen);
            self.compositor.merge_masked(kernels, self.strip, opacity, &rect);
        }
    }
}

/// Draws a column with the plain kernel or with the tuned one.
#[inline(always)]
fn run_kernel(
    kernels: KernelSet,
    drawer: &mut ColumnDrawer,
    column: &Column,
    inv_depth: f32,
    depth_rect: &Rect,
    strip: &mut Strip,
) {
    match kernels {
        KernelSet::Plain => plain::draw_masked_column(column, inv_depth, strip),
        KernelSet::Tuned(level) => {
            dispatch!(level, simd => tuned::draw_masked_column(simd, drawer, strip, column, inv_depth, depth_rect));
        }
    }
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
