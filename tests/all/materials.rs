//! How the materials of models look: vertex colours, emission, alpha, glass, metal and wrap modes.
//!
//! Every picture is drawn by both the plain and the tuned kernels, which must agree.

use finesine::load::{self, Bundle};
use finesine::{Camera, Frame, Kernels, Renderer, Scene};
use serde_json::{Value, json};

use crate::support::{assert_mentions, colour_at, draw, survives_mutation};
use crate::voxel_files::{self, attributes, chunk, integers};

type Rgb = [u8; 3];
type Rgba = [u8; 4];

const BLACK: Rgb = [0; 3];
const WHITE: Rgb = [255; 3];
const RED: Rgb = [255, 0, 0];
const GREEN: Rgb = [0, 255, 0];
const BLUE: Rgb = [0, 0, 255];

/// The ambient light. The sun is off.
const FULL_LIGHT: f32 = 1.0;
const DARKNESS: f32 = 0.0;

/// A square that fills columns 40 to 120 of the frame, if its `z` is 0.
#[derive(Clone, Copy)]
struct Square {
    material: usize,
    /// How far it is moved towards the camera.
    z: f32,
    /// The first texture coordinate at its left and right edges.
    u: [f32; 2],
    /// The vertex colours at those edges, in linear light.
    colours: [[f32; 4]; 2],
}

const SQUARE: Square = Square { material: 0, z: 0.0, u: [0.0, 1.0], colours: [[1.0; 4]; 2] };
/// A square of material 1, just behind the first.
const BACKDROP: Square = Square { material: 1, z: -0.01, ..SQUARE };

/// A glTF of some squares. Texture `n` has the picture `n.png`, and sampler 0.
fn document(materials: Value, squares: &[Square]) -> Value {
    let mut numbers = Vec::new();
    let mut accessors = Vec::new();
    let mut primitives = Vec::new();
    for square in squares {
        let start = 4 * numbers.len();
        for (side, y) in [(0, -2.0), (1, -2.0), (0, 2.0), (1, 2.0)] {
            numbers.extend([[-2.0, 2.0][side], y, square.z, square.u[side], 0.5]);
            numbers.extend(square.colours[side]);
        }
        let first = accessors.len();
        for (offset, shape) in [(0, "VEC3"), (12, "VEC2"), (20, "VEC4")] {
            accessors.push(json!({ "bufferView": 0, "byteOffset": start + offset, "componentType": 5126, "count": 4, "type": shape }));
        }
        let attributes = json!({ "POSITION": first, "TEXCOORD_0": first + 1, "COLOR_0": first + 2 });
        primitives.push(json!({ "attributes": attributes, "mode": 5, "material": square.material }));
    }

    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "materials": materials,
        "textures": [{ "source": 0, "sampler": 0 }, { "source": 1, "sampler": 0 }],
        "samplers": [{}],
        "images": [{ "uri": "0.png" }, { "uri": "1.png" }],
        "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len(), "byteStride": 36 }],
        "buffers": [{ "byteLength": bytes.len(), "uri": data_uri(&bytes) }],
    })
}

fn data_uri(bytes: &[u8]) -> String {
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    format!("data:,{escaped}")
}

/// A picture of one row.
fn png(row: &[Rgba]) -> Vec<u8> {
    let picture = image::RgbaImage::from_fn(row.len() as u32, 1, |x, _| row[x as usize].into());
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn opaque([red, green, blue]: Rgb) -> Rgba {
    [red, green, blue, 255]
}

fn scene_of(document: &Value, pictures: &[&[Rgba]]) -> Scene {
    let mut bundle = Bundle::new().with("a.gltf", document.to_string().into_bytes());
    for (index, row) in pictures.iter().enumerate() {
        bundle = bundle.with(format!("{index}.png").as_str(), png(row));
    }
    bundle.scene("a.gltf").unwrap()
}

fn plain_colour(factor: [f32; 4]) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorFactor": factor } })
}

fn with_picture(alpha_mode: &str) -> Value {
    json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "alphaMode": alpha_mode })
}

