//! In any scene, every way of drawing gives one picture, and its depths are those that rays find.

use fastrand::Rng;
use finesine::load::{Blueprint, Table};
use finesine::xray::Recording;
use finesine::{
    Camera, Fog, Frame, Kernels, Light, Model, Particles, Picture, Prop, Renderer, Scene, Sprite, Vertex,
    load, play,
};

use super::{CELL, CELLS, add_links, add_slabs, anywhere, cells, pick, plane, seeds};
use crate::support::rectangle;

/// A picture of random colours, with holes in its corners. Each other pixel has one of the `alphas`.
fn noise(random: &mut Rng, alphas: &[u8]) -> Picture {
    let picture = Picture::from_fn(24, 40, |[x, y]| {
        let is_hole = x.abs_diff(12) + y.abs_diff(20) > 26;
        [random.u8(..), random.u8(..), random.u8(..), if is_hole { 0 } else { pick(random, alphas) }]
    });
    picture.unwrap()
}

/// A textured square that faces west and a little up.
fn square(picture: &Picture) -> Model {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
    let vertices = corners.map(|[u, v]| Vertex::new([-9.0 * v, -60.0 * u, 70.0 - 70.0 * v]).with_uv([u, v]));
    Model::from_vertices(&vertices, &[[0, 1, 2], [0, 2, 3]], Some(picture)).unwrap()
}

/// Which features a random scene may have.
#[derive(Clone, Copy)]
struct Look {
    /// Whether some things are translucent or additive.
    has_glass: bool,
    /// Whether there is anything else that needs true colour. If not, the scene is drawn in palette indices.
    has_colour: bool,
    /// Whether there are horizons, portals in floors and ceilings, and a sky room.
    has_distant_views: bool,
}

impl Look {
    fn opacity(self, random: &mut Rng) -> f32 {
        if self.has_glass { pick(random, &[1.0, 1.0, 0.4]) } else { 1.0 }
    }

    fn is_additive(self, random: &mut Rng) -> bool {
        self.has_glass && random.u8(..4) == 0
    }

