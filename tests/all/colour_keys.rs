//! The keys and the calls for fog by sector, additive things, soft alpha and glow; and the 256-colour mode.

use std::collections::BTreeSet;

use finesine::load::{Blueprint, Value};
use finesine::{Camera, Frame, Kernels, Light, Picture, Ray, Renderer, Scene, SectorFog, Target, play};

use crate::support::{
    Folder, assert_mentions, colour_at, draw, draw_sized, hall, load_text, rectangle, scene_of,
};

const COLOUR: &str = include_str!("format_1_colour.toml");
const SQUARE: &str = "[[room]]\noutline = [[0, 0], [256, 0], [256, 256], [0, 256]]\n";

fn colours_of(frame: &Frame) -> BTreeSet<u32> {
    frame.pixels().iter().copied().collect()
}

#[test]
fn format_1_keeps_its_colour_keys() {
    let mut scene = scene_of(COLOUR);
    let fog_in = |name| {
        let fog = scene.sector(scene.sector_named(name).unwrap()).fog.resolve(scene.fog())?;
        Some((fog.colour, fog.distance, fog.sky_distance))
    };
    assert_eq!(fog_in("hall"), Some(([0x30, 0x40, 0x60], 700.0, 2000.0)));
    assert_eq!(fog_in("swamp"), Some(([0x40, 0x60, 0x20], 150.0, 2000.0)));
    assert_eq!(fog_in("bank"), fog_in("swamp"));
    assert_eq!(fog_in("pit"), Some(([0x40, 0x60, 0x20], 40.0, 2000.0)));
    assert_eq!(fog_in("smoke"), Some(([0x80; 3], 700.0, 2000.0)));
    assert_eq!(fog_in("bubble"), None);

    let spark = scene.sprite(scene.sprite_named("spark").unwrap()).unwrap();
    assert!(spark.additive && spark.opacity == 0.5);
    assert!(scene.prop(scene.prop_named("ghost").unwrap()).additive);
    let shadows = ["lamp", "leak"].map(|name| scene.light_mut(scene.light_named(name).unwrap()).shadows);
    assert_eq!(shadows, [true, false]);
    assert!(Light::new([0.0; 3], 1.0).shadows);
    assert!(scene.has_256_colours());
}

#[test]
fn a_wrong_colour_key_is_named_with_its_cause() {
    let texture = "walls = 'mine'\n[texture.mine]\nfile = 'brick'\n";
    let cases = [
        (format!("colours = 16\n{SQUARE}"), "can only be 256"),
        (format!("diminishing = 0\n{SQUARE}"), "boolean"),
        (format!("{SQUARE}fog = 'thick'"), "or \"none\""),
        (format!("{SQUARE}fog_distance = 100"), "needs a `fog`"),
        (format!("fog = '808080'\n{SQUARE}fog = 'none'\nfog_distance = 100"), "needs a `fog`"),
        (format!("{SQUARE}fog = '808080'\nfog_distance = 0.5"), "from 1 to 65000"),
        (format!("{SQUARE}fog = '808080'\nfog_distance = 65001"), "from 1 to 65000"),
        (format!("{SQUARE}{texture}glow = 0.5"), "true, false, or a picture"),
        (format!("{SQUARE}{texture}glow = 'lost.png'"), "lost.png"),
        (format!("{SQUARE}{texture}glow = 'switch'"), "must be the size of its picture"),
    ];
    for (text, cause) in cases {
        assert_mentions(&load_text("a.toml", format!("format = 1\n{text}")).unwrap_err(), &["a.toml", cause]);
    }
}

#[test]
fn a_sector_keeps_any_fog_that_a_program_gives_it() {
    let mut scene = hall().build().unwrap();
    let id = scene.sector_at([0.0; 2]).unwrap();
    assert_eq!(scene.sector(id).fog, SectorFog::SCENE);
    for (given, kept) in [(-5.0, 1.0), (0.0, 1.0), (99.6, 100.0), (1e9, 65_000.0), (f32::NAN, 65_000.0)] {
        let mut sector = scene.sector(id);
        sector.fog = SectorFog::new([0; 3], given);
        scene.set_sector(id, sector);
        let fog = scene.sector(id).fog.resolve(None).unwrap();
        assert_eq!([fog.distance, fog.sky_distance], [kept, 4096.0]);
    }
}

