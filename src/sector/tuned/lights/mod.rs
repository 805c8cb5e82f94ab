//! The tuned version of `light_area`, in tiles of 16x16 pixels.
//!
//! A column of a tile is one vector. Its light is summed in registers and turned into weights, and those serve all the
//! columns of its sample, unless the edge of a shadow comes between them.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`band`] | Sixteen columns of a surface, and the sector's light on them |
//! | [`columns`] | A shorter way, for a surface whose light does not change down a column |
//! | [`point_lights`] | The point lights of a band and of a tile, and their shadows as a bit for each pixel |

mod band;
mod columns;
mod point_lights;

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16, u8x64, u32x16};
use fearless_simd_macros::simd;

use crate::frame::{Strip, TILE};
use crate::light::tuned::Weights;
use crate::math::tuned::{Vec3x16, mask_of_bits};
use crate::palette::tuned::{look_up_pixels, shuffle, widened};
use crate::palette::{CLEAR, Colormap, SHADES};
use crate::sector::features::lights::near::SurfaceLights;
use crate::sector::features::lights::surface::{LitSurface, SurfacePlane, columns_per_sample};
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::ColumnRows;
use band::{Band, GROUP, SectorLanes, bits_between};
use columns::{is_even_down_columns, light_columns};
use point_lights::BandLights;

#[derive(Default)]
pub struct LightDrawer {
    lights: BandLights,
}

/// The light on one column of a tile.
#[derive(Clone, Copy)]
struct ColumnLight<S: Simd> {
    /// The light from the sector and from the point lights.
    total: Vec3x16<S>,
    /// The share of their colours that the fog leaves to the pixels.
    kept: f32x16<S>,
    /// The weights of the texels, or for a surface with a colormap those of the palette indices that it gives.
    weights: Weights<S, f32x16<S>>,
    /// For a surface with a colormap, the weights of the point lights' part.
    added: Weights<S, f32x16<S>>,
}

