//! The tuned version of `draw_walls`. Most columns are short, so setting one up costs as much as drawing it. Eight are
//! set up at once, which makes the walls of Freedoom's maps 1.45 times as fast at 320x200.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u16x8};
use fearless_simd_macros::simd;

use super::Buffers;
use super::column::ColumnDrawer;
use super::lights::{ColumnLights, Rows, apply_filter};
use crate::frame::Strip;
use crate::light::PointLights;
use crate::light::tuned::column_shade_x8;
use crate::math::set_bits;
use crate::math::tuned::{LANES, round_to_q16_x8, wrap_x8};
use crate::palette::{Hue, IDENTITY_COLORMAP};
use crate::sector::column::Column;
use crate::sector::drawseg::{ColumnRange, DrawSeg, DrawSegs};
use crate::sector::frame::SectorFrame;
use crate::sector::lights::SurfaceLights;
use crate::sector::mipmap::column_level;
use crate::sector::plain::wall_column;
use crate::sector::setup::{Along, WallSetup};
use crate::sector::texturing::WallTexturing;

impl Buffers {
    #[simd]
    #[inline(never)]
    pub fn draw_walls<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        drawsegs: &DrawSegs,
        strip: &mut Strip,
    ) {
        let lights = frame.lights_in(strip);
        let may_be_plain = !frame.overrides.has_mipmaps() && self.covered.is_empty() && lights.is_empty();
        for piece in &self.windows.walls {
            let drawseg = &drawsegs.list[piece.drawseg];
            let texturing = &WallTexturing::on_wall(frame, drawseg, piece.part, piece.texture);
            let wall = Wall { frame, drawsegs, drawseg, range: &piece.range, texturing };
            if may_be_plain && texturing.tint == Hue::WHITE {
                wall.for_each_column(
                    simd,
                    #[inline(always)]
                    |column| self.drawer.draw::<_, false>(simd, strip, column),
                );
            } else {
                draw_lit(simd, wall, lights, (&mut self.drawer, &mut self.lights, &self.covered), strip);
            }
        }
    }
}

/// One piece of a wall.
#[derive(Clone, Copy)]
struct Wall<'a> {
    frame: &'a SectorFrame<'a>,
    drawsegs: &'a DrawSegs,
    drawseg: &'a DrawSeg,
    range: &'a ColumnRange,
    texturing: &'a WallTexturing<'a>,
}

