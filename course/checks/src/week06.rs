//! The checks of week 6: sprites and the sky.

use std::ops::Range;

use answers::week06 as answer;
use given::{Billboard, Camera, Column, NEAR, Screen, Sprite, TEXTURE_SIZE, View, World, vec2};

use crate::corners::clear_of_corners;
use crate::prelude::*;

functions! {
    week06;
    sky_texel: fn(&View, usize, usize) -> [usize; 2] = week06::sky_texel,
    project: fn(&View, &Sprite) -> Option<Billboard> = week06::project,
    open_rows: fn(&Column, f32, usize) -> Range<usize> = week06::open_rows,
    draw_sprite: fn(&mut Screen, &World, &[Column], &Sprite, &Billboard) = week06::draw_sprite,
    draw: fn(&mut Screen, &World, &Camera) = week06::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_sky_texel(marker, yours)?;
    check_project(marker, yours)?;
    check_open_rows(marker, yours)?;
    check_draw_sprite(marker, yours)?;
    check_draw(marker, yours)
}

/// The index of a texture that has no holes.
const CRATE: usize = 7;
/// The index of a texture that has holes.
const TREE: usize = 9;

fn check_sky_texel(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "`u` comes from the angle of the ray on the plan, by `atan2`. Angles can be negative, and `u` cannot.";
    marker.check("sky_texel", 300, hint, |random, _| {
        let view = random.view(0.0);
        let x = random.below(100);
        let y = random.below(2 * view.centre.y as usize);
        case!(x, y, view);
        let expected @ [expected_u, expected_v] = answer::sky_texel(&view, x, y);
        let actual @ [actual_u, actual_v] = (yours.sky_texel)(&view, x, y);

        // The sky's last column is beside its first.
        let is_about = |u: usize| matches!(u.abs_diff(actual_u % 1024), 0 | 1 | 1023);
        let has_u = is_about(expected_u) && actual_u < 1024;
        let is_mirrored = is_about(1023 - expected_u);
        require(has_u, format!("{expected:?}"), || format!("{actual:?}")).hint_if(
            is_mirrored,
            "The sky is mirrored. `u` grows clockwise, and angles grow counter-clockwise.",
        )?;

        let has_v = expected_v.abs_diff(actual_v) <= 1 && actual_v < 128;
        require(has_v, format!("{expected:?}"), || format!("{actual:?}"))
            .hint("`v` is wrong. It is 100 - 160 * z, kept within 0 to 127.")
    })
}

fn check_project(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (least_depth, hint) in [
        (
            NEAR + 20.0,
            "Take the feet to view space. The top left corner is half the width to their left and the whole height above them.",
        ),
        (-30.0, "A sprite that is nearer than `NEAR`, or behind the eye, gives `None`."),
    ] {
        marker.check("project", 200, hint, |random, _| {
            let view = random.view(0.0);
            let depth = least_depth + random.below(40) as f32 + 0.5;
            let to_the_right = random.float(-50.0, 50.0);
            let below_eye = random.float(0.0, 60.0);
            let feet = view.eye + view.forward * depth + view.right * to_the_right - view.up * below_eye;
            let sprite = Sprite { feet, size: random.scale().xy() * 20.0, texture: 0, darkness: 0.0 };
            case!(sprite, view);
            same(&answer::project(&view, &sprite), &(yours.project)(&view, &sprite), 0.1)
        })?;
    }
    Ok(())
}

fn check_open_rows(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Use the window of the last wall that is nearer than the depth. Walls behind it hide nothing.";
    marker.check("open_rows", 200, hint, |random, _| {
        let column = any_column(random);
        let depth = random.below(400) as f32 + 0.5;
        let height = 60 + random.below(30);
        case!(column.windows, depth, height);
        let expected = answer::open_rows(&column, depth, height);
        let actual = (yours.open_rows)(&column, depth, height);
        if expected.is_empty() && actual.is_empty() {
            return Ok(());
        }
        let (first_wall_depth, _) = column.windows[0];
        same(&expected, &actual, 0.0)
            .hint_if(depth < first_wall_depth, "No wall is nearer than this depth, so all the rows are open.")
    })
}