#[test]
fn a_scene_watches_its_glow_masks_even_if_nothing_shows_them() {
    let folder = Folder::new();
    folder.write_quadrants("wall.png");
    folder.write_quadrants("shown.png");
    folder.write_quadrants("spare.png");
    let tables = "[texture.a]\nfile = 'wall.png'\nglow = 'shown.png'\n[texture.b]\nfile = 'wall.png'\nglow = 'spare.png'";
    let path = folder.write("a.toml", format!("format = 1\n{SQUARE}walls = 'a'\n{tables}"));
    let scene = finesine::load::scene(path).unwrap();
    for name in ["shown.png", "spare.png"] {
        assert!(scene.input_paths().any(|path| path.ends_with(name)), "{name}");
    }
}

/// A hall with a sprite of one alpha in the middle of it.
fn hall_with_sprite(alpha: u8, is_cut_out: bool) -> Blueprint {
    let mut blueprint = hall();
    blueprint.picture("veil.png", Picture::from_fn(64, 64, |_| [255, 0, 0, alpha]).unwrap());
    blueprint.table("texture.veil").set("file", "veil.png").set("cut_out", is_cut_out);
    blueprint.add("sprite").set("picture", "veil").set("at", [0.0, 0.0]);
    blueprint
}

#[test]
fn alpha_under_a_half_shows_unless_it_is_cut_out_and_never_stops_a_ray() {
    let camera = Camera::new([-100.0, 0.0, 32.0], 0.0);
    let redness = |alpha, is_cut_out| {
        let frame = draw(&hall_with_sprite(alpha, is_cut_out).build().unwrap(), &camera);
        let [_, red, green, _] = frame.pixels()[50 * 160 + 80].to_be_bytes();
        i32::from(red) - i32::from(green)
    };
    let [hole, faint, strong, opaque] =
        [redness(100, true), redness(100, false), redness(200, false), redness(140, true)];
    assert!(
        hole < 30 && hole + 40 < faint && faint + 40 < strong && strong + 20 < opaque,
        "{hole} {faint} {strong} {opaque}"
    );

    for (alpha, is_hit) in [(100, false), (140, true)] {
        let scene = hall_with_sprite(alpha, false).build().unwrap();
        let hit = scene.cast_ray(Ray::from_camera(&camera), |_| true).unwrap();
        assert_eq!(matches!(hit.target, Target::Sprite(_)), is_hit);
    }
}

/// The middle pixel of the east wall of a dark hall, which has a texture that `table` may change.
fn wall_in_the_dark(table: &[(&str, Value)], change: impl FnOnce(&mut Scene)) -> [u8; 3] {
    let mut blueprint = Blueprint::new();
    blueprint.picture("wall.png", orange());
    blueprint.picture("half.png", Picture::from_fn(8, 8, |_| [0, 128, 0, 255]).unwrap());
    blueprint.picture("clear.png", Picture::from_fn(8, 8, |_| [255, 255, 255, 0]).unwrap());
    blueprint.table("texture.wall").set("file", "wall.png");
    for (key, value) in table {
        blueprint.table("texture.wall").set(key, value.clone());
    }
    blueprint.room(&rectangle([-1024.0; 2], [2048.0; 2])).set("light", 0).set("walls", "wall");
    let mut scene = blueprint.build().unwrap();
    change(&mut scene);
    let [_, colour @ ..] =
        colour_at(&draw(&scene, &Camera::new([0.0, 0.0, 64.0], 0.0)), 80, 50).to_be_bytes();
    colour
}

fn orange() -> Picture {
    Picture::from_fn(8, 8, |_| [200, 100, 40, 255]).unwrap()
}

#[track_caller]
fn assert_near(seen: [u8; 3], expected: [u8; 3]) {
    assert!(seen.iter().zip(expected).all(|(seen, expected)| seen.abs_diff(expected) <= 3), "{seen:?}");
}

#[test]
fn a_texture_glows_in_the_dark_by_its_key_or_by_a_call() {
    let with_glow = |glow: Value| wall_in_the_dark(&[("glow", glow)], |_| {});
    let dark = wall_in_the_dark(&[], |_| {});
    assert!(dark[0] < 20);
    assert_eq!([with_glow(false.into()), with_glow("clear.png".into())], [dark; 2]);
    assert_near(with_glow(true.into()), [200, 100, 40]);
    assert_near(with_glow("half.png".into()), [100, 50, 20]);

    let replace = |scene: &mut Scene| {
        scene.set_texture(scene.texture_named("wall").unwrap(), &orange().glowing()).unwrap()
    };
    assert_near(wall_in_the_dark(&[], replace), [200, 100, 40]);
}

