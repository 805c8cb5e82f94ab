//! Quake II's models and their animations.

use finesine::load::{self, Bundle};
use finesine::{Camera, Scene, play};

use crate::support::{Folder, assert_mentions, colour_at, draw, survives_mutation};

/// One triangle that faces +X. Each frame has it at the x that follows its name.
pub fn md2(frames: &[(&str, f32)]) -> Vec<u8> {
    md2_with_skins(frames, &["models/monsters/imp/Skin.pcx"])
}

pub fn md2_with_skins(frames: &[(&str, f32)], skins: &[&str]) -> Vec<u8> {
    let skin_count = skins.len() as i32;
    let frame_count = frames.len() as i32;
    let skins_start = 68;
    let uvs_start = skins_start + 64 * skin_count;
    let triangles_start = uvs_start + 4;
    let frames_start = triangles_start + 12;
    let counts = [8, 2, 2, 52, skin_count, 3, 1, 1, 0, frame_count];
    let starts = [skins_start, uvs_start, triangles_start, frames_start, 0, 0];

    let mut bytes = b"IDP2".to_vec();
    bytes.extend(counts.map(i32::to_le_bytes).concat());
    bytes.extend(starts.map(i32::to_le_bytes).concat());
    for skin in skins {
        bytes.extend(format!("{skin:\0<64}").bytes());
    }
    let uv = [0; 4];
    let triangle = [0, 0, 1, 0, 2, 0, 0, 0, 0, 0, 0, 0];
    bytes.extend(uv);
    bytes.extend(triangle);

    for &(name, x) in frames {
        let scale_and_offset = [1.0, 1.0, 1.0, x, -10.0, -10.0];
        let vertices = [0, 0, 0, 0, 0, 0, 40, 0, 0, 40, 0, 0];
        bytes.extend(scale_and_offset.map(f32::to_le_bytes).concat());
        bytes.extend(format!("{name:\0<16}").bytes());
        bytes.extend(vertices);
    }
    bytes
}

fn green_pcx() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = pcx::WriterPaletted::new(&mut bytes, (2, 2), (72, 72)).unwrap();
    for _ in 0..2 {
        writer.write_row(&[1, 1]).unwrap();
    }
    writer.write_palette(&[0, 0, 0, 0, 255, 0]).unwrap();
    bytes
}

fn imp() -> Bundle {
    let frames = [
        ("stand01", 0.0),
        ("stand02", 8.0),
        ("run1", 20.0),
        ("run2", 30.0),
        ("pain101", 0.0),
        ("pain201", 0.0),
    ];
    Bundle::new().with("imp/tris.md2", md2(&frames)).with("imp/skin.pcx", green_pcx())
}

/// Where the triangle is, by the picture and by a ray.
fn place(scene: &Scene) -> f32 {
    let by_ray = 100.0 - scene.cast([100.0, 0.0, 0.0], [-1.0, 0.0, 0.0]).unwrap().distance;
    let frame = draw(scene, &Camera::new([100.0, 0.0, 0.0], 180.0));
    assert!((100.0 - frame.depth(80, 50).unwrap() - by_ray).abs() < 0.01);
    assert!(matches!(colour_at(&frame, 80, 50).to_be_bytes(), [_, 0..16, 64..=255, 0..16]));
    by_ray.round()
}

#[test]
fn frames_are_grouped_by_name_and_blended_in_a_loop() {
    let model = imp().model("imp/tris.md2").unwrap();
    assert_eq!(
        model.animations().collect::<Vec<_>>(),
        [("stand", 0..2), ("run", 2..4), ("pain1", 4..5), ("pain2", 5..6)]
    );
    let mut scene = imp().scene("imp/tris.md2").unwrap();
    let id = scene.props().next().unwrap();
    let run = model.animation("RUN").unwrap();
    let mut place_after = |elapsed| {
        scene.set_prop(id, scene.prop(id).animated(run.clone(), elapsed));
        place(&scene)
    };
    assert_eq!(
        [0.0, 0.3, 1.0, 1.8, 2.1, -0.5, f64::NAN].map(&mut place_after),
        [20.0, 23.0, 30.0, 22.0, 21.0, 25.0, 20.0]
    );
}