    /// The name of a `usual` texture, or of one that `add_textures` makes.
    fn texture(self, random: &mut Rng, usual: &'static str) -> &'static str {
        pick(random, &[usual, usual, usual, "soft", "hard"])
    }

    fn add_textures(self, blueprint: &mut Blueprint, random: &mut Rng) {
        blueprint.picture("noise.png", noise(random, &[30, 120, 200, 255]));
        blueprint.picture("mask.png", noise(random, &[0, 0, 255]));
        blueprint.table("texture.soft").set("file", "noise.png").set("cut_out", !self.has_glass);
        blueprint.table("texture.hard").set("file", "noise.png").set("cut_out", true);
        if self.has_colour {
            blueprint.table("texture.soft").set("glow", random.bool());
            blueprint.table("texture.hard").set("glow", "mask.png");
        }
    }
}

/// Adds the room whose lowest corner is at `[x, y]`, with a pillar or a fence, and a sprite.
fn add_room(blueprint: &mut Blueprint, random: &mut Rng, look: Look, [x, y]: [f32; 2]) {
    let room = blueprint.room(&rectangle([x, y], [x + CELL, y + CELL]));
    let floor = pick(random, &[0.0, 0.0, 24.0, -40.0]);
    let ceiling = pick(random, &[72.0, 96.0, 200.0]);
    room.set("floor", plane(random, [x, y], floor, 12)).set("ceiling", plane(random, [x, y], ceiling, 12));
    room.set("floor_texture", look.texture(random, "trim")).set("ceiling_texture", "trim");
    room.set("walls", look.texture(random, "column")).set("light", random.i32(40..256));
    if look.has_colour {
        room.set("ceiling_texture", pick(random, &["sky", "sky", "trim"]));
        room.set("tint", pick(random, &["ffffff", "ffffff", "80a0ff"]));
        match random.u8(..5) {
            0 => room.set("fog", "none"),
            1 => room.set("fog", "40a020").set("fog_distance", pick(random, &[1, 200, 9000])),
            _ => room,
        };
    }
    if look.has_distant_views {
        open_flats(room, random, look, [x, y]);
    }

    let corner = [x, y].map(|at| at + f32::from(random.u8(8..100)));
    if random.bool() {
        blueprint.pillar(&rectangle(corner, corner.map(|at| at + f32::from(random.u8(8..140)))));
    } else {
        let fence = blueprint.add("fence").set("path", [corner, [x + 200.0, y + 130.0]]);
        fence.set("texture", look.texture(random, "railing")).set("opacity", look.opacity(random));
    }

    let usual = pick(random, &["fern", "torch"]);
    let sprite = blueprint.add("sprite").set("picture", look.texture(random, usual));
    sprite.set("at", [x + 248.0, y + random.f32() * CELL]).set("height", pick(random, &[40, 200]));
    sprite.set("opacity", look.opacity(random)).set("additive", look.is_additive(random));
    sprite.set("bright", random.u8(..4) == 0);
}

/// Makes portals of the floors and the ceilings of some rooms.
///
/// If the scene has glass, a portal may lead anywhere, even into something solid. Otherwise rays will check its depths, and
/// it leads to a room of its own that fits it.
fn open_flats(room: &mut Table, random: &mut Rng, look: Look, [x, y]: [f32; 2]) {
    for (flat, rise) in [("floor", 60.0), ("ceiling", -60.0)] {
        if random.u8(..4) == 0 {
            let [far_x, far_y] = anywhere(random).map(|at| at - CELL / 2.0);
            let anywhere = [far_x - x, far_y - y, rise];
            let fitting = [0.0, 2000.0, 0.0];
            let offset = if look.has_glass { pick(random, &[anywhere, fitting]) } else { fitting };
            room.set(&format!("{flat}_portal"), offset);
            room.set(&format!("{flat}_texture"), look.texture(random, "trim"));
            room.set(&format!("{flat}_opacity"), 1.0 - look.opacity(random));
        }
    }
}

/// Adds a tall room 2,000 to the north of each of the others, for [`open_flats`].
fn add_shafts(blueprint: &mut Blueprint, random: &mut Rng, look: Look) {
    for [x, y] in cells() {
        let low = [x, y + 2000.0];
        let floor = pick(random, &[-80.0, -150.0]);
        let room = blueprint.room(&rectangle(low, low.map(|at| at + CELL)));
        room.set("floor", plane(random, low, floor, 12)).set("ceiling", pick(random, &[250, 400]));
        let middle = low.map(|at| at + CELL / 2.0);
        blueprint.add("sprite").set("picture", "fern").set("at", middle).set("height", 200);
        let slab = blueprint.add("slab").set("outline", rectangle(low.map(|at| at + 20.0), middle));
        slab.set("top", pick(random, &[-60, 240])).set("opacity", look.opacity(random));
    }
}

/// Adds horizons where [`add_links`] leaves the outer walls free, and a sky room with a horizon, a prop and a slab of its own.
fn add_backdrops(blueprint: &mut Blueprint, random: &mut Rng, look: Look) {
    let far = f32::from(CELLS) * CELL;
    for path in [[[0.0, 210.0], [0.0, 390.0]], [[far, 210.0], [far, 390.0]], [[210.0, far], [390.0, far]]] {
        blueprint.add("horizon").set("path", path);
    }
    if !look.has_colour {
        return;
    }
    let room = blueprint.room(&rectangle([1000.0, 0.0], [1256.0, 256.0]));
    room.set("floor", plane(random, [1000.0, 0.0], 0.0, 12)).set("ceiling_texture", "sky");
    blueprint.add("horizon").set("path", [[1000, 256], [1000, 0], [1256, 0]]);
    blueprint.add("prop").set("model", "cypress").set("at", [1040, 100]).set("opacity", look.opacity(random));
    blueprint.add("slab").set("outline", rectangle([1100.0, 20.0], [1200.0, 60.0])).set("top", 70);
    blueprint.table("sky_room").set("at", [1128, 128]).set("yaw", random.i32(0..360));
}

/// Adds the point lights, and sets the keys of the whole scene that need true colour.
fn add_colour(blueprint: &mut Blueprint, random: &mut Rng) {
    for _ in 0..pick(random, &[0, 3, 3, 3, 12]) {
        let [x, y] = anywhere(random);
        // Some lights are exactly on a wall, or on the line between two rooms.
        let x = pick(random, &[x, x, x, 0.0, CELL]);
        let light =
            blueprint.add("light").set("at", [x, y, 50.0]).set("radius", pick(random, &[60, 300, 900]));
        light.set("colour", pick(random, &["ffffff", "ff8020", "2040a0"])).set("shadows", random.bool());
        light.set("brightness", pick(random, &[0.3, 1.0, 4.0]));
    }
    let top = blueprint.table("").set("sky", "trim").set("diminishing", random.bool());
    if random.u8(..3) == 0 {
        top.set("fog", "8090a0").set("sky_distance", 300);
    }
}

/// Yards and halls with slopes, slabs, mirrors, portals, pillars, fences, sprites and props. Some props are far taller
/// than the walls.
fn scene_to_look_at(random: &mut Rng, look: Look) -> Scene {
    let mut blueprint = Blueprint::new();
    look.add_textures(&mut blueprint, random);
    for corner in cells() {
        add_room(&mut blueprint, random, look, corner);
    }
    blueprint.pillar(&rectangle([300.0; 2], [380.0, 310.0])).set("spin", 30);
    // This platform turns through the outer wall, and so often through a mirror or a portal.
    blueprint.room(&rectangle([-30.0, 60.0], [60.0, 130.0])).set("floor", 30).set("spin", 30);
    add_links(&mut blueprint, random);
    if look.has_distant_views {
        add_shafts(&mut blueprint, random, look);
        add_backdrops(&mut blueprint, random, look);
    }
    add_slabs(&mut blueprint, random, |slab, random| {
        slab.set("opacity", look.opacity(random)).set("water", random.bool());
        slab.set("floor_texture", look.texture(random, "column"));
    });
    for _ in 0..6 {
        let [x, y] = anywhere(random);
        let prop = blueprint.add("prop");
        prop.set("model", pick(random, &["crystal", "lantern", "cypress", "urn"])).set("at", [x, y, 0.0]);
        prop.set("scale", pick(random, &[1, 3, 9])).set("yaw", random.i32(0..360));
        prop.set("shading", pick(random, &["gouraud", "flat", "wireframe"]));
        prop.set("opacity", look.opacity(random)).set("additive", look.is_additive(random));
        prop.set("highlight", pick(random, &[0.0, 0.0, 0.7])).set("bright", random.u8(..6) == 0);
    }
    if look.has_colour {
        add_colour(&mut blueprint, random);
    }
    let top = blueprint.table("").set("mipmaps", random.bool()).set("blob_shadows", random.bool());
    if random.u8(..4) == 0 {
        top.set("palette", "noise.png");
    }
    // This shows only if the test fails.
    println!("{blueprint}");

    let mut scene = blueprint.build().unwrap();
    add_square(&mut scene, random, look);
    if random.u8(..6) == 0 {
        scene.fade([200, 0, 40], 0.3, 0.3, 1.0);
    }
    scene
}

/// Adds a mesh whose picture may have soft alpha and glow.
fn add_square(scene: &mut Scene, random: &mut Rng, look: Look) {
    let mut picture = noise(random, if look.has_glass { &[60, 200, 255] } else { &[255] });
    if look.has_colour {
        picture = picture.with_glow(&noise(random, &[0, 0, 255])).unwrap();
    }
    let [x, y] = anywhere(random);
    let mut prop = Prop::new(scene.add_model(square(&picture)), [x, y, 0.0]).turned(random.f32() * 360.0);
    prop.two_sided = true;
    prop.scale = [pick(random, &[1.0, 4.0]); 3];
    scene.add_prop(prop);
}

/// Adds decals, particles, and viewmodels of each kind.
fn add_kit(scene: &mut Scene, random: &mut Rng, look: Look) {
    // A decal with partial alpha would put the scene in true colour.
    let alphas: &[u8] = if look.has_colour { &[60, 200, 255] } else { &[255] };
    let textures = [alphas, &[255]].map(|alphas| scene.add_texture(&noise(random, alphas)));
    for _ in 0..120 {
        let [x, y] = anywhere(random);
        let direction = [(); 3].map(|()| random.f32() - 0.5);
        if let Some(hit) = scene.cast([x, y, 41.0], direction) {
            scene.add_decal(
                &hit,
                pick(random, &textures),
                pick(random, &[6.0, 30.0, 150.0]),
                random.f32() * 360.0,
            );
        }
    }
    for _ in 0..12 {
        let [x, y] = anywhere(random);
        let mut particles = Particles::new(pick(random, &textures), [x, y, 60.0], 150);
        particles.spread = pick(random, &[20.0, 600.0]);
        particles.size = pick(random, &[0.0, 2.0, 9.0]);
        particles.bright = random.bool();
        scene.add_particles(particles);
    }
    play::advance(scene, 0.3, None);

    for (name, left) in [("crystal", 40.0), ("lantern", -40.0)] {
        let mut prop = Prop::new(scene.add_model(load::built_in_model(name).unwrap()), [90.0, left, -30.0]);
        prop.scale = [0.5; 3];
        prop.viewmodel = true;
        prop.visible = random.bool();
        prop.opacity = look.opacity(random);
        scene.add_prop(prop);
    }
    let mut sprite = Sprite::new(scene.add_sheet(&noise(random, &[255]), 1, 1).unwrap(), [90.0, 30.0, -40.0]);
    sprite.viewmodel = true;
    sprite.visible = random.bool();
    sprite.opacity = look.opacity(random);
    scene.add_sprite(sprite);
}

/// Sprites and props in empty space.
fn scene_with_no_map(random: &mut Rng, look: Look) -> Scene {
    let mut scene = Scene::new();
    for _ in 0..random.usize(..8) {
        let picture = noise(random, if look.has_glass { &[60, 200, 255] } else { &[255] });
        let picture = if look.has_colour && random.bool() { picture.glowing() } else { picture };
        let [x, y] = anywhere(random);
        let mut sprite = Sprite::new(scene.add_sheet(&picture, 1, 1).unwrap(), [x, y, 0.0]);
        sprite.scale = pick(random, &[1.0, 6.0]);
        sprite.opacity = look.opacity(random);
        sprite.additive = look.is_additive(random);
        scene.add_sprite(sprite);
    }
    for name in ["crystal", "lantern", "urn"] {
        let [x, y] = anywhere(random);
        let mut prop = Prop::new(scene.add_model(load::built_in_model(name).unwrap()), [x, y, 0.0]);
        prop.scale = [pick(random, &[1.0, 5.0]); 3];
        prop.opacity = look.opacity(random);
        prop.additive = look.is_additive(random);
        scene.add_prop(prop);
    }
    add_square(&mut scene, random, look);
    if look.has_colour {
        for colour in [[255, 128, 32], [32, 64, 255]] {
            let [x, y] = anywhere(random);
            let mut light = Light::new([x, y, 50.0], 500.0);
            light.colour = colour;
            scene.add_light(light);
        }
        scene.set_fog(pick(random, &[None, Some(Fog::new([90, 120, 200], 900.0))]));
    }
    scene
}

/// Some eyes are exactly on a wall, or on the line between two rooms, or outside the map.
fn any_camera(random: &mut Rng) -> Camera {
    let [x, y] = anywhere(random);
    let x = pick(random, &[x, x, x, x, 0.0, CELL, -150.0]);
    let z = pick(random, &[41.0, 41.0, 41.0, 60.0, 0.0, 300.0]);
    let mut camera = Camera::new([x, y, z], random.f32() * 360.0);
    camera.pitch = random.f32() * 60.0 - 20.0;
    camera
}

/// Draws some views of a scene in every way. Each way keeps its renderer, so that nothing may be left from the last frame.
pub fn assert_one_picture(scene: &Scene, any_camera: fn(&mut Rng) -> Camera, random: &mut Rng, seed: u64) {
    let ways = [
        (Kernels::Plain, 1, "off"),
        (Kernels::Plain, 3, "on"),
        (Kernels::Tuned, 1, "on"),
        (Kernels::Tuned, 2, "off"),
        (Kernels::Tuned, 7, "on"),
    ];
    let mut renderers = ways.map(|(kernels, threads, culling)| {
        let mut renderer = Renderer::new();
        renderer.set_kernels(kernels);
        renderer.set_threads(threads);
        renderer.switches_mut().set("culling", culling).unwrap();
        renderer.switches_mut().set("screen_rects", culling).unwrap();
        renderer
    });
    // In the widest two, neighbouring columns share their light.
    let odd_sizes = [[1, 1], [131, 77], [33, 150], [97, 3], [901, 21], [1803, 18]];
    for [width, height] in odd_sizes.into_iter().flat_map(|size| [[200, 64], size]) {
        let camera = any_camera(random);
        let frames = renderers.each_mut().map(|renderer| {
            let mut frame = Frame::new(width, height).unwrap();
            renderer.render(scene, &camera, &mut frame);
            frame
        });
        let expected = frames[0].pixels();
        for (frame, way) in frames.iter().zip(ways) {
            let found = frame.pixels();
            let wrong: Vec<usize> = (0..found.len()).filter(|&at| found[at] != expected[at]).collect();
            if let Some(&first) = wrong.first() {
                let (x, y) = (first % width, first / width);
                let recording = Recording::new(&mut renderers[0], scene, &camera, width, height).unwrap();
                panic!(
                    "seed {seed}, {way:?}, {width}x{height}, {camera:?}: {} pixels differ. The first is {:06x}. {}",
                    wrong.len(),
                    found[first],
                    recording.explain(x, y).unwrap()
                );
            }
        }
    }
}

#[test]
fn the_picture_is_the_same_for_any_threads_either_kernels_and_no_culling() {
    /// This scene has a voxel model in the soft edge of a thin shadow.
    const HARD_SEED: u64 = 205;

    for seed in seeds(24).chain([HARD_SEED]) {
        let mut random = Rng::with_seed(seed);
        let look = Look { has_glass: true, has_colour: seed % 3 != 0, has_distant_views: seed % 2 == 0 };
        let scene = scene_to_look_at(&mut random, look);
        assert_one_picture(&scene, any_camera, &mut random, seed);
    }
}

#[test]
fn so_is_the_picture_of_a_scene_with_no_map() {
    for seed in seeds(12) {
        let mut random = Rng::with_seed(seed);
        let look = Look { has_glass: seed % 2 == 0, has_colour: seed % 3 != 0, has_distant_views: false };
        let scene = scene_with_no_map(&mut random, look);
        assert_one_picture(&scene, any_camera, &mut random, seed);
    }
}

#[test]
fn so_is_the_picture_of_decals_particles_and_viewmodels() {
    for seed in seeds(18) {
        let mut random = Rng::with_seed(seed);
        let look =
            Look { has_glass: seed % 4 < 2, has_colour: seed % 3 != 0, has_distant_views: seed % 2 == 0 };
        let mut scene = if seed % 7 == 6 {
            scene_with_no_map(&mut random, look)
        } else {
            scene_to_look_at(&mut random, look)
        };
        if seed % 5 < 2 {
            // With less in view, more of the particles are tested against the map alone.
            scene.props().for_each(|id| _ = scene.remove_prop(id));
            scene.sprites().for_each(|id| _ = scene.remove_sprite(id));
        }
        add_kit(&mut scene, &mut random, look);
        assert_one_picture(&scene, any_camera, &mut random, seed);
    }
}

/// Drawing and ray casting share no geometry, so each checks the other.
#[test]
fn a_pixel_has_the_depth_at_which_its_ray_hits() {
    const WIDTH: usize = 96;
    const HEIGHT: usize = 60;
    const VIEWS: usize = 8;
    /// One pixel in this many is compared.
    const STRIDE: usize = 13;
    let mut sampled = 0;
    let mut compared = 0;
    for seed in seeds(24) {
        let mut random = Rng::with_seed(seed);
        let has_distant_views = seed % 2 == 0;
        let look = Look { has_glass: false, has_colour: true, has_distant_views };
        let mut scene = scene_to_look_at(&mut random, look);
        scene.props().for_each(|id| _ = scene.remove_prop(id));
        scene.sprites().for_each(|id| _ = scene.remove_sprite(id));
        let mut renderer = Renderer::new();
        let mut frame = Frame::new(WIDTH, HEIGHT).unwrap().with_depth();

        for _ in 0..VIEWS {
            let is_in_the_open = |&[x, y]: &[f32; 2]| {
                scene.floor_height([x, y]).is_some_and(|floor| floor < 41.0)
                    && scene.cast([x, y, 41.0], [0.0, 0.0, -1.0]).is_some()
            };
            let [x, y] = (0..100).map(|_| anywhere(&mut random)).find(is_in_the_open).unwrap();
            let camera = Camera::new([x, y, 41.0], random.f32() * 360.0);
            let (sin, cos) = camera.yaw.to_radians().sin_cos();
            let recording = Recording::new(&mut renderer, &scene, &camera, WIDTH, HEIGHT).unwrap();
            renderer.render(&scene, &camera, &mut frame);

            let mut wrong = Vec::new();
            for (x, y) in (0..WIDTH * HEIGHT).step_by(STRIDE).map(|at| (at % WIDTH, at / WIDTH)) {
                sampled += 1;
                // Rays pass through masked walls. They also end at the sky, in front of which a slab may be drawn.
                let kind = recording.explain(x, y).unwrap().winner.map(|winner| winner.kind);
                let drawn = frame.depth(x, y).unwrap();
                let is_sky_room = has_distant_views && kind.is_some() && drawn == f32::INFINITY;
                if matches!(kind, Some("fence" | "sky")) || is_sky_room {
                    continue;
                }
                let ray = scene.pixel_ray(&camera, [WIDTH, HEIGHT], [x as f32 + 0.5, y as f32 + 0.5]);
                let Some(hit) = scene.cast_ray(ray, |_| true) else { continue };
                compared += 1;
                let cast = hit.distance * (ray.direction[0] * cos + ray.direction[1] * sin);
                if (cast / drawn - 1.0).abs() > 0.005 {
                    wrong.push(format!("{x}, {y}: {kind:?} at {drawn}, but {:?} at {cast}", hit.target));
                }
            }
            assert!(wrong.len() <= 2, "seed {seed}, {camera:?}: {wrong:#?}");
        }
    }
    assert!(compared > sampled / 2, "only {compared} of {sampled} pixels were compared");
}
