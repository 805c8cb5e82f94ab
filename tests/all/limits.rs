//! A model, a picture or a camera path whose headers show that it is past a limit, or empty, is refused cheaply.

use std::path::{Path, PathBuf};

use finesine::load;
use serde_json::{Value, json};

use crate::support::{Folder, assert_mentions};
use crate::{gltf_files, md2_files, voxel_files};

/// Far less than any of these files would take if it were loaded.
const MAX_BYTES_ALLOCATED: u64 = 32 << 20;
/// The length of a file that must not be read whole.
const LONG_FILE_BYTES: u64 = 300 << 20;

#[track_caller]
fn assert_refused_cheaply<T>(load: impl FnOnce() -> Result<T, load::Error>, parts: &[&str]) {
    let mut error = None;
    let allocations = allocation_counter::measure(|| error = load().err());
    assert_mentions(&error.expect("it was loaded").to_string(), parts);
    assert!(allocations.bytes_max < MAX_BYTES_ALLOCATED, "{parts:?} took {} bytes", allocations.bytes_max);
}

/// Writes a file that goes on with zeros. On most file systems those take no space.
fn write_long(folder: &Folder, name: &str, start: &[u8]) -> PathBuf {
    let path = folder.write(name, start);
    std::fs::File::options().write(true).open(&path).unwrap().set_len(LONG_FILE_BYTES).unwrap();
    path
}

/// The headers of a BMP file, with no pixels after them.
fn bmp_header(width: i32, height: i32) -> Vec<u8> {
    let one_plane_of_24_bits = 1 | 24 << 16;
    let fields = [0, 0, 54, 40, width, height, one_plane_of_24_bits, 0, 0, 0, 0, 0, 0];
    [&b"BM"[..], &voxel_files::integers(&fields)].concat()
}

#[track_caller]
fn assert_gltf_refused(folder: &Folder, json: &Value, cause: &str) {
    let path = folder.write("a.glb", gltf_files::glb(json));
    assert_refused_cheaply(|| load::model(path), &["a.glb", cause]);
}

#[test]
fn accessors_that_no_buffer_holds_are_counted_first() {
    let folder = Folder::new();
    let positions = json!({ "componentType": 5126, "count": 57_000_000, "type": "VEC3" });
    let mut sparse_positions = positions.clone();
    sparse_positions["sparse"] = json!({
        "count": 3,
        "indices": { "bufferView": 0, "byteOffset": 72, "componentType": 5121 },
        "values": { "bufferView": 0 },
    });
    let indices = json!({ "componentType": 5125, "count": 57_000_000, "type": "SCALAR" });

    for (index, accessor) in [(0, positions), (0, sparse_positions), (3, indices)] {
        let mut json = gltf_files::square();
        json["accessors"][index] = accessor;
        assert_gltf_refused(&folder, &json, "in no buffer view");
    }
}

#[test]
fn an_attribute_is_read_only_as_far_as_the_vertices_go() {
    let mut json = gltf_files::square();
    json["accessors"][2] = json!({ "componentType": 5126, "count": 57_000_000, "type": "VEC3" });
    json["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = json!(2);
    let bundle = load::Bundle::new().with("a.glb", gltf_files::glb(&json));
    let allocations =
        allocation_counter::measure(|| assert_eq!(bundle.model("a.glb").unwrap().triangles(), 2));
    assert!(allocations.bytes_max < MAX_BYTES_ALLOCATED);
}

#[test]
fn a_mesh_is_counted_for_each_node_that_shows_it() {
    let folder = Folder::new();
    let mut json = gltf_files::square();
    let primitive = json["meshes"][0]["primitives"][0].clone();
    json["meshes"][0]["primitives"] = vec![primitive; 3000].into();
    json["nodes"] = vec![json!({ "mesh": 0 }); 3400].into();
    json["scenes"] = json!([]);
    assert_gltf_refused(&folder, &json, "limit of 20 million triangles");

    json["accessors"][3]["count"] = json!(2);
    json["nodes"] = vec![json!({ "mesh": 0 }); 3000].into();
    assert_gltf_refused(&folder, &json, "no triangles");
}

#[test]
fn a_glb_is_judged_before_its_binary_chunk_is_read() {
    let folder = Folder::new();
    let mut json = gltf_files::square();
    json["bufferViews"][0]["byteLength"] = json!(LONG_FILE_BYTES);
    json["accessors"][3]["count"] = json!(30_000_000);
    json["meshes"][0]["primitives"][0]["mode"] = json!(5);
    let path = write_long(&folder, "a.glb", &gltf_files::glb(&json));
    assert_refused_cheaply(|| load::model(path), &["a.glb", "limit of 20 million triangles"]);

    let mut json = gltf_files::square();
    json["buffers"] = vec![json!({ "byteLength": 1 << 29 }); 3].into();
    assert_gltf_refused(&folder, &json, "limit of 1 GiB");
}

#[test]
fn a_models_pictures_are_counted_before_any_is_decoded() {
    let folder = Folder::new();
    let mut json = gltf_files::square();
    let primitive = json["meshes"][0]["primitives"][0].clone();
    let mut primitives = Vec::new();
    let mut materials = Vec::new();
    let mut textures = Vec::new();
    let mut images = Vec::new();
    let mut obj = String::from("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n");
    let mut mtl = String::new();

    for index in 0..5 {
        let name = format!("{index}.bmp");
        folder.write(&name, bmp_header(8192, 8192));
        primitives.push(primitive.clone());
        primitives[index]["material"] = json!(index);
        materials.push(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } }));
        textures.push(json!({ "source": index }));
        images.push(json!({ "uri": name }));
        obj += &format!("usemtl m{index}\nf 1 2 3\n");
        mtl += &format!("newmtl m{index}\nmap_Kd {name}\n");
    }

    json["meshes"][0]["primitives"] = primitives.into();
    json["materials"] = materials.into();
    json["textures"] = textures.into();
    json["images"] = images.into();
    assert_gltf_refused(&folder, &json, "limit of 268 million texels");
    folder.write("a.mtl", mtl);
    let path = folder.write("a.obj", obj);
    assert_refused_cheaply(|| load::model(path), &["a.obj", "limit of 268 million texels"]);
}

