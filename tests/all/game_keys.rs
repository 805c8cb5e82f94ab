//! The entities and the keys that a level holds for a game, from text scenes and from Doom maps.

use finesine::load::{self, Reloader};
use finesine::{GameKeys, Scene};
use serde::Deserialize;

use crate::support::{Folder, assert_mentions, load_text, scene_of, wait_for};
use crate::wad_builder::*;

const GAME: &str = include_str!("format_1_game.toml");

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Robot {
    health: u32,
    speed: f32,
    drops: Vec<Loot>,
    post: [i32; 2],
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Loot {
    Key,
    Shots(u8),
}

#[derive(Debug, Deserialize)]
struct Hazard {
    #[serde(alias = "user_damage")]
    damage: u32,
}

fn damage(keys: Option<&GameKeys>) -> u32 {
    keys.unwrap().read::<Hazard>().unwrap().damage
}

#[test]
fn format_1_keeps_its_entities_and_game_keys() {
    let mut scene = scene_of(GAME);
    let [robot, sound] = &scene.entities().collect::<Vec<_>>()[..] else { panic!("there are two entities") };
    assert_eq!((robot.kind.as_str(), robot.name.as_deref()), ("robot", Some("guard")));
    assert_eq!((robot.position, robot.yaw, sound.position), ([64.0, 96.0, 8.0], 90.0, [999.0, 0.0, 50.0]));
    let expected = Robot { health: 40, speed: 2.0, drops: vec![Loot::Key, Loot::Shots(3)], post: [1, 2] };
    assert_eq!(robot.keys.read::<Robot>().unwrap(), expected);

    let wall = scene.cast([128.0, 128.0, 40.0], [1.0, 0.0, 0.0]).unwrap().wall.unwrap();
    let barrel = scene.prop_named("barrel").unwrap();
    assert_eq!(damage(scene.sector_keys(scene.sector_named("hall").unwrap())), 5);
    assert_eq!(damage(scene.wall_keys(wall)), 6);
    assert_eq!(damage(scene.prop_keys(barrel)), 7);
    scene.remove_prop(barrel);
    assert!(scene.prop_keys(barrel).is_none());
}

#[test]
fn a_mistake_in_a_games_keys_gets_its_file_and_line() {
    for (old, new, line, words) in [
        ("health = 40", "health = -1", 27, "health = -1"),
        ("health = 40", "helth = 40", 27, "did you mean `health`"),
        ("health = 40", "", 22, "needs the key `health`"),
        ("\"key\"", "\"kee\"", 29, "did you mean `key`"),
        ("[1, 2]", "{ x = 1 }", 30, "expected an array of length 2"),
        ("[1, 2]", "[1, 2, 3]", 30, "must have 2 items"),
    ] {
        let robot = scene_of(&GAME.replace(old, new)).entities().next().unwrap();
        let error = robot.keys.read::<Robot>().unwrap_err();
        assert_eq!((error.file().to_str(), error.line()), (Some("a.toml"), Some(line)), "{error}");
        assert_mentions(&error.to_string(), &[words]);
    }
    let sound = scene_of(GAME).entities().nth(1).unwrap();
    assert_mentions(&sound.keys.error("no such kind").to_string(), &["a.toml: line 32: no such kind"]);
}

#[test]
fn a_games_keys_are_errors_anywhere_else() {
    for (old, new, words) in [
        ("game.damage = 5", "damage = 5", "line 8: unknown key `damage`"),
        ("game.damage = 5", "gaem.damage = 5", "did you mean `game`"),
        ("game.damage = 5", "game = 5", "expected a table"),
        ("kind = \"sound\"", "", "needs the key `kind`"),
        ("[999, 0, 50]", "[999, 0]", "in no room"),
    ] {
        assert_mentions(&load_text("a.toml", GAME.replace(old, new)).unwrap_err(), &[words]);
    }
}

#[test]
fn a_blueprint_takes_a_games_keys() {
    let mut blueprint = load::Blueprint::new();
    blueprint.add("room").set("rectangle", [[0, 0], [64, 64]]).set("game.damage", 3);
    let scene = blueprint.build().unwrap();
    assert_eq!(damage(scene.sector_keys(scene.sector_at([9.0, 9.0]).unwrap())), 3);
}

/// Two rooms, with a thing of a type that Doom lacks in the second.
fn corridor() -> Corridor {
    let mut map = Corridor::new(&[ROOM, Room { floor: 16, tag: 9, ..ROOM }]);
    map.things.push([200, 32, 90, 20_001]);
    map
}

#[test]
fn a_thing_of_any_type_is_an_entity_in_every_format() {
    for lumps in [corridor().binary(false, 0), corridor().binary(true, 0), corridor().udmf()] {
        let scene = over_base(&lumps).unwrap();
        let kinds: Vec<String> = scene.entities().map(|entity| entity.kind).collect();
        assert_eq!(kinds, ["1", "20001"]);
        let thing = scene.entities().nth(1).unwrap();
        assert_eq!((thing.position, thing.yaw), ([200.0, 32.0, 16.0], 90.0));
        assert_mentions(&thing.keys.read::<Hazard>().unwrap_err().to_string(), &["patch.wad", "`damage`"]);
    }
}

#[test]
fn a_binary_maps_tag_is_a_key() {
    #[derive(Deserialize)]
    struct Tagged {
        id: u32,
    }
    let scene = corridor().scene();
    let keys = scene.sector_keys(scene.sector_at([200.0, 64.0]).unwrap()).unwrap();
    assert_eq!(keys.read::<Tagged>().unwrap().id, 9);
    assert_mentions(&keys.error("no").to_string(), &["MAP01: sector 1: no"]);
}

#[test]
fn the_custom_fields_of_udmf_keep_their_types_and_their_lines() {
    #[derive(Debug, Deserialize, PartialEq)]
    struct Custom {
        user_says: String,
        user_code: String,
        user_flies: bool,
        speed: f32,
        arg0: u8,
    }
    let fields =
        r#"User_Says = "A \"B\" = }"; user_code = "12"; user_flies = TRUE; speed = 1.5; arg0 = 0x1F;"#;
    let edits =
        [("thing", 1, fields), ("sector", 1, "user_damage = 5.0;"), ("linedef", 6, "user_damage = 6;")];
    let scene = over_base(&edited(&corridor(), &edits)).unwrap();
    let expected = Custom {
        user_says: "A \"B\" = }".into(),
        user_code: "12".into(),
        user_flies: true,
        speed: 1.5,
        arg0: 31,
    };
    assert_eq!(scene.entities().nth(1).unwrap().keys.read::<Custom>().unwrap(), expected);
    assert_eq!(damage(scene.sector_keys(scene.sector_at([200.0, 64.0]).unwrap())), 5);
    let far_wall = scene.cast([64.0, 100.0, 40.0], [1.0, 0.0, 0.0]).unwrap().wall.unwrap();
    assert_eq!(damage(scene.wall_keys(far_wall)), 6);

    let mut lumps = edited(&corridor(), &[("thing", 1, "\nuser_damage = \"lots\";")]);
    let text = String::from_utf8(lump_mut(&mut lumps, "TEXTMAP").clone()).unwrap();
    let line = 1 + text.lines().position(|line| line.contains("lots")).unwrap();
    let error = over_base(&lumps).unwrap().entities().nth(1).unwrap().keys.read::<Hazard>().unwrap_err();
    assert_mentions(
        &error.to_string(),
        &[&format!("patch.wad: TEXTMAP: line {line}:"), "user_damage = \"lots\""],
    );
}

#[test]
fn a_level_that_a_doom_editor_saves_reloads_with_its_things() {
    fn robot_damage(scene: &Scene) -> Result<u32, load::Error> {
        let robot = scene.entities().find(|entity| entity.kind == "20001").unwrap();
        Ok(robot.keys.read::<Hazard>()?.damage)
    }
    let folder = Folder::new();
    // An editor writes a new file, and then moves it over the old one.
    let save = |fields: &str| {
        let written = folder.write("level.tmp", pack("PWAD", &edited(&corridor(), &[("thing", 1, fields)])));
        std::fs::rename(written, folder.path("level.wad")).unwrap();
    };
    save("user_damage = 1;");
    folder.write("base.wad", pack("IWAD", &base()));
    let path =
        folder.write("level.toml", "format = 1\n[wad]\nfiles = ['base.wad', 'level.wad']\nthings = 'none'");
    let scene = load::scene(&path).unwrap();
    assert_eq!((robot_damage(&scene).unwrap(), scene.warnings()), (1, &[][..]));

    let reloader = Reloader::new(&scene, move || {
        let scene = load::scene(&path)?;
        robot_damage(&scene)?;
        Ok(scene)
    });
    let next = || wait_for("a reload", || reloader.poll());
    save("user_damage = true;");
    assert_mentions(&next().unwrap_err().to_string(), &["level.wad", "user_damage = true"]);
    save("user_damage = 250;");
    assert_eq!(robot_damage(&next().unwrap()).unwrap(), 250);
}
