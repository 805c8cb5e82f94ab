//! Scenes written by hand.

use finesine::play::Walker;
use finesine::{Camera, load};

use crate::support::{Folder, assert_mentions, colour_at, draw, load_text, survives_mutation, walk};

const SQUARE: &str = "format = 1\n[[room]]\noutline = [[0, 0], [256, 0], [256, 256], [0, 256]]\n";

/// A scene as format 1 was first published. It must load, and mean the same, in every later release.
const FORMAT_1: &str = include_str!("format_1.toml");

#[test]
fn format_1_keeps_its_meaning() {
    for text in [FORMAT_1.to_string(), format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"))] {
        let mut scene = load_text("a.toml", text).unwrap();
        assert_eq!((scene.sectors(), scene.start().position), (Some(3), [40.0, 64.0, 41.0]));
        let positions: Vec<_> = scene.props().map(|id| scene.prop(id).position).collect();
        assert_eq!(positions, [[96.0, 288.0, 16.0], [200.0, 30.0, 50.0]]);
        // The corridor meets only part of the hall's east wall, and a fence closes it.
        let mut walker = Walker::new(&scene, scene.start());
        walk(&mut walker, &mut scene, 1.0, 3.0);
        assert_eq!(walker.camera().position.map(f32::round), [484.0, 64.0, 49.0]);
        let depth_ahead =
            |y: f32| draw(&scene, &Camera::new([40.0, y, 80.0], 0.0)).depth(80, 49).unwrap().round();
        assert_eq!([64.0, 16.0, 176.0].map(depth_ahead), [536.0, 344.0, 120.0]);
    }
}

#[test]
fn the_scenes_in_the_docs_load() {
    let pages = [include_str!("../../docs/scenes.md"), include_str!("../../README.md")]
        .map(|page| page.replace("\r\n", "\n"));
    let blocks: Vec<&str> = pages
        .iter()
        .flat_map(|page| page.split("```toml\n").skip(1))
        .filter_map(|rest| rest.split("```").next())
        .collect();
    let scenes: Vec<&str> = blocks.iter().copied().filter(|text| text.starts_with("format")).collect();
    assert!(scenes.len() >= 3);
    // The files that the pages ask their reader to bring.
    let folder = Folder::new();
    folder.write_quadrants("mine.png");
    folder.write("statue.obj", include_str!("../../models/crystal.obj"));
    folder.write("materials.mtl", "newmtl amethyst");
    folder.write("tree.vox", include_bytes!("../../models/oak.vox"));
    // A file that a scene includes begins with its name.
    for text in blocks {
        if let Some((stem, _)) = text.strip_prefix("# ").and_then(|comment| comment.split_once(".toml")) {
            folder.write(&format!("{stem}.toml"), text);
        }
    }
    for text in scenes.into_iter().filter(|text| !text.contains("[wad]")) {
        assert_eq!(load::scene(folder.write("a.toml", text)).unwrap().warnings(), [""; 0]);
    }
}

#[test]
fn ones_own_picture_stands_upright_and_unmirrored_on_a_wall() {
    let folder = Folder::new();
    folder.write_quadrants("art/wall.png");
    let text =
        format!("{SQUARE}light = 255\nwalls = 'mine'\n[texture.mine]\nfile = 'art\\wall.png'\nwidth = 128");
    let frame =
        draw(&load::scene(folder.write("a.toml", text)).unwrap(), &Camera::new([64.0, 128.0, 64.0], 90.0));
    let seen = [(60, 30), (100, 30), (60, 70), (100, 70)].map(|(x, y)| colour_at(&frame, x, y) & 0x80_80_80);
    assert_eq!(seen, [0x80_00_00, 0x00_80_00, 0x00_00_80, 0x80_80_80]);
}

