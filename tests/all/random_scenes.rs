//! Properties that hold in any scene, tried on seeded random ones. `FINESINE_SEEDS=0..5000` tries more.

use fastrand::Rng;
use finesine::load::{Blueprint, Table};
use finesine::play::{Controls, Walker};
use finesine::xray::Recording;
use finesine::{
    Camera, Fog, Frame, Kernels, Light, Model, Picture, Prop, Ray, Renderer, Scene, Sprite, Target, Vertex,
    load,
};

use crate::support::rectangle;

const CELL: f32 = 256.0;
const CELLS: u8 = 3;
/// That of the steepest slab.
const MAX_GRADIENT: f32 = 0.34;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("FINESINE_SEEDS") else { return 0..usual };
    let (start, end) = range.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn anywhere(random: &mut Rng) -> [f32; 2] {
    [(); 2].map(|()| 1.0 + random.f32() * (f32::from(CELLS) * CELL - 2.0))
}

/// The lowest corner of each room of a square of rooms.
fn cells() -> impl Iterator<Item = [f32; 2]> {
    (0..CELLS * CELLS).map(|cell| [cell % CELLS, cell / CELLS].map(|at| f32::from(at) * CELL))
}

/// A plane through a height at the middle of the room whose lowest corner is at `[x, y]`. It is level half the time.
fn plane(random: &mut Rng, [x, y]: [f32; 2], height: f32, max_rise: i8) -> [[f32; 3]; 3] {
    let max_rise = pick(random, &[0, max_rise]);
    let mut point = |dx: f32, dy: f32| [x + dx, y + dy, height + f32::from(random.i8(-max_rise..=max_rise))];
    [[x + CELL / 2.0, y + CELL / 2.0, height], point(CELL, CELL / 2.0), point(CELL / 2.0, CELL)]
}

/// Puts mirrors and linked portals on the outer walls. Some lie across two rooms.
fn add_links(blueprint: &mut Blueprint, random: &mut Rng) {
    let (far, mut starts) =
        (f32::from(CELLS) * CELL, [(); 4].map(|()| pick(random, &[0.0, 40.0, 400.0, 600.0])).into_iter());
    let mut sides = [[0.0, 0.0], [far, 0.0], [0.0, 1.0], [far, 1.0]].map(|[at, is_level]| {
        let start = starts.next().unwrap();
        [start, start + 160.0].map(|along| if is_level == 1.0 { [along, at] } else { [at, along] })
    });
    random.shuffle(&mut sides);
    blueprint.add("portal").set("a", sides[0]).set("b", sides[1]).set("height", pick(random, &[70, 500]));
    blueprint.add("mirror").set("path", sides[2]);
    blueprint.add("mirror").set("path", sides[3]).set("bottom", 10).set("top", 90);
}

/// Adds concave slabs, which cross each other and the rooms. `keys` sets the rest of the keys of each.
fn add_slabs(blueprint: &mut Blueprint, random: &mut Rng, keys: impl Fn(&mut Table, &mut Rng)) {
    for _ in 0..5 {
        let ([x, y], height) = (anywhere(random).map(f32::round), pick(random, &[12.0, 30.0, 50.0, 90.0]));
        let outline = [[-90.0, -70.0], [90.0, -60.0], [100.0, 80.0], [10.0, -10.0], [-80.0, 70.0]]
            .map(|[dx, dy]| [x + dx, y + dy]);
        let slab = blueprint
            .add("slab")
            .set("outline", outline)
            .set("top", plane(random, [x - 128.0, y - 128.0], height, 30));
        keys(slab.set("walls", "trim").set("floor_texture", "column").set("ceiling_texture", "trim"), random);
    }
}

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
fn assert_one_picture(scene: &Scene, random: &mut Rng, seed: u64) {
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
        let scene = scene_to_look_at(&mut random, Look { has_glass: true, has_colour: seed % 3 != 0 });
        assert_one_picture(&scene, &mut random, seed);
    }
}

