//! The ways to type less in a scene, and the warnings about likely slips.

use finesine::load::{self, Bundle, Reloader};
use finesine::play::Walker;
use finesine::{Camera, Frame, Kernels, Renderer, Scene};

use crate::support::{
    Folder, assert_mentions, documented, draw, press, scene_of, survives_mutation, wait_for, walk,
};

const SHORT: &str = include_str!("format_1_short.toml");
const PART: &str = include_str!("format_1_part.toml");
const COMMON: &str = include_str!("format_1_common.toml");
const HALL: &str = "[[room]]\nrectangle = [[0, 0], [256, 256]]\n";

/// Loads the first of some files. Each is a name, and the text after its `format` line.
fn load_files(files: &[(&str, &str)]) -> Result<Scene, String> {
    let mut bundle = Bundle::new();
    for (name, text) in files {
        bundle = bundle.with(name, Vec::from(format!("format = 1\n{text}")));
    }
    bundle.scene(files[0].0).map_err(|error| error.to_string())
}

fn load_one(text: &str) -> Scene {
    load_files(&[("a.toml", text)]).unwrap()
}

fn floor_ceiling_and_light(scene: &Scene, place: [f32; 2]) -> [f32; 3] {
    let sector = scene.sector(scene.sector_at(place).unwrap());
    [sector.floor, sector.ceiling, sector.light.into()]
}

#[test]
fn format_1_keeps_its_short_forms() {
    let bundle = Bundle::new()
        .with("a.toml", SHORT.as_bytes())
        .with("format_1_part.toml", PART.as_bytes())
        .with("format_1_common.toml", COMMON.as_bytes());
    let mut scene = bundle.scene("a.toml").unwrap();
    assert_eq!((scene.start().position, scene.warnings()), ([-40.0, 0.0, 49.0], &[][..]));
    for (place, expected) in [
        ([-20.0, 0.0], [8.0, 200.0, 224.0]),
        ([20.0, 0.0], [8.0, 200.0, 224.0]),
        ([130.0, 0.0], [18.0, 200.0, 160.0]),
        ([250.0, 0.0], [48.0, 200.0, 160.0]),
        ([0.0, 200.0], [8.0, 200.0, 128.0]),
        ([0.0, -200.0], [24.0, 216.0, 128.0]),
    ] {
        assert_eq!(floor_ceiling_and_light(&scene, place), expected, "{place:?}");
    }
    assert!(scene.sector_at([90.0, 90.0]).is_some() && scene.sector_at([91.0, 91.0]).is_none());

    let prisoners: Vec<_> =
        scene.entities().map(|entity| (entity.name.unwrap(), entity.position, entity.yaw)).collect();
    assert_eq!(prisoners[0], ("north.prisoner".into(), [-20.0, 228.0, 8.0], 100.0));
    assert_eq!(prisoners[1], ("south.prisoner".into(), [20.0, -228.0, 24.0], -80.0));

    let mut walker = Walker::new(&scene, Camera::new([0.0, 240.0, 49.0], 90.0));
    press(&mut walker, &mut scene);
    walk(&mut walker, &mut scene, 0.0, 3.0);
    let are_open = ["north.door", "south.door"].map(|name| scene.is_open(scene.mover_named(name).unwrap()));
    assert_eq!(are_open, [true, false]);
}

#[test]
fn the_documented_stairs_lead_to_the_landing() {
    let mut scene = documented("shapes");
    let mut walker = Walker::new(&scene, Camera::new([0.0, 0.0, 41.0], 0.0));
    walk(&mut walker, &mut scene, 1.0, 4.0);
    assert_eq!(walker.camera().position.map(f32::round), [384.0, 0.0, 89.0]);
}

