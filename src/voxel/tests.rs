//! The octree against a plain array: its size, its edits and its rays.

use fastrand::Rng;
use glam::{IVec3, UVec3, Vec2, Vec3};

use super::plain::VoxelRay;
use super::volume::Volume;
use crate::frame::Frame;
use crate::render::tests::assert_kernels_agree;
use crate::render::{Kernels, Renderer};
use crate::scene::{Light, Prop, Scene};
use crate::view::Camera;

/// Every cell of a volume. X varies fastest, then y, then z.
fn cells(size: [u32; 3]) -> Vec<[u32; 3]> {
    let mut cells = Vec::new();
    for z in 0..size[2] {
        for y in 0..size[1] {
            for x in 0..size[0] {
                cells.push([x, y, z]);
            }
        }
    }
    cells
}

/// The bound that [`Volume::bytes`] promises.
fn most_bytes(size: [u32; 3]) -> usize {
    let cells_in_bricks: usize = size.iter().map(|side| side.next_multiple_of(4) as usize).product();
    cells_in_bricks * 11 / 10 + 256
}

#[test]
fn simple_volumes_take_next_to_nothing() {
    let bytes = |number_at: &dyn Fn([u32; 3]) -> u8| Volume::from_fn([64; 3], number_at).unwrap().bytes();
    assert!(bytes(&|_| 7) <= 8);
    assert!(bytes(&|cell| if cell == [63; 3] { 2 } else { 1 }) <= 96);
    assert!(bytes(&|[x, y, z]| if x % 63 == 0 && y % 63 == 0 && z == 0 { 2 } else { 1 }) <= 200);
    let terrain = |[x, y, z]: [u32; 3]| {
        let ground = 32.0 + 12.0 * (x as f32 / 8.0).sin() * (y as f32 / 8.0).cos();
        u8::from((z as f32) < ground)
    };
    assert!(bytes(&terrain) <= 12_000, "{}", bytes(&terrain));
}

#[test]
fn noise_of_any_shape_is_no_larger_than_a_plain_array() {
    let mut random = Rng::with_seed(10);
    for size in [[64; 3], [4096, 4, 4], [256, 256, 1], [1, 1, 1], [33, 5, 70]] {
        for emptiness in [0, 30, 128] {
            let noise = |_| {
                let number = random.u8(..);
                if random.u8(..) >= emptiness { number } else { 0 }
            };
            let volume = Volume::from_fn(size, noise).unwrap();
            assert!(volume.bytes() <= most_bytes(size), "{size:?}: {} bytes", volume.bytes());
        }
    }
}

/// A volume as a byte for every cell.
struct PlainArray {
    size: [u32; 3],
    numbers: Vec<u8>,
}

impl PlainArray {
    fn index(&self, [x, y, z]: [u32; 3]) -> usize {
        ((z * self.size[1] + y) * self.size[0] + x) as usize
    }

    fn get(&self, cell: [u32; 3]) -> u8 {
        self.numbers[self.index(cell)]
    }

    fn set(&mut self, cell: [u32; 3], number: u8) {
        if UVec3::from(cell).cmplt(self.size.into()).all() {
            let index = self.index(cell);
            self.numbers[index] = number;
        }
    }

    fn fill(&mut self, number: u8, is_inside: impl Fn([u32; 3]) -> bool) {
        for cell in cells(self.size) {
            if is_inside(cell) {
                self.set(cell, number);
            }
        }
    }
}

/// Makes the same random edit to both. Most steps change one cell, which may be outside the volume.
fn edit_both(random: &mut Rng, step: usize, volume: &mut Volume, array: &mut PlainArray) {
    let place = array.size.map(|side| random.u32(..side + 2));
    let number = [0, 1, random.u8(..)][random.usize(..3)];
    match step % 200 {
        0 => {
            let ranges = place.map(|start| start / 2..start + random.u32(..20));
            array.fill(number, |cell| (0..3).all(|axis| ranges[axis].contains(&cell[axis])));
            volume.fill_box(ranges, number);
        }
        100 => {
            let centre = UVec3::from(place).as_vec3();
            let radius = random.f32() * 14.0;
            array.fill(number, |cell| {
                (UVec3::from(cell).as_vec3() + 0.5).distance_squared(centre) <= radius * radius
            });
            volume.fill_sphere(centre.into(), radius, number);
        }
        _ => {
            array.set(place, number);
            volume.set(place, number);
        }
    }
}

