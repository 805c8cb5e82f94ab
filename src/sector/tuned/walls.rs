//! The tuned version of `draw_walls` and `draw_sky`.
//!
//! Most columns are short, so setting one up costs as much as drawing it. Eight are set up at once, which makes the
//! walls of Freedoom's maps 1.45 times as fast at 320x200.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u16x8};
use fearless_simd_macros::simd;

use super::column::ColumnDrawer;
use crate::frame::Strip;
use crate::light::{DIMINISHING, MAX_DIMINISHING};
use crate::math::tuned::{LANES, round_to_q16_x8, wrap_x8};
use crate::math::{set_bits, wrap};
use crate::palette::SHADES;
use crate::sector::features::mipmap::{WallMips, at_level};
use crate::sector::features::subview::Subviews;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{ColumnRows, Pieces, ScreenArea};
use crate::sector::plain::wall_column;
use crate::sector::setup::{Along, WallSetup};
use crate::sector::texturing::{Column, SkyTexturing, WallTexturing};

/// The working memory for walls and sky.
#[derive(Default)]
pub struct WallDrawer {
    columns: ColumnDrawer,
    /// For each column of the strip, the rows that a subview will cover. It is empty if there is no subview.
    covered: Vec<Range<usize>>,
}

impl WallDrawer {
    /// Call this for each strip, before drawing anything in it.
    pub fn begin(&mut self, subviews: &Subviews, strip: &Strip) {
        self.columns.invalidate_cache();
        self.covered.clear();
        for column in &subviews.columns {
            self.covered.resize(strip.columns.len(), 0..0);
            self.covered[column.x - strip.columns.start] = column.rows.clone();
        }
    }

    /// Whether subviews will cover all of an area.
    pub fn is_covered(&self, area: ColumnRows, strip: &Strip) -> bool {
        area.iter()
            .all(|(x, rows)| rows.is_empty() || self.covered.get(x - strip.columns.start) == Some(&rows))
    }

    #[simd]
    #[inline(never)]
    pub fn draw_walls<S: Simd>(&mut self, simd: S, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        let has_no_features = !frame.settings.has_mipmaps && self.covered.is_empty();
        for piece in &pieces.walls {
            let drawseg = &pieces.drawsegs[piece.drawseg];
            let texturing =
                &WallTexturing::on_wall(frame, drawseg.wall, drawseg.sectors, piece.part, piece.texture);
            let wall = WallColumns { frame, pieces, area: &piece.area, setup: &drawseg.setup, texturing };
            if has_no_features {
                wall.for_each(
                    simd,
                    #[inline(always)]
                    |column| self.columns.draw::<_, false>(simd, strip, column),
                );
            } else {
                self.draw_with_features(simd, wall, strip);
            }
        }
    }

    /// Draws a piece that may have mip levels, or columns that a subview covers. It is kept out of line, so that other
    /// walls pay nothing for those.
    #[simd]
    #[inline(never)]
    fn draw_with_features<S: Simd>(&mut self, simd: S, wall: WallColumns, strip: &mut Strip) {
        let WallColumns { frame, setup, texturing, .. } = wall;
        let mips = WallMips::on_wall(frame, texturing, setup);
        wall.for_each(
            simd,
            #[inline(always)]
            |column| {
                if self.covered.get(column.x - strip.columns.start) != Some(&column.rows) {
                    let depth = setup.inv_depth_at(frame.view, column.x).recip();
                    self.columns.draw_solid(simd, strip, &at_level(frame, column, mips.level_at(depth)));
                }
            },
        );
    }

    #[simd]
    #[inline(never)]
    pub fn draw_sky<S: Simd>(&mut self, simd: S, frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
        for sky in &pieces.skies {
            let texturing = SkyTexturing::new(frame, sky.number);
            let SkyTexturing { texture, colormap, .. } = texturing;
            let height = (texture.height as i64) << 16;
            let step = wrap(texturing.step, height) as u32;
            // From this row down, the texture's row grows evenly. The rows above it are drawn one by one.
            let even_from = if texturing.v_at(texturing.top) < 0 { texturing.top + 1 } else { texturing.top };
            for (x, rows) in pieces.columns(&sky.area) {
                if rows.is_empty() {
                    continue;
                }
                let u = texturing.u_at(frame, x);
                let first = even_from.clamp(rows.start, rows.end);
                for y in rows.start..first {
                    let texel = texture.column(u)[texturing.row_at(y)];
                    strip.pixels(x)[y] = colormap[0][usize::from(texel)];
                }
                let v = wrap(texturing.v_at(first).max(0), height) as u32;
                let column = Column { x, rows: first..rows.end, texture, colormap, shade: 0, u, v, step };
                self.columns.draw_solid(simd, strip, &column);
            }
        }
    }
}

/// The columns of one piece of a wall.
#[derive(Clone, Copy)]
struct WallColumns<'a> {
    frame: &'a SectorFrame<'a>,
    pieces: &'a Pieces,
    area: &'a ScreenArea,
    setup: &'a WallSetup,
    texturing: &'a WallTexturing<'a>,
}

