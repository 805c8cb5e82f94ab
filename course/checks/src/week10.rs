//! The checks of week 10: culling.

use answers::week10 as answer;
use given::{Camera, Plane, Prop, Screen, Sphere, Vec3, View, World};

use crate::prelude::*;

functions! {
    week10;
    bounding_sphere: fn(&[Vec3]) -> Sphere = week10::bounding_sphere,
    place: fn(Sphere, &Prop) -> Sphere = week10::place,
    merge: fn(Sphere, Sphere) -> Sphere = week10::merge,
    frustum: fn(&View) -> [Plane; 5] = week10::frustum,
    is_outside: fn(&[Plane], Sphere) -> bool = week10::is_outside,
    cull: fn(&[Plane], &[Sphere], &mut usize) -> Vec<usize> = week10::cull,
    draw: fn(&mut Screen, &World, &Camera) = week10::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_bounding_sphere(marker, yours)?;
    check_place(marker, yours)?;
    check_merge(marker, yours)?;
    check_frustum(marker, yours)?;
    check_is_outside(marker, yours)?;
    check_cull(marker, yours)?;
    check_draw(marker, yours)
}

/// The index of the near plane among those of the frustum.
const NEAR_PLANE: usize = 4;

fn check_bounding_sphere(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "The radius is the distance from the centre to the farthest point.";
    marker.check("bounding_sphere", 100, hint, |random, _| {
        let middle = random.vec3(100.0);
        let count = 1 + random.below(6);
        let points: Vec<Vec3> = (0..count).map(|_| middle + random.vec3(20.0)).collect();
        case!(points);
        let expected = answer::bounding_sphere(&points);
        let actual = (yours.bounding_sphere)(&points);
        same(&expected.centre, &actual.centre, 0.01)
            .hint("On each axis, the centre is halfway between the least and the greatest coordinate. Start those from a point, and not from 0.")?;
        same(&expected, &actual, 0.01)
    })
}

fn check_place(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Transform the centre by the model matrix, and multiply the radius by the largest of the three scale factors.";
    marker.check("place", 100, hint, |random, _| {
        let prop = random.prop(true);
        let sphere = any_sphere(random, 20.0, 20.0);
        case!(sphere, prop);
        same(&answer::place(sphere, &prop), &(yours.place)(sphere, &prop), 0.01)
    })
}

fn check_merge(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (spread, largest_radius, hint) in [
        (
            100.0,
            3.0,
            "The new diameter runs through both centres, from the far side of one sphere to the far side of the other.",
        ),
        (9.0, 40.0, "One of these spheres may already hold the other. The larger one is then the result."),
    ] {
        marker.check("merge", 100, hint, |random, _| {
            let a = any_sphere(random, spread, largest_radius);
            let b = any_sphere(random, spread, largest_radius);
            case!(a, b);
            same(&answer::merge(a, b), &(yours.merge)(a, b), 0.01)
        })?;
    }

    let hint = "These are the same sphere, so their centres are no distance apart. Do not divide by that.";
    marker.check("merge", 5, hint, |random, _| {
        let sphere = any_sphere(random, 50.0, 50.0);
        case!(sphere);
        same(&sphere, &(yours.merge)(sphere, sphere), 0.01)
    })
}

fn check_frustum(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "A side plane holds the eye and one edge of the screen. Its normal leans forward by half the screen's size over the focal length.";
    marker.check("frustum", 100, hint, |random, _| {
        let view = random.view(1.4);
        case!(view);
        let expected = answer::frustum(&view);
        let actual = (yours.frustum)(&view);
        for index in 0..expected.len() {
            same_normal(expected[index].normal, actual[index].normal)?;
            same(&expected[index], &actual[index], 0.01)
                .hint_if(index == NEAR_PLANE, "The near plane is `NEAR` in front of the eye.")
                .hint("The offset is wrong. The eye is on this plane, so its signed distance must be 0.")?;
        }
        Ok(())
    })
}

