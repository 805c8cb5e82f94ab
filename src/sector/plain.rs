//! The sector renderer: walls, floors, ceilings and sky, one screen column at a time, as in Doom.
//!
//! A pixel's colour is `colormap[shade][texel]`, which is an index into the palette.
//!
//! - The **texel** is the texture's value where the pixel's ray hits a surface. Each texture numbers its own colours,
//!   and has its own **colormap**: a table of the palette's nearest entry to each of those colours at each shade.
//! - The **shade** is how dark it is there, from 0 to 31. It depends on the sector's light level and on the depth.
//!
//! [`walk`] finds the surface that each pixel shows. Then [`draw_flats`] (floors and ceilings), [`draw_walls`] and
//! [`draw_sky`] find the texels and the shades. They write into a [`Strip`], which is some columns of the frame.
//!
//! Walls are vertical and each place has one floor, so the rows of a column that are not yet covered are always one
//! range: its clip **window**. Each wall, from near to far, cuts **pieces** off the two ends of the window.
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
//! [`Pieces`] is only lists: one for each kind of piece, and one of the walls that were crossed. Such a wall, with the
//! window that it left open, is a **drawseg**. No pixel is in two pieces, so no depth test is needed. 1 / depth is stored
//! only for the meshes and voxels that are drawn later.
//!
//! Three other files complete the way from a ray to a colour:
//!
//! - `parts.rs` says which parts of the diagram a wall has.
//! - `setup.rs` gives a wall's depth, and the distance along it, at each column.
//! - `texturing.rs` says where a texture lies on a wall, on a flat and in the sky.
//!
//! What Doom lacks is in `features/`, and a first reading can skip it. Only the calls of `slope::` and `mipmap::`
//! lead there from this file.
//!
//! All this is the whole story in white light, as in Doom's maps. A scene with point lights, tints, fog or a sky of its own
//! runs these same loops with a colormap that changes nothing, so they leave only texels. `features/lights/plain.rs` then
//! gives those their colours. Read it next.

use std::ops::Range;

use super::features::mipmap;
use super::features::slope::horizon as slope;
use super::frame::SectorFrame;
use super::parts::{Fill, Part, Visplane, WallParts};
use super::pieces::{FlatPiece, Pieces, log_crossing};
use super::setup::{Linear, WallSetup};
use super::texturing::{Column, FlatTexturing, SkyTexturing, Span, WallTexturing};
use crate::frame::{Fragment, Strip};
use crate::light::{DIMINISHING, MAX_DIMINISHING};
use crate::map::Plane;
use crate::math::{round_down, round_to_pixel, round_to_q16, round_wrapping, to_f32, wrap};
use crate::palette::{Colormap, SHADES, Texture};
use crate::portal::{ProjectedWall, RayCursor};
use crate::probe::Source;

/// Follows each column's ray from the eye through the portals, until its window is closed.
#[inline(never)]
pub fn walk(frame: &SectorFrame, pieces: &mut Pieces, strip: &mut Strip) {
    for x in strip.columns.clone() {
        let mut window = frame.window(x);
        let mut ray = frame.ray(x);
        while !window.is_empty() {
            let Some(wall) = next_wall(&ray) else { break };
            // This moves the ray on, and gives the sectors in front of the wall and behind it. The back of a wall has none.
            let Some(sectors) = ray.pass_through(wall) else { continue };
            // A portal has no parts if the sectors on its two sides look the same.
            if let Some(parts) = WallParts::new(frame.map, wall.id, sectors, frame.view.eye) {
                let setup = WallSetup::new(frame, &wall);
                window = clip(frame, &setup, &parts, x, window, pieces);
                pieces.add_drawseg_in_column(x, window.clone(), wall.id, sectors, setup);
            }
            log_crossing(frame, strip, &wall, sectors, x, &window);
        }
        // Outside a closed map, some rows can stay open. They show the background.
        pieces.add_in_column(x, window, Fill::Gap);
    }
}