/// The fields of eight [`Column`]s.
#[derive(Default)]
struct EightColumns {
    shade: [i32; 8],
    u: [i32; 8],
    v: [i32; 8],
    step: [i32; 8],
    /// A bit for each lane that is right. The set-up works in 32 bits where the plain one uses 64, so a lane whose
    /// numbers are too large is wrong.
    exact_lanes: u64,
}

impl<'a> WallColumns<'a> {
    /// Sets up each column that has any rows, and passes it to `draw`.
    #[inline(always)]
    fn for_each<S: Simd>(self, simd: S, mut draw: impl FnMut(Column<'a>)) {
        let Self { frame, pieces, area, setup, texturing } = self;
        let WallTexturing { texture, colormap, .. } = *texturing;
        for (block, left) in area.columns.clone().step_by(8).enumerate() {
            let top_rows = pieces.clip_rows[area.top + block];
            let bottom_rows = pieces.clip_rows[area.bottom + block];
            let tops = widened(simd, top_rows);
            let bottoms = widened(simd, bottom_rows);
            let lanes_in_area = 0xff >> (left + 8).saturating_sub(area.columns.end);
            let lanes_with_rows = tops.simd_lt(bottoms).to_bitmask() & lanes_in_area;
            let eight = self.set_up_eight(left, tops, bottoms);
            for lane in set_bits(lanes_with_rows) {
                // This lets the compiler drop the bounds checks.
                let lane = lane % 8;
                let x = left + lane;
                let rows = top_rows[lane].into()..bottom_rows[lane].into();
                let column = if eight.exact_lanes >> lane & 1 == 1 {
                    let shade = eight.shade[lane] as usize;
                    let u = eight.u[lane] as usize;
                    let v = eight.v[lane] as u32;
                    let step = eight.step[lane] as u32;
                    Column { x, rows, texture, colormap, shade, u, v, step }
                } else {
                    wall_column(frame, setup, texturing, x, rows)
                };
                draw(column);
            }
        }
    }

    /// `wall_column` for the eight columns from `left`.
    #[inline(always)]
    fn set_up_eight<S: Simd>(self, left: usize, tops: i32x8<S>, bottoms: i32x8<S>) -> EightColumns {
        const MAX_TEXELS: f32 = 8192.0;
        let Self { frame, setup, texturing, .. } = self;
        let Along::Steady(along_over_depth) = setup.along else { return EightColumns::default() };
        let simd = tops.simd;

        let columns = i32x8::load_array(simd, LANES) + left as i32;
        let offsets = columns.to_float::<f32x8<S>>() + (0.5 - frame.view.centre.x);
        let inv_depth = offsets * setup.inv_depth.step + setup.inv_depth.middle;
        let inv_depth = inv_depth.max(WallSetup::MIN_INV_DEPTH).min(WallSetup::MAX_INV_DEPTH);
        let depth = inv_depth.recip();
        let along = (offsets * along_over_depth.step + along_over_depth.middle) * depth;
        let along = along.min(setup.length - WallSetup::END_MARGIN).max(0.0);

        let u = (along + texturing.u_offset) * texturing.density.x;
        let step = depth * texturing.row_step;
        let v = (tops.to_float::<f32x8<S>>() + 0.5 - texturing.horizon) * step + texturing.eye_row;
        let lengths = bottoms - tops;
        let largest = u.abs() + v.abs() + step * lengths.to_float::<f32x8<S>>();
        let limits = &texturing.limits;
        let limits_fit = limits.start.abs().max(limits.end.abs()) < 1 << 30;
        let exact_lanes = if limits_fit { largest.simd_lt(MAX_TEXELS).to_bitmask() } else { 0 };

        let step = round_to_q16_x8(step);
        let greatest_v = i32x8::splat(simd, (limits.end - 1) as i32) - step * (lengths - 1);
        let v = round_to_q16_x8(v).min(greatest_v).max(limits.start as i32);
        let height = (texturing.texture.height as i32) << 16;
        EightColumns {
            shade: *column_shade_x8(texturing.light.base_shade, inv_depth),
            u: *wrap_x8(round_to_q16_x8(u) >> 16, texturing.texture.width as i32),
            v: *wrap_x8(v, height),
            step: *wrap_x8(step, height),
            exact_lanes,
        }
    }
}

/// `column_shade` for eight columns.
#[inline(always)]
fn column_shade_x8<S: Simd>(base_shade: i32, inv_depth: f32x8<S>) -> i32x8<S> {
    let brighter = round_to_q16_x8((inv_depth * DIMINISHING).min(MAX_DIMINISHING)) >> 16;
    (i32x8::splat(inv_depth.simd, base_shade) - brighter).max(0).min(SHADES as i32 - 1)
}

#[inline(always)]
fn widened<S: Simd>(simd: S, rows: [u16; 8]) -> i32x8<S> {
    let (low, high) = u16x8::load_array(simd, rows).widen();
    low.combine(high).bitcast()
}
