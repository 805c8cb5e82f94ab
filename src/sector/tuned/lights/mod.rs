//! The tuned version of `light_area`, in tiles of 16x16 pixels.
//!
//! A column of a tile is one vector. Its light is summed in registers and turned into weights, and those serve all the
//! columns of its sample, unless the edge of a shadow comes between them.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`band`] | Sixteen columns of a surface, and the sector's light on them |
//! | [`point_lights`] | The point lights of a band and of a tile, and their shadows as a bit for each pixel |

mod band;
mod point_lights;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u8x16, u8x64, u32x16};
use fearless_simd_macros::simd;

use crate::frame::{Strip, TILE};
use crate::light::tuned::Weights;
use crate::math::tuned::Vec3x16;
use crate::palette::tuned::{look_up_pixels, widened};
use crate::palette::{CLEAR, Colormap, SHADES};
use crate::sector::features::lights::near::SurfaceLights;
use crate::sector::features::lights::surface::{LitSurface, SurfacePlane, columns_per_sample};
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::ColumnRows;
use band::{Band, GROUP, SectorLanes, bits_between};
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
        for left in (area.left / GROUP * GROUP..area.left + area.tops.len()).step_by(TILE) {
            let band = Band::new(simd, frame.view, surface, area, left);
            if band.rows.is_empty() {
                continue;
            }
            self.lights.set_up(frame.view, surface, lights, &band);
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
        for tile in band.rows.start / TILE..band.rows.end.div_ceil(TILE) {
            let covered = bits_between(band.tops, band.bottoms, tile);
            let covered_columns = covered.simd_ne(0).to_bitmask();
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

                for (index, entries) in entries.iter().enumerate() {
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

                    let texels = &all_texels[first_block + index * pitch];
                    let entries = u32x16::load_array_ref(simd, entries);
                    let mut pixels = if let Some(colormap) = colormap {
                        let shades = if is_level {
                            of_rows.shades
                        } else {
                            band.exact_shades(frame.view, surface, rows, column)
                        };
                        let base = light.weights.pixels(through(frame, colormap, shades, texels));
                        let added = light.added.pixels(entries) & !CLEAR;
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
                    mask32x16::from_bitmask(simd, u64::from(covered[column] as u16))
                        .select(pixels, before)
                        .store_array(stored);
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

/// The colours that a colormap gives to sixteen texels.
#[inline(always)]
fn through<S: Simd>(
    frame: &SectorFrame,
    colormap: &Colormap,
    shades: f32x16<S>,
    texels: &[u8; TILE],
) -> u32x16<S> {
    let simd = shades.simd;
    let addresses = (shades + 0.5).to_int::<i32x16<S>>() << 8 | widened(u8x16::load_array_ref(simd, texels));
    let mut pixels = [0; TILE];
    for (pixel, address) in pixels.iter_mut().zip(*addresses) {
        let index = colormap.as_flattened()[address as usize % (256 * SHADES)];
        *pixel = frame.palette.table.pixels[usize::from(index)];
    }
    u32x16::load_array(simd, pixels)
}
