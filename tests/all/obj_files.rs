//! OBJ and MTL files as people save them, judged by the picture.

use finesine::{Camera, Frame, Scene, load};

use crate::support::{Folder, assert_mentions, colour_at, draw, load_text, survives_mutation};

/// A square of side 2 around the origin, facing the file's +z.
const CORNERS: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const FACE: &str = "f 1/1 2/2 3/3 4/4\n";
const QUADRANTS: [u32; 4] = [0xff_00_00, 0x00_ff_00, 0x00_00_ff, 0xff_ff_ff];

/// From the front, at 40 pixels a unit, against black.
fn front_view(mut scene: Scene, ambient: f32) -> Frame {
    scene.set_background([0; 3]);
    scene.set_ambient(ambient);
    scene.set_sun([0.0, -1.0, 0.0]);
    draw(&scene, &Camera::new([0.0, -2.0, 0.0], 90.0))
}

fn quadrants(scene: Scene) -> [u32; 4] {
    let frame = front_view(scene, 1.0);
    [(60, 30), (100, 30), (60, 70), (100, 70)].map(|(x, y)| colour_at(&frame, x, y))
}

/// The cosine between a point's normal and the way to the eye, for a face of the default grey.
fn facing(frame: &Frame, x: usize, y: usize) -> f32 {
    let mut blue_sum = 0.0;
    for row in y..y + 4 {
        for column in x..x + 4 {
            blue_sum += (colour_at(frame, column, row) & 255) as f32;
        }
    }
    blue_sum / 16.0 / 204.0
}

fn with_material(obj_head: &str, mtl: &str) -> Scene {
    let folder = Folder::new();
    folder.write("Paint Box.mtl", mtl);
    folder.write_quadrants("Maps/old wall.png");
    image::GrayImage::from_fn(2, 1, |x, _| [255 * x as u8].into()).save(folder.path("mask.png")).unwrap();
    load::scene(folder.write("a.obj", format!("{obj_head}\n{CORNERS}{FACE}"))).unwrap()
}

