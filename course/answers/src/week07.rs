//! Week 7: triangles.

use given::{Camera, NEAR, Screen, Vec2, World, vec3};

use crate::week02::{to_screen, to_view, view};

/// A point of the screen in 256ths of a pixel. Y runs down.
pub type Point = [i64; 2];

/// Rounds a position in pixels to the nearest 256th.
pub fn snap(position: Vec2) -> Point {
    [position.x, position.y].map(|part| (part * 256.0).round() as i64)
}

/// The edge function: twice the signed area of the triangle `a`, `b`, `p`. It is positive if those run clockwise on
/// the screen, which means that `p` is to the right of the way from `a` to `b`.
pub fn edge(a: Point, b: Point, p: Point) -> i64 {
    (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
}

/// Whether the edge from `a` to `b` of a clockwise triangle is a top edge or a left edge.
pub fn is_top_left(a: Point, b: Point) -> bool {
    b[1] < a[1] || (b[1] == a[1] && b[0] > a[0])
}

/// The barycentric weights of a point, one for each corner in the order given, or `None` if the triangle does not
/// cover it. The corners can run either way round. A point on an edge is covered only if that is a top or a left edge.
/// A triangle with no area covers nothing.
pub fn weights(corners: [Point; 3], p: Point) -> Option<[f32; 3]> {
    let area = edge(corners[0], corners[1], corners[2]);
    if area == 0 {
        return None;
    }
    let mut weights = [0.0; 3];
    for (corner, weight) in weights.iter_mut().enumerate() {
        // A corner's weight comes from the edge opposite it, taken in the clockwise direction.
        let opposite = [corners[(corner + 1) % 3], corners[(corner + 2) % 3]];
        let [a, b] = if area > 0 { opposite } else { [opposite[1], opposite[0]] };
        let side = edge(a, b, p);
        if side < 0 || (side == 0 && !is_top_left(a, b)) {
            return None;
        }
        *weight = side as f32 / area.abs() as f32;
    }
    Some(weights)
}

/// Calls `visit(x, y, weights)` once for each pixel of a screen of `size` whose centre the snapped triangle covers.
/// The corners are in pixels, and can be far outside the screen.
pub fn rasterise(size: [usize; 2], corners: [Vec2; 3], visit: &mut dyn FnMut(usize, usize, [f32; 3])) {
    let corners = corners.map(snap);
    let bounds_on = |axis: usize| {
        let [a, b, c] = corners.map(|corner| corner[axis] >> 8);
        let start = a.min(b).min(c);
        let end = a.max(b).max(c) + 1;
        start.max(0)..end.min(size[axis] as i64)
    };
    let columns = bounds_on(0);
    let rows = bounds_on(1);
    for y in rows {
        for x in columns.clone() {
            let centre = [x * 256 + 128, y * 256 + 128];
            if let Some(weights) = weights(corners, centre) {
                visit(x as usize, y as usize, weights);
            }
        }
    }
}

/// The depth at a pixel, from the depths of the three corners and the pixel's weights.
pub fn depth_at(depths: [f32; 3], weights: [f32; 3]) -> f32 {
    let inverse_depth = weights[0] / depths[0] + weights[1] / depths[1] + weights[2] / depths[2];
    1.0 / inverse_depth
}

/// Fills a triangle with one colour, at the pixels where it is nearer than what the screen already shows.
pub fn fill(screen: &mut Screen, corners: [Vec2; 3], depths: [f32; 3], colour: u8) {
    rasterise([screen.width, screen.height], corners, &mut |x, y, weights| {
        let depth = depth_at(depths, weights);
        if depth < screen.depth(x, y) {
            screen.set(x, y, colour, depth);
        }
    });
}

/// Given: every triangle of the props in a colour of its own. Props are not turned, and a triangle that crosses the
/// near plane is left out. Week 8 mends both.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    // These are the middles of the palette's gold, red, brown and blue ramps.
    const BASE_COLOURS: [u8; 4] = [240, 48, 176, 144];

    let view = view(camera, screen.width, screen.height);
    for (prop_index, prop) in world.props.iter().enumerate() {
        let mesh = &world.meshes[prop.mesh];
        for (face_index, face) in mesh.faces.iter().enumerate() {
            let corners = face.corners.map(|index| {
                let point = mesh.positions[index];
                let scaled = vec3(point.x * prop.scale.x, point.y * prop.scale.y, point.z * prop.scale.z);
                to_view(&view, prop.position + scaled)
            });
            let depths = corners.map(|corner| corner.z);
            if depths.iter().all(|&depth| depth >= NEAR) {
                let on_screen = corners.map(|corner| to_screen(&view, corner));
                let colour = BASE_COLOURS[prop_index % 4] + (face_index * 7 % 15) as u8;
                fill(screen, on_screen, depths, colour);
            }
        }
    }
}