fn check_draw_sprite(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (spread, texture, is_clipped, hint) in [
        (
            10.0,
            CRATE,
            false,
            "Each pixel's centre is some fraction of the way across the billboard and down it. That fraction of 64 is its texel.",
        ),
        (
            10.0,
            TREE,
            false,
            "Leave a pixel as it is where its texel is `HOLE`. Test the texel before it goes through the light table.",
        ),
        (
            70.0,
            CRATE,
            false,
            "This billboard is partly off the screen. Cut its columns and rows, but measure texels from its true corner.",
        ),
        (20.0, CRATE, true, "Each column has its own open rows. Draw only within those."),
    ] {
        marker.check("draw_sprite", 10, hint, |random, world| {
            let screen = random.screen();
            let low = vec2(20.0, 12.0) + random.vec2(spread);
            let depth = random.float(50.0, 300.0);
            let width = clear_of_texel_edges(low.x, random.float(30.0, 55.0));
            let height = clear_of_texel_edges(low.y, random.float(25.0, 36.0));
            let billboard = Billboard { depth, low, high: low + vec2(width, height) };
            let mut columns = vec![Column::default(); screen.width];
            if is_clipped {
                columns.fill_with(|| any_column(random));
            }
            let sprite = Sprite { texture, darkness: random.float(0.0, 12.0), ..world.sprites[0] };

            case!(billboard, sprite.texture, sprite.darkness, screen.width, screen.height);
            let expected =
                drawn_on(&screen, |screen| answer::draw_sprite(screen, world, &columns, &sprite, &billboard));
            let actual =
                drawn_on(&screen, |screen| (yours.draw_sprite)(screen, world, &columns, &sprite, &billboard));
            same_picture(&expected, &actual, 0)
        })?;
    }
    Ok(())
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    let start = marker.camera;
    for (sprite_count, hint) in [
        (0, "Draw the sectors, and then the sky's texture over every row of each `Surface::Sky` piece."),
        (40, "Sort the sprites by depth and draw the farthest first, so that nearer ones cover it."),
    ] {
        marker.check("draw", 3, hint, |random, world| {
            // Some stand in front of the pillar and the steps, and some behind them.
            let mut sprites = Vec::new();
            for _ in 0..sprite_count {
                let feet = (vec2(220.0, 520.0) + random.vec2(190.0)).with_z(0.0);
                sprites.push(Sprite { feet, ..world.sprites[random.below(4)] });
            }
            let world = World { sprites, ..world.clone() };
            let camera = Camera { pitch: 0.0, ..random.near(&start) };
            let screen = random.screen();
            let Some(camera) = clear_of_corners(&world.sectors, camera, screen.width) else { return Ok(()) };

            case!(camera);
            let expected = drawn_on(&screen, |screen| answer::draw(screen, &world, &camera));
            let actual = drawn_on(&screen, |screen| (yours.draw)(screen, &world, &camera));
            same_picture(&expected, &actual, 0)
        })?;
    }
    Ok(())
}

/// A column whose windows narrow with depth, up to a solid wall.
fn any_column(random: &mut Random) -> Column {
    let mut column = Column::default();
    let mut depth = 0.0;
    for rows in [8..52, 16..44, 26..36, 30..30] {
        depth += 20.0 + random.below(100) as f32;
        column.windows.push((depth, rows));
    }
    column
}

/// A billboard's length on one axis, made a little longer if a pixel's centre is on the edge of a texel. Rounding would
/// decide which texel a whole row or column shows.
fn clear_of_texel_edges(start: f32, mut length: f32) -> f32 {
    const ATTEMPTS: usize = 20;
    for _ in 0..ATTEMPTS {
        let is_on_edge = |pixel: i32| {
            let texels = (pixel as f32 + 0.5 - start) / length * TEXTURE_SIZE as f32;
            (texels - texels.round()).abs() < 1e-4
        };
        if !(start as i32..=(start + length) as i32).any(is_on_edge) {
            break;
        }
        length += 0.01;
    }
    length
}
