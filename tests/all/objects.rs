//! Adding, changing and removing sprites, props, lights, meshes and textures from a program.

use finesine::load::{self, Bundle};
use finesine::{Camera, Fog, Light, Model, Picture, Prop, Ray, Scene, Sprite, Target, Vertex, Volume, play};

use crate::support::{assert_mentions, brightness, colour_at, draw, hall, rectangle};
use crate::wad_builder::{Corridor, ROOM, base, pack};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn eye() -> Camera {
    Camera::new([-100.0, 0.0, 41.0], 0.0)
}

fn middle(scene: &Scene) -> u32 {
    colour_at(&draw(scene, &eye()), 80, 50)
}

fn bright(sheet: finesine::SheetId, position: [f32; 3]) -> Sprite {
    let mut sprite = Sprite::new(sheet, position);
    sprite.bright = true;
    sprite
}

#[test]
fn a_sprite_shows_its_frame_from_the_side_that_is_seen_with_or_without_rooms() {
    let colour = |frame: usize, row: usize| [frame as u8 * 252, row as u8 * 32, 128, 255];
    let picture = Picture::from_fn(64, 8 * 64, |[x, y]| colour(x / 32, y / 64)).unwrap();
    for mut scene in [hall().build().unwrap(), Scene::new()] {
        scene.set_palette(&picture);
        let (empty, sheet) = (middle(&scene), scene.add_sheet(&picture, 2, 8).unwrap());
        let id = scene.add_sprite(bright(sheet, [0.0; 3]));
        // The eye is to the west, so a sprite that faces north faces the left of the picture.
        for (yaw, frame, row) in [(180.0, 0, 0), (135.0, 1, 1), (90.0, 2, 2), (0.0, 3, 4), (225.0, 0, 7)] {
            scene.edit_sprite(id, |sprite| (sprite.yaw, sprite.frame) = (yaw, frame));
            assert_eq!(middle(&scene), u32::from_be_bytes(colour(frame % 2, row)) >> 8, "yaw {yaw}");
        }
        scene.edit_sprite(id, |sprite| sprite.frames_per_second = 5.0);
        play::advance(&mut scene, 2.01, None);
        assert_eq!(scene.remove_sprite(id).map(|sprite| sprite.frame), Some(10));
        assert_eq!(middle(&scene), empty);
    }
}

#[test]
fn a_pixels_ray_hits_a_sprite_exactly_where_it_is_drawn() {
    let ring =
        Picture::from_fn(40, 60, |[x, y]| if (8..24).contains(&x) && y > 20 { [0; 4] } else { RED }).unwrap();
    let mut scene = hall().build().unwrap();
    let sheet = scene.add_sheet(&ring, 1, 1).unwrap();
    let (id, mut camera) = (scene.add_sprite(bright(sheet, [0.0, 40.0, 5.0])), eye());
    camera.pitch = 10.0;
    let (frame, mut counts) = (draw(&scene, &camera), [0; 3]);
    for (x, y) in (0..160u8).flat_map(|x| (0..100u8).map(move |y| (x, y))) {
        let mut ray = scene.pixel_ray(&camera, [160, 100], [x, y].map(|at| f32::from(at) + 0.5));
        let is_hit =
            |ray: Ray| scene.cast_ray(ray, |_| true).is_some_and(|hit| hit.target == Target::Sprite(id));
        let is_drawn = colour_at(&frame, x.into(), y.into()) & 0xf0_f0_f0 == 0xf0_00_00;
        counts[0] += usize::from(is_hit(ray) != is_drawn);
        counts[1] += usize::from(is_drawn);
        ray.through_holes = false;
        counts[2] += usize::from(is_hit(ray));
    }
    assert!(counts[0] < 10 && counts[1] > 1000 && counts[2] == 32 * 48, "{counts:?}");
    assert!(scene.line_of_sight([-100.0, 55.0, 41.0], [100.0, 55.0, 41.0]), "a sprite hides nothing");
    assert!(!scene.line_of_sight([0.0, 0.0, 41.0], [300.0, 0.0, 41.0]));
}