#[test]
fn a_copy_looks_like_its_part_from_a_camera_that_is_moved_with_it() {
    let part = "[[room]]\nrectangle = [[0, 0], [256, 256]]\nceiling = [[0, 0, 160], [256, 0, 200]]\n\
        [[room]]\nrectangle = [[128, 0], [256, 64]]\nstairs = { steps = 4, rise = 8, towards = 'east' }\n\
        [[room]]\nrectangle = [[200, 200], [256, 256]]\nlift = 40\non = 'always'\n\
        [[pillar]]\npolygon = { at = [180, 100], radius = 12, sides = 4 }\nslide = [0, 30]\non = 'always'\n\
        [[pillar]]\nrectangle = [[120, 200], [150, 208]]\npivot = [120, 200]\nspin = 40\n\
        [[slab]]\nrectangle = [[200, 100], [240, 180]]\ntop = [[0, 100, 60], [0, 180, 90]]\n\
        [[fence]]\npath = [[100, 80], [100, 110]]\nbottom = 50\n\
        [[mirror]]\npath = [[256, 70], [256, 190]]\nbottom = 10\ntop = 50\n\
        [[sprite]]\npicture = 'fern'\nat = [90, 170, 20]\n\
        [[prop]]\nmodel = 'warden'\nat = [120, 140]\npath = [[160, 170]]\nsteer = true\n\
        [[prop]]\nmodel = 'knot'\nat = [150, 70, 70]\nyaw = 20\n";
    let copy = "[[copy]]\nfile = 'part.toml'\nat = [1000, 500, 64]\nyaw = 90";
    let picture = |mut scene: Scene, camera: Camera| {
        finesine::play::advance(&mut scene, 0.5, None);
        draw(&scene, &camera)
    };
    let alone = picture(load_one(part), Camera::new([10.0, 128.0, 41.0], 0.0));
    let copied = load_files(&[("a.toml", copy), ("part.toml", part)]).unwrap();
    let copied = picture(copied, Camera::new([872.0, 510.0, 105.0], 90.0));

    let pixels = (0..160).flat_map(|x| (0..100).map(move |y| (x, y)));
    let differs =
        |&(x, y): &(usize, usize)| (alone.depth(x, y).unwrap() - copied.depth(x, y).unwrap()).abs() > 1.0;
    let count = pixels.filter(differs).count();
    assert!(count < 16, "{count} depths differ");
}

#[test]
fn a_file_is_included_once_and_names_files_in_its_own_folder() {
    let folder = Folder::new();
    folder.write_quadrants("wall.png");
    folder.write("parts/wall.png", include_bytes!("../../maps/shooter/potion.png"));
    let part = |x: i32| format!("[[room]]\nrectangle = [[{x}, 0], [{}, 64]]\nwalls = 'wall.png'\n", x + 64);
    folder.write("parts/b.toml", format!("format = 1\ninclude = ['../c.toml']\n{}", part(100)));
    folder.write("c.toml", format!("format = 1\n{}", part(200)));
    let scene =
        load::scene(folder.write("a.toml", "format = 1\ninclude = ['c.toml', 'parts\\b.toml']")).unwrap();
    assert_eq!(scene.sectors(), Some(2));

    let alone = load::scene(folder.path("parts/b.toml")).unwrap();
    let in_folder = |scene: &Scene| scene.files().any(|path| path == folder.path("parts/wall.png"));
    assert!(in_folder(&scene) && in_folder(&alone));
}

#[test]
fn saving_an_included_file_reloads_the_scene() {
    let folder = Folder::new();
    folder.write("part.toml", format!("format = 1\n{HALL}"));
    let path = folder.write("a.toml", "format = 1\n[[copy]]\nfile = 'part.toml'\nat = [0, 0]");
    let reloader = Reloader::new(&load::scene(&path).unwrap(), move || load::scene(&path));
    let next = || wait_for("a reload", || reloader.poll());

    folder.write("part.toml", format!("format = 1\n{HALL}flor = 16"));
    let error = next().unwrap_err();
    assert_eq!((error.file(), error.line()), (&*folder.path("part.toml"), Some(4)));
    folder.write("part.toml", format!("format = 1\n{HALL}floor = 16"));
    assert_eq!(next().unwrap().floor_height([9.0, 9.0]), Some(16.0));
}

#[test]
fn a_mistake_in_another_file_names_that_file() {
    const INCLUDE: &str = "include = ['b.toml']\n";
    const COPY: &str = "[[copy]]\nfile = 'b.toml'\nat = [0, 0]\n";
    let two_copies = format!("{COPY}{}", COPY.replace("[0, 0]", "[500, 0]"));
    let texture = "[texture.mine]\nfile = 'brick'\n";
    for (first, second, parts) in [
        (INCLUDE, "\nambient = ", &["b.toml: line 3"][..]),
        (INCLUDE, &format!("{HALL}light = 300"), &["b.toml: line 4", "light = 300"]),
        (COPY, &format!("{HALL}walls = 'brik'"), &["b.toml: line 4", "copy on line 3 of a.toml"]),
        (
            &format!("{}{HALL}", COPY.replace("[0, 0]", "[9, 9]")),
            HALL,
            &["b.toml: line 3", "line 6 of a.toml"],
        ),
        (&two_copies, &format!("{HALL}name = 'hall'"), &["copy on line 6", "each [[copy]] a `name`"]),
        (&COPY.replace("[0, 0]", "[32700, 0]"), HALL, &["b.toml: line 3", "within ±32,767"]),
        (INCLUDE, "include = ['A.toml']", &["b.toml: line 2", "cannot include or copy itself"]),
        (COPY, COPY, &["b.toml: line 3", "cannot include or copy itself"]),
        ("include = ['d.toml']", "", &["a.toml: line 2", "no file `d.toml`"]),
        ("include = ['b.toml', 'c.toml']", texture, &["c.toml: line 3", "also defined on line 3 of b.toml"]),
    ] {
        let loaded = load_files(&[("a.toml", first), ("b.toml", second), ("c.toml", texture)]);
        assert_mentions(&loaded.unwrap_err(), parts);
    }
}

