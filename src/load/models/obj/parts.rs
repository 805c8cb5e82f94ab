//! Joining the parts that `tobj` has read into one mesh.
//!
//! `tobj` keeps about 100 bytes for each face until it ends a mesh, and then renumbers the corners through hash maps. It
//! is quicker and smaller if those stay in the cache, so a large file is given to it in parts. Each part has its own
//! copies of the elements that it uses. They are welded here, so that faces are smoothed across the seams.

/// The number of triangles after which a part is ended.
pub const PART_TRIANGLES: usize = 16_384;
/// The index of a `vt` or `vn` that a corner lacks.
const NO_ELEMENT: u32 = u32::MAX;

/// How the faces use the elements of one kind: the file's `v`, its `vt` or its `vn` statements.
#[derive(Clone, Default)]
pub struct ElementUses {
    /// For each element so far, whether a corner has named it.
    pub is_used: Vec<bool>,
    /// For each corner so far, the index of its element in the file.
    pub by_corner: Vec<u32>,
}

impl ElementUses {
    /// Whether a corner names an element that has yet to come.
    #[inline]
    pub fn is_ahead(&self, element: Option<u32>) -> bool {
        element.is_some_and(|element| element as usize >= self.is_used.len())
    }

    /// Notes the element of the next corner. Returns whether it has one that may be new.
    #[inline]
    pub fn add_corner(&mut self, element: Option<u32>) -> bool {
        self.by_corner.push(element.unwrap_or(NO_ELEMENT));
        let Some(element) = element else { return false };
        match self.is_used.get_mut(element as usize) {
            Some(is_used) => !std::mem::replace(is_used, true),
            None => true,
        }
    }
}

#[derive(Default)]
pub struct ObjElements {
    pub positions: ElementUses,
    pub uvs: ElementUses,
    pub normals: ElementUses,
}

/// The elements of one kind that a part has.
struct PartElements<'a> {
    /// An index for each corner of the part.
    indices: &'a [u32],
    /// The components of all the elements, one after another.
    components: &'a [f32],
}

pub fn join(parts: &[tobj::Model], elements: ObjElements) -> tobj::Mesh {
    let ObjElements { mut positions, mut uvs, mut normals } = elements;
    let mut whole = tobj::Mesh::default();

    if parts.iter().any(|part| !part.mesh.vertex_color.is_empty()) {
        whole.vertex_color = weld(parts, 3, &mut positions.clone(), |part| PartElements {
            indices: &part.indices,
            components: &part.vertex_color,
        });
    }
    whole.positions = weld(parts, 3, &mut positions, |part| PartElements {
        indices: &part.indices,
        components: &part.positions,
    });
    whole.indices = positions.by_corner;
    whole.texcoords = weld(parts, 2, &mut uvs, |part| PartElements {
        indices: &part.texcoord_indices,
        components: &part.texcoords,
    });
    whole.texcoord_indices = uvs.by_corner;
    whole.normals = weld(parts, 3, &mut normals, |part| PartElements {
        indices: &part.normal_indices,
        components: &part.normals,
    });
    whole.normal_indices = normals.by_corner;

    for tobj::Model { mesh: part, .. } in parts {
        // `tobj` leaves this list empty if every face is a triangle.
        if part.face_arities.is_empty() {
            whole.face_arities.extend(std::iter::repeat_n(3, part.indices.len() / 3));
        } else {
            whole.face_arities.extend(&part.face_arities);
        }
    }
    whole
}

/// Copies each element of one kind from the first corner that names it, and renumbers `uses.by_corner` to match. An
/// element has `width` components.
fn weld(
    parts: &[tobj::Model],
    width: usize,
    uses: &mut ElementUses,
    elements_of: fn(&tobj::Mesh) -> PartElements,
) -> Vec<f32> {
    let mut components = Vec::new();
    // For each element of the file, its index in the whole mesh.
    let mut new_indices: Vec<Option<u32>> = vec![None; uses.is_used.len()];
    let mut corners = uses.by_corner.iter_mut();

    for tobj::Model { mesh: part, .. } in parts {
        let elements = elements_of(part);
        for (corner, index) in corners.by_ref().take(part.indices.len()).enumerate() {
            let Some(new_index) = new_indices.get_mut(*index as usize) else { continue };
            *index = *new_index.get_or_insert_with(|| {
                let start = width * elements.indices[corner] as usize;
                components.extend_from_slice(&elements.components[start..start + width]);
                (components.len() / width - 1) as u32
            });
        }
    }
    components
}
