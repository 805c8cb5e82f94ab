//! Properties of whole meshes: no gaps, no overlaps, and the same picture from plain and tuned kernels.

use glam::{Vec2, Vec3};

use super::plain::{clip, covers, set_up};
use super::triangle::Vertex;
use super::{Face, Mesh, Soup};
use crate::math::Rect;
use crate::mesh::Shading;
use crate::palette::Texture;
use crate::render::tests::assert_kernels_agree;
use crate::scene::{Light, Model, Prop, Scene, Shape};
use crate::view::Camera;

const SIDE: usize = 24;

/// How many times each pixel is covered, row by row. Corners are `(x, y, depth)` before the division.
fn coverage(triangles: &[[Vec3; 3]], near: f32) -> Vec<u8> {
    let (mut counts, window) = (vec![0; SIDE * SIDE], Rect { columns: 0..SIDE, rows: 0..SIDE });
    for corners in triangles {
        let polygon = clip(corners.map(|position| Vertex { position, ..Vertex::default() }), near);
        for triangle in
            polygon.triangles().filter_map(|corners| set_up(corners, &window, &Default::default()))
        {
            for (at, count) in counts.iter_mut().enumerate() {
                *count += u8::from(covers(
                    triangle.corners.map(Into::into),
                    [at % SIDE, at / SIDE].map(|pixel| pixel as i64 * 256),
                ));
            }
        }
    }
    counts
}

#[test]
fn an_edge_through_pixel_centres_belongs_to_the_right_and_below() {
    let corners = [[0.5, 0.5], [0.5, 4.5], [4.5, 0.5]].map(|at| Vec2::from(at).extend(1.0));
    let counts = coverage(&[corners], 0.1);
    let rows: Vec<String> = counts
        .chunks(SIDE)
        .take(5)
        .map(|row| row[..5].iter().map(|&count| if count == 1 { '#' } else { '.' }).collect())
        .collect();
    assert_eq!(rows, ["####.", "###..", "##...", "#....", "....."]);
    assert!(!coverage(&[[corners[0], corners[2], corners[1]]], 0.1).contains(&1), "a back face is drawn");
}

#[test]
fn a_fan_covers_every_pixel_once_however_thin_or_huge_its_blades() {
    let mut random = fastrand::Rng::with_seed(6);
    for case in 0..600 {
        let hub = (Vec2::new(random.f32(), random.f32()) * 48.0).round() / 2.0;
        let reach = [100.0, 1e4, 1e7][case % 3];
        // Eight edges run through pixel centres, and some others are very close together, which makes slivers.
        let mut turns: Vec<f32> = (0..8).map(|eighth| eighth as f32 / 8.0).collect();
        turns.extend((0..6).map(|_| random.f32() * 0.99).flat_map(|turn| [turn, turn + 2e-4]));
        turns.sort_by(f32::total_cmp);
        turns.dedup_by(|a, b| *a - *b < 1.5e-4);
        let rim: Vec<Vec3> = turns
            .iter()
            .map(|turn| (hub + Vec2::from_angle(-turn * std::f32::consts::TAU) * reach).extend(1.0))
            .collect();
        let blades: Vec<_> =
            rim.iter().zip(rim.iter().cycle().skip(1)).map(|(&a, &b)| [hub.extend(1.0), a, b]).collect();
        assert_eq!(coverage(&blades, 0.1), [1; SIDE * SIDE], "case {case}");
    }
}

#[test]
fn a_closed_shape_around_the_eye_covers_every_pixel_once_though_it_is_clipped() {
    let mut random = fastrand::Rng::with_seed(7);
    for case in 0..600 {
        let turn = glam::Quat::from_scaled_axis(Vec3::new(random.f32(), random.f32(), random.f32()) * 6.0);
        let tips = [Vec3::AXES, Vec3::AXES.map(|axis| -axis)]
            .map(|axes| axes.map(|axis| turn * axis * (1.0 + 9.0 * random.f32())));
        let to_clip = |tip: Vec3| ((tip.truncate() + tip.z) * 12.0).extend(tip.z);
        let face = |octant: usize| {
            let [a, b, c] = [0, 1, 2].map(|axis| to_clip(tips[octant >> axis & 1][axis]));
            if octant.count_ones() % 2 == 1 { [a, b, c] } else { [a, c, b] }
        };
        assert_eq!(
            coverage(&Vec::from_iter((0..8).map(face)), [1e-4, 0.2][case % 2]),
            [1; SIDE * SIDE],
            "case {case}"
        );
    }
}

/// Random triangles of every size, with a solid colour, an opaque texture and a masked texture.
fn random_mesh(random: &mut fastrand::Rng) -> Model {
    let mut picture = |width: usize, height: usize, least_alpha: u8| {
        let pixels: Vec<_> = (0..width * height)
            .map(|_| [random.u8(..), random.u8(..4) * 80, 40, random.u8(least_alpha..)])
            .collect();
        Texture::from_rgba(width, height, &pixels)
    };
    let mut soup = Soup {
        materials: vec![Texture::plain([200, 90, 30]), picture(7, 5, 255), picture(8, 9, 0)],
        ..Soup::default()
    };
    for index in 0..1500u32 {
        let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        let (centre, size) =
            (vector() * 4.0, [0.03, 0.08, 0.6, 4.0][if index < 30 { 3 } else { index as usize / 500 }]);
        for _ in 0..3 {
            soup.positions.push(centre + vector() * size);
            soup.normals.push(vector());
            soup.uvs.push(vector().truncate() * 3.0);
        }
        let corners = [0, 1, 2].map(|corner| 3 * index + corner);
        soup.faces.push(Face {
            positions: corners,
            normals: corners,
            uvs: corners,
            material: index / 170 % 3,
        });
    }
    Model::new(Shape::Mesh(Mesh::new(soup)), Vec::new())
}

#[test]
fn tuned_kernels_threads_and_culling_leave_the_picture_alone() {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(8), Scene::new());
    let model = scene.add_model(random_mesh(&mut random));
    for (shading, scale) in
        [(Shading::Gouraud, [1.0; 3]), (Shading::Flat, [-1.0, 2.0, 0.5]), (Shading::Wireframe, [0.7; 3])]
    {
        scene.add_prop(Prop {
            shading,
            scale,
            roll: 20.0,
            highlight: 0.5,
            ..Prop::new(model, [scale[0] * 3.0, 0.0, 0.0]).turned(50.0)
        });
    }
    scene.add_light(Light::new([1.0, 1.0, 1.0], 5.0));
    for case in 0..24 {
        let (yaw, distance) = (random.f32() * 360.0, [0.5, 6.0, 25.0][case % 3]);
        let eye = (-Vec2::from_angle(yaw.to_radians()) * distance).extend(0.3);
        assert_kernels_agree(
            &scene,
            &Camera { pitch: random.f32() * 20.0 - 10.0, ..Camera::new(eye.into(), yaw) },
        );
    }
}
