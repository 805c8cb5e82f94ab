//! Writing small animated glTF files.

use finesine::load::{self, Bundle};
use finesine::{Scene, play};
use serde_json::{Value, json};

/// A square from -1 to 1 that faces +Z in the file, and so -Y in a scene.
pub const SQUARE: [f32; 12] = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, -1.0, 1.0, 0.0, 1.0, 1.0, 0.0];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    /// A file with these nodes, whose mesh 0 is the square.
    pub fn new(nodes: Value) -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "nodes": nodes,
            "accessors": [],
            "animations": [],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        let positions = gltf.accessor("VEC3", &SQUARE);
        gltf.json["meshes"] =
            json!([{ "primitives": [{ "attributes": { "POSITION": positions }, "mode": 5 }] }]);
        gltf
    }

    /// The first primitive of mesh 0.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Adds an accessor of floats, and returns its index.
    pub fn accessor(&mut self, shape: &str, numbers: &[f32]) -> usize {
        let width = match shape {
            "SCALAR" => 1,
            "VEC3" => 3,
            "VEC4" => 4,
            _ => 16,
        };
        let accessor = json!({
            "bufferView": 0,
            "byteOffset": self.buffer.len(),
            "componentType": 5126,
            "count": numbers.len() / width,
            "type": shape,
        });
        self.buffer.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        push(&mut self.json["accessors"], accessor)
    }

    pub fn attribute(&mut self, name: &str, shape: &str, numbers: &[f32]) {
        let accessor = self.accessor(shape, numbers);
        self.primitive()["attributes"][name] = accessor.into();
    }

    /// Starts a clip, to which channels are then added.
    pub fn clip(&mut self, name: &str) -> &mut Self {
        push(&mut self.json["animations"], json!({ "name": name, "channels": [], "samplers": [] }));
        self
    }

    pub fn channel(&mut self, node: usize, path: &str, interpolation: &str, times: &[f32], values: &[f32]) {
        let shape = match path {
            "weights" => "SCALAR",
            "rotation" => "VEC4",
            _ => "VEC3",
        };
        let input = self.accessor("SCALAR", times);
        let output = self.accessor(shape, values);
        let clip = self.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
        let sampler = json!({ "input": input, "output": output, "interpolation": interpolation });
        let sampler = push(&mut clip["samplers"], sampler);
        push(&mut clip["channels"], json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
    }

    /// Adds a clip in which a node slides along X.
    pub fn slide(&mut self, name: &str, node: usize, [from, to]: [f32; 2], seconds: f32) {
        self.clip(name).channel(
            node,
            "translation",
            "LINEAR",
            &[0.0, seconds],
            &[from, 0.0, 0.0, to, 0.0, 0.0],
        );
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["bufferViews"] = json!([{ "buffer": 0, "byteLength": self.buffer.len() }]);
        json["buffers"] = json!([{ "byteLength": self.buffer.len() }]);
        let size = |size: usize| (size as u32).to_le_bytes();
        let chunk = |name: &[u8], data: &[u8]| [&size(data.len()), name, data].concat();
        let chunks = [chunk(b"JSON", json.to_string().as_bytes()), chunk(b"BIN\0", &self.buffer)].concat();
        [b"glTF", &size(2), &size(12 + chunks.len()), &chunks[..]].concat()
    }

    /// A bundle that has the file as `a.glb`.
    pub fn bundle(&self) -> Bundle {
        Bundle::new().with("a.glb", self.glb())
    }

    /// The model alone, playing its first clip.
    pub fn scene(&self) -> Scene {
        self.bundle().scene("a.glb").unwrap()
    }

    /// The model alone, at rest.
    pub fn at_rest(&self) -> Scene {
        load::Options::new().animation("none").scene_from(&self.bundle(), &["a.glb"]).unwrap()
    }

    pub fn after(&self, seconds: f32) -> Scene {
        let mut scene = self.scene();
        play::advance(&mut scene, seconds, None);
        scene
    }

    pub fn error(&self) -> String {
        self.bundle().model("a.glb").unwrap_err().to_string()
    }
}

/// Appends to a list, and returns the new item's index.
pub fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

/// The quaternion for a turn about the file's Z axis, which is counter-clockwise as the square is seen from in front.
pub fn turn(degrees: f32) -> [f32; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, 0.0, sin, cos]
}

/// The least and the greatest x of the scene's props.
pub fn x_range(scene: &Scene) -> [f32; 2] {
    scene.bounds().unwrap().map(|corner| corner[0])
}

pub fn middle_x(scene: &Scene) -> f32 {
    let [least, greatest] = x_range(scene);
    least.midpoint(greatest)
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 2e-3);
    assert!(is_near, "{found:?} is not {expected:?}");
}
