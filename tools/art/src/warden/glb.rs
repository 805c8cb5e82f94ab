//! Packs numbers and JSON into a GLB file.
//!
//! glTF keeps its numbers in one *buffer*. A *view* is a range of the buffer, and an *accessor* says what the numbers at
//! some place in a view are. All the rest of the JSON names accessors by their indices, which the methods here return.

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

// OpenGL's numbers for the types of components, and for the uses of a view.
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34_962;
const ELEMENT_ARRAY_BUFFER: u32 = 34_963;

/// Data can share a view only if it has the same use, and for vertices the same size.
#[derive(Clone, Copy)]
enum View {
    Positions,
    JointsAndWeights,
    Indices,
    Matrices,
    Animation,
}

const VIEWS: [View; 5] =
    [View::Positions, View::JointsAndWeights, View::Indices, View::Matrices, View::Animation];

#[derive(Default)]
pub struct Glb {
    /// The bytes of each of the [`VIEWS`].
    views: [Vec<u8>; VIEWS.len()],
    accessors: Vec<Value>,
}

impl Glb {
    pub fn add_positions(&mut self, positions: &[Vec3]) -> usize {
        let min = positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array();
        let max = positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array();
        let format = json!({ "type": "VEC3", "componentType": FLOAT, "min": min, "max": max });
        let bytes = positions.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes);
        self.add(View::Positions, format, positions.len(), bytes)
    }

    pub fn add_joints(&mut self, joints: &[[u8; 4]]) -> usize {
        let format = json!({ "type": "VEC4", "componentType": UNSIGNED_BYTE });
        self.add(View::JointsAndWeights, format, joints.len(), joints.concat())
    }

    /// The weights of each vertex must add up to 255.
    pub fn add_weights(&mut self, weights: &[[u8; 4]]) -> usize {
        let format = json!({ "type": "VEC4", "componentType": UNSIGNED_BYTE, "normalized": true });
        self.add(View::JointsAndWeights, format, weights.len(), weights.concat())
    }

    pub fn add_indices(&mut self, indices: &[u16]) -> usize {
        let format = json!({ "type": "SCALAR", "componentType": UNSIGNED_SHORT });
        self.add(View::Indices, format, indices.len(), indices.iter().copied().flat_map(u16::to_le_bytes))
    }

    pub fn add_matrices(&mut self, matrices: &[Mat4]) -> usize {
        let format = json!({ "type": "MAT4", "componentType": FLOAT });
        let bytes = matrices.iter().flat_map(Mat4::to_cols_array).flat_map(f32::to_le_bytes);
        self.add(View::Matrices, format, matrices.len(), bytes)
    }

    /// The times must be in order.
    pub fn add_times(&mut self, times: &[f32]) -> usize {
        let format = json!({ "type": "SCALAR", "componentType": FLOAT, "min": [times.first()], "max": [times.last()] });
        self.add(View::Animation, format, times.len(), times.iter().copied().flat_map(f32::to_le_bytes))
    }

    pub fn add_translations(&mut self, translations: &[Vec3]) -> usize {
        let format = json!({ "type": "VEC3", "componentType": FLOAT });
        let bytes = translations.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes);
        self.add(View::Animation, format, translations.len(), bytes)
    }

    /// Each component is stored in 16 bits, which is half the size of a float.
    pub fn add_rotations(&mut self, rotations: &[Quat]) -> usize {
        let format = json!({ "type": "VEC4", "componentType": SHORT, "normalized": true });
        let mut bytes = Vec::new();
        for component in rotations.iter().flat_map(|rotation| rotation.to_array()) {
            let short = (component * f32::from(i16::MAX)).round() as i16;
            bytes.extend(short.to_le_bytes());
        }
        self.add(View::Animation, format, rotations.len(), bytes)
    }

    fn add(
        &mut self,
        view: View,
        mut accessor: Value,
        count: usize,
        bytes: impl IntoIterator<Item = u8>,
    ) -> usize {
        let view_bytes = &mut self.views[view as usize];
        accessor["bufferView"] = json!(view as usize);
        accessor["byteOffset"] = json!(view_bytes.len());
        accessor["count"] = json!(count);
        view_bytes.extend(bytes);
        pad(view_bytes, 0);

        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// The whole file. `document` is all of the JSON but the accessors, the views and the buffer.
    pub fn finish(self, mut document: Value) -> Vec<u8> {
        let mut buffer = Vec::new();
        let mut views = Vec::new();
        for (view, bytes) in VIEWS.into_iter().zip(self.views) {
            let mut description = match view {
                View::Positions => json!({ "target": ARRAY_BUFFER, "byteStride": 12 }),
                View::JointsAndWeights => json!({ "target": ARRAY_BUFFER, "byteStride": 4 }),
                View::Indices => json!({ "target": ELEMENT_ARRAY_BUFFER }),
                View::Matrices | View::Animation => json!({}),
            };
            description["buffer"] = json!(0);
            description["byteOffset"] = json!(buffer.len());
            description["byteLength"] = json!(bytes.len());
            views.push(description);
            buffer.extend(bytes);
        }
        document["accessors"] = json!(self.accessors);
        document["bufferViews"] = json!(views);
        document["buffers"] = json!([{ "byteLength": buffer.len() }]);

        // Otherwise the order of the keys would depend on which features other crates ask of `serde_json`.
        document.sort_all_objects();
        let mut text = document.to_string().into_bytes();
        pad(&mut text, b' ');
        with_header(&[chunk(b"JSON", &text), chunk(b"BIN\0", &buffer)].concat())
    }
}

/// Everything in the file starts at a multiple of four bytes.
fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(4), filler);
}

fn chunk(kind: &[u8; 4], bytes: &[u8]) -> Vec<u8> {
    let length = bytes.len() as u32;
    [&length.to_le_bytes(), kind, bytes].concat()
}

fn with_header(chunks: &[u8]) -> Vec<u8> {
    const VERSION: u32 = 2;
    const HEADER_LENGTH: u32 = 12;
    let length = HEADER_LENGTH + chunks.len() as u32;
    [b"glTF", &VERSION.to_le_bytes(), &length.to_le_bytes(), chunks].concat()
}
