//! The checks of week 2: spaces and the camera.

use answers::week02 as answer;
use given::{Camera, NEAR, Screen, Vec2, Vec3, View, World, vec2};

use crate::prelude::*;

functions! {
    week02;
    view: fn(&Camera, usize, usize) -> View = week02::view,
    to_view: fn(&View, Vec3) -> Vec3 = week02::to_view,
    to_screen: fn(&View, Vec3) -> Vec2 = week02::to_screen,
    pixel_ray: fn(&View, usize, usize) -> Vec3 = week02::pixel_ray,
    clip_line: fn([Vec3; 2]) -> Option<[Vec3; 2]> = week02::clip_line,
    draw_line: fn(&mut Screen, &View, [Vec3; 2], u8) = week02::draw_line,
    draw_box: fn(&mut Screen, &View, Vec3, Vec3, u8) = week02::draw_box,
    draw: fn(&mut Screen, &World, &Camera) = week02::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_view(marker, yours)?;
    check_to_view(marker, yours)?;
    check_to_screen(marker, yours)?;
    check_pixel_ray(marker, yours)?;
    check_clip_line(marker, yours)?;
    check_draw_line(marker, yours)?;
    check_draw_line_rounds_down(marker, yours)?;
    check_draw_box(marker, yours)?;
    check_draw(marker, yours)
}

fn check_view(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The eye is the camera's, and the centre is half the width and half the height, as floats.";
    for tilt in [0.0, 1.4] {
        marker.check("view", 100, hint, |random, _| {
            let eye = random.vec3(300.0);
            let width = 50 + random.below(400);
            let height = 50 + random.below(400);
            let camera = random.camera(eye, tilt);
            case!(camera, width, height);
            let expected = answer::view(&camera, width, height);
            let actual = (yours.view)(&camera, width, height);
            same_view(&expected, &actual, tilt == 0.0)
        })?;
    }
    Ok(())
}

fn same_view(expected: &View, actual: &View, is_level: bool) -> Verdict {
    same(&expected.forward, &actual.forward, 1e-4)
        .hint_if(is_level, "`forward` is wrong. Yaw 0 looks east, along x, and yaw turns counter-clockwise.")
        .hint("`forward` is wrong under pitch. Its z is the sine of the pitch, and its x and y shrink by the cosine.")?;

    let points_left = is_close(&-expected.right, &actual.right, 1e-4);
    same(&expected.right, &actual.right, 1e-4)
        .hint_if(
            points_left,
            "`right` points left, which mirrors the picture. When you look east, south is on your right.",
        )
        .hint("`right` is wrong. It is a level unit vector, whatever the pitch.")?;

    let points_down = is_close(&-expected.up, &actual.up, 1e-4);
    same(&expected.up, &actual.up, 1e-4)
        .hint_if(points_down, "`up` points down. The order of a cross product matters.")
        .hint("`up` must tilt with the camera, so that it is at right angles to `forward` and `right`.")?;

    same(&expected.focal, &actual.focal, 1e-3)
        .hint("`focal` is wrong. Half of the width goes with the tangent of half of the field of view.")?;
    same(expected, actual, 1e-3)
}

fn check_to_view(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Subtract the eye first. Then take the dot products with right, up and forward, in that order.";
    marker.check("to_view", 200, hint, |random, _| {
        let view = random.view(1.4);
        let point = random.vec3(500.0);
        case!(point, view);
        same(&answer::to_view(&view, point), &(yours.to_view)(&view, point), 0.01)
    })
}

fn check_to_screen(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Divide x and y by the depth, which is z and not the distance. Multiply by the focal length, and start from the centre.";
    marker.check("to_screen", 200, hint, |random, _| {
        let view = random.view(1.4);
        let point = random.vec2(200.0).with_z(random.float(NEAR, 400.0));
        case!(point, view.focal, view.centre);
        let expected = answer::to_screen(&view, point);
        let actual = (yours.to_screen)(&view, point);
        let is_flipped = is_close(&vec2(expected.x, 2.0 * view.centre.y - expected.y), &actual, 0.01);
        same(&expected, &actual, 0.01).hint_if(
            is_flipped,
            "The picture is upside down. In view space y runs up, but rows count downwards.",
        )
    })
}

fn check_pixel_ray(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Undo `to_screen` for a point at depth 1, and then go that far along right, up and forward. Rows count downwards.";
    marker.check("pixel_ray", 200, hint, |random, _| {
        let view = random.view(1.4);
        let x = random.below(100);
        let y = random.below(80);
        case!(x, y, view);
        let expected = answer::pixel_ray(&view, x, y);
        let actual = (yours.pixel_ray)(&view, x, y);
        let through_corner = expected - (view.right - view.up) * (0.5 / view.focal);
        let is_through_corner = is_close(&through_corner, &actual, 1e-4);
        let is_normalised = is_close(&expected.normalised(), &actual, 1e-4);
        same(&expected, &actual, 1e-4)
            .hint_if(
                is_through_corner,
                "This ray goes through the pixel's corner. Its centre is half a pixel further in x and in y.",
            )
            .hint_if(is_normalised, "Do not normalise the ray. Its part along `forward` must be 1.")
    })
}

