//! `draw_decal`, sixteen rows at a time. Their places in the texture are found at once, and only those that are inside it are
//! looked up.

use std::hint::select_unpredictable;

use fearless_simd::{f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::frame::Strip;
use crate::light::{DARKEST, DIMINISHING};
use crate::math::set_bits;
use crate::math::tuned::Limits;
use crate::palette::SHADES;
use crate::sector::features::decals::texturing::{DecalPlane, DecalTexturing};
use crate::sector::features::slope::horizon::Horizon;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::ColumnRows;
use crate::sector::plain::column_shade;

const BLOCK_ROWS: usize = 16;

#[simd]
#[inline(never)]
pub fn draw_decal<S: Simd>(
    simd: S,
    frame: &SectorFrame,
    texturing: &DecalTexturing,
    area: ColumnRows,
    strip: &mut Strip,
) {
    let DecalTexturing { texture, colormap, plane, base_shade, size, eye, row_step, .. } = *texturing;
    let texels: &[u8] = &texture.texels;
    // No texel is 255.
    let hole = texture.hole.unwrap_or(u8::MAX);
    let is_true_colour = strip.is_true_colour;
    let lanes = f32x16::from_fn(simd, |lane| lane as f32);

    for (x, rows) in area.iter() {
        let ray_of_row_0 = texturing.ray_of_row_0(x);
        let (pixels, inv_depths) = strip.column(x);
        if is_true_colour {
            inv_depths[rows.clone()].fill(0.0);
        }
        for top in rows.clone().step_by(BLOCK_ROWS) {
            let y = lanes + top as i32 as f32;
            let (depth, shade) = match plane {
                DecalPlane::Wall(setup) => {
                    let inv_depth = setup.inv_depth_at(frame.view, x);
                    let shade = column_shade(base_shade, inv_depth) as i32;
                    (f32x16::splat(simd, inv_depth.recip()), i32x16::splat(simd, shade))
                }
                DecalPlane::Flat(horizon) => {
                    let inv_depth = (y + horizon.row_0_below_horizon(x)) * horizon.growth_per_row;
                    let depth = f32x16::splat(simd, 1.0) / inv_depth.at_least(Horizon::MIN_INV_DEPTH);
                    (depth, span_shades(simd, base_shade, depth))
                }
            };
            let u = (y * row_step.x + ray_of_row_0.x) * depth + eye.x;
            let v = (y * row_step.y + ray_of_row_0.y) * depth + eye.y;
            let is_inside = u.simd_ge(0.0) & v.simd_ge(0.0) & u.simd_lt(size.x) & v.simd_lt(size.y);
            let is_drawn = is_inside & y.simd_lt(rows.end as i32 as f32);

            let place = u.to_int::<i32x16<S>>() * texture.height as i32 + v.to_int::<i32x16<S>>();
            let mut places = [0; BLOCK_ROWS];
            let mut shades = [0; BLOCK_ROWS];
            place.store_array(&mut places);
            shade.store_array(&mut shades);

            let drawn_lanes = is_drawn.to_bitmask();
            let pixels = &mut pixels[top..][..BLOCK_ROWS];
            for lane in set_bits(drawn_lanes).map(|lane| lane % BLOCK_ROWS) {
                let texel = texels[places[lane] as usize];
                let index = colormap[shades[lane] as usize % SHADES][usize::from(texel)];
                pixels[lane] = select_unpredictable(texel == hole, pixels[lane], index);
            }
            if is_true_colour {
                for lane in set_bits(drawn_lanes) {
                    // All that matters is whether this is 0.
                    inv_depths[top + lane] = f32::from(texels[places[lane] as usize] != hole);
                }
            }
        }
    }
}

/// `span_shade`, with a division in place of its table.
#[inline(always)]
fn span_shades<S: Simd>(simd: S, base_shade: i32, depth: f32x16<S>) -> i32x16<S> {
    const BAND_DEPTH: f32 = 16.0;
    let band = (depth * (1.0 / BAND_DEPTH)).to_int::<i32x16<S>>();
    let brighter = f32x16::splat(simd, DIMINISHING / BAND_DEPTH) / (band + 1).to_float::<f32x16<S>>();
    (i32x16::splat(simd, base_shade) - brighter.to_int::<i32x16<S>>()).max(0).min(DARKEST as i32)
}