#[test]
fn a_stale_or_foreign_id_changes_nothing() {
    let (mut scene, picture) = (hall().build().unwrap(), Picture::from_fn(8, 64, |_| RED).unwrap());
    let (sheet, model) = (
        scene.add_sheet(&picture, 1, 1).unwrap(),
        scene.add_model(Volume::from_fn([9; 3], |_| 1).unwrap().into()),
    );
    let (new_sprite, new_prop, new_light) = (
        Sprite::new(sheet, [0.0; 3]),
        Prop::new(model, [0.0, 30.0, 9.0]),
        Light::new([0.0, 0.0, 50.0], 200.0),
    );
    // A scene's first light puts it into true colour for good.
    scene.add_light(Light::new([0.0; 3], 0.0));
    let empty = draw(&scene, &eye());
    let (sprite, prop, light) =
        (scene.add_sprite(new_sprite), scene.add_prop(new_prop), scene.add_light(new_light));
    assert!(
        scene.remove_sprite(sprite).is_some()
            && scene.remove_prop(prop).is_some()
            && scene.remove_light(light).is_some()
    );
    assert!(
        draw(&scene, &eye()).pixels() == empty.pixels()
            && scene.props().count() + scene.sprites().count() == 0
    );

    // New objects take the places of the old ones, whose ids must not reach them.
    _ = (scene.add_sprite(new_sprite), scene.add_prop(new_prop), scene.add_light(new_light));
    let texture = scene.add_texture(&picture);
    for mut scene in [scene, Scene::new()] {
        let before = draw(&scene, &eye());
        assert_eq!(
            (scene.sprite(sprite), scene.edit_sprite(sprite, |_| ()), scene.prop(prop).visible),
            (None, None, false)
        );
        scene.set_prop(prop, new_prop.scaled(9.0));
        *scene.light_mut(light) = Light::new([0.0; 3], 900.0);
        assert_eq!(
            (scene.remove_sprite(sprite), scene.remove_prop(prop), scene.remove_light(light)),
            (None, None, None)
        );
        scene.set_texture(texture, &picture).unwrap();
        scene.add_sprite(new_sprite);
        scene.add_prop(new_prop);
        assert!(draw(&scene, &eye()).pixels() == before.pixels());
    }
}

#[test]
fn numbers_out_of_range_are_clamped_and_wrong_sizes_are_errors() {
    let (mut scene, picture) = (hall().build().unwrap(), Picture::from_fn(6, 16, |_| RED).unwrap());
    for (frames, rotations, cause) in
        [(4, 1, "6x16 cannot be cut into 4 by 1"), (0, 1, "0 by 1"), (1, 2, "1 or 8")]
    {
        assert_mentions(&scene.add_sheet(&picture, frames, rotations).unwrap_err().to_string(), &[cause]);
    }
    let (texture, other) = (scene.add_texture(&picture), Picture::from_fn(7, 16, |_| RED).unwrap());
    assert_mentions(&scene.set_texture(texture, &other).unwrap_err().to_string(), &["7x16", "6x16"]);

    let sheet = scene.add_sheet(&picture, 2, 8).unwrap();
    let id = scene.add_sprite(Sprite::new(sheet, [1.0, 2.0, 3.0]));
    for (number, scale) in
        [(f32::NAN, 1.0), (f32::INFINITY, 64.0), (-1e30, 1.0 / 64.0), (1e-30, 1.0 / 64.0), (900.0, 64.0)]
    {
        for axis in [2, 0] {
            scene.edit_sprite(id, |sprite| {
                (sprite.position[axis], sprite.yaw, sprite.scale, sprite.frame) =
                    (number, number, number, usize::MAX);
                (sprite.radius, sprite.frames_per_second) = (number, number);
            });
            scene.fade([9; 3], number, number, number);
            play::advance(&mut scene, 0.1, None);
            draw(&scene, &eye());
            scene.cast_ray(Ray::between([number; 3], [0.0; 3]), |_| true);
        }
        assert_eq!(scene.sprite(id).unwrap().scale, scale);
    }
}

