//! Joining the parts that `tobj` has read into one mesh.
//!
//! `tobj` keeps about 100 bytes for each face until it ends a mesh, and then renumbers the corners through hash maps. It
//! is quicker and smaller if those stay in the cache, so a large file is given to it in parts. Each part has its own
//! copies of the vertices that it uses. They are welded here, so that faces are smoothed across the seams.

/// The number of triangles after which a part is ended.
pub const PART_TRIANGLES: usize = 16_384;

/// `corner_vertices` says which of the file's `vertex_count` vertices each corner of each part is at.
pub fn join(parts: Vec<tobj::Model>, corner_vertices: &[u32], vertex_count: usize) -> tobj::Mesh {
    let mut whole = tobj::Mesh::default();
    // For each vertex of the file, its index in the whole mesh.
    let mut welded: Vec<Option<u32>> = vec![None; vertex_count];

    for tobj::Model { mesh: part, .. } in parts {
        let first_corner = whole.indices.len();
        for (&index, &vertex) in part.indices.iter().zip(&corner_vertices[first_corner..]) {
            let new_index =
                welded[vertex as usize].get_or_insert_with(|| copy_vertex(&part, index, &mut whole));
            whole.indices.push(*new_index);
        }

        append_indices(
            &mut whole.texcoord_indices,
            first_corner,
            &part.texcoord_indices,
            whole.texcoords.len() / 2,
        );
        whole.texcoords.extend(part.texcoords);
        append_indices(
            &mut whole.normal_indices,
            first_corner,
            &part.normal_indices,
            whole.normals.len() / 3,
        );
        whole.normals.extend(part.normals);

        // `tobj` leaves this list empty if every face is a triangle.
        if part.face_arities.is_empty() {
            whole.face_arities.extend(std::iter::repeat_n(3, part.indices.len() / 3));
        } else {
            whole.face_arities.extend(part.face_arities);
        }
    }
    whole
}

/// Copies a vertex's position and any colour, and returns its index in the whole mesh.
fn copy_vertex(part: &tobj::Mesh, index: u32, whole: &mut tobj::Mesh) -> u32 {
    let new_index = whole.positions.len() / 3;
    let start = 3 * index as usize;
    whole.positions.extend_from_slice(&part.positions[start..start + 3]);
    if let Some(colour) = part.vertex_color.get(start..start + 3) {
        whole.vertex_color.extend_from_slice(colour);
    }
    new_index as u32
}

/// A part that comes before the file's first `vt` or `vn` has no indices for those. Its corners get zeros, which no face
/// reads, so that each later index stays in its corner's place.
fn append_indices(whole: &mut Vec<u32>, first_corner: usize, part: &[u32], offset: usize) {
    if !part.is_empty() {
        whole.resize(first_corner, 0);
        whole.extend(part.iter().map(|&index| index + offset as u32));
    }
}
