//! glTF and GLB, and the two-sided and translucent materials that any mesh can have.

use finesine::load::{self, Bundle};
use finesine::{Camera, Frame, Kernels, Prop, Renderer, Scene};
use serde_json::{Value, json};

use crate::support::{Folder, assert_mentions, colour_at, draw, survives_mutation};
use crate::voxel_files::{self, attributes, chunk, integers};

/// The positions, texture coordinates and colours of a square from -1 to 1 that faces +Z, and its indices.
pub fn buffer() -> Vec<u8> {
    let positions =
        [-1f32, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0].map(f32::to_le_bytes).concat();
    let uvs = vec![0, 255, 255, 255, 0, 0, 255, 0];
    let colours = [0, 0, 255, 255].repeat(4);
    let padded_indices = vec![0, 1, 2, 2, 1, 3, 0, 0];
    [positions, uvs, colours, padded_indices].concat()
}

pub fn square() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }, { "name": "empty" }],
        "nodes": [{ "children": [1] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 3, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }, {}],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "my%20art/quadrants.png" }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
            { "bufferView": 0, "byteOffset": 48, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC2" },
            { "bufferView": 0, "byteOffset": 56, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" },
            { "bufferView": 0, "byteOffset": 72, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 80 }],
        "buffers": [{ "byteLength": 80 }],
    })
}

pub fn glb(json: &Value) -> Vec<u8> {
    let size = |size: usize| (size as u32).to_le_bytes();
    let chunk = |name: &[u8], data: &[u8]| [&size(data.len()), name, data].concat();
    let chunks = [chunk(b"JSON", json.to_string().as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF", &size(2), &size(12 + chunks.len()), &chunks[..]].concat()
}

pub fn lit(mut scene: Scene) -> Scene {
    scene.set_ambient(1.0);
    scene.set_background([0; 3]);
    scene
}

pub fn changed(change: impl FnOnce(&mut Value)) -> Result<Scene, String> {
    let folder = Folder::new();
    let mut json = square();
    folder.write_quadrants("my art/quadrants.png");
    change(&mut json);
    load::scene(folder.write("a.glb", glb(&json))).map(lit).map_err(|error| error.to_string())
}

/// The colours of the square's quarters, to the nearest 51 in each channel, from in front or from behind.
pub fn quarters(scene: &Scene, is_front: bool) -> [u32; 4] {
    let camera =
        if is_front { Camera::new([0.0, -4.0, 0.0], 90.0) } else { Camera::new([0.0, 4.0, 0.0], 270.0) };
    let frame = draw(scene, &camera);
    let mut plain = Frame::new(160, 100).unwrap();
    let mut renderer = Renderer::new();
    renderer.set_kernels(Kernels::Plain);
    renderer.render(scene, &camera, &mut plain);
    assert!(frame.pixels() == plain.pixels());
    let rounded = |colour: u32| {
        u32::from_be_bytes(colour.to_be_bytes().map(|channel| ((u16::from(channel) + 25) / 51 * 51) as u8))
    };
    [[70, 40], [90, 41], [70, 61], [90, 60]].map(|[x, y]| rounded(colour_at(&frame, x, y)))
}

pub const RED: [u32; 4] = [0xff_00_00; 4];

#[test]
fn a_glb_a_file_beside_it_and_a_data_uri_are_the_same_buffer() {
    let with_uri = |uri: String| {
        let mut json = square();
        json["buffers"][0]["uri"] = uri.into();
        Bundle::new().with("a.gltf", json.to_string().into_bytes()).with("a b.bin", buffer()).scene("a.gltf")
    };
    let escaped: String = buffer().iter().map(|byte| format!("%{byte:02x}")).collect();
    for scene in [
        changed(|_| {}).unwrap(),
        with_uri("a%20b.bin".into()).unwrap(),
        with_uri(format!("data:,{escaped}")).unwrap(),
    ] {
        let scene = lit(scene);
        assert!(scene.warnings().is_empty());
        assert_eq!(quarters(&scene, true), RED);
        assert_eq!(quarters(&scene, false), [0; 4]);
    }
    assert_mentions(
        &with_uri("https://example.invalid/a.bin".into()).unwrap_err().to_string(),
        &["a.gltf", "not fetched"],
    );
}

#[test]
fn nodes_move_their_children_and_a_mirror_keeps_the_front() {
    let scene = changed(|json| {
        json["nodes"] =
            json!([{ "children": [1], "translation": [10, 20, 30] }, { "mesh": 0, "scale": [2, 3, 1] }]);
    });
    assert_eq!(scene.unwrap().bounds(), Some([[8.0, -30.0, 17.0], [12.0, -30.0, 23.0]]));
    assert_eq!(quarters(&changed(|json| json["nodes"][0]["scale"] = json!([-1, 1, 1])).unwrap(), true), RED);
    let strip = changed(|json| {
        json["meshes"][0]["primitives"][0] =
            json!({ "attributes": { "POSITION": 0 }, "mode": 5, "material": 0 })
    });
    assert_eq!(quarters(&strip.unwrap(), true), RED);
}

#[test]
fn a_material_has_a_picture_vertex_colours_alpha_and_a_back() {
    let with = |material: Value| changed(|json| json["materials"][0] = material).unwrap();
    let picture = with(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }));
    assert_eq!(quarters(&picture, true), [0xff_00_00, 0x00_ff_00, 0x00_00_ff, 0xff_ff_ff]);
    let red = |mode: &str| json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 0.4] }, "alphaMode": mode, "doubleSided": true });
    assert_eq!(
        ["OPAQUE", "MASK", "BLEND"].map(|mode| quarters(&with(red(mode)), false)[0]),
        [0xff_00_00, 0, 0x66_00_00]
    );
    assert!(with(red("OPAQUE")).cast([0.3, 4.0, 0.0], [0.0, -1.0, 0.0]).is_some());
    let coloured = changed(|json| {
        json["meshes"][0]["primitives"][0] =
            json!({ "attributes": { "POSITION": 0, "COLOR_0": 2 }, "indices": 3 });
    });
    assert_eq!(quarters(&coloured.unwrap(), true), [0x00_00_ff; 4]);
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    let scene = changed(|json| {
        json["nodes"] = json!([{ "children": [1, 2] }, { "mesh": 0, "skin": 0, "translation": [99, 0, 0] }, { "translation": [5, 0, 0] }]);
        json["skins"] = json!([{ "joints": [2] }]);
        json["accessors"][1] = json!({ "componentType": 5121, "count": 4, "type": "VEC4" });
        // Each vertex has all its weight on the one joint.
        json["accessors"][2] = json!({ "bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" });
        json["bufferViews"] = json!([{ "buffer": 0, "byteLength": 80 }, { "buffer": 1, "byteLength": 16 }]);
        json["buffers"] = json!([{ "byteLength": 80 }, { "byteLength": 16, "uri": format!("data:,{}", "%ff%00%00%00".repeat(4)) }]);
        json["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 });
    })
    .unwrap();
    assert_eq!(scene.bounds().unwrap().map(|corner| corner[0]), [4.0, 6.0]);
    assert!(scene.warnings().is_empty());
}