/// The next wall on a ray. `walls_ahead` are those round the ray's present place that it hits, beyond the last wall.
fn next_wall(ray: &RayCursor) -> Option<ProjectedWall> {
    let mut nearest: Option<ProjectedWall> = None;
    for wall in ray.walls_ahead() {
        if nearest.is_none_or(|nearest| wall.is_nearer_at(ray.x, &nearest)) {
            nearest = Some(wall);
        }
    }
    nearest
}

/// Cuts a wall's parts off the window of column `x`, and returns what is left. Doom's counterpart is `R_RenderSegLoop`.
pub fn clip(
    frame: &SectorFrame,
    setup: &WallSetup,
    parts: &WallParts,
    x: usize,
    mut window: Range<u16>,
    pieces: &mut Pieces,
) -> Range<u16> {
    let edge_row = |part: Part, window: &Range<u16>| {
        let edge = project_edge(frame, setup, part.edge);
        cut_at(edge.at(frame.view.column_offset(x)), window)
    };
    if let Some(ceiling) = parts.ceiling {
        let row = edge_row(ceiling, &window);
        pieces.add_in_column(x, window.start..row, ceiling.fill);
        window.start = row;
    }
    if let Some(floor) = parts.floor {
        let row = edge_row(floor, &window);
        pieces.add_in_column(x, row..window.end, floor.fill);
        window.end = row;
    }
    // Over a door, the top of the upper wall is a lintel, which stays still while the door moves.
    for upper in [parts.lintel, parts.upper].into_iter().flatten() {
        let row = edge_row(upper, &window);
        pieces.add_in_column(x, window.start..row, upper.fill);
        window.start = row;
    }
    if let Some(lower) = parts.lower {
        let row = edge_row(lower, &window);
        pieces.add_in_column(x, row..window.end, lower.fill);
        window.end = row;
    }
    // A solid wall takes all the rest.
    if let Some(fill) = parts.solid {
        pieces.add_in_column(x, window.clone(), fill);
        window.start = window.end;
    }
    window
}

/// The screen row, in each column, of the edge where a floor or a ceiling meets a wall:
/// `y = horizon + height below the eye * focal length / depth`.
///
/// Along a wall, 1 / depth is linear in the column, and so `y` is too. A pixel need not be square, so there is one focal
/// length across the screen and one down it.
#[inline(always)]
pub fn project_edge(frame: &SectorFrame, setup: &WallSetup, plane: Plane) -> Linear {
    if !plane.is_level() {
        return slope::project_edge(frame, setup, plane);
    }
    let view = frame.view;
    let horizon = view.centre.y;
    let below_eye = view.eye.z - to_f32(plane.height);
    let scale = below_eye * view.focal.y;
    Linear { middle: horizon + scale * setup.inv_depth.middle, step: scale * setup.inv_depth.step }
}

/// Where an edge at `y` cuts a window: at the first row whose centre is below it, but never outside the window.
#[inline(always)]
pub fn cut_at(y: f32, window: &Range<u16>) -> u16 {
    round_to_pixel(y).max(window.start).min(window.end)
}

