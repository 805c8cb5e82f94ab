//! The octree against a plain array: its size, its edits and its rays.

use glam::{UVec3, Vec3};

use super::Volume;
use crate::frame::Frame;
use crate::render::tests::assert_kernels_agree;
use crate::render::{Kernels, Renderer};
use crate::scene::{Light, Prop, Scene};
use crate::view::Camera;

fn cells(size: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..size[2]).flat_map(move |z| (0..size[1]).flat_map(move |y| (0..size[0]).map(move |x| [x, y, z])))
}

fn most_bytes(size: [u32; 3]) -> usize {
    size.iter().map(|side| side.next_multiple_of(4) as usize).product::<usize>() * 11 / 10 + 256
}

#[test]
fn simple_volumes_take_next_to_nothing() {
    let bytes = |number_at: &dyn Fn([u32; 3]) -> u8| Volume::from_fn([64; 3], number_at).unwrap().bytes();
    assert!(bytes(&|_| 7) <= 8);
    assert!(bytes(&|cell| 1 + u8::from(cell == [63; 3])) <= 96);
    assert!(bytes(&|[x, y, z]| 1 + u8::from(x % 63 == 0 && y % 63 == 0 && z == 0)) <= 200);
    let terrain = |[x, y, z]: [u32; 3]| {
        u8::from((z as f32) < 32.0 + 12.0 * (x as f32 / 8.0).sin() * (y as f32 / 8.0).cos())
    };
    assert!(bytes(&terrain) <= 12_000, "{}", bytes(&terrain));
}

#[test]
fn noise_of_any_shape_is_no_larger_than_a_plain_array() {
    let mut random = fastrand::Rng::with_seed(10);
    for size in [[64; 3], [4096, 4, 4], [256, 256, 1], [1, 1, 1], [33, 5, 70]] {
        for emptiness in [0, 30, 128] {
            let volume =
                Volume::from_fn(size, |_| random.u8(..) * u8::from(random.u8(..) >= emptiness)).unwrap();
            assert!(volume.bytes() <= most_bytes(size), "{size:?}: {} bytes", volume.bytes());
        }
    }
}

#[test]
fn random_edits_match_a_plain_array_and_leave_no_lasting_waste() {
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = [[19, 33, 12], [32, 32, 32], [3, 2, 4], [70, 4, 5]][seed as usize % 4];
        // Some start as noise, and so dense, and are filled until they are sparse again.
        let mut array: Vec<u8> = cells(size).map(|_| if seed % 3 == 0 { random.u8(..) } else { 0 }).collect();
        let index = |[x, y, z]: [u32; 3]| ((z * size[1] + y) * size[0] + x) as usize;
        let mut volume = Volume::from_fn(size, |cell| array[index(cell)]).unwrap();
        for step in 0..3000 {
            let (at, number) =
                (size.map(|side| random.u32(..side + 2)), [0, 1, random.u8(..)][random.usize(..3)]);
            let mut paint = |is_within: &dyn Fn([u32; 3]) -> bool| {
                cells(size).filter(|&cell| is_within(cell)).for_each(|cell| array[index(cell)] = number)
            };
            match step % 200 {
                0 => {
                    let ranges = at.map(|start| start / 2..start + random.u32(..20));
                    paint(&|cell| (0..3).all(|axis| ranges[axis].contains(&cell[axis])));
                    volume.fill_box(ranges, number);
                }
                100 => {
                    let (centre, radius) = (UVec3::from(at).as_vec3(), random.f32() * 14.0);
                    paint(&|cell| {
                        (UVec3::from(cell).as_vec3() + 0.5).distance_squared(centre) <= radius * radius
                    });
                    volume.fill_sphere(centre.into(), radius, number);
                }
                _ => {
                    if UVec3::from(at).cmplt(size.into()).all() {
                        array[index(at)] = number;
                    }
                    volume.set(at, number);
                }
            }
            assert!(volume.bytes() <= most_bytes(size), "seed {seed}, step {step}");
        }
        assert!(cells(size).all(|cell| volume.get(cell) == array[index(cell)]), "seed {seed}");
        let mut visited = vec![0; array.len()];
        volume.for_each(|cell, number| visited[index(cell)] = number);
        assert_eq!(visited, array, "seed {seed}");
        volume.fill_box(size.map(|side| 0..side), 0);
        assert!(volume.bytes() <= 260, "seed {seed}: {} bytes when empty", volume.bytes());
    }
}

fn random_volume(random: &mut fastrand::Rng, size: [u32; 3], one_in: u8) -> Volume {
    let mut volume =
        Volume::from_fn(size, |_| if random.u8(..one_in) == 0 { random.u8(1..) } else { 0 }).unwrap();
    volume.fill_box([0..8, 0..8, 0..8], 3);
    volume.fill_sphere([14.0, 9.0, 4.0], 5.0, 4);
    (0..=255).for_each(|number| volume.set_colour(number, [number, !number, number.wrapping_mul(37)]));
    volume
}

