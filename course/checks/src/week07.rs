//! The checks of week 7: triangles.

use answers::week07 as answer;
use answers::week07::Point;
use given::{Camera, Screen, Vec2, World, vec2};

use crate::prelude::*;

functions! {
    week07;
    snap: fn(Vec2) -> Point = week07::snap,
    edge: fn(Point, Point, Point) -> i64 = week07::edge,
    is_top_left: fn(Point, Point) -> bool = week07::is_top_left,
    weights: fn([Point; 3], Point) -> Option<[f32; 3]> = week07::weights,
    rasterise: Rasterise = week07::rasterise,
    depth_at: fn([f32; 3], [f32; 3]) -> f32 = week07::depth_at,
    fill: fn(&mut Screen, [Vec2; 3], [f32; 3], u8) = week07::fill,
    draw: fn(&mut Screen, &World, &Camera) = week07::draw,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_snap(marker, yours)?;
    check_edge(marker, yours)?;
    check_is_top_left(marker, yours)?;
    check_weights(marker, yours)?;
    check_rasterise(marker, yours)?;
    check_depth_at(marker, yours)?;
    check_fill(marker, yours)?;
    check_draw(marker, yours)
}

/// The signature of `rasterise`.
type Rasterise = fn([usize; 2], [Vec2; 3], &mut dyn FnMut(usize, usize, [f32; 3]));

fn check_snap(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Multiply by 256, and round to the nearest. `as i64` alone rounds towards zero.";
    marker.check("snap", 100, hint, |random, _| {
        let position = (random.whole_vec2(-9000, 9000) + random.vec2(0.4)) / 256.0;
        case!(position);
        same(&answer::snap(position), &(yours.snap)(position), 0.0)
    })
}

fn check_edge(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (limit, hint) in [
        (20, "It is the 2D cross product of b - a and p - a."),
        (1 << 28, "Stay in `i64`. A float or an `i32` loses digits of products this large."),
    ] {
        marker.check("edge", 100, hint, |random, _| {
            let [a, b, p] = three_points(random, limit);
            case!(a, b, p);
            let expected = answer::edge(a, b, p);
            let actual = (yours.edge)(a, b, p);
            require(expected == actual, expected, || actual.to_string())
                .hint_if(-expected == actual, "The sign is backwards. Remember that y runs down.")
        })?;
    }
    Ok(())
}

fn check_is_top_left(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Going clockwise, a left edge runs up the screen, and a top edge is level and runs to the right.";
    marker.check("is_top_left", 200, hint, |random, _| {
        let a = any_point(random, 2);
        let b = any_point(random, 2);
        if a == b {
            return Ok(());
        }
        case!(a, b);
        same(&answer::is_top_left(a, b), &(yours.is_top_left)(a, b), 0.0)
    })
}

fn check_weights(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "A point is inside if it is on the inner side of all three edges.";
    marker.check("weights", 4000, hint, |random, _| {
        let corners @ [a, b, c] = three_points(random, 4);
        let p = any_point(random, 2);
        case!(corners, p);
        let expected = answer::weights(corners, p);
        let actual = (yours.weights)(corners, p);

        let area = answer::edge(a, b, c);
        let both_cover = expected.is_some() && actual.is_some();
        let is_on_edge = [answer::edge(a, b, p), answer::edge(b, c, p), answer::edge(c, a, p)].contains(&0);
        same(&expected, &actual, 1e-4)
            .hint_if(area == 0, "This triangle has no area, so it covers nothing.")
            .hint_if(both_cover, "The weights are wrong. A corner's weight is the edge function of the edge opposite it, over the whole triangle's.")
            .hint_if(is_on_edge, "This point is on an edge. Apply the top-left rule to each of the three edges, taken clockwise.")
            .hint_if(area < 0, "These corners run counter-clockwise. Such a triangle covers the same points, with the same weights.")
    })
}

fn check_rasterise(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (reach, hint) in [
        (
            9,
            "Test the centre of every pixel in the bounding box, its last row and column too. The centre of pixel x is x * 256 + 128.",
        ),
        (
            60,
            "This triangle is partly off the screen. Keep the bounding box within the screen, on all four sides.",
        ),
    ] {
        marker.check("rasterise", 150, hint, |random, _| {
            let size = [20 + random.below(9), 20 + random.below(9)];
            // Corners on quarter pixels put many pixel centres exactly on edges.
            let in_quarters = three_points(random, 4 * reach);
            let corners = in_quarters.map(|[x, y]| vec2(x as f32, y as f32) / 4.0 + vec2(10.0, 10.0));
            case!(size, corners);
            let expected = Visits::of(answer::rasterise, size, corners);
            let actual = Visits::of(yours.rasterise, size, corners);
            require(expected.pixels == actual.pixels, expected.describe(), || actual.describe())?;
            same(&expected.weights.last(), &actual.weights.last(), 1e-4)
                .hint("Pass on each pixel's own weights, in the order of the corners.")
        })?;
    }
    Ok(())
}

/// The pixels that a `rasterise` visits, in sorted order, and the weights of each.
struct Visits {
    pixels: Vec<[usize; 2]>,
    weights: Vec<[f32; 3]>,
}

impl Visits {
    fn of(rasterise: Rasterise, size: [usize; 2], corners: [Vec2; 3]) -> Self {
        let mut visits = Vec::new();
        rasterise(size, corners, &mut |x, y, weights| visits.push(([x, y], weights)));
        visits.sort_by_key(|&(pixel, _)| pixel);
        let (pixels, weights) = visits.into_iter().unzip();
        Self { pixels, weights }
    }

    fn describe(&self) -> String {
        format!("{} pixels: {:?}", self.pixels.len(), self.pixels)
    }
}

fn check_depth_at(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Depth is not linear on the screen, but 1 / depth is. Interpolate that, and invert the result.";
    marker.check("depth_at", 100, hint, |random, _| {
        let depths = three_depths(random);
        let weights = random.weights();
        case!(depths, weights);
        same(&answer::depth_at(depths, weights), &(yours.depth_at)(depths, weights), 0.01)
    })
}

fn check_fill(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint =
        "Draw a pixel only if its depth is less than `screen.depth(x, y)`, and store the new depth with it.";
    marker.check("fill", 10, hint, |random, _| {
        let mut expected = Screen::new(60, 41);
        let mut actual = expected.clone();
        for _ in 0..8 {
            let corners = std::array::from_fn(|_| vec2(30.0, 20.0) + random.vec2(40.0));
            let depths = three_depths(random);
            let colour = random.colour();
            answer::fill(&mut expected, corners, depths, colour);
            (yours.fill)(&mut actual, corners, depths, colour);
        }
        same_picture(&expected, &actual, 0)
    })
}

fn check_draw(marker: &mut Marker, yours: &Functions) -> Verdict {
    marker.check_draw([answer::draw, yours.draw], 0, GIVEN_DRAW, Random::near)
}

/// A point whose parts are within `limit` of 0.
fn any_point(random: &mut Random, limit: i32) -> Point {
    std::array::from_fn(|_| random.int(-limit, limit + 1).into())
}

fn three_points(random: &mut Random, limit: i32) -> [Point; 3] {
    std::array::from_fn(|_| any_point(random, limit))
}

fn three_depths(random: &mut Random) -> [f32; 3] {
    std::array::from_fn(|_| random.float(5.0, 400.0))
}