#[test]
fn sparse_values_replace_those_of_a_buffer_view_or_zeros() {
    // The first three indices are 0, 1 and 2, and the values start at the second position.
    let sparse = json!({
        "count": 3,
        "indices": { "bufferView": 0, "byteOffset": 72, "componentType": 5121 },
        "values": { "bufferView": 0, "byteOffset": 12 },
    });
    let area = |buffer_view: Value| {
        let mut json = square();
        json["accessors"][0]["bufferView"] = buffer_view;
        json["accessors"][0]["sparse"] = sparse.clone();
        Bundle::new().with("a.glb", glb(&json)).model("a.glb").unwrap().area()
    };
    // The second triangle has two corners at (1, 1), or else one at the origin.
    assert_eq!(area(json!(0)), 2.0);
    assert_eq!(area(Value::Null), 3.0);
}

#[test]
fn keys_that_are_not_read_may_hold_anything() {
    let scene = changed(|json| {
        json["asset"]["extras"] = json!("made by hand");
        json["nodes"][1]["extras"] = json!([1, { "deep": null }]);
        json["materials"][0]["normalTexture"] = json!(7);
    });
    assert_eq!(quarters(&scene.unwrap(), true), RED);
}

fn write_integers_with_a_point(json: &mut Value) {
    match json {
        Value::Number(number) => *json = json!(number.as_f64()),
        Value::Array(items) => items.iter_mut().for_each(write_integers_with_a_point),
        Value::Object(fields) => fields.values_mut().for_each(write_integers_with_a_point),
        _ => {}
    }
}

#[test]
fn an_integer_may_be_written_with_a_point() {
    assert_eq!(quarters(&changed(write_integers_with_a_point).unwrap(), true), RED);
    for number in [0.5, -1.0] {
        let error = changed(|json| json["nodes"][1]["mesh"] = json!(number)).unwrap_err();
        assert_mentions(&error, &["a.glb", "whole number", &number.to_string(), "line 1"]);
    }
}

#[test]
fn an_unknown_alpha_mode_is_a_warning() {
    let scene = changed(|json| json["materials"][0]["alphaMode"] = json!("Blend")).unwrap();
    assert_mentions(&scene.warnings()[0], &["a.glb", "material 0", "`Blend`", "opaque"]);
    assert_eq!(quarters(&scene, true), RED);
}

