//! `KHR_draco_mesh_compression`.

use finesine::Scene;
use finesine::load::{Bundle, Error};
use serde_json::{Value, json};

use super::cheaply;
use crate::gltf_files::{RED, lit, quarters};
use crate::support::{assert_mentions, survives_mutation};

/// A compressed square.
#[derive(Clone, Copy)]
struct Grid {
    stream: &'static [u8],
    cells_per_side: usize,
}

const SEQUENTIAL: Grid = Grid { stream: include_bytes!("sequential.drc"), cells_per_side: 2 };
const EDGEBREAKER: Grid = Grid { stream: include_bytes!("edgebreaker.drc"), cells_per_side: 4 };
const VALENCE: Grid = Grid { stream: include_bytes!("valence.drc"), cells_per_side: 24 };
const GRIDS: [Grid; 3] = [SEQUENTIAL, EDGEBREAKER, VALENCE];

/// The attributes of every stream, in order. The second set of texture coordinates is the first turned upside down.
/// The colour is blue. The weight passes from joint 0 at the bottom to joint 1 at the top.
fn all_attributes() -> Value {
    json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "TEXCOORD_1": 3, "COLOR_0": 4, "JOINTS_0": 5, "WEIGHTS_0": 6 })
}

/// A red square that uses only its positions and normals.
fn document(grid: Grid) -> Value {
    let vertices = (grid.cells_per_side + 1).pow(2);
    let floats = |shape: &str| json!({ "componentType": 5126, "count": vertices, "type": shape });
    let bytes = |normalized: bool| json!({ "componentType": 5121, "count": vertices, "type": "VEC4", "normalized": normalized });
    let indices = json!({ "componentType": 5123, "count": 6 * grid.cells_per_side.pow(2), "type": "SCALAR" });
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["KHR_draco_mesh_compression"],
        "nodes": [{ "mesh": 0 }, {}, { "translation": [0, 2, 0] }],
        "meshes": [{ "primitives": [{
            "attributes": { "POSITION": 0, "NORMAL": 1 },
            "indices": 7,
            "material": 0,
            "extensions": { "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": all_attributes() } },
        }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] } }],
        "accessors": [
            floats("VEC3"), floats("VEC3"), floats("VEC2"), floats("VEC2"), bytes(true), bytes(false), floats("VEC4"), indices,
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": grid.stream.len() }],
        "buffers": [{ "uri": "a.drc", "byteLength": grid.stream.len() }],
    })
}

fn load(json: &Value, stream: &[u8]) -> Result<Scene, Error> {
    let files = Bundle::new()
        .with("a.gltf", json.to_string().into_bytes())
        .with("a.drc", stream.to_vec())
        .with("a.webp", &include_bytes!("lossy.webp")[..]);
    cheaply(|| files.scene("a.gltf")).map(lit)
}

fn primitive(json: &mut Value) -> &mut Value {
    &mut json["meshes"][0]["primitives"][0]
}

fn rounded_bounds(scene: &Scene) -> [[f32; 3]; 2] {
    scene.bounds().unwrap().map(|corner| corner.map(|coordinate| (coordinate * 10.0).round() / 10.0))
}

#[test]
fn every_encoding_gives_the_square() {
    for grid in GRIDS {
        let scene = load(&document(grid), grid.stream).unwrap();
        assert!(scene.warnings().is_empty());
        assert_eq!(rounded_bounds(&scene), [[-1.0, 0.0, -1.0], [1.0, 0.0, 1.0]]);
        assert_eq!(quarters(&scene, true), RED);
        assert_eq!(quarters(&scene, false), [0; 4]);
    }
}

#[test]
fn colours_and_both_sets_of_texture_coordinates_are_decoded() {
    for grid in GRIDS {
        let mut json = document(grid);
        primitive(&mut json)["attributes"] = all_attributes();
        json["materials"][0] = json!({});
        assert_eq!(quarters(&load(&json, grid.stream).unwrap(), true), [0x00_00_ff; 4]);

        primitive(&mut json)["attributes"].as_object_mut().unwrap().remove("COLOR_0");
        json["textures"] = json!([{ "source": 0 }]);
        json["images"] = json!([{ "uri": "a.webp" }]);
        let mut expected = [0xff_00_00, 0x00_ff_00, 0x00_00_ff, 0xff_ff_ff];
        for set in [0, 1] {
            json["materials"][0] =
                json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": set } } });
            assert_eq!(quarters(&load(&json, grid.stream).unwrap(), true), expected);
            expected.reverse();
        }
    }
}

