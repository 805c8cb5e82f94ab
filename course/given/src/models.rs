//! The course's meshes and its voxel model.

use std::f32::consts::{PI, TAU};

use crate::palette::{BROWN, GREEN, RED, SAND, VIOLET, colour, noise};
use crate::vector::{Vec2, Vec3, vec2, vec3};
use crate::world::{Face, Mesh, Voxels};

// The index of each mesh, in the order in which `meshes` makes them.
pub const BALL: usize = 0;
pub const RING: usize = 1;
pub const BOX: usize = 2;
pub const FLOOR: usize = 3;

const AXES: [Vec3; 3] = [vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)];

/// Each reaches 1 from its origin, except that the floor is flat.
pub fn meshes() -> Vec<Mesh> {
    vec![ball(), ring(), cube(), floor()]
}

fn ball() -> Mesh {
    surface([20, 10], false, vec2(192.0, 96.0), |around, down| {
        // Stopping just short of the poles leaves no triangle without area.
        let from_pole = (down / 2.0).clamp(0.01, PI - 0.01);
        let (radius, height) = from_pole.sin_cos();
        vec3(around.cos() * radius, around.sin() * radius, height)
    })
}

fn ring() -> Mesh {
    surface([10, 24], true, vec2(64.0, 256.0), |around_tube, around_ring| {
        let radius = 0.72 + 0.28 * around_tube.cos();
        vec3(radius * around_ring.cos(), -0.28 * around_tube.sin(), radius * around_ring.sin())
    })
}

/// A closed surface of `across` by `down` quadrilaterals, over which the texture runs for `texels`.
/// `point` takes two angles that each go from 0 to a full turn. In a ring, the last row joins the first.
fn surface(
    [across, down]: [usize; 2],
    is_ring: bool,
    texels: Vec2,
    point: impl Fn(f32, f32) -> Vec3,
) -> Mesh {
    let rows = if is_ring { down } else { down + 1 };
    let mut mesh = Mesh::default();
    for y in 0..rows {
        for x in 0..across {
            mesh.positions.push(point(TAU * x as f32 / across as f32, TAU * y as f32 / down as f32));
        }
    }

    let index_of = |[x, y]: [usize; 2]| y % rows * across + x % across;
    let uv_of =
        |[x, y]: [usize; 2]| vec2(texels.x * x as f32 / across as f32, texels.y * y as f32 / down as f32);
    for y in 0..down {
        for x in 0..across {
            let lower_left = [[x, y], [x, y + 1], [x + 1, y + 1]];
            let upper_right = [[x, y], [x + 1, y + 1], [x + 1, y]];
            for triangle in [lower_left, upper_right] {
                mesh.faces.push(Face { corners: triangle.map(index_of), uvs: triangle.map(uv_of) });
            }
        }
    }
    mesh
}

fn cube() -> Mesh {
    let mut mesh = Mesh::default();
    for axis in 0..3 {
        for sign in [1.0, -1.0] {
            let middle = AXES[axis] * sign;
            let right = AXES[(axis + 1) % 3] * sign;
            let up = AXES[(axis + 2) % 3];
            add_square(&mut mesh, middle, right, up, 64.0);
        }
    }
    mesh
}

fn floor() -> Mesh {
    let mut mesh = Mesh::default();
    add_square(&mut mesh, Vec3::default(), AXES[0], AXES[1], 512.0);
    mesh
}

fn add_square(mesh: &mut Mesh, middle: Vec3, right: Vec3, up: Vec3, texels: f32) {
    const CORNERS: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
    let first = mesh.positions.len();
    mesh.positions.extend(CORNERS.map(|corner| middle + right * corner.x + up * corner.y));

    let uvs = CORNERS.map(|corner| vec2(1.0 + corner.x, 1.0 - corner.y) * (texels / 2.0));
    for triangle in [[0, 1, 2], [0, 2, 3]] {
        let corners = triangle.map(|corner| first + corner);
        mesh.faces.push(Face { corners, uvs: triangle.map(|corner| uvs[corner]) });
    }
}

/// A hill with a tower and a tree on it.
pub fn voxels() -> Voxels {
    Voxels::from_fn(64, hill_cell)
}

fn hill_cell([x, y, z]: [usize; 3]) -> u8 {
    let point = vec3(x as f32, y as f32, z as f32);
    let grain = 4.0 * noise(x / 2 + 64 * (z / 2), y / 2);

    let from_summit = (point.xy() - vec2(31.5, 31.5)).length();
    let ground = 19.0 - from_summit.powi(2) / 52.0 + 1.5 * (point.x * 0.3).sin() * (point.y * 0.25).cos();
    if point.z < ground - 2.0 {
        return colour(BROWN, 16.0 + (z / 2 % 3 * 3) as f32);
    }
    if point.z < ground {
        return colour(GREEN, 19.0 + grain);
    }

    let from_tower = (point.xy() - vec2(38.0, 36.0)).length();
    if z < 44 && from_tower < 7.0 {
        let is_window = (33..38).contains(&z) && (x.abs_diff(38) < 2 || y.abs_diff(36) < 2);
        return if is_window { 0 } else { colour(SAND, 24.0 + grain) };
    }
    let roof_radius = (62.0 - point.z) * 0.55;
    if z >= 44 && from_tower < roof_radius {
        return colour(RED, 22.0 + (z % 2 * 4) as f32);
    }

    let from_crown = point - vec3(17.0, 30.0, 31.0);
    if z < 28 && from_crown.xy().length() < 1.5 {
        return colour(BROWN, 14.0);
    }
    if from_crown.length() < 6.0 + grain * 0.5 {
        return colour(VIOLET, 24.0 + grain);
    }
    0
}
