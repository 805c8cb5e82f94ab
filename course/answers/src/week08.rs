//! Week 8: meshes.

use given::{
    Camera, Matrix, NEAR, Prop, SHADES, Screen, TEXTURE_SIZE, Vec2, Vec3, Vertex, View, World, vec3,
};

use crate::week02::{to_screen, to_view, view};
use crate::week07::{depth_at, rasterise};

/// The transform from a prop's model space to world space. It scales, then turns, and then moves.
pub fn model_matrix(prop: &Prop) -> Matrix {
    let (sin, cos) = prop.yaw.sin_cos();
    let x_axis = vec3(cos, sin, 0.0) * prop.scale.x;
    let y_axis = vec3(-sin, cos, 0.0) * prop.scale.y;
    let z_axis = vec3(0.0, 0.0, prop.scale.z);
    [x_axis, y_axis, z_axis, prop.position]
}

/// Applies a transform to a point.
pub fn transform(matrix: &Matrix, point: Vec3) -> Vec3 {
    matrix[0] * point.x + matrix[1] * point.y + matrix[2] * point.z + matrix[3]
}

/// Whether the eye sees the front of a triangle. All are in world space. The corners run counter-clockwise as seen from the front.
pub fn faces_eye([a, b, c]: [Vec3; 3], eye: Vec3) -> bool {
    let normal = (b - a).cross(c - a);
    normal.dot(eye - a) > 0.0
}

/// The part of a triangle whose depth is at least `NEAR`: a polygon of 0, 3 or 4 vertices that runs the same way
/// round. It can start at any of them.
pub fn clip_near(triangle: [Vertex; 3]) -> Vec<Vertex> {
    let mut polygon = Vec::new();
    for corner in 0..3 {
        let from = triangle[corner];
        let to = triangle[(corner + 1) % 3];
        let keeps_from = from.position.z >= NEAR;
        let keeps_to = to.position.z >= NEAR;
        if keeps_from {
            polygon.push(from);
        }
        if keeps_from != keeps_to {
            // Measuring from the end that is kept makes two triangles cut their shared edge at exactly the same point.
            let kept = if keeps_from { from } else { to };
            let lost = if keeps_from { to } else { from };
            let part = (NEAR - kept.position.z) / (lost.position.z - kept.position.z);
            polygon.push(Vertex {
                position: kept.position + (lost.position - kept.position) * part,
                uv: kept.uv + (lost.uv - kept.uv) * part,
                shade: kept.shade + (lost.shade - kept.shade) * part,
            });
        }
    }
    polygon
}

/// The point of a triangle that shows at a pixel, from the pixel's weights on the screen. Its position, `uv` and shade
/// are all perspective-correct.
pub fn interpolate(triangle: [Vertex; 3], weights: [f32; 3]) -> Vertex {
    let depth = depth_at(triangle.map(|vertex| vertex.position.z), weights);
    let mut sum = Vertex { position: Vec3::default(), uv: Vec2::default(), shade: 0.0 };
    for (vertex, weight) in triangle.iter().zip(weights) {
        let share = weight * depth / vertex.position.z;
        sum.position = sum.position + vertex.position * share;
        sum.uv = sum.uv + vertex.uv * share;
        sum.shade += vertex.shade * share;
    }
    sum
}

/// Clips a triangle that is in view space, and draws it with a depth test. A pixel's texel is its `uv` rounded down,
/// and the texture repeats. Its row of the light table is its shade rounded to the nearest, and at most 31.
pub fn draw_triangle(screen: &mut Screen, world: &World, view: &View, triangle: [Vertex; 3], texture: usize) {
    let polygon = clip_near(triangle);
    for last in 2..polygon.len() {
        let triangle = [polygon[0], polygon[last - 1], polygon[last]];
        let corners = triangle.map(|vertex| to_screen(view, vertex.position));
        rasterise([screen.width, screen.height], corners, &mut |x, y, weights| {
            let Vertex { position, uv, shade } = interpolate(triangle, weights);
            if position.z < screen.depth(x, y) {
                let u = (uv.x.floor() as i32).rem_euclid(TEXTURE_SIZE as i32) as usize;
                let v = (uv.y.floor() as i32).rem_euclid(TEXTURE_SIZE as i32) as usize;
                let texel = world.textures[texture][u][v];
                let light = &world.colormap[(shade.round() as usize).min(SHADES - 1)];
                screen.set(x, y, light[usize::from(texel)], position.z);
            }
        });
    }
}

/// Draws those faces of a prop that face the eye. `shades` has one shade for each of its mesh's positions.
pub fn draw_prop(screen: &mut Screen, world: &World, view: &View, prop: &Prop, shades: &[f32]) {
    let mesh = &world.meshes[prop.mesh];
    let matrix = model_matrix(prop);
    let in_world: Vec<Vec3> = mesh.positions.iter().map(|&point| transform(&matrix, point)).collect();
    for face in &mesh.faces {
        if faces_eye(face.corners.map(|index| in_world[index]), view.eye) {
            let triangle = [0, 1, 2].map(|corner| {
                let index = face.corners[corner];
                let position = to_view(view, in_world[index]);
                Vertex { position, uv: face.uvs[corner], shade: shades[index] }
            });
            draw_triangle(screen, world, view, triangle, prop.texture);
        }
    }
}

/// Given: every prop, in full light.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    for prop in &world.props {
        let shades = vec![0.0; world.meshes[prop.mesh].positions.len()];
        draw_prop(screen, world, &view, prop, &shades);
    }
}
