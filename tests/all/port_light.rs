//! Light, fog and 3D floors in ZDoom's maps.
//!
//! The map is a corridor of three rooms, of which the second has the tag 1. Two more rooms are shut off, and are control
//! sectors. A tint shows which sector has lit a pixel.

use finesine::play::Walker;
use finesine::{Camera, Frame, Kernels, Renderer, Scene, Target};

use crate::support::{colour_at, draw, walk};
use crate::wad_builder::*;

type Edit<'a> = (&'a str, usize, &'a str);

const RED: u32 = 0xff_00_00;
const GREEN: u32 = 0x00_ff_00;
const WHITE: u32 = 0xff_ff_ff;

// These lines are the north walls of the two control sectors.
const FIRST_CONTROL_LINE: usize = 12;
const SECOND_CONTROL_LINE: usize = 15;
/// The side of the first of those.
const FIRST_CONTROL_SIDE: usize = 15;
/// The side of the opening into the second room that faces the start.
const OPENING_SIDE: usize = 5;

/// The corridor, with control sectors that have these floors and ceilings. The first is red, and the second green.
fn corridor([first, second]: [[i32; 2]; 2], edits: &[Edit]) -> Lumps {
    let control = |[floor, ceiling]: [i32; 2]| Room { floor, ceiling, ..ROOM };
    let shut = Room { ceiling: 0, edge: "WALL", ..ROOM };
    let map = Corridor::new(&[ROOM, ROOM, ROOM, shut, control(first), control(second)]);
    let common = [
        ("sector", 1, "id = 1;"),
        ("sector", 4, "lightcolor = 0xff0000;"),
        ("sector", 5, "lightcolor = 0x00ff00;"),
    ];
    edited(&map, &[&common, edits].concat())
}

fn load(lumps: &Lumps) -> Scene {
    let scene = over_base(lumps).unwrap();
    assert_eq!(scene.warnings(), [""; 0]);
    for camera in [scene.start(), facing_north_wall(), Camera::new([300.0, 100.0, 90.0], 200.0)] {
        assert_kernels_agree(&scene, &camera, [160, 100]);
    }
    scene
}

fn assert_kernels_agree(scene: &Scene, camera: &Camera, [width, height]: [usize; 2]) {
    let [plain, tuned] = [Kernels::Plain, Kernels::default()].map(|kernels| {
        let mut frame = Frame::new(width, height).unwrap();
        let mut renderer = Renderer::new();
        renderer.set_kernels(kernels);
        renderer.render(scene, camera, &mut frame);
        frame
    });
    assert!(plain.pixels() == tuned.pixels(), "{camera:?}");
}

/// A view that has the ceiling of the second room, all of its north wall, and its floor.
fn facing_north_wall() -> Camera {
    Camera::new([192.0, 4.0, 64.0], 90.0)
}

/// The colours of the middle column from top to bottom, each once.
fn colours_down(scene: &Scene, camera: &Camera) -> Vec<u32> {
    let frame = draw(scene, camera);
    let mut colours: Vec<u32> = (0..100).map(|y| colour_at(&frame, 80, y)).collect();
    colours.dedup();
    colours
}

/// A picture's grey, in light that has only some channels.
fn lit(index: u8, light: u32) -> u32 {
    grey(index) & light
}

#[test]
fn a_dark_light_colour_darkens_and_a_program_that_keeps_it_changes_nothing() {
    let mut scene = load(&corridor([[0, 0]; 2], &[("sector", 1, "lightcolor = 0x804000;")]));
    let expected = [0x14_0a_00, 0x05_03_00, 0x0f_08_00];
    assert_eq!(colours_down(&scene, &facing_north_wall()), expected);

    let id = scene.sector_at([192.0, 64.0]).unwrap();
    scene.set_sector(id, scene.sector(id));
    assert_eq!(colours_down(&scene, &facing_north_wall()), expected);
}