#[test]
fn every_way_of_saving_the_text_gives_the_same_mesh() {
    let plain = "v 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 0\nf 1 2 3 4\n";
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{plain}"),
        plain.replace('\n', "\r"),
        plain.replace('\n', " # a note\r\n").replace(' ', "\t"),
        plain.replace('.', ","),
        plain.replace("f 1 2", "f 1 \\\n 2"),
        plain.replace("1 2 3 4", "-4 -3 -2 -1\nl 1 2 3\np 1\nf 1 2"),
        plain.replace("1 2 3 4", "1/1/1 2/2/2 3/3/3 4/4/4"),
        plain.replace("1 2 3 4", "1/-9/-6148914691236517205 2/0/0 3/x +4\nvt 1\nvn 0 0 1"),
        plain.replace("v 1.5 0 0", "v 1.5 0 0 2").replace('f', "fo"),
        plain.replace("v 1.5 2 0", "v 1.5, 2, 0"),
        format!("f 1 2 3 4\n{}", plain.replace("f 1 2 3 4", "")),
    ];
    let windows_1252 = [b"# caf\xe9\n", plain.as_bytes()].concat();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, windows_1252]) {
        let scene = load_text("a.obj", &bytes).unwrap();
        let model = scene.model(scene.prop(scene.props().next().unwrap()).model);
        assert_eq!(
            (model.triangles(), model.area(), scene.bounds()),
            (2, 3.0, Some([[0.0; 3], [1.5, 0.0, 2.0]])),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_concave_polygon_keeps_its_outline_and_its_front() {
    let scene = load_text("l.obj", "v 1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nf 1 2 3 4 5 6")
        .unwrap();
    assert_eq!(quadrants(scene), [0xcc_cc_cc, 0, 0xcc_cc_cc, 0xcc_cc_cc]);
}

#[test]
fn normals_are_kept_where_given_and_worked_out_where_missing_or_broken() {
    let text = format!("{CORNERS}vn 0.8 0 0.6\nvn nan 0 0\nvn 0 0 0\ns off\nf 1//1 2//1 3//1\nf 1//2 3//3 4");
    let frame = front_view(load_text("a.obj", text).unwrap(), 0.0);
    assert!((facing(&frame, 100, 70) - 0.6).abs() < 0.02 && (facing(&frame, 60, 30) - 1.0).abs() < 0.02);
}

#[test]
fn a_ridge_is_sharp_unless_its_faces_share_a_smoothing_group() {
    let ridge = "v -1 -1 -1\nv 0 -1 0\nv 1 -1 -1\nv -1 1 -1\nv 0 1 0\nv 1 1 -1\n";
    for (first, second, at_the_ridge) in [
        ("", "", 0.97),
        ("s 1", "", 0.97),
        ("s off", "", 0.71),
        ("s 1", "s 2", 0.71),
        ("g left\nusemtl a", "o right\nusemtl b", 0.97),
    ] {
        let frame = front_view(
            load_text("a.obj", format!("{ridge}{first}\nf 1 2 5 4\n{second}\nf 2 3 6 5")).unwrap(),
            0.0,
        );
        assert!(
            (facing(&frame, 80, 48) - at_the_ridge).abs() < 0.05,
            "`{first}` `{second}`: {}",
            facing(&frame, 80, 48)
        );
    }
}

#[test]
fn colours_come_from_kd_however_it_is_written() {
    for (mtl, colour) in [
        ("Kd 1 0 0", 0xff_00_00),
        ("kd 0,2", 0x33_33_33),
        ("Ns junk\nKd 0 1 0 # green\nmap_Kd", 0x00_ff_00),
        ("Ka 1 0 0", 0xff_ff_ff),
    ] {
        let scene = with_material(
            "usemtl Material #1\nmtllib paint box.MTL",
            &format!("\u{feff}newmtl Material #1\n{mtl}\nnewmtl Material #2\nKd 0 0 1"),
        );
        assert_eq!(quadrants(scene), [colour; 4], "{mtl}");
    }
}

#[test]
fn a_picture_is_found_however_it_is_named() {
    for map in [
        "map_Kd Maps/old wall.png",
        "MAP_KD maps\\OLD WALL.PNG",
        "map_Kd -s 1 1 1 -clamp off -bm 2 \"C:\\Users\\x\\Maps\\old wall.png\"",
    ] {
        assert_eq!(
            quadrants(with_material("mtllib Paint Box.mtl\nusemtl a", &format!("newmtl a\n{map}"))),
            QUADRANTS,
            "{map}"
        );
    }
}

#[test]
fn a_picture_is_tinted_shifted_and_cut_out() {
    let view =
        |rest: &str| quadrants(with_material("mtllib Paint Box.mtl\nusemtl a", &format!("newmtl a\n{rest}")));
    assert_eq!(view("Kd 1 0 1\nmap_Kd Maps/old wall.png"), [0xff_00_00, 0, 0x00_00_ff, 0xff_00_ff]);
    assert_eq!(view("map_Kd -o 0.5 0 Maps/old wall.png"), [1, 0, 3, 2].map(|quadrant| QUADRANTS[quadrant]));
    assert_eq!(view("map_Kd Maps/old wall.png\nmap_d mask.png"), [0, QUADRANTS[1], 0, QUADRANTS[3]]);
}

#[test]
fn a_file_from_blender_has_linear_colours_and_pictures_that_replace_them() {
    let view = |rest: &str| {
        quadrants(with_material(
            "mtllib Paint Box.mtl\nusemtl a",
            &format!("# Blender 4.2.0 MTL File: 'a.blend'\nnewmtl a\n{rest}"),
        ))
    };
    assert_eq!(view("Kd 0.527115 0.033105 1"), [0xc0_33_ff; 4]);
    assert_eq!(view("Kd 0.8 0.1 0.8\nmap_Kd Maps/old wall.png"), QUADRANTS);
    assert_eq!(view("Kd 0.215861 0 0\nmap_d mask.png"), [0, 0x80_00_00, 0, 0x80_00_00]);
}

#[test]
fn a_cut_out_has_a_separate_size_and_options() {
    let folder = Folder::new();
    image::RgbImage::from_pixel(1, 1, [0, 255, 0].into()).save(folder.path("green.png")).unwrap();
    folder.write_quadrants("four.png");
    let obj = folder.write("a.obj", format!("mtllib a.mtl\nusemtl a\n{CORNERS}{FACE}"));
    for (maps, expected) in [
        ("map_Kd green.png\nmap_d four.png", [0, 0xff_00, 0, 0xff_00]),
        ("map_Kd green.png\nmap_d -imfchan b four.png", [0, 0, 0xff_00, 0xff_00]),
        ("map_Kd four.png\nmap_d -o 0.5 0 -imfchan g four.png", [QUADRANTS[0], 0, QUADRANTS[2], 0]),
        ("map_Kd -s 0.5 0.5 four.png\nmap_d -imfchan r four.png", [QUADRANTS[2], 0, 0, QUADRANTS[2]]),
    ] {
        folder.write("a.mtl", format!("newmtl a\n{maps}"));
        assert_eq!(quadrants(load::scene(&obj).unwrap()), expected, "{maps}");
    }
}

#[test]
fn the_first_library_of_a_line_wins() {
    let folder = Folder::new();
    folder.write("blue.mtl", "newmtl a\nKd 0 0 1");
    folder.write("white.mtl", "newmtl a\nKd 1 1 1");
    let scene =
        load::scene(folder.write("a.obj", format!("mtllib blue.mtl white.mtl\nusemtl a\n{CORNERS}{FACE}")));
    assert_eq!(quadrants(scene.unwrap()), [0xff; 4]);
}

#[test]
fn a_face_that_takes_one_texel_of_a_large_palette_picture_gets_its_colour() {
    let folder = Folder::new();
    let colour = |x: u32, y: u32| [x * 8, y * 8, (x * 5 + y * 3) % 32 * 8].map(|channel| channel as u8);
    image::RgbImage::from_fn(32, 32, |x, y| colour(x, y).into()).save(folder.path("swatches.png")).unwrap();
    folder.write("a.mtl", "newmtl a\nmap_Kd swatches.png");
    let faces = "vt 0.921875 0.359375\nvt 0.109375 0.828125\nf 1/5 2/5 3/5\nf 1/6 3/6 4/6";
    let seen = quadrants(
        load::scene(folder.write("a.obj", format!("mtllib a.mtl\nusemtl a\n{CORNERS}{faces}"))).unwrap(),
    );
    assert_eq!(
        [seen[3], seen[0]].map(|pixel| pixel.to_be_bytes()[1..].to_vec()),
        [colour(29, 20), colour(3, 5)]
    );
}

#[test]
fn a_normal_that_points_into_its_face_is_replaced() {
    let frame = front_view(
        load_text("a.obj", format!("{CORNERS}vn 0.6 0 -0.8\nf 1//1 2//1 3//1 4//1")).unwrap(),
        0.0,
    );
    assert!((facing(&frame, 100, 70) - 1.0).abs() < 0.02);
}

#[test]
fn a_small_model_at_map_coordinates_keeps_its_shape_and_its_origin() {
    let folder = Folder::new();
    let far = "v 612344.99 0 -4800000\nv 612345.01 0 -4800000\nv 612345.01 0.02 -4800000\nv 612344.99 0.02 -4800000";
    let alone = load::scene(folder.write("far.obj", format!("{far}\nf 1 2 3 4"))).unwrap();
    assert_mentions(&alone.warnings()[0], &["far.obj", "moved by [-612345, -4800000"]);
    assert!(colour_at(&draw(&alone, &alone.start()), 80, 50) & 255 > 100);

    let text = "format = 1\n[[prop]]\nmodel = 'far.obj'\nat = [-612345, -4800000, 0]";
    let [low, high] = load::scene(folder.write("a.toml", text)).unwrap().bounds().unwrap();
    assert_eq!(
        [low, high].map(|corner| corner.map(|coordinate| (coordinate * 1000.0).round())),
        [[-10.0, 0.0, 0.0], [10.0, 0.0, 20.0]]
    );
}

#[test]
fn faces_with_and_without_vt_do_not_mix() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nmap_Kd a.png");
    folder.write_quadrants("a.png");
    // A missing `vt` is (0, 0), the bottom left; so is a missing v.
    for (first, colour) in [
        ("f 1 2 3", QUADRANTS[2]),
        ("f 2/2 2/2 2/2\nf 1/0 2/0 3/0", QUADRANTS[2]),
        ("vt 0.75\nf 1/5 2/5 3/5", QUADRANTS[3]),
    ] {
        let scene = load::scene(
            folder.write("a.obj", format!("mtllib a.mtl\nusemtl a\n{CORNERS}{first}\nf 1/1 3/3 4/4")),
        )
        .unwrap();
        let [top_left, _, _, bottom_right] = quadrants(scene);
        assert_eq!([top_left, bottom_right], [QUADRANTS[0], colour], "{first}");
    }
}

#[test]
fn vertex_colours_blend_and_may_be_on_some_vertices_only() {
    let text =
        "v -1 -1 0 1 0 0\nv 1 -1 0 0 0 1 1\nv 1 1 0 0 0 1\nv -1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3\nf 4 5 6";
    let frame = front_view(load_text("a.obj", text).unwrap(), 1.0);
    let [_, red, green, blue] = colour_at(&frame, 80, 85).to_be_bytes();
    assert!(red.abs_diff(127) < 16 && green < 8 && blue.abs_diff(127) < 16, "{red} {green} {blue}");
    assert!((facing(&frame, 60, 30) - 1.0).abs() < 0.04);
}

#[test]
fn what_is_missing_is_a_warning_and_what_is_wrong_is_an_error_with_its_line() {
    assert_mentions(&with_material("mtllib gone.mtl\nusemtl a", "").warnings()[0], &["a.obj", "gone.mtl"]);
    assert_mentions(
        &with_material("mtllib Paint Box.mtl\nusemtl a", "newmtl a\nmap_Kd gone.png").warnings()[0],
        &["Paint Box.mtl", "gone.png"],
    );
    assert_mentions(
        &load_text("a.obj", format!("{CORNERS}f 1 2 9")).unwrap_err(),
        &["a.obj", "line 9", "vertex `9`"],
    );
    assert_mentions(&load_text("a.obj", "\nv 0 inf 0").unwrap_err(), &["a.obj", "line 2", "`inf`"]);
    assert_mentions(&load_text("a.obj", "v 1 1 1\nf 1 1 1").unwrap_err(), &["a.obj", "any area"]);
    assert_mentions(
        &load_text("a.obj", format!("{CORNERS}\n# a note\nf 1/1 2/2 3/7")).unwrap().warnings()[0],
        &["a.obj", "line 11", "`vt` or `vn`"],
    );
    assert_mentions(
        &load_text("a.obj", format!("{CORNERS}vt 0,5\n\nsurf 0 1\n{FACE}")).unwrap().warnings()[0],
        &["a.obj", "line 11", "free-form"],
    );
    assert_mentions(&load_text("a.obj", "<html>").unwrap_err(), &["a.obj", "no faces"]);
}

/// It is long enough to be scanned on a second thread, in several chunks.
#[test]
fn a_large_file_keeps_its_normals_and_names_a_late_mistake() {
    let faces = "f 1//1 2//1 3//1\n".repeat(40_000) + "f 1//2 3//2 4//2\n";
    let text = format!("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvn 0 0 1\nvn 0.6 0 0.8\n{faces}");
    let frame = front_view(load_text("a.obj", &text).unwrap(), 0.0);
    let short = front_view(load_text("a.obj", text.replacen("f 1//1 2//1 3//1\n", "", 39_999)).unwrap(), 0.0);
    assert!(frame.pixels() == short.pixels());
    assert_mentions(&load_text("a.obj", text + "f 1 2 9").unwrap_err(), &["line 40008", "vertex `9`"]);
}

/// A large file is parsed in parts. Faces with no area fill the first part here, and do not show.
#[test]
fn the_seam_between_the_parts_of_a_large_file_does_not_show() {
    let ridge = "v -1 -1 -1\nv 0 -1 0\nv 1 -1 -1\nv -1 1 -1\nv 0 1 0\nv 1 1 -1\n";
    let coloured_ridge = ridge.replace("-1\n", "-1 1 0 0\n").replace(" 0\n", " 0 0 0 1\n");
    let filler = "f 1 1 1\n".repeat(20_000);
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nmap_Kd a.png");
    folder.write_quadrants("a.png");
    let picture = |text: String| front_view(load::scene(folder.write("a.obj", text)).unwrap(), 0.0);

    for (vertices, first, second) in [
        (ridge, "f 1 2 5 4", "f 2 3 6 5"),
        (ridge, "f 1 2 5\nf 1 5 4", "f -5 -4 -1 -2"),
        (&coloured_ridge, "f 1 2 5 4", "f 2 3 6\nf 2 6 5"),
        (ridge, "f 1 2 5 4", "vn 0.6 0 0.8\nf 2//1 3//1 6//1 5//1"),
        (ridge, "vn 0 0 1\nf 1//1 2//1 5//1", "vn 0.6 0 0.8\nf 2//2 3//2 6//1"),
        (ridge, "f 1//1 2//1 5//1 4//1", "vn -0.6 0 0.8\nf 2 3 6 5"),
        (ridge, "f 1 2 5 7", "v -1 0.5 -1\nf 2 3 6 5"),
        (ridge, "f 1 2 5 4", "mtllib a.mtl\nusemtl a\nvt 0 0\nvt 1 0\nvt 1 1\nf 2/1 3/2 6/3"),
        (ridge, "vt 0 1\nf 1/1 2/1 5/1", "mtllib a.mtl\nusemtl a\nvt 1 0\nvt 1 1\nf 2/1 3/2 6/3"),
    ] {
        let whole = picture(format!("{vertices}{first}\n{second}"));
        let in_parts = picture(format!("{vertices}{first}\n{filler}{second}"));
        assert!(whole.pixels() == in_parts.pixels(), "`{first}`, `{second}`");
    }
}

#[test]
fn mutated_meshes_never_panic() {
    let text =
        format!("{CORNERS}v 0 0 1 1 0 0\nvn 0 0 1\ns 1\nf 1/1/1 2/2/1 5 3/3/1 4/4/1\ns off\nf -1 -2 -3\n");
    survives_mutation("a.obj", text.as_bytes(), 1500, |path| load::scene(path));
}