#[test]
fn a_scene_or_an_option_picks_the_animation() {
    let scene = |keys: &str| {
        let text = format!("format = 1\n[[prop]]\nmodel = 'imp/tris.md2'\nat = [0, 0, 0]\n{keys}");
        imp().with("a.toml", text.into_bytes()).scene("a.toml")
    };
    let lone = load::Options::new().animation("run").scene_from(&imp(), &["imp/tris.md2"]);
    for (scene, expected) in [(scene(""), 4.0), (scene("animation = 'run'\nfps = 4"), 22.0), (lone, 25.0)] {
        let mut scene = scene.unwrap();
        play::advance(&mut scene, 0.05, None);
        assert_eq!(place(&scene), expected);
    }
    assert_mentions(
        &scene("animation = 'fly'").unwrap_err().to_string(),
        &["a.toml", "no animation `fly`", "stand, run"],
    );
}

#[test]
fn damage_is_named_and_never_a_panic() {
    let bytes = md2(&[("a1", 0.0), ("a2", 1.0)]);
    let cut = Bundle::new().with("a.md2", bytes[..bytes.len() - 1].to_vec());
    assert_mentions(&cut.model("a.md2").unwrap_err().to_string(), &["a.md2", "frame 1", "cut short"]);
    assert_mentions(
        &Bundle::new().with("a.md2", bytes.clone()).scene("a.md2").unwrap().warnings()[0],
        &["Skin.pcx", "missing"],
    );
    survives_mutation("a.md2", &bytes, 1000, |path| load::scene(path));
    survives_mutation("a.pcx", &green_pcx(), 1500, |path| load::picture(path).map(|_| Scene::new()));
}

#[test]
fn leading_zeros_and_a_count_past_99_stay_in_one_animation() {
    let names =
        ["run001", "run002", "walk_099", "walk_100", "walk_101", "death101", "death102", "death201", "idle"];
    let frames = names.map(|name| (name, 0.0));
    let model = Bundle::new().with("a.md2", md2(&frames)).model("a.md2").unwrap();
    let expected = [("run", 0..2), ("walk", 2..5), ("death1", 5..7), ("death2", 7..8), ("idle", 8..9)];
    assert_eq!(model.animations().collect::<Vec<_>>(), expected);
}

#[test]
fn a_skin_is_found_beside_the_model_if_it_has_the_right_name_and_size() {
    let finds = |model: &str, picture: &str, size: u32| {
        let folder = Folder::new();
        image::RgbImage::from_pixel(size, size, [0, 255, 0].into()).save(folder.path(picture)).unwrap();
        let scene = load::scene(folder.write(model, md2_with_skins(&[("a1", 0.0)], &[]))).unwrap();
        let is_input = scene.files().any(|path| path.ends_with(picture));
        assert_eq!(is_input, scene.warnings().is_empty());
        is_input
    };
    assert!(finds("ogre.md2", "Ogre_red.bmp", 2) && finds("tris.md2", "ranger.png", 2));
    assert!(!finds("ogre.md2", "ogre-shot.png", 8) && !finds("ogre.md2", "ranger.png", 2));
    assert!(!finds("tris.md2", "ranger_i.png", 2) && !finds("tris.md2", "weapon.png", 2));
}

#[test]
fn a_skin_can_be_given() {
    let text = "format = 1\n[[prop]]\nmodel = 'a.md2'\nat = [0, 0, 0]\nskin = 'art/moss.pcx'";
    let bundle = Bundle::new().with("a.md2", md2(&[("a1", 5.0)])).with("art/moss.pcx", green_pcx());
    let bundle = bundle.with("a.toml", text.as_bytes());
    let wearing = |skin| load::Options::new().skin(skin).scene_from(&bundle, &["a.md2"]);
    for scene in [bundle.scene("a.toml"), wearing("art/moss.pcx")] {
        assert_eq!(place(&scene.unwrap()), 5.0);
    }
    assert_mentions(&wearing("lost.pcx").unwrap_err().to_string(), &["lost.pcx"]);
}
