//! The skies of source ports, and the fog and the light that `MAPINFO` gives a whole map.

use finesine::play;
use finesine::{Camera, Frame, Kernels, Renderer, Scene, SectorFog};

use crate::port_textures::{Files, file, load_mod, picture, quarters};
use crate::support::{assert_mentions, colour_at, draw};
use crate::wad_builder::*;

const OPEN: Room = Room { flats: ["F_SKY1", "F_SKY1"], ..ROOM };

fn looking(yaw: f32, pitch: f32) -> Camera {
    let mut camera = Camera::new([64.0, 64.0, 41.0], yaw);
    camera.pitch = pitch;
    camera
}

fn map_info(properties: &str) -> (String, Vec<u8>) {
    file("mapinfo", format!("map MAP01 \"Yard\" {{ {properties} }}"))
}

/// Draws with both sets of kernels, which must agree.
fn drawn(scene: &Scene, camera: &Camera) -> Frame {
    let mut plain = Frame::new(160, 100).unwrap();
    let mut renderer = Renderer::new();
    renderer.set_kernels(Kernels::Plain);
    renderer.render(scene, camera, &mut plain);
    assert!(plain.pixels() == draw(scene, camera).pixels(), "{camera:?}");
    plain
}

fn grey_at(scene: &Scene, camera: &Camera, x: usize, y: usize) -> u8 {
    colour_at(&drawn(scene, camera), x, y) as u8
}

/// A texture in which each texel's grey is the number of its row.
fn numbered_rows(height: u32) -> (String, Vec<u8>) {
    file("textures/rows.png", picture([4, height], image::ImageFormat::Png, |_, y| y as u8))
}

/// A texture in which each texel's grey is the number of its column.
fn numbered_columns() -> (String, Vec<u8>) {
    file("textures/columns.png", picture([128; 2], image::ImageFormat::Png, |x, _| x as u8))
}

/// The pictures of a skybox. Their top left quarters are 110, 120 and so on.
fn cube_files(gl_defs: &str) -> Files {
    let mut files = vec![file("doomdefs", "#include sky/box.gl"), file("sky/box.gl", gl_defs)];
    for (name, first) in ["n", "e", "s", "w", "up", "down"].into_iter().zip((110..).step_by(10)) {
        files.push(file(&format!("textures/{name}.png"), quarters(16, first)));
    }
    files
}

/// The sky's grey in a direction that is `slope` up for each unit forward. A wall that hides it must be lower.
fn sky_grey(scene: &Scene, yaw: f32, slope: f32) -> u8 {
    grey_at(scene, &looking(yaw, slope.atan().to_degrees()), 80, 50)
}

/// A sector whose floor and ceiling are sky. From a height of 41, its walls are a narrow band under the horizon.
fn all_sky() -> Lumps {
    Corridor::new(&[Room { floor: 36, ceiling: 41, ..OPEN }]).udmf()
}

#[test]
fn a_skybox_shows_each_picture_the_right_way_round() {
    for fog in ["", "fade = \"40 00 00\""] {
        let mut files = cube_files("Skybox BOX { N E S W UP DOWN }");
        files.push(map_info(&format!("sky1 = box {fog}")));
        let scene = load_mod(&all_sky(), &files);
        assert_eq!(scene.warnings(), [""; 0]);

        for (yaw, first) in [(90.0, 110), (0.0, 120), (270.0, 130), (180.0, 140)] {
            let quarters = [(20.0, 0.5), (-20.0, 0.5), (20.0, -0.5), (-20.0, -0.5)];
            let greys = quarters.map(|(left, slope)| sky_grey(&scene, yaw + left, slope));
            assert_eq!(greys, [first, first + 1, first + 2, first + 3], "{yaw}");
        }
        let corners = [135.0, 45.0, 225.0, 315.0];
        assert_eq!(corners.map(|yaw| sky_grey(&scene, yaw, 0.8)), [150, 151, 152, 153]);
        assert_eq!(corners.map(|yaw| sky_grey(&scene, yaw, -3.0)), [160, 161, 162, 163]);
    }
}

#[test]
fn a_skybox_can_have_one_picture_for_its_sides_and_a_flipped_top() {
    let mut files = cube_files("skybox \"box\" fliptop { \"textures/n.png\" up down }");
    files.push(map_info("sky1 = box"));
    let scene = load_mod(&all_sky(), &files);
    assert_eq!([90.0, 0.0, 270.0, 180.0].map(|yaw| sky_grey(&scene, yaw, 0.5)), [110, 110, 111, 111]);
    assert_eq!([135.0, 45.0, 225.0, 315.0].map(|yaw| sky_grey(&scene, yaw, 3.0)), [152, 153, 150, 151]);
}

