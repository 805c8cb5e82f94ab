//! Properties of whole meshes: no gaps, no overlaps, and the same picture from plain and tuned kernels.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{I64Vec2, Quat, Vec2, Vec3};

use super::instance::Shading;
use super::model::Mesh;
use super::plain::{clip, covers, set_up};
use super::soup::{Face, Soup};
use super::triangle::{ClipVertex, SUBPIXEL_BITS};
use super::{MaterialFlags, Wrap};
use crate::math::Rect;
use crate::palette::{Opacity, Texture};
use crate::probe::Overrides;
use crate::render::tests::assert_kernels_agree;
use crate::scene::{Light, Model, Prop, Scene, Shape};
use crate::view::Camera;

/// The width and height of the window that coverage is counted in.
const SIDE: usize = 24;

/// How many times each pixel is covered, row by row. Corners are `(x, y, depth)` before the division.
fn coverage(triangles: &[[Vec3; 3]], near: f32) -> Vec<u8> {
    let window = Rect { columns: 0..SIDE, rows: 0..SIDE };
    let overrides = Overrides::default();
    let mut counts = vec![0; SIDE * SIDE];
    for corners in triangles {
        let vertices = corners.map(|position| ClipVertex { position, ..ClipVertex::default() });
        for vertices in clip(vertices, near).triangles() {
            let Some(triangle) = set_up(vertices, &window, &overrides) else { continue };
            for (pixel, count) in counts.iter_mut().enumerate() {
                let centre = I64Vec2::new((pixel % SIDE) as i64, (pixel / SIDE) as i64) << SUBPIXEL_BITS;
                if covers(triangle.corners.map(Into::into), centre.into()) {
                    *count += 1;
                }
            }
        }
    }
    counts
}

#[test]
fn an_edge_through_pixel_centres_belongs_to_the_right_and_below() {
    let [a, b, c] = [[0.5, 0.5], [0.5, 4.5], [4.5, 0.5]].map(|corner| Vec2::from(corner).extend(1.0));
    let counts = coverage(&[[a, b, c]], 0.1);
    let as_text = |row: &[u8]| row[..5].iter().map(|&count| if count == 1 { '#' } else { '.' }).collect();
    let rows: Vec<String> = counts.chunks(SIDE).take(5).map(as_text).collect();
    assert_eq!(rows, ["####.", "###..", "##...", "#....", "....."]);
    assert!(!coverage(&[[a, c, b]], 0.1).contains(&1), "a back face is drawn");
}

#[test]
fn a_fan_covers_every_pixel_once_however_thin_or_huge_its_blades() {
    let mut random = Rng::with_seed(6);
    for case in 0..600 {
        let hub = (Vec2::new(random.f32(), random.f32()) * 48.0).round() / 2.0;
        let reach = [100.0, 1e4, 1e7][case % 3];

        // Eight edges run through pixel centres, and some others are very close together, which makes slivers.
        let mut turns: Vec<f32> = (0..8).map(|eighth| eighth as f32 / 8.0).collect();
        for _ in 0..6 {
            let turn = random.f32() * 0.99;
            turns.extend([turn, turn + 2e-4]);
        }
        turns.sort_by(f32::total_cmp);
        turns.dedup_by(|later, earlier| *later - *earlier < 1.5e-4);

        let on_rim = |turn: f32| (hub + Vec2::from_angle(-turn * TAU) * reach).extend(1.0);
        let mut blades = Vec::new();
        for (index, &turn) in turns.iter().enumerate() {
            let next_turn = turns[(index + 1) % turns.len()];
            blades.push([hub.extend(1.0), on_rim(turn), on_rim(next_turn)]);
        }
        assert_eq!(coverage(&blades, 0.1), [1; SIDE * SIDE], "case {case}");
    }
}