#[test]
fn adding_and_removing_100_000_objects_leaves_memory_flat() {
    let mut scene = hall().build().unwrap();
    let sheet = scene.add_sheet(&Picture::from_fn(8, 8, |_| RED).unwrap(), 1, 1).unwrap();
    let model = scene.add_model(Volume::from_fn([2; 3], |_| 1).unwrap().into());
    let mut churn = |rounds: usize| {
        for _ in 0..rounds {
            let add = |at: usize| {
                let position = [at as f32 * 4.0 - 200.0, 0.0, 0.0];
                (
                    scene.add_sprite(Sprite::new(sheet, position)),
                    scene.add_prop(Prop::new(model, position)),
                    scene.add_light(Light::new(position, 9.0)),
                )
            };
            for (sprite, prop, light) in std::array::from_fn::<_, 100, _>(add) {
                _ = (scene.remove_sprite(sprite), scene.remove_prop(prop), scene.remove_light(light));
            }
        }
    };
    churn(1);
    assert_eq!(allocation_counter::measure(|| churn(1000)).bytes_total, 0);
}

#[test]
fn a_fixed_palette_keeps_its_colours_when_art_is_added_and_a_fade_takes_its_time() {
    let rainbow = Picture::from_fn(64, 64, |[x, y]| [x as u8 * 4, 255 - y as u8 * 4, 255, 255]).unwrap();
    for is_fixed in [false, true] {
        let mut scene = hall().build().unwrap();
        is_fixed.then(|| scene.fix_palette());
        let before = draw(&scene, &eye());
        scene.add_sheet(&rainbow, 1, 1).unwrap();
        scene.add_model(load::built_in_model("blossom").unwrap());
        assert_eq!(draw(&scene, &eye()).pixels() == before.pixels(), is_fixed);
    }
    let mut scene = hall().build().unwrap();
    let usual = brightness(&draw(&scene, &eye()));
    scene.fade([0; 3], 1.0, 0.0, 2.0);
    for share in [0.0, 0.5, 1.0, 1.0] {
        assert!((brightness(&draw(&scene, &eye())) - usual * share).abs() < 1.0, "{share}");
        play::advance(&mut scene, 1.0, None);
    }
}

#[test]
fn art_that_is_added_in_or_out_of_true_colour_shows_in_both_as_if_it_had_always_been_there() {
    let fog = Some(Fog::new([90, 100, 120], 900.0));
    let add_art = |scene: &mut Scene| {
        let model = scene.add_model(load::built_in_model("urn").unwrap());
        scene.add_prop(Prop::new(model, [0.0; 3]));
    };
    for fog_when_added in [None, fog] {
        let mut scene = hall().build().unwrap();
        for earlier_fog in [None, fog, fog_when_added] {
            scene.set_fog(earlier_fog);
            draw(&scene, &eye());
        }
        add_art(&mut scene);

        for shown_fog in [fog, None] {
            let mut fresh = hall().build().unwrap();
            add_art(&mut fresh);
            fresh.set_fog(shown_fog);
            scene.set_fog(shown_fog);
            assert!(draw(&scene, &eye()).pixels() == draw(&fresh, &eye()).pixels(), "{shown_fog:?}");
        }
    }
}