#[test]
fn errors_name_the_file_the_place_and_the_cause() {
    for (pointer, value, parts) in [
        ("/asset", json!({ "version": "1.0" }), ["glTF 1.0", "only glTF 2"]),
        ("/nodes/1", json!({ "children": [0] }), ["node 0", "contains itself"]),
        ("/nodes/1/mesh", json!(7), ["node 1", "mesh 7 does not exist"]),
        ("/accessors/0/count", json!(3), ["mesh 0", "the index 3, but only 3 vertices"]),
        ("/accessors/0/count", json!(99), ["accessor 0", "cut short"]),
        ("/accessors/0/count", json!(1u64 << 40), ["accessor 0", "past the limit"]),
        ("/scenes/0", json!({}), ["no triangles", "scene"]),
    ] {
        let error = changed(|json| *json.pointer_mut(pointer).unwrap() = value).unwrap_err();
        assert_mentions(&error, &["a.glb", parts[0], parts[1]]);
    }
    let error = changed(|json| json["extensionsRequired"] = json!(["EXT_meshopt_compression"])).unwrap_err();
    assert_mentions(&error, &["EXT_meshopt_compression"]);
}

#[test]
fn an_obj_is_translucent_and_one_sided_unless_a_scene_says_otherwise() {
    let obj = b"mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4";
    let bundle = |keys: &str| {
        let scene = format!("format = 1\n[[prop]]\nmodel = 'a.obj'\nat = [0, 0, 0]\n{keys}").into_bytes();
        Bundle::new().with("a.obj", obj).with("a.mtl", b"newmtl m\nKd 1 0 0\nd 0.4").with("a.toml", scene)
    };
    let seen = |keys, name| {
        let scene = lit(bundle(keys).scene(name).unwrap());
        (scene.warnings().len(), [true, false].map(|is_front| quarters(&scene, is_front)[0]))
    };
    assert_eq!(seen("", "a.obj"), (0, [0x66_00_00, 0]));
    assert_eq!(seen("", "a.toml"), (0, [0x66_00_00, 0]));
    assert_eq!(seen("translucency = false", "a.toml"), (0, [0xff_00_00, 0]));
    assert_eq!(seen("translucency = true\ntwo_sided = true", "a.toml"), (0, [0x66_00_00; 2]));
    let mut scene = lit(Scene::new());
    let model = scene.add_model(bundle("").model("a.obj").unwrap());
    scene.add_prop(Prop::new(model, [0.0; 3]));
    assert_eq!(quarters(&scene, true)[0], 0x66_00_00);
}

#[test]
fn magicavoxels_glass_shows_what_is_behind_it_unless_it_is_made_opaque() {
    let bytes = voxel_files::file(&[
        chunk("SIZE", &[&integers(&[1, 2, 1])]),
        chunk("XYZI", &[&integers(&[2]), &[0, 0, 0, 1, 0, 1, 0, 2]]),
        chunk("RGBA", &[&[255, 0, 0, 255, 0, 0, 255, 255], &[0; 1016]]),
        chunk("MATL", &[&integers(&[1]), &attributes(&[["_type", "_glass"], ["_trans", "0.6"]])]),
    ]);
    let bundle = Bundle::new().with("a.vox", bytes);
    let [_, red, _, blue] =
        colour_at(&draw(&lit(bundle.scene("a.vox").unwrap()), &Camera::new([0.0, -4.0, 0.5], 90.0)), 80, 50)
            .to_be_bytes();
    assert!(red > 60 && blue > red, "{red} {blue}");

    let blue_as_a_prop = |options: load::Options| {
        let mut scene = lit(Scene::new());
        let model = scene.add_model(options.model_from(&bundle, "a.vox").unwrap());
        scene.add_prop(Prop::new(model, [0.0; 3]));
        colour_at(&draw(&scene, &Camera::new([0.0, -4.0, 0.5], 90.0)), 80, 50).to_be_bytes()[3]
    };
    assert_eq!(blue_as_a_prop(load::Options::new()), blue);
    assert_eq!(blue_as_a_prop(load::Options::new().translucency(false)), 0);
}

#[test]
fn mutated_files_never_panic() {
    let mut json = square();
    json["materials"][0] =
        json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "alphaMode": "BLEND" });
    json["meshes"][0]["primitives"][0]["attributes"] =
        json!({ "POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 1, "COLOR_0": 2 });
    json["accessors"][0]["sparse"] = json!({ "count": 1, "indices": { "bufferView": 0, "byteOffset": 72, "componentType": 5121 }, "values": { "bufferView": 0 } });
    survives_mutation("a.glb", &glb(&json), 3000, |path| load::scene(path));
}
