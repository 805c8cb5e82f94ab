//! The checks of week 8: meshes.

use answers::week08 as answer;
use given::{Camera, Matrix, NEAR, Prop, Screen, Vec3, Vertex, View, World, vec3};

use crate::prelude::*;

functions! {
    week08;
    model_matrix: fn(&Prop) -> Matrix = week08::model_matrix,
    transform: fn(&Matrix, Vec3) -> Vec3 = week08::transform,
    faces_eye: fn([Vec3; 3], Vec3) -> bool = week08::faces_eye,
    clip_near: fn([Vertex; 3]) -> Vec<Vertex> = week08::clip_near,
    interpolate: fn([Vertex; 3], [f32; 3]) -> Vertex = week08::interpolate,
    draw_triangle: fn(&mut Screen, &World, &View, [Vertex; 3], usize) = week08::draw_triangle,
    draw_prop: fn(&mut Screen, &World, &View, &Prop, &[f32]) = week08::draw_prop,
    draw: fn(&mut Screen, &World, &Camera) = week08::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_model_matrix(marker, yours)?;
    check_transform(marker, yours)?;
    check_faces_eye(marker, yours)?;
    check_clip_near(marker, yours)?;
    check_interpolate(marker, yours)?;
    check_draw_triangle(marker, yours)?;
    check_draw_prop(marker, yours)?;
    check_draw(marker, yours)
}

/// The index of the mesh that is a box.
const BOX: usize = 2;

fn check_model_matrix(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (is_stretched, hint) in [
        (
            false,
            "Yaw takes the x axis to (cos, sin, 0) and the y axis to (-sin, cos, 0). The last vector is the position.",
        ),
        (true, "Scale comes before the turn, so each whole axis is multiplied by its own factor."),
    ] {
        marker.check("model_matrix", 100, hint, |random, _| {
            let prop = random.prop(is_stretched);
            case!(prop);
            same(&answer::model_matrix(&prop), &(yours.model_matrix)(&prop), 1e-3)
        })?;
    }
    Ok(())
}

fn check_transform(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Go x times the first vector, y times the second and z times the third, starting from the fourth.";
    marker.check("transform", 100, hint, |random, _| {
        let matrix: Matrix = std::array::from_fn(|_| random.vec3(5.0));
        let point = random.vec3(9.0);
        case!(matrix, point);
        same(&answer::transform(&matrix, point), &(yours.transform)(&matrix, point), 1e-3)
    })
}

fn check_faces_eye(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The normal is (b - a) cross (c - a). The front shows if that points towards the eye, as seen from a corner.";
    marker.check("faces_eye", 300, hint, |random, _| {
        let corners: [Vec3; 3] = std::array::from_fn(|_| random.vec3(50.0));
        let eye = random.vec3(50.0);
        case!(corners, eye);
        same(&answer::faces_eye(corners, eye), &(yours.faces_eye)(corners, eye), 0.0)
    })
}

fn check_clip_near(marker: &mut Marker, yours: &Functions) -> Verdict {
    const AHEAD: [f32; 2] = [NEAR + 0.2, 30.0];
    const TOO_NEAR: [f32; 2] = [-9.0, NEAR - 0.2];
    for (depth_ranges, hint) in [
        ([AHEAD, AHEAD, AHEAD], "A triangle that is wholly in front of the near plane stays as it is."),
        ([TOO_NEAR, TOO_NEAR, TOO_NEAR], "A triangle that is wholly nearer than `NEAR` leaves no vertices."),
        (
            [AHEAD, TOO_NEAR, TOO_NEAR],
            "Go round the three edges. Keep each vertex that is in front, and add one wherever an edge crosses z = NEAR.",
        ),
        (
            [AHEAD, AHEAD, TOO_NEAR],
            "Cutting off one corner leaves four vertices, in the order in which you meet them.",
        ),
    ] {
        marker.check("clip_near", 60, hint, |random, _| {
            let mut triangle = depth_ranges.map(|[near, far]| any_vertex(random, near, far));
            triangle.rotate_left(random.below(3));
            case!(triangle);
            same_polygon(answer::clip_near(triangle), (yours.clip_near)(triangle))
        })?;
    }
    Ok(())
}