#[test]
fn the_kernels_agree_on_a_skybox_of_any_size_from_any_camera() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut files = vec![file("gldefs", "skybox SKY1 { N E S W UP DOWN }")];
    let sizes = [[1, 1], [300, 300], [7, 40], [64, 64], [129, 90], [2, 3]];
    for (name, size) in ["n", "e", "s", "w", "up", "down"].into_iter().zip(sizes) {
        let pattern = picture(size, image::ImageFormat::Png, |x, y| (1 + (7 * x + 13 * y) % 250) as u8);
        files.push(file(&format!("textures/{name}.png"), pattern));
    }
    let scene = load_mod(&all_sky(), &files);
    for _ in 0..200 {
        let mut camera = looking(random.f32() * 360.0, random.f32() * 180.0 - 90.0);
        camera.fov = [1.0, 30.0, 90.0, 175.0][random.usize(..4)];
        camera.pixel_aspect = [0.1, 1.0, 10.0][random.usize(..3)];
        // No picture has the grey 0, so that would be a pixel that nothing drew.
        assert!(!drawn(&scene, &camera).pixels().contains(&0), "{camera:?}");
    }
}

#[test]
fn a_skybox_with_a_wrong_number_of_pictures_is_a_warning() {
    for (text, cause) in [("skybox BOX { N E }", "has 2 pictures"), ("skybox BOX { N", "ends too soon")] {
        let scene = load_mod(&all_sky(), &cube_files(text));
        assert_mentions(&scene.warnings()[0], &["sky/box.gl", "line 1", cause]);
    }
}

/// Two open rooms. The line between them, whose front is side 5, transfers the sky `upper` to the sectors with no tag.
fn with_transfer(upper: &'static str, line: &str, side: &str) -> Lumps {
    let low = Room { floor: 0, ceiling: 41, ..OPEN };
    let line = format!("special = 190; arg1 = 255; {line}");
    let edits = [("linedef", 5, line.as_str()), ("sidedef", 5, side), ("sector", 1, "id = 9;")];
    edited(&Corridor::new(&[low, Room { edge: upper, ..low }]), &edits)
}

#[test]
fn a_transfer_with_no_tag_reaches_the_sectors_with_none_and_can_name_a_skybox() {
    let scene = load_mod(&with_transfer("BOX", "", ""), &cube_files("skybox BOX { N E S W UP DOWN }"));
    assert_eq!(scene.warnings(), [""; 0]);
    assert_eq!(sky_grey(&scene, 200.0, 0.5), 140);
    assert_eq!(grey_at(&scene, &Camera::new([200.0, 64.0, 30.0], 0.0), 80, 0), SKY);
}

#[test]
fn the_horizon_of_a_sky_goes_by_its_height() {
    // A screen row is two rows of the sky, and row 49 is just over the horizon.
    for (height, rows_shown) in
        [(128, [99, 19]), (160, [131, 51]), (200, [199, 119]), (240, [199, 119]), (64, [63, 47])]
    {
        let map = edited(&Corridor::new(&[Room { floor: 41, ceiling: 41, ..OPEN }]), &[]);
        let scene = load_mod(&map, &vec![numbered_rows(height), map_info("sky1 = rows")]);
        assert_eq!([49, 9].map(|y| grey_at(&scene, &looking(0.0, 0.0), 80, y)), rows_shown, "{height}");
    }
}

#[test]
fn a_transferred_sky_follows_its_sides_offsets_and_repeats_upwards() {
    let west = Camera::new([64.0, 64.0, 40.9], 180.0);
    let scene =
        load_mod(&with_transfer("ROWS", "", "offsety = 30; offsety_top = 18;"), &vec![numbered_rows(128)]);
    assert_eq!([49, 40, 39, 0].map(|y| grey_at(&scene, &west, 80, y)), [19, 1, 127, 49]);

    let column_with = |side| {
        let scene = load_mod(&with_transfer("COLUMNS", "arg2 = 1;", side), &vec![numbered_columns()]);
        grey_at(&scene, &west, 70, 10)
    };
    assert_eq!(column_with("offsetx = 640;"), column_with("") + 10);
}

#[test]
fn a_sky_scrolls_at_its_speed_or_with_its_line() {
    let west = Camera::new([64.0, 64.0, 40.9], 180.0);
    let change_in_ten_tics = |mut scene: Scene| {
        let before = grey_at(&scene, &west, 70, 10);
        play::advance(&mut scene, 10.0 / 35.0, None);
        grey_at(&scene, &west, 70, 10).wrapping_sub(before)
    };
    for info in ["map MAP01 \"A\" { sky1 = \"columns\", 0.5 }", "map 1 \"A\"\nsky1 columns 128\nnext 2"] {
        let scene = load_mod(&all_sky(), &vec![numbered_columns(), file("mapinfo", info)]);
        assert_eq!(change_in_ten_tics(scene), 5, "{info}");
    }

    // Type 254 scrolls the lines that have its tag. It goes across this line, so their textures move up or down.
    let low = Room { ceiling: 41, tag: 4, ..OPEN };
    let rooms = [low, Room { trigger: [271, 4], edge: "ROWS", ..low }];
    let mut map = Corridor::new(&rooms).binary(false, 0);
    const TYPE_OF_LINE_1: usize = 14 + 6;
    lump_mut(&mut map, "LINEDEFS")[TYPE_OF_LINE_1..][..4].copy_from_slice(&words(&[254, 4]));
    let change = change_in_ten_tics(load_mod(&map, &vec![numbered_rows(128)]));
    assert_eq!((change as i8).abs(), 40);
}