impl LightDrawer {
    #[simd]
    #[inline(never)]
    pub fn light_area<S: Simd>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        surface: &LitSurface,
        lights: &SurfaceLights,
        area: ColumnRows,
        strip: &mut Strip,
    ) {
        if is_even_down_columns(surface, lights) {
            return light_columns(simd, frame, surface, area, strip);
        }
        let right = area.left + area.tops.len();
        for (number, left) in (area.left / GROUP * GROUP..right).step_by(TILE).enumerate() {
            if number % 16 == 0 {
                self.lights.find_shadow_bands(simd, frame.view, lights, left..right);
            }
            let band = Band::new(simd, frame.view, surface, area, left);
            if band.rows.is_empty() {
                continue;
            }
            self.lights.set_up(frame.view, surface, lights, &band, number % 16);
            // The usual surface gets a loop of its own, with no tests for the others in it.
            if surface.colormap.is_none() && !surface.paint.varies_by_texel() {
                self.draw_band::<S, true>(simd, frame, surface, &band, strip);
            } else {
                self.draw_band::<S, false>(simd, frame, surface, &band, strip);
            }
        }
    }

    #[simd]
    #[inline(never)]
    fn draw_band<S: Simd, const IS_USUAL: bool>(
        &mut self,
        simd: S,
        frame: &SectorFrame,
        surface: &LitSurface,
        band: &Band<S>,
        strip: &mut Strip,
    ) {
        let pitch = strip.pitch / TILE;
        let (all_texels, _) = strip.pixels.as_chunks::<TILE>();
        let (all_colours, _) = strip.colours.as_chunks_mut::<TILE>();
        let paint = surface.paint;
        let colormap = if IS_USUAL { None } else { surface.colormap };
        let is_level = matches!(surface.plane, SurfacePlane::Flat(horizon) if horizon.is_level());
        let sample_starts: u64 = match columns_per_sample(frame.view) {
            1 => 0xffff,
            2 => 0x5555,
            _ => 0x1111,
        };

        let of_columns = SectorLanes::of_columns(surface, band.inv_depths);
        let mut entries = [[0; TILE]; GROUP];
        // For a surface with a colormap, the colours that this gives, and the shades of an upright surface's own columns.
        let mut mapped = [[0; TILE]; GROUP];
        let column_shades =
            shade_bytes(if IS_USUAL { of_columns.shades } else { band.exact_shades(surface) });
        for tile in band.rows.start / TILE..band.rows.end.div_ceil(TILE) {
            let covered = bits_between(band.tops, band.bottoms, tile);
            let covered_columns = covered.simd_ne(0).to_bitmask();
            let whole_columns =
                if IS_USUAL && surface.hole.is_none() { covered.simd_eq(0xffff).to_bitmask() } else { 0 };
            let shadow_edges = self.lights.start_tile(surface, band, tile, covered);
            let has_lights = self.lights.reach_tile();

            // An upright surface has the sector's light once for each column, and a level flat once for each row.
            let rows = f32x16::from_fn(simd, |lane| lane as f32) + (tile * TILE) as i32 as f32;
            let of_rows = if is_level {
                SectorLanes::of_rows(surface, rows, band.below_horizon[0])
            } else {
                of_columns
            };
            let changes = if is_level && !has_lights { 0 } else { sample_starts | shadow_edges };

            let mut light = None;
            for first in (0..TILE).step_by(GROUP) {
                if covered_columns >> first & 0xf == 0 {
                    continue;
                }
                let first_block = (band.left + first - strip.columns.start) * pitch + tile;
                let texels = &all_texels[first_block..=first_block + (GROUP - 1) * pitch];
                let texels = [&texels[0], &texels[pitch], &texels[2 * pitch], &texels[3 * pitch]];
                if colormap.is_none() || has_lights {
                    look_up_pixels(simd, paint.colours, texels, &mut entries);
                }

                if let Some(colormap) = colormap {
                    let shades = match surface.plane {
                        SurfacePlane::Upright(_) => {
                            let columns = u8x64::from_fn(simd, |lane| (lane / TILE) as u8) + first as u8;
                            u8x64::block_splat(column_shades).swizzle_dyn_within_blocks(columns)
                        }
                        SurfacePlane::Flat(_) if is_level => u8x64::block_splat(shade_bytes(of_rows.shades)),
                        SurfacePlane::Flat(horizon) => {
                            let mut shades = [[0; TILE]; GROUP];
                            for (x, shades) in (band.left + first..).zip(&mut shades) {
                                let sector =
                                    SectorLanes::of_rows(surface, rows, horizon.row_0_below_horizon(x));
                                *shades = *shade_bytes(sector.shades);
                            }
                            u8x64::from_slice(simd, shades.as_flattened())
                        }
                    };
                    let [a, b, c, d] = &through(colormap, surface.colour_count, shades, texels);
                    look_up_pixels(simd, &frame.palette.table, [a, b, c, d], &mut mapped);
                }

                let is_whole = whole_columns >> first & 0xf == 0xf && changes >> first & 0xe == 0;
                for (index, column_entries) in entries.iter().enumerate() {
                    let column = (first + index) % TILE;
                    let light = match &light {
                        Some(light) if changes >> column & 1 == 0 => light,
                        _ => {
                            let sector = match surface.plane {
                                SurfacePlane::Upright(_) => of_columns.lane(column, rows),
                                SurfacePlane::Flat(_) if is_level => of_rows,
                                SurfacePlane::Flat(_) => {
                                    SectorLanes::of_rows(surface, rows, band.below_horizon[column])
                                }
                            };
                            let total = self.lights.add_to(sector.light, column, sector.t, surface.is_masked);
                            &*light.insert(ColumnLight::new(
                                frame,
                                surface,
                                colormap.is_some(),
                                &sector,
                                total,
                            ))
                        }
                    };

                    if is_whole {
                        // Most groups have one light for all four columns, and keep none of the pixels that were there.
                        let stored = &mut all_colours[first_block..=first_block + (GROUP - 1) * pitch];
                        for (index, entries) in entries.iter().enumerate() {
                            light
                                .weights
                                .pixels(u32x16::load_array_ref(simd, entries))
                                .store_array(&mut stored[index * pitch]);
                        }
                        break;
                    }

                    let texels = &all_texels[first_block + index * pitch];
                    let entries = u32x16::load_array_ref(simd, column_entries);
                    let mut pixels = if colormap.is_some() {
                        let base = light.weights.pixels(u32x16::load_array_ref(simd, &mapped[index]));
                        let added = if has_lights {
                            light.added.pixels(entries) & !CLEAR
                        } else {
                            u32x16::splat(simd, 0)
                        };
                        base.bitcast::<u8x64<S>>().saturating_add(added.bitcast::<u8x64<S>>()).bitcast()
                    } else if !IS_USUAL {
                        let opaque = SimdBase::splat(simd, 1.0);
                        paint
                            .weights_by_texel(simd, texels, entries, light.total, opaque, light.kept)
                            .pixels(entries)
                    } else {
                        light.weights.pixels(entries)
                    };

                    let stored = &mut all_colours[first_block + index * pitch];
                    let before = u32x16::load_array_ref(simd, stored);
                    if let Some(hole) = surface.hole {
                        let in_holes =
                            if paint.opacity.is_opaque() { before } else { u32x16::splat(simd, CLEAR) };
                        pixels = widened(u8x16::load_array_ref(simd, texels))
                            .simd_eq(i32::from(hole))
                            .select(in_holes, pixels);
                    }
                    mask_of_bits(simd, covered[column] as u16).select(pixels, before).store_array(stored);
                }
            }
        }
    }
}

