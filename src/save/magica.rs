//! Encoding a volume as a MagicaVoxel file.
//!
//! A model is at most 256 cells a side, so the volume is cut into cubes of that size. The scene graph has one group,
//! and in it a transform and a shape for each cube.

use std::collections::BTreeMap;
use std::io;

use glam::{IVec3, UVec3};

use crate::voxel::Volume;

const VERSION: i32 = 150;
const MAX_MODEL_SIDE: u32 = 256;

const ROOT_NODE: i32 = 0;
const GROUP_NODE: i32 = 1;
/// The count of a dictionary that has no entries.
const NO_ATTRIBUTES: i32 = 0;
const NO_LAYER: i32 = -1;
const FIRST_LAYER: i32 = 0;

pub fn encode(volume: &Volume) -> io::Result<Vec<u8>> {
    let volume_size = UVec3::from(volume.size());
    let models = cut_into_models(volume);

    let mut model_chunks = Vec::new();
    let mut graph_chunks = transform_node(ROOT_NODE, NO_LAYER, &integers(&[NO_ATTRIBUTES]));
    graph_chunks.extend(group_node(models.len() as i32));
    for (index, (corner, voxels)) in (0..).zip(models) {
        let corner = UVec3::from(corner);
        let model_size = (volume_size - corner).min(UVec3::splat(MAX_MODEL_SIDE)).as_ivec3();
        model_chunks.extend(chunk(b"SIZE", &[&integers(&model_size.to_array())]));
        model_chunks.extend(chunk(b"XYZI", &[&integers(&[voxels.len() as i32]), voxels.as_flattened()]));

        // A transform places a model's centre. The middle of the volume's base goes to the origin.
        let model_centre = corner.as_ivec3() + model_size / 2;
        let middle_of_base = (volume_size / 2).with_z(0).as_ivec3();
        let node = transform_id(index);
        graph_chunks.extend(transform_node(
            node,
            FIRST_LAYER,
            &translation_key(model_centre - middle_of_base),
        ));
        graph_chunks.extend(shape_node(node + 1, index));
    }

    let children = [model_chunks, graph_chunks, palette_chunk(volume)].concat();
    let length =
        i32::try_from(children.len()).map_err(|_| io::Error::other("a .vox file holds at most 2 GiB"))?;
    Ok([b"VOX ", &integers(&[VERSION])[..], b"MAIN", &integers(&[0, length]), &children].concat())
}

/// The voxels of each model, under the model's lowest corner. There is a model even if the volume is empty.
fn cut_into_models(volume: &Volume) -> BTreeMap<[u32; 3], Vec<[u8; 4]>> {
    let mut models = BTreeMap::new();
    models.insert([0; 3], Vec::new());
    volume.for_each(|cell, number| {
        let corner = cell.map(|coordinate| coordinate / MAX_MODEL_SIDE * MAX_MODEL_SIDE);
        let [x, y, z] = cell.map(|coordinate| (coordinate % MAX_MODEL_SIDE) as u8);
        models.entry(corner).or_default().push([x, y, z, number]);
    });
    // In this order, a file takes a third less room in an archive.
    for voxels in models.values_mut() {
        voxels.sort_unstable();
    }
    models
}

/// The id of a model's transform node. Its shape node has the next.
fn transform_id(model_index: i32) -> i32 {
    GROUP_NODE + 1 + 2 * model_index
}

/// A transform with one key frame. Its child is the node with the next id.
fn transform_node(id: i32, layer: i32, key_frame: &[u8]) -> Vec<u8> {
    let child = id + 1;
    let reserved = -1;
    let key_frame_count = 1;
    chunk(b"nTRN", &[&integers(&[id, NO_ATTRIBUTES, child, reserved, layer, key_frame_count]), key_frame])
}

/// A key frame is a dictionary, and this one has a single entry.
fn translation_key(IVec3 { x, y, z }: IVec3) -> Vec<u8> {
    let entry_count = 1;
    [integers(&[entry_count]), string("_t"), string(&format!("{x} {y} {z}"))].concat()
}

fn group_node(model_count: i32) -> Vec<u8> {
    let children: Vec<i32> = (0..model_count).map(transform_id).collect();
    chunk(b"nGRP", &[&integers(&[GROUP_NODE, NO_ATTRIBUTES, model_count]), &integers(&children)])
}

fn shape_node(id: i32, model_index: i32) -> Vec<u8> {
    let model_count = 1;
    chunk(b"nSHP", &[&integers(&[id, NO_ATTRIBUTES, model_count, model_index, NO_ATTRIBUTES])])
}

/// The chunk's first colour is number 1.
fn palette_chunk(volume: &Volume) -> Vec<u8> {
    let mut colours = Vec::new();
    for number in (1..=255).chain([0]) {
        let [red, green, blue] = volume.colour(number);
        colours.extend([red, green, blue, 255]);
    }
    chunk(b"RGBA", &[&colours])
}

/// A chunk that has no children.
fn chunk(name: &[u8; 4], body_parts: &[&[u8]]) -> Vec<u8> {
    let body = body_parts.concat();
    let children_length = 0;
    [name, &integers(&[body.len() as i32, children_length])[..], &body].concat()
}

fn string(text: &str) -> Vec<u8> {
    [&integers(&[text.len() as i32]), text.as_bytes()].concat()
}

fn integers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
