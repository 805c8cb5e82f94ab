//! Coloured light, shadows, fog and mipmaps. `random_scenes/` checks that both kernels agree on them.

use finesine::load::Blueprint;
use finesine::xray::Recording;
use finesine::{Camera, Fog, Frame, Light, Model, Picture, Prop, Renderer, Scene, Vertex, Volume, play};

use crate::support::{assert_mentions, brightness, colour_at, draw, draw_sized, load_text, rectangle};

/// A dark hall in which everything is one grey.
fn grey_hall() -> Blueprint {
    let mut plan = Blueprint::new();
    plan.picture("grey", Picture::from_fn(32, 32, |_| [200, 200, 200, 255]).unwrap());
    let room = plan.room(&rectangle([-256.0; 2], [256.0; 2])).set("light", 64).set("walls", "grey");
    room.set("floor_texture", "grey").set("ceiling_texture", "grey").set("name", "hall");
    plan
}

/// The mean red, green and blue of the 4x4 pixels from this one, in which dithering cancels.
fn mean_at(frame: &Frame, [x, y]: [usize; 2]) -> [u32; 3] {
    [16, 8, 0].map(|shift| {
        (0..16).map(|at| colour_at(frame, x + at % 4, y + at / 4) >> shift & 255).sum::<u32>() / 16
    })
}

/// The mean colour that a camera sees where it looks from `from` at `to`.
fn seen(scene: &Scene, from: [f32; 3], to: [f32; 3]) -> [u32; 3] {
    let [dx, dy, dz] = [0, 1, 2].map(|axis| to[axis] - from[axis]);
    let mut camera = Camera::new(from, dy.atan2(dx).to_degrees());
    camera.pitch = dz.atan2(dx.hypot(dy)).to_degrees();
    mean_at(&draw_sized(scene, &camera, 400, 200), [198, 98])
}

#[test]
fn a_lamp_colours_walls_floors_sprites_meshes_and_voxels_alike() {
    let mut plan = grey_hall();
    plan.add("sprite").set("picture", "grey").set("at", [150, 100]);
    plan.add("light").set("at", [100, 0, 60]).set("radius", 400).set("colour", "ff4000").set("name", "lamp");
    let mut scene = plan.build().unwrap();
    let corners = [[0.0, 30.0, 0.0], [0.0, -30.0, 0.0], [0.0, 0.0, 60.0]].map(Vertex::new);
    let mut cube = Volume::from_fn([30; 3], |_| 1).unwrap();
    cube.set_colour(1, [200; 3]);
    for (model, y) in
        [(cube.into(), -100.0), (Model::from_vertices(&corners, &[[0, 1, 2]], None).unwrap(), 0.0)]
    {
        let model = scene.add_model(model);
        scene.add_prop(Prop::new(model, [200.0, y, 0.0]));
    }
    let targets = [
        [256.0, 60.0, 70.0],
        [60.0, 0.0, 0.0],
        [150.0, 100.0, 16.0],
        [200.0, 0.0, 20.0],
        [185.0, -100.0, 15.0],
    ];
    for target in targets {
        let [red, green, blue] = seen(&scene, [-100.0, 0.0, 41.0], target);
        assert!(
            red > 70 && (red / 6..red / 2).contains(&green) && blue < red / 4,
            "{target:?}: {red} {green} {blue}"
        );
    }
    scene.light_mut(scene.light_named("lamp").unwrap()).colour = [255; 3];
    assert!(
        targets
            .map(|target| seen(&scene, [-100.0, 0.0, 41.0], target))
            .iter()
            .all(|own| own[0].abs_diff(own[2]) < 12)
    );
}

#[test]
fn a_tint_colours_a_rooms_own_light_and_not_that_of_a_lamp() {
    let mut plan = grey_hall();
    plan.room(&rectangle([0.0, -256.0], [256.0; 2])).set("light", 208).set("tint", "4080ff");
    plan.add("light").set("at", [250, 150, 64]).set("radius", 60).set("brightness", 3);
    let scene = plan.build().unwrap();
    let [tinted, lit] = [0.0, 150.0].map(|y| seen(&scene, [100.0, y, 64.0], [256.0, y, 64.0]));
    assert!(
        tinted[0] * 3 < tinted[2] && tinted[1].abs_diff(tinted[2] / 2) < 16 && lit[0] > 180,
        "{tinted:?} {lit:?}"
    );
}

