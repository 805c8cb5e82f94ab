//! The sector renderer, one screen column at a time.
//!
//! A pixel's colour is `colormap[shade][texel]`, which is an index into the palette. The **texel** is the texture's
//! value where the pixel's ray hits a surface. The **shade** is how dark it is there, from 0 to 31: it depends on the
//! sector's light level, the depth and any point lights. If the light has a colour, a **filter** then turns the index into
//! another. [`walk`] finds the surface that each pixel shows. Then
//! [`draw_flats`] (floors and ceilings), [`draw_walls`] and [`draw_sky`] find the texels and the shades.
//!
//! Walls are vertical and each place has one floor, so the rows of a column that are not yet covered are always one range: its
//! clip **window**. Each wall, from near to far, cuts **pieces** off the two ends of the window.
//!
//! ```text
//!   ----------  top of the window
//!    ceiling
//!   ----------  ceiling of the sector in front
//!    upper wall
//!   ----------  ceiling of the sector behind
//!                                               the window that is left
//!   ----------  floor of the sector behind
//!    lower wall
//!   ----------  floor of the sector in front
//!    floor
//!   ----------  bottom of the window
//! ```
//!
//! No pixel is in two pieces, so no depth test is needed. 1 / depth is stored only for the meshes and voxels that are
//! drawn later. Sprites are added by `masked.rs`, and floors that are not level are drawn by `slope.rs`.

use std::ops::Range;

use glam::DVec2;

use super::column::Column;
use super::drawseg::{DrawSeg, DrawSegs, log_crossing};
use super::frame::SectorFrame;
use super::lights::SurfaceLights;
use super::mipmap::column_level;
use super::setup::{Linear, WallSetup};
use super::sky::SkyProjection;
use super::slope::{draw_sloped_row, project_edge};
use super::texturing::WallTexturing;
use super::visplane::{PlaneProjection, Span, inv_depth_by_row};
use crate::frame::{Fragment, Strip};
use crate::light::{column_shade, span_shade};
use crate::math::{Fixed, round_to_pixel, round_to_q16, round_wrapping, to_f32, wrap};
use crate::palette::{Filter, Hue};
use crate::portal::{CrossSection, End, Fill, ProjectedWall, Visplane, WallParts};
use crate::probe::{Source, Trace};
use crate::view::View;

/// Some rows of one column, which all show the same surface.
pub struct Piece {
    pub x: usize,
    pub rows: Range<usize>,
    pub fill: Fill,
    /// The wall that cut it off, as an index into the list of crossed walls (Doom's drawsegs).
    pub drawseg: usize,
}

/// Follows each column's ray from the eye through the portals, until its window is closed.
#[inline(never)]
pub fn walk(frame: &SectorFrame, drawsegs: &mut DrawSegs, strip: &mut Strip) -> Vec<Piece> {
    let (map, mut pieces) = (frame.map, Vec::new());
    for x in strip.columns.clone() {
        let mut window = frame.window(x);
        // The region gives the walls that the ray can hit next, and the stack gives the sector that it is in.
        let (mut region, mut stack, mut entry) =
            (frame.rays.region, frame.rays.sectors_at(map, x), frame.rays.entry);
        if let Some((entry, section)) = entry.zip(CrossSection::at(map, &frame.rays, x)) {
            let setup = WallSetup::new(frame, &entry);
            let drawseg = drawsegs.list.len();
            window = clip(frame, &setup, section.parts(map), x, window, |rows, fill| {
                pieces.push(Piece { x, rows, fill, drawseg })
            });
            drawsegs.push_column(entry.id, section.sectors, setup, x, &window);
        }
        while !window.is_empty()
            && let Some(wall) = next_wall(frame, x, region, entry)
        {
            // A wall is skipped if it is invisible, or if the sectors on its two sides look the same.
            if let Some(sectors) = stack.pass_through(map, wall.id).map(|own| own.seen_from(frame.zone)) {
                if let Some(parts) = WallParts::new(map, wall.id, sectors, frame.view.eye) {
                    let (setup, drawseg) = (WallSetup::new(frame, &wall), drawsegs.list.len());
                    window = clip(frame, &setup, parts, x, window, |rows, fill| {
                        pieces.push(Piece { x, rows, fill, drawseg })
                    });
                    drawsegs.push_column(wall.id, sectors, setup, x, &window);
                }
                log_crossing(frame, strip, &wall, sectors, x, &window);
            }
            (region, entry) = (map.region_behind(wall.id, region), Some(wall));
        }
    }
    pieces.retain(|piece| !piece.rows.is_empty());
    pieces
}