#[test]
fn so_is_the_picture_of_a_scene_with_no_map() {
    for seed in seeds(12) {
        let mut random = Rng::with_seed(seed);
        let scene =
            scene_with_no_map(&mut random, Look { has_glass: seed % 2 == 0, has_colour: seed % 3 != 0 });
        assert_one_picture(&scene, &mut random, seed);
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
        let mut scene = scene_to_look_at(&mut random, Look { has_glass: false, has_colour: true });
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
                if matches!(kind, Some("fence" | "sky")) {
                    continue;
                }
                let ray = scene.pixel_ray(&camera, [WIDTH, HEIGHT], [x as f32 + 0.5, y as f32 + 0.5]);
                let Some(hit) = scene.cast_ray(ray, |_| true) else { continue };
                compared += 1;
                let cast = hit.distance * (ray.direction[0] * cos + ray.direction[1] * sin);
                let drawn = frame.depth(x, y).unwrap();
                if (cast / drawn - 1.0).abs() > 0.005 {
                    wrong.push(format!("{x}, {y}: {kind:?} at {drawn}, but {:?} at {cast}", hit.target));
                }
            }
            assert!(wrong.len() <= 2, "seed {seed}, {camera:?}: {wrong:#?}");
        }
    }
    assert!(compared > sampled / 2, "only {compared} of {sampled} pixels were compared");
}

/// Rooms with lintels, doors, slopes, slabs and portals, and platforms and pillars that go through them all and into the rock.
fn scene_to_walk_in(random: &mut Rng) -> Scene {
    let mut blueprint = Blueprint::new();
    for [x, y] in cells() {
        let has_door = x == CELL && random.bool();
        let room =
            blueprint.room(&rectangle([x + if has_door { 8.0 } else { 0.0 }, y], [x + CELL, y + CELL]));
        let heights = [pick(random, &[0.0, 0.0, 16.0, -8.0]), pick(random, &[80.0, 96.0, 128.0, 256.0])];
        room.set("floor", plane(random, [x, y], heights[0], 8))
            .set("ceiling", plane(random, [x, y], heights[1], 4));
        room.set("walls", "trim").set("floor_texture", "trim").set("ceiling_texture", "trim");
        if has_door {
            let door = blueprint.room(&rectangle([x, y + 64.0], [x + 8.0, y + 192.0]));
            door.set("door", true).set("on", pick(random, &["near", "press", "always"])).set("edges", "trim");
        }
        let (low, size) = ([x, y].map(|at| at + 24.0), [(); 2].map(|()| pick(random, &[8.0, 64.0, 150.0])));
        let (outline, kind) = (rectangle(low, [low[0] + size[0], low[1] + size[1]]), random.u8(..5));
        let mover = match kind {
            0 | 1 => blueprint.pillar(&outline),
            2 => blueprint.room(&outline).set("floor", pick(random, &[8, 24, 60])),
            3 => blueprint.room(&outline).set("floor", 16).set("lift", pick(random, &[40, 70])),
            _ => blueprint.room(&outline).set("floor", 8).set("ceiling", pick(random, &[48, 70])),
        };
        let motion = random.u8(..if kind == 3 { 5 } else { 4 });
        match motion {
            0 => mover.set("spin", pick(random, &[-40, 90, 360])),
            1 => mover.set("swing", pick(random, &[-170, 90])).set("pivot", low),
            2 | 3 => mover.set("slide", [random.i32(-400..400), pick(random, &[-1, 1, 300, -150])]),
            _ => &mut *mover,
        };
        if motion > 0 {
            mover
                .set("on", pick(random, &["near", "always"]))
                .set("seconds", pick(random, &[0.25, 1.0, 4.0]));
            mover.set("wait", pick(random, &[0, 1]));
        }
    }
    add_links(&mut blueprint, random);
    add_slabs(&mut blueprint, random, |slab, random| _ = slab.set("water", random.u8(..4) == 0));
    // This shows only if the test fails.
    println!("{blueprint}");
    blueprint.build().unwrap()
}