/// The two polygons may start at different vertices.
fn same_polygon(expected: Vec<Vertex>, mut actual: Vec<Vertex>) -> Verdict {
    if let Some(first) = expected.first()
        && let Some(index) =
            actual.iter().position(|vertex| is_close(&first.position, &vertex.position, 0.01))
    {
        actual.rotate_left(index);
    }
    let positions =
        |polygon: &[Vertex]| -> Vec<Vec3> { polygon.iter().map(|vertex| vertex.position).collect() };
    same(&positions(&expected), &positions(&actual), 0.01)?;
    same(&expected, &actual, 0.01)
        .hint("The positions are right. A new vertex's `uv` and shade must go the same part of the way along its edge.")
}

fn check_interpolate(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Divide each weight by its vertex's depth, scale the three so that they add up to 1, and blend every field with those.";
    marker.check("interpolate", 200, hint, |random, _| {
        let triangle: [Vertex; 3] = std::array::from_fn(|_| any_vertex(random, NEAR, 200.0));
        let weights = random.weights();
        case!(weights, triangle);
        let expected = answer::interpolate(triangle, weights);
        let actual = (yours.interpolate)(triangle, weights);
        let affine_uv = triangle[0].uv * weights[0] + triangle[1].uv * weights[1] + triangle[2].uv * weights[2];
        let is_affine = is_close(&affine_uv, &actual.uv, 0.01);
        same(&expected, &actual, 0.01)
            .hint_if(is_affine, "This `uv` is affine: it uses the screen's weights as they are. Correct them for perspective first.")
    })
}

fn check_draw_triangle(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (least_depth, triangle_count, hint) in [
        (
            20.0,
            1,
            "Round `uv` down and wrap it, even if it is negative, and keep the shade within 31. Interpolate both at each pixel.",
        ),
        (
            -25.0,
            1,
            "This triangle crosses the near plane. Clip it, and draw a polygon of four vertices as two triangles.",
        ),
        (
            20.0,
            6,
            "These triangles overlap. Test each pixel's depth, so that the order of drawing does not matter.",
        ),
    ] {
        marker.check("draw_triangle", 12, hint, |random, world| {
            let mut expected = random.screen();
            let mut actual = expected.clone();
            let view = random.view_on(&expected, Vec3::default(), 1.0);
            for _ in 0..triangle_count {
                let nearest = any_vertex(random, least_depth, least_depth + 20.0);
                let triangle = [nearest, any_vertex(random, 20.0, 90.0), any_vertex(random, 20.0, 90.0)];
                let texture = random.below(9);
                case!(triangle, texture);
                answer::draw_triangle(&mut expected, world, &view, triangle, texture);
                (yours.draw_triangle)(&mut actual, world, &view, triangle, texture);
            }
            same_picture(&expected, &actual, 0)
        })?;
    }
    Ok(())
}

fn check_draw_prop(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (distance, hint) in [
        (
            90.0,
            "A corner's `uv` comes from its face, and its shade from its position's index. Take each position to world space and then to view space.",
        ),
        (
            0.0,
            "The camera is inside this prop, so every face is turned away from it. Leave out the faces that do not face the eye.",
        ),
    ] {
        marker.check("draw_prop", 8, hint, |random, world| {
            let screen = random.screen();
            let eye = random.vec3(100.0);
            let view = random.view_on(&screen, eye, 1.0);
            let mesh = if distance == 0.0 { BOX } else { random.below(3) };
            let scale = vec3(15.0, 15.0, 15.0) + random.scale() * 6.0;
            let position = eye + view.forward * distance;
            let prop = Prop { mesh, texture: random.below(9), scale, yaw: random.angle(), position };
            let shades: Vec<f32> =
                world.meshes[mesh].positions.iter().map(|_| random.float(0.0, 20.0)).collect();

            case!(prop, view);
            let expected =
                drawn_on(&screen, |screen| answer::draw_prop(screen, world, &view, &prop, &shades));
            let actual = drawn_on(&screen, |screen| (yours.draw_prop)(screen, world, &view, &prop, &shades));
            same_picture(&expected, &actual, 0)
        })?;
    }
    Ok(())
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    marker.check_draw([answer::draw, yours.draw], 0, GIVEN_DRAW, Random::near)
}

/// A vertex whose depth is from `near` to `far`.
fn any_vertex(random: &mut Random, near: f32, far: f32) -> Vertex {
    let position = random.vec2(40.0).with_z(random.float(near, far));
    Vertex { position, uv: random.vec2(70.0), shade: random.float(0.0, 36.0) }
}