#[test]
fn files_that_multiply_are_refused() {
    let chain = |length: usize, copies: usize, last: &str| {
        let mut bundle =
            Bundle::new().with(&format!("{length}.toml"), Vec::from(format!("format = 1\n{last}")));
        for number in 0..length {
            let copy = format!("[[copy]]\nfile = '{}.toml'\nat = [0, 0]\n", number + 1);
            bundle = bundle
                .with(&format!("{number}.toml"), Vec::from(format!("format = 1\n{}", copy.repeat(copies))));
        }
        bundle.scene("0.toml").map_err(|error| error.to_string())
    };
    assert_eq!(chain(15, 1, HALL).unwrap().sectors(), Some(1));
    assert_mentions(&chain(16, 1, HALL).unwrap_err(), &["16 deep"]);
    assert_mentions(&chain(10, 10, "").unwrap_err(), &["4096 files"]);
    assert_mentions(&chain(1, 9, &"#".repeat(1 << 20)).unwrap_err(), &["8 MiB"]);
    let round_room = "[[room]]\npolygon = { at = [0, 0], radius = 999, sides = 256 }";
    assert_mentions(&chain(3, 10, round_room).unwrap_err(), &["20000 corners"]);
    let stairs = format!("{HALL}stairs = {{ steps = 256, rise = 0, towards = 'east' }}");
    assert_mentions(&chain(3, 10, &stairs).unwrap_err(), &["20000 corners"]);
}

#[test]
fn a_mistake_in_a_short_form_gets_its_line() {
    let stairs =
        |steps: i32, rise: i32| format!("stairs = {{ steps = {steps}, rise = {rise}, towards = 'east' }}");
    for (more, parts) in [
        ("[[room]]\nfloor = 8", &["line 4", "needs the key `outline`"][..]),
        ("[[room]]\nrectangel = [[9, 9], [99, 99]]", &["line 5", "did you mean `rectangle`"]),
        ("outline = []", &["line 3", "only one of"]),
        ("[[pillar]]\nrectangle = [[9, 9], [9, 99]]", &["line 5", "opposite corners"]),
        ("[[pillar]]\nrectangle = [[9, 9], [99, 99], [9, 99]]", &["line 5", "2 items"]),
        ("[[pillar]]\npolygon = { at = [99, 99], radius = 9, sides = 2 }", &["line 5", "3 to 256"]),
        (&stairs(0, 8), &["line 4", "1 to 256"]),
        (&stairs(99, 999), &["line 3", "past the limit"]),
        (&format!("door = true\n{}", stairs(2, 8)), &["line 5", "cannot move"]),
        ("spin = 9\nfloor_turn = 9", &["line 5", "cannot be moved or turned"]),
        ("[room_defaults]\nlight = 999", &["line 5", "0 to 255"]),
        ("[[fence]]\npath = [[9, 9], [99, 9]]\non_slab = true", &["line 5", "no solid slab"]),
    ] {
        assert_mentions(&load_files(&[("a.toml", &format!("{HALL}{more}"))]).unwrap_err(), parts);
    }
}

#[test]
fn mutated_short_forms_never_panic() {
    survives_mutation("a.toml", SHORT.replace("# The short forms.", "").as_bytes(), 600, |path| {
        std::fs::write(path.with_file_name("format_1_part.toml"), PART).unwrap();
        std::fs::write(path.with_file_name("format_1_common.toml"), COMMON).unwrap();
        load::scene(path)
    });
}

#[test]
fn a_placed_texture_looks_the_same_from_a_camera_that_is_placed_with_it() {
    let picture = |keys: &str, camera: Camera| {
        let room = "[[room]]\nrectangle = [[-9000, -9000], [9000, 9000]]\nceiling_texture = 'tiles'";
        draw(&load_one(&format!("{room}\n{keys}")), &camera)
    };
    let plain = picture("", Camera::new([0.3, 0.3, 41.0], 0.0));
    let keys = "floor_offset = [20, 7]\nfloor_turn = 90\nceiling_offset = [20, 7]\nceiling_turn = 90";
    let camera = Camera::new([19.7, 7.3, 41.0], 90.0);
    let differences =
        |frame: Frame| frame.pixels().iter().zip(plain.pixels()).filter(|(a, b)| a != b).count();
    assert!(differences(picture(keys, camera)) < 800);
    assert!(differences(picture("", camera)) > 8000);
}

