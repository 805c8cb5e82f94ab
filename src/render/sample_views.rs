//! A few cameras that between them see most of a scene's colours.

use glam::{Vec2, Vec3};

use crate::map::{Map, WallNumber};
use crate::math::{Angle, Point};
use crate::scene::{Scene, ground};
use crate::view::Camera;

/// The most lights, and the most walls, that get cameras.
const MAX_PLACES: usize = 16;
/// The cameras at one place are turned this many degrees from the first.
const TURNS: [f32; 4] = [0.0, 90.0, 180.0, 270.0];

/// Cameras that look all round from the start, from some lights and from some sectors. With no map, some circle the props.
pub fn sample_cameras(scene: &Scene) -> Vec<Camera> {
    let start = scene.start();
    let mut places = vec![start];
    let lights: Vec<_> = scene.lights.iter().filter(|light| light.radius > 0.0).collect();
    for light in lights.iter().step_by(lights.len().div_ceil(MAX_PLACES).max(1)) {
        places.push(Camera::new(light.position, 0.0));
    }
    if let Some(map) = scene.map_with_sectors() {
        places.extend(places_by_walls(map));
    }

    let mut cameras = Vec::new();
    for place in places {
        cameras.extend(TURNS.map(|turn| Camera { yaw: place.yaw + turn, ..place }));
    }
    if !scene.has_sectors()
        && let Some([low, high]) = scene.bounds()
    {
        let centre = Vec3::from(low).midpoint(high.into());
        cameras.extend(TURNS.map(|turn| circled(scene.framing(&start, 4.0 / 3.0), centre, turn)));
    }
    cameras
}

/// Places to stand in front of walls. They are evenly spaced along all the walls, so a large sector gets more of them.
fn places_by_walls(map: &Map) -> Vec<Camera> {
    /// The distances from a wall that are tried, in map units.
    const DISTANCES: [f32; 2] = [64.0, 8.0];

    let sides = (0..2 * map.fixed_lines() as u32).map(WallNumber);
    let walls: Vec<WallNumber> = sides.filter(|&wall| map.side(wall).is_some()).collect();
    let total_length: f64 = walls.iter().map(|wall| f64::from(map.lengths[wall.line()])).sum();
    let spacing = total_length / MAX_PLACES as f64;

    let mut places = Vec::new();
    let mut length_to_go = spacing / 2.0;
    for wall in walls {
        length_to_go -= f64::from(map.lengths[wall.line()]);
        if length_to_go >= 0.0 {
            continue;
        }
        length_to_go = length_to_go.rem_euclid(spacing);
        let [left, right] = map.ends(wall).map(Point::to_vec2);
        let away = (left - right).perp().normalize_or_zero();
        let stand_at = |distance: &f32| {
            let place = Point::nearest(left.midpoint(right) + away * *distance);
            ground::standing_camera(map, place, Angle::ZERO)
        };
        places.extend(DISTANCES.iter().find_map(stand_at));
    }
    places
}

/// A camera that has gone some `degrees` counter-clockwise round a `centre`, and turned with it.
fn circled(camera: Camera, centre: Vec3, degrees: f32) -> Camera {
    let offset = Vec3::from(camera.position) - centre;
    let turned_offset = Vec2::from_angle(degrees.to_radians()).rotate(offset.truncate()).extend(offset.z);
    Camera { position: (centre + turned_offset).into(), yaw: camera.yaw + degrees, ..camera }
}