/// Draws walls. A vertical surface has one depth all down a screen column, so they are drawn as **columns**.
#[inline(never)]
pub fn draw_walls(frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
    for piece in &pieces.walls {
        let drawseg = &pieces.drawsegs[piece.drawseg];
        let texturing = WallTexturing::on_piece(frame, drawseg, piece);
        strip.trace.set_source(Source::Wall { line: drawseg.wall.line(), part: piece.part.name() });
        for (x, rows) in pieces.columns(&piece.area) {
            let inv_depth = drawseg.setup.inv_depth_at(frame.view, x);
            let column = wall_column(frame, &drawseg.setup, &texturing, x, rows);
            let column = mipmap::for_wall(frame, &drawseg.setup, &texturing, column, strip.trace);
            draw_column(&column, inv_depth, strip);
        }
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
    let depth = inv_depth.recip();
    let distance_along = setup.along_at(frame, x, depth);
    let u = texturing.u_at(distance_along);
    let shade = column_shade(texturing.light.base_shade, inv_depth);
    set_up_column(texturing, u, shade, depth, x, rows)
}

/// Finds the texture's row `v` at a column's first pixel, and the step from pixel to pixel, which grows with depth.
#[inline(always)]
pub fn set_up_column<'a>(
    texturing: &WallTexturing<'a>,
    u: usize,
    shade: usize,
    depth: f32,
    x: usize,
    rows: Range<usize>,
) -> Column<'a> {
    let step = depth * texturing.row_step;
    // The horizon shows the texture's row that is level with the eye, so count pixels from there.
    let below_horizon = f32::from(rows.start as u16) + 0.5 - texturing.horizon;
    let v = texturing.eye_row + below_horizon * step;

    // From here on, both are in fixed point, with 16 bits of fraction.
    let step = round_to_q16(step);
    let v = round_to_q16(v);
    // Rounding must not take a pixel past either end of the wall, or it would show the opposite edge of the texture.
    let greatest_v = texturing.limits.end - 1 - step * (rows.len() as i64 - 1);
    let v = v.min(greatest_v).max(texturing.limits.start);

    let texture = texturing.texture;
    let height = (texture.height as i64) << 16;
    let v = wrap(v, height) as u32;
    let step = wrap(step, height) as u32;
    Column { x, rows, texture, colormap: texturing.colormap, shade, u, v, step }
}

/// The shade of a column of a wall or a sprite.
///
/// `base_shade` is what the sector's light level gives to a surface that is far away. A nearer one is brighter by
/// `1280 / depth` shades, up to a limit. Doom calls this light diminishing.
#[inline(always)]
pub fn column_shade(base_shade: i32, inv_depth: f32) -> usize {
    let brighter = (DIMINISHING * inv_depth).min(MAX_DIMINISHING);
    let whole_shades = (round_to_q16(brighter) >> 16) as i32;
    (base_shade - whole_shades).clamp(0, SHADES as i32 - 1) as usize
}

/// Steps down a texture's column, a pixel at a time. Doom's counterpart is `R_DrawColumn`.
pub fn draw_column(column: &Column, inv_depth: f32, strip: &mut Strip) {
    let Column { x, texture, colormap, shade, u, mut v, step, .. } = *column;
    let height = (texture.height as u32) << 16;
    for y in column.rows.clone() {
        let texel = texture.texel(u, (v >> 16) as usize);
        let index = colormap[shade][usize::from(texel.number)];
        strip.write(x, y, Fragment { index, inv_depth, texel, shade });
        v = (v + step) % height;
    }
}

/// Draws floors and ceilings. A level plane has one depth along a whole screen row, so they are drawn as **spans**,
/// which are runs of one row. Doom's counterpart is `R_DrawPlanes`.
#[inline(never)]
pub fn draw_flats(frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
    for RowRun { visplane, y, columns } in rows_of(&pieces.flats, pieces, strip) {
        let texturing = FlatTexturing::new(frame, visplane);
        strip.trace.set_source(texturing.source());
        let inv_depth = texturing.inv_depth_at(y);
        let span = set_up_span(&texturing, y as u16, columns.start as u16);
        let texture = mipmap::for_flat(frame, &texturing, texturing.depth_at(y as u16), strip.trace);
        draw_span(texture, texturing.colormap, span, y, columns, inv_depth, strip);
    }
}

/// Some neighbouring pixels of row `y`, which all show one **visplane**: a floor or a ceiling of one height, texture and
/// light level.
pub struct RowRun {
    pub visplane: Visplane,
    pub y: usize,
    pub columns: Range<usize>,
}