fn same_normal(expected: Vec3, actual: Vec3) -> Verdict {
    let has_direction = is_close(&expected, &actual.normalised(), 1e-4);
    let points_out = is_close(&-expected, &actual, 1e-4);
    same(&expected, &actual, 1e-4)
        .hint_if(
            has_direction,
            "A normal must be a unit vector, or distances from the plane cannot be compared with a radius.",
        )
        .hint_if(points_out, "This normal points out of the frustum. All five point in.")
}

fn check_is_outside(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (plane_counts, largest_radius, hint) in [
        (1..2, 3.0, "A sphere is outside if its centre's signed distance is less than minus its own radius."),
        (1..2, 200.0, "This holds for a radius of any size."),
        (0..8, 30.0, "Test every plane that you are given. One is enough to reject a sphere."),
    ] {
        marker.check("is_outside", 400, hint, |random, _| {
            let radius = largest_radius * random.float(0.02, 1.0);
            let sphere = Sphere { centre: random.vec3(200.0), radius };
            let plane_count = random.int(plane_counts.start, plane_counts.end);
            let mut planes = Vec::new();
            for _ in 0..plane_count {
                // The centre is so many radii inside the plane. That is never near -1, where rounding would decide.
                let normal = random.vec3(1.0).normalised();
                let radii = random.int(-8, 8 * plane_count) as f32 / 4.0 + 0.125;
                planes.push(Plane { normal, offset: radii * radius - normal.dot(sphere.centre) });
            }
            case!(sphere, planes);
            same(&answer::is_outside(&planes, sphere), &(yours.is_outside)(&planes, sphere), 0.0)
        })?;
    }
    Ok(())
}

fn check_cull(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Return indices into the whole list, and do not forget a last run of fewer than eight.";
    marker.check("cull", 40, hint, |random, _| {
        let planes = answer::frustum(&random.view(0.5));
        let spheres = spheres_in_runs(random);
        case!(spheres.len());
        let mut expected_tests = 0;
        let mut tests = 0;
        let expected = answer::cull(&planes, &spheres, &mut expected_tests);
        let actual = (yours.cull)(&planes, &spheres, &mut tests);
        same(&expected, &actual, 0.0)?;

        // Merging in another order gives a slightly different sphere. The margin below allows for that in two runs.
        if spheres.chunks(8).filter(|run| is_borderline(&planes, run)).count() > 2 {
            return Ok(());
        }
        let is_about_right = tests.abs_diff(expected_tests) <= 16 && tests >= spheres.len() / 8;
        require(is_about_right, format!("about {expected_tests} tests"), || format!("{tests} tests"))
            .hint("The spheres are right, but the number of tests is not. Test each run's merged sphere first, and count every test.")
    })
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    marker.check_draw([answer::draw, yours.draw], 1, GIVEN_DRAW, Random::near)
}

fn any_sphere(random: &mut Random, spread: f32, largest_radius: f32) -> Sphere {
    Sphere { centre: random.vec3(spread), radius: random.float(0.1, largest_radius) }
}

/// Spheres that stand together in runs of eight.
fn spheres_in_runs(random: &mut Random) -> Vec<Sphere> {
    let mut spheres = Vec::new();
    let mut middle = Vec3::default();
    for index in 0..60 + random.below(40) {
        if index % 8 == 0 {
            middle = random.vec2(900.0).with_z(0.0);
        }
        spheres.push(Sphere { centre: middle + random.vec3(30.0), radius: random.float(1.0, 20.0) });
    }
    spheres
}

/// Whether the order in which a run is merged could decide if it is outside.
fn is_borderline(planes: &[Plane], run: &[Sphere]) -> bool {
    let merged = run.iter().copied().fold(run[0], answer::merge);
    let is_outside_at =
        |scale: f32| answer::is_outside(planes, Sphere { radius: merged.radius * scale, ..merged });
    is_outside_at(0.6) != is_outside_at(1.4)
}
