//! Triangulating polygons, and computing the vertex normals that the file leaves out.

use glam::{DVec3, Vec2, Vec3};

use super::materials::ObjMaterial;
use super::sanitise::{Metadata, NONE};
use super::textures::UvTransform;
use crate::load::mesh::{normals::fill_in_normals, to_z_up};
use crate::mesh::{Face, Soup};

pub fn build(parts: Vec<tobj::Mesh>, metadata: Metadata, materials: &[ObjMaterial]) -> Soup {
    let [vertices, uvs, normals] = metadata.counts;
    let mut soup =
        Soup { positions: vec![Vec3::ZERO; vertices], normals: vec![Vec3::NAN; normals], ..Soup::default() };
    // Each UV and normal stays NaN until the first corner that uses it.
    let mut uvs = vec![Vec2::NAN; uvs];
    let (mut polygons, mut corners) = (metadata.polygons.iter(), metadata.corners.as_slice());
    let (mut groups, mut triangles, mut outline) = (Vec::new(), Vec::new(), Vec::new());
    for part in parts {
        let mut start = 0;
        while start < part.indices.len() {
            let Some(polygon) = polygons.next() else { break };
            let own = corners.split_off(..polygon.corners as usize).unwrap_or_default();
            outline.clear();
            for (at, corner) in (start..).zip(own) {
                let position = to_z_up(part.positions.as_chunks().0[part.indices[at] as usize]);
                soup.positions[corner.vertex as usize] = position;
                outline.push(position.as_dvec3());
                if let Some(uv) = uvs.get_mut(corner.uv as usize).filter(|uv| uv.is_nan()) {
                    *uv = part.texcoords.as_chunks::<2>().0[part.texcoord_indices[at] as usize].into();
                }
                if let Some(normal) = soup.normals.get_mut(corner.normal as usize).filter(|n| n.is_nan()) {
                    let stored = part.normals.as_chunks().0[part.normal_indices[at] as usize];
                    *normal = to_z_up(stored).normalize_or_zero();
                }
            }
            let first_uv = soup.uvs.len() as u32;
            if let Some(UvTransform { scale, offset }) =
                UvTransform::of_material(&materials[polygon.material as usize])
            {
                soup.uvs.extend(own.iter().map(|corner| {
                    let uv = uvs.get(corner.uv as usize).copied().unwrap_or_default();
                    // In OBJ, v = 0 is the bottom of the picture. Flip v; the epsilon keeps v = 0 on the last row.
                    (uv * scale + offset) * Vec2::new(1.0, -1.0) + Vec2::new(0.0, 1.0 - f32::EPSILON)
                }));
            }
            let face_normal = triangulate(&outline, &mut triangles).normalize_or_zero().as_vec3();
            // Discard a normal that points into its face, which would light the face from behind. Keep one that is
            // nearly tangent, because grass and leaves are often modelled that way.
            let is_usable = |normal: &Vec3| *normal != Vec3::ZERO && normal.dot(face_normal) > -0.1;
            let normal = |at: usize| match soup.normals.get(own[at].normal as usize) {
                Some(normal) if is_usable(normal) => own[at].normal,
                _ => NONE,
            };
            let has_uvs = soup.uvs.len() as u32 > first_uv;
            for &triangle in triangles.as_chunks::<3>().0 {
                soup.faces.push(Face {
                    positions: triangle.map(|at| own[at].vertex),
                    normals: triangle.map(normal),
                    uvs: triangle.map(|at| if has_uvs { first_uv + at as u32 } else { 0 }),
                    material: polygon.material,
                });
                groups.push(if metadata.has_smoothing { polygon.smoothing } else { 1 });
            }
            start += own.len();
        }
    }
    fill_in_normals(&mut soup, &groups);
    soup
}

/// Fills `triangles` with three corner indices per triangle, and returns the polygon's normal. It uses a triangle
/// fan if that stays inside the polygon, and ear clipping otherwise.
fn triangulate(outline: &[DVec3], triangles: &mut Vec<usize>) -> DVec3 {
    let area_vector = |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).cross(outline[c] - outline[a]);
    let fan = (2..outline.len()).map(|last| [0, last - 1, last]);
    let normal: DVec3 = fan.clone().map(area_vector).sum();
    triangles.clear();
    if fan.clone().any(|triangle| area_vector(triangle).dot(normal) < 0.0) {
        // Project along the normal's dominant axis, which distorts the polygon least.
        let axis = normal.abs().max_position();
        let flattened = outline.iter().map(|corner| [corner[(axis + 1) % 3], corner[(axis + 2) % 3]]);
        earcut::Earcut::new().earcut(flattened, &[], triangles);
        for triangle in triangles.as_chunks_mut::<3>().0 {
            if area_vector(*triangle)[axis] * normal[axis] < 0.0 {
                triangle.swap(1, 2);
            }
        }
    }
    if triangles.is_empty() {
        triangles.extend(fan.flatten());
    }
    normal
}
