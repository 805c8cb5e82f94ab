//! A scene's own walls, switches, teleporters and animations.

use finesine::load::Blueprint;
use finesine::play::{self, Walker};
use finesine::{Camera, Picture, Scene, Target};

use crate::support::{assert_mentions, colour_at, draw, hall, press, rectangle, walk};

/// A hall with a picture of 32 by 128 in two halves, red and blue.
fn striped_hall() -> Blueprint {
    let mut blueprint = hall();
    let stripes =
        Picture::from_fn(32, 128, |[x, _]| if x < 16 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    blueprint.picture("stripes", stripes.unwrap());
    blueprint
}

/// The colours of the east wall at each `y`: `r` for red, `b` for blue, and `.` for any other.
fn east_wall(scene: &Scene, ys: &[i32]) -> String {
    let frame = draw(scene, &Camera::new([176.0, 0.0, 41.0], 0.0));
    let letter = |&y: &i32| match colour_at(&frame, (80 - y) as usize, 50).to_be_bytes() {
        [_, 64..=255, 0..16, 0..16] => 'r',
        [_, 0..16, 0..16, 64..=255] => 'b',
        _ => '.',
    };
    ys.iter().map(letter).collect()
}

#[test]
fn one_stretch_of_wall_has_its_own_texture_from_its_left_end() {
    for (path, offset, expected) in [
        ([[256, 20], [256, -12]], 0, ".rb."),
        ([[256, -12], [256, 20]], 0, ".rb."),
        ([[256, 20], [256, -12]], 16, ".br."),
    ] {
        let mut blueprint = striped_hall();
        blueprint.add("wall").set("path", path).set("texture", "stripes").set("offset", [offset, 0]);
        assert_eq!(east_wall(&blueprint.build().unwrap(), &[22, 18, -10, -14]), expected);
    }
}

#[test]
fn textures_sprites_and_voxels_are_animated() {
    for (key, expected) in [("frames", ["rr", "bb", "rr"]), ("scroll", ["rb", "br", "rb"])] {
        let mut blueprint = striped_hall();
        let texture = blueprint.table("texture.moving").set("file", "stripes");
        _ = if key == "frames" { texture.set(key, 2).set("fps", 2) } else { texture.set(key, [32, 0]) };
        blueprint.add("wall").set("path", [[256, 20], [256, -12]]).set("texture", "moving");
        blueprint
            .add("sprite")
            .set("picture", "stripes")
            .set("at", [0, 0])
            .set("frames", 2)
            .set("name", "flag");
        let mut scene = blueprint.build().unwrap();
        for expected in expected {
            assert_eq!(east_wall(&scene, &[12, -4]), expected, "{key}");
            play::advance(&mut scene, 0.53, None);
        }
        assert!((12..=13).contains(&scene.sprite(scene.sprite_named("flag").unwrap()).unwrap().frame));
    }
    let text = "format = 1\n[[prop]]\nmodel = 'a.vox'\nat = [0, 0]\nfps = 4";
    let bundle = finesine::load::Bundle::new()
        .with("a.toml", text.as_bytes())
        .with("a.vox", crate::voxel_files::two_frames());
    let mut scene = bundle.scene("a.toml").unwrap();
    play::advance(&mut scene, 0.8, None);
    assert_eq!(scene.prop(scene.props().next().unwrap()).frame, 3);
}

fn hall_with_a_gate() -> Blueprint {
    let mut blueprint = hall();
    blueprint.room(&rectangle([256.0, 100.0], [272.0, 164.0])).set("door", true).set("name", "gate");
    blueprint.add("wall").set("path", [[256, 16], [256, -16]]).set("opens", "gate").set("name", "lever");
    blueprint
}

fn gate_height(scene: &Scene) -> f32 {
    scene.sector(scene.sector_named("gate").unwrap()).ceiling
}

#[test]
fn a_switch_works_a_door_that_nothing_else_opens() {
    let mut scene = hall_with_a_gate().build().unwrap();
    let mut walker = Walker::new(&scene, Camera::new([220.0, 0.0, 41.0], 0.0));
    let (look, mut looks) =
        (|scene: &Scene| draw(scene, &Camera::new([236.0, 0.0, 41.0], 0.0)).pixels().to_vec(), Vec::new());
    for height in [0.0, 128.0, 0.0] {
        walk(&mut walker, &mut scene, 0.0, 9.0);
        assert_eq!((gate_height(&scene), walker.pressed()), (height, None));
        looks.push(look(&scene));
        press(&mut walker, &mut scene);
        assert_eq!(walker.pressed().and_then(|hit| hit.wall), scene.wall_named("lever"));
    }
    assert!(looks[0] != looks[1] && looks[0] == looks[2]);
    let mut walker = Walker::new(&scene, Camera::new([220.0, 40.0, 41.0], 0.0));
    press(&mut walker, &mut scene);
    assert!(
        matches!(walker.pressed().map(|hit| hit.target), Some(Target::Wall(..)))
            && scene.is_open(scene.mover_named("gate").unwrap())
    );
}

#[test]
fn a_program_opens_and_shuts_a_wads_door() {
    use crate::wad_builder::{Corridor, ROOM, Room};
    let mut scene = Corridor::new(&[ROOM, Room { ceiling: 0, trigger: [31, 0], ..ROOM }, ROOM]).scene();
    let sector = scene.sector_at([192.0, 64.0]).unwrap();
    let door = scene.mover_of(sector).unwrap();
    for (is_open, ceiling) in [(true, 124.0), (false, 0.0)] {
        scene.set_open(door, is_open);
        play::advance(&mut scene, 9.0, None);
        assert_eq!((scene.is_open(door), scene.sector(sector).ceiling), (is_open, ceiling));
    }
}

#[test]
fn two_teleporters_lead_to_each_other_once_for_each_entry() {
    let mut blueprint = hall();
    blueprint
        .room(&rectangle([0.0, -32.0], [64.0, 32.0]))
        .set("teleport", [1064, 64])
        .set("teleport_yaw", 90)
        .set("name", "near");
    blueprint
        .room(&rectangle([1000.0, 0.0], [1128.0, 128.0]))
        .set("teleport", [32, 0])
        .set("floor", 50)
        .set("name", "far");
    let mut scene = blueprint.build().unwrap();
    let (mut walker, mut entered) = (Walker::new(&scene, Camera::new([-100.0, 0.0, 41.0], 0.0)), Vec::new());
    for _ in 0..100 {
        walk(&mut walker, &mut scene, 1.0, 0.02);
        entered.extend_from_slice(walker.entered());
    }
    assert_eq!(entered, ["near", "far"].map(|name| scene.sector_named(name).unwrap()));
    assert_eq!(walker.camera().position.map(f32::round), [1064.0, 112.0, 91.0]);
}

#[test]
fn a_reloaded_scene_resumes_with_the_same_picture() {
    let mut blueprint = hall_with_a_gate();
    blueprint
        .pillar(&rectangle([100.0, -80.0], [140.0, -60.0]))
        .set("spin", 50)
        .set("slide", [0, 60])
        .set("on", "always");
    blueprint.add("prop").set("model", "urn").set("at", [100, 0]).set("spin", 30).set("path", [[200, 50]]);
    blueprint.add("light").set("at", [99, 0]).set("radius", 200).set("flicker", "fire");
    let (mut old, camera) = (blueprint.build().unwrap(), Camera::new([0.0, 0.0, 41.0], 0.0));
    play::advance(&mut old, 7.3, None);
    old.set_open(old.mover_named("gate").unwrap(), true);
    play::advance(&mut old, 0.4, None);
    let mut new = blueprint.build().unwrap();
    play::resume(&mut new, &old);
    assert!(draw(&new, &camera).pixels() == draw(&old, &camera).pixels());
    play::advance(&mut new, 9.0, None);
    assert_eq!(gate_height(&new), 128.0);
}

#[test]
fn each_mistake_names_its_line_and_a_fix() {
    const WALL: &str = "[[wall]]\npath = [[256, 60], [256, 30]]\n";
    const ROOM: &str = "[[room]]\noutline = [[0, 0], [9, 0], [0, 9]]\n";
    for (start, keys, cause) in [
        ("[[wall]]\n", "path = [[0, 0], [9, 0]]", "no wall runs from this point"),
        ("[[wall]]\n", "path = [[256, 0], [256, 30]]", "overlaps an earlier"),
        ("[[wall]]\n", "path = []", "two or more different points"),
        (WALL, "opens = 'gat'", "did you mean `gate`"),
        (WALL, "opens = 7", "a name, or a list"),
        (WALL, "opens = []", "at least one"),
        (WALL, "pressed_texture = 'trim'", "add `opens`"),
        (WALL, "offset = [1]", "[right, up]"),
        (ROOM, "teleport = [900, 0]", "in no room"),
        (ROOM, "teleport = [264, 130]", "inside a door"),
        (ROOM, "teleport_yaw = 90", "needs a `teleport`"),
        ("[texture.a]\nfile = 'trim'\n", "frames = 7", "cannot be cut into 7 by 1"),
        ("[texture.a]\nfile = 'trim'\n", "frames = 0", "cannot be cut into 0 by 1"),
        ("[texture.a]\nfile = 'trim'\n", "frames = 1.5", "a whole number"),
        ("[texture.a]\nfile = 'trim'\n", "fps = 7", "only one frame"),
        ("[[sprite]]\npicture = 'fern'\nat = [0, 0]\n", "rotations = 4", "1 or 8"),
        ("[[prop]]\nmodel = 'oak'\nat = [0, 0]\n", "fps = 4", "only one frame"),
    ] {
        let text = format!("{}\n{start}{keys}", hall_with_a_gate());
        let line = format!("line {}", text.lines().count());
        assert_mentions(&crate::support::load_text("a.toml", text).unwrap_err(), &[&line, cause]);
    }
}

#[test]
fn a_picture_hangs_between_two_heights_and_leaves_the_rest_of_the_wall_as_it_was() {
    let hang = |bottom: i32| {
        let mut blueprint = striped_hall();
        let wall = blueprint.add("wall").set("path", [[256, 20], [256, -12]]).set("texture", "stripes");
        wall.set("bottom", bottom).set("top", 51);
        blueprint.build()
    };
    let frame = draw(&hang(31).unwrap(), &Camera::new([176.0, 0.0, 41.0], 0.0));
    let is_red = |y| matches!(colour_at(&frame, 62, y).to_be_bytes(), [_, 64..=255, 0..16, 0..16]);
    assert_eq!([20, 39, 40, 59, 60, 80].map(is_red), [false, false, true, true, false, false]);
    assert_mentions(&hang(60).unwrap_err().to_string(), &["`top` must be above `bottom`"]);
}

/// A hall whose east half has a solid slab between two heights.
fn hall_with_a_slab(bottom: i32, top: i32) -> Blueprint {
    let mut blueprint = hall();
    let outline = rectangle([0.0, -256.0], [256.0, 256.0]);
    blueprint.add("slab").set("outline", outline).set("bottom", bottom).set("top", top);
    blueprint
}

#[test]
fn nothing_that_is_placed_on_the_plan_is_buried_in_a_slab() {
    // Each slab's bottom and top; then the heights of the floor, a walker, a prop or a sprite, and a light.
    for ([bottom, top], [floor, feet, foot, light]) in [
        ([-8, 48], [48.0, 48.0, 48.0, 89.0]),
        ([8, 24], [0.0, 24.0, 24.0, 41.0]),
        ([38, 44], [0.0, 44.0, 0.0, 85.0]),
        ([60, 70], [0.0, 0.0, 0.0, 41.0]),
    ] {
        let mut blueprint = hall_with_a_slab(bottom, top);
        blueprint.table("start").set("at", [100, 0]);
        blueprint.add("prop").set("model", "urn").set("at", [100, 100]).set("name", "still");
        blueprint
            .add("prop")
            .set("model", "urn")
            .set("at", [-32, 200])
            .set("path", [[200, 200]])
            .set("name", "moving");
        blueprint
            .add("sprite")
            .set("picture", "fern")
            .set("at", [200, 100])
            .set("height", 40)
            .set("name", "fern");
        blueprint.add("light").set("at", [200, 0]).set("radius", 99).set("name", "light");
        blueprint.room(&rectangle([-128.0, -32.0], [-64.0, 32.0])).set("teleport", [100, -100]);
        let mut scene = blueprint.build().unwrap();

        let mut walker = Walker::new(&scene, Camera::new([-150.0, 0.0, 41.0], 0.0));
        walk(&mut walker, &mut scene, 1.0, 0.2);
        walk(&mut walker, &mut scene, 0.0, 1.5);
        assert!(walker.body().position()[0] >= 100.0);

        let prop_height = |name| scene.prop(scene.prop_named(name).unwrap()).position[2];
        let sprite_height = scene.sprite(scene.sprite_named("fern").unwrap()).unwrap().position[2];
        assert_eq!(scene.floor_height([100.0, 0.0]), Some(floor), "{bottom}");
        assert_eq!([scene.start().position[2] - 41.0, walker.body().position()[2]], [feet; 2], "{bottom}");
        assert_eq!([prop_height("still"), prop_height("moving"), sprite_height], [foot; 3], "{bottom}");
        let id = scene.light_named("light").unwrap();
        assert_eq!(scene.light_mut(id).position[2], light, "{bottom}");
    }
}

#[test]
fn a_start_in_a_slab_that_fills_its_room_is_moved_out_with_a_warning() {
    let mut blueprint = hall();
    // Only the east end of the hall is free.
    blueprint
        .add("slab")
        .set("outline", rectangle([-256.0; 2], [128.0, 256.0]))
        .set("bottom", 0)
        .set("top", 128);
    blueprint.table("start").set("at", [0, 0]);
    let scene = blueprint.build().unwrap();
    assert_eq!(scene.start().position, [232.0, 0.0, 41.0]);
    assert_mentions(&scene.warnings()[0], &["line", "a slab fills the room"]);
}
