//! What a game asks of the library: rays, its own pixels and pictures, and files that change.

use finesine::load::{self, Reloader};
use finesine::{Camera, Picture, Ray, Renderer, Scene, Target};

use crate::support::{Folder, assert_mentions, colour_at, draw, hall, rectangle, wait_for};

#[test]
fn a_ray_meets_what_the_pixel_shows() {
    let (mut scene, mut met) = (load::built_in(), [0; 4]);
    finesine::play::advance(&mut scene, 2.0, None);
    for (eye, yaw) in
        [([-150.0, -330.0, 41.0], 66f32), ([-40.0, 800.0, 95.0], 82.0), ([9.0, -720.0, 45.0], 268.0)]
    {
        let (frame, (sin, cos), mut wrong) =
            (draw(&scene, &Camera::new(eye, yaw)), yaw.to_radians().sin_cos(), 0);
        for (x, y) in (0..160u8).step_by(3).flat_map(|x| (0..100u8).step_by(3).map(move |y| (x, y))) {
            let (right, up) = ((f32::from(x) - 79.5) / 80.0, (49.5 - f32::from(y)) / 80.0);
            // The depth of a pixel is that of what shows through the water.
            let ray = Ray::new(eye, [cos + sin * right, sin - cos * right, up]);
            let is_water = |target| matches!(target, Target::Slab(id) if scene.slab(id).unwrap().water);
            let hit = scene.cast_ray(ray, |target| !is_water(target));
            let depth =
                hit.map_or(f32::INFINITY, |hit| hit.distance / (1.0 + right * right + up * up).sqrt());
            wrong += usize::from(
                (depth.recip() - frame.depth(x.into(), y.into()).unwrap().recip()).abs()
                    > 0.01 / depth.min(1e3),
            );
            match hit.map(|hit| (hit.target, hit.cell)) {
                Some((Target::Wall(..), _)) => met[0] += 1,
                Some((Target::Prop(_), cell)) => met[2 + usize::from(cell.is_some())] += 1,
                Some(_) => met[1] += 1,
                None => {}
            }
        }
        // Banners show, but do not stop a ray.
        assert!(wrong < 54 * 34 / 30, "{wrong} differ from {eye:?}");
    }
    assert!(met.iter().all(|&count| count > 20), "{met:?}");
}

#[test]
fn a_hit_says_where_it_is_and_which_way_it_faces() {
    let mut blueprint = hall();
    blueprint.room(&rectangle([100.0, -50.0], [200.0, 50.0])).set("floor", 60).set("name", "step");
    let scene = blueprint.build().unwrap();
    let (hall, step) = (scene.sector_at([0.0; 2]).unwrap(), scene.sector_named("step"));
    let cast =
        |direction| scene.cast([0.0, 0.0, 40.0], direction).map(|hit| (hit.target, hit.position, hit.normal));
    assert_eq!(cast([5.0, 0.0, 0.0]), Some((Target::Wall(hall, step), [100.0, 0.0, 40.0], [-1.0, 0.0, 0.0])));
    assert_eq!(
        cast([0.0, -1.0, 0.0]),
        Some((Target::Wall(hall, None), [0.0, -256.0, 40.0], [0.0, 1.0, 0.0]))
    );
    assert_eq!(cast([0.0, 0.0, 1.0]), Some((Target::Ceiling(hall), [0.0, 0.0, 128.0], [0.0, 0.0, -1.0])));
    assert_eq!([cast([0.0; 3]), cast([f32::NAN; 3])], [None; 2]);
}

#[test]
fn ones_own_buffer_gets_the_same_pixels_as_a_frame() {
    let (scene, mut renderer) = (load::built_in(), Renderer::new());
    // This many pixels are streamed, and the slice starts off a cache line.
    let mut pixels = vec![0; 1 + 1001 * 501];
    renderer.render_into(&scene, &scene.start(), &mut pixels[1..], 1001).unwrap();
    assert!(pixels[1..] == *crate::support::draw_sized(&scene, &scene.start(), 1001, 501).pixels());
    for width in [0, 1000, 1] {
        assert!(renderer.render_into(&scene, &scene.start(), &mut pixels[1..], width).is_err());
    }
}

#[test]
fn a_blueprint_takes_pictures_from_memory_and_quotes_its_mistakes() {
    let mut blueprint = hall();
    blueprint.picture("red", Picture::from_fn(3, 5, |_| [255, 0, 0, 255]).unwrap());
    blueprint.pillar(&rectangle([64.0, -32.0], [96.0, 32.0])).set("walls", "red");
    let colour = colour_at(&draw(&blueprint.build().unwrap(), &Camera::new([0.0, 0.0, 41.0], 0.0)), 80, 50);
    assert_eq!(colour & 0x80_ff_ff, 0x80_00_00);
    blueprint.table("").set("ambiant", 1);
    assert_mentions(
        &blueprint.build().unwrap_err().to_string(),
        &["line 2", "ambiant = 1", "did you mean `ambient`"],
    );
}

#[test]
fn saving_any_file_of_a_scene_reloads_it_and_a_missing_one_is_waited_for() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl m\nKd 1 0 0");
    folder.write("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 -9\nv 0 0 9\nv 0 99 0\nf 1 2 3");
    let mut blueprint = hall();
    blueprint.add("prop").set("model", "a.obj").set("at", [50, 0]);
    let path = folder.write("a.toml", blueprint.to_string());
    let reloader = Reloader::new(&load::scene(&path).unwrap(), move || load::scene(&path));
    let next = || wait_for("a reload", || reloader.poll());
    let middle = |scene: Scene| colour_at(&draw(&scene, &Camera::new([0.0, 0.0, 41.0], 0.0)), 80, 50);

    folder.write("a.mtl", "newmtl m\nKd 0 0 1.0");
    assert!((0x40..=0xff).contains(&middle(next().unwrap())), "the model is not blue");
    blueprint.pillar(&rectangle([64.0, 64.0], [96.0, 96.0])).set("walls", "late.png");
    folder.write("a.toml", blueprint.to_string());
    assert_mentions(&next().unwrap_err().to_string(), &["no file `late.png`"]);
    folder.write_quadrants("late.png");
    assert_eq!(wait_for("a good reload", || reloader.poll()?.ok()).warnings(), [""; 0]);
}