/// The nearest wall of a region on the ray of column `x`, among those beyond the wall that the ray entered by.
fn next_wall(
    frame: &SectorFrame,
    x: usize,
    region: usize,
    entry: Option<ProjectedWall>,
) -> Option<ProjectedWall> {
    let walls = frame.map.walls_in(region).filter_map(|id| ProjectedWall::new(frame.map, &frame.rays, id));
    walls
        .filter(|wall| wall.is_hit_at(x) && entry.is_none_or(|entry| entry.is_nearer_at(x, wall)))
        .reduce(|nearest, wall| if wall.is_nearer_at(x, &nearest) { wall } else { nearest })
}

/// Cuts a wall's pieces off a column's window, and returns what is left. Doom's counterpart is `R_RenderSegLoop`.
fn clip(
    frame: &SectorFrame,
    setup: &WallSetup,
    parts: WallParts,
    x: usize,
    window: Range<u16>,
    mut add_piece: impl FnMut(Range<usize>, Fill),
) -> Range<u16> {
    let view = frame.view;
    let Range { start: mut top, end: mut bottom } = window;
    for (end, part) in parts.in_order() {
        let y = project_edge(frame, setup, part.edge).at(view.column_offset(x));
        let row = cut_at(y, top, bottom).min(view.height as u16);
        let rows = match end {
            End::Top => std::mem::replace(&mut top, row)..row,
            End::Bottom => row..std::mem::replace(&mut bottom, row),
        };
        add_piece(rows.start.into()..rows.end.into(), part.fill);
    }
    if let Some(fill) = parts.solid {
        add_piece(top.into()..bottom.into(), fill);
        top = bottom;
    }
    top..bottom
}

/// Where a level line on a wall is on the screen: `y = horizon + height below the eye * focal length / depth`.
/// Along a wall, 1 / depth is linear in the column, and so `y` is too.
#[inline(always)]
pub fn project_height(view: &View, setup: &WallSetup, height: Fixed) -> Linear {
    let scale = (view.eye.z - to_f32(height)) * view.focal.y;
    Linear { middle: view.centre.y + scale * setup.inv_depth.middle, step: scale * setup.inv_depth.step }
}

/// Where an edge at `y` cuts a window: at the first row whose centre is below it, but never outside the window.
#[inline(always)]
pub fn cut_at(y: f32, top: u16, bottom: u16) -> u16 {
    // Rows are under 2¹⁵, so they can be compared as signed numbers, which all SIMD instruction sets can do.
    (round_to_pixel(y) as i16).max(top as i16).min(bottom as i16) as u16
}

/// Draws floors and ceilings. A level plane has one depth along a whole screen row, so they are drawn as **spans**,
/// which are runs of one row. Doom's counterpart is `R_DrawPlanes`.
#[inline(never)]
pub fn draw_flats(frame: &SectorFrame, pieces: &[Piece], strip: &mut Strip) {
    strip.clear(&strip.rect(), frame.background);
    // Record each pixel's plane. Each run of equal planes in a row is then one span.
    let (left, width, lights) = (strip.columns.start, strip.columns.len(), frame.lights_in(strip));
    let mut planes: Vec<Option<&Visplane>> = vec![None; width * strip.height];
    for Piece { x, rows, fill, .. } in pieces {
        if let Fill::Flat(plane) = fill {
            rows.clone().for_each(|y| planes[y * width + x - left] = Some(plane));
        }
    }
    for (y, row) in planes.chunks(width).enumerate() {
        let mut x = left;
        for run in row.chunk_by(|a, b| a == b) {
            if let Some(plane) = run[0] {
                let (plane, columns) = (PlaneProjection::new(frame, *plane, lights), x..x + run.len());
                strip.trace.set_source(plane.source());
                match &plane.tilt {
                    None => draw_span(frame, &plane, y, columns, strip),
                    Some(horizon) => draw_sloped_row(frame, &plane, horizon, y, columns, strip),
                }
            }
            x += run.len();
        }
    }
}