impl<'a> Wall<'a> {
    /// Sets up each column that has any rows, and passes it to `draw`.
    #[inline(always)]
    fn for_each_column<S: Simd>(self, simd: S, mut draw: impl FnMut(Column<'a>)) {
        let Self { frame, drawsegs, drawseg: DrawSeg { setup, .. }, range, texturing } = self;
        let WallTexturing { texture, colormap, .. } = *texturing;
        for (block, left) in range.columns.clone().step_by(8).enumerate() {
            let ends = [drawsegs.clip_rows[range.top + block], drawsegs.clip_rows[range.bottom + block]];
            let (tops, bottoms) = (widened(simd, ends[0]), widened(simd, ends[1]));
            let shown =
                tops.simd_lt(bottoms).to_bitmask() & 255 >> (left + 8).saturating_sub(range.columns.end);
            let ([shade, u, position, step], is_exact) =
                set_up_columns(frame, setup, texturing, left, [tops, bottoms]);
            for lane in set_bits(shown).map(|lane| lane % 8) {
                let (x, rows) = (left + lane, ends[0][lane].into()..ends[1][lane].into());
                draw(if is_exact >> lane & 1 == 1 {
                    let (shade, u) = (shade[lane] as usize, u[lane] as usize);
                    let (position, step) = (position[lane] as u32, step[lane] as u32);
                    Column { x, rows, texture, colormap, shade, u, position, step }
                } else {
                    wall_column(frame, setup, texturing, x, rows)
                });
            }
        }
    }
}

/// A wall that may have mip levels, point lights, a tint, or columns that a subview covers. It is kept out of line, so
/// that other walls pay nothing for those.
#[simd]
#[inline(never)]
fn draw_lit<S: Simd>(
    simd: S,
    wall: Wall,
    all_lights: PointLights,
    buffers: (&mut ColumnDrawer, &mut ColumnLights, &[Range<usize>]),
    strip: &mut Strip,
) {
    let (Wall { frame, drawseg, texturing, .. }, (drawer, lights, covered)) = (wall, buffers);
    let bounds = wall.drawsegs.bounds(wall.range);
    let mut surface = SurfaceLights::on_wall(frame, all_lights, drawseg.wall, texturing.tint);
    surface.narrow_to(frame.view, &bounds);
    lights.begin(&surface, frame.view, &bounds);
    wall.for_each_column(
        simd,
        #[inline(always)]
        |column| {
            if covered.get(column.x - strip.columns.start) == Some(&column.rows) {
                return;
            }
            let (x, depth) = (column.x, drawseg.setup.inv_depth_at(frame.view, column.x).recip());
            let mut column =
                column.at_level(frame, column_level(frame, texturing, Some(&drawseg.setup), depth));
            let (rows, by_row) = (column.rows.clone(), Rows::Wall { shade: column.shade as f32 });
            let is_lit =
                !surface.rows.is_empty() && lights.set_up(&surface, frame.view, (x, &rows), depth, by_row);
            if is_lit {
                (column.colormap, column.shade) = (&IDENTITY_COLORMAP, 0);
            }
            drawer.draw::<_, false>(simd, strip, column);
            if is_lit {
                lights.light(simd, frame, texturing.colormap, strip.pixels(x), rows, by_row);
            } else if texturing.tint != Hue::WHITE {
                apply_filter(simd, frame.palette.filter(texturing.tint), strip.pixels(x), rows);
            }
        },
    );
}

#[inline(always)]
fn widened<S: Simd>(simd: S, rows: [u16; 8]) -> i32x8<S> {
    let (low, high) = u16x8::load_array(simd, rows).widen();
    low.combine(high).bitcast()
}

/// `wall_column` for eight columns from `left`: their shades, texture columns, positions and steps.
///
/// It works in 32 bits where that uses 64, so it also returns a bit for each lane whose numbers fit.
#[inline(always)]
fn set_up_columns<S: Simd>(
    frame: &SectorFrame,
    setup: &WallSetup,
    texturing: &WallTexturing,
    left: usize,
    [tops, bottoms]: [i32x8<S>; 2],
) -> ([[i32; 8]; 4], u64) {
    const MAX_TEXELS: f32 = 8192.0;
    let (simd, texture, limits) = (tops.simd, texturing.texture, &texturing.limits);
    let Along::Steady(along) = setup.along else { return ([[0; 8]; 4], 0) };
    let offsets =
        (i32x8::load_array(simd, LANES) + left as i32).to_float::<f32x8<S>>() + (0.5 - frame.view.centre.x);
    let inv_depth = (offsets * setup.inv_depth.step + setup.inv_depth.middle)
        .max(WallSetup::INV_DEPTH_RANGE.0)
        .min(WallSetup::INV_DEPTH_RANGE.1);
    let depth = inv_depth.recip();
    let along = ((offsets * along.step + along.middle) * depth).min(setup.length - 1.0 / 128.0).max(0.0);
    let (u, step) = ((along + texturing.u_offset) * texturing.u_density, depth * texturing.row_step);
    let first = (tops.to_float::<f32x8<S>>() + 0.5 - texturing.horizon) * step + texturing.eye_row;
    let fits = (u.abs() + first.abs() + step * (bottoms - tops).to_float::<f32x8<S>>())
        .simd_lt(MAX_TEXELS)
        .to_bitmask();

    let (step, height) = (round_to_q16_x8(step), (texture.height as i32) << 16);
    let last_start = i32x8::splat(simd, (limits.end - 1) as i32) - step * (bottoms - tops - 1);
    let first = round_to_q16_x8(first).min(last_start).max(limits.start as i32);
    let u = wrap_x8(round_to_q16_x8(u) >> 16, texture.width as i32);
    let all = [
        *column_shade_x8(texturing.base_shade, inv_depth),
        *u,
        *wrap_x8(first, height),
        *wrap_x8(step, height),
    ];
    (all, if limits.start.abs().max(limits.end.abs()) < 1 << 30 { fits } else { 0 })
}
