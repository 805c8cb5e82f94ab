//! Week 8: meshes.

use given::{
    Camera, Matrix, NEAR, Prop, SHADES, Screen, TEXTURE_SIZE, Vec2, Vec3, Vertex, View, World, vec3,
};

use crate::week02::{to_screen, to_view, view};
use crate::week07::rasterise;

/// The transform from a prop's model space to world space. It scales, then turns, and then moves.
pub fn model_matrix(prop: &Prop) -> Matrix {
    let (sin, cos) = prop.yaw.sin_cos();
    [
        vec3(cos, sin, 0.0) * prop.scale.x,
        vec3(-sin, cos, 0.0) * prop.scale.y,
        vec3(0.0, 0.0, prop.scale.z),
        prop.position,
    ]
}

/// Applies a transform to a point.
pub fn transform(matrix: &Matrix, point: Vec3) -> Vec3 {
    (0..3).fold(matrix[3], |sum, axis| sum + matrix[axis] * point[axis])
}

/// Whether the eye sees the front of a triangle. All are in world space. The corners run counter-clockwise as seen from the front.
pub fn faces_eye([a, b, c]: [Vec3; 3], eye: Vec3) -> bool {
    (a - eye).cross(b - eye).dot(c - eye) < 0.0
}

/// The part of a triangle whose depth is at least `NEAR`: a polygon of 0, 3 or 4 vertices that runs the same way
/// round. It can start at any of them.
pub fn clip_near(triangle: [Vertex; 3]) -> Vec<Vertex> {
    let mut polygon = Vec::new();
    for corner in [2, 0, 1] {
        let (from, to) = (triangle[corner], triangle[(corner + 1) % 3]);
        if from.position.z >= NEAR {
            polygon.push(from);
        }
        if (from.position.z >= NEAR) != (to.position.z >= NEAR) {
            // Measuring from the end that is kept makes two triangles cut their shared edge at exactly the same point.
            let (kept, lost) = if from.position.z >= NEAR { (from, to) } else { (to, from) };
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
    let total: f32 = (0..3).map(|corner| weights[corner] / triangle[corner].position.z).sum();
    let mut sum = Vertex { position: Vec3::default(), uv: Vec2::default(), shade: 0.0 };
    for (vertex, weight) in triangle.iter().zip(weights) {
        let share = weight / vertex.position.z / total;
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
                let [u, v] =
                    [uv.x, uv.y].map(|part| (part.floor() as i32).rem_euclid(TEXTURE_SIZE as i32) as usize);
                let light = &world.colormap[(shade.round() as usize).min(SHADES - 1)];
                screen.set(x, y, light[usize::from(world.textures[texture][u][v])], position.z);
            }
        });
    }
}

/// Draws those faces of a prop that face the eye. `shades` has one shade for each of its mesh's positions.
pub fn draw_prop(screen: &mut Screen, world: &World, view: &View, prop: &Prop, shades: &[f32]) {
    let (mesh, matrix) = (&world.meshes[prop.mesh], model_matrix(prop));
    let in_world = Vec::from_iter(mesh.positions.iter().map(|&point| transform(&matrix, point)));
    for face in &mesh.faces {
        if faces_eye(face.corners.map(|index| in_world[index]), view.eye) {
            let triangle = [0, 1, 2].map(|corner| {
                let index = face.corners[corner];
                Vertex {
                    position: to_view(view, in_world[index]),
                    uv: face.uvs[corner],
                    shade: shades[index],
                }
            });
            draw_triangle(screen, world, view, triangle, prop.texture);
        }
    }
}

/// Given: every prop, in full light.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    for prop in &world.props {
        draw_prop(screen, world, &view, prop, &vec![0.0; world.meshes[prop.mesh].positions.len()]);
    }
}
