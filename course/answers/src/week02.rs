//! Week 2: spaces and the camera.

use given::{Camera, NEAR, Screen, Vec2, Vec3, View, World, vec2, vec3};

use crate::week01::line;

/// Works out a camera's axes and focal length, for a screen of this size.
pub fn view(camera: &Camera, width: usize, height: usize) -> View {
    let (sin_yaw, cos_yaw) = camera.yaw.sin_cos();
    let (sin_pitch, cos_pitch) = camera.pitch.sin_cos();
    let forward = vec3(cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch);
    let right = vec3(sin_yaw, -cos_yaw, 0.0);
    let up = right.cross(forward);
    let centre = vec2(width as f32, height as f32) / 2.0;
    let focal = centre.x / (camera.fov / 2.0).tan();
    View { eye: camera.eye, forward, right, up, focal, centre }
}

/// From world space to view space, where x is to the right of the eye, y is above it, and z is the depth.
pub fn to_view(view: &View, point: Vec3) -> Vec3 {
    let offset = point - view.eye;
    vec3(offset.dot(view.right), offset.dot(view.up), offset.dot(view.forward))
}

/// From view space to the screen, in pixels from its top left corner. The point is in front of the eye.
pub fn to_screen(view: &View, point: Vec3) -> Vec2 {
    let scale = view.focal / point.z;
    view.centre + vec2(point.x, -point.y) * scale
}

/// The direction from the eye through the centre of pixel `(x, y)`, in world space. It is scaled so that
/// `eye + ray * depth` has that depth.
pub fn pixel_ray(view: &View, x: usize, y: usize) -> Vec3 {
    let offset = (vec2(x as f32 + 0.5, y as f32 + 0.5) - view.centre) / view.focal;
    view.forward + view.right * offset.x - view.up * offset.y
}

/// The part of a line in view space whose depth is at least `NEAR`, with its ends in the same order. `None` if there
/// is no such part.
pub fn clip_line([a, b]: [Vec3; 2]) -> Option<[Vec3; 2]> {
    let crossing = || a + (b - a) * ((NEAR - a.z) / (b.z - a.z));
    match (a.z >= NEAR, b.z >= NEAR) {
        (true, true) => Some([a, b]),
        (true, false) => Some([a, crossing()]),
        (false, true) => Some([crossing(), b]),
        (false, false) => None,
    }
}

/// Draws the visible part of a line between two points of the world. A point at `(3.7, 8.2)` is in pixel `(3, 8)`.
pub fn draw_line(screen: &mut Screen, view: &View, ends: [Vec3; 2], colour: u8) {
    let in_view_space = ends.map(|end| to_view(view, end));
    let Some(visible) = clip_line(in_view_space) else { return };
    let on_screen = visible.map(|end| to_screen(view, end));
    let [from, to] = on_screen.map(|end| [end.x.floor() as i32, end.y.floor() as i32]);
    line(screen, from, to, colour);
}

/// Draws the twelve edges of the box between two opposite corners. Its sides are parallel to the world's axes.
pub fn draw_box(screen: &mut Screen, view: &View, low: Vec3, high: Vec3, colour: u8) {
    // Each bit of a corner's number chooses the low or the high side on one axis.
    let corner = |number: usize| {
        let x = if number & 1 == 0 { low.x } else { high.x };
        let y = if number & 2 == 0 { low.y } else { high.y };
        let z = if number & 4 == 0 { low.z } else { high.z };
        vec3(x, y, z)
    };
    for number in 0..8 {
        for bit in [1, 2, 4] {
            if number & bit == 0 {
                draw_line(screen, view, [corner(number), corner(number | bit)], colour);
            }
        }
    }
}

/// Given: the map as a wire frame, with a box on its lawn.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    const RED: u8 = 62;
    const DARK_SAND: u8 = 82;
    const SAND: u8 = 95;
    const GREEN: u8 = 122;
    const BLUE: u8 = 156;

    let view = view(camera, screen.width, screen.height);
    for sector in &world.sectors {
        for wall in &sector.walls {
            let bottom_edge = [wall.left.with_z(sector.floor), wall.right.with_z(sector.floor)];
            let top_edge = [wall.left.with_z(sector.ceiling), wall.right.with_z(sector.ceiling)];
            let left_edge = [bottom_edge[0], top_edge[0]];
            if wall.next.is_some() {
                draw_line(screen, &view, bottom_edge, BLUE);
            } else {
                draw_line(screen, &view, bottom_edge, GREEN);
                draw_line(screen, &view, left_edge, DARK_SAND);
                draw_line(screen, &view, top_edge, SAND);
            }
        }
    }
    draw_box(screen, &view, vec3(230.0, 110.0, 0.0), vec3(320.0, 200.0, 90.0), RED);
}
