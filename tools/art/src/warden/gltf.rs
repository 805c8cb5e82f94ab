//! The warden in glTF's terms: nodes, meshes, a skin and animations.
//!
//! The body is *skinned*: each vertex follows its own bones. The staff is an ordinary child of the right hand, and the
//! flame is a child of the staff, so a program can hide either.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::clips::{CLIPS, Clip};
use super::figure::{self, GRIP_TO_FLAME, MATERIALS, WRIST_TO_GRIP};
use super::glb::Glb;
use super::loft::{Material, Mesh, Weights};
use super::pose::Pose;
use super::skeleton::{BONES, Bone, Side};
use crate::colour::rgb;

// The first nodes are the bones, and these come after them.
const BODY_NODE: usize = BONES.len();
const STAFF_NODE: usize = BODY_NODE + 1;
const FLAME_NODE: usize = BODY_NODE + 2;

/// The bytes of `warden.glb`.
pub fn file() -> Vec<u8> {
    let mut glb = Glb::default();
    let meshes = [figure::body(), figure::staff(), figure::flame()].map(|mesh| add_mesh(&mut glb, &mesh));
    let skin = add_skin(&mut glb);
    let animations = CLIPS.map(|clip| add_animation(&mut glb, &clip));
    glb.finish(json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [Bone::Hips.index(), BODY_NODE] }],
        "nodes": nodes(),
        "materials": MATERIALS.map(material),
        "meshes": meshes,
        "skins": [skin],
        "animations": animations,
    }))
}

fn nodes() -> Vec<Value> {
    /// A third of a turn about a diagonal. It points the staff forwards, and lays its crescent level.
    const STAFF_ROTATION: [f32; 4] = [-0.5, -0.5, -0.5, 0.5];

    let mut nodes = Vec::new();
    for bone in BONES {
        let mut node = json!({ "name": bone.name(), "translation": bone.offset().to_array() });
        let children: Vec<usize> =
            BONES.into_iter().filter(|child| child.parent() == Some(bone)).map(Bone::index).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        nodes.push(node);
    }
    nodes[Bone::Hand(Side::Right).index()]["children"] = json!([STAFF_NODE]);

    nodes.push(json!({ "name": "body", "mesh": 0, "skin": 0 }));
    nodes.push(json!({
        "name": "staff",
        "mesh": 1,
        "translation": [0.0, -WRIST_TO_GRIP, 0.0],
        "rotation": STAFF_ROTATION,
        "children": [FLAME_NODE],
    }));
    nodes.push(json!({ "name": "flame", "mesh": 2, "translation": [0.0, GRIP_TO_FLAME, 0.0] }));
    nodes
}

fn material(material: Material) -> Value {
    let [red, green, blue] = rgb(material.colour).to_array().map(to_linear);
    let mut description = json!({
        "name": material.name,
        "pbrMetallicRoughness": { "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 },
    });
    if material.glows {
        description["emissiveFactor"] = json!([red, green, blue]);
    }
    if material.is_two_sided {
        description["doubleSided"] = json!(true);
    }
    description
}

/// glTF's colours are amounts of light, which are about sRGB's values to the power of 2.2. Three decimals are kept.
fn to_linear(channel: f32) -> f64 {
    (f64::from(channel).powf(2.2) * 1000.0).round() / 1000.0
}

/// A mesh has a *primitive* for each material, and they share its vertices. With no normals, it is flat shaded.
fn add_mesh(glb: &mut Glb, mesh: &Mesh) -> Value {
    let positions: Vec<Vec3> = mesh.vertices.iter().map(|vertex| vertex.position).collect();
    let mut attributes = json!({ "POSITION": glb.add_positions(&positions) });

    let weights: Vec<Weights> = mesh.vertices.iter().filter_map(|vertex| vertex.weights).collect();
    if !weights.is_empty() {
        let joints: Vec<[u8; 4]> = weights.iter().map(joint_bytes).collect();
        let shares: Vec<[u8; 4]> = weights.iter().map(weight_bytes).collect();
        attributes["JOINTS_0"] = json!(glb.add_joints(&joints));
        attributes["WEIGHTS_0"] = json!(glb.add_weights(&shares));
    }

    let mut primitives = Vec::new();
    for (index, material) in MATERIALS.into_iter().enumerate() {
        let triangles = mesh.triangles.iter().filter(|triangle| triangle.material == material);
        let corners: Vec<u16> = triangles.flat_map(|triangle| triangle.corners).collect();
        if !corners.is_empty() {
            primitives.push(
                json!({ "attributes": attributes, "indices": glb.add_indices(&corners), "material": index }),
            );
        }
    }
    json!({ "primitives": primitives })
}

/// A vertex has room for four bones. One that has no weight must be number 0.
fn joint_bytes(weights: &Weights) -> [u8; 4] {
    let [first, second] = weights.bones.map(|bone| bone.index() as u8);
    if weights.share > 0.0 { [first, second, 0, 0] } else { [first, 0, 0, 0] }
}

fn weight_bytes(weights: &Weights) -> [u8; 4] {
    let second = (weights.share * 255.0).round() as u8;
    [255 - second, second, 0, 0]
}

/// A bone's *inverse bind matrix* takes a vertex at rest into the bone's own space. Since no bone is turned at rest, it only
/// moves the joint to the origin.
fn add_skin(glb: &mut Glb) -> Value {
    let matrices = BONES.map(|bone| Mat4::from_translation(-bone.joint()));
    json!({ "joints": BONES.map(Bone::index), "inverseBindMatrices": glb.add_matrices(&matrices) })
}

/// An animation has a *channel* for each thing that changes, whose *sampler* has the keyframes. Only the hips change place.
fn add_animation(glb: &mut Glb, clip: &Clip) -> Value {
    let times: Vec<f32> =
        (0..=clip.steps).map(|step| f32::from(step) / f32::from(clip.steps) * clip.seconds).collect();
    let poses: Vec<Pose> = times.iter().copied().map(clip.pose_at).collect();
    let input = glb.add_times(&times);

    let mut channels = Vec::new();
    let mut samplers = Vec::new();
    let mut add_channel = |bone: Bone, path: &str, output: usize| {
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": bone.index(), "path": path } }));
        samplers.push(json!({ "input": input, "output": output }));
    };

    let translations: Vec<Vec3> = poses.iter().map(|pose| pose.hips.position).collect();
    add_channel(Bone::Hips, "translation", glb.add_translations(&translations));
    for bone in BONES {
        let rotations: Vec<Quat> = poses.iter().map(|pose| pose.local_rotation(bone)).collect();
        let stays_at_rest = rotations.iter().all(|rotation| rotation.is_near_identity());
        if !stays_at_rest {
            add_channel(bone, "rotation", glb.add_rotations(&rotations));
        }
    }
    json!({ "name": clip.name, "channels": channels, "samplers": samplers })
}