/// Checks the colours in the middles of some equal bands of the square, from left to right.
#[track_caller]
fn assert_shows(scene: &mut Scene, ambient: f32, bands: &[Rgb]) {
    scene.set_sun([0.0; 3]);
    scene.set_ambient(ambient);
    scene.set_background(BLACK);
    let camera = Camera::new([0.0, -4.0, 0.0], 90.0);
    let frame = draw(scene, &camera);

    let mut plain = Frame::new(160, 100).unwrap();
    let mut renderer = Renderer::new();
    renderer.set_kernels(Kernels::Plain);
    renderer.render(scene, &camera, &mut plain);
    assert!(frame.pixels() == plain.pixels(), "the plain and the tuned kernels differ");

    for (band, expected) in bands.iter().enumerate() {
        let x = 40 + (80 * band + 40) / bands.len();
        let [_, seen @ ..] = colour_at(&frame, x, 47).to_be_bytes();
        let is_near = seen.iter().zip(expected).all(|(seen, &expected)| seen.abs_diff(expected) <= 6);
        assert!(is_near, "band {band} is {seen:?}, not {expected:?}");
    }
}

const RED_TO_BLUE: Square = Square { colours: [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]], ..SQUARE };
const FADING_IN: Square = Square { colours: [[1.0, 1.0, 1.0, 0.0], [1.0; 4]], ..SQUARE };

#[test]
fn vertex_colours_are_interpolated_and_multiply_the_picture_and_the_light() {
    let mut scene = scene_of(&document(json!([{}]), &[RED_TO_BLUE]), &[]);
    assert_shows(&mut scene, FULL_LIGHT, &[[191, 0, 64], [64, 0, 191]]);
    assert_shows(&mut scene, 0.5, &[[96, 0, 32], [32, 0, 96]]);

    let picture = [[255, 255, 0], [128, 255, 128]].map(opaque);
    let mut scene = scene_of(&document(json!([with_picture("OPAQUE")]), &[RED_TO_BLUE]), &[&picture]);
    assert_shows(&mut scene, FULL_LIGHT, &[[191, 0, 0], [32, 0, 96]]);
    assert!(scene.warnings().is_empty());
}

#[test]
fn vertex_alpha_is_blended_tested_or_ignored() {
    let scene_in = |mode: &str, picture: &[Rgba]| {
        let materials = json!([with_picture(mode), plain_colour([1.0, 0.0, 0.0, 1.0])]);
        scene_of(&document(materials, &[FADING_IN, BACKDROP]), &[picture])
    };
    let blue = [opaque(BLUE)];
    assert_shows(&mut scene_in("BLEND", &blue), FULL_LIGHT, &[[191, 0, 64], [64, 0, 191]]);
    assert_shows(&mut scene_in("MASK", &blue), FULL_LIGHT, &[RED, RED, BLUE, BLUE]);
    assert_shows(&mut scene_in("OPAQUE", &blue), FULL_LIGHT, &[BLUE, BLUE]);

    // It is the product with the picture's alpha that counts.
    let thin_blue = [[0, 0, 255, 170]];
    assert_shows(&mut scene_in("BLEND", &thin_blue), FULL_LIGHT, &[[212, 0, 43], [127, 0, 128]]);
    assert_shows(&mut scene_in("MASK", &thin_blue), FULL_LIGHT, &[RED, RED, RED, BLUE]);
}

