//! Week 2: spaces and the camera.

use given::{Camera, NEAR, Screen, Vec2, Vec3, View, World, vec2, vec3};

use crate::week01::line;

/// Works out a camera's axes and focal length, for a screen of this size.
pub fn view(camera: &Camera, width: usize, height: usize) -> View {
    let (sin_yaw, cos_yaw) = camera.yaw.sin_cos();
    let (sin_pitch, cos_pitch) = camera.pitch.sin_cos();
    let forward = vec3(cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch);
    let right = vec3(sin_yaw, -cos_yaw, 0.0);
    let up = vec3(-cos_yaw * sin_pitch, -sin_yaw * sin_pitch, cos_pitch);
    let centre = vec2(width as f32, height as f32) / 2.0;
    let focal = centre.x * (camera.fov / 2.0).cos() / (camera.fov / 2.0).sin();
    View { eye: camera.eye, forward, right, up, focal, centre }
}

/// From world space to view space, where x is to the right of the eye, y is above it, and z is the depth.
pub fn to_view(view: &View, point: Vec3) -> Vec3 {
    let offset = point - view.eye;
    vec3(offset.dot(view.right), offset.dot(view.up), offset.dot(view.forward))
}

/// From view space to the screen, in pixels from its top left corner. The point is in front of the eye.
pub fn to_screen(view: &View, point: Vec3) -> Vec2 {
    vec2(view.centre.x + point.x * view.focal / point.z, view.centre.y - point.y * view.focal / point.z)
}

/// The direction from the eye through the centre of pixel `(x, y)`, in world space. It is scaled so that
/// `eye + ray * depth` has that depth.
pub fn pixel_ray(view: &View, x: usize, y: usize) -> Vec3 {
    let across = x as f32 + 0.5 - view.centre.x;
    let above = view.centre.y - y as f32 - 0.5;
    (view.forward * view.focal + view.right * across + view.up * above) / view.focal
}

/// The part of a line in view space whose depth is at least `NEAR`, with its ends in the same order. `None` if there
/// is no such part.
pub fn clip_line([a, b]: [Vec3; 2]) -> Option<[Vec3; 2]> {
    let part = (NEAR - a.z) / (b.z - a.z);
    let crossing = || (a * (1.0 - part) + b * part).xy().with_z(NEAR);
    match (a.z >= NEAR, b.z >= NEAR) {
        (true, true) => Some([a, b]),
        (true, false) => Some([a, crossing()]),
        (false, true) => Some([crossing(), b]),
        (false, false) => None,
    }
}

/// Draws the visible part of a line between two points of the world. A point at `(3.7, 8.2)` is in pixel `(3, 8)`.
pub fn draw_line(screen: &mut Screen, view: &View, ends: [Vec3; 2], colour: u8) {
    if let Some(ends) = clip_line(ends.map(|end| to_view(view, end))) {
        let [from, to] =
            ends.map(|end| to_screen(view, end)).map(|at| [at.x.floor() as i32, at.y.floor() as i32]);
        line(screen, from, to, colour);
    }
}

/// Draws the twelve edges of the box between two opposite corners. Its sides are parallel to the world's axes.
pub fn draw_box(screen: &mut Screen, view: &View, low: Vec3, high: Vec3, colour: u8) {
    // Each bit of a corner's number chooses the low or the high side on one axis.
    let corner = |number: usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| if number >> axis & 1 == 0 { low[axis] } else { high[axis] });
        vec3(x, y, z)
    };
    for number in 0..8 {
        for bit in [1, 2, 4].into_iter().filter(|bit| number & bit == 0) {
            draw_line(screen, view, [corner(number | bit), corner(number)], colour);
        }
    }
}

/// Given: the map as a wire frame, with a box on its lawn.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    for sector in &world.sectors {
        for wall in &sector.walls {
            let foot = wall.left.with_z(sector.floor);
            draw_line(
                screen,
                &view,
                [foot, wall.right.with_z(sector.floor)],
                if wall.next.is_some() { 156 } else { 122 },
            );
            if wall.next.is_none() {
                draw_line(screen, &view, [foot, wall.left.with_z(sector.ceiling)], 82);
                draw_line(screen, &view, [wall.left, wall.right].map(|end| end.with_z(sector.ceiling)), 95);
            }
        }
    }
    draw_box(screen, &view, vec3(230.0, 110.0, 0.0), vec3(320.0, 200.0, 90.0), 62);
}
