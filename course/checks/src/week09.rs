//! The checks of week 9: light, and the old arithmetic.

use std::f32::consts::TAU;
use std::ops::Range;

use answers::week09 as answer;
use given::{Camera, Mesh, Prop, Screen, Vec3, World, vec3};

use crate::prelude::*;

functions! {
    week09;
    inv_sqrt: fn(f32, u32, u32) -> f32 = week09::inv_sqrt,
    worst_error: fn(u32, u32) -> f32 = week09::worst_error,
    best_magic: fn(Range<u32>, u32) -> u32 = week09::best_magic,
    normalise: fn(Vec3) -> Vec3 = week09::normalise,
    vertex_normals: fn(&Mesh) -> Vec<Vec3> = week09::vertex_normals,
    normal_to_world: fn(&Prop, Vec3) -> Vec3 = week09::normal_to_world,
    lambert: fn(Vec3, Vec3) -> f32 = week09::lambert,
    draw_lit_prop: fn(&mut Screen, &World, &Camera, &Prop) = week09::draw_lit_prop,
    sine_table: fn(usize) -> Vec<i32> = week09::sine_table,
    point_to_dist: fn(&[i32], &[usize], i32, i32) -> i32 = week09::point_to_dist,
    draw: fn(&mut Screen, &World, &Camera) = week09::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_inv_sqrt(marker, yours)?;
    check_worst_error(marker, yours)?;
    check_best_magic(marker, yours)?;
    check_normalise(marker, yours)?;
    check_vertex_normals(marker, yours)?;
    check_normal_to_world(marker, yours)?;
    check_lambert(marker, yours)?;
    check_draw_lit_prop(marker, yours)?;
    check_sine_table(marker, yours)?;
    check_point_to_dist(marker, yours)?;
    check_draw(marker, yours)
}

/// The index of the mesh that is a ring.
const RING: usize = 1;
/// The index of a texture of plain checks.
const CHECKS: usize = 6;

fn check_inv_sqrt(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (step_counts, hint) in [
        (
            0..1,
            "The first guess has the bits `magic - (x.to_bits() >> 1)`. Use the constant that you are given.",
        ),
        (
            1..4,
            "Each of Newton's steps multiplies y by 1.5 - 0.5 * x * y * y. Take as many as you are asked for.",
        ),
    ] {
        marker.check("inv_sqrt", 200, hint, |random, _| {
            let x = random.float(-9.0, 9.0).exp();
            let magic = any_magic(random, 0x40_0000);
            let steps = random.int(step_counts.start, step_counts.end) as u32;
            case!(x, magic, steps);
            let expected = answer::inv_sqrt(x, magic, steps);
            let actual = (yours.inv_sqrt)(x, magic, steps);
            require((actual / expected - 1.0).abs() < 1e-5, expected, || actual.to_string())
        })?;
    }
    Ok(())
}

fn check_worst_error(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The relative error is the size of `inv_sqrt(x) * sqrt(x) - 1`. It can be too low as well as too high, so take its absolute value.";
    marker.check("worst_error", 30, hint, |random, _| {
        let magic = any_magic(random, 0x10_0000);
        let steps = random.below(2) as u32;
        case!(magic, steps);
        let expected = answer::worst_error(magic, steps);
        let actual = (yours.worst_error)(magic, steps);
        require((actual / expected - 1.0).abs() < 0.01, expected, || actual.to_string())
    })
}

fn check_best_magic(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Compare the errors at two places within the range, and drop the part beyond the worse one. The best constant depends on the range and the steps.";
    marker.check("best_magic", 12, hint, |random, _| {
        let middle = any_magic(random, 0x4_0000);
        let range = middle - 0x3_0000..middle + 0x3_0000;
        let steps = random.below(2) as u32;
        case!(range, steps);
        let expected = answer::best_magic(range.clone(), steps);
        let actual = (yours.best_magic)(range.clone(), steps);
        let is_as_good = (range.start..=range.end).contains(&actual)
            && answer::worst_error(actual, steps) < answer::worst_error(expected, steps) * 1.002;
        require(is_as_good, format!("about {expected:#x}"), || format!("{actual:#x}"))
    })
}

fn check_normalise(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Multiply the vector by `inv_sqrt` of its squared length, with `MAGIC` and one step.";
    marker.check("normalise", 100, hint, |random, _| {
        let vector = random.vec3(50.0);
        case!(vector);
        same(&answer::normalise(vector), &(yours.normalise)(vector), 1e-5)
    })
}

fn check_vertex_normals(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Add each face's cross product to its three corners as it is, since its length is twice the area. Normalise only the sums.";
    marker.check("vertex_normals", 6, hint, |random, world| {
        let mut mesh = world.meshes[RING].clone();
        for position in &mut mesh.positions {
            *position = *position * 30.0 + random.vec3(1.5);
        }
        let expected_normals = answer::vertex_normals(&mesh);
        let actual_normals = (yours.vertex_normals)(&mesh);
        same(&expected_normals.len(), &actual_normals.len(), 0.0)
            .hint("Return one normal for each position, and not one for each face.")?;

        for (expected, actual) in expected_normals.into_iter().zip(actual_normals) {
            let points_inwards = is_close(&-expected, &actual, 0.005);
            same(&expected, &actual, 0.005).hint_if(
                points_inwards,
                "This normal points inwards. The order of a cross product matters.",
            )?;
        }
        Ok(())
    })
}