#[test]
fn an_objs_triangles_are_counted_before_any_is_stored() {
    let polygon = format!("f{}\n", " 1".repeat(16_002));
    let text = format!("v 0 0 0\n{}", polygon.repeat(1251));
    let bundle = load::Bundle::new().with("a.obj", text.into_bytes());
    assert_refused_cheaply(|| bundle.model("a.obj"), &["a.obj", "line 1252", "20000000 triangles"]);
}

#[test]
fn a_long_file_is_judged_by_its_header() {
    let folder = Folder::new();
    let refused = |name: &str, start: &[u8], load: fn(&Path) -> Result<(), load::Error>, cause: &str| {
        let path = write_long(&folder, name, start);
        assert_refused_cheaply(|| load(&path), &[name, cause]);
    };
    let model = |path: &Path| load::model(path).map(drop);

    let mut md2 = md2_files::md2(&[("a1", 0.0)]);
    let frame_count_field = 40..44;
    md2[frame_count_field].copy_from_slice(&6_000_000i32.to_le_bytes());
    refused("a.md2", &md2, model, "the limits are");

    let vox = [b"VOX ", &voxel_files::integers(&[150])[..], b"MAIN", &voxel_files::integers(&[0, 600 << 20])];
    refused("a.vox", &vox.concat(), model, "past the limit");
    refused("a.kvx", &voxel_files::integers(&[1 << 28, 2000, 2000, 200]), model, "1,024 a side");
    refused("b.kvx", &[], model, "no voxels");
    refused("a.bmp", &bmp_header(10_000, 10_000), |path| load::picture(path).map(drop), "8,192");
    refused("a.txt", b"0 0 0 0\n", |path| load::camera_path(path).map(drop), "64 MiB");
}

#[test]
fn the_voxels_of_all_frames_are_counted_before_any_frame_is_built() {
    use voxel_files::{attributes, chunk, integers};

    // One model of 256 x 256 x 4 voxels, shown in each of 1,000 frames.
    let voxels: Vec<[u8; 4]> =
        (0..1u32 << 18).map(|cell| (cell | (cell % 251 + 1) << 24).to_le_bytes()).collect();
    let mut key_frames = Vec::new();
    for time in 0..1000 {
        key_frames.extend(integers(&[0]));
        key_frames.extend(attributes(&[["_f", &time.to_string()]]));
    }
    let bytes = voxel_files::file(&[
        chunk("SIZE", &[&integers(&[256, 256, 4])]),
        chunk("XYZI", &[&integers(&[voxels.len() as i32]), voxels.as_flattened()]),
        chunk("nSHP", &[&integers(&[0, 0, 1000]), &key_frames]),
    ]);
    let bundle = load::Bundle::new().with("a.vox", bytes);
    assert_refused_cheaply(|| bundle.model("a.vox"), &["a.vox", "voxels, which is the limit"]);
}
