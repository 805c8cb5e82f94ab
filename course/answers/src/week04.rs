//! Week 4: textured walls and floors. A texel is one unit wide, and the camera is level.

use std::ops::Range;

use given::{CELL, Camera, SHADES, Screen, Span, Surface, TEXTURE_SIZE, View, World};

use crate::week02::view;
use crate::week03::{cast, column_ray, wall_rows, wall_u};

/// A number in Q16.16, rounded to the nearest.
pub fn to_fixed(value: f32) -> i32 {
    (value * 65_536.0).round() as i32
}

/// The texel that a Q16.16 position is in, from 0 to 63. The texture repeats in both directions.
pub fn to_texel(position: i32) -> usize {
    (position >> 16) as usize % TEXTURE_SIZE
}

/// The row of the light table for a surface: its darkness, plus one for every 64 units of depth, rounded down. It is at most 31.
pub fn shade(darkness: f32, depth: f32) -> usize {
    ((darkness + depth / 64.0) as usize).min(SHADES - 1)
}

/// For a wall at this depth: its `v` at the centre of row `y`, and what each row further down adds. Both are in Q16.16.
/// A point at height `z` has `v = -z`.
pub fn set_up_column(view: &View, y: usize, depth: f32) -> [i32; 2] {
    let step = depth / view.focal;
    let height = view.eye.z - (y as f32 + 0.5 - view.centre.y) * step;
    [to_fixed(-height), to_fixed(step)]
}

/// Draws some rows of column `x` of a wall, with the wall's depth. `u` is in texels, and may be 64 or more.
/// Any other kind of surface is ignored.
pub fn draw_wall(
    screen: &mut Screen,
    world: &World,
    view: &View,
    x: usize,
    rows: Range<usize>,
    surface: Surface,
) {
    let Surface::Wall { texture, u, depth, darkness } = surface else { return };
    let texels = &world.textures[texture][to_texel(to_fixed(u))];
    let light = &world.colormap[shade(darkness, depth)];
    let [mut v, step] = set_up_column(view, rows.start, depth);
    for y in rows {
        let texel = texels[to_texel(v)];
        screen.set(x, y, light[usize::from(texel)], depth);
        v = v.wrapping_add(step);
    }
}

/// For a floor or a ceiling at this height: the span that starts at the centre of pixel `(x, y)`. A point at
/// `(east, north)` has `u = east` and `v = -north`.
pub fn set_up_span(view: &View, height: f32, x: usize, y: usize) -> Span {
    let depth = (view.eye.z - height) * view.focal / (y as f32 + 0.5 - view.centre.y);
    let point = view.eye.xy() + column_ray(view, x) * depth;
    let step = view.right.xy() * (depth / view.focal);
    Span {
        depth,
        position: [to_fixed(point.x), to_fixed(-point.y)],
        step: [to_fixed(step.x), to_fixed(-step.y)],
    }
}

/// Draws some columns of row `y` of a floor or a ceiling, with the row's depth. Any other kind of surface is ignored.
pub fn draw_flat(
    screen: &mut Screen,
    world: &World,
    view: &View,
    columns: Range<usize>,
    y: usize,
    surface: Surface,
) {
    let Surface::Flat { texture, height, darkness } = surface else { return };
    let Span { depth, position: [mut u, mut v], step } = set_up_span(view, height, columns.start, y);
    let light = &world.colormap[shade(darkness, depth)];
    for x in columns {
        let texel = world.textures[texture][to_texel(u)][to_texel(v)];
        screen.set(x, y, light[usize::from(texel)], depth);
        u = u.wrapping_add(step[0]);
        v = v.wrapping_add(step[1]);
    }
}

/// Draws the grid: first its ceiling over the top half of the screen and its floor over the bottom half, both with
/// darkness 0, and then the walls. A wall's darkness is 0 if its hit's axis is 0, and 4 otherwise.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    let eye = view.eye.xy();
    let grid = &world.grid;

    let ceiling = Surface::Flat { texture: grid.ceiling_texture, height: CELL, darkness: 0.0 };
    let floor = Surface::Flat { texture: grid.floor_texture, height: 0.0, darkness: 0.0 };
    for y in 0..screen.height {
        let flat = if y < screen.height / 2 { ceiling } else { floor };
        draw_flat(screen, world, &view, 0..screen.width, y, flat);
    }

    for x in 0..screen.width {
        let ray = column_ray(&view, x);
        let hit = cast(grid, eye, ray);
        let texture = grid.wall(hit.cell).unwrap_or(0);
        let u = wall_u(eye, ray, &hit);
        let darkness = if hit.axis == 0 { 0.0 } else { 4.0 };
        let wall = Surface::Wall { texture, u, depth: hit.distance, darkness };
        let rows = wall_rows(&view, hit.distance, screen.height);
        draw_wall(screen, world, &view, x, rows, wall);
    }
}