#[test]
fn a_texture_changes_on_a_wall_and_on_a_mesh_made_from_vertices() {
    let halves =
        |left, right| Picture::from_fn(64, 64, move |[x, _]| if x < 32 { left } else { right }).unwrap();
    let corners = [
        ([0.0, 32.0, 0.0], [0.0, 1.0]),
        ([0.0, -32.0, 0.0], [1.0; 2]),
        ([0.0, -32.0, 64.0], [1.0, 0.0]),
        ([0.0, 32.0, 64.0], [0.0; 2]),
    ];
    let vertices = corners.map(|(position, uv)| Vertex::new(position).with_uv(uv));
    for is_mesh in [false, true] {
        let mut blueprint = hall();
        blueprint.pillar(&rectangle([4.0, -32.0], [32.0, 32.0]));
        blueprint.add("wall").set("path", [[4, -32], [4, 32]]).set("name", "screen").set("texture", "trim");
        let mut scene = blueprint.build().unwrap();
        let texture = if is_mesh {
            let model = Model::from_vertices(&vertices, &[[0, 1, 2], [0, 2, 3]], Some(&halves(RED, BLUE)));
            let model = scene.add_model(model.unwrap());
            scene.add_prop(Prop::new(model, [0.0; 3]));
            scene.texture_of(model).unwrap()
        } else {
            let texture = scene.add_texture(&halves(RED, BLUE));
            scene.set_wall_texture(scene.wall_named("screen").unwrap(), texture);
            texture
        };
        let is_red = |scene: &Scene| [70, 90].map(|x| colour_at(&draw(scene, &eye()), x, 50) > 0x40_00_00);
        assert_eq!(is_red(&scene), [true, false]);
        scene.set_texture(texture, &halves(BLUE, RED)).unwrap();
        assert_eq!(is_red(&scene), [false, true]);
    }
}

#[test]
fn vertices_can_have_colours_and_bad_ones_are_named() {
    let mut vertices = [[0.0, 60.0, 0.0], [0.0, -60.0, 0.0], [0.0, 0.0, 120.0]]
        .map(|at| Vertex::new(at).with_colour([255, 0, 0]));
    vertices[1].colour = [0, 0, 255];
    let mut scene = Scene::new();
    let model = scene.add_model(Model::from_vertices(&vertices, &[[0, 1, 2]], None).unwrap());
    scene.add_prop(Prop::new(model, [0.0; 3]));
    let [left, right] = [55, 105].map(|x| colour_at(&draw(&scene, &eye()), x, 75).to_be_bytes());
    assert!(left[1] > 2 * left[3] && right[3] > 2 * right[1], "{left:?}, {right:?}");

    let error = |vertices: &[Vertex], triangles| {
        Model::from_vertices(vertices, triangles, None).unwrap_err().to_string()
    };
    assert_mentions(&error(&vertices, &[[0, 1, 2], [0, 1, 3]]), &["triangle 1", "index 3"]);
    assert_mentions(&error(&[], &[]), &["no triangles"]);
    vertices[2].uv[0] = f32::NAN;
    assert_mentions(&error(&vertices, &[[0, 1, 2]]), &["vertex 2", "NaN"]);
}

#[test]
fn a_bundle_loads_every_format_as_the_disk_does() {
    let read = |path: &str| std::fs::read(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut blueprint = hall();
    blueprint.pillar(&rectangle([64.0, 64.0], [96.0, 96.0])).set("walls", "maps/starter/wall.png");
    blueprint.add("prop").set("model", "models/urn.obj").set("at", [0, 0]);
    blueprint.add("prop").set("model", "models/oak.vox").set("at", [99, -50]);
    let files = [
        "maps/starter/wall.png",
        "maps/tour.txt",
        "models/urn.obj",
        "models/urn.png",
        "models/materials.mtl",
        "models/oak.vox",
    ];
    let bundle =
        files.iter().fold(Bundle::new(), |bundle, name| bundle.with(&name.to_uppercase(), read(name)));
    let bundle = bundle.with("./a.toml", blueprint.to_string().into_bytes());
    for scene in [bundle.scene("a.toml"), blueprint.build_from(&bundle)] {
        assert!(draw(&scene.unwrap(), &eye()).pixels() == draw(&blueprint.build().unwrap(), &eye()).pixels());
    }
    assert_eq!(bundle.camera_path("maps/tour.txt").unwrap(), load::camera_path("maps/tour.txt").unwrap());
    assert_mentions(
        &bundle.model("models/knot.obj").unwrap_err().to_string(),
        &["knot.obj", "not in the bundle"],
    );

    let wads = Bundle::new()
        .with("a.wad", pack("IWAD", &base()))
        .with("b.wad", pack("PWAD", &Corridor::new(&[ROOM; 2]).binary(false, 0)));
    assert_eq!(load::Options::new().scene_from(&wads, &["a.wad", "b.wad"]).unwrap().sectors(), Some(2));
}
