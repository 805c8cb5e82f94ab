//! Primitives that are compressed with Draco, by the extension `KHR_draco_mesh_compression`.
//!
//! Each is decoded into new buffers, and given new accessors that point to them. From then on it is like any other
//! primitive. Morph targets are never compressed, and keep their accessors.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointAttribute};

use super::accessors::{self, FLOAT, UNSIGNED_INT};
use super::file::GltfFile;
use super::json::{Accessor, DracoExtension, GltfDocument, ItemIndex, Primitive, item};
use crate::load::bytes::Cause;
use crate::load::error::excerpt;
use crate::load::mesh::MAX_TRIANGLES;

/// The limit on the bytes that go into the decoder and come out of it, over a whole file.
const MAX_DRACO_BYTES: u64 = 1 << 30;
const TOO_MANY_DRACO_BYTES: &str = "the file's Draco data are past the limit of 1 GiB, once decoded";
/// A vertex may have attributes that the JSON does not name. This is room for sixteen, of four floats each.
const MAX_BYTES_PER_VERTEX: u64 = 256;
const BYTES_PER_NUMBER: u64 = 4;
/// The shape of an element that has one to four components.
const SHAPES: [&str; 4] = ["SCALAR", "VEC2", "VEC3", "VEC4"];

/// A compressed primitive, and its size by the JSON.
struct CompressedPrimitive {
    mesh: usize,
    /// The place of the primitive in its mesh.
    place: usize,
    draco: DracoExtension,
    triangles: u64,
    vertices: u64,
}

/// Decodes all the file's compressed triangles.
pub fn decompress(file: &mut GltfFile) -> Result<(), Cause> {
    let mut bytes_left = MAX_DRACO_BYTES;
    for compressed in list_compressed(&file.json)? {
        decompress_primitive(file, &compressed, &mut bytes_left)
            .map_err(|cause| format!("mesh {}: primitive {}: {cause}", compressed.mesh, compressed.place))?;
    }
    Ok(())
}

/// Lists the compressed primitives, and holds their triangles to the limit before any is decoded.
fn list_compressed(json: &GltfDocument) -> Result<Vec<CompressedPrimitive>, Cause> {
    let mut list = Vec::new();
    let mut total_triangles = 0;
    for (mesh_index, mesh) in json.meshes.iter().enumerate() {
        for (place, primitive) in mesh.primitives.iter().enumerate() {
            let Some(draco) = &primitive.extensions.draco else { continue };
            let Some(topology) = primitive.topology() else { continue };
            let Some(positions) = primitive.attribute("POSITION") else { continue };

            let in_mesh = |cause| format!("mesh {mesh_index}: primitive {place}: {cause}");
            let vertices = accessors::count(json, positions).map_err(in_mesh)?.total;
            let triangles = match primitive.indices {
                Some(indices) => {
                    topology.triangle_count(accessors::count(json, indices).map_err(in_mesh)?.total)
                }
                None => topology.triangle_count(vertices),
            };
            total_triangles += triangles;
            if total_triangles > MAX_TRIANGLES {
                return Err(in_mesh("the model is past the limit of 20 million triangles".into()));
            }
            list.push(CompressedPrimitive {
                mesh: mesh_index,
                place,
                draco: DracoExtension::clone(draco),
                triangles: triangles as u64,
                vertices: vertices as u64,
            });
        }
    }
    Ok(list)
}