fn check_normal_to_world(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (is_stretched, hint) in [
        (
            false,
            "Turn the normal by the prop's yaw, and normalise it. A direction is not moved by the position.",
        ),
        (
            true,
            "This prop is stretched. A normal is divided by the scale on each axis, where a point is multiplied.",
        ),
    ] {
        marker.check("normal_to_world", 100, hint, |random, _| {
            let normal = random.vec3(1.0).normalised();
            let prop = random.prop(is_stretched);
            case!(normal, prop);
            same(&answer::normal_to_world(&prop, normal), &(yours.normal_to_world)(&prop, normal), 0.005)
        })?;
    }
    Ok(())
}

fn check_lambert(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The light is AMBIENT + (1 - AMBIENT) * cosine, and the shade is 31 * (1 - light).";
    marker.check("lambert", 200, hint, |random, _| {
        let normal = random.vec3(1.0).normalised();
        let sun = random.vec3(1.0).normalised();
        case!(normal, sun);
        let faces_away = normal.dot(sun) < 0.0;
        let is_right_if_turned =
            is_close(&answer::lambert(-normal, sun), &(yours.lambert)(-normal, sun), 0.01);
        same(&answer::lambert(normal, sun), &(yours.lambert)(normal, sun), 0.01).hint_if(
            faces_away && is_right_if_turned,
            "This surface faces away from the sun. A negative cosine counts as 0.",
        )
    })
}

fn check_draw_lit_prop(marker: &mut Marker, yours: &Functions) -> Verdict {
    let start = marker.camera;
    let hint =
        "Give each position the shade of its normal in world space, and pass those shades to `draw_prop`.";
    marker.check("draw_lit_prop", 6, hint, |random, world| {
        let camera = random.near(&start);
        let scale = vec3(15.0, 15.0, 15.0) + random.scale() * 9.0;
        let position = vec3(270.0, 240.0, 30.0);
        let prop = Prop { mesh: random.below(3), texture: CHECKS, scale, yaw: random.angle(), position };
        let screen = random.screen();
        case!(prop, camera);
        let expected = drawn_on(&screen, |screen| answer::draw_lit_prop(screen, world, &camera, &prop));
        let actual = drawn_on(&screen, |screen| (yours.draw_lit_prop)(screen, world, &camera, &prop));
        same_picture(&expected, &actual, 1)
    })
}

fn check_sine_table(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Entry i is the sine of (i + 0.5) / size of a turn, times 65,536. The half keeps every entry from being zero.";
    marker.check("sine_table", 20, hint, |random, _| {
        let size = 4 + random.below(60);
        case!(size);
        same(&answer::sine_table(size), &(yours.sine_table)(size), 1.0)
    })
}

fn check_point_to_dist(marker: &mut Marker, yours: &Functions) -> Verdict {
    // It is just under one unit in Q16.16, so that the sides have fractions.
    const STRIDE: i32 = 65_521;
    let true_sines = answer::sine_table(8192);
    let arctangents = arctangent_table();
    for (sides, sine_percentage, hint) in [
        (
            0..100,
            100,
            "Order the two sides. The short one over the long one gives the angle, and the long one over its cosine gives the length. Divide in `i64`.",
        ),
        (-100..100, 100, "dx and dy can be negative. Use their absolute values."),
        (-20_000..20_000, 100, "These sides are long. Shift in `i64`, so that nothing overflows."),
        (0..1, 100, "The length of (0, 0) is 0. Do not divide by zero."),
        (
            -100..100,
            110,
            "Every sine in this table is a tenth too large, so the result should shrink. Use the tables, and no square root.",
        ),
    ] {
        let sines: Vec<i32> = true_sines.iter().map(|sine| sine * sine_percentage / 100).collect();
        marker.check("point_to_dist", 100, hint, |random, _| {
            let dx = random.int(sides.start, sides.end) * STRIDE;
            let dy = random.int(sides.start, sides.end) * STRIDE;
            case!(dx, dy);
            let expected = answer::point_to_dist(&sines, &arctangents, dx, dy);
            let actual = (yours.point_to_dist)(&sines, &arctangents, dx, dy);
            same(&expected, &actual, f64::from(expected) * 0.001)
        })?;
    }
    Ok(())
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    marker.check_draw([answer::draw, yours.draw], 1, GIVEN_DRAW, Random::near)
}

/// The table that `point_to_dist` is given.
fn arctangent_table() -> Vec<usize> {
    let mut table = Vec::new();
    for index in 0..=2048u16 {
        let angle = (f32::from(index) / 2048.0).atan();
        table.push((angle / TAU * 8192.0) as usize);
    }
    table
}

/// A constant within `spread` of Quake's.
fn any_magic(random: &mut Random, spread: i32) -> u32 {
    answer::MAGIC.wrapping_add_signed(random.int(-spread, spread))
}
