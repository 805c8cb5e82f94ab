//! Week 9: light, and the old arithmetic.

use std::f64::consts::TAU;
use std::ops::Range;

use given::{Camera, Mesh, Prop, Screen, Vec3, World, vec3};

use crate::week02::view;
use crate::week08::{draw_prop, model_matrix};

/// The magic constant of Quake III.
pub const MAGIC: u32 = 0x5f37_59df;

/// The light on a surface that faces away from the sun, where 1 is full light.
pub const AMBIENT: f32 = 0.25;

/// The fast inverse square root: a first guess from the bits of `x` and `magic`, and then so many of Newton's steps.
pub fn inv_sqrt(x: f32, magic: u32, steps: u32) -> f32 {
    let mut y = f32::from_bits(magic - (x.to_bits() >> 1));
    for _ in 0..steps {
        y *= 1.5 - 0.5 * x * y * y;
    }
    y
}

/// The largest relative error of `inv_sqrt`, whether too high or too low, over 3,000 evenly spaced `x` from 1 up to 4.
pub fn worst_error(magic: u32, steps: u32) -> f32 {
    let mut worst: f32 = 0.0;
    for sample in 0..3000 {
        let x = 1.0 + sample as f32 / 1000.0;
        let error = inv_sqrt(x, magic, steps) * x.sqrt() - 1.0;
        worst = worst.max(error.abs());
    }
    worst
}

/// The constant in a range that has the least `worst_error`, to within 16. There are too many to try them all.
pub fn best_magic(mut range: Range<u32>, steps: u32) -> u32 {
    // The error falls and then rises, so a third of the range can be dropped at each turn.
    while range.len() > 16 {
        let third = (range.end - range.start) / 3;
        let low = range.start + third;
        let high = range.end - third;
        if worst_error(low, steps) < worst_error(high, steps) {
            range.end = high;
        } else {
            range.start = low;
        }
    }
    range.start
}

/// A vector scaled to a length of about 1, by `inv_sqrt` with `MAGIC` and one step.
pub fn normalise(vector: Vec3) -> Vec3 {
    vector * inv_sqrt(vector.dot(vector), MAGIC, 1)
}

/// A unit normal for each of a mesh's positions: the mean of those of the faces around it, weighted by their areas.
pub fn vertex_normals(mesh: &Mesh) -> Vec<Vec3> {
    let mut sums = vec![Vec3::default(); mesh.positions.len()];
    for face in &mesh.faces {
        let [a, b, c] = face.corners.map(|index| mesh.positions[index]);
        // Its length is twice the face's area.
        let face_normal = (b - a).cross(c - a);
        for index in face.corners {
            sums[index] = sums[index] + face_normal;
        }
    }
    sums.into_iter().map(normalise).collect()
}

/// Takes a normal from a prop's model space to world space, as a unit vector. The prop may be stretched.
pub fn normal_to_world(prop: &Prop, normal: Vec3) -> Vec3 {
    let inverse_scale = vec3(1.0 / prop.scale.x, 1.0 / prop.scale.y, 1.0 / prop.scale.z);
    let [x_axis, y_axis, z_axis, _] = model_matrix(&Prop { scale: inverse_scale, ..*prop });
    normalise(x_axis * normal.x + y_axis * normal.y + z_axis * normal.z)
}

/// The shade of a surface by Lambert's law. Its light runs from `AMBIENT` to 1, and its shade is `31 * (1 - light)`.
pub fn lambert(normal: Vec3, sun: Vec3) -> f32 {
    let light = AMBIENT + (1.0 - AMBIENT) * normal.dot(sun).max(0.0);
    31.0 * (1.0 - light)
}

/// Draws a prop with Gouraud shading, lit by the world's sun.
pub fn draw_lit_prop(screen: &mut Screen, world: &World, camera: &Camera, prop: &Prop) {
    let mut shades = Vec::new();
    for normal in vertex_normals(&world.meshes[prop.mesh]) {
        shades.push(lambert(normal_to_world(prop, normal), world.sun));
    }
    let view = view(camera, screen.width, screen.height);
    draw_prop(screen, world, &view, prop, &shades);
}

/// A table of `size` sines over one turn, in Q16.16, rounded to the nearest. Entry `i` is for `(i + 0.5) / size` of a turn.
pub fn sine_table(size: usize) -> Vec<i32> {
    let mut table = Vec::new();
    for index in 0..size {
        let angle = TAU * (index as f64 + 0.5) / size as f64;
        table.push((angle.sin() * 65_536.0).round() as i32);
    }
    table
}

/// The length of `(dx, dy)`, all in Q16.16, as Doom's `R_PointToDist` finds it: with two look-ups and no floats.
///
/// `sines` is a `sine_table` of 8,192 entries. `arctangents[i]` is the index into it of the angle whose tangent is
/// `i / 2048`. Round the tangent down.
pub fn point_to_dist(sines: &[i32], arctangents: &[usize], dx: i32, dy: i32) -> i32 {
    let long = i64::from(dx.abs().max(dy.abs()));
    let short = i64::from(dx.abs().min(dy.abs()));
    let tangent = short * 2048 / long.max(1);
    let angle = arctangents[tangent as usize];
    let cosine = sines[angle + sines.len() / 4];
    ((long << 16) / i64::from(cosine)) as i32
}

/// Given: every prop, lit.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    for prop in &world.props {
        draw_lit_prop(screen, world, camera, prop);
    }
}