#[test]
fn a_layer_of_light_reaches_as_far_down_as_its_type_says() {
    let with_types = |upper: u8, lower: u8| {
        let upper = format!("special = 50; arg0 = 1; arg1 = {upper};");
        let lower = format!("special = 50; arg0 = 1; arg1 = {lower};");
        let edits = [("linedef", FIRST_CONTROL_LINE, &*upper), ("linedef", SECOND_CONTROL_LINE, &*lower)];
        colours_down(&load(&corridor([[80, 100], [30, 60]], &edits)), &facing_north_wall())
    };
    let picture = |wall: &[u32], floor: u32| {
        let wall = wall.iter().map(|&light| lit(WALL, light));
        [vec![grey(ROOF)], wall.collect(), vec![lit(FLOOR, floor)]].concat()
    };
    assert_eq!(with_types(0, 0), picture(&[WHITE, RED, GREEN], GREEN));
    assert_eq!(with_types(0, 1), picture(&[WHITE, RED, GREEN, RED], RED));
    assert_eq!(with_types(1, 1), picture(&[WHITE, RED, WHITE, GREEN, WHITE], WHITE));
    assert_eq!(with_types(2, 1), picture(&[WHITE, RED, GREEN, WHITE], WHITE));
}

#[test]
fn a_layer_follows_its_control_sector_and_lights_sprites() {
    let mut lumps =
        corridor([[0, 100], [0, 0]], &[("linedef", FIRST_CONTROL_LINE, "special = 50; arg0 = 1;")]);
    lump_mut(&mut lumps, "TEXTMAP")
        .extend(b"\nthing { x = 192; y = 64; angle = 180; type = 3004; skill4 = true; single = true; }");
    let mut scene = load(&lumps);
    assert_eq!(colour_at(&draw(&scene, &scene.start()), 80, 55), lit(ZOMBIE, RED));

    let id = scene.sector_at([576.0, 64.0]).unwrap();
    let mut control = scene.sector(id);
    control.ceiling = 4.0;
    scene.set_sector(id, control);
    assert_eq!(colour_at(&draw(&scene, &scene.start()), 80, 55), grey(ZOMBIE));
}

fn with_3d_floor(heights: [i32; 2], arguments: &str, edits: &[Edit]) -> Lumps {
    let special = format!("special = 160; arg0 = 1; {arguments}");
    corridor([heights, [0, 0]], &[&[("linedef", FIRST_CONTROL_LINE, &*special)], edits].concat())
}

#[test]
fn a_3d_floor_lights_what_is_under_it_unless_its_flags_say_otherwise() {
    let under = |flags: u8| {
        let scene = load(&with_3d_floor([100, 110], &format!("arg1 = 1; arg2 = {flags}; arg3 = 255;"), &[]));
        colours_down(&scene, &facing_north_wall())
    };
    let picture = |light| [lit(FLOOR, light), lit(WALL, light), lit(FLOOR, light)];
    assert_eq!(under(0), picture(RED));
    assert_eq!(under(1), picture(WHITE));
    assert_eq!(under(2), picture(WHITE));

    let scene = load(&with_3d_floor([10, 20], "arg1 = 1; arg3 = 255;", &[]));
    assert_eq!(colours_down(&scene, &facing_north_wall()), [ROOF, WALL, ROOF].map(grey));
}

#[test]
fn a_3d_floor_that_is_neither_solid_nor_water_is_only_seen() {
    let mut scene = load(&with_3d_floor([0, 100], "arg1 = 3; arg2 = 1; arg3 = 255;", &[]));
    assert!(matches!(scene.cast([64.0, 64.0, 41.0], [1.0, 0.0, 0.0]).unwrap().target, Target::Slab(_)));
    assert!(!scene.is_in_water([192.0, 64.0, 41.0]));

    let mut open = load(&corridor([[0, 0]; 2], &[]));
    let [through, free] = [&mut scene, &mut open].map(|scene| {
        let mut walker = Walker::new(scene, scene.start());
        walk(&mut walker, scene, 1.0, 0.9);
        walker.camera().position
    });
    assert!(through[0] > 192.0);
    assert_eq!(through, free);
}

#[test]
fn unseen_water_tints_the_view_only_with_a_fade_colour() {
    let water = "arg1 = 2; arg2 = 1; arg3 = 0;";
    let clear = load(&with_3d_floor([0, 128], water, &[]));
    assert_eq!(colours_down(&clear, &facing_north_wall()), [ROOF, WALL, FLOOR].map(grey));
    let blue = load(&with_3d_floor([0, 128], water, &[("sector", 4, "fadecolor = 0x0000ff;")]));
    assert!(colours_down(&blue, &facing_north_wall()).iter().all(|colour| colour & 0xff > 100));
}

#[test]
fn a_3d_floor_with_the_sky_for_a_flat_has_only_its_sides() {
    let edits = [("sector", 4, "texturefloor = \"F_SKY1\"; textureceiling = \"F_SKY1\";")];
    let scene = load(&with_3d_floor([60, 70], "arg1 = 1; arg2 = 1; arg3 = 255;", &edits));
    assert_eq!(colours_down(&scene, &scene.start()), [ROOF, WALL, ROOF, WALL, FLOOR].map(grey));
}