impl<S: Simd> ColumnLight<S> {
    #[inline(always)]
    fn new(
        frame: &SectorFrame,
        surface: &LitSurface,
        has_colormap: bool,
        sector: &SectorLanes<S>,
        total: Vec3x16<S>,
    ) -> Self {
        let kept = sector.kept;
        let simd = kept.simd;
        if !has_colormap {
            let weights = surface.paint.weights(simd, total, kept);
            return Self { total, kept, weights, added: weights };
        }
        let (of_sector, of_point_lights) = surface.paint_in_two_parts(frame);
        let limited = Vec3x16 { x: total.x.min(1.0), y: total.y.min(1.0), z: total.z.min(1.0) };
        Self {
            total,
            kept,
            weights: of_sector.weights(simd, Vec3x16::splat(simd, surface.tint), kept),
            added: of_point_lights.weights(simd, limited - sector.light, kept),
        }
    }
}

/// Sixteen shades, rounded to rows of a colormap.
#[inline(always)]
fn shade_bytes<S: Simd>(shades: f32x16<S>) -> u8x16<S> {
    let (low, high) = (shades + 0.5).to_int::<i32x16<S>>().split();
    let (low, high) = low.relaxed_narrow(high).split();
    low.relaxed_narrow(high).bitcast()
}

/// The palette indices that a colormap gives to four columns of texels, which are under `count`. Neighbouring pixels have
/// few different shades, and each of those takes one look-up by byte shuffles.
#[inline(always)]
fn through<S: Simd>(
    colormap: &Colormap,
    count: usize,
    all_shades: u8x64<S>,
    texels: [&[u8; TILE]; GROUP],
) -> [[u8; TILE]; GROUP] {
    let simd = all_shades.simd;
    let left_texels = u8x16::load_array_ref(simd, texels[0]).combine(u8x16::load_array_ref(simd, texels[1]));
    let right_texels = u8x16::load_array_ref(simd, texels[2]).combine(u8x16::load_array_ref(simd, texels[3]));
    let all_texels = left_texels.combine(right_texels);

    let mut all_indices = [0; GROUP * TILE];
    for first in (0..GROUP * TILE).step_by(S::u8s::LEN) {
        let lanes = first..first + S::u8s::LEN;
        let shades = S::u8s::from_slice(simd, &all_shades.as_slice()[lanes.clone()]);
        let texels = S::u8s::from_slice(simd, &all_texels.as_slice()[lanes.clone()]);
        let mut indices = texels;
        let mut undone = u64::MAX >> (64 - S::u8s::LEN);
        while undone != 0 {
            let shade = all_shades[(first + undone.trailing_zeros() as usize) % 64];
            let has_shade = shades.simd_eq(shade);
            indices = has_shade
                .select(shuffle(simd, &colormap[usize::from(shade) % SHADES], count, texels), indices);
            undone &= !has_shade.to_bitmask();
        }
        indices.store_slice(&mut all_indices[lanes]);
    }
    bytemuck::cast(all_indices)
}