/// Turns pieces of columns into runs of rows. Doom's counterpart is `R_MakeSpans`.
pub fn rows_of(flats: &[FlatPiece], pieces: &Pieces, strip: &Strip) -> Vec<RowRun> {
    let left = strip.columns.start;
    let width = strip.columns.len();
    let mut visplanes: Vec<Option<&Visplane>> = vec![None; width * strip.height];
    for flat in flats {
        for (x, rows) in pieces.columns(&flat.area) {
            for y in rows {
                visplanes[y * width + (x - left)] = Some(&flat.visplane);
            }
        }
    }

    let mut runs = Vec::new();
    for (y, row) in visplanes.chunks(width).enumerate() {
        let mut x = left;
        for equal_pixels in row.chunk_by(|a, b| a == b) {
            let columns = x..x + equal_pixels.len();
            x = columns.end;
            if let Some(&visplane) = equal_pixels[0] {
                runs.push(RowRun { visplane, y, columns });
            }
        }
    }
    runs
}

/// Finds where row `y` starts in the texture, and its step from pixel to pixel. Doom's counterpart is `R_MapPlane`.
#[inline(always)]
pub fn set_up_span(texturing: &FlatTexturing, y: u16, first_column: u16) -> Span {
    let depth = texturing.depth_at(y);
    // A ray hits the plane at `eye + ray * depth`. These vectors are in units of which the texture's side has 2³², so
    // that the texture repeats by itself when a `u32` overflows.
    let hit = texturing.eye + texturing.first_ray * depth;
    let step = texturing.ray_step * depth;
    let at_column_0 = Span {
        u: round_wrapping(hit.x),
        v: round_wrapping(hit.y),
        u_step: round_wrapping(step.x),
        v_step: round_wrapping(step.y),
        shade: span_shade(texturing.base_shade, depth) as u16,
    };
    // Stepping from column 0 gives a pixel the same texel wherever its span starts.
    at_column_0.advanced(first_column.into())
}

/// The shade of a span.
///
/// Depth is divided into bands of 16 units, which show as steps of light on Doom's floors. A whole band is brighter by
/// `1280 / depth` shades, for the depth of its far end. A table holds that for each band, as Doom's `zlight` does.
#[inline(always)]
pub fn span_shade(base_shade: i32, depth: f64) -> usize {
    const BAND_DEPTH: usize = 16;
    const BANDS: usize = 128;
    /// Any greater depth counts as this one, which is in the last band.
    const MAX_DEPTH: f64 = (BANDS * BAND_DEPTH - 1) as f64;
    static BRIGHTER: [u8; BANDS] = {
        let mut table = [0; BANDS];
        let mut band = 0;
        while band < BANDS {
            let far_end = (band + 1) * BAND_DEPTH;
            table[band] = (DIMINISHING as usize / far_end) as u8;
            band += 1;
        }
        table
    };
    let depth = if depth < MAX_DEPTH { depth } else { MAX_DEPTH };
    let band = round_down(depth) as usize / BAND_DEPTH;
    let brighter = BRIGHTER[band.min(BANDS - 1)];
    (base_shade - i32::from(brighter)).clamp(0, SHADES as i32 - 1) as usize
}

/// Steps through a texture along a row, a pixel at a time. Doom's counterpart is `R_DrawSpan`.
pub fn draw_span(
    texture: &Texture,
    colormap: &Colormap,
    mut span: Span,
    y: usize,
    columns: Range<usize>,
    inv_depth: f32,
    strip: &mut Strip,
) {
    let shade = usize::from(span.shade);
    for x in columns {
        let texel = span.texel(texture);
        let index = colormap[shade][usize::from(texel.number)];
        strip.write(x, y, Fragment { index, inv_depth, texel, shade });
        span = span.advanced(1);
    }
}

/// Draws the sky. It is infinitely far away, so only a ray's direction matters, and it is never dimmed.
#[inline(never)]
pub fn draw_sky(frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip) {
    strip.trace.set_source(Source::Sky);
    for sky in &pieces.skies {
        let texturing = SkyTexturing::new(frame, sky.number);
        for (x, rows) in pieces.columns(&sky.area) {
            let u = texturing.u_at(frame, x);
            let shade = 0;
            for y in rows {
                let texel = texturing.texture.texel(u, texturing.row_at(y));
                let index = texturing.colormap[shade][usize::from(texel.number)];
                strip.write(x, y, Fragment { index, inv_depth: 0.0, texel, shade });
            }
        }
    }
}
