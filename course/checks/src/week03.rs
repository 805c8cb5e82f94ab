//! The checks of week 3: a grid ray caster.

use std::ops::Range;

use answers::week03 as answer;
use given::{CELL, Camera, Grid, GridHit, Screen, Vec2, View, World, vec2};

use crate::prelude::*;

functions! {
    week03;
    column_ray: fn(&View, usize) -> Vec2 = week03::column_ray,
    cast: fn(&Grid, Vec2, Vec2) -> GridHit = week03::cast,
    wall_u: fn(Vec2, Vec2, &GridHit) -> f32 = week03::wall_u,
    screen_y: fn(&View, f32, f32) -> f32 = week03::screen_y,
    cut: fn(f32, Range<usize>) -> usize = week03::cut,
    wall_rows: fn(&View, f32, usize) -> Range<usize> = week03::wall_rows,
    draw: fn(&mut Screen, &World, &Camera) = week03::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_column_ray(marker, yours)?;
    check_cast(marker, yours)?;
    check_wall_u(marker, yours)?;
    check_screen_y(marker, yours)?;
    check_cut(marker, yours)?;
    check_wall_rows(marker, yours)?;
    check_draw(marker, yours)
}

fn check_column_ray(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "It is the x and y of `pixel_ray` for any row. Do not normalise it, or flat walls will bulge: the fisheye.";
    marker.check("column_ray", 100, hint, |random, _| {
        let view = random.view(0.0);
        let x = random.below(100);
        case!(x, view);
        same(&answer::column_ray(&view, x), &(yours.column_ray)(&view, x), 1e-4)
    })
}

fn check_cast(marker: &mut Marker, yours: &Functions) -> Verdict {
    let to_north_east: fn(Vec2) -> Vec2 = |vector| vec2(vector.x.abs(), vector.y.abs());
    let to_anywhere = |vector| vector;
    let to_axis = |Vec2 { x, y }| if x.abs() > y.abs() { vec2(x, 0.0) } else { vec2(0.0, y) };
    for (turn, hint) in [
        (
            to_north_east,
            "Keep the distance to the next grid line for each axis, and cross the nearer. The hit's distance is that of the line just crossed.",
        ),
        (
            to_anywhere,
            "When the direction is negative, the next grid line is the cell's own low edge, and distances still grow.",
        ),
        (to_axis, "A ray whose direction is zero on an axis never crosses a line of that axis."),
    ] {
        marker.check("cast", 200, hint, |random, _| {
            let grid = any_maze(random);
            let origin = vec2(3.5, 2.5) * CELL + random.vec2(31.0);
            let direction = turn(random.vec2(1.5));
            let Some(expected) = by_brute_force(&grid, origin, direction) else { return Ok(()) };
            case!(origin, direction);
            let actual = (yours.cast)(&grid, origin, direction);
            let with_true_length = GridHit { distance: expected.distance * direction.length(), ..expected };
            let is_true_length = is_close(&with_true_length, &actual, 0.01);
            same(&expected, &actual, 0.01).hint_if(
                is_true_length,
                "The distance counts lengths of the direction. A true length gives the fisheye.",
            )
        })?;
    }
    Ok(())
}

fn check_wall_u(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Find the point that was hit. On a face of axis 0 use its y, and on one of axis 1 its x, modulo `CELL`.";
    marker.check("wall_u", 300, hint, |random, world| {
        let origin = vec2(100.0, 150.0) + random.vec2(20.0);
        let direction = random.vec2(1.5);
        let Some(hit) = by_brute_force(&world.grid, origin, direction) else { return Ok(()) };
        case!(origin, direction, hit);
        let expected = answer::wall_u(origin, direction, &hit);
        let actual = (yours.wall_u)(origin, direction, &hit);
        let is_mirrored = is_close(&(CELL - expected), &actual, 0.01);
        same(&expected, &actual, 0.01).hint_if(
            is_mirrored,
            "This face's texture is mirrored. Which way is right depends on which way the ray goes.",
        )
    })
}