#[test]
fn each_material_with_vertex_colours_keeps_its_sides() {
    let squares = [Square { z: 0.01, ..RED_TO_BLUE }, Square { material: 1, ..RED_TO_BLUE }];
    let mut turned = document(
        json!([{}, { "doubleSided": true, "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 1] } }]),
        &squares,
    );
    turned["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
    assert_shows(&mut scene_of(&turned, &[]), FULL_LIGHT, &[[0, 0, 191], [0, 0, 64]]);
    turned["materials"][1]["doubleSided"] = json!(false);
    assert_shows(&mut scene_of(&turned, &[]), FULL_LIGHT, &[BLACK, BLACK]);
}

#[test]
fn emission_keeps_its_colour_in_the_dark_and_adds_to_the_base_colour() {
    let mut material = plain_colour([0.0, 0.0, 1.0, 1.0]);
    material["emissiveFactor"] = json!([0.054, 0, 0]);
    material["extensions"] = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 4 } });
    let mut scene = scene_of(&document(json!([material]), &[SQUARE]), &[]);
    assert_shows(&mut scene, DARKNESS, &[[128, 0, 0]]);
    assert_shows(&mut scene, FULL_LIGHT, &[[128, 0, 255]]);

    let mut material = with_picture("OPAQUE");
    material["emissiveFactor"] = json!([0, 1, 0]);
    let base = [WHITE, BLUE].map(opaque);
    let mut scene = scene_of(&document(json!([material]), &[SQUARE]), &[&base]);
    assert_shows(&mut scene, DARKNESS, &[GREEN, GREEN]);
    assert_shows(&mut scene, FULL_LIGHT, &[WHITE, [0, 255, 255]]);
}

#[test]
fn an_emissive_picture_may_have_another_size_than_the_base_picture() {
    let mut material = with_picture("OPAQUE");
    material["emissiveFactor"] = json!([1, 1, 0]);
    material["emissiveTexture"] = json!({ "index": 1 });
    let base = [WHITE, BLUE].map(opaque);
    let emissive = [RED, GREEN, BLACK, WHITE].map(opaque);
    let mut scene = scene_of(&document(json!([material]), &[SQUARE]), &[&base, &emissive]);
    assert_shows(&mut scene, DARKNESS, &[RED, GREEN, BLACK, [255, 255, 0]]);
    assert_shows(&mut scene, FULL_LIGHT, &[WHITE, WHITE, BLUE, WHITE]);

    // With its picture missing, the factor must not light up the whole surface.
    let mut scene = scene_of(&document(json!([material]), &[SQUARE]), &[&base]);
    assert_mentions(&scene.warnings()[0], &["a.gltf", "image 1"]);
    assert_shows(&mut scene, FULL_LIGHT, &[WHITE, BLUE]);
}

#[test]
fn an_unlit_material_shows_its_vertex_colours_in_the_dark_and_has_no_emission() {
    let material = json!({ "emissiveFactor": [0, 1, 0], "extensions": { "KHR_materials_unlit": {} } });
    let scene_with = |square| scene_of(&document(json!([material]), &[square]), &[]);
    assert_shows(&mut scene_with(SQUARE), DARKNESS, &[WHITE]);
    assert_shows(&mut scene_with(RED_TO_BLUE), DARKNESS, &[[191, 0, 64], [64, 0, 191]]);
}

#[test]
fn a_blended_picture_has_soft_alpha_and_its_solid_parts_show_through_the_rest() {
    let picture = [[0, 0, 255, 0], [0, 0, 255, 51], [0, 0, 255, 153], opaque(GREEN)];
    let materials = json!([with_picture("BLEND"), plain_colour([1.0, 0.0, 0.0, 1.0])]);
    let mut scene = scene_of(&document(materials.clone(), &[SQUARE, BACKDROP]), &[&picture]);
    assert_shows(&mut scene, FULL_LIGHT, &[RED, [204, 0, 51], [102, 0, 153], GREEN]);

    let solid_behind = Square { material: 0, u: [0.8, 0.9], ..BACKDROP };
    let mut scene = scene_of(&document(materials, &[SQUARE, solid_behind]), &[&picture]);
    assert_shows(&mut scene, FULL_LIGHT, &[GREEN, [0, 204, 51], [0, 102, 153], GREEN]);
}

#[test]
fn transmission_shows_what_is_behind_except_through_metal() {
    let scene_with = |transmission: Value, metal: Value| {
        let glass = json!({ "pbrMetallicRoughness": metal, "extensions": { "KHR_materials_transmission": transmission } });
        let materials = json!([glass, plain_colour([1.0, 0.0, 0.0, 1.0])]);
        scene_of(&document(materials, &[SQUARE, BACKDROP]), &[&[RED, BLUE].map(opaque)])
    };
    let through_glass = [255, 51, 51];
    let clear = json!({ "transmissionFactor": 1 });
    let half_clear = json!({ "transmissionFactor": 1, "transmissionTexture": { "index": 0 } });
    let no_metal = json!({ "metallicFactor": 0 });
    let half_metal = json!({ "metallicRoughnessTexture": { "index": 0 } });
    assert_shows(&mut scene_with(clear.clone(), no_metal.clone()), FULL_LIGHT, &[through_glass]);
    assert_shows(&mut scene_with(half_clear, no_metal), FULL_LIGHT, &[through_glass, WHITE]);
    assert_shows(&mut scene_with(clear.clone(), half_metal), FULL_LIGHT, &[through_glass, WHITE]);
    assert_shows(&mut scene_with(clear, json!({})), FULL_LIGHT, &[WHITE]);
}

#[test]
fn a_specular_colour_shows_only_where_there_is_hardly_any_diffuse() {
    let scene_with = |extension: Value| {
        let materials = json!([{ "extensions": { "KHR_materials_pbrSpecularGlossiness": extension } }]);
        let diffuse = [BLACK, BLUE].map(opaque);
        scene_of(&document(materials, &[SQUARE]), &[&diffuse, &[[255, 255, 0, 9]; 2]])
    };
    let gold = [255, 255, 0];
    assert_shows(
        &mut scene_with(json!({ "diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 1, 0] })),
        FULL_LIGHT,
        &[gold],
    );
    assert_shows(&mut scene_with(json!({ "diffuseFactor": [1, 0, 0, 1] })), FULL_LIGHT, &[RED]);
    let glossy = json!({ "diffuseTexture": { "index": 0 }, "specularFactor": [0.5, 0.5, 0.5] });
    assert_shows(&mut scene_with(glossy), FULL_LIGHT, &[BLACK, BLUE]);
    let partly_metal =
        json!({ "diffuseTexture": { "index": 0 }, "specularGlossinessTexture": { "index": 1 } });
    assert_shows(&mut scene_with(partly_metal), FULL_LIGHT, &[gold, BLUE]);
}

#[test]
fn a_picture_repeats_mirrors_or_clamps_on_both_sides_and_along_both_axes() {
    let modes = [
        (10_497, [RED, BLUE, RED, BLUE, RED, BLUE, RED, BLUE]),
        (33_648, [BLUE, RED, RED, BLUE, BLUE, RED, RED, BLUE]),
        (33_071, [RED, RED, RED, BLUE, BLUE, BLUE, BLUE, BLUE]),
    ];
    for (code, bands) in modes {
        let mut across = document(json!([with_picture("OPAQUE")]), &[Square { u: [-1.0, 3.0], ..SQUARE }]);
        across["samplers"][0] = json!({ "wrapS": code });
        assert_shows(&mut scene_of(&across, &[&[RED, BLUE].map(opaque)]), FULL_LIGHT, &bands);

        // The same coordinates, turned so that they run down a picture of one column.
        let mut down = across;
        let mut bytes = std::io::Cursor::new(Vec::new());
        let column = image::RgbImage::from_fn(1, 2, |_, y| [RED, BLUE][y as usize].into());
        column.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        down["images"][0]["uri"] = data_uri(bytes.get_ref()).into();
        down["samplers"][0] = json!({ "wrapT": code });
        down["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({ "KHR_texture_transform": { "rotation": -std::f32::consts::FRAC_PI_2 } });
        assert_shows(&mut scene_of(&down, &[]), FULL_LIGHT, &bands);
    }
}

#[test]
fn what_changes_the_colour_and_is_not_drawn_is_in_one_warning() {
    let mut material = with_picture("OPAQUE");
    material["normalTexture"] = json!({ "index": 1 });
    material["extensions"] = json!({ "KHR_materials_clearcoat": { "clearcoatFactor": 1 } });
    let unused = json!({ "extensions": { "KHR_materials_iridescence": {} } });
    let warnings_of = |material: &Value| {
        let mut scene =
            scene_of(&document(json!([material, unused]), &[SQUARE]), &[&[opaque(RED)], &[opaque(GREEN)]]);
        assert_shows(&mut scene, FULL_LIGHT, &[RED]);
        scene.warnings().to_vec()
    };
    assert!(warnings_of(&material).is_empty());

    material["emissiveFactor"] = json!([1, 1, 1]);
    material["emissiveTexture"] = json!({ "index": 1, "texCoord": 1 });
    material["extensions"]["KHR_materials_sheen"] = json!({ "sheenColorFactor": [0, 0, 1] });
    let warnings = warnings_of(&material);
    assert_eq!(warnings.len(), 1);
    assert_mentions(&warnings[0], &["a.gltf", "left out", "other texture coordinates", "sheen"]);
}

#[test]
fn damaged_materials_never_panic() {
    let mut material = with_picture("MASK");
    material["emissiveFactor"] = json!([1.5, 0.25, 0]);
    material["emissiveTexture"] = json!({ "index": 1 });
    material["extensions"] = json!({ "KHR_materials_emissive_strength": { "emissiveStrength": 1e30 } });
    let glass = json!({
        "alphaMode": "BLEND",
        "pbrMetallicRoughness": { "metallicFactor": 0.25 },
        "extensions": {
            "KHR_materials_transmission": { "transmissionFactor": 0.75, "transmissionTexture": { "index": 0 } },
            "KHR_materials_pbrSpecularGlossiness": { "specularFactor": [1, 0.5, 0], "specularGlossinessTexture": { "index": 1 } },
        },
    });
    let mut document =
        document(json!([material, glass]), &[Square { u: [-9.0, 9.0], ..FADING_IN }, BACKDROP]);
    document["samplers"][0] = json!({ "wrapS": 33_648, "wrapT": 33_071 });
    document["images"] = json!([{ "uri": data_uri(&png(&[[9, 99, 9, 99]; 3])) }, { "uri": data_uri(&png(&[opaque(RED); 2])) }]);
    survives_mutation("a.gltf", document.to_string().as_bytes(), 1000, |path| load::scene(path));
}

const OBJ_SQUARE: &str = "mtllib a.mtl\nusemtl paint\nv -2 -2 0 1 0 0\nv 2 -2 0 0 0 1\nv 2 2 0 0 0 1\nv -2 2 0 1 0 0\n\
    vt 0 0.5\nvt 1 0.5\nf 1/1 2/2 3/2 4/1";

fn obj_with(material: &str) -> Scene {
    let bundle = Bundle::new()
        .with("a.obj", OBJ_SQUARE.as_bytes())
        .with("a.mtl", format!("newmtl paint\n{material}").into_bytes())
        .with("green.png", png(&[[0, 255, 0, 51], [0, 255, 0, 204]]));
    bundle.scene("a.obj").unwrap()
}

#[test]
fn an_objs_vertex_colours_multiply_its_colour_and_keep_its_opacity() {
    assert_shows(&mut obj_with("Kd 1 1 0.5"), FULL_LIGHT, &[[191, 0, 32], [64, 0, 96]]);
    assert_shows(&mut obj_with("Kd 1 1 1\nd 0.5"), FULL_LIGHT, &[[96, 0, 32], [32, 0, 96]]);
}

#[test]
fn an_objs_map_d_is_soft_and_its_map_kd_only_cuts_holes() {
    assert_shows(&mut obj_with("map_Kd green.png\nmap_d green.png"), FULL_LIGHT, &[[0, 51, 0], [0, 204, 0]]);
    assert_shows(&mut obj_with("map_Kd green.png"), FULL_LIGHT, &[BLACK, GREEN]);
}

#[test]
fn magicavoxels_emissive_voxels_glow() {
    let voxels: Vec<u8> = (0..4).flat_map(|x| [x, 0, 0, x + 1]).collect();
    let material = |number, keys: &[[&str; 2]]| chunk("MATL", &[&integers(&[number]), &attributes(keys)]);
    let bytes = voxel_files::file(&[
        chunk("SIZE", &[&integers(&[4, 1, 1])]),
        chunk("XYZI", &[&integers(&[4]), &voxels]),
        chunk("RGBA", &[&opaque(RED).repeat(256)]),
        material(1, &[["_type", "_emit"], ["_emit", "0.5"], ["_flux", "2"]]),
        material(2, &[["_type", "_emit"], ["_weight", "0.216"]]),
        material(3, &[["_type", "_diffuse"], ["_emit", "1"]]),
    ]);
    let mut scene = Bundle::new().with("a.vox", bytes).scene("a.vox").unwrap();
    assert_shows(&mut scene, DARKNESS, &[RED, [128, 0, 0], BLACK, BLACK]);
}