#[test]
fn a_side_with_the_wrong_sector_does_not_bring_a_3d_floor_to_the_eye() {
    let floor = "arg1 = 1; arg2 = 1; arg3 = 255;";
    let whole = load(&with_3d_floor([60, 70], floor, &[]));
    let with_gap = load(&with_3d_floor([60, 70], floor, &[("sidedef", OPENING_SIDE + 1, "sector = 0;")]));
    assert!(draw(&with_gap, &whole.start()).pixels() == draw(&whole, &whole.start()).pixels());
}

#[test]
fn a_sector_fades_to_its_colour_by_the_shades_that_would_have_darkened_it() {
    let fade = "fadecolor = 0x0000ff; lightlevel = 128;";
    let scene = load(&corridor([[0, 0]; 2], &[("sector", 1, fade)]));
    // Level 128 is shade 28, and a wall that is 124 units away is 1280 / 124 shades brighter.
    let fog_share = (28.5 - 1280.0 / 124.0) / 32.0;
    let red = (f32::from(WALL) * (1.0 - fog_share)).round() as u8;
    let blue = (f32::from(WALL) * (1.0 - fog_share) + 255.0 * fog_share).round() as u8;
    let [_, drawn_red, _, drawn_blue] = colour_at(&draw(&scene, &facing_north_wall()), 80, 50).to_be_bytes();
    assert!(drawn_red == red && drawn_blue.abs_diff(blue) <= 1, "{drawn_red} {drawn_blue}");
}

#[test]
fn an_opening_out_of_a_fade_is_veiled_except_under_the_sky() {
    let far_wall = |edits: &[Edit]| {
        let scene = load(&corridor([[0, 0]; 2], edits));
        colour_at(&draw(&scene, &scene.start()), 80, 50)
    };
    let fade = ("sector", 0, "fadecolor = 0x0000ff; lightlevel = 128;");
    // The opening is 64 units away, so the veil has 8.5 of the 32 shades.
    assert_eq!(far_wall(&[fade]), 0x07_07_4b);
    let sky = "textureceiling = \"F_SKY1\";";
    assert_eq!(far_wall(&[fade, ("sector", 0, sky), ("sector", 1, sky)]), grey(WALL));
}

#[test]
fn a_wrapped_middle_texture_fills_its_opening_and_a_clipped_one_stays_in_it() {
    // The texture has a bar in the first 8 of its 24 rows.
    let with_fence = |kind: &str, fields: &str| {
        let map = Corridor::new(&[ROOM; 2]);
        let fence = ("sidedef", OPENING_SIDE, "texturemiddle = \"BARS\";");
        let mut lumps = edited(&map, &[fence, (kind, OPENING_SIDE, fields)]);
        lumps.extend(textures("TEXTURE2", &[("BARS", 8, 24)]));
        lumps.push(("BARS", patch(8, 24, &[[0, 8, 200]])));
        let scene = load(&lumps);
        assert_kernels_agree(&scene, &Camera::new([110.0, 64.0, 60.0], 10.0), [640, 400]);
        let colours = colours_down(&scene, &Camera::new([4.0, 64.0, 64.0], 0.0));
        colours.iter().filter(|&&colour| colour == grey(200)).count()
    };
    assert_eq!(with_fence("sidedef", ""), 1);
    assert_eq!(with_fence("sidedef", "wrapmidtex = true;"), 6);
    assert_eq!(with_fence("linedef", "wrapmidtex = true;"), 6);
    assert_eq!(with_fence("sidedef", "offsety_mid = 8;"), 1);
    assert_eq!(with_fence("sidedef", "offsety_mid = 8; clipmidtex = true;"), 0);
}