#[test]
fn random_edits_match_a_plain_array_and_leave_no_lasting_waste() {
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let size = [[19, 33, 12], [32, 32, 32], [3, 2, 4], [70, 4, 5]][seed as usize % 4];
        let mut array = PlainArray { size, numbers: vec![0; cells(size).len()] };
        if seed % 3 == 0 {
            // These start as noise, and so dense, and are filled until they are sparse again.
            array.numbers.fill_with(|| random.u8(..));
        }
        let mut volume = Volume::from_fn(size, |cell| array.get(cell)).unwrap();
        for step in 0..3000 {
            edit_both(&mut random, step, &mut volume, &mut array);
            assert!(volume.bytes() <= most_bytes(size), "seed {seed}, step {step}");
        }
        assert!(cells(size).into_iter().all(|cell| volume.get(cell) == array.get(cell)), "seed {seed}");

        let mut visited = vec![0; array.numbers.len()];
        volume.for_each(|cell, number| visited[array.index(cell)] = number);
        assert_eq!(visited, array.numbers, "seed {seed}");

        volume.fill_box(size.map(|side| 0..side), 0);
        assert!(volume.bytes() <= 260, "seed {seed}: {} bytes when empty", volume.bytes());
    }
}

#[test]
fn an_edited_volume_has_the_levels_of_one_that_was_made_so() {
    let mut random = Rng::with_seed(4);
    let size = [37, 20, 29];
    let striped_slope = |[x, y, z]: [u32; 3]| if z < x { 1 + (y / 3 % 3) as u8 } else { 0 };
    let mut volume = Volume::from_fn(size, striped_slope).unwrap();
    for _ in 0..30 {
        volume.level(volume.last_level());
        let cell = size.map(|side| random.u32(..side));
        let number = random.u8(..5);
        match random.u8(..3) {
            0 => volume.set(cell, number),
            1 => volume.fill_box(cell.map(|start| start..start + random.u32(..12)), number),
            _ => volume.fill_sphere(cell.map(|part| part as f32), random.f32() * 8.0, number),
        }
        let fresh = Volume::from_fn(size, |cell| volume.get(cell)).unwrap();
        for level in 1..=volume.last_level() {
            for cell in cells([20; 3]) {
                assert_eq!(
                    volume.level(level).get(cell),
                    fresh.level(level).get(cell),
                    "level {level}, {cell:?}"
                );
            }
        }
    }
}

#[test]
fn a_coarse_cell_takes_the_colour_that_is_most_open_to_the_air() {
    let mut random = Rng::with_seed(5);
    let volume = Volume::from_fn([21, 18, 15], |_| random.u8(..4)).unwrap();
    let open_faces = |cell: &UVec3| {
        let directions = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        directions.filter(|&direction| volume.get(cell.wrapping_add_signed(direction).into()) == 0).count()
    };
    for cell in cells(volume.level(1).size()) {
        let block = cells([2; 3]).into_iter().map(|offset| UVec3::from(cell) * 2 + UVec3::from(offset));
        let most_open = block.filter(|&fine| volume.get(fine.into()) != 0).max_by_key(open_faces);
        assert_eq!(
            volume.level(1).get(cell),
            most_open.map_or(0, |fine| volume.get(fine.into())),
            "{cell:?}"
        );
    }
}

/// A box, a ball, and noise in which `one_in` so many cells is solid.
fn random_volume(random: &mut Rng, size: [u32; 3], one_in: u8) -> Volume {
    let noise = |_| if random.u8(..one_in) == 0 { random.u8(1..) } else { 0 };
    let mut volume = Volume::from_fn(size, noise).unwrap();
    volume.fill_box([0..8, 0..8, 0..8], 3);
    volume.fill_sphere([14.0, 9.0, 4.0], 5.0, 4);
    for number in 0..=255 {
        volume.set_colour(number, [number, !number, number.wrapping_mul(37)]);
    }
    volume
}

/// The distance at which a ray enters the cell with this lowest corner.
fn entry_into(corner: Vec3, origin: Vec3, direction: Vec3) -> Option<f32> {
    let inverse = direction.map(|part| if part == 0.0 { 1e20 } else { part.recip() });
    let to_low = (corner - origin) * inverse;
    let to_high = (corner + 1.0 - origin) * inverse;
    let entry = to_low.min(to_high).max_element();
    let exit = to_low.max(to_high).min_element();
    if entry <= exit && exit > 0.0 && direction != Vec3::ZERO { Some(entry.max(0.0)) } else { None }
}