fn decompress_primitive(
    file: &mut GltfFile,
    compressed: &CompressedPrimitive,
    bytes_left: &mut u64,
) -> Result<(), Cause> {
    let mesh = decode(file.view(compressed.draco.buffer_view)?, compressed, bytes_left)?;
    let vertex_count = mesh.num_points();

    for (name, &id) in &compressed.draco.attributes {
        let Some(declared) = primitive_of(file, compressed).attribute(name) else { continue };
        let is_normalised = item(&file.json.accessors, "accessor", declared)?.normalized;
        let attribute = mesh.attribute_by_unique_id(id);
        let attribute = attribute.ok_or_else(|| format!("its Draco data lack {}", excerpt(name)))?;

        let component_count = usize::from(attribute.num_components()).clamp(1, SHAPES.len());
        spend(bytes_left, vertex_count as u64 * component_count as u64 * BYTES_PER_NUMBER)?;
        let divisor = if is_normalised { greatest_value(attribute) } else { 1.0 };
        let numbers = attribute.read_f32s(vertex_count, component_count);
        let bytes = numbers.into_iter().map(|number| (number / divisor).to_le_bytes()).collect();
        let accessor = add_accessor(file, bytes, FLOAT, component_count);
        primitive_of(file, compressed).attributes.insert(name.clone(), accessor);
    }

    let indices = mesh.faces().as_flattened().iter().map(|vertex| vertex.0.to_le_bytes()).collect();
    let accessor = add_accessor(file, indices, UNSIGNED_INT, 1);
    let primitive = primitive_of(file, compressed);
    primitive.indices = Some(accessor);
    // The decoder gives separate triangles, even if a strip was encoded.
    primitive.mode = None;
    Ok(())
}

fn primitive_of<'a>(file: &'a mut GltfFile, compressed: &CompressedPrimitive) -> &'a mut Primitive {
    &mut file.json.meshes[compressed.mesh].primitives[compressed.place]
}

fn spend(bytes_left: &mut u64, bytes: u64) -> Result<(), Cause> {
    *bytes_left = bytes_left.checked_sub(bytes).ok_or(TOO_MANY_DRACO_BYTES)?;
    Ok(())
}

/// A few bytes of Draco can stand for any number of triangles, so the decoder is held to the size that the JSON gives.
fn decode(
    stream: &[u8],
    compressed: &CompressedPrimitive,
    bytes_left: &mut u64,
) -> Result<draco_core::Mesh, Cause> {
    const TOO_LARGE: &str = "its Draco data hold more than its accessors say";

    spend(bytes_left, stream.len() as u64)?;
    // Draco splits and joins vertices, and some exporters give the count from before that.
    let max_vertices = compressed.vertices.max(3 * compressed.triangles);
    let max_bytes = max_vertices * MAX_BYTES_PER_VERTEX;
    let limits = DecodeLimits::default()
        .with_max_faces(compressed.triangles)
        .with_max_decoded_bytes(max_bytes.min(*bytes_left));

    let mut mesh = draco_core::Mesh::new();
    if let Err(error) =
        MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh)
    {
        return Err(match error.kind() {
            ErrorKind::LimitExceeded if max_bytes > *bytes_left => TOO_MANY_DRACO_BYTES.into(),
            ErrorKind::LimitExceeded => TOO_LARGE.into(),
            _ => format!("its Draco data cannot be decoded: {}", error.message()),
        });
    }
    if mesh.num_points() as u64 > max_vertices {
        return Err(TOO_LARGE.into());
    }
    // The attributes that are not kept have taken time too.
    for index in 0..mesh.num_attributes() {
        spend(bytes_left, mesh.attribute(index).buffer().data_size() as u64)?;
    }
    Ok(mesh)
}

/// The value that stands for 1 if an attribute is normalised.
fn greatest_value(attribute: &PointAttribute) -> f32 {
    match attribute.data_type() {
        DataType::Int8 => i8::MAX.into(),
        DataType::Uint8 => u8::MAX.into(),
        DataType::Int16 => i16::MAX.into(),
        DataType::Uint16 => u16::MAX.into(),
        _ => 1.0,
    }
}

/// Adds an accessor for some numbers of four bytes each.
fn add_accessor(
    file: &mut GltfFile,
    numbers: Vec<[u8; 4]>,
    component_type: u32,
    component_count: usize,
) -> ItemIndex {
    let count = (numbers.len() / component_count) as u64;
    let view = file.add_view(numbers.into_flattened());
    file.json.accessors.push(Accessor {
        buffer_view: Some(view),
        byte_offset: 0,
        count,
        component_type,
        shape: SHAPES[component_count - 1].into(),
        normalized: false,
        sparse: None,
    });
    file.json.accessors.len() as ItemIndex - 1
}
