//! The checks of week 4: textured walls and floors.

use std::ops::Range;

use answers::week04 as answer;
use given::{Camera, Screen, Span, Surface, View, World};

use crate::prelude::*;

functions! {
    week04;
    to_fixed: fn(f32) -> i32 = week04::to_fixed,
    to_texel: fn(i32) -> usize = week04::to_texel,
    shade: fn(f32, f32) -> usize = week04::shade,
    set_up_column: fn(&View, usize, f32) -> [i32; 2] = week04::set_up_column,
    draw_wall: fn(&mut Screen, &World, &View, usize, Range<usize>, Surface) = week04::draw_wall,
    set_up_span: fn(&View, f32, usize, usize) -> Span = week04::set_up_span,
    draw_flat: fn(&mut Screen, &World, &View, Range<usize>, usize, Surface) = week04::draw_flat,
    draw: fn(&mut Screen, &World, &Camera) = week04::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_to_fixed(marker, yours)?;
    check_to_texel(marker, yours)?;
    check_shade(marker, yours)?;
    check_set_up_column(marker, yours)?;
    check_draw_wall(marker, yours)?;
    check_set_up_span(marker, yours)?;
    check_draw_flat(marker, yours)?;
    check_draw(marker, yours)
}

fn check_to_fixed(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Multiply by 65,536 first, then round, and convert to an integer last.";
    marker.check("to_fixed", 100, hint, |random, _| {
        let value = random.float(-100.0, 100.0);
        case!(value);
        same(&answer::to_fixed(value), &(yours.to_fixed)(value), 1.0)
    })
}

fn check_to_texel(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (lowest, hint) in [
        (0, "Drop the 16 bits of fraction, and then wrap at 64."),
        (
            -300 << 16,
            "A position can be negative. `/` and `%` round towards zero, but `>>` and `&` round down.",
        ),
    ] {
        marker.check("to_texel", 200, hint, |random, _| {
            let position = random.int(lowest, 300 << 16);
            case!(position);
            same(&answer::to_texel(position), &(yours.to_texel)(position), 0.0)
        })?;
    }
    Ok(())
}

fn check_shade(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (most_shades_from_depth, hint) in [
        (15, "Add depth / 64 to the darkness, and round the sum down."),
        (100, "The light table has only 32 rows, so the shade stops at 31."),
    ] {
        marker.check("shade", 100, hint, |random, _| {
            // The sum is never within an eighth of a whole number.
            let darkness = random.below(60) as f32 / 4.0;
            let depth = random.int(0, 4 * most_shades_from_depth) as f32 * 16.0 + 8.0;
            case!(darkness, depth);
            same(&answer::shade(darkness, depth), &(yours.shade)(darkness, depth), 0.0)
        })?;
    }
    Ok(())
}

fn check_set_up_column(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Find the height that the row's centre shows at this depth. `v` is minus that height.";
    marker.check("set_up_column", 200, hint, |random, _| {
        let view = random.view(0.0);
        let y = random.below(80);
        let depth = random.float(20.0, 600.0);
        case!(y, depth, view);
        let expected @ [expected_v, expected_step] = answer::set_up_column(&view, y, depth);
        let actual @ [actual_v, actual_step] = (yours.set_up_column)(&view, y, depth);
        same(&expected_step, &actual_step, 4.0)
            .hint("The step is wrong. One pixel covers depth / focal units, and `v` grows downwards.")?;
        let is_at_top_edge = is_close(&(expected_v - expected_step / 2), &actual_v, 64.0);
        same(&expected, &actual, 64.0)
            .hint_if(is_at_top_edge, "This is `v` at the row's top edge. Its centre is half a pixel lower.")
    })
}

fn check_draw_wall(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Index the texture as [u][v], put each texel through its row of the light table, and step `v` after each pixel.";
    marker.check("draw_wall", 60, hint, |random, world| {
        let screen = random.screen();
        let eye = random.eye(200.0);
        let view = random.view_on(&screen, eye, 0.0);
        let x = random.below(90);
        let rows = random.below(20)..35 + random.below(25);
        let surface = Surface::Wall {
            texture: random.below(8),
            u: random.below(300) as f32 + 0.3,
            depth: random.float(20.0, 300.0),
            darkness: random.float(0.0, 12.0),
        };
        case!(x, rows, surface, view);
        let expected =
            drawn_on(&screen, |screen| answer::draw_wall(screen, world, &view, x, rows.clone(), surface));
        let actual = drawn_on(&screen, |screen| (yours.draw_wall)(screen, world, &view, x, rows, surface));
        same_picture(&expected, &actual, 0)
    })
}

fn check_set_up_span(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "The position is where the pixel's ray is at the row's depth: `u` is its x, and `v` is minus its y.";
    marker.check("set_up_span", 200, hint, |random, _| {
        let view = random.view(0.0);
        let is_floor = random.below(2) == 0;
        let x = random.below(100);
        let horizon = view.centre.y as usize;
        let from_horizon = 5 + random.below(30);
        let y = if is_floor { horizon + from_horizon } else { horizon - from_horizon };
        let height = if is_floor { random.float(-40.0, 0.0) } else { random.float(64.0, 128.0) };
        case!(height, x, y, view);
        let expected = answer::set_up_span(&view, height, x, y);
        let actual = (yours.set_up_span)(&view, height, x, y);
        same(&expected.depth, &actual.depth, 0.01)
            .hint("The depth is wrong. Solve `screen_y` for it, at the row's centre. It is positive for ceilings too.")?;
        same(&expected.step, &actual.step, 8.0)
            .hint("The step is wrong. One pixel moves depth / focal units along `right`, and `v` runs south.")?;
        same(&expected.position, &actual.position, 1024.0)
    })
}

fn check_draw_flat(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Set the span up for its first column, and then step both `u` and `v` after each pixel. Shade it by its depth.";
    marker.check("draw_flat", 60, hint, |random, world| {
        let screen = random.screen();
        let eye = random.eye(200.0);
        let view = random.view_on(&screen, eye, 0.0);
        let columns = random.below(30)..60 + random.below(30);
        let y = screen.height - 1 - random.below(20);
        let surface = Surface::Flat {
            texture: random.below(8),
            height: random.float(-30.0, 0.0),
            darkness: random.float(0.0, 12.0),
        };
        case!(columns, y, surface, view);
        let expected =
            drawn_on(&screen, |screen| answer::draw_flat(screen, world, &view, columns.clone(), y, surface));
        let actual = drawn_on(&screen, |screen| (yours.draw_flat)(screen, world, &view, columns, y, surface));
        same_picture(&expected, &actual, 0)
    })
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Compare the pictures. The ceiling and the floor come first, and the walls are drawn over them.";
    marker.check_draw([answer::draw, yours.draw], 0, hint, Random::in_maze)
}