#[test]
fn a_program_can_turn_diminishing_off_and_give_one_sector_fog() {
    let edit_sector = |scene: &mut Scene, light, fog| {
        let id = scene.sector_at([0.0; 2]).unwrap();
        let mut sector = scene.sector(id);
        sector.light = light;
        sector.fog = fog;
        scene.set_sector(id, sector);
    };
    let half_lit = wall_in_the_dark(&[], |scene| {
        scene.set_diminishing(false);
        edit_sector(scene, 128, SectorFog::SCENE);
    });
    // A wall that runs north and south is a step brighter, so it has nine fifteenths of full light.
    assert_near(half_lit, [120, 60, 24]);
    let foggy = wall_in_the_dark(&[], |scene| edit_sector(scene, 255, SectorFog::new([0, 0, 200], 2048.0)));
    assert_near(foggy, [100, 50, 120]);
}

/// Views of the built-in scene from its start, as it turns round and time passes.
fn turn_round(scene: &mut Scene) -> Vec<Frame> {
    let mut frames = Vec::new();
    for step in 0..6 {
        let mut camera = scene.start();
        camera.yaw += 60.0 * step as f32;
        frames.push(draw_sized(scene, &camera, 200, 120));
        play::advance(scene, 0.5, None);
    }
    frames
}

#[test]
fn all_frames_of_a_scene_share_256_colours_that_are_near_the_true_ones() {
    let mut scene = finesine::load::built_in();
    let true_frames = turn_round(&mut scene.clone());
    scene.set_256_colours(true);
    let frames = turn_round(&mut scene);
    let colours: BTreeSet<u32> = frames.iter().flat_map(colours_of).collect();
    assert!((100..=256).contains(&colours.len()), "{}", colours.len());

    for (frame, true_frame) in frames.iter().zip(&true_frames) {
        let means = block_means(frame);
        let errors = means.iter().zip(block_means(true_frame)).map(|(shown, wanted)| (shown - wanted).abs());
        let mean_error = errors.sum::<f32>() / means.len() as f32;
        assert!(mean_error < 3.0, "{mean_error}");
    }
}

/// The mean red, green and blue of each 4x4 pixels, in which dithering cancels.
fn block_means(frame: &Frame) -> Vec<f32> {
    let mut means = vec![0.0; frame.pixels().len() / 16 * 3];
    for (index, pixel) in frame.to_rgb().chunks(3).enumerate() {
        let x = index % frame.width();
        let y = index / frame.width();
        let block = y / 4 * (frame.width() / 4) + x / 4;
        for (mean, &channel) in means[3 * block..].iter_mut().zip(pixel) {
            *mean += f32::from(channel) / 16.0;
        }
    }
    means
}

#[test]
fn the_256_colours_are_the_same_with_any_kernels_and_threads() {
    let frame_with = |kernels, threads| {
        let mut scene = finesine::load::built_in();
        scene.set_256_colours(true);
        let mut renderer = Renderer::new();
        renderer.set_kernels(kernels);
        renderer.set_threads(threads);
        let mut frame = Frame::new(451, 263).unwrap();
        renderer.render(&scene, &scene.start(), &mut frame);
        frame
    };
    assert!(frame_with(Kernels::Plain, 1).pixels() == frame_with(Kernels::Tuned, 3).pixels());
}

#[test]
fn a_scene_that_has_256_colours_already_is_not_changed_and_fades_as_before() {
    let mut blueprint = hall();
    blueprint.add("prop").set("model", "urn").set("at", [0.0, 0.0]);
    let mut scene = blueprint.build().unwrap();
    let camera = Camera::new([-100.0, 0.0, 32.0], 0.0);
    let usual = draw(&scene, &camera);
    scene.set_256_colours(true);
    assert!(draw(&scene, &camera).pixels() == usual.pixels());

    scene.fade([255, 0, 0], 0.5, 0.5, 1.0);
    let faded = draw(&scene, &camera).to_rgb();
    for (index, (&shown, usual)) in faded.iter().zip(usual.to_rgb()).enumerate() {
        assert!(shown.abs_diff(usual.midpoint([255, 0, 0][index % 3])) <= 1);
    }
}

#[test]
fn a_given_palette_is_used_as_it_is() {
    let mut scene = finesine::load::built_in();
    scene.set_256_colours(true);
    draw(&scene, &scene.start());
    scene.set_palette(&Picture::from_fn(4, 1, |[x, _]| [0, 80 * x as u8, 0, 255]).unwrap());
    let colours = colours_of(&draw(&scene, &scene.start()));
    assert!(colours.len() > 1 && colours.is_subset(&[0, 80 << 8, 160 << 8, 240 << 8].into()), "{colours:x?}");
}