fn check_screen_y(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Measure the height from the eye, scale it by focal length over depth, and go up from the centre.";
    marker.check("screen_y", 200, hint, |random, _| {
        let view = random.view(0.0);
        let height = random.float(-100.0, 200.0);
        let depth = random.float(5.0, 500.0);
        case!(height, depth, view);
        same(&answer::screen_y(&view, height, depth), &(yours.screen_y)(&view, height, depth), 0.01)
    })
}

fn check_cut(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (margin, hint) in [
        (0, "Row r has its centre at r + 0.5. Find the first row whose centre is not above y."),
        (40, "Keep the result within the window, at both ends. y can be negative."),
    ] {
        marker.check("cut", 300, hint, |random, _| {
            let window = random.below(20)..20 + random.below(20);
            // Sixteenths are exact in a float, and some fall on a row's centre.
            let sixteenths =
                random.int(16 * (window.start as i32 - margin), 16 * (window.end as i32 + margin));
            let y = sixteenths as f32 / 16.0;
            case!(y, window);
            same(&answer::cut(y, window.clone()), &(yours.cut)(y, window), 0.0)
        })?;
    }
    Ok(())
}

fn check_wall_rows(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The wall's top is at height `CELL` and its foot at 0. Cut both to the screen's rows.";
    marker.check("wall_rows", 200, hint, |random, _| {
        let view = random.view(0.0);
        let depth = random.float(5.0, 500.0);
        let height = 2 * view.centre.y as usize;
        case!(depth, height, view);
        same(&answer::wall_rows(&view, depth, height), &(yours.wall_rows)(&view, depth, height), 1.0)
    })
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Compare the pictures. Each wall pixel needs its texel's colour through the light table, and the hit's distance as its depth.";
    marker.check_draw([answer::draw, yours.draw], 0, hint, Random::in_maze)
}

/// A grid of 8 by 6 cells, a quarter of which are solid. Cell `[3, 2]` is empty.
fn any_maze(random: &mut Random) -> Grid {
    let mut cells = vec![vec![None; 8]; 6];
    for cell in cells.iter_mut().flatten() {
        if random.below(4) == 0 {
            *cell = Some(1);
        }
    }
    cells[2][3] = None;
    Grid { cells, floor_texture: 0, ceiling_texture: 0 }
}

/// Tests the ray against every solid cell. `None` if it passes so near a corner that rounding could decide.
fn by_brute_force(grid: &Grid, origin: Vec2, direction: Vec2) -> Option<GridHit> {
    const DOUBT: f32 = 0.1;
    // The distances between which the ray is within one row or one column of cells.
    let within = |axis: usize, index: i32| {
        let to_low_line = (index as f32 * CELL - origin[axis]) / direction[axis];
        let to_high_line = ((index + 1) as f32 * CELL - origin[axis]) / direction[axis];
        to_low_line.min(to_high_line)..to_low_line.max(to_high_line)
    };

    let mut nearest_distance = f32::INFINITY;
    let mut nearest_hit = None;
    for j in -1..=12 {
        for i in -1..=12 {
            let in_column = within(0, i);
            let in_row = within(1, j);
            let entry = in_column.start.max(in_row.start);
            let exit = in_column.end.min(in_row.end);
            let may_be_hit = grid.wall([i, j]).is_some() && entry < exit + DOUBT && exit > 0.0;
            if may_be_hit && entry < nearest_distance {
                let axis = if in_row.start > in_column.start { 1 } else { 0 };
                let is_clear = exit - entry > DOUBT && (in_column.start - in_row.start).abs() > DOUBT;
                nearest_distance = entry;
                nearest_hit =
                    if is_clear { Some(GridHit { cell: [i, j], distance: entry, axis }) } else { None };
            }
        }
    }
    if direction.length() > DOUBT { nearest_hit } else { None }
}