#[test]
fn a_ray_stops_at_the_nearest_of_all_solid_cells() {
    let mut random = fastrand::Rng::with_seed(11);
    let (volume, mut hits) = (random_volume(&mut random, [21, 14, 10], 25), 0);
    let solid: Vec<Vec3> = cells(volume.size())
        .filter(|&cell| volume.get(cell) != 0)
        .map(|cell| UVec3::from(cell).as_vec3())
        .collect();
    for _ in 0..4000 {
        // Whole and half numbers put rays on grid planes, along axes and through corners.
        let origin = Vec3::from([(); 3].map(|()| random.i32(-6..44) as f32 / 2.0));
        let direction =
            Vec3::from([(); 3].map(|()| [0.0, -0.0, 1.0, -1.0, random.f32() - 0.5][random.usize(..5)]));
        let inverse = direction.map(|part| if part == 0.0 { 1e20 } else { part.recip() });
        let entry = |corner: &Vec3| {
            let (low, high) = ((corner - origin) * inverse, (corner + 1.0 - origin) * inverse);
            let (entry, exit) = (low.min(high).max_element(), low.max(high).min_element());
            (entry <= exit && exit > 0.0 && direction != Vec3::ZERO).then_some(entry.max(0.0))
        };
        let (nearest, hit) =
            (solid.iter().filter_map(entry).reduce(f32::min), volume.cast(origin.into(), direction.into()));
        assert_eq!(hit.map(|hit| hit.distance), nearest, "from {origin} along {direction}");
        assert!(hit.is_none_or(|hit| hit.number != 0 && volume.get(hit.cell) == hit.number));
        hits += usize::from(hit.is_some());
    }
    assert!(hits > 500, "only {hits} rays hit");
}

#[test]
fn a_hit_names_its_cell_and_face() {
    let volume = Volume::from_fn([16; 3], |[_, _, z]| u8::from(z < 8)).unwrap();
    let hit = volume.cast([5.5, 6.5, 20.0], [0.0, -0.0, -2.0]).unwrap();
    assert_eq!((hit.cell, hit.normal, hit.distance), ([5, 6, 7], [0, 0, 1], 6.0));
    let hit = volume.cast([-3.0, 4.0, 4.0], [1.0, 0.0, 0.0]).unwrap();
    assert_eq!((hit.cell, hit.normal, hit.distance), ([0, 4, 4], [-1, 0, 0], 3.0));
    let inside = volume.cast([9.5, 2.5, 3.5], [0.0, 1.0, 1.0]).unwrap();
    assert_eq!((inside.cell, inside.distance), ([9, 2, 3], 0.0));
    assert_eq!(volume.cast([5.0, 5.0, 8.0], [0.0, 0.0, 1.0]), None);
    assert_eq!(volume.cast([f32::NAN; 3], [1.0; 3]), None);
}

#[test]
fn the_tuned_traversal_draws_what_single_rays_do() {
    let mut random = fastrand::Rng::with_seed(12);
    for (one_in, size) in [(40, [37, 30, 22]), (3, [20, 17, 9]), (1, [18, 18, 18]), (9, [70, 40, 9])] {
        let mut scene = Scene::new();
        let model = scene.add_model(random_volume(&mut random, size, one_in).into());
        scene.add_prop(Prop::new(model, [0.0; 3]));
        scene.add_prop(Prop {
            pitch: 25.0,
            roll: 70.0,
            scale: [0.5, -1.5, 0.8],
            ..Prop::new(model, [12.0, 6.0, 3.0]).turned(33.0)
        });
        scene.add_light(Light::new([25.0, 0.0, 9.0], 9.0));
        for case in 0..24 {
            // The camera is far away, close by, or inside the model on a grid plane. It looks along axes and diagonals.
            let yaw = if case % 2 == 0 { f32::from(random.u8(..8)) * 45.0 } else { random.f32() * 360.0 };
            let back = -glam::Vec2::from_angle(yaw.to_radians()) * [400.0, 40.0, 9.0, 3.0][case / 2 % 4];
            assert_kernels_agree(
                &scene,
                &Camera::new(back.round().extend(f32::from(random.u8(1..18)) / 2.0).into(), yaw),
            );
        }
    }
}

#[test]
fn a_lone_model_is_drawn_alike_with_no_z_buffer_and_after_every_edit() {
    let (mut random, mut scene) = (fastrand::Rng::with_seed(13), Scene::new());
    let model = scene.add_model(random_volume(&mut random, [100, 70, 66], 200).into());
    scene.add_prop(Prop::new(model, [0.0; 3]));
    for step in 0..40 {
        let (at, number) = ([100, 70, 66].map(|side| random.u32(..side)), random.u8(..3));
        scene.edit_volume(model, |volume| match step % 4 {
            0 => volume.set(at, number),
            1 => volume.fill_sphere(at.map(|part| part as f32), 20.0, number),
            2 => volume.fill_box(at.map(|start| start..start + 30), number),
            _ => volume.fill_box(at.map(|start| start / 64 * 64..start / 64 * 64 + 64), number),
        });
        let yaw = random.f32() * 360.0;
        let back = -glam::Vec2::from_angle(yaw.to_radians()) * [3000.0, 300.0, 90.0, 30.0, 10.0][step % 5];
        let camera = Camera::new(back.extend(random.f32() * 66.0).into(), yaw);
        let [plain, tuned] = [Kernels::Plain, Kernels::Tuned].map(|kernels| {
            let (mut renderer, mut frame) = (Renderer::new(), Frame::new(150, 90).unwrap());
            renderer.set_kernels(kernels);
            renderer.render(&scene, &camera, &mut frame);
            frame.pixels().to_vec()
        });
        assert!(plain == tuned, "step {step}");
    }
}
