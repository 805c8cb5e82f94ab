//! Computing the vertex normals that a file leaves out.
//!
//! A vertex's normal is the mean normal of the faces around it, weighted by their areas. Only the faces of one
//! smoothing group count together, so an edge between two groups stays sharp.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use crate::mesh::Soup;

/// The index that a corner has in place of a normal, until [`fill_in_normals`] gives it one.
pub const NO_NORMAL: u32 = u32::MAX;
/// The smoothing group of faces that are flat shaded, and so share their normals with no other face.
pub const FLAT_GROUP: u32 = 0;
/// The smoothing group for a mesh that is smooth all over.
pub const SMOOTH_GROUP: u32 = 1;

/// Gives a normal to each corner that has [`NO_NORMAL`]. `groups` has the smoothing group of each face.
pub fn fill_in_normals(soup: &mut Soup, groups: &[u32]) {
    let first_new_normal = soup.normals.len() as u32;
    let mut sums = NormalSums::new(soup.positions.len());

    for (face_index, &group) in groups.iter().enumerate() {
        let face = soup.faces[face_index];
        if !face.normals.contains(&NO_NORMAL) {
            continue;
        }
        let area_vector = soup.area_vector(&face);
        let flat_sum = if group == FLAT_GROUP { Some(sums.start()) } else { None };
        for corner in 0..3 {
            if face.normals[corner] == NO_NORMAL {
                let sum = flat_sum.unwrap_or_else(|| sums.shared_at(face.positions[corner], group));
                sums.vectors[sum as usize] += area_vector;
                soup.faces[face_index].normals[corner] = first_new_normal + sum;
            }
        }
    }

    soup.normals.extend(sums.vectors.into_iter().map(|sum| sum.normalize_or_zero().as_vec3()));
    replace_zero_normals(soup);
}

/// The normals of back-to-back faces that share vertices sum to zero. Each such face gets its face normal.
fn replace_zero_normals(soup: &mut Soup) {
    for face_index in 0..soup.faces.len() {
        let face = soup.faces[face_index];
        if face.normals.iter().any(|&normal| soup.normals[normal as usize] == Vec3::ZERO) {
            soup.faces[face_index].normals = [soup.normals.len() as u32; 3];
            soup.normals.push(soup.area_vector(&face).normalize_or_zero().as_vec3());
        }
    }
}

/// Sums of faces' area vectors. Each sum becomes one normal.
struct NormalSums {
    vectors: Vec<DVec3>,
    /// For each vertex, the sum of the first smoothing group that reached it. Most vertices are in no other.
    first_sums: Vec<Option<GroupSum>>,
    /// The index of the sum for each vertex and further smoothing group.
    further_sums: HashMap<[u32; 2], u32>,
}

#[derive(Clone, Copy)]
struct GroupSum {
    group: u32,
    /// An index into [`NormalSums::vectors`].
    sum: u32,
}

impl NormalSums {
    fn new(vertex_count: usize) -> Self {
        Self { vectors: Vec::new(), first_sums: vec![None; vertex_count], further_sums: HashMap::new() }
    }

    /// Starts a sum at zero, and returns its index.
    fn start(&mut self) -> u32 {
        self.vectors.push(DVec3::ZERO);
        self.vectors.len() as u32 - 1
    }

    /// The index of the sum that the faces of a smoothing group share at a vertex.
    fn shared_at(&mut self, vertex: u32, group: u32) -> u32 {
        let unused_sum = self.vectors.len() as u32;
        let first = self.first_sums[vertex as usize].get_or_insert(GroupSum { group, sum: unused_sum });
        let sum = if first.group == group {
            first.sum
        } else {
            *self.further_sums.entry([vertex, group]).or_insert(unused_sum)
        };
        if sum == unused_sum { self.start() } else { sum }
    }
}