/// Random layers, 3D floors, fades and fences, in a corridor with slopes.
fn random_map(random: &mut fastrand::Rng) -> Lumps {
    let mut edits: Vec<(&str, usize, String)> = Vec::new();
    for line in [FIRST_CONTROL_LINE, FIRST_CONTROL_LINE + 1, SECOND_CONTROL_LINE] {
        let special = random.choice([50, 160, 160]).unwrap();
        let kind = random.u8(1..4);
        let flags = random.choice([0, 1, 2, 4, 64, 512, 514, 1024]).unwrap();
        let alpha = random.choice([0, 100, 255, 255]).unwrap();
        edits.push((
            "linedef",
            line,
            format!("special = {special}; arg0 = 1; arg1 = {kind}; arg2 = {flags}; arg3 = {alpha};"),
        ));
    }
    for sector in 0..6 {
        let tag = random.u8(0..2) * u8::from(sector < 3);
        edits.push(("sector", sector, format!("id = {tag}; lightlevel = {};", random.u8(..))));
        if random.bool() {
            edits.push(("sector", sector, format!("fadecolor = {};", random.u32(..1 << 24))));
        }
    }
    if random.bool() {
        edits.push(("linedef", SECOND_CONTROL_LINE + 2, "special = 181; arg0 = 1; arg1 = 1;".into()));
    }
    if random.bool() {
        edits.push(("sidedef", OPENING_SIDE, "texturemiddle = \"POSSA1\"; wrapmidtex = true;".into()));
    }
    let heights = [(); 2].map(|()| {
        let floor = random.i32(-20..120);
        [floor, floor + random.i32(0..60)]
    });
    let edits: Vec<Edit> =
        edits.iter().map(|(kind, index, fields)| (*kind, *index, fields.as_str())).collect();
    corridor(heights, &edits)
}

#[test]
fn the_kernels_agree_on_random_light() {
    for seed in 0..60 {
        println!("seed {seed}");
        let random = &mut fastrand::Rng::with_seed(seed);
        let scene = over_base(&random_map(random)).unwrap();
        for _ in 0..4 {
            let position = [random.f32() * 384.0, random.f32() * 128.0, random.f32() * 128.0];
            assert_kernels_agree(&scene, &Camera::new(position, random.f32() * 360.0), [160, 100]);
        }
    }
}

#[test]
fn the_side_of_a_3d_floor_is_moved_by_its_control_line_and_by_the_line_under_it() {
    // Only the lower half of the texture is 200, and the 3D floor is as tall as one half.
    let side_colour = |control: &str, under: &str| {
        let control = format!("texturemiddle = \"HALVES\"; {control}");
        let edits = [("sidedef", FIRST_CONTROL_SIDE, &*control), ("sidedef", OPENING_SIDE, under)];
        let mut lumps = with_3d_floor([33, 49], "arg1 = 1; arg2 = 1; arg3 = 255;", &edits);
        lumps.extend(textures("TEXTURE2", &[("HALVES", 8, 32)]));
        lumps.push(("HALVES", patch(8, 32, &[[0, 16, 100], [16, 16, 200]])));
        let scene = load(&lumps);
        colour_at(&draw(&scene, &scene.start()), 80, 50)
    };
    assert_eq!(side_colour("", ""), grey(100));
    assert_eq!(side_colour("offsety = 16;", ""), grey(200));
    assert_eq!(side_colour("", "offsety_mid = 16;"), grey(200));
    assert_eq!(side_colour("offsety = 16;", "offsety = 16;"), grey(100));
}

/// A colormap in which every colour becomes the number of its shade.
fn colormap_of_shades() -> (&'static str, Vec<u8>) {
    ("COLORMAP", (0..34).flat_map(|shade| [shade; 256]).collect())
}

#[test]
fn light_levels_in_zdooms_namespace_count_in_steps_of_four() {
    let wall_at_level = |level: u8| {
        let mut lumps = corridor([[0, 0]; 2], &[("sector", 1, &format!("lightlevel = {level};"))]);
        lumps.push(colormap_of_shades());
        colour_at(&draw(&load(&lumps), &facing_north_wall()), 80, 50)
    };
    assert_eq!([128, 131, 132, 140, 144].map(wall_at_level), [22, 22, 21, 19, 18].map(grey));
}

#[test]
fn light_levels_in_hexens_format_count_in_steps_of_sixteen() {
    /// Where a sector's record has its light level.
    const LIGHT_OFFSET: usize = 20;

    let wall_at_level = |level: u8| {
        let mut lumps = Corridor::new(&[ROOM; 3]).binary(true, 0);
        let sectors = lump_mut(&mut lumps, "SECTORS");
        let record_size = sectors.len() / 3;
        sectors[record_size + LIGHT_OFFSET] = level;
        lumps.push(colormap_of_shades());
        colour_at(&draw(&over_base(&lumps).unwrap(), &facing_north_wall()), 80, 50)
    };
    assert_eq!([128, 140, 144].map(wall_at_level), [22, 22, 18].map(grey));
}