#[test]
fn joints_and_weights_are_decoded() {
    for grid in GRIDS {
        let mut json = document(grid);
        primitive(&mut json)["attributes"] = all_attributes();
        json["skins"] = json!([{ "joints": [1, 2] }]);
        json["nodes"][0]["skin"] = json!(0);
        let scene = load(&json, grid.stream).unwrap();
        assert_eq!(rounded_bounds(&scene), [[-1.0, 0.0, -1.0], [1.0, 0.0, 3.0]]);
    }
}

#[test]
fn a_morph_target_moves_the_decoded_vertices() {
    // Only the sequential encoding keeps the order of the vertices. This target lifts the last, at the top right.
    let mut json = document(SEQUENTIAL);
    let mut offsets = [[0f32; 3]; 9];
    offsets[8] = [0.5, 2.0, 0.0];
    let bytes: Vec<u8> = offsets.as_flattened().iter().flat_map(|offset| offset.to_le_bytes()).collect();
    let view = json!({ "buffer": 0, "byteOffset": SEQUENTIAL.stream.len(), "byteLength": bytes.len() });
    json["bufferViews"].as_array_mut().unwrap().push(view);
    json["accessors"][2] = json!({ "bufferView": 1, "componentType": 5126, "count": 9, "type": "VEC3" });
    primitive(&mut json)["targets"] = json!([{ "POSITION": 2 }]);
    json["meshes"][0]["weights"] = json!([1]);

    let scene = load(&json, &[SEQUENTIAL.stream, &bytes].concat()).unwrap();
    assert_eq!(rounded_bounds(&scene), [[-1.0, 0.0, -1.0], [1.5, 0.0, 3.0]]);
}

#[test]
fn the_count_of_vertices_is_the_decoders() {
    for declared in [4, 99] {
        let mut json = document(EDGEBREAKER);
        json["accessors"][0]["count"] = json!(declared);
        assert_eq!(quarters(&load(&json, EDGEBREAKER.stream).unwrap(), true), RED);
    }
}

#[test]
fn errors_name_the_file_the_place_and_the_cause() {
    const DRACO: &str = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
    for (pointer, value, cause) in [
        (format!("{DRACO}/bufferView"), json!(5), "buffer view 5 does not exist"),
        (format!("{DRACO}/attributes/NORMAL"), json!(9), "lack NORMAL"),
        ("/bufferViews/0/byteLength".into(), json!(99), "cannot be decoded"),
        ("/accessors/7/count".into(), json!(3), "more than its accessors say"),
    ] {
        let mut json = document(VALENCE);
        *json.pointer_mut(&pointer).unwrap() = value;
        let error = load(&json, VALENCE.stream).unwrap_err().to_string();
        assert_mentions(&error, &["a.gltf", "mesh 0", "primitive 0", cause]);
    }
}

#[test]
fn triangles_are_counted_before_any_is_decoded() {
    let mut json = document(VALENCE);
    json["accessors"][7]["count"] = json!(33_000_000);
    json["meshes"] = json!([json["meshes"][0], json["meshes"][0]]);
    let error = load(&json, b"This would be an error of its own.").unwrap_err().to_string();
    assert_mentions(&error, &["a.gltf", "mesh 1", "20 million triangles"]);
}

#[test]
fn mutated_streams_never_panic_or_take_much_memory() {
    for grid in GRIDS {
        let mut json = document(grid);
        primitive(&mut json)["attributes"] = all_attributes();
        survives_mutation("a.drc", grid.stream, 1000, |path| {
            let stream = std::fs::read(path).unwrap();
            let mut json = json.clone();
            json["bufferViews"][0]["byteLength"] = json!(stream.len());
            load(&json, &stream)
        });
    }
}