/// The depth of row `y` of a plane, by similar triangles: `height below the eye * focal length / rows below the horizon`.
#[inline(always)]
pub fn row_depth(plane: &PlaneProjection, y: u16) -> f64 {
    let depth = (plane.depth_scale / (f64::from(y) + 0.5 - plane.horizon)).abs();
    if depth < 1e6 { depth } else { 1e6 } // At the horizon, the division gives infinity or NaN.
}

/// Finds where row `y` starts in the texture, and its step from pixel to pixel. Doom's counterpart is `R_MapPlane`.
#[inline(always)]
pub fn set_up_span(plane: &PlaneProjection, y: u16, first_column: u16) -> Span {
    let depth = row_depth(plane, y);
    // A ray hits the plane at `eye + ray * depth`. These vectors are in texture space, where a texture is 2³² wide.
    let wrapped = |point: DVec2| point.to_array().map(round_wrapping);
    let (at_column_0, step) = (wrapped(plane.eye + plane.first_ray * depth), wrapped(plane.ray_step * depth));
    // Stepping from column 0 gives a pixel the same texel wherever its span starts.
    let position =
        [0, 1].map(|axis| at_column_0[axis].wrapping_add(step[axis].wrapping_mul(first_column.into())));
    Span {
        position,
        step,
        shade: span_shade(plane.base_shade, depth) as u16,
        level: plane.level_at(depth as f32),
    }
}

/// Draws some `columns` of row `y` of a level floor or ceiling.
fn draw_span(
    frame: &SectorFrame,
    plane: &PlaneProjection,
    y: usize,
    columns: Range<usize>,
    strip: &mut Strip,
) {
    let depths = [row_depth(plane, y as u16) as f32, inv_depth_by_row(frame.view, plane.height)(y)];
    draw_pixels(
        frame,
        plane,
        set_up_span(plane, y as u16, columns.start as u16),
        y,
        columns,
        |_| depths,
        strip,
    );
}

/// Steps through a texture along a row. `depths_at` gives a column's depth and 1 / depth. Doom's counterpart is `R_DrawSpan`.
pub fn draw_pixels(
    frame: &SectorFrame,
    PlaneProjection { texture, colormap, lights, .. }: &PlaneProjection,
    Span { position: [mut u, mut v], step, shade, level }: Span,
    y: usize,
    columns: Range<usize>,
    depths_at: impl Fn(usize) -> [f32; 2],
    strip: &mut Strip,
) {
    let texture = texture.level(level.into(), frame.palette);
    let shadows = lights.shadows(frame.view, columns.clone(), y..y + 1);
    strip.trace.note(|notes| notes.mip_level = level as u8);
    // The whole range of a u32 is one width or height of the texture, so the texture repeats when u or v overflows.
    let to_texels = |position: u32, size: usize| ((position >> 16) as usize * size) >> 16;
    for x in columns {
        let texel = texture.texel(to_texels(u, texture.width), to_texels(v, texture.height));
        let [depth, inv_depth] = depths_at(x);
        let (shade, filter) = lights.brighten(frame, &shadows, shade.into(), [x, y], depth, strip.trace);
        let index = filter[usize::from(colormap[shade][usize::from(texel.number)])];
        strip.write(x, y, Fragment { index, inv_depth, texel, shade });
        (u, v) = (u.wrapping_add(step[0]), v.wrapping_add(step[1]));
    }
}

/// Draws walls. A vertical surface has one depth all down a screen column, so they are drawn as columns.
#[inline(never)]
pub fn draw_walls(frame: &SectorFrame, drawsegs: &DrawSegs, pieces: &[Piece], strip: &mut Strip) {
    let lights = frame.lights_in(strip);
    for Piece { x, rows, fill, drawseg } in pieces {
        let Fill::Wall(part, texture) = *fill else { continue };
        let drawseg @ DrawSeg { wall, setup, .. } = &drawsegs.list[*drawseg];
        strip.trace.set_source(Source::Wall { line: wall.line(), part: part.name() });
        let texturing = WallTexturing::on_wall(frame, drawseg, part, texture);
        let inv_depth = setup.inv_depth_at(frame.view, *x);
        let level = column_level(frame, &texturing, Some(setup), inv_depth.recip());
        let column = wall_column(frame, setup, &texturing, *x, rows.clone()).at_level(frame, level);
        strip.trace.note(|notes| notes.mip_level = level as u8);
        let lights = SurfaceLights::on_wall(frame, lights, *wall, texturing.tint);
        let shadows = lights.shadows(frame.view, *x..x + 1, rows.clone());
        let light_at = |y, trace: &mut Trace| {
            lights.brighten(frame, &shadows, column.shade, [*x, y], inv_depth.recip(), trace)
        };
        draw_column(strip, &column, inv_depth, light_at);
    }
}

