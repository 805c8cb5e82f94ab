//! Week 7: triangles.

use given::{Camera, NEAR, Screen, Vec2, World, vec3};

use crate::week02::{to_screen, to_view, view};

/// A point of the screen in 256ths of a pixel. Y runs down.
pub type Point = [i64; 2];

/// Rounds a position in pixels to the nearest 256th.
pub fn snap(position: Vec2) -> Point {
    [position.x, position.y].map(|part| (part * 256.0 + 0.5).floor() as i64)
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
    let mut weights = [0.0; 3];
    for (corner, weight) in weights.iter_mut().enumerate() {
        // A corner's weight comes from the edge opposite it, taken in the clockwise direction.
        let (a, b) = (corners[(corner + 1) % 3], corners[(corner + 2) % 3]);
        let (a, b) = if area > 0 { (a, b) } else { (b, a) };
        let side = edge(a, b, p);
        if area == 0 || side < 0 || (side == 0 && !is_top_left(a, b)) {
            return None;
        }
        *weight = side as f32 * (1.0 / area.abs() as f32);
    }
    Some(weights)
}

/// Calls `visit(x, y, weights)` once for each pixel of a screen of `size` whose centre the snapped triangle covers.
/// The corners are in pixels, and can be far outside the screen.
pub fn rasterise(size: [usize; 2], corners: [Vec2; 3], visit: &mut dyn FnMut(usize, usize, [f32; 3])) {
    let corners = corners.map(snap);
    let [columns, rows] = [0, 1].map(|axis| {
        let [a, b, c] = corners.map(|corner| corner[axis] >> 8);
        a.min(b).min(c).max(0)..(a.max(b).max(c) + 1).min(size[axis] as i64)
    });
    for x in columns {
        for y in rows.clone() {
            if let Some(weights) = weights(corners, [x * 256 + 128, y * 256 + 128]) {
                visit(x as usize, y as usize, weights);
            }
        }
    }
}

/// The depth at a pixel, from the depths of the three corners and the pixel's weights.
pub fn depth_at(depths: [f32; 3], weights: [f32; 3]) -> f32 {
    let [a, b, c] = depths;
    a * b * c / (weights[0] * b * c + weights[1] * a * c + weights[2] * a * b)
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
    let view = view(camera, screen.width, screen.height);
    for (number, prop) in world.props.iter().enumerate() {
        let mesh = &world.meshes[prop.mesh];
        for (index, face) in mesh.faces.iter().enumerate() {
            let corners = face.corners.map(|corner| {
                let [x, y, z] = [0, 1, 2].map(|axis| mesh.positions[corner][axis] * prop.scale[axis]);
                to_view(&view, prop.position + vec3(x, y, z))
            });
            if corners.iter().all(|corner| corner.z >= NEAR) {
                let colour = [224, 32, 160, 128][number % 4] + 16 + (index * 7 % 15) as u8;
                fill(
                    screen,
                    corners.map(|corner| to_screen(&view, corner)),
                    corners.map(|corner| corner.z),
                    colour,
                );
            }
        }
    }
}