/// Rays share no geometry with shadow volumes. Points near the edge of a shadow are left out.
#[test]
fn a_point_is_in_shadow_if_a_ray_from_the_light_cannot_reach_it() {
    let mut plan = grey_hall();
    plan.pillar(&rectangle([40.0, 40.0], [70.0, 90.0])).set("spin", 30);
    plan.room(&rectangle([-200.0, 20.0], [-120.0, 200.0]))
        .set("floor", [[-200, 20, 0], [-200, 200, 70]])
        .set("ceiling", 100);
    plan.room(&rectangle([100.0, -200.0], [200.0, -100.0])).set("floor", -30);
    plan.add("slab")
        .set("outline", [[-80, -140], [40, -150], [-10, -100], [30, -40], [-70, -60]])
        .set("top", 40);
    let (mut scene, mut random, mut counts) = (plan.build().unwrap(), fastrand::Rng::with_seed(18), [0; 2]);
    let id = scene.add_light(Light::new([0.0; 3], 2000.0));
    for source in [[0.0, 0.0, 90.0], [0.0, -100.0, 10.0], [100.0, -50.0, 30.0], [-160.0, 20.0, 60.0]] {
        play::advance(&mut scene, 0.7, None);
        (scene.light_mut(id).position, scene.light_mut(id).shadows) = (source, true);
        for eye in [[-230.0, -230.0, 110.0], [230.0, 230.0, 20.0]] {
            let camera = Camera::new(eye, if eye[0] < 0.0 { 45.0 } else { 225.0 });
            let recording = Recording::new(&mut Renderer::new(), &scene, &camera, 120, 80).unwrap();
            for [x, y] in std::iter::repeat_with(|| [random.usize(..120), random.usize(..80)]).take(300) {
                let verdicts =
                    [[0.1, 0.1], [0.9, 0.1], [0.1, 0.9], [0.9, 0.9], [0.5, 0.5]].map(|[dx, dy]| {
                        let hit = scene.cast_ray(
                            scene.pixel_ray(&camera, [120, 80], [x as f32 + dx, y as f32 + dy]),
                            |_| true,
                        )?;
                        let facing: f32 =
                            (0..3).map(|axis| (source[axis] - hit.position[axis]) * hit.normal[axis]).sum();
                        let near = [0, 1, 2].map(|axis| hit.position[axis] + hit.normal[axis] * 0.1);
                        (facing > 2.0).then(|| !scene.line_of_sight(source, near))
                    });
                if let Some(is_shadowed) = verdicts[0].filter(|_| verdicts == [verdicts[0]; 5]) {
                    let story = recording.explain(x, y).unwrap();
                    assert_eq!(
                        story.winner.as_ref().unwrap().shadows,
                        u8::from(is_shadowed),
                        "{source:?} {eye:?} {story}"
                    );
                    counts[usize::from(is_shadowed)] += 1;
                }
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 150), "{counts:?}");
}

#[test]
fn light_spills_through_a_door_as_it_opens() {
    let mut plan = grey_hall();
    plan.room(&rectangle([256.0, -32.0], [272.0, 32.0]))
        .set("door", true)
        .set("on", "switch")
        .set("name", "door")
        .set("seconds", 1);
    // The light is exactly on the line between these two rooms.
    plan.room(&rectangle([272.0, -100.0], [400.0, 0.0]));
    plan.room(&rectangle([272.0, 0.0], [400.0, 100.0]));
    plan.add("light").set("at", [340, 0, 60]).set("radius", 500).set("shadows", true);
    let (mut scene, camera) = (plan.build().unwrap(), Camera::new([250.0, 0.0, 60.0], 180.0));
    scene.set_open(scene.mover_named("door").unwrap(), true);
    let levels = [0.0, 0.4, 0.6].map(|seconds| {
        play::advance(&mut scene, seconds, None);
        brightness(&draw(&scene, &camera))
    });
    let mut renderer = Renderer::new();
    renderer.switches_mut().set("shadows", "off").unwrap();
    let mut frame = Frame::new(160, 100).unwrap();
    renderer.render(&scene, &camera, &mut frame);
    assert!(levels[0] < 20.0 && levels[2] < brightness(&frame), "{levels:?}");
    assert!(levels[0] + 0.5 < levels[1] && levels[1] + 0.5 < levels[2], "{levels:?}");
}

#[test]
fn fog_halves_a_colour_at_its_distance_and_hides_the_sky() {
    let mut plan = grey_hall();
    plan.room(&rectangle([-256.0; 2], [256.0; 2])).set("light", 255).set("ceiling_texture", "sky");
    plan.table("").set("fog", "000000").set("fog_distance", 128);
    let scene = plan.build().unwrap();
    for (x, kept) in [(128.0, 100), (0.0, 50), (-128.0, 25)] {
        let colour = seen(&scene, [x, 0.0, 64.0], [256.0, 0.0, 64.0]);
        assert!(colour.iter().all(|channel| channel.abs_diff(kept) <= 4), "{colour:?}");
    }
    plan.table("").set("fog", "0000ff");
    let mut scene = plan.build().unwrap();
    assert_eq!(seen(&scene, [0.0, 0.0, 64.0], [100.0, 0.0, 300.0]), [0, 0, 255]);
    let recording =
        Recording::new(&mut Renderer::new(), &scene, &Camera::new([128.0, 0.0, 64.0], 0.0), 40, 30).unwrap();
    assert_mentions(&recording.explain(20, 15).unwrap().to_string(), &["Fog makes up 50%"]);
    for distance in [f32::NAN, -1.0, 0.0, f32::INFINITY] {
        scene.set_fog(Some(Fog::new([0, 0, 255], distance)));
        assert!(seen(&scene, [0.0, 0.0, 64.0], [256.0, 0.0, 64.0])[0] > 190, "{distance}");
    }
    assert_mentions(
        &load_text("a.toml", "format = 1\nfog_distance = 9\n[[prop]]\nmodel = 'urn'\nat = [0, 0]")
            .unwrap_err(),
        &["line 2", "needs a `fog`"],
    );
}

#[test]
fn a_blob_darkens_the_floor_at_a_props_foot_until_the_prop_rises() {
    let mut plan = grey_hall();
    plan.room(&rectangle([-256.0; 2], [256.0; 2])).set("light", 255);
    plan.add("prop").set("model", "lantern").set("at", [0, 0]).set("scale", 4).set("name", "post");
    let mut scene = plan.build().unwrap();
    let floor = |scene: &Scene| seen(scene, [-100.0, 0.0, 41.0], [-20.0, 0.0, 0.0])[0];
    let bare = floor(&scene);
    scene.set_blob_shadows(true);
    assert!(floor(&scene) + 20 < bare);
    scene.edit_prop(scene.prop_named("post").unwrap(), |prop| prop.position[2] = 30.0);
    assert_eq!(floor(&scene), bare);
}

#[test]
fn mipmaps_turn_far_checks_into_their_mean_on_walls_floors_and_meshes() {
    let checks = Picture::from_fn(48, 48, |[x, y]| {
        if [x, y] == [0, 0] { [128, 128, 128, 255] } else { [[0, 0, 0, 255], [255; 4]][(x + y) % 2] }
    })
    .unwrap();
    let mut plan = Blueprint::new();
    plan.picture("checks", checks.clone());
    let room = plan.room(&rectangle([-100.0, -900.0], [900.0, 900.0])).set("ceiling", 600).set("light", 255);
    room.set("walls", "checks").set("floor_texture", "checks").set("ceiling_texture", "checks");
    let mut scene = plan.build().unwrap();
    let corners = [[100.0, 0.0], [-100.0, 0.0], [0.0, 200.0]]
        .map(|[y, z]| Vertex::new([0.0, y, z]).with_uv([y / 48.0, z / 48.0]));
    let model = scene.add_model(Model::from_vertices(&corners, &[[0, 1, 2]], Some(&checks)).unwrap());
    let mut prop = Prop::new(model, [600.0, 0.0, 200.0]);
    prop.bright = true;
    scene.add_prop(prop);
    let greys = |scene: &Scene| {
        draw(scene, &Camera::new([0.0, 0.0, 300.0], 0.0))
            .pixels()
            .iter()
            .filter(|&&own| (100..156).contains(&(own & 255)))
            .count()
    };
    assert_eq!(greys(&scene), 16_000, "a text scene has mipmaps unless it says no");
    scene.set_mipmaps(false);
    assert!(greys(&scene) < 100);
    scene.set_mipmaps(true);
    let recording =
        Recording::new(&mut Renderer::new(), &scene, &Camera::new([0.0, 0.0, 300.0], 0.0), 160, 100).unwrap();
    assert_mentions(&recording.explain(80, 52).unwrap().to_string(), &["triangle", "mip level 3"]);
}

#[test]
fn a_blob_falls_on_no_wall_and_no_ceiling() {
    let mut plan = grey_hall();
    plan.add("slab")
        .set("outline", rectangle([150.0, 40.0], [256.0, 120.0]))
        .set("bottom", 60)
        .set("top", 90);
    plan.add("prop").set("model", "lantern").set("at", [250, 0, 40]).set("scale", 4);
    plan.add("sprite").set("picture", "grey").set("at", [250, -60, 30]);
    plan.add("sprite").set("picture", "grey").set("at", [200, 80, 55]).set("height", 40);
    let mut scene = plan.build().unwrap();
    let camera = Camera::new([130.0, 10.0, 30.0], 0.0);
    let bare = draw(&scene, &camera);
    scene.set_blob_shadows(true);
    assert!(draw(&scene, &camera).pixels() == bare.pixels());
}