#[test]
fn a_closed_shape_around_the_eye_covers_every_pixel_once_though_it_is_clipped() {
    let mut random = Rng::with_seed(7);
    for case in 0..600 {
        // The shape is an octahedron, turned at random, with a tip at some distance along each half of each axis.
        let turn = Quat::from_scaled_axis(Vec3::new(random.f32(), random.f32(), random.f32()) * 6.0);
        let mut tip = |axis: Vec3| turn * axis * (1.0 + 9.0 * random.f32());
        let positive_tips = Vec3::AXES.map(&mut tip);
        let negative_tips = Vec3::AXES.map(|axis| tip(-axis));

        let mut faces = Vec::new();
        for octant in 0..8usize {
            let [a, b, c] = [0, 1, 2].map(|axis| {
                let tip = if octant >> axis & 1 == 0 { positive_tips[axis] } else { negative_tips[axis] };
                ((tip.truncate() + tip.z) * 12.0).extend(tip.z)
            });
            faces.push(if octant.count_ones() % 2 == 1 { [a, b, c] } else { [a, c, b] });
        }
        let near = [1e-4, 0.2][case % 2];
        assert_eq!(coverage(&faces, near), [1; SIDE * SIDE], "case {case}");
    }
}

/// A vector whose components are from -1 to 1.
fn random_vector(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

fn random_texture(random: &mut Rng, width: usize, height: usize, least_alpha: u8) -> Texture {
    let mut pixels = Vec::new();
    for _ in 0..width * height {
        pixels.push([random.u8(..), random.u8(..4) * 80, 40, random.u8(least_alpha..)]);
    }
    Texture::from_rgba(width, height, &pixels)
}

/// Adds a face that has the soup's last three vertices as its corners.
fn add_face(soup: &mut Soup, material: u32) {
    let first = soup.positions.len() as u32 - 3;
    let corners = [first, first + 1, first + 2];
    soup.faces.push(Face { positions: corners, normals: corners, uvs: corners, material });
}

/// Random triangles of every size, with a solid colour, an opaque texture and a masked texture.
fn random_soup(random: &mut Rng) -> Soup {
    let solid = Texture::plain([200, 90, 30]);
    let opaque = random_texture(random, 7, 5, 255);
    let masked = random_texture(random, 8, 9, 0);
    let mut soup = Soup { materials: vec![solid, opaque, masked], ..Soup::default() };
    for index in 0..1500 {
        let centre = random_vector(random) * 4.0;
        let size = match index {
            0..30 => 4.0,
            30..500 => 0.03,
            500..1000 => 0.08,
            _ => 0.6,
        };
        for _ in 0..3 {
            soup.positions.push(centre + random_vector(random) * size);
            soup.normals.push(random_vector(random));
            soup.uvs.push(random_vector(random).truncate() * 3.0);
        }
        add_face(&mut soup, index / 170 % 3);
    }
    soup
}

/// The same triangles with vertex colours, and a material for each use of them, of alpha and of wrap modes.
fn random_coloured_mesh(random: &mut Rng) -> Model {
    let mut soup = random_soup(random);
    for _ in 0..soup.positions.len() {
        let alpha = if random.bool() { 1.0 } else { random.f32() };
        soup.colours.push(random_vector(random).abs().extend(alpha));
    }
    let pixels: Vec<_> = (0..35).map(|index| [random.u8(..), 99, 40, [255, 255, 90, 0][index % 4]]).collect();
    let glows: Vec<_> = (0..35).map(|_| [random.u8(..), 0, random.u8(..)]).collect();
    let soft = Texture::from_soft_rgba(7, 5, &pixels, &glows, &[]);
    let [solid, opaque, masked] = [0, 1, 2].map(|index| soup.materials[index].clone());

    let coloured = MaterialFlags { has_vertex_colours: true, is_two_sided: true, ..MaterialFlags::default() };
    let faded = MaterialFlags { has_vertex_alpha: true, ..coloured };
    (soup.materials, soup.material_flags) = [
        (solid.clone(), coloured),
        (solid.clone(), MaterialFlags { is_unlit: true, ..MaterialFlags::default() }),
        (solid, MaterialFlags { is_unlit: true, ..faded }),
        (opaque.clone(), MaterialFlags { wraps: [Wrap::Mirror, Wrap::Clamp], ..coloured }),
        (opaque, MaterialFlags { opacity: Opacity::new(0.5), ..faded }),
        (masked, MaterialFlags { wraps: [Wrap::Clamp, Wrap::Mirror], ..MaterialFlags::default() }),
        (soft.clone(), MaterialFlags::default()),
        (soft.clone(), faded),
        (soft, MaterialFlags { alpha_cutoff: 70, ..faded }),
    ]
    .into_iter()
    .unzip();
    for face in &mut soup.faces {
        face.material = random.u32(..9);
    }
    Model::new(Shape::Mesh(Mesh::new(soup)), Vec::new())
}

/// A camera that looks at the origin from some distance, in a random direction.
fn random_camera(random: &mut Rng, distance: f32) -> Camera {
    let yaw = random.f32() * 360.0;
    let eye = (-Vec2::from_angle(yaw.to_radians()) * distance).extend(0.3);
    Camera { pitch: random.f32() * 20.0 - 10.0, ..Camera::new(eye.into(), yaw) }
}

#[test]
fn tuned_kernels_threads_and_culling_leave_the_picture_alone() {
    let mut random = Rng::with_seed(8);
    let mut scene = Scene::new();
    let model = scene.add_model(Model::new(Shape::Mesh(Mesh::new(random_soup(&mut random))), Vec::new()));
    let variants =
        [(Shading::Gouraud, [1.0; 3]), (Shading::Flat, [-1.0, 2.0, 0.5]), (Shading::Wireframe, [0.7; 3])];
    for (shading, scale) in variants {
        let prop = Prop::new(model, [scale[0] * 3.0, 0.0, 0.0]).turned(50.0);
        scene.add_prop(Prop { shading, scale, roll: 20.0, highlight: 0.5, ..prop });
    }
    scene.add_light(Light::new([1.0, 1.0, 1.0], 5.0));
    for case in 0..24 {
        let distance = [0.5, 6.0, 25.0][case % 3];
        assert_kernels_agree(&scene, &random_camera(&mut random, distance));
    }
}

#[test]
fn vertex_colours_alpha_and_wrap_modes_are_drawn_alike() {
    let mut random = Rng::with_seed(10);
    let mut scene = Scene::new();
    let model = scene.add_model(random_coloured_mesh(&mut random));
    scene.add_prop(Prop::new(model, [0.0; 3]));
    scene.add_prop(Prop { scale: [-1.0, 2.0, 0.5], opacity: 0.7, ..Prop::new(model, [4.0, 0.0, 0.0]) });
    for case in 0..24 {
        if case == 12 {
            scene.add_light(Light::new([1.0, 1.0, 1.0], 5.0));
        }
        let distance = [0.5, 6.0, 25.0][case % 3];
        assert_kernels_agree(&scene, &random_camera(&mut random, distance));
    }
}

/// The tuned kernels fill such triangles with no division, where they can tell that the colours come out the same.
#[test]
fn large_triangles_of_nearly_one_shade_are_drawn_alike() {
    let mut random = Rng::with_seed(9);
    for case in 0..36 {
        let mut soup = Soup { materials: vec![Texture::plain([250, 250, 250])], ..Soup::default() };
        let size = [6.0, 60.0, 6000.0][case % 3];
        let normal_spread = [0.0, 1e-5, 1e-3, 1e-2][case % 4];
        for _ in 0..12 {
            let centre = random_vector(&mut random) * 3.0;
            let normal = random_vector(&mut random);
            for _ in 0..3 {
                soup.positions.push(centre + random_vector(&mut random) * size);
                soup.normals.push(normal + random_vector(&mut random) * normal_spread);
            }
            add_face(&mut soup, 0);
        }
        let mut scene = Scene::new();
        let model = scene.add_model(Model::new(Shape::Mesh(Mesh::new(soup)), Vec::new()));
        scene.add_prop(Prop { two_sided: true, ..Prop::new(model, [0.0; 3]) });
        assert_kernels_agree(&scene, &random_camera(&mut random, 4.0));
    }
}