/// Sets up column `x` of a wall. The distance along the wall gives its texture column `u`, and its depth gives its shade.
#[inline(always)]
pub fn wall_column<'a>(
    frame: &SectorFrame,
    setup: &WallSetup,
    texturing: &WallTexturing<'a>,
    x: usize,
    rows: Range<usize>,
) -> Column<'a> {
    let inv_depth = setup.inv_depth_at(frame.view, x);
    let u = texturing.u_at(setup.along_at(frame, x, inv_depth.recip()));
    set_up_column(texturing, u, column_shade(texturing.base_shade, inv_depth), inv_depth.recip(), x, rows)
}

/// Finds the texel row at a column's first pixel, and the step from pixel to pixel, which grows with depth.
#[inline(always)]
pub fn set_up_column<'a>(
    texturing: &WallTexturing<'a>,
    u: usize,
    shade: usize,
    depth: f32,
    x: usize,
    rows: Range<usize>,
) -> Column<'a> {
    let &WallTexturing { texture, colormap, ref limits, .. } = texturing;
    let step = depth * texturing.row_step;
    // The horizon shows the texel row that is level with the eye, so count pixels from there.
    let first = texturing.eye_row + (rows.start as i32 as f32 + 0.5 - texturing.horizon) * step;
    let (first, step) = (round_to_q16(first), round_to_q16(step));
    // Rounding must not take a pixel past either end of the wall, or it would show the opposite edge of the texture.
    let first = first.min(limits.end - 1 - step * (rows.len() as i64 - 1)).max(limits.start);
    let height = (texture.height as i64) << 16;
    let (position, step) = (wrap(first, height) as u32, wrap(step, height) as u32);
    Column { x, rows, texture, colormap, shade, u, position, step }
}

/// Draws a column of a wall or the sky. `light_at` gives each row's shade and filter. Doom's counterpart is `R_DrawColumn`.
fn draw_column<'a>(
    strip: &mut Strip,
    column: &Column,
    inv_depth: f32,
    light_at: impl Fn(usize, &mut Trace) -> (usize, &'a Filter),
) {
    let &Column { x, texture, colormap, u, mut position, step, .. } = column;
    for y in column.rows.clone() {
        let (texel, (shade, filter)) =
            (texture.texel(u, (position >> 16) as usize), light_at(y, strip.trace));
        let index = filter[usize::from(colormap[shade][usize::from(texel.number)])];
        strip.write(x, y, Fragment { index, inv_depth, texel, shade });
        position = (position + step) % ((texture.height as u32) << 16);
    }
}

/// Draws the sky. It is infinitely far away, so only a ray's direction matters, and it is never dimmed.
#[inline(never)]
pub fn draw_sky(frame: &SectorFrame, pieces: &[Piece], strip: &mut Strip) {
    strip.trace.set_source(Source::Sky);
    for piece in pieces {
        let Fill::Sky(number) = piece.fill else { continue };
        SkyProjection::new(frame, number).columns(frame, piece.x, piece.rows.clone()).for_each(|column| {
            draw_column(strip, &column, 0.0, |_, _| (0, frame.palette.filter(Hue::WHITE)))
        });
    }
}

/// Draws a column of a sprite or a see-through wall. It does not repeat, and its holes show what is behind.
pub fn draw_masked_column(strip: &mut Strip, column: Column, inv_depth: f32) {
    let Column { x, rows, texture, colormap, shade, u, mut position, step } = column;
    for y in rows {
        let texel = texture.texel(u, (position >> 16) as usize);
        let index = colormap[shade][usize::from(texel.number)];
        strip.write_unless_hole(x, y, Fragment { index, inv_depth, texel, shade });
        position += step;
    }
}
