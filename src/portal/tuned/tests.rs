//! Compares the portal traversal with brute force, which sorts every line along every ray.

use glam::{DVec2, I64Vec2, Vec2};

use super::traversal::PortalTraversal;
use crate::map::{Line, Map, MapData, Polyobject, Pose, WallNumber};
use crate::math::tuned::SimdLevel;
use crate::math::{Angle, Point};
use crate::portal::rays::{ProjectedWall, Rays};
use crate::view::{Camera, CameraView, Tilt};

const WIDTH: usize = 61;

/// Outlines with islands on a coarse lattice, so that lines share ends, touch, overlap and cross.
fn random_lines(random: &mut fastrand::Rng, unit: f32, most_outlines: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    let size = random.i32(4..40);
    for _ in 0..random.usize(1..=most_outlines) {
        let radius = random.i32(1..=size);
        let centre_x = random.i32(-size..=size);
        let centre_y = random.i32(-size..=size);
        let mut corners = Vec::new();
        for _ in 0..6 {
            let x = centre_x + random.i32(-radius..=radius);
            let y = centre_y + random.i32(-radius..=radius);
            corners.push(Point::nearest(Vec2::new(x as f32, y as f32) * unit));
        }
        let corners = &corners[..random.usize(2..=6)];
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            if random.u8(..) > 20 {
                lines.push(Line { ends: [from, to], is_portal: random.bool(), ..Line::default() });
            }
        }
    }
    lines
}

/// A wall that a ray meets.
struct WallHit {
    wall: WallNumber,
    /// The numerators of 1 / depth, in the ray's column and in the next.
    numerators: [i128; 2],
    determinant: i128,
}

/// The walls that the ray of column `x` meets, from near to far.
fn by_brute_force(map: &Map, rays: &Rays, x: usize) -> Vec<WallNumber> {
    let cross =
        |a: I64Vec2, b: I64Vec2| i128::from(a.x) * i128::from(b.y) - i128::from(a.y) * i128::from(b.x);
    let mut hits = Vec::new();
    for wall in (0..2 * map.lines.len() as u32).map(WallNumber) {
        let [a, b] = map.regions.ends(wall).map(|end| end - rays.eye);
        if cross(b, a) > 0 && cross(rays.at(x), a) >= 0 && cross(rays.at(x), b) < 0 {
            let numerators = [cross(rays.at(x), a - b), cross(rays.at(x + 1), a - b)];
            hits.push(WallHit { wall, numerators, determinant: cross(b, a) });
        }
    }

    // The sorts are stable, so walls at equal depths stay in the order of their ranks.
    hits.sort_by_key(|hit| ProjectedWall::new(map, rays, hit.wall).map(|wall| wall.rank));
    hits.sort_by(|first, second| {
        let first_products = first.numerators.map(|numerator| numerator * second.determinant);
        let second_products = second.numerators.map(|numerator| numerator * first.determinant);
        second_products.cmp(&first_products)
    });
    hits.into_iter().map(|hit| hit.wall).collect()
}

/// For each column, the walls that the traversal gives, in order.
fn by_walking(map: &Map, rays: &Rays, strip_width: usize) -> Vec<Vec<WallNumber>> {
    let mut traversal = PortalTraversal::default();
    let mut met = vec![Vec::new(); WIDTH];
    for start in (0..WIDTH).step_by(strip_width) {
        traversal.start(SimdLevel::best(), map, rays, start..WIDTH.min(start + strip_width));
        while let Some((wall, columns)) = traversal.next_run() {
            for x in columns.clone() {
                met[x].push(traversal.wall(wall).id);
            }
            traversal.visit_behind(SimdLevel::best(), map, rays, wall, columns);
        }
    }
    met
}

/// Compares the two from a random camera, and returns the number of crossings.
fn compare(map: &Map, random: &mut fastrand::Rng, unit: f32, seed: u64) -> usize {
    // Whole coordinates and multiples of 45° put the eye on lines and send rays through vertices.
    let mut coordinate = || {
        let whole = random.i32(-40..=40) as f32;
        let fraction = if random.bool() { random.f32() } else { 0.0 };
        (whole + fraction) * unit
    };
    let mut camera = Camera::new([coordinate(), coordinate(), 0.0], random.f32() * 360.0);
    if random.bool() {
        camera.yaw = f32::from(random.u8(..8)) * 45.0;
    }
    camera.fov = [1.0, 90.0, 90.0, 175.0][random.usize(..4)];
    let rays = Rays::new(map, &CameraView::new(&camera, WIDTH, 1, Tilt::Shear, &Default::default()));
    let expected: Vec<_> = (0..WIDTH).map(|x| by_brute_force(map, &rays, x)).collect();
    for strip_width in [WIDTH, 7] {
        assert_eq!(by_walking(map, &rays, strip_width), expected, "seed {seed}, {camera:?}");
    }
    expected.iter().map(Vec::len).sum()
}

#[test]
fn every_column_meets_every_wall_in_order() {
    let mut crossings = 0;
    for seed in 0..1500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let unit = [0.25, 16.0, 400.0][seed as usize % 3];
        let map = Map::new(MapData { lines: random_lines(&mut random, unit, 13), ..MapData::default() });
        for _ in 0..6 {
            crossings += compare(&map, &mut random, unit, seed);
        }
    }
    assert!(crossings > 500_000, "only {crossings} crossings were compared");
}

#[test]
fn the_order_is_right_while_polyobjects_move_through_the_map_and_each_other() {
    let mut crossings = 0;
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let unit = [0.25, 16.0, 200.0][seed as usize % 3];
        let mut data = MapData { lines: random_lines(&mut random, unit, 13), ..MapData::default() };
        for _ in 0..3 {
            let first = data.lines.len();
            data.lines.extend(random_lines(&mut random, unit, 2));
            data.polyobjects.push(Polyobject::new(&data.lines, first..data.lines.len(), DVec2::ZERO));
        }
        let mut map = Map::new(data);
        for frame in 0..30 {
            // Whole steps and quarter turns lay moving lines exactly on fixed ones.
            let shift =
                DVec2::new(random.i32(-20..=20).into(), random.i32(-20..=20).into()) * f64::from(unit);
            let turn = if random.bool() { random.f32() * 360.0 } else { f32::from(random.u8(..4)) * 90.0 };
            map.set_pose(frame % 3, Pose { turn: Angle::from_degrees(turn), shift });
            crossings += compare(&map, &mut random, unit, seed);
        }
    }
    assert!(crossings > 500_000, "only {crossings} crossings were compared");
}