#[test]
fn transfers_that_are_alike_share_a_sky_and_those_past_the_limit_are_counted() {
    // A hundred rooms have 301 lines and 400 sides.
    let map = Corridor::new(&[OPEN; 100]);
    let warnings_with = |offset_of: fn(usize) -> usize| {
        let fields_of = |side| format!("texturetop = \"SW1A\"; offsetx = {};", offset_of(side));
        let sides: Vec<String> = (0..400).map(fields_of).collect();
        let mut edits = vec![("sector", 0, "id = 1;")];
        edits.extend((0..301).map(|line| ("linedef", line, "special = 190; arg0 = 1; arg1 = 255;")));
        edits.extend(sides.iter().enumerate().map(|(side, fields)| ("sidedef", side, fields.as_str())));
        load_mod(&edited(&map, &edits), &Vec::new()).warnings().to_vec()
    };
    assert_eq!(warnings_with(|_| 0), [""; 0]);
    assert_mentions(&warnings_with(|side| side)[0], &["left out: 46 of its skies"]);
}

#[test]
fn a_sector_can_ask_for_the_second_sky() {
    let map = edited(&Corridor::new(&[Room { ceiling: 50, ..OPEN }]), &[("sector", 0, "special = 200;")]);
    let scene = load_mod(&map, &vec![map_info("sky1 = SW1A sky2 = SW2A, 0")]);
    assert_eq!(down_the_middle(&scene)[0], 61);
}

#[test]
fn map_info_gives_fog_to_the_sectors_that_have_none() {
    let map = Corridor::new(&[ROOM, OPEN, ROOM]);
    let fogs_of = |scene: &Scene| -> [SectorFog; 3] {
        [64.0, 192.0, 320.0].map(|x| scene.sector(scene.sector_at([x, 64.0]).unwrap()).fog)
    };
    let own_fog = ("sector", 2, "fadecolor = 0x0000ff;");
    for (properties, inside, outside) in [
        ("fade = \"ff 80 0\"", "fadecolor = 0xff8000;", "fadecolor = 0xff8000;"),
        ("fade = a94012 outsidefog = \"#f80\"", "fadecolor = 0xa94012;", "fadecolor = 0xff8800;"),
        ("outsidefog = \"White\"", "", "fadecolor = 0xffffff;"),
        ("fade = \"red\" outsidefog = \"00 00 00\"", "fadecolor = 0xff0000;", ""),
        ("fadetable = fogmap", "fadecolor = 0x808080;", "fadecolor = 0x808080;"),
    ] {
        let scene = load_mod(&edited(&map, &[own_fog]), &vec![map_info(properties)]);
        let by_sector = edited(&map, &[("sector", 0, inside), ("sector", 1, outside), own_fog]);
        assert_eq!(scene.warnings(), [""; 0]);
        assert_eq!(fogs_of(&scene), fogs_of(&load_mod(&by_sector, &Vec::new())), "{properties}");
    }
}

#[test]
fn the_keys_of_map_info_that_are_not_drawn_are_counted_for_their_own_map() {
    let text = "defaultmap { skyfog = 1 } defaultmap { lightning } adddefaultmap { doublesky }
        map MAP02 { skyrotate } map MAP01 { fade = \"é€\" fadetable = MYTABLE } cluster 1 { lightmode = 2 }";
    let scene = load_mod(&all_sky(), &vec![file("zmapinfo", text)]);
    assert_mentions(&scene.warnings()[0], &["4 of its MAPINFO keys (doublesky, fade, fadetable, lightning)"]);
}

#[test]
fn map_info_sets_the_fake_contrast_of_all_walls() {
    // With this table, a pixel's grey is its shade.
    let shades = file("colormap", (0..34).flat_map(|shade| [shade; 256]).collect::<Vec<u8>>());
    let east_and_north = |properties: &str, light: i32| {
        let map = edited(&Corridor::new(&[ROOM]), &[("sector", 0, &format!("lightlevel = {light};"))]);
        let scene = load_mod(&map, &vec![shades.clone(), map_info(properties)]);
        [0.0, 90.0].map(|yaw| grey_at(&scene, &looking(yaw, 0.0), 80, 50))
    };
    let even = |light| east_and_north("evenlighting", light)[0];
    assert!(even(96) > even(112));
    assert_eq!(east_and_north("evenlighting", 96), [even(96); 2]);
    assert_eq!(east_and_north("", 96), [even(112), even(80)]);
    assert_eq!(east_and_north("smoothlighting", 96), [even(112), even(80)]);
    assert_eq!(east_and_north("vertwallshade = -32 horizwallshade = 16", 96), [even(64), even(112)]);
}