#[test]
fn a_ray_stops_at_the_nearest_of_all_solid_cells() {
    let mut random = Rng::with_seed(11);
    let volume = random_volume(&mut random, [21, 14, 10], 25);
    let mut solid_corners = Vec::new();
    for cell in cells(volume.size()) {
        if volume.get(cell) != 0 {
            solid_corners.push(UVec3::from(cell).as_vec3());
        }
    }

    let mut hits = 0;
    for _ in 0..4000 {
        // Whole and half numbers put rays on grid planes, along axes and through corners.
        let mut coordinate = || random.i32(-6..44) as f32 / 2.0;
        let origin = Vec3::new(coordinate(), coordinate(), coordinate());
        let mut component = || [0.0, -0.0, 1.0, -1.0, random.f32() - 0.5][random.usize(..5)];
        let direction = Vec3::new(component(), component(), component());

        let entries = solid_corners.iter().filter_map(|&corner| entry_into(corner, origin, direction));
        let nearest = entries.reduce(f32::min);
        let hit = volume.cast(origin.into(), direction.into());
        if direction != Vec3::ZERO {
            assert_eq!(
                hit,
                VoxelRay::new(origin, direction).cast(&volume.tree),
                "from {origin} along {direction}"
            );
        }
        assert_eq!(hit.map(|hit| hit.distance), nearest, "from {origin} along {direction}");
        if let Some(hit) = hit {
            assert!(hit.number != 0 && volume.get(hit.cell) == hit.number);
            hits += 1;
        }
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

/// Where a camera with this `yaw` sees the origin from a `distance`, on the plan.
fn standpoint(yaw: f32, distance: f32) -> Vec2 {
    -Vec2::from_angle(yaw.to_radians()) * distance
}

#[test]
fn the_tuned_traversal_draws_what_single_rays_do() {
    let mut random = Rng::with_seed(12);
    for (one_in, size) in [(40, [37, 30, 22]), (3, [20, 17, 9]), (1, [18, 18, 18]), (9, [70, 40, 9])] {
        let mut scene = Scene::new();
        let model = scene.add_model(random_volume(&mut random, size, one_in).into());
        scene.add_prop(Prop::new(model, [0.0; 3]));
        let turned = Prop::new(model, [12.0, 6.0, 3.0]).turned(33.0);
        scene.add_prop(Prop { pitch: 25.0, roll: 70.0, scale: [0.5, -1.5, 0.8], ..turned });
        scene.add_light(Light::new([25.0, 0.0, 9.0], 9.0));
        for case in 0..24 {
            // The camera is far away, close by, or inside the model on a grid plane. It looks along axes and diagonals.
            let yaw = if case % 2 == 0 { f32::from(random.u8(..8)) * 45.0 } else { random.f32() * 360.0 };
            let distance = [400.0, 40.0, 9.0, 3.0][case / 2 % 4];
            let height = f32::from(random.u8(1..18)) / 2.0;
            let eye = standpoint(yaw, distance).round().extend(height);
            assert_kernels_agree(&scene, &Camera::new(eye.into(), yaw));
        }
    }
}

#[test]
fn rays_marched_through_a_distant_model_hit_what_single_rays_do() {
    let mut random = Rng::with_seed(14);
    for one_in in [2, 15, 120] {
        let mut scene = Scene::new();
        let model = scene.add_model(random_volume(&mut random, [70, 64, 45], one_in).into());
        scene.add_prop(Prop::new(model, [0.0, 0.0, -22.0]));
        for case in 0..24 {
            // The camera looks at the model from every side. Half of the time its rays run along planes and diagonals.
            let is_aligned = case % 2 == 0;
            let yaw = if is_aligned { f32::from(random.u8(..8)) * 45.0 } else { random.f32() * 360.0 };
            let pitch =
                if is_aligned { [0.0, 45.0, -89.0][case / 2 % 3] } else { random.f32() * 170.0 - 85.0 };
            let distance = [70.0, 130.0, 400.0][case / 8];
            let (rise, run) = f32::to_radians(pitch).sin_cos();
            let eye = standpoint(yaw, distance * run).extend(-distance * rise).round();
            let mut camera = Camera::new(eye.into(), yaw);
            camera.pitch = pitch;
            assert_kernels_agree(&scene, &camera);
        }
    }
}

fn picture(kernels: Kernels, scene: &Scene, camera: &Camera) -> Vec<u32> {
    let mut renderer = Renderer::new();
    let mut frame = Frame::new(150, 90).unwrap();
    renderer.set_kernels(kernels);
    renderer.render(scene, camera, &mut frame);
    frame.pixels().to_vec()
}

#[test]
fn a_lone_model_is_drawn_alike_with_no_z_buffer_and_after_every_edit() {
    let mut random = Rng::with_seed(13);
    let mut scene = Scene::new();
    let size = [100, 70, 66];
    let model = scene.add_model(random_volume(&mut random, size, 200).into());
    scene.add_prop(Prop::new(model, [0.0; 3]));
    for step in 0..40 {
        let cell = size.map(|side| random.u32(..side));
        let number = random.u8(..3);
        scene.edit_volume(model, |volume| match step % 4 {
            0 => volume.set(cell, number),
            1 => volume.fill_sphere(cell.map(|part| part as f32), 20.0, number),
            2 => volume.fill_box(cell.map(|start| start..start + 30), number),
            _ => volume.fill_box(cell.map(|start| start / 64 * 64..start / 64 * 64 + 64), number),
        });
        let yaw = random.f32() * 360.0;
        let distance = [3000.0, 300.0, 90.0, 30.0, 10.0][step % 5];
        let eye = standpoint(yaw, distance).extend(random.f32() * 66.0);
        let camera = Camera::new(eye.into(), yaw);
        assert!(
            picture(Kernels::Plain, &scene, &camera) == picture(Kernels::Tuned, &scene, &camera),
            "step {step}"
        );
    }
}