#[test]
fn a_fence_follows_a_sloped_slab() {
    const FENCE: &str = "[[fence]]\npath = [[128, 16], [128, 240]]\n";
    const SLOPE: &str = "[[0, 16, 8], [0, 240, 120]]";
    let hall = format!("{HALL}ceiling = 256\n");
    let strip = "rectangle = [[128, 16], [129, 240]]";
    let slab = format!("[[slab]]\n{strip}\ntop = {SLOPE}\nopacity = 0\n");
    let mut on_slab = load_one(&format!("{hall}{slab}{FENCE}on_slab = true"));
    let on_ramp = load_one(&format!("{hall}[[room]]\n{strip}\nfloor = {SLOPE}\n{FENCE}"));

    for camera in [Camera::new([8.0, 128.0, 90.0], 0.0), Camera::new([248.0, 128.0, 90.0], 180.0)] {
        // In each column, the highest pixel that is about as far away as the fence.
        let top_rows = |scene: &Scene| {
            let frame = draw(scene, &camera);
            let is_fence = |x, y| (frame.depth(x, y).unwrap() - 120.0).abs() < 0.5;
            (10..150).map(|x| (0..100).find(|&y| is_fence(x, y)).unwrap()).collect::<Vec<_>>()
        };
        let rows = top_rows(&on_slab);
        assert!(rows[0].abs_diff(rows[139]) > 50, "the fence is level");
        assert!(rows.iter().zip(top_rows(&on_ramp)).all(|(row, expected)| row.abs_diff(expected) <= 1));

        let mut renderer = Renderer::new();
        let mut plain = Frame::new(160, 100).unwrap();
        renderer.set_kernels(Kernels::Plain);
        renderer.render(&on_slab, &camera, &mut plain);
        assert!(plain.pixels() == draw(&on_slab, &camera).pixels());
    }

    // The walker passes under its high end, but not over its low end.
    for (y, passes) in [(220.0, true), (20.0, false)] {
        let mut walker = Walker::new(&on_slab, Camera::new([64.0, y, 41.0], 0.0));
        walk(&mut walker, &mut on_slab, 1.0, 2.0);
        assert_eq!(walker.camera().position[0] > 128.0, passes);
    }
}

#[test]
fn a_narrow_gap_between_rooms_is_a_warning() {
    let warnings = |table: &str, west: f32, south: f32| {
        let second = format!("[[{table}]]\nrectangle = [[{west}, {south}], [{}, 300]]", west + 64.0);
        load_one(&format!("{HALL}{second}")).warnings().join("\n")
    };
    assert_mentions(&warnings("room", 257.0, 200.0), &["a.toml: line 5", "gap at [257, 228]", "on line 3"]);
    assert_eq!(warnings("room", 257.0, 200.0).lines().count(), 1);
    for (west, south) in [(256.0, 200.0), (260.0, 200.0), (257.0, 256.0), (256.0, 256.0)] {
        assert_eq!(warnings("room", west, south), "");
    }
    let thin_pillar = "[[pillar]]\nrectangle = [[99, 0], [100, 256]]";
    assert_eq!(load_one(&format!("{HALL}{thin_pillar}")).warnings(), [""; 0]);
}

#[test]
fn a_light_in_rock_is_a_warning() {
    let pillar = "[[pillar]]\nrectangle = [[99, 99], [120, 120]]\n";
    for (room_keys, light_keys, is_buried) in [
        ("", "at = [300, 9, 40]", true),
        ("", "at = [9, 9, 130]", true),
        ("", "at = [9, 9, -1]", true),
        ("", "at = [110, 110, 40]", true),
        ("", "at = [256.1, 0, 128]", false),
        ("", "at = [300, 9, 40]\nshadows = false", false),
        ("", "at = [300, 9, 40]\npath = [[9, 9]]", false),
        ("ceiling_texture = 'sky'", "at = [9, 9, 500]", false),
        ("ceiling_texture = 'sky'", "at = [300, 9, 500]", false),
        ("lift = -64", "at = [9, 9, -20]", false),
    ] {
        let scene = load_one(&format!("{HALL}{room_keys}\n{pillar}[[light]]\n{light_keys}\nradius = 99"));
        assert_eq!(scene.warnings().len(), usize::from(is_buried), "{room_keys} {light_keys}");
        assert!(scene.warnings().iter().all(|warning| warning.contains("line 8: this light is inside")));
    }
}

#[test]
fn the_projects_own_scenes_have_no_warnings() {
    assert_eq!(load::built_in().warnings(), [""; 0]);
    assert_eq!(scene_of(include_str!("../../maps/hall.toml")).warnings(), [""; 0]);
    let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/maps/starter/scene.toml");
    assert_eq!(load::scene(starter).unwrap().warnings(), [""; 0]);
}
