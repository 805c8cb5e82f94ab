//! Turning the polygons that `tobj` has read into a soup of triangles.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use super::materials::ObjMaterial;
use super::parse::{FaceStyle, ParsedObj};
use super::textures::UvTransform;
use crate::load::mesh::normals::{NO_NORMAL, SMOOTH_GROUP, fill_in_normals};
use crate::load::mesh::{MAX_COORDINATE, to_z_up};
use crate::mesh::{Face, Soup};

/// A normal that points into its face would light the face from behind, so it is discarded if its cosine with the
/// face's normal is under this. One that is nearly tangent is kept, because grass and leaves are often modelled so.
const MIN_NORMAL_COSINE: f32 = -0.1;

pub fn build(ParsedObj { mesh, notes }: ParsedObj, materials: &[ObjMaterial]) -> Soup {
    let mut builder = PolygonBuilder::new(&mesh);
    let mut smoothing_groups = Vec::new();
    let mut corner_counts = mesh.face_arities.iter();
    let mut first_corner = 0;

    for run in &notes.face_runs {
        let uv_transform = UvTransform::of_material(&materials[run.style.material as usize]);
        for &corner_count in corner_counts.by_ref().take(run.face_count) {
            let corner_count = corner_count as usize;
            builder.add_polygon(first_corner..first_corner + corner_count, run.style, uv_transform);
            first_corner += corner_count;
        }
        let group = if notes.has_smoothing_groups { run.style.smoothing_group } else { SMOOTH_GROUP };
        smoothing_groups.resize(builder.soup.faces.len(), group);
    }

    let mut soup = builder.soup;
    fill_in_normals(&mut soup, &smoothing_groups);
    soup
}

struct PolygonBuilder<'a> {
    mesh: &'a tobj::Mesh,
    /// The triangles so far. Positions and normals have the same indices as in `mesh`.
    soup: Soup,
    /// The positions of the current polygon's corners.
    outline: Vec<DVec3>,
    /// Three indices into `outline` for each triangle of the current polygon.
    triangles: Vec<usize>,
}

impl<'a> PolygonBuilder<'a> {
    fn new(mesh: &'a tobj::Mesh) -> Self {
        let soup = Soup {
            positions: mesh.positions.as_chunks().0.iter().map(|&position| to_z_up(position)).collect(),
            normals: mesh
                .normals
                .as_chunks()
                .0
                .iter()
                .map(|&normal| to_z_up(normal).normalize_or_zero())
                .collect(),
            ..Soup::default()
        };
        Self { mesh, soup, outline: Vec::new(), triangles: Vec::new() }
    }

    /// `corners` is a range in the mesh's lists of indices. `uv_transform` is `None` if the polygon has no texture.
    fn add_polygon(&mut self, corners: Range<usize>, style: FaceStyle, uv_transform: Option<UvTransform>) {
        let vertices = &self.mesh.indices[corners.clone()];
        self.outline.clear();
        self.outline.extend(vertices.iter().map(|&vertex| self.soup.positions[vertex as usize].as_dvec3()));
        let face_normal = triangulate(&self.outline, &mut self.triangles).normalize_or_zero().as_vec3();

        let first_uv = self.soup.uvs.len() as u32;
        if let Some(transform) = uv_transform {
            for corner in corners.clone() {
                let stored = if style.has_uvs { self.stored_uv(corner) } else { Vec2::ZERO };
                self.soup.uvs.push(from_top_left(stored * transform.scale + transform.offset));
            }
        }

        for triangle in self.triangles.as_chunks::<3>().0 {
            let mut face =
                Face { positions: [0; 3], normals: [NO_NORMAL; 3], uvs: [0; 3], material: style.material };
            for (corner, &place) in triangle.iter().enumerate() {
                face.positions[corner] = vertices[place];
                if style.has_normals {
                    face.normals[corner] = self.usable_normal(corners.start + place, face_normal);
                }
                if uv_transform.is_some() {
                    face.uvs[corner] = first_uv + place as u32;
                }
            }
            self.soup.faces.push(face);
        }
    }

    /// A corner's `vt`. It is zero if the file has none, or if this one is invalid.
    fn stored_uv(&self, corner: usize) -> Vec2 {
        let index = self.mesh.texcoord_indices[corner];
        let stored = self.mesh.texcoords.as_chunks::<2>().0.get(index as usize);
        let uv = stored.map_or(Vec2::ZERO, |&uv| Vec2::from(uv));
        if uv.abs().cmple(Vec2::splat(MAX_COORDINATE)).all() { uv } else { Vec2::ZERO }
    }

    /// The index of a corner's `vn`, or [`NO_NORMAL`].
    fn usable_normal(&self, corner: usize, face_normal: Vec3) -> u32 {
        let index = self.mesh.normal_indices[corner];
        let normal = self.soup.normals.get(index as usize).copied().unwrap_or_default();
        if normal != Vec3::ZERO && normal.dot(face_normal) > MIN_NORMAL_COSINE { index } else { NO_NORMAL }
    }
}

/// In OBJ, v = 0 is the bottom of the picture, and in a texture it is the top. The epsilon keeps v = 0 on the last row.
fn from_top_left(uv: Vec2) -> Vec2 {
    uv * Vec2::new(1.0, -1.0) + Vec2::new(0.0, 1.0 - f32::EPSILON)
}

/// Fills `triangles` with three indices into `outline` for each triangle, and returns the polygon's normal. It uses a
/// triangle fan if that stays inside the polygon, and ear clipping otherwise.
fn triangulate(outline: &[DVec3], triangles: &mut Vec<usize>) -> DVec3 {
    let fan = (2..outline.len()).map(|last| [0, last - 1, last]);
    let normal: DVec3 = fan.clone().map(|triangle| area_vector(outline, triangle)).sum();
    let fan_goes_outside = fan.clone().any(|triangle| area_vector(outline, triangle).dot(normal) < 0.0);

    triangles.clear();
    if fan_goes_outside {
        clip_ears(outline, normal, triangles);
    }
    if triangles.is_empty() {
        for triangle in fan {
            triangles.extend(triangle);
        }
    }
    normal
}

fn clip_ears(outline: &[DVec3], normal: DVec3, triangles: &mut Vec<usize>) {
    // Project along the normal's dominant axis, which distorts the polygon least.
    let axis = normal.abs().max_position();
    let flattened = outline.iter().map(|corner| [corner[(axis + 1) % 3], corner[(axis + 2) % 3]]);
    earcut::Earcut::new().earcut(flattened, &[], triangles);

    for triangle in triangles.as_chunks_mut::<3>().0 {
        let is_reversed = area_vector(outline, *triangle)[axis] * normal[axis] < 0.0;
        if is_reversed {
            triangle.swap(1, 2);
        }
    }
}

/// A triangle's normal, with a length of twice its area.
fn area_vector(outline: &[DVec3], [first, second, third]: [usize; 3]) -> DVec3 {
    (outline[second] - outline[first]).cross(outline[third] - outline[first])
}