fn check_clip_line(marker: &mut Marker, yours: &Functions) -> Verdict {
    const AHEAD: [f32; 2] = [NEAR + 0.1, 30.0];
    const TOO_NEAR: [f32; 2] = [-9.0, NEAR - 0.1];
    for (depth_ranges, hint) in [
        ([AHEAD, AHEAD], "A line that is wholly in front of the near plane stays as it is."),
        ([TOO_NEAR, TOO_NEAR], "A line whose ends are both nearer than `NEAR` gives `None`."),
        (
            [AHEAD, TOO_NEAR],
            "Move the second end along the line until its z is `NEAR`. Its x and y move too.",
        ),
        ([TOO_NEAR, AHEAD], "Here the first end is the one to move, and it must stay first."),
    ] {
        marker.check("clip_line", 60, hint, |random, _| {
            let ends = depth_ranges.map(|[near, far]| random.vec2(50.0).with_z(random.float(near, far)));
            case!(ends);
            same(&answer::clip_line(ends), &(yours.clip_line)(ends), 0.01)
        })?;
    }
    Ok(())
}

fn check_draw_line(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Take both ends to view space, clip there, and only then project them. Round each coordinate down.";
    marker.check("draw_line", 60, hint, |random, _| {
        let screen = random.screen();
        let eye = random.vec3(50.0);
        let view = random.view_on(&screen, eye, 1.0);
        let ends = [eye + random.vec3(60.0), eye + random.vec3(60.0)];
        let colour = random.colour();
        case!(ends, view);
        let expected = drawn_on(&screen, |screen| answer::draw_line(screen, &view, ends, colour));
        let actual = drawn_on(&screen, |screen| (yours.draw_line)(screen, &view, ends, colour));
        same_picture(&expected, &actual, 0)
    })
}

/// Each line is one point, near the top left corner of the screen.
fn check_draw_line_rounds_down(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Round each coordinate down with `floor`. `as i32` alone takes -0.5 to pixel 0, which is on the screen.";
    marker.check("draw_line", 100, hint, |random, _| {
        let view = random.view(1.0);
        let on_screen = random.whole_vec2(-2, 3) + vec2(0.5, 0.5) + random.vec2(0.3);
        let offset = (on_screen - view.centre) / view.focal;
        let ray = view.forward + view.right * offset.x - view.up * offset.y;
        let ends = [view.eye + ray * 100.0; 2];
        case!(on_screen);
        let screen = Screen::new(3, 3);
        let expected = drawn_on(&screen, |screen| answer::draw_line(screen, &view, ends, 1));
        let actual = drawn_on(&screen, |screen| (yours.draw_line)(screen, &view, ends, 1));
        same(&expected.pixels, &actual.pixels, 0.0)
    })
}

fn check_draw_box(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "A box has four edges along each of the three axes. An edge joins two corners that differ in one coordinate only.";
    marker.check("draw_box", 20, hint, |random, _| {
        let screen = random.screen();
        let eye = random.vec3(50.0);
        let view = random.view_on(&screen, eye, 1.0);
        let low = eye + view.forward * 110.0 - random.scale() * 8.0;
        let colour = random.colour();
        let high = low + random.scale() * 16.0;
        case!(low, high, view);
        let expected = drawn_on(&screen, |screen| answer::draw_box(screen, &view, low, high, colour));
        let actual = drawn_on(&screen, |screen| (yours.draw_box)(screen, &view, low, high, colour));
        same_picture(&expected, &actual, 0)
    })
}

/// Week 1 lets a line round a tie either way, and that decides which of two lines shows where they run together. So
/// only the shape of the wire frame is compared. Colours have been checked one line at a time.
fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    let start = marker.camera;
    marker.check("draw", 4, GIVEN_DRAW, |random, world| {
        let camera = random.near(&start);
        let screen = random.screen();
        case!(camera, screen.width, screen.height);
        let expected = drawn_on(&screen, |screen| answer::draw(screen, world, &camera));
        let actual = drawn_on(&screen, |screen| (yours.draw)(screen, world, &camera));
        same_picture(&in_one_colour(expected), &in_one_colour(actual), 0)
    })
}

fn in_one_colour(mut screen: Screen) -> Screen {
    for pixel in &mut screen.pixels {
        if *pixel != 0 {
            *pixel = 1;
        }
    }
    screen
}