#[test]
fn backslashes_work_in_any_kind_of_quotes() {
    let folder = Folder::new();
    folder.write_quadrants("art/tilé.png");
    for name in
        [r#""art\tilé.png""#, r#""art\\til\u00e9.png""#, r"'art\tilé.png'", r#""C:\Users\me\art\tilé.png""#]
    {
        let loaded = load::scene(folder.write("a.toml", format!("{SQUARE}walls = {name}")));
        assert!(loaded.is_ok(), "{loaded:?}");
    }
}

#[test]
fn an_escape_in_a_name_keeps_its_meaning_unless_only_the_windows_path_exists() {
    for (name, file) in [
        (r"\U000000FCber.png", "über.png"),
        (r"\xFCber.png", "über.png"),
        (r"maps\\\u00FCber.png", "maps/über.png"),
        (r"art\x64.png", "art/x64.png"),
        (r"new\brick\til\u00e9.png", "new/brick/tilé.png"),
    ] {
        let folder = Folder::new();
        folder.write_quadrants(file);
        let loaded = load::scene(folder.write("a.toml", format!("{SQUARE}walls = \"{name}\"")));
        assert!(loaded.is_ok(), "{loaded:?}");
    }
}

#[test]
fn a_mistake_gets_its_line_its_text_and_a_likely_fix() {
    for (more, parts) in [
        ("ceilng = 9", &["line 4", "ceilng = 9", "`ceiling`"][..]),
        ("walls = 'brik'", &["line 4", "did you mean `brick`"]),
        ("walls = 'mine.png'", &["line 4", "no file `mine.png`"]),
        ("floor = nan", &["line 4", "expected a number"]),
        ("floor = 64\nceiling = 32", &["line 5", "below the floor"]),
        ("light = 300", &["line 4", "0 to 255"]),
        ("[[room]]\noutline = [[9, 9], [99, 9, 9], [9, 99]]", &["line 5", "[99, 9, 9]", "two numbers"]),
        ("[[room]]\noutline = [[99, 99], [300, 99], [99, 200]]", &["line 5", "crosses", "line 3"]),
        ("[[room]]\noutline = [[9, 9], [19, 19]]", &["line 5", "three or more points"]),
        ("[start]\nat = [300, 99]", &["line 5", "in no room", "for example to [232, 75]"]),
        ("[start]\nat = [300, 0, 41]", &["line 5", "in no room"]),
        ("walls = brick", &["line 4", "needs quotes"]),
        ("floor = '8'", &["line 4", "no quotes"]),
        ("floor =\u{a0}8", &["line 4", "no-break space"]),
        ("door = true\non = 'pres'", &["line 5", "did you mean `press`"]),
        ("door = true\nlift = 8", &["line 5", "not both"]),
        ("dim = 9", &["line 4", "needs a `flicker`"]),
        ("lift = 0", &["line 4", "at this height already"]),
        ("slide = 64", &["line 4", "square brackets"]),
        ("door = true\n[start]\nat = [9, 9]", &["line 6", "inside a door"]),
        ("[[light]]\nat = [9, 9]\nradius = 9\nspeed = 9", &["line 7", "needs a `path`"]),
        ("wait = 3", &["line 4", "add `door`"]),
        (
            "name = 'a'\n[[room]]\noutline = [[9, 9], [99, 9], [9, 99]]\nname = 'a'",
            &["line 7", "has this name"],
        ),
        ("[wad]\nfiles = ['a.wad']", &["line 3", "only props, lights and entities"]),
        ("[[prop]]\nmodel = 'urm'\nat = [9, 9]", &["line 5", "did you mean `urn`"]),
    ] {
        assert_mentions(
            &load_text("a.toml", format!("{SQUARE}{more}")).unwrap_err(),
            &[&["a.toml"], parts].concat(),
        );
    }
    assert_mentions(&load_text("a.toml", "format = 2\nnews = 1").unwrap_err(), &["line 1", "only format 1"]);
    assert_mentions(&load_text("a.toml", "").unwrap_err(), &["`format = 1`"]);
}

#[test]
fn mutated_scenes_never_panic() {
    let text = format!(
        "{SQUARE}[[room]]\noutline = [[64, 64], [256, 64], [128, 199]]\nfloor = 16\n[[pillar]]\noutline = [[8, 8], [24, 8], [8, 24]]\n"
    );
    survives_mutation("a.toml", text.as_bytes(), 1200, |path| load::scene(path));
}

#[test]
fn a_scene_can_ask_for_dooms_wall_set_up_and_a_switch_overrules_it() {
    let picture = |key: &str, switch: Option<&str>| {
        let scene =
            load_text("a.toml", SQUARE.replace("format = 1\n", &format!("format = 1\n{key}\n"))).unwrap();
        let (mut renderer, mut frame) = (finesine::Renderer::new(), finesine::Frame::new(320, 200).unwrap());
        switch.inspect(|value| renderer.switches_mut().set("walls", value).unwrap());
        renderer.render(&scene, &Camera::new([40.0, 30.0, 41.0], 33.0), &mut frame);
        assert_ne!(renderer.vector_level(), "none", "it left the tuned kernels");
        frame.to_rgb()
    };
    let doom = "wall_setup = \"doom\"";
    assert!(picture(doom, None) == picture("", Some("doom")));
    assert!(picture(doom, None) != picture("", None));
    assert!(picture(doom, Some("steady")) == picture("", None));
}