/// Asks the scene by rays, and so shares no code with collision. The eye is 15 under the top of the head.
fn is_clear(scene: &Scene, [x, y, eye]: [f32; 3]) -> bool {
    let is_solid = |target| match target {
        Target::Slab(id) => !scene.slab(id).unwrap().water,
        _ => target != Target::Visitor,
    };
    let distance = |from, towards| {
        let mut ray = Ray::new(from, towards);
        ray.reflects = false;
        scene.cast_ray(ray, is_solid).map_or(f32::MAX, |hit| hit.distance)
    };
    (0..12u8).all(|step| {
        let (sin, cos) = (f32::from(step) * 30.0 + 1.0).to_radians().sin_cos();
        let rim = [x + 15.0 * cos, y + 15.0 * sin];
        // After a step up, the eye lags by as much as the step. Under a slope, only the middle of the head must fit. The rim
        // is in no room if it is in a portal.
        scene.floor_height(rim).is_none_or(|floor| floor <= eye - 15.0)
            && distance([x, y, eye], [cos, sin, 0.0]) > 15.0
            && distance([x, y, eye], [0.0, 0.0, 1.0]) > 14.9
            && distance([rim[0], rim[1], eye], [0.0, 0.0, 1.0]) > 14.9 - 15.0 * MAX_GRADIENT
    })
}

/// Whether pushing on in some direction, and pressing any door, gets a visitor 48 units away within ten seconds.
fn can_get_away(scene: &Scene, walker: &Walker) -> bool {
    (0..16u8).any(|step| {
        let (mut scene, mut walker, mut controls) = (scene.clone(), walker.clone(), Controls::default());
        let [x, y, _] = walker.camera().position;
        (controls.turn, controls.press) = (f32::from(step) * 22.5, true);
        walker.step(&mut scene, &controls, 0.0);
        (controls.forward, controls.turn, controls.press) = (1.0, 0.0, false);
        (0..100).any(|_| {
            walker.step(&mut scene, &controls, 0.1);
            (walker.camera().position[0] - x).hypot(walker.camera().position[1] - y) > 48.0
        })
    })
}

#[test]
fn a_visitor_is_never_inside_anything_and_can_always_get_away() {
    for seed in seeds(24) {
        let mut random = Rng::with_seed(seed);
        let mut scene = scene_to_walk_in(&mut random);
        let start = std::iter::repeat_with(|| anywhere(&mut random)).find_map(|[x, y]| {
            Some(scene.sector(scene.sector_at([x, y])?)).filter(|room| room.ceiling >= room.floor + 64.0)?;
            let eye = [x, y, scene.floor_height([x, y])? + 41.0];
            let is_open = |dx: f32, dy: f32| {
                scene.line_of_sight([x + dx, y + dy, eye[2] - 35.0], [x + dx, y + dy, eye[2] + 15.0])
                    && scene.line_of_sight([x + dx, y + dy, eye[2] + 15.0], [x + dx, y + dy, eye[2] - 35.0])
            };
            let is_level = |at| scene.sector_at(at) == scene.sector_at([x, y]);
            (rectangle([x - 17.0, y - 17.0], [x + 17.0, y + 17.0]).into_iter().all(is_level)
                && rectangle([-17.0; 2], [17.0; 2]).into_iter().all(|[dx, dy]| is_open(dx, dy))
                && is_clear(&scene, eye))
            .then_some(eye)
        });
        let (mut walker, mut controls) =
            (Walker::new(&scene, Camera::new(start.unwrap(), 0.0)), Controls::default());
        for step in 0..400 {
            if step % 16 == 0 {
                (controls.forward, controls.right) =
                    (pick(&mut random, &[0.0, 0.0, 1.0]), pick(&mut random, &[0.0, 0.0, 0.0, 1.0]));
                (controls.turn, controls.run) = (random.f32() * 20.0 - 10.0, random.bool());
            }
            controls.press = random.u8(..20) == 0;
            walker.step(&mut scene, &controls, 0.05);
            let camera = walker.camera();
            assert!(
                !walker.is_flying() && is_clear(&scene, camera.position),
                "seed {seed}, step {step}: inside at {camera:?}"
            );
            assert!(
                step % 100 < 99 || can_get_away(&scene, &walker),
                "seed {seed}, step {step}: trapped at {camera:?}"
            );
        }
    }
}
